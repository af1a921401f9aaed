import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  BALL,
  CUBE,
  expectNear,
  makeWorld,
  position,
  rotation,
  run,
  seededRandom,
  settle,
} from '../api/fixture.js';
import { corners, rotate, triples, turn } from '../api/maths.js';
import { gridField, gridMesh } from './levels.js';
import { cubeSag } from './mechanics.js';

function heights(body) {
  return triples(body.shape.triangles().vertices).map((vertex) => body.y + rotate(rotation(body), vertex)[1]);
}

function randomRotation(random) {
  return [0, 0, 0, 0].map(() => random() - 0.5);
}

function randomHull(random, size) {
  const half = [0, 0, 0].map(() => size * (0.25 + 0.5 * random()));
  const count = 4 + Math.floor(28 * random());
  return Shape.convexHull(Array.from({ length: 3 * count }, (_, i) => half[i % 3] * (2 * random() - 1)));
}

function pourPebbles(world, random, count, makeShape) {
  addGround(world, { friction: 0.6 });
  // The walls go into the ground: some pebbles are flakes, thin enough to be pressed under a wall that stands on it.
  for (const side of [-0.25, 0.25]) {
    world.body(Shape.box(0.1, 1, 0.4), { motion: Motion.Static, position: [side, 0.8, 0] });
    world.body(Shape.box(0.4, 1, 0.1), { motion: Motion.Static, position: [0, 0.8, side] });
  }
  return Array.from({ length: count }, (_, i) => {
    const start = [0.1 * ((i % 3) - 1), 0.06 + 0.1 * Math.floor(i / 9), 0.1 * ((Math.floor(i / 3) % 3) - 1)];
    return world.body(makeShape(random), { position: start, rotation: randomRotation(random), friction: 0.6 });
  });
}

describe.each([
  ['box', Shape.box(20, 0.5, 20), 0.5],
  ['hull', Shape.convexHull(corners(20, 0.5, 20)), 0.5],
  ['plane', Shape.plane(), 0],
  ['mesh', gridMesh(40), 0],
  ['height field', gridField(40), 0],
])('tumbled onto a floor that is a %s', (_floorName, floor, top) => {
  test.each([
    ['sphere', BALL, 0.5],
    ['capsule', Shape.capsule(0.6, 0.3), 0.3],
    ['box', CUBE, 0.5],
    ['hull', Shape.convexHull(corners(0.5, 0.5, 0.5)), 0.5],
    ['cylinder', Shape.cylinder(0.5, 0.5), 0.5],
    ['rounded box', Shape.box(0.5, 0.5, 0.5, 0.1), 0.5],
    ['rounded cylinder', Shape.cylinder(0.5, 0.5, 0.1), 0.5],
  ])('a %s lies down and sleeps', (_name, shape, height) => {
    const random = seededRandom(7);
    const world = makeWorld();
    world.body(floor, { motion: Motion.Static, position: [0, -top, 0], friction: 0.6 });
    const options = { friction: 0.6, rollingResistance: 0.05 };
    const bodies = [-12, -6, 0, 6, 12].map((x) =>
      world.body(shape, { ...options, position: [x, 2, 0], rotation: randomRotation(random) }),
    );
    settle(world, 10);
    for (const body of bodies) expectNear(body.y, height, 0.005);
  });
});

test('a capsule rests across two others, as a log does', () => {
  const world = makeWorld();
  const log = Shape.capsule(1.5, 0.25);
  for (const x of [-1, 1]) world.body(log, { motion: Motion.Static, position: [x, 0, 0], rotation: [1, 0, 0, 1] });
  const body = world.body(log, { position: [0.2, 1, 0], rotation: [0, 0, 1, 1] });
  settle(world);
  expectNear(position(body), [0.2, 0.5, 0], 0.01);
});

