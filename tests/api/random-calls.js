// Seeded calls over the whole API. They choose by place in `world.bodies`, so equal worlds get equal calls.
import { Motion, Motor, Shape } from 'cairn-physics';
import { DEFORMABLES } from './deformables.js';
import { ringField } from './distances.js';
import { BALL, CUBE, DT, seededRandom } from './fixture.js';
import { join, KINDS } from './joint-kinds.js';
import { dumbbell, gridMesh, gridTiles, list } from './levels.js';
import { corners } from './maths.js';

const HULL = Shape.convexHull([...corners(0.3, 0.2, 0.4), 0, 0.6, 0]);

const DROP = Shape.sphere(0.25);

const VOXELS = Shape.voxels(new Uint8Array(10 * 2 * 3).fill(1), [10, 2, 3], 0.1);
const VOXEL_FLOOR = Shape.voxels(
  new Uint8Array(10 * 6 * 10).map((_, i) => i % 60 < 20),
  [10, 6, 10],
  0.4,
);

const MOVING_SHAPES = [
  BALL,
  CUBE,
  HULL,
  Shape.sphere(0.1),
  Shape.box(0.6, 0.15, 0.4, 0.05),
  Shape.capsule(0.3, 0.2),
  Shape.cylinder(0.3, 0.4),
  Shape.cone(0.4, 0.4, 0.1),
  Shape.scaled(HULL, 1.5, -1, 0.8),
  VOXELS,
  ringField(0.35, 0.15, 0.1),
  dumbbell(0.6, { material: { friction: 0.9, id: 5 } }, { layer: 1 }),
];

const BUMPS = list(81, (i) => 0.1 * ((i * 7) % 4));

const FLOORS = [
  [Shape.plane(), [0, -1, 0]],
  [gridMesh(4, 2, { materials: [{ id: 1 }, { id: 2 }], materialIndices: list(32, (i) => i % 2) }), [-2, 0, -2]],
  [Shape.heightField(BUMPS, 9, [-2, 0, -2], [0.5, 1, 0.5]), [2, -0.2, -2]],
  [gridTiles(3, 2), [-2, 0, 2]],
  [Shape.box(2, 0.5, 2), [1, -0.5, 2]],
  [Shape.box(2, 0.5, 2), [5, -0.5, 2]],
];

const CROWD = 24;

export function addFloors(world) {
  for (const [shape, position] of FLOORS) world.body(shape, { motion: Motion.Static, position });
}

/** Lets a world that has had none of the calls take the states of one that has. */
export function addEveryShape(world) {
  addFloors(world);
  for (const shape of MOVING_SHAPES) world.body(shape);
  for (const make of Object.values(DEFORMABLES)) make(world);
}

/** It depends on nothing but the contact, as a game's would have to. */
export function preSolve(contact) {
  if ((contact.a.id + contact.b.id) % 3 === 0) contact.enabled = false;
  else contact.friction = 0.05;
}

export function dice(seed) {
  const next = seededRandom(seed);
  next();
  const between = (low, high) => low + (high - low) * next();
  const vector = (size) => list(3, () => between(-size, size));
  return {
    between,
    vector,
    chance: (share) => next() < share,
    pick: (items) => items[Math.floor(next() * items.length)],
    place: () => [between(-3, 3), between(0.4, 2.5), between(-3, 3)],
    turn: () => [...vector(1), between(0.1, 1)],
  };
}

export function someOptions({ between, chance, pick, vector }) {
  const options = {
    motion: pick([Motion.Kinematic, Motion.Static, Motion.Dynamic, Motion.Dynamic]),
    layer: pick([0, 1, 2]),
    friction: between(0, 1),
    staticFriction: between(0.5, 1.5),
    restitution: between(0, 0.9),
    rollingResistance: between(0, 0.2),
    surfaceVelocity: vector(1),
    frictionCombine: pick(['minimum', 'average', null]),
    linearDamping: between(0, 5),
    angularDamping: between(0, 5),
    gravityFactor: between(0, 2),
    mass: between(10, 2000),
    centerOfMass: vector(0.1),
    inertia: [between(5, 50), between(5, 50), between(5, 50)],
    lockPosition: [chance(0.3), false, chance(0.3)],
    lockRotation: [chance(0.5), chance(0.5), chance(0.5)],
    sleeping: chance(0.5),
    sleepSpeed: pick([0, 0.25, 2, null]),
    events: chance(0.5),
    persistedEvents: chance(0.7),
    sensor: chance(0.7),
    continuous: chance(0.7),
    preSolve: chance(0.7),
    oneWay: pick([[0, 1, 0], [1, 0, 0], null]),
    tag: between(0, 100),
    id: pick([3, 4]),
  };
  return Object.fromEntries(Object.entries(options).filter(() => chance(0.12)));
}

