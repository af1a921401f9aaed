// Ropes, cloth and soft bodies against every kind of shape, each other and themselves.
import { ContactKind, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { G, makeSpace, makeWorld, UNDAMPED } from '../api/fixture.js';
import { addFloor, advance, crossings, extent, fallsAsleep, pointsOf, sheet } from './deformables.js';

const SLAB = Shape.box(1, 0.25, 1);
const SQUARE = [-1, 0.25, -1, -1, 0.25, 1, 1, 0.25, -1, 1, 0.25, 1];

/** Each has a level top at 0.25, about a metre each way. */
const GROUNDS = {
  box: () => SLAB,
  'rounded box': () => Shape.box(1, 0.25, 1, 0.1),
  cylinder: () => Shape.cylinder(0.25, 1),
  hull: () => Shape.convexHull([...SQUARE, 0, -1, 0]),
  mesh: () => Shape.mesh(SQUARE, [0, 1, 2, 2, 1, 3]),
  'height field': () => Shape.heightField(new Float32Array(81).fill(0.25), 9, [-1, 0, -1], [0.25, 1, 0.25]),
  compound: () => Shape.compound([-0.5, 0.5].map((x) => ({ shape: Shape.box(0.5, 0.25, 1), position: [x, 0, 0] }))),
  'distance field': () => Shape.sdf(SLAB.triangles().vertices, SLAB.triangles().indices, { cell: 0.125 }),
};

/** Each with how far its points stand off what it lies on. */
const KINDS = {
  rope: [
    (world, [x, y, z], options) => world.rope({ from: [x - 0.4, y, z], to: [x + 0.4, y, z + 0.1], ...options }),
    0.01,
  ],
  cloth: [(world, position, options) => world.cloth({ ...sheet(6, 6, 0.8).mesh, position, ...options }), 0.005],
  'soft body': [
    (world, [x, y, z], options) =>
      world.softBody({ shape: Shape.box(0.15, 0.1, 0.15), cell: 0.1, position: [x, y + 0.1, z], ...options }),
    0,
  ],
};

describe.each(Object.entries(KINDS))('a %s', (_, [make, standOff]) => {
  test.each(Object.keys(GROUNDS))('rests on a %s, and sleeps', (ground) => {
    const world = makeWorld();
    world.body(GROUNDS[ground](), { motion: Motion.Static, friction: 0.6 });
    const made = make(world, [0.05, 0.5, 0.02], { friction: 0.6 });
    expect(fallsAsleep(world, 3)).toBe(true);
    expect(Math.abs(extent(made)[0] - 0.25 - standOff)).toBeLessThan(0.001);
  });

  test.each(['mesh', 'compound', 'height field'])('slides over the seams of a %s', (ground) => {
    const world = makeWorld();
    world.body(GROUNDS[ground](), { motion: Motion.Static, friction: 0 });
    const made = make(world, [-0.5, 0.251 + standOff, 0], { friction: 0, velocity: [2, 0, 0] });
    advance(world, 0.5);
    expect(made.body.vx).toBeCloseTo(2, 2);
  });

  test.each([20, 200])('does not pass through a mesh at %d m/s', (speed) => {
    const world = makeWorld();
    world.body(GROUNDS.mesh(), { motion: Motion.Static, friction: 1 });
    const made = make(world, [0, 2, 0], { velocity: [0, -speed, 0], friction: 1 });
    advance(world, 0.5);
    expect(made.body.y).toBeGreaterThan(0.249);
  });

  test.each([0, 0.1])('that is made inside the floor, by %d, comes out without a jump', (depth) => {
    const world = makeWorld();
    addFloor(world);
    const made = make(world, [0, -depth, 0]);
    let highest = -1;
    advance(world, 1.5, 60, () => {
      highest = Math.max(highest, extent(made)[0]);
    });
    expect(extent(made)[0]).toBeCloseTo(standOff, 2);
    expect(highest).toBeLessThan(standOff + 0.03);
  });

  test('is carried by a platform, wakes when that goes, and reports both', () => {
    const world = makeWorld();
    const platform = world.body(SLAB, { motion: Motion.Kinematic, friction: 1 });
    const made = make(world, [0, 0.3, 0], { friction: 1, events: true });
    const heard = [];
    const listen = () => heard.push(...world.contacts.map(({ kind, a, b, ny }) => [kind, a, b, Math.round(ny)]));
    advance(world, 2, 60, listen);
    expect(heard.at(-1)).toEqual([ContactKind.Added, platform, made.body, 1]);
    expect(world.activeCount()).toBe(0);
    platform.setVelocity(0.5, 0, 0);
    advance(world, 1);
    expect(made.body.vx).toBeCloseTo(0.5, 1);
    platform.setVelocity(0, 0, 0);
    expect(fallsAsleep(world, 3)).toBe(true);
    platform.destroy();
    advance(world, 0.5, 60, listen);
    expect(heard.at(-1)[0]).toBe(ContactKind.Removed);
    expect(made.body.vy).toBeCloseTo(-0.5 * G, 2);
  });

  test('falls through a layer that it does not collide with', () => {
    const world = makeWorld();
    world.setLayersCollide(0, 3, false);
    addFloor(world);
    const made = make(world, [0, 0.3, 0], { layer: 3 });
    advance(world, 1);
    expect(made.body.y).toBeLessThan(-4);
  });

  test.each(['cloth', 'soft body'])('lies on a %s', (under) => {
    const world = makeWorld();
    addFloor(world);
    const { mesh, rim } = sheet(8, 8, 1.4);
    const lower =
      under === 'cloth'
        ? world.cloth({ ...mesh, position: [0, 0.4, 0], friction: 0.6 })
        : world.softBody({ shape: Shape.box(0.6, 0.2, 0.6), cell: 0.2, position: [0, 0.2, 0], friction: 0.6 });
    if (under === 'cloth') lower.pin(rim);
    const made = make(world, [0.03, 0.6, 0.02], { friction: 0.6 });
    advance(world, 2);
    expect(extent(made)[0]).toBeGreaterThan(0.33);
    expect(Math.abs(made.body.vy)).toBeLessThan(0.05);
  });
});

describe.each([6, 16])('a cloth of %d points a side', (side) => {
  test.each([
    [10, 0.02, 0.05],
    [50, 0.01, 0.01],
    [300, 0.005, 0.01],
    [30, 0.1, 5],
  ])('stops small, fast bodies: at %d m/s, of radius %d and %d kg', (speed, radius, mass) => {
    for (const shape of [Shape.sphere(radius), Shape.box(radius, radius, radius)]) {
      const world = makeSpace();
      const { mesh, rim } = sheet(side);
      world.cloth(mesh).pin(rim);
      const body = world.body(shape, { position: [0.031, 1, 0.117], velocity: [0, -speed, 0], mass, ...UNDAMPED });
      advance(world, 0.3);
      expect(body.y).toBeGreaterThan(-0.1);
      expect(Math.hypot(body.vx, body.vy, body.vz)).toBeLessThan(speed);
    }
  });

  test('is not hit by a fast body that passes by', () => {
    const world = makeSpace();
    const cloth = world.cloth(sheet(side).mesh);
    const ball = world.body(Shape.sphere(0.05), { position: [1.08, 2, 0], velocity: [0, -100, 0], ...UNDAMPED });
    advance(world, 0.1);
    expect([ball.vx, ball.vy, cloth.body.vy]).toEqual([0, -100, 0]);
  });

  test.each([
    ['a spike', () => Shape.cone(0.5, 0.05), undefined],
    ['a thin bar', () => Shape.capsule(1.5, 0.005), [Math.SQRT1_2, 0, 0, Math.SQRT1_2]],
    [
      'the ridge of a mesh',
      () => Shape.mesh([0, 0, -2, 0, 0, 2, 0.2, -2, 0, -0.2, -2, 0], [0, 1, 2, 1, 0, 3]),
      undefined,
    ],
  ])('hangs on %s that comes between its points', (_, shape, rotation) => {
    const world = makeWorld();
    const top = world.body(shape(), { motion: Motion.Static, rotation, friction: 1 }).bounds().max[1];
    const cloth = world.cloth({ ...sheet(side).mesh, position: [0.01, top + 0.05, 0.02], friction: 1 });
    advance(world, 1);
    expect(extent(cloth)[1]).toBeGreaterThan(top - 0.1);
  });

  test('a crate on a carpet rests on it, and goes with it', () => {
    const world = makeWorld();
    addFloor(world, { friction: 0.1 });
    const { mesh, where } = sheet(side);
    const carpet = world.cloth({ ...mesh, friction: 0.8 });
    const crate = world.body(Shape.box(0.3, 0.2, 0.3), { position: [0, 0.5, 0], mass: 50, friction: 0.8 });
    let highest = 0;
    advance(world, 1.5, 60, (time) => {
      if (time > 0.3) highest = Math.max(highest, crate.y);
    });
    expect(crate.y).toBeGreaterThan(0.205);
    expect(highest).toBeLessThan(0.22);
    const handle = world.body(Shape.sphere(0.01), { motion: Motion.Kinematic, position: [2, 1, 0] });
    carpet.attach(
      where((i) => i === side - 1),
      handle,
    );
    advance(world, 1.5, 60, (time) => handle.setVelocity(0.5 * Math.min(time, 1), 0, 0));
    expect(crate.x).toBeCloseTo(handle.x - 2, 1);
  });
});

test.each([
  ['on a ball', [0, 0, 0, 1]],
  ['on its edge', [0.68, 0.05, 0.03, 0.73]],
])('a cloth that falls %s does not pass through itself', (name, rotation) => {
  const world = makeWorld();
  addFloor(world);
  if (name === 'on a ball') world.body(Shape.sphere(0.3), { motion: Motion.Static, position: [0, 0.8, 0] });
  const cloth = world.cloth({ ...sheet(16).mesh, position: [0, 1.3, 0], rotation, friction: 0.5, selfCollision: true });
  advance(world, 1.5);
  expect(crossings(cloth)).toBe(0);
  expect(extent(cloth)[1]).toBeLessThan(1.15);
});

test.each([0, 0.03, 0.1])('a stack of soft cubes, each %d off the last, stands', (offset) => {
  const world = makeWorld();
  addFloor(world, { friction: 0.6 });
  const cubes = [0, 1, 2].map((i) =>
    world.softBody({
      shape: Shape.box(0.25, 0.25, 0.25),
      cell: 0.125,
      position: [offset * (i % 2), 0.26 + 0.52 * i, 0],
      friction: 0.6,
    }),
  );
  advance(world, 7);
  // One that is off centre sways for longer.
  expect(Math.abs(cubes[2].body.vx)).toBeLessThan(0.05);
  if (offset === 0) expect(world.activeCount()).toBe(0);
  expect(extent(cubes[2])[1]).toBeGreaterThan(1.38);
});

test('a whip that cracks does not pass through a thin wall', () => {
  const world = makeWorld();
  world.body(Shape.box(0.002, 3, 3), { motion: Motion.Static, position: [-1.7, 0, 0] });
  const rope = world.rope({ from: [0, 0, 0], to: [2, 0.2, 0] });
  const hand = world.body(Shape.sphere(0.01), {
    motion: Motion.Kinematic,
    position: [0, 0.1, 0],
    velocity: [-12, 0, 0],
  });
  rope.attach(0, hand);
  let farthest = 0;
  advance(world, 0.8, 60, (time) => {
    if (time > 0.1) hand.setVelocity(0, 0, 0);
    farthest = Math.min(farthest, ...pointsOf(rope).map(([x]) => x));
  });
  expect(farthest).toBeCloseTo(-1.688, 2);
});

test('a sleeping crate under a swinging rope sleeps on until the rope reaches it', () => {
  const world = makeWorld();
  addFloor(world);
  const crate = world.body(Shape.box(0.2, 0.2, 0.2), { position: [2.5, 0.2, 0] });
  expect(fallsAsleep(world, 2)).toBe(true);
  const rope = world.rope({ from: [0, 0.1, 0], to: [3, 3, 0] });
  const pin = rope.pin([0, rope.segments]);
  advance(world, 0.2);
  expect(world.activeCount()).toBe(1);
  pin.destroy();
  advance(world, 1);
  expect([world.activeCount(), crate.y.toFixed(2)]).toEqual([2, '0.20']);
});

test.each([
  ['a thin table', Shape.box(0.5, 0.02, 0.5)],
  ['a round table', Shape.cylinder(0.02, 0.5)],
])('a tablecloth comes to rest on %s, under a plate', (_, top) => {
  for (const side of [11, 13, 20]) {
    const world = makeWorld();
    world.body(top, { motion: Motion.Static, friction: 0.5 });
    world.cloth({ ...sheet(side, side, 1.5).mesh, position: [0, 0.04, 0], friction: 0.5 });
    const plate = world.body(Shape.cylinder(0.01, 0.12), { position: [0.1, 0.06, 0], mass: 0.4, friction: 0.5 });
    expect(fallsAsleep(world, 12), `${side} points a side`).toBe(true);
    expect(Math.hypot(plate.x - 0.1, plate.z)).toBeLessThan(0.06);
  }
});
