// `get` gives back what was given, and giving that to `set` changes nothing.
import { readFileSync } from 'node:fs';
import { Motion, Motor, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { makeShapes } from '../formats/shapes.js';
import { DEFORMABLES } from './deformables.js';
import { addGround, BALL, CUBE, expectRefusal, makeWorld, run } from './fixture.js';
import { join, KINDS } from './joint-kinds.js';
import { dice, someOptions } from './random-calls.js';

/** The state holds more than the hash does, such as what a teleport leaves behind. */
function expectSetChangesNothing(world, things) {
  const before = world.saveState();
  for (const thing of things) thing.set(thing.get());
  expect(Buffer.from(world.saveState()).equals(before)).toBe(true);
}

/** A refusal lists the options that there are. */
function optionsOf(call) {
  try {
    call({ unheardOf: 1 });
  } catch (error) {
    return error.message.split('the options are ')[1].split(', ');
  }
}

function expectAllOptions(got, call, leftOut = '') {
  expect([...Object.keys(got), ...leftOut.split(' ').filter(Boolean)].sort()).toEqual(optionsOf(call).sort());
}

describe('a world', () => {
  const GIVEN = {
    gravity: [1, -3.7, 0.1],
    lengthUnit: 100,
    sleeping: false,
    sleepSpeed: 0.7,
    sleepTime: 1.1,
    minRestitutionSpeed: 0,
    penetrationSlop: 0.002,
    speculativeDistance: 1e9,
    solver: Solver.Coupled,
    subSteps: 7,
    contactHertz: 1e-9,
    jointHertz: 55.5,
    threads: 1,
    profile: true,
    maxBodies: 10,
    maxBodyPairs: 20,
    maxContacts: 30,
  };

  test('gives all that it was made with, even after a restore', () => {
    const world = makeWorld(GIVEN);
    world.restoreState(world.saveState());
    expect(world.get()).toEqual(GIVEN);
    expectAllOptions(GIVEN, makeWorld, 'velocitySteps positionSteps');
  });

  test.each([1e-6, 1, 39.37, 1e9])('with a unit of %d makes its twin, with gravity as it is now', (lengthUnit) => {
    const world = makeWorld({ lengthUnit });
    world.setGravity(1, 2, 3);
    expect(makeWorld(world.get()).hash()).toBe(world.hash());
    expect(world.get()).toMatchObject({ gravity: [1, 2, 3], contactHertz: null, penetrationSlop: null });
  });
});

describe('a body', () => {
  const GIVEN = {
    position: [1e12, 0.1, -3],
    rotation: [0, 0.6, 0, 0.8],
    velocity: [0, 0.3, 0],
    angularVelocity: [0.7, 0, -0],
    friction: 0.2,
    staticFriction: 0,
    restitution: 0.35,
    rollingResistance: 0.01,
    surfaceVelocity: [1e9, 0, -1e9],
    id: 2 ** 32 - 1,
    frictionCombine: 'weakAverage',
    restitutionCombine: 'multiply',
    tag: -1e300,
    linearDamping: 0.15,
    angularDamping: 0.45,
    gravityFactor: -0.1,
    maxSpeed: 33.3,
    maxAngularSpeed: 44.4,
    density: 1e-18,
    mass: 1e30,
    centerOfMass: [0.1, 0.2, 0.3],
    inertia: [1.1, 0, 3.3],
    inertiaRotation: [0.8, 0, 0, 0.6],
    oneWay: [0.6, 0, -0.8],
    motion: Motion.Kinematic,
    layer: 31,
    lockPosition: [true, false, true],
    lockRotation: [false, true, false],
    enabled: false,
    sleeping: false,
    sleepSpeed: 0.07,
    events: true,
    persistedEvents: true,
    sensor: true,
    continuous: true,
    preSolve: true,
    userData: { own: 1 },
  };

  test('gives all that it was made with, in a new object', () => {
    const world = makeWorld();
    const body = world.body(CUBE, GIVEN);
    body.get().position[0] = 0;
    expect(body.get()).toEqual(GIVEN);
    expectAllOptions(GIVEN, (options) => body.set(options), 'smoothEdges');
  });

  test.each(Object.keys(GIVEN).filter((key) => key !== 'userData'))('has its %s in the hash and in a diff', (key) => {
    const [usual, other] = [makeWorld(), makeWorld()];
    const inertia = [1, 2, 3];
    usual.body(CUBE, { inertia });
    other.body(CUBE, { inertia, [key]: GIVEN[key] });
    expect(other.hash()).not.toBe(usual.hash());
    expect(other.diff(usual)[0].subject).toBe('body');
  });

  test('gives null for what it works out itself', () => {
    const derived =
      'mass sleepSpeed centerOfMass inertia oneWay staticFriction frictionCombine restitutionCombine'.split(' ');
    const got = makeWorld().body(CUBE).get();
    expect(derived.map((key) => got[key])).toEqual(derived.map(() => null));
  });

  test.each([1, 2, 3, 4])('of any options, moving or asleep, is left alone and can be copied: seed %i', (seed) => {
    const [world, twin, roll] = [makeWorld(), makeWorld(), dice(seed)];
    addGround(world);
    for (let i = 0; i < 40; i++) {
      const options = { position: [2 * i, 0.6, 0], rotation: roll.turn(), ...someOptions(roll), ...someOptions(roll) };
      world.body(i % 2 ? CUBE : BALL, options);
    }
    for (const seconds of [0.1, 3]) {
      run(world, seconds);
      expectSetChangesNothing(world, world.bodies);
    }
    expect(new Set(world.bodies.slice(1).map((body) => body.awake)).size).toBe(2);
    const settingsOf = (body) => ({ ...body.get(), rotation: 0, velocity: 0, angularVelocity: 0 });
    for (const body of world.bodies) expect(settingsOf(twin.body(body.shape, body.get()))).toEqual(settingsOf(body));
  });

  test('goes back to an earlier inertiaRotation, though it had no inertia then', () => {
    const body = makeWorld().body(CUBE);
    const earlier = body.get();
    body.set({ inertia: [1, 2, 3], inertiaRotation: [0, 0.6, 0, 0.8] });
    body.set(earlier);
    expect(body.get()).toEqual(earlier);
    body.set({ inertia: [1, 2, 3] });
    expect(body.get().inertiaRotation).toEqual([0, 0, 0, 1]);
  });

  test('is still moved by a set that differs from it in any part of its motion', () => {
    for (const key of ['position', 'rotation', 'velocity', 'angularVelocity']) {
      const body = makeWorld().body(CUBE);
      body.sleep();
      body.set({ ...body.get(), [key]: GIVEN[key] });
      expect([body.get()[key], body.awake]).toEqual([GIVEN[key], true]);
    }
  });
});

const AXIS = {
  min: -0.1,
  max: Infinity,
  limitSpring: { frequency: 3.3, damping: 0.7 },
  friction: 0.9,
  spring: { stiffness: 1e30, damping: 0.1, acceleration: false },
  rest: 0.3,
  motor: { target: 0.2, speed: -0.4, maxForce: 1e-30, spring: { stiffness: 5, damping: 0, acceleration: true } },
};
const RIGID = {
  ...AXIS,
  min: -Infinity,
  max: 0.5,
  limitSpring: null,
  spring: null,
  motor: { speed: 1.5, maxForce: 0 },
};
const COMMON = { breakForce: 1e9, breakTorque: 2e9, enabled: true, collide: true, userData: 'mine' };
const TURNING = { targetRotation: [0, 0.6, 0, 0.8], targetAngularVelocity: [0.1, 0, 0], maxTorque: 7.7 };
const SIX_AXES = 'x y z angleX angleY angleZ radiusX radiusY radiusZ coneX coneY coneZ distance angle'.split(' ');

/** For each kind: all of its options, and those that are only other ways to say them or that it cannot take. */
const CONSTRAINTS = {
  hinge: [AXIS],
  slider: [RIGID],
  fixed: [{ linear: 'locked', angular: AXIS.limitSpring }, 'spring frequency damping'],
  ball: [{ friction: 0.3, ...TURNING, spring: 'velocity' }, 'swing twistMin twistMax'],
  distance: [AXIS, 'length frequency damping'],
  wheel: [{ spin: RIGID, suspension: AXIS, steering: { ...AXIS, motor: null } }],
  sixDof: [Object.fromEntries(SIX_AXES.map((name, i) => [name, i % 2 ? AXIS : RIGID]))],
  drive: [
    {
      targetPosition: [0.1, 2, 3],
      targetVelocity: [0, 0.2, 0],
      maxForce: 9.9,
      ...TURNING,
      linear: 'free',
      angular: AXIS.spring,
    },
    'spring',
  ],
};

describe.each(KINDS)('a %s constraint', (kind) => {
  const [own, leftOut] = CONSTRAINTS[kind];

  test('gives all that it was made with, or given later', () => {
    const world = makeWorld();
    const given = { ...own, ...COMMON };
    const [made, changed] = [join(kind, world.body(CUBE), null, given), join(kind, world.body(CUBE), null)];
    changed.set(given);
    expect([made.get(), changed.get()]).toEqual([given, given]);
    expectAllOptions(given, (options) => made.set(options), leftOut);
  });

  test('is left alone by its own options, at work, asleep or broken', () => {
    const world = makeWorld();
    const all = [{}, own, { breakForce: 1e-3 }].map((options, i) =>
      join(kind, world.body(CUBE, { position: [5 * i, 0, 0] }), null, options),
    );
    for (const seconds of [0.1, 3]) {
      run(world, seconds);
      expectSetChangesNothing(world, all);
    }
  });
});

test('a constraint gives what its other methods have set', () => {
  const world = makeWorld();
  const hinge = join('hinge', world.body(CUBE), null);
  hinge.setLimits(-1, 2);
  hinge.motor(Motor.Position, 0.5, 10, 4, 0.5);
  const motor = { target: 0.5, speed: 0, maxForce: 10, spring: { frequency: 4, damping: 0.5 } };
  expect(hinge.get()).toMatchObject({ min: -1, max: 2, motor });
  const limits = { swing: 0.5, twistMin: -0.1, twistMax: Infinity };
  expect(join('ball', world.body(CUBE), null, { axis: [0, 1, 0], ...limits }).get()).toMatchObject(limits);
});

const PLACE = {
  position: [0.1, 2, 3],
  region: { halfExtents: [1, 2, 0], radius: 0.1 },
  rotation: [0.6, 0, 0, 0.8],
  mask: 2 ** 31,
};
const FIELD = { ...PLACE, per: 'area', falloff: 'inverse', radius: 2.2 };
const DRAG = { ...FIELD, linear: 0.1, quadratic: 0.2 };
const WAVES = { waveHeight: 0.1, waveLength: 3, waveDirection: [0, 0.6, 0.8], waveTime: 0.1, choppiness: 0.3 };
const FORCES = {
  directional: { ...FIELD, strength: -1e30, direction: [0.6, 0.8, 0] },
  gravity: { ...FIELD, strength: 0.3, region: null },
  vortex: { ...FIELD, strength: 1, axis: [0, 0, 1], pull: 0.1, lift: -0.1 },
  spring: { ...PLACE, per: 'mass', damping: 0.1, point: [0, 0.1, 0], length: 1.1, stiffness: 9 },
  drag: DRAG,
  wind: { ...DRAG, velocity: [0.1, 0, 0] },
  water: { ...PLACE, velocity: [0, 0, 0.1], damping: 0.3, density: 1025, drag: 0.9, angularDamping: 0.7, ...WAVES },
};
const WHEEL = {
  radius: 0.3,
  travel: 0.2,
  width: 0.1,
  inertia: 1.1,
  frequency: 1.3,
  damping: 0.6,
  antiRoll: 0.1,
  drive: 2,
  maxSteer: -1.5,
  sideGrip: 0.01,
  brakeTorque: 3,
  handbrakeTorque: 4,
};
const VEHICLE = {
  wheels: [-0.4, 0.4].map((z) => ({ position: [0, -0.5, z], ...WHEEL })),
  tire: {
    model: 'magicFormula',
    grip: 1.1,
    peak: 2,
    peakSlip: 0.01,
    peakAngle: 0.5,
    curvature: 0.95,
    rollingResistance: 0.1,
    aquaplaningSpeed: 9,
  },
  engine: { torque: 90, idleRpm: 1, maxRpm: 2, braking: 0.1, curve: [0.1, 1] },
  gearbox: { finalDrive: 0.001, reverse: 1000, ratios: [2.2, 0.001], shiftTime: 0.1, automatic: false },
  differential: 'locked',
  weather: 'snow',
  drag: 0.3,
  lift: -0.3,
  abs: false,
  tractionControl: false,
  steeringAssist: false,
  antiTip: false,
  balance: false,
  type: 'motorbike',
  up: [1, 0, 0],
  forward: [0, -1, 0],
  maxLean: 0.3,
  turnRate: 2.1,
};
const WING = {
  position: [0.1, 2, -3],
  up: [1, 0, 0],
  forward: [0, -1, 0],
  angle: -0.1,
  area: 0.7,
  aspectRatio: 2.2,
  stallAngle: 0.4,
  dragCoefficient: 0.3,
  efficiency: 0.6,
  density: 1000,
};
const ROTOR = { position: [0.1, 2, -3], axis: [0, 0, -1], thrust: -0.7, radius: 0.3, torqueRatio: 0.1, density: 1.1 };
const ROPE = {
  length: 1.1,
  radius: 0.03,
  massPerLength: 0.7,
  stretchStiffness: 7e4,
  bendStiffness: 0.1,
  twistStiffness: 0.2,
  breakTension: 900,
  damping: 0.3,
};
const CLOTH = {
  massPerArea: 0.7,
  thickness: 0.03,
  stretchStiffness: 7e4,
  shearStiffness: 9,
  bendStiffness: 0.001,
  tearTension: 900,
  pressure: -0.1,
  damping: 0.3,
  selfCollision: true,
};
const SOFT_BODY = { density: 700, youngsModulus: 7e4, poissonRatio: 0.3, yieldStress: 900, damping: 0.3 };
const LIQUID = { density: 700, viscosity: 0.3, surfaceTension: 0.02, lifetime: 7.7, maxCount: 99 };
const GRAINS = { density: 700, angleOfRepose: 0.4, lifetime: 7.7, maxCount: 99 };
const EMITTER = { position: [0.1, 0.2, 0.3], velocity: [0.7, 0, 1], radius: 0.3 };
const DRAIN = { position: [0.1, 0.2, 0.3], rotation: [0, 1, 0, 0], halfExtents: [0.7, 0, 1] };
const CHARACTER = { maxSlope: 0.7, stepHeight: 0.1, snapDistance: 0.2, acceleration: 9, airControl: 1, pushForce: 0 };

describe.each([
  ...Object.entries(FORCES).map(([type, given]) => [
    type,
    given,
    (world, options) => world.force({ type, ...options }),
  ]),
  ['character', CHARACTER, (world, options) => world.character(options)],
  [
    'vehicle',
    VEHICLE,
    (world, options) => world.vehicle(world.body(CUBE, { position: [3, 1, 0] }), options),
    'wheel front rear',
  ],
  ['wing', WING, (world, options) => world.wing(world.body(CUBE, { position: [3, 1, 0] }), options)],
  ['rotor', ROTOR, (world, options) => world.rotor(world.body(CUBE, { position: [3, 1, 0] }), options)],
  ['rope', ROPE, DEFORMABLES.rope],
  ['cloth', CLOTH, DEFORMABLES.cloth],
  ['soft body', SOFT_BODY, DEFORMABLES.softBody],
  ['liquid', LIQUID, (world, options) => world.liquid(options)],
  ['grains', GRAINS, (world, options) => world.grains(options)],
  ['emitter', EMITTER, (world, options) => world.liquid().emitter(options)],
  ['drain', DRAIN, (world, options) => world.grains().drain({ halfExtents: [1, 1, 1], ...options })],
])('a part: %s', (_, given, make, leftOut) => {
  test('gives all that `set` takes, and is left alone by that', () => {
    const world = makeWorld();
    addGround(world);
    world.body(BALL, { position: [0, 0.5, 9] }).sleep();
    const parts = [make(world, given), make(world, {})];
    expect(parts[0].get()).toEqual(given);
    expectAllOptions(given, (options) => parts[0].set(options), leftOut);
    for (const body of world.bodies) body.sleep();
    expectSetChangesNothing(world, parts);
  });
});

test.each([true, false])('a grab gives the options of its maker, with holdRotation %s', (holdRotation) => {
  const world = makeWorld();
  const grab = (options) => world.grab(world.body(CUBE), [0, 0, 0], options);
  const own = {
    maxForce: 0.7,
    maxTorque: 0.3,
    maxSpeed: 1.1,
    frequency: 2.2,
    angularDamping: holdRotation ? 8 : 0.1,
    holder: null,
  };
  const given = { ...own, holdRotation, tag: 4, enabled: false, userData: 5 };
  expect(grab(given).get()).toEqual(given);
  expectAllOptions(given, grab);
  expect(grab().get()).toMatchObject({ maxForce: 245250, maxSpeed: null });
});

test('an accelerometer, a breakable and a participant give the options of their makers', () => {
  const world = makeWorld();
  const body = world.body(CUBE);
  const shared = { tag: 4, enabled: false, userData: 5 };
  for (const [make, own] of [
    [(options) => world.accelerometer(body, options), { position: [0.1, -0.7, 3] }],
    [
      (options) => world.breakable(body, { impulse: 2, ...options }),
      { impulse: 3, pieces: 5, seed: 7, focus: 0.25, bonded: true },
    ],
    [(options) => world.participant(options), { name: 'é', size: 3, reads: ['b', 'a'], writes: ['c'], step() {} }],
  ]) {
    expect(make({ ...own, ...shared }).get()).toEqual({ ...own, ...shared });
    expectAllOptions({ ...own, ...shared }, make);
  }
});

describe('a ragdoll', () => {
  const LIMB = { radius: 0.1, rotation: [0, 0, 0, 1] };
  const BONES = [
    { ...LIMB, from: [0, 2, 0], to: [0, 1.5, 0], pivot: [0, 2.1, 0], mass: 3, swing: 1, twistMin: -1, twistMax: 0.5 },
    { ...LIMB, parent: 0, from: [0, 1.4, 0], to: [0, 1, 0], pivot: [0, 1.4, 0], mass: null },
    { ...LIMB, parent: 1, from: [0, 0.9, 0], to: [0, 0.5, 0], pivot: [0, 0.9, 0], mass: 1 },
  ];
  Object.assign(BONES[1], { hinge: [1, 0, 0], min: -0.25, max: 2 });
  Object.assign(BONES[2], { swing: 0.5, swingAxis: [0, 0, 1], twistMin: 0, twistMax: 0.1 });
  const OWN = { strength: 0.7, jointFriction: 0.4, friction: 0.3, layer: 2, events: true, tag: 4, enabled: true };
  const near = (numbers) => Array.from(numbers, (number) => expect.closeTo(number, 4));

  test.each([{ height: 1.5 }, { bones: BONES }])('gives options that make its like, also from a file (%#)', (build) => {
    const world = makeWorld();
    const motion = { velocity: [1, 2, 3], angularVelocity: [0.5, -2, 1] };
    const placing = { position: [4, 5, 6], rotation: [0, 0.6, 0, 0.8] };
    const ragdoll = world.ragdoll({ ...build, ...OWN, ...motion, ...placing, mass: 50, userData: 5 });
    const options = ragdoll.get();
    expect(options).toEqual({
      ...build,
      ...OWN,
      position: [0, 0, 0],
      rotation: [0, 0, 0, 1],
      pose: ragdoll.readPose(new Array(7 * ragdoll.bodies.length)),
      velocity: near(motion.velocity),
      angularVelocity: motion.angularVelocity,
      mass: expect.closeTo(50, 4),
      userData: 5,
    });

    const loaded = World.deserialize(world.serialize());
    onTestFinished(() => loaded.destroy());
    expect(loaded.parts[0].get()).toEqual({ ...options, userData: undefined });

    const like = makeWorld().ragdoll(options);
    for (const each of [ragdoll, like]) run(each.world, 0.1);
    expect(like.get().pose).toEqual(near(ragdoll.get().pose));
    expectSetChangesNothing(world, [...world.bodies, ...world.constraints]);
  });

  test('gives options that its maker takes after it has lost a bone', () => {
    const ragdoll = makeWorld().ragdoll({ bones: BONES });
    ragdoll.bodies[1].destroy();
    expect(makeWorld().ragdoll(ragdoll.get()).bodies).toHaveLength(3);
  });

  test.each([{}, { mass: 40 }, { bones: BONES }])('gives the bones that are left their own masses (%#)', (build) => {
    const world = makeWorld();
    for (const lost of [[0], [1], [2], [0, 2], [1, 2], [8, 9], [2, 4, 11]]) {
      const ragdoll = world.ragdoll(build);
      const masses = ragdoll.bodies.map((body) => body.mass());
      for (const bone of lost) ragdoll.bodies[bone]?.destroy();
      expect(world.ragdoll(ragdoll.get()).bodies.map((body) => body.mass())).toEqual(near(masses));
    }
  });
});

test('whatever is destroyed refuses', () => {
  const world = makeWorld();
  const body = world.body(CUBE);
  const parts = [world.force({ type: 'drag' }), world.character(), world.vehicle(body), world.ragdoll()];
  parts.push(world.accelerometer(body), world.participant({ name: 'a', step() {} }));
  parts.push(world.wing(body), world.rotor(body));
  parts.push(...Object.values(DEFORMABLES).map((make) => make(world)), DEFORMABLES.rope(world).pin(0));
  parts.push(world.liquid(), world.grains(), world.liquid().emitter({}), world.grains().drain(DRAIN));
  const things = [world, body, world.drive(body, null), world.grab(body, [0, 0, 0]), ...parts];
  world.destroy();
  for (const thing of things) expectRefusal(() => thing.get(), 'DESTROYED');
});

test("the defaults in editors' documentation are the engine's", () => {
  const world = new World();
  onTestFinished(() => world.destroy());
  const body = world.body(CUBE, { inertia: [1, 1, 1] });
  const { tire, engine, gearbox, wheels, ...vehicle } = world.vehicle(world.body(CUBE)).get();
  const defaults = {
    'world/world-options WorldOptions': world.get(),
    'bodies/body-options BodyOptions': body.get(),
    'materials/material Material': body.get(),
    'constraints/constraint-options ConstraintOptions': join('hinge', body, null).get(),
    'constraints/axis-options AxisOptions': join('hinge', body, null).get(),
    'parts/character-options CharacterChanges': world.character().get(),
    'parts/grab GrabOptions': world.grab(body, [0, 0, 0]).get(),
    'parts/accelerometer AccelerometerOptions': world.accelerometer(body).get(),
    'parts/breakable BreakableOptions': world.breakable(body, { impulse: 1 }).get(),
    'parts/flight-options WingChanges': world.wing(body).get(),
    'parts/flight-options RotorChanges': world.rotor(body).get(),
    'parts/deformable-options RopeChanges': DEFORMABLES.rope(world).get(),
    'parts/deformable-options ClothChanges': DEFORMABLES.cloth(world).get(),
    'parts/deformable-options SoftBodyChanges': DEFORMABLES.softBody(world).get(),
    'parts/deformable-options PinOptions': DEFORMABLES.rope(world).pin(0).get(),
    'parts/particle-options LiquidChanges': world.liquid().get(),
    'parts/particle-options GrainsChanges': world.grains().get(),
    'parts/particle-options EmitterChanges': world.liquid().emitter({}).get(),
    'parts/participant-options ParticipantOptions': world.participant({ name: 'a', step() {} }).get(),
    'parts/force-options WaterSettings': world.force({ type: 'water' }).get(),
    'parts/force-options SpringSettings': world.force({ type: 'spring' }).get(),
    'parts/vehicle-options TireOptions': tire,
    'parts/vehicle-options VehicleEngineOptions': engine,
    'parts/vehicle-options GearboxOptions': gearbox,
    'parts/vehicle-options VehicleWheelOptions': wheels[0],
    'parts/vehicle-options VehicleChanges': vehicle,
  };
  const claims = Object.entries(defaults).flatMap(([place, got]) => {
    const [file, name] = place.split(' ');
    const source = readFileSync(new URL(`../../bindings-ts/api/${file}.ts`, import.meta.url), 'utf8');
    const members = source.match(new RegExp(`interface ${name} .*?^}`, 'ms'))[0];
    // A figure that is followed by "a" or "radii" is a rate of something else.
    const pattern = /Default (true|false|[\d.e]*\d|\[[^\]]*\])(?=[.,] | (?!a |radii))[^/]*?\*\/\s*(\w+)\?/g;
    return [...members.matchAll(pattern)].map(([, text, key]) => ({ key, said: JSON.parse(text), is: got[key] }));
  });
  expect(claims.length).toBeGreaterThan(60);
  expect(claims.filter(({ said, is }) => JSON.stringify(said) !== JSON.stringify(is))).toEqual([]);
});

describe('the kind of a shape', () => {
  const { solids, surfaces } = makeShapes();
  const { vertices, indices } = CUBE.triangles();
  const shapes = {
    ...solids,
    ...surfaces,
    pieces: Shape.decompose(vertices, indices),
    slab: Shape.scaled(CUBE, 2, 1, 2),
  };

  test.each([
    ['sphere', 'sphere'],
    ['capsule', 'capsule'],
    ['roundBox', 'box'],
    ['roundCylinder', 'cylinder'],
    ['cone', 'cone'],
    ['hull', 'convexHull'],
    ['plane', 'plane'],
    ['mesh', 'mesh'],
    ['field', 'heightField'],
    ['compound', 'compound'],
    ['egg', 'scaled'],
    ['mirroredMesh', 'scaled'],
    ['slab', 'scaled', 'box'],
    ['pieces', 'decompose', 'compound'],
  ])('%s is %s, and from a file the simplest that makes it', (name, kind, simplest = kind) => {
    const copy = Shape.deserialize(shapes[name].serialize());
    copy.release();
    expect([shapes[name].kind, copy.kind]).toEqual([kind, simplest]);
  });

  test('is known for one that the engine made', () => {
    expect(makeWorld().character().body.shape.kind).toBe('capsule');
  });
});