test('a plank rests across the edges of two turned boxes', () => {
  const world = makeWorld();
  const ridge = { motion: Motion.Static, rotation: turn([0, 0, 1], Math.PI / 4) };
  for (const x of [-1, 1]) world.body(CUBE, { ...ridge, position: [x, -Math.SQRT1_2, 0] });
  const plank = world.body(Shape.box(2, 0.1, 0.2), { position: [0, 0.5, 0] });
  settle(world);
  expectNear(position(plank), [0, 0.1, 0], 0.005);
});

test.each([
  [0.45, true],
  [0.55, false],
])('a box whose centre of mass is %d m out on a 0.5 m ledge stays: %s', (offset, stays) => {
  const world = makeWorld();
  world.body(CUBE, { motion: Motion.Static, friction: 1 });
  const box = world.body(Shape.box(1, 0.1, 0.4), { position: [0, 0.6, 0], centerOfMass: [offset, 0, 0] });
  run(world, 4);
  expect(box.y > 0.59 && !box.awake).toBe(stays);
  expect(box.y < 0).toBe(!stays);
});

test('a ball weighted low rights itself', () => {
  const world = makeWorld();
  addGround(world, { friction: 1 });
  const options = { centerOfMass: [0, -0.3, 0], rotation: turn([0, 0, 1], 2), angularDamping: 2, friction: 1 };
  const ball = world.body(BALL, { ...options, position: [0, 0.5, 0] });
  settle(world, 20);
  expectNear(rotate(rotation(ball), [0, 1, 0]), [0, 1, 0], 0.03);
  expectNear(position(ball), [1, 0.5, 0], 0.03);
});

test.each([
  [1, 1],
  [1, 2],
  [10, 3],
  [0.05, 2],
  [0.05, 4],
  [0.05, 10],
])('random hulls %d m across come to rest on a face and sleep, rather than rock (seed %d)', (size, seed) => {
  const random = seededRandom(seed);
  const world = makeWorld();
  addGround(world, { friction: 0.6 });
  const pitch = Math.min(8 * size, 30);
  const bodies = Array.from({ length: 36 }, (_, i) => {
    const start = [pitch * ((i % 6) - 2.5), 1.5 * size, pitch * (Math.floor(i / 6) - 2.5)];
    return world.body(randomHull(random, size), { position: start, rotation: randomRotation(random), friction: 0.6 });
  });
  settle(world, 12 * Math.sqrt(Math.max(size, 1)));
  for (const body of bodies) {
    const lowest = heights(body).sort((a, b) => a - b);
    expectNear(lowest.slice(0, 3), [0, 0, 0], 0.01 * size);
  }
});

describe.each([4, 8])('small things, with %d sub-steps', (subSteps) => {
  test('5 cm pebbles heap up in a bin, keep out of its floor, and sleep', () => {
    const world = makeWorld({ subSteps });
    const pebbles = pourPebbles(world, seededRandom(5), 108, (random) => randomHull(random, 0.05));
    settle(world, 20);
    // Each sinks by its load over its mass, and the loads add up to the heap's weight. At worst a pebble bears its load
    // on one corner, where a cube has four.
    const total = (measure) => pebbles.reduce((sum, pebble) => sum + pebble.mass() * measure(pebble), 0);
    const sink = (pebble) => -Math.min(0, ...heights(pebble));
    expect(total(sink) / total(() => 1)).toBeLessThan(4 * cubeSag(1, true, subSteps));
    // A random hull need not hold its own origin.
    for (const { min, max } of pebbles.map((pebble) => pebble.bounds())) {
      expectNear([(min[0] + max[0]) / 2, (min[2] + max[2]) / 2], [0, 0], 0.15);
    }
    expect(Math.max(...pebbles.map((pebble) => pebble.y))).toBeGreaterThan(0.05);
  });

  test('8 mm sheets dropped on each other keep their order, and sink no more than their springs allow', () => {
    const world = makeWorld({ subSteps, solver: Solver.Soft });
    addGround(world);
    const sheet = Shape.box(0.035, 0.004, 0.0225);
    const sheets = Array.from({ length: 8 }, (_, i) =>
      world.body(sheet, { position: [0, 0.02 + 0.03 * i, 0], rotation: turn([0, 1, 0], 0.3 * i), friction: 0.5 }),
    );
    settle(world);
    sheets.forEach((body, i) => {
      const overlap = 0.008 - (body.y - (sheets[i - 1]?.y ?? -0.004));
      expect(overlap).toBeGreaterThan(0);
      expect(overlap).toBeLessThan((7 / 4) * cubeSag(8 - i, i === 0, subSteps));
    });
  });

  test('an 8 mm sheet dropped 2 m on a static one stays above it', () => {
    const world = makeWorld({ subSteps });
    world.body(Shape.box(1, 0.004, 1), { motion: Motion.Static });
    const body = world.body(Shape.box(0.1, 0.004, 0.1), { position: [0, 2, 0], rotation: turn([1, 0, 2], 0.6) });
    settle(world);
    expectNear(body.y, 0.008, 0.001);
  });
});

