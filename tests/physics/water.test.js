import { densities, exact, materials, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  BALL,
  CUBE,
  expectNear,
  G,
  makeWorld,
  rotation,
  run,
  seededRandom,
  settle,
  spin,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { list } from '../api/levels.js';
import { add, dot, inverse, rotate, scale, subtract, turn } from '../api/maths.js';

const STILL = { type: 'water', drag: 0, damping: 0, angularDamping: 0 };

const beyond = (value, half) => Math.max(0, Math.abs(value) - half);
const inBox = (hx, hy, hz, r) => (x, y, z) => Math.hypot(beyond(x, hx - r), beyond(y, hy - r), beyond(z, hz - r)) <= r;
const inCylinder = (half, radius, r) => (x, y, z) =>
  Math.hypot(beyond(Math.hypot(x, z), radius - r), beyond(y, half - r)) <= r;
const inCone = (x, y, z) => Math.abs(y) <= 0.8 && Math.hypot(x, z) <= 0.5 - y / 2;
const CONE = Shape.cone(0.8, 0.9, 0.1);

// Each with a test of which points it holds. All lie in the cube from -1 to 1.
const SOLIDS = [
  ['sphere', Shape.sphere(0.9), (...p) => Math.hypot(...p) <= 0.9],
  ['capsule', Shape.capsule(0.4, 0.6), inCylinder(1, 0.6, 0.6)],
  ['box', Shape.box(0.9, 0.5, 0.7), inBox(0.9, 0.5, 0.7, 0)],
  ['rounded box', Shape.box(0.9, 0.6, 0.8, 0.5), inBox(0.9, 0.6, 0.8, 0.5)],
  ['eased box', Shape.box(0.9, 0.6, 0.8, 0.1), inBox(0.9, 0.6, 0.8, 0.1)],
  ['cylinder', Shape.cylinder(0.9, 0.7), inCylinder(0.9, 0.7, 0)],
  ['rounded cylinder', Shape.cylinder(0.6, 0.9, 0.3), inCylinder(0.6, 0.9, 0.3)],
  ['cone', CONE, inCone],
  [
    'hull',
    Shape.convexHull([1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1]),
    (x, y, z) => Math.abs(x + y) <= 1 + z && Math.abs(x - y) <= 1 - z,
  ],
  ['stretched cone', Shape.scaled(CONE, 1.1, -1.2, 0.7), (x, y, z) => inCone(x / 1.1, y / -1.2, z / 0.7)],
  [
    'compound',
    Shape.compound([
      { shape: Shape.cylinder(0.9, 0.5), position: [0, 0.5, 0], rotation: turn([0, 0, 1], Math.PI / 2) },
      { shape: Shape.box(0.5, 0.4, 0.9), position: [0.3, -0.5, 0], density: 5 },
    ]),
    (x, y, z) => inCylinder(0.9, 0.5, 0)(y - 0.5, x, z) || inBox(0.5, 0.4, 0.9, 0)(x - 0.3, y + 0.5, z),
  ],
];

// A random point in each cell of a grid.
const SAMPLES = list(44 ** 3, (i) =>
  [1, 44, 44 ** 2].map((stride) => ((Math.floor(i / stride) % 44) + exact.random(stride, i)) / 22 - 1),
);

test.each(SOLIDS)('a %s is lifted by the volume that it displaces, at the centre of that', (_, shape, holds) => {
  const inside = SAMPLES.filter((p) => holds(...p));
  const volume = shape.volume();
  const random = seededRandom(3);
  const turns = [
    [0, 0, 0, 1],
    turn([1, 0, 0], Math.PI / 2),
    ...list(8, () =>
      turn(
        list(3, () => random() - 0.5),
        6 * random(),
      ),
    ),
  ];
  for (const turned of turns) {
    const world = makeWorld();
    const y = 1.2 * random() - 0.6;
    world.force({ ...STILL, density: 1 });
    const weight = { mass: 1, inertia: [1, 1, 1], centerOfMass: [0, 0, 0] };
    const body = world.body(shape, { ...UNDAMPED, ...weight, position: [0, y, 0], rotation: turned });
    world.step(1e-4);

    const up = rotate(inverse(turned), [0, 1, 0]);
    const under = inside.filter((p) => dot(p, up) + y < 0);
    const moment = rotate(turned, scale(under.reduce(add, [0, 0, 0]), 1 / inside.length));
    expectNear((body.vy / 1e-4 + G) / (G * volume), under.length / inside.length, 3e-3);
    expectNear(scale(spin(body), 1e4 / (G * volume)), [-moment[2], 0, moment[0]], 3e-3);
  }
});

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  test.each([0.02, 0.25, 0.5, 0.9])('things of relative density %d go to sleep at their depths', (ratio) => {
    const world = makeWorld({ solver, sleepSpeed: 0.003 });
    world.force({ type: 'water', position: [1e7, 2, 0], density: 800 });
    const drop = (shape, x) => world.body(shape, { position: [1e7 + x, 3, 0], density: 800 * ratio });
    const [raft, ball] = [drop(Shape.box(1, 0.25, 1.5), 0), drop(BALL, 5)];
    settle(world, 20);
    expectNear((2.25 - raft.y) / 0.5, ratio, 0.003);
    const depth = 2.5 - ball.y;
    expectNear(depth * depth * (3 - 2 * depth), ratio, 0.003);
  });

  test.each([1 / 30, 1 / 60])('a sheet of foam, a cork and a beach ball come to rest in steps of %d s', (dt) => {
    const world = makeWorld({ solver });
    world.force({ type: 'water' });
    const things = [
      [Shape.box(0.5, 0.004, 0.3), 20],
      [Shape.cylinder(0.02, 0.01), 240],
      [Shape.sphere(0.2), 5],
    ];
    const bodies = things.map(([shape, density], i) =>
      world.body(shape, { density, position: [2 * i, 0.3, 0], rotation: turn([1, 0, 2], 0.4) }),
    );
    for (let time = 0; time < 10; time += dt) world.step(dt);
    expect(bodies.map((body) => body.awake)).toEqual([false, false, false]);
    // The draughts at which a slab, a disc and a ball have those shares under water.
    expectNear(
      bodies.map((body) => -body.bounds().min[1]),
      [0.00016, 0.0058, 0.0166],
      0.002,
    );
  });
});