function spawn(world, roll) {
  const velocity = roll.vector(roll.pick([0, 2, 2, 60]));
  const pose = { position: roll.place(), rotation: roll.turn(), velocity, angularVelocity: roll.vector(3) };
  world.body(roll.pick(MOVING_SHAPES), { ...pose, events: true, ...someOptions(roll) });
}

function link(body, roll, other) {
  const kind = roll.pick(KINDS);
  const limits = { min: -0.5, max: 0.5, friction: 20 };
  const own = { hinge: limits, slider: limits, ball: { axis: [0, 1, 0], swing: 0.5 }, fixed: { frequency: 3 } }[kind];
  const options = { collide: roll.chance(0.3), breakForce: roll.pick([0, 5e3, 5e4]) };
  join(kind, body, other === body || roll.chance(0.2) ? null : other, { ...options, ...(roll.chance(0.5) && own) });
}

/** Takes a thing ahead by itself and back again, as a client's correction does. */
function redo(thing, roll) {
  const saved = thing.saveState(undefined, { contacts: roll.chance(0.7) });
  thing.world.stepOnly([thing], DT, roll.pick([1, 2]));
  thing.restoreState(saved);
}

/** Gives a body another version of its shape, if that is of a kind that has any. No edit here can leave nothing. */
function edit(body, roll) {
  const { shape } = body;
  const place = roll.vector(0.4);
  const cell = (side) => Math.floor(roll.between(1, side));
  const version = {
    heightField: () => shape.withHeights(cell(7), cell(7), 2, [0, ...roll.vector(0.8)]),
    voxels: () =>
      roll.chance(0.5)
        ? shape.joined(BALL, roll.place(), roll.turn())
        : shape.withVoxels([cell(10), 1, cell(3), 0, cell(10), 0, cell(3), 2]).split(shape).rest,
    sdf: () => (roll.chance(0.5) ? shape.joined(BALL, place) : shape.carved(Shape.sphere(0.1), place)),
    compound: () =>
      shape.withChildren({ add: [{ shape: HULL, position: place }], remove: [roll.pick(shape.patches())] }),
  }[shape.kind]?.();
  if (version !== undefined) body.setShape(version);
}

/** The last floor is turned to voxels first. */
function editFloor(world, roll) {
  const floor = world.bodies[roll.pick([2, 3, 5])];
  if (floor.shape.kind !== 'box') return edit(floor, roll);
  floor.setPosition(1, -0.8, -2);
  floor.setShape(VOXEL_FLOOR);
}

const WORLD_CALLS = [
  (world, roll) => world.setGravity(roll.between(-1, 1), roll.between(-12, -6), 0),
  (world, roll) => world.setLayersCollide(roll.pick([0, 1, 2]), roll.pick([1, 2]), roll.chance(0.5)),
  (world) => world.optimize(),
  (world, roll) => world.bodies[roll.pick([3, 4, 5])].set({ events: roll.chance(0.5), friction: roll.between(0, 1) }),
];

/** Small pieces are left alone, so that a world does not fill with them. A distance field cannot break. */
const canBreak = ({ shape }) => shape.kind !== 'sdf' && shape.volume() > 0.1;

