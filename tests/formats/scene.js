// The world in the fixtures. Tests find its bodies by their tags.
import { Motion, Shape, World } from 'cairn-physics';
import { join, KINDS } from '../api/joint-kinds.js';
import { makeShapes } from './shapes.js';

export const DT = 1 / 60;
export const TAG = { ground: 1, bottom: 2, top: 3, sensor: 4, sensed: 5, restless: 6, pushed: 7, ghost: 8, hung: 9 };
export const PUSH = { mass: 2, force: 30 };

const STATIC = { motion: Motion.Static };

function addProps(world, { solids, surfaces }) {
  const { plane, ...levels } = surfaces;
  world.body(plane, { ...STATIC, tag: TAG.ground });
  const props = Object.values(solids);
  for (const [i, level] of Object.values(levels).entries()) {
    world.body(level, { ...STATIC, position: [10 * i, 0.1, 20] });
  }
  for (const [i, shape] of props.entries()) {
    world.body(shape, { position: [10 * (i % 7), 1.5, 19.3 + 1.3 * Math.floor(i / 7)], angularDamping: 2 });
  }
}

function addJoints(world, shape) {
  const anchor = world.body(shape, { ...STATIC, position: [0, -5, 0] });
  for (const [i, kind] of KINDS.entries()) {
    const body = world.body(shape, { position: [3 * i, 3, -10], mass: 1, tag: TAG.hung, sleeping: false });
    join(kind, body, kind === 'hinge' ? anchor : null);
  }
  world.constraints[0].setLimits(-0.5, 0.5);
}

/** One of each kind, at rest or nearly so, in a row at z. */
export function addParts(world, box, z) {
  const add = (x, y, options) => world.body(box, { position: [x, y, z], ...options });
  add(0, 1, { density: 500 });
  return [
    world.force({ type: 'water', position: [0, 0.5, z], region: { halfExtents: [1, 0.5, 1] }, tag: 1 }),
    world.grab(add(3, 2), [3, 2, z], { holdRotation: true, tag: 2 }),
    world.character({ position: [6, 0, z], tag: 3 }),
    world.vehicle(add(9, 0.35, { mass: 20 }), { tag: 4 }),
    world.ragdoll({ position: [12, 0, z], strength: 1, tag: 5 }),
  ];
}

/** The world just before it is saved: things are asleep, in mid-fall, pushed and newly gone. */
export function makeScene() {
  const shapes = makeShapes();
  const { box, sphere } = shapes.solids;
  const world = new World();
  addProps(world, shapes);
  addJoints(world, sphere);
  const add = (tag, x, y, options) => world.body(box, { tag, position: [x, y, 0], events: true, ...options });
  add(TAG.bottom, 0, 0.2);
  const top = add(TAG.top, 0, 0.6);
  add(TAG.sensor, 3, 0.3, { ...STATIC, sensor: true });
  add(TAG.sensed, 3, 0.2);
  const restless = add(TAG.restless, 6, 0.2, { sleeping: false });
  world.setBodiesCollide(restless, add(TAG.ghost, 6.1, 0.2), false);
  const pushed = add(TAG.pushed, 9, 2, { gravityFactor: 0, linearDamping: 0, mass: PUSH.mass });
  const doomed = add(0, 12, 0.2);
  addParts(world, box, -20);
  for (let i = 0; i < 28; i++) world.step(DT);
  top.sleep();
  doomed.destroy();
  pushed.applyForce(PUSH.force, 0, 0);
  return world;
}

/** Every shape as one. */
export function makeAssortment() {
  const { solids, surfaces } = makeShapes();
  return Shape.compound(Object.values({ ...solids, ...surfaces }).map((shape, i) => ({ shape, position: [i, 0, 0] })));
}

/** Steps, and gives the hash and the events of each step. */
export function carryOn(world, steps) {
  return Array.from({ length: steps }, () => {
    world.step(DT);
    return [world.hash(), ...world.contacts.map(({ kind, a, b }) => `${kind}:${a.id}-${b.id}`)].join(' ');
  });
}

const FIELDS = ['id', 'tag', 'awake', 'x', 'y', 'z', 'qx', 'qy', 'qz', 'qw', 'vx', 'vy', 'vz', 'wx', 'wy', 'wz'];

/** What any release must find in the world, as lines of text. */
export function describeWorld(world) {
  return [
    `tick ${world.tick}`,
    ...world.bodies.map((body) => FIELDS.map((field) => body[field]).join(' ')),
    ...world.constraints.map(({ id, kind, a, b }) => `${kind} ${id} ${a.id} ${b?.id}`),
    ...world.parts.map(({ id, kind, tag, enabled }) => `${kind} ${id} ${tag} ${enabled}`),
  ];
}
