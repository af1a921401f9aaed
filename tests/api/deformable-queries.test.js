// Queries and sensors meet ropes, cloth and soft bodies where they are now.
import { ContactKind, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { places, rim, sheet } from '../physics/sheets.js';
import { addGround, DT, expectNear, G, ids, makeSpace, makeWorld, record, run, seededRandom } from './fixture.js';
import { add, scale, subtract } from './maths.js';

const UPRIGHT = [0, 0, 0, 1];
const pointOf = (hit) => [hit.x, hit.y, hit.z];
const normalOf = (hit) => [hit.nx, hit.ny, hit.nz];

// A crumpled cloth with a sliver before its triangles and a hole, and a rigid twin in another world.
function crumpled(n, origin, random) {
  const { vertices, indices } = sheet(n, 2);
  indices.unshift(0, 0, 1);
  const world = makeSpace();
  const cloth = world.cloth({ vertices, indices });
  const moved = vertices.map((value, i) => 1.5 * value + (random() - 0.5) * (i % 3 === 1 ? 1 : 0.5 / n) + 1);
  cloth.setPositions(moved.map((value, i) => value + origin[i % 3]));
  cloth.tear(5);
  const twin = makeSpace();
  const shape = Shape.mesh(moved, indices.toSpliced(15, 3, 0, 0, 1), { doubleSided: true });
  twin.body(shape, { motion: Motion.Static, position: origin });
  return { world, cloth, twin };
}

describe.each([
  [2, [0, 0, 0]],
  [9, [1e6, -2e5, 3e4]],
])('a cloth of %d cells at %j answers as a mesh of its triangles does', (n, origin) => {
  const around = (random) =>
    add(
      origin,
      [random(), random(), random()].map((x) => 5 * x - 1.5),
    );

  test('to rays from both sides, singly and in a batch', () => {
    const random = seededRandom(n);
    const { world, cloth, twin } = crumpled(n, origin, random);
    const rays = Array.from({ length: 300 }, () => around(random)).map((from) => [
      ...from,
      ...subtract(around(random), from),
    ]);
    const out = new Float64Array(11 * rays.length);
    expect(world.rayCastMany(rays.flat(), out)).toBeGreaterThan(50);
    rays.forEach((ray, i) => {
      const [hit, wanted] = [world.rayCast(...ray), twin.rayCast(...ray)];
      expect([hit?.triangle, hit?.fraction ?? 1]).toEqual([wanted?.triangle, out[11 * i + 1]]);
      if (hit === null) return;
      expect(hit.body.deformable).toBe(cloth);
      expectNear([hit.fraction, ...normalOf(hit)], [wanted.fraction, ...normalOf(wanted)], 1e-3);
    });
  });

  test('to casts, overlaps and closest points', () => {
    const random = seededRandom(n);
    const { world, twin } = crumpled(n, origin, random);
    const pair = Shape.compound([-0.3, 0.3].map((x) => ({ shape: Shape.sphere(0.1), position: [x, 0, 0] })));
    const shapes = [Shape.sphere(0.2), Shape.box(0.3, 0.1, 0.2), Shape.cylinder(0.3, 0.1), pair];
    for (let i = 0; i < 120; i++) {
      const [shape, from] = [shapes[i % 4], around(random)];
      const travel = subtract(around(random), from);
      const [got, wanted] = [world, twin].map((each) => [
        each.shapeCast(shape, from, [0.6, 0, 0, 0.8], ...travel)?.fraction ?? 2,
        each.overlapShape(shape, from, [0.6, 0, 0, 0.8]).length,
        each.closestPoint(...from).distance,
        each.closestPoint(...from, 0.5)?.distance ?? 2,
      ]);
      expectNear(got, wanted, 1e-3);
    }
  });
});

test('no ray slips through a vertex or an edge', () => {
  const world = makeSpace();
  const cloth = world.cloth({ ...sheet(7, 1.3), rotation: [0.28, 0, 0, 0.96], position: [0.1, 0.2, 0.3] });
  const points = places(cloth);
  for (let i = 9; i < 54; i++) {
    if (rim(7).includes(i)) continue;
    for (const other of [i, i + 1, i + 7, i + 8]) {
      const target = scale(add(points[i], points[other]), 0.5);
      expect(world.rayCast(...add(target, [0, 1, 0]), 0, -2, 0)?.fraction).toBeCloseTo(0.5, 5);
    }
  }
});

test('a rope is a row of capsules, and a hit names the segment', () => {
  const world = makeSpace();
  const rope = world.rope({ from: [0, 0, 0], to: [4, 0, 0], segments: 20, radius: 0.05 });
  rope.cut(12);
  for (let i = 0; i < 20; i++) {
    const x = 0.2 * i + 0.08;
    const hit = world.rayCast(x, 1, 0.03, 0, -2, 0);
    expect(hit?.triangle).toBe(i === 12 ? undefined : i);
    if (i === 12) continue;
    expectNear([...pointOf(hit), ...normalOf(hit)], [x, 0.04, 0.03, 0, 0.8, 0.6], 1e-5);
    expect(rope.nearest(...pointOf(hit))).toBe(i);
    expectNear(world.shapeCast(Shape.sphere(0.1), [x, 1, 0], UPRIGHT, 0, -1, 0).fraction, 0.85, 1e-4);
    expectNear(world.closestPoint(x, 0, 2).distance, 1.95, 1e-5);
  }
  expect(ids(world.overlapPoint(1, 0.04, 0))).toEqual([rope.body.id]);
  expect(world.overlapPoint(1, 0.06, 0)).toEqual([]);
});

test('a soft body has an inside, and its bounds follow its points', () => {
  const world = makeSpace();
  const jelly = world.softBody({ shape: Shape.box(0.5, 0.5, 0.5), cell: 0.25 });
  jelly.setPositions(places(jelly).flatMap(([x, y, z]) => [2 * x, y + 3, z]));
  for (let i = 0; i < 11 * 5; i++) {
    const place = [0.25 * (i % 11) - 1.25, 3.1, 0.125 * Math.floor(i / 11) - 0.25];
    if (Math.abs(place[0]) !== 1) expect(world.overlapPoint(...place)).toHaveLength(Math.abs(place[0]) < 1 ? 1 : 0);
  }
  const ball = Shape.sphere(0.05);
  expect(world.overlapShape(ball, [0.6, 3, 0], UPRIGHT)).toHaveLength(1);
  expect(world.shapeCast(ball, [0.6, 3, 0], UPRIGHT, 0, 0.1, 0).fraction).toBe(0);
  expect(world.closestPoint(0.6, 3, 0).distance).toBe(0);
  expectNear(world.rayCast(3, 3.1, 0.1, -4, 0, 0).fraction, 0.5, 1e-5);
  expect(world.overlapBounds([0.9, 3, 0], [2, 4, 1])).toHaveLength(1);
  expect(world.overlapBounds([1.1, 3, 0], [2, 4, 1])).toHaveLength(0);
  expect(world.body(ball).deformable).toBe(null);
});

test.each([
  ['a ball', () => Shape.sphere(0.2), 0.2],
  ['a plane', () => Shape.plane(), 0],
])('a sensor that is %s sees each kind arrive', (_, makeShape, top) => {
  for (const [make, bottom] of [
    [(world) => world.cloth({ ...sheet(2, 3), position: [0.5, 1, 0.4] }), 1],
    [(world) => world.rope({ from: [-1, 1, 0], to: [2, 1, 0], segments: 2, radius: 0.1 }), 0.9],
    [(world) => world.softBody({ shape: Shape.box(1, 0.5, 1), cell: 1, position: [0, 1, 0] }), 0.5],
  ]) {
    const world = makeSpace();
    const sensor = world.body(makeShape(), { motion: Motion.Static, sensor: true, events: true });
    const { body } = make(world);
    body.setVelocity(0, -1, 0);
    expect(record(world, bottom - top - 2 * DT)).toEqual([]);
    expect(record(world, 4 * DT)[0]).toMatchObject({ kind: ContactKind.Added, sensor: true });
    expect(sensor.touching()).toHaveLength(1);
  }
});

test('touching and contactForce find a crate on a soft body, and a rope on the floor', () => {
  const world = makeWorld();
  addGround(world);
  const jelly = world.softBody({ shape: Shape.box(0.5, 0.1, 0.5), cell: 0.25, position: [0, 0.101, 0] });
  const crate = world.body(Shape.box(0.3, 0.1, 0.3), { position: [0, 0.302, 0], mass: 30 });
  const [low, high] = [0.01, 0.5].map((y) => world.rope({ from: [3, y, 0], to: [4, y, 0], segments: 4 }));
  high.pin([0, 4]);
  const across = world.rope({ from: [3.4, 0.53, -0.2], to: [3.4, 0.53, 0.2], segments: 4 });
  run(world, 1);
  const counts = [crate, jelly.body, low.body, high.body, across.body].map((body) => body.touching().length);
  expect(counts).toEqual([1, 2, 1, 1, 1]);
  expectNear(add(crate.contactForce(), jelly.body.contactForce()), [0, 0, 0], 0);
  expectNear(crate.contactForce()[1] / (30 * G), 1, 0.05);
});

test('debug lines draw each edge where it is', () => {
  const world = makeSpace();
  world.rope({ from: [0, 0, 0], to: [1, 0, 0], segments: 5 }).body.setPosition(0, 7, 0);
  const { vertices } = world.debugLines();
  expect(vertices).toHaveLength(5 * 6);
  expectNear(vertices[1], 7, 1e-6);
});