const BODY_CALLS = [
  link,
  link,
  link,
  (body) => body.destroy(),
  (body) => body.sleep(),
  (body) => body.wake(),
  (body, roll) => body.set(someOptions(roll)),
  (body, roll) => body.setShape(roll.pick(MOVING_SHAPES)),
  edit,
  (body, roll) => body.setEnabled(roll.chance(0.6)),
  (body, roll) => body.setTransform(...roll.place(), ...roll.turn()),
  (body, roll) => body.setVelocity(...roll.vector(8)),
  (body, roll) => body.setAngularVelocity(...roll.vector(8)),
  (body, roll) => body.applyImpulseAt(...roll.vector(500), body.x + 0.1, body.y, body.z),
  (body, roll) => body.applyForceAt(...roll.vector(2e4), body.x, body.y + 0.1, body.z),
  (body, roll) => body.applyTorque(...roll.vector(2e3)),
  (body, roll) => body.motion === Motion.Kinematic && body.moveTo(...roll.place(), ...roll.turn(), 1),
  (body, roll) => canBreak(body) && body.fracture({ pieces: 3, radius: roll.pick([null, 0]) }),
  (body) => body.world.stepOnly([body], DT),
  (body, roll) => redo(body, roll),
  (body, roll, other) => body !== other && body.world.setBodiesCollide(body, other, roll.chance(0.3)),
];

const oneAxis = ({ kind }) => ['hinge', 'slider', 'distance', 'wheel'].includes(kind);

const JOINT_CALLS = [
  (joint) => joint.destroy(),
  (joint, roll) => joint.setEnabled(roll.chance(0.7)),
  (joint, roll) => joint.set({ collide: roll.chance(0.5), breakTorque: roll.between(100, 1e4) }),
  (joint, roll) => oneAxis(joint) && joint.motor(roll.pick(Object.values(Motor)), roll.between(0, 2), 3000),
  (joint, roll) => oneAxis(joint) && joint.setLimits(0, roll.between(0, 2)),
  (joint, roll) => oneAxis(joint) && joint.applyEffort(roll.between(-2e3, 2e3)),
  (joint, roll) => {
    const others = joint.world.constraints.filter((other) => other !== joint && oneAxis(other));
    if (others.length > 0 && KINDS.includes(joint.kind))
      joint.world.gear(joint.axis('angleX'), roll.pick(others), roll.pick([-2, 0.5]));
  },
  ({ world, a, b }, roll) => world.pulley(a, b, a, b ?? a, roll.place(), roll.place(), { ratio: roll.pick([1, 2]) }),
  ({ world, a, b }, roll) =>
    world.path(a, b, [a.x, a.y, a.z, ...roll.place(), ...roll.place()], { follow: roll.chance(0.5) }),
  (joint, roll) => joint.kind === 'wheel' && joint.steer(roll.between(-0.5, 0.5)),
  (joint, roll) => joint.kind === 'drive' && joint.setTargetPosition(...roll.vector(2)),
  (joint, roll) => joint.kind === 'sixDof' && joint.axis('angleY').set({ spring: { frequency: roll.between(1, 4) } }),
  (joint, roll) => joint.kind === 'ball' && joint.set({ spring: { frequency: 2 }, targetRotation: roll.turn() }),
];

export const FORCES = [
  (roll) => ({ type: 'directional', direction: roll.vector(1), falloff: 'linear', radius: 4 }),
  (roll) => ({ type: 'gravity', strength: roll.between(-5, 10) }),
  (roll) => ({ type: 'vortex', strength: roll.between(-5, 5), pull: 2, falloff: 'inverse' }),
  (roll, body) => ({ type: 'spring', bodies: [body], stiffness: 5e3, damping: 100, length: roll.pick([0, 1]) }),
  (roll) => ({ type: 'wind', velocity: roll.vector(30), mask: roll.pick([1, 6]) }),
  () => ({ type: 'water', density: 1500, region: { halfExtents: [3, 1, 3] } }),
  (roll) => ({ type: 'water', region: { radius: 2 }, waveHeight: roll.between(0, 1), waveLength: 3, choppiness: 0.5 }),
];

export const TAIL = [0, 1].map((i) => ({
  parent: i ? 0 : undefined,
  from: [0.5 * i, 0, 0],
  to: [0.5 * i + 0.3, 0, 0],
  radius: 0.1,
}));