test('a raft bobs with the period 2π √(draught / g), and without damping keeps on', () => {
  const world = makeWorld({ sleeping: false });
  world.force(STILL);
  const raft = world.body(Shape.box(2, 0.5, 2), { ...UNDAMPED, density: 500, position: [0, 0.2, 0] });
  run(world, 5, () => expectNear(raft.y, 0.2 * Math.cos((Math.sqrt(G / 0.5) * world.tick) / 60), 0.006));
});

test('a plank on its edge falls flat, and ballast rights a buoy', () => {
  const world = makeWorld();
  world.force({ type: 'water' });
  const plank = world.body(Shape.box(0.5, 0.05, 1), { density: densities.wood, rotation: turn([0, 0, 1], 1.5) });
  const ballasted = { density: 500, centerOfMass: [0, -0.7, 0], position: [5, 0, 0], rotation: turn([1, 0, 0], 3) };
  const buoy = world.body(Shape.capsule(0.7, 0.3), ballasted);
  settle(world, 20);
  for (const body of [plank, buoy]) expectNear(rotate(rotation(body), [0, 1, 0]), [0, 1, 0], 0.02);
});

test('a stone sinks at its terminal velocity, and goes with the current', () => {
  const world = makeWorld();
  world.force({ type: 'water', damping: 0, drag: 0.5, velocity: [2, 0, 0] });
  const stone = world.body(BALL, { ...UNDAMPED, ...materials.concrete, density: densities.concrete });
  run(world, 12);
  const terminal = Math.sqrt((2 * 1400 * BALL.volume() * G) / (1000 * 0.5 * Math.PI * 0.25));
  expectNear(subtract(velocity(stone), [2, -terminal, 0]), [0, 0, 0], 1e-3);
});

test('a pool is full to its top, level to any gravity and in any unit, and holds only what is in it', () => {
  const world = makeWorld({ gravity: [0, 0, -981], lengthUnit: 100 });
  world.force({ type: 'water', position: [0, 0, -100], region: { halfExtents: [300, 300, 200] } });
  const raft = Shape.scaled(CUBE, 200, 200, 40);
  const drop = (x, z) => world.body(raft, { position: [x, 0, z], density: 0.25e-3 });
  const [afloat, beside, below] = [drop(0, 130), drop(320, 130), drop(0, -330)];
  run(world, 6);
  expectNear(afloat.z, 110, 0.3);
  expect(Math.max(beside.z, below.z)).toBeLessThan(-1e4);
});

test('a floating body that is woken by a blow is held up in that same step', () => {
  const world = makeWorld();
  world.force({ type: 'water' });
  const raft = world.body(Shape.box(1, 0.25, 1), { density: 500, friction: 0 });
  settle(world);
  world.body(Shape.sphere(0.05), { position: [-2, 0.1, 0], velocity: [5, 0, 0], gravityFactor: 0 });
  run(world, 0.5, () => expect(Math.abs(raft.vy)).toBeLessThan(0.005));
  expect(raft.awake).toBe(true);
});