test('small blocks that sink into each other under their own load come to rest, with sleep off', () => {
  const block = (random) => Shape.box(...[0, 0, 0].map(() => 0.005 + 0.025 * random()));
  const restless = [1, 2, 3, 4, 5, 6].flatMap((seed) => {
    const world = makeWorld({ sleeping: false });
    const blocks = pourPebbles(world, seededRandom(seed), 162, block);
    run(world, 5);
    return blocks.filter(({ vx, vy, vz }) => Math.hypot(vx, vy, vz) > 0.001);
  });
  expect(restless.length).toBe(0);
});

test('a pebble that starts deep in the ground comes to rest on its real corners', () => {
  const random = seededRandom(2);
  const world = makeWorld();
  addGround(world, { friction: 0.5 });
  const pebbles = Array.from({ length: 64 }, (_, i) => {
    const start = [0.2 * (i % 8), 0.005, 0.2 * Math.floor(i / 8)];
    return world.body(randomHull(random, 0.02), { position: start, rotation: randomRotation(random), friction: 0.5 });
  });
  settle(world);
  for (const pebble of pebbles) {
    const separations = pebble.touching().flatMap(({ points }) => points.map(({ separation }) => separation));
    // Within a slop, which is 2% of the radius.
    expectNear(Math.min(...heights(pebble)), Math.min(...separations), 0.02 * 0.01);
  }
});

test('99% of discs dropped on uneven ground stop rocking, and sleep', () => {
  const bumps = gridField(20, {}, (x, z) => 0.15 * Math.sin(2 * x) * Math.cos(1.7 * z));
  const disc = Shape.cylinder(0.04, 0.5);
  let awake = 0;
  for (let seed = 1; seed <= 16; seed++) {
    const random = seededRandom(seed);
    const world = makeWorld();
    world.body(bumps, { motion: Motion.Static, friction: 0.6 });
    for (let i = 0; i < 25; i++) {
      const start = [3 * ((i % 5) - 2) + 0.5 * random(), 1.3, 3 * (Math.floor(i / 5) - 2) + 0.5 * random()];
      world.body(disc, { position: start, rotation: randomRotation(random), friction: 0.6 });
    }
    run(world, 40);
    awake += world.activeCount();
  }
  expect(awake).toBeLessThanOrEqual(0.01 * 16 * 25);
});

test('a flake that is caught under the foot of a wall rests there, and sleeps', () => {
  const world = makeWorld();
  addGround(world);
  world.body(Shape.box(0.4, 1, 0.1), { motion: Motion.Static, position: [0, 1, 0] });
  const flake = world.body(Shape.box(0.02, 1e-4, 0.02), { position: [0, 5e-5, 0.119] });
  settle(world, 3);
  expect(Math.abs(flake.y)).toBeLessThan(1e-3);
});