/** Its function does nothing, since a world that has only its state must go on alike. */
function addParticipant({ world }, roll) {
  const name = `number ${Math.floor(roll.between(0, 1e9))}`;
  world.participant({ name, size: 2, step() {} });
}

export const isRigid = ({ shape }) => shape.kind !== 'deformable';

/** They are rare, since one costs as much as the rest of the crowd. Each kind always has the same rest mesh. */
function addDeformable(body, roll) {
  if (!roll.chance(0.12)) return;
  const made = roll.pick(Object.values(DEFORMABLES))(body.world, { events: true });
  made.body.setPosition(body.x, body.y + 0.7, body.z);
  if (roll.chance(0.5)) made.attach(0, body);
}

const DEFORMABLE_COMMANDS = [
  (made, roll) => made.pin(1, { maxForce: roll.pick([0, 20]) }),
  (made, roll) => made.set({ damping: roll.between(0, 5) }),
  (made, roll) => made.body.setVelocity(...roll.vector(3)),
  (made, roll) => made.body.setEnabled(roll.chance(0.7)),
  (made, roll) => redo(made.body, roll),
];

/** They are rare too, and few. */
function addParticles(body, roll) {
  if (!roll.chance(0.15)) return;
  const made = body.world[roll.pick(['liquid', 'grains'])]({ spacing: 0.25, lifetime: roll.pick([0.5, 2]) });
  made.add([body.x, body.y + 0.7, body.z, body.x + 0.1, body.y + 1, body.z]);
  made.set({ maxCount: 20 });
  if (roll.chance(0.5)) made.emitter({ body, position: [0, 1, 0], velocity: roll.vector(4) });
}

const PARTICLE_COMMANDS = [
  (made, roll) => made.count < 12 && made.fill(DROP, roll.place(), roll.turn(), { velocity: roll.vector(2) }),
  (made, roll) => made.remove(CUBE, roll.place()),
  (made, roll) => made.set({ density: roll.between(500, 2000) }),
  (made, roll) => made.drain({ position: roll.place(), halfExtents: [1, 1, 1] }),
  (made, roll) => made.body.setVelocity(...roll.vector(3)),
  (made, roll) => made.body.setEnabled(roll.chance(0.7)),
];

const PART_MAKERS = [
  (body, roll, other) => {
    const anchor = roll.chance(0.3) ? other : null;
    return body.world.force({ position: roll.vector(1), anchor, ...roll.pick(FORCES)(roll, body) });
  },
  (body, roll) =>
    body.motion === Motion.Dynamic &&
    body.world.grab(body, [body.x, body.y + 0.1, body.z], { maxSpeed: roll.between(1, 9) }),
  (body, _, holder) =>
    body.motion === Motion.Dynamic && holder !== body && body.world.grab(body, [body.x, body.y, body.z], { holder }),
  ({ world }, roll) => world.character({ position: roll.place(), events: true }),
  (body, roll) =>
    body.motion === Motion.Dynamic &&
    !body.world.parts.some((part) => part.chassis === body) &&
    body.world.vehicle(body, { type: roll.pick(['car', 'motorbike', 'tracked']) }),
  ({ world }, roll) => world.ragdoll({ bones: TAIL, position: roll.place(), strength: roll.pick([0, 1]) }),
  (body, roll) => body.world.accelerometer(body, { position: roll.vector(0.3) }),
  (body, roll) =>
    canBreak(body) &&
    !body.world.parts.some((part) => part.kind === 'character' && part.body === body) &&
    body.world.breakable(body, { impulse: roll.between(500, 5e3), pieces: 3, bonded: roll.chance(0.5) }),
  (body, roll) => body.world.wing(body, { position: roll.vector(0.3), angle: 0.1 }),
  (body, roll) => body.world.rotor(body, { position: roll.vector(0.3), thrust: 50 }),
  addParticipant,
  addDeformable,
  addParticles,
];

