// Things of every kind, with inputs, and the grounds that they move on.
import { Motion, Motor, Shape } from 'cairn-physics';
import { addGround, CUBE, position, seededRandom, state } from './fixture.js';
import { addStatic, dumbbell, gridMesh, gridTiles, list } from './levels.js';
import { length, subtract } from './maths.js';

const HILLS = Shape.heightField(
  list(33 * 33, (i) => 0.2 * Math.sin(0.9 * (i % 33)) * Math.cos(0.7 * Math.floor(i / 33))),
  33,
  [-16, 0, -16],
  [1, 1, 1],
);

export const GROUNDS = {
  slab: (world) => addGround(world),
  hills: (world) => world.body(HILLS, { motion: Motion.Static }),
};

const TILE = Shape.box(0.4, 0.25, 0.4);
const PLANK = Shape.box(0.3, 0.25, 14);
const WALL = Shape.box(0.2, 2, 14);
const MESH = gridMesh(20, 16);
const PAVING = gridTiles(24, 14);
const piece = (shape, position, options) => (world) => addStatic(world, shape, { position, ...options });
const moving = (velocity, angularVelocity) => ({ motion: Motion.Kinematic, velocity, angularVelocity });

/** Each level is a list of functions, which make one body each and may be called in any order. */
export const LEVELS = {
  'a box': [GROUNDS.slab],
  'a height field': [GROUNDS.hills],
  'a mesh': [piece(MESH)],
  'a compound': [piece(PAVING)],
  'a turning platform': [piece(Shape.box(20, 0.5, 20), [0, -0.5, 0], moving([0.3, 0.1, 0], [0, 0.2, 0]))],
  'flush tiles': list(10 * 24, (i) => piece(TILE, [0.8 * (i % 10) - 3, -0.25, 0.8 * Math.floor(i / 10) - 12])),
  'sliding planks': list(16, (i) => piece(PLANK, [0.6 * i - 4, -0.25, 0], moving([0, 0, i % 2 ? 0.3 : -0.3]))),
  'all kinds in one place': [
    ...[Shape.plane(), MESH, PAVING].map((shape, i) => piece(shape, [0, 0, 0], { friction: 0.3 + 0.2 * i })),
    GROUNDS.slab,
    GROUNDS.hills,
    piece(WALL, [2.4, 0, 0], { restitution: 0.5 }),
    piece(WALL, [0, 0, 2.4], { rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] }),
  ],
};

const cloud = seededRandom(3);
const SHAPES = {
  sphere: Shape.sphere(0.3),
  box: Shape.box(0.3, 0.2, 0.4),
  capsule: Shape.capsule(0.3, 0.2),
  cylinder: Shape.cylinder(0.2, 0.3),
  cone: Shape.cone(0.3, 0.3),
  ellipsoid: Shape.ellipsoid(0.2, 0.3, 0.4),
  hull: Shape.convexHull(list(36, () => cloud() - 0.5)),
  scaled: Shape.scaled(Shape.cylinder(0.2, 0.3), 1, 1, 0.6),
  compound: dumbbell(0.5),
};
const CHASSIS = Shape.box(0.9, 0.3, 2);

const thrown = (shape) => (world, random) => {
  const motion = { velocity: [3 * random(), 0, 1], angularVelocity: [9 * random(), 3, 2] };
  const body = world.body(shape, { position: [random(), 1.2, random()], ...motion });
  return { things: [body], bodies: [body], drive: (i) => i % 9 === 0 && body.applyTorque(0, body.mass(), 0) };
};

