import { Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, expectNear, expectRefusal, makeWorld, settle } from './fixture.js';
import { cubeMesh, dumbbell, gridField, gridMesh } from './levels.js';
import { corners, cross, dot, subtract, triples, turn } from './maths.js';

const { PI } = Math;

// Steiner's formula for a core grown by r: V + S r + M r² + 4/3 π r³.
const ROUNDED_BOX = 1 * 3 * 5 + 2 * (3 + 5 + 15) * 0.5 + PI * (1 + 3 + 5) * 0.25 + PI / 6;
const ROUNDED_CYLINDER = PI * 0.25 * 3 + (2 * PI * 0.25 + PI * 3) * 0.5 + PI * (3 + PI * 0.5) * 0.25 + PI / 6;
const TETRAHEDRON = [0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3];

const enclosedBy = ({ vertices, indices }) => {
  const points = triples(vertices);
  return triples(indices).reduce((sum, [a, b, c]) => sum + dot(points[a], cross(points[b], points[c])) / 6, 0);
};

/** The sum of the triangles' areas times their normals. */
const areaOf = ({ vertices, indices }) => {
  const points = triples(vertices);
  const areas = triples(indices).map(([a, b, c]) =>
    cross(subtract(points[b], points[a]), subtract(points[c], points[a])),
  );
  return [0, 1, 2].map((axis) => areas.reduce((sum, area) => sum + area[axis] / 2, 0));
};

describe.each([
  ['sphere', () => Shape.sphere(2), (32 * Math.PI) / 3, [-2, -2, -2], [2, 2, 2], 0.1],
  ['box', () => Shape.box(1, 2, 3), 48, [-1, -2, -3], [1, 2, 3], 1e-6],
  ['capsule', () => Shape.capsule(2, 1), (16 * Math.PI) / 3, [-1, -3, -1], [1, 3, 1], 0.1],
  ['capsule of no length', () => Shape.capsule(0, 1), (4 * Math.PI) / 3, [-1, -1, -1], [1, 1, 1], 0.1],
  ['hull off its origin', () => Shape.convexHull(corners(1, 2, 3, [5, 0, 0])), 48, [4, -2, -3], [6, 2, 3], 1e-5],
  ['tetrahedron', () => Shape.convexHull(TETRAHEDRON), 1, [0, 0, 0], [1, 2, 3], 1e-5],
  ['rounded box', () => Shape.box(1, 2, 3, 0.5), ROUNDED_BOX, [-1, -2, -3], [1, 2, 3], 0.02],
  ['box rounded to a ball', () => Shape.box(1, 1, 1, 1), (4 * PI) / 3, [-1, -1, -1], [1, 1, 1], 0.1],
  ['rounded hull', () => Shape.convexHull(corners(1, 2, 3), 0.5), ROUNDED_BOX, [-1, -2, -3], [1, 2, 3], 0.02],
  ['cylinder', () => Shape.cylinder(2, 1), 4 * PI, [-1, -2, -1], [1, 2, 1], 0.05],
  ['rounded cylinder', () => Shape.cylinder(2, 1, 0.5), ROUNDED_CYLINDER, [-1, -2, -1], [1, 2, 1], 0.05],
  ['cone', () => Shape.cone(3, 2), 8 * PI, [-2, -3, -2], [2, 3, 2], 0.05],
  ['cone on its tip', () => Shape.cone(3, 0, 2), 8 * PI, [-2, -3, -2], [2, 3, 2], 0.05],
  ['cut cone', () => Shape.cone(3, 2, 1), 14 * PI, [-2, -3, -2], [2, 3, 2], 0.05],
  ['stretched box', () => Shape.scaled(Shape.box(1, 1, 1), 1, 2, 3), 48, [-1, -2, -3], [1, 2, 3], 1e-6],
  ['stretched sphere', () => Shape.scaled(Shape.sphere(1), 1, 2, 3), 8 * PI, [-1, -2, -3], [1, 2, 3], 0.1],
  ['stretched cylinder', () => Shape.scaled(Shape.cylinder(1, 1), 1, 2, 3), 12 * PI, [-1, -2, -3], [1, 2, 3], 0.05],
  ['mirrored hull', () => Shape.scaled(Shape.convexHull(TETRAHEDRON), -2, 1, 1), 2, [-2, 0, 0], [0, 2, 3], 1e-5],
  ['compound', () => dumbbell(2), 2, [-2.5, -0.5, -0.5], [2.5, 0.5, 0.5], 1e-5],
  [
    'mirrored compound',
    () => Shape.scaled(dumbbell(2, { position: [0, 0, 0] }), -2, 1, 3),
    12,
    [-5, -0.5, -1.5],
    [1, 0.5, 1.5],
    1e-5,
  ],
  [
    'compound in a compound',
    () => Shape.compound([{ shape: dumbbell(2), position: [1, 0, 0], rotation: turn([0, 0, 1], PI / 2) }]),
    2,
    [0.5, -2.5, -0.5],
    [1.5, 2.5, 0.5],
    1e-5,
  ],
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
    const faces = triples(indices);
    expectNear(enclosedBy({ vertices, indices }), volume, meshError * volume);
    const edges = faces.flatMap((face) => face.map((from, i) => [from, face[(i + 1) % 3]]));
    expect(edges.map(([from, to]) => `${to},${from}`).sort()).toEqual(edges.map(String).sort());
  });
});