const PART_COMMANDS = {
  force: [(force, roll) => force.set({ position: roll.vector(1) })],
  grab: [(grab, roll) => grab.moveTo(...roll.place()), (grab, roll) => grab.turnTo(...roll.turn())],
  character: [
    (character, roll) => character.move(...roll.vector(3).slice(1)),
    (character, roll) => character.setHeight(roll.between(0.8, 2)),
    (character) => character.jump(4),
    (character, roll) => character.walk(...roll.vector(3)),
    (character, roll) => character.setUp(...roll.vector(1)),
    redo,
  ],
  vehicle: [
    (vehicle, roll) => Object.assign(vehicle, { throttle: roll.between(0, 1), steer: roll.between(-1, 1) }),
    redo,
  ],
  ragdoll: [
    (ragdoll, roll) => ragdoll.setStrength(roll.between(0, 2)),
    (ragdoll, roll) => ragdoll.setTargetRoot(...roll.place(), ...roll.turn()),
    redo,
  ],
  accelerometer: [(meter) => meter.setEnabled(true)],
  breakable: [(breakable) => breakable.setEnabled(true)],
  wing: [(wing, roll) => Object.assign(wing, { angle: roll.between(-1, 1) })],
  rotor: [(rotor, roll) => Object.assign(rotor, { thrust: roll.between(-99, 99) })],
  rope: [...DEFORMABLE_COMMANDS, (rope) => rope.cut(4), (rope, roll) => rope.set({ length: roll.between(0.8, 1.5) })],
  cloth: [...DEFORMABLE_COMMANDS, (cloth) => cloth.tear(4)],
  softBody: DEFORMABLE_COMMANDS,
  pin: [(pin, roll) => pin.setTargets(roll.vector(0.5))],
  liquid: PARTICLE_COMMANDS,
  grains: PARTICLE_COMMANDS,
  emitter: [(emitter, roll) => emitter.set({ velocity: roll.vector(4) })],
  drain: [(drain, roll) => drain.set({ position: roll.place() })],
  participant: [(participant, roll) => participant.state.fill(roll.between(0, 1))],
};

const PART_CALLS = [
  (part) => part.destroy(),
  (part, roll) => part.setEnabled(!part.enabled || roll.chance(0.3)),
  (part, roll) => Object.assign(part, { tag: roll.between(0, 9) }),
  (part, roll) => roll.pick(PART_COMMANDS[part.kind])(part, roll),
  (part, roll) => roll.pick(PART_COMMANDS[part.kind])(part, roll),
  (part, roll) => part.world.explode({ position: roll.place(), radius: 2, impulse: 4, per: 'mass' }),
];

function callOnParts(world, roll, bodies) {
  if (world.parts.length < roll.between(0, 6)) roll.pick(PART_MAKERS)(roll.pick(bodies), roll, roll.pick(bodies));
  else roll.pick(PART_CALLS)(roll.pick(world.parts), roll);
}

function step(world, roll) {
  world.step(roll.chance(0.9) ? DT : roll.between(0.005, 0.03), roll.chance(0.9) ? 1 : 2);
}

/** Makes any call that takes a body, perhaps with a second one. */
export function randomCallOn(body, other, roll) {
  roll.pick(roll.chance(0.1) ? PART_MAKERS : BODY_CALLS)(body, roll, other);
}

/** Makes one call, on a world that has the floors. Those on a body take one of `bodies`. */
export function randomCall(world, seed, bodies = world.bodies.slice(FLOORS.length).filter(isRigid)) {
  const roll = dice(seed);
  const share = roll.between(0, 1);
  if (bodies.length < 4 || (share < 0.15 && bodies.length < CROWD)) spawn(world, roll);
  else if (share < 0.45) roll.pick(BODY_CALLS)(roll.pick(bodies), roll, roll.pick(bodies));
  else if (share < 0.55 && world.constraints.length > 0) roll.pick(JOINT_CALLS)(roll.pick(world.constraints), roll);
  else if (share < 0.63) callOnParts(world, roll, bodies);
  else if (share < 0.66) editFloor(world, roll);
  else if (share > 0.98) roll.pick(WORLD_CALLS)(world, roll);
  else if (share > 0.97) for (let i = 0; i < 40; i++) world.step(DT);
  else step(world, roll);
}