/** Each gives `things`, their `bodies`, and `drive(i)`, which gives the inputs of a step whatever `random` gave. */
export const MAKERS = {
  ...Object.fromEntries(Object.entries(SHAPES).map(([name, shape]) => [name, thrown(shape)])),

  'jointed pair'(world, random) {
    const x = random();
    const bodies = [0, 0.7].map((dx) => world.body(SHAPES.box, { position: [x + dx, 0.8, 0], velocity: [0, 0, x] }));
    const hinge = world.hinge(bodies[0], bodies[1], [x + 0.35, 0.8, 0], [0, 0, 1], { min: -0.6, max: 0.6 });
    return { things: bodies, bodies, drive: (i) => i % 20 === 0 && hinge.motor(Motor.Velocity, i % 40 ? 2 : -2, 400) };
  },

  character(world, random) {
    const character = world.character({ position: [random(), 0.6, 0] });
    function drive(i) {
      character.move(5 * Math.sin(i / 20), 3 * Math.cos(i / 13));
      if (i % 50 === 25) character.jump(5);
      if (i % 40 === 7) character.setHeight(i % 80 === 7 ? 1.1 : 1.8);
    }
    return { things: [character], bodies: [character.body], drive };
  },

  car(world, random) {
    const car = world.vehicle(world.body(CHASSIS, { position: [random(), 1.2, -9], mass: 1200 }));
    const drive = (i) => i % 10 === 0 && Object.assign(car, { throttle: 1, steer: Math.sin(i / 30) });
    return { things: [car], bodies: [car.chassis], drive };
  },

  'limp ragdoll'(world, random) {
    const motion = { velocity: [3 * random(), 0, 2], angularVelocity: [2, 4 * random(), 1] };
    const ragdoll = world.ragdoll({ position: [random(), 0.6, random()], ...motion });
    return { things: [ragdoll], bodies: ragdoll.bodies, drive() {} };
  },

  'driven ragdoll'(world, random) {
    const ragdoll = world.ragdoll({ position: [random(), 0.4, random()], strength: 0.5 });
    const drive = (i) => i % 5 === 0 && ragdoll.setTargetRoot(i / 60, 1.2, 0, 0, 0, 0, 1);
    return { things: [ragdoll], bodies: ragdoll.bodies, drive };
  },
};

function together(...makers) {
  return (world, random) => {
    const all = makers.map((make) => make(world, random));
    return {
      things: all.flatMap(({ things }) => things),
      bodies: all.flatMap(({ bodies }) => bodies),
      drive(i) {
        for (const each of all) each.drive(i);
      },
    };
  };
}

const crates = (count, place, options) => (world, random) => {
  const bodies = list(count, (i) => world.body(SHAPES.box, { position: place(i, random), ...options?.(i) }));
  return { things: bodies, bodies, drive() {} };
};
const strewn = (z) => crates(6, (i, random) => [0.7 * (i % 3) + 0.05 * random(), 0.45, z + 0.9 * Math.floor(i / 3)]);

/** As MAKERS, for several things that touch each other. */
export const GROUPS = {
  heap: crates(10, (i, random) => [0.6 * random(), 0.5 + 0.45 * i, 0.6 * random()]),
  'loaded stack': crates(
    6,
    (i, random) => [0.05 * random(), 0.45 + 0.41 * i, 0],
    (i) => ({ mass: i === 5 ? 30 : 1 }),
  ),
  'ragdoll on crates': together(strewn(0.5), MAKERS['limp ragdoll']),
  'pair of ragdolls': together(MAKERS['limp ragdoll'], MAKERS['limp ragdoll']),
  'character among crates': together(MAKERS.character, strewn(1.6)),
  'car over crates': together(strewn(-6), MAKERS.car),
};

/** Uses up ids of every kind, far away. */
export function addStrangers(world) {
  const body = world.body(CUBE, { position: [500, 0, 0] });
  world.fixed(body, null);
  world.accelerometer(body);
}

export function carry(from, to, options) {
  for (const [i, thing] of from.things.entries()) to.things[i].restoreState(thing.saveState(undefined, options));
}

export const statesOf = ({ bodies }) => bodies.map((body) => [...state(body), body.awake]);

export const gapBetween = (first, second) =>
  Math.max(...first.bodies.map((body, i) => length(subtract(position(body), position(second.bodies[i])))));
