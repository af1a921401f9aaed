import { Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, expectNear, expectRefusal, makeWorld, settle } from './fixture.js';
import { corners, cross, dot, triples } from './maths.js';

describe.each([
  ['sphere', () => Shape.sphere(2), (32 * Math.PI) / 3, [-2, -2, -2], [2, 2, 2], 0.1],
  ['box', () => Shape.box(1, 2, 3), 48, [-1, -2, -3], [1, 2, 3], 1e-6],
  ['capsule', () => Shape.capsule(2, 1), (16 * Math.PI) / 3, [-1, -3, -1], [1, 3, 1], 0.1],
  ['capsule of no length', () => Shape.capsule(0, 1), (4 * Math.PI) / 3, [-1, -1, -1], [1, 1, 1], 0.1],
  ['hull off its origin', () => Shape.convexHull(corners(1, 2, 3, [5, 0, 0])), 48, [4, -2, -3], [6, 2, 3], 1e-5],
  ['tetrahedron', () => Shape.convexHull([0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3]), 1, [0, 0, 0], [1, 2, 3], 1e-5],
])('a %s', (_name, make, volume, min, max, meshError) => {
  test('has its volume and bounds', () => {
    const shape = make();
    expectNear(shape.volume(), volume, 1e-5 * volume);
    expectNear(shape.bounds().min, min, 1e-5);
    expectNear(shape.bounds().max, max, 1e-5);
  });

  test('gives a closed, outward mesh of about that volume', () => {
    const { vertices, indices } = make().triangles();
    expect([vertices.constructor, indices.constructor]).toEqual([Float32Array, Uint32Array]);
    expect(vertices.buffer.byteLength).toBe(vertices.byteLength);
    const points = triples(vertices);
    const faces = triples(indices);
    const enclosed = faces.reduce((sum, [a, b, c]) => sum + dot(points[a], cross(points[b], points[c])) / 6, 0);
    expectNear(enclosed, volume, meshError * volume);
    const edges = faces.flatMap((face) => face.map((from, i) => [from, face[(i + 1) % 3]]));
    expect(edges.map(([from, to]) => `${to},${from}`).sort()).toEqual(edges.map(String).sort());
  });
});

test('a hull takes typed arrays, and ignores repeated and interior points', () => {
  const points = [...corners(1, 1, 1), ...corners(1, 1, 1), 0, 0, 0];
  for (const Type of [Float32Array, Float64Array, Int16Array]) {
    const hull = Shape.convexHull(Type.from(points));
    expectNear(hull.volume(), 8, 1e-4);
    expect(hull.triangles().vertices).toHaveLength(24);
  }
});

test('a rounding of zero is accepted', () => {
  expect(Shape.box(1, 1, 1, 0).volume()).toBe(8);
  expectNear(Shape.convexHull(corners(1, 1, 1), 0).volume(), 8, 1e-4);
});

test('one shape serves several worlds, and outlives them', () => {
  const shape = Shape.box(1, 1, 1);
  const [first, second] = [makeWorld(), makeWorld()];
  first.body(shape);
  const body = second.body(shape);
  first.destroy();
  expectNear(body.mass(), 8000, 1e-3);
  second.destroy();
  expect(shape.volume()).toBe(8);
});

test('bodies keep a released shape until the last of them goes', () => {
  const world = makeWorld();
  addGround(world);
  const shape = Shape.convexHull(corners(0.5, 0.25, 0.5));
  const bodies = [0, 3].map((x) => world.body(shape, { position: [x, 1, 0] }));
  shape.release();
  shape.release();
  expectRefusal(() => world.body(shape), 'DESTROYED', 'shape');

  bodies[0].destroy();
  // These would take its memory, had it been freed.
  for (let i = 0; i < 20; i++) Shape.convexHull(corners(3, 3, 3));
  settle(world);
  expectNear(bodies[1].y, 0.25, 0.005);
  expect(bodies[1].shape).toBe(shape);
  expectNear(shape.volume(), 0.5, 1e-5);

  bodies[1].destroy();
  for (const method of ['volume', 'bounds', 'triangles']) expectRefusal(() => shape[method](), 'DESTROYED', 'shape');
  shape.release();
});

test('collecting forgotten and released shapes harms none in use', async () => {
  const world = makeWorld();
  const body = world.body(Shape.box(1, 2, 3));
  for (let i = 0; i < 200; i++) Shape.sphere(1);
  for (let i = 0; i < 200; i++) Shape.sphere(1).release();
  const kept = Array.from({ length: 200 }, (_, i) => Shape.box(i + 1, 1, 1));
  globalThis.gc();
  await new Promise((resolve) => setTimeout(resolve));
  for (let i = 0; i < 400; i++) Shape.sphere(1);
  expect(kept.map((shape) => shape.volume())).toEqual(kept.map((_, i) => 8 * (i + 1)));
  expect(body.bounds()).toEqual({ min: [-1, -2, -3], max: [1, 2, 3] });
});