test.each([
  ['mesh', () => gridMesh(3, 2), 18, [-2, 0, -2], [2, 0, 2], [0, 16, 0]],
  ['mirrored mesh', () => Shape.scaled(gridMesh(3, 2), -2, 1, 1), 18, [-4, 0, -2], [4, 0, 2], [0, 32, 0]],
  ['upturned mesh', () => Shape.scaled(gridMesh(3, 2), 1, -1, 1), 18, [-2, 0, -2], [2, 0, 2], [0, -16, 0]],
  [
    'height field with a hole',
    () => gridField(2, 2, { holes: [0, 'yes', null, false] }),
    6,
    [-2, 0, -2],
    [2, 0, 2],
    [0, 12, 0],
  ],
  [
    'sloping height field',
    () => Shape.heightField([0, 1, 2, 0, 1, 2], 3, [1, 2, 3], { x: 2, y: 0.5, z: 4 }),
    4,
    [1, 2, 3],
    [5, 3, 7],
    [-4, 16, 0],
  ],
  [
    'height field that runs backwards',
    () => Shape.heightField([0, 0, 0, 0], 2, [0, 0, 0], [1, 1, -2]),
    2,
    [0, 0, -2],
    [1, 0, 0],
    [0, 2, 0],
  ],
  ['scaled height field', () => Shape.scaled(gridField(2, 2), 2, 1, -3), 8, [-4, 0, -6], [4, 0, 6], [0, 96, 0]],
])('a %s has its bounds and triangles, and no volume', (_name, make, count, min, max, area) => {
  const shape = make();
  expect(shape.volume()).toBe(0);
  expectNear([...shape.bounds().min, ...shape.bounds().max], [...min, ...max], 1e-5);
  expect(shape.triangles().indices).toHaveLength(3 * count);
  expectNear(areaOf(shape.triangles()), area, 1e-4);
});

test('a compound draws the meshes in it', () => {
  const shape = Shape.compound([{ shape: cubeMesh(1), position: [5, 0, 0] }, { shape: Shape.box(1, 1, 2) }]);
  expectNear(enclosedBy(shape.triangles()), 8 + 16, 1e-4);
  expectNear(shape.volume(), 16, 1e-4);
});

test('a plane ends at y = 0, and is drawn facing up', () => {
  const plane = Shape.plane();
  const { min, max } = plane.bounds();
  expect([plane.volume(), max[1]]).toEqual([0, 0]);
  expect(Math.max(...min, -max[0], -max[2])).toBeLessThanOrEqual(-1e9);
  expect(new Set(triples(plane.triangles().vertices).map(([, y]) => Math.abs(y)))).toEqual(new Set([0]));
  expect(areaOf(plane.triangles()).map(Math.sign).map(Math.abs)).toEqual([0, 1, 0]);
  expect(areaOf(plane.triangles())[1]).toBeGreaterThan(0);
});

test('compounds and scaled shapes outlive what they were made from', () => {
  const source = cubeMesh(1);
  const made = [Shape.scaled(source, 2, 1, 1), Shape.compound([{ shape: source }, { shape: source }])];
  source.release();
  // These would take its memory, had it been freed.
  for (let i = 0; i < 20; i++) cubeMesh(3);
  expectNear(
    made.map((shape) => enclosedBy(shape.triangles())),
    [16, 16],
    1e-4,
  );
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

test('a shape from saved data has the kind that it is stored as', () => {
  const stretch = (shape) => Shape.scaled(shape, 1, 2, 3);
  const shapes = [stretch(Shape.box(1, 1, 1)), stretch(Shape.sphere(1)), Shape.capsule(0, 1)];
  expect(shapes.map((shape) => Shape.deserialize(shape.serialize()).kind)).toEqual(['box', 'scaled', 'capsule']);
});
