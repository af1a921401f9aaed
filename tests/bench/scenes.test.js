import { describe, expect, test } from 'vitest';
import { SCENES } from '../../bench/scenes/index.js';
import { terrainHeight } from '../../bench/scenes/terrain.js';

const build = (name, size = SCENES[name].size, seed = 1) => SCENES[name].build(size, seed);
const distinct = (scene, axis) => new Set(scene.bodies.map((body) => body.position[axis])).size;

function boundingRadius(shape) {
  if (shape.kind === 'sphere') return shape.radius;
  if (shape.kind === 'capsule') return shape.half + shape.radius;
  if (shape.kind === 'compound') return Math.max(...shape.parts.map(partReach));
  if (shape.kind === 'box') return Math.hypot(...shape.half);
  const count = shape.points.length / 3;
  return Math.max(...Array.from({ length: count }, (_, i) => Math.hypot(...shape.points.slice(3 * i, 3 * i + 3))));
}

function partReach({ shape, position }) {
  if (shape.kind !== 'box') return Math.hypot(...position) + boundingRadius(shape);
  return Math.hypot(...position.map((value, axis) => Math.abs(value) + shape.half[axis]));
}

test('the pyramid has 100 rows, one box deep', () => {
  const scene = build('pyramid');
  expect([scene.bodies.length, distinct(scene, 1), distinct(scene, 2)]).toEqual([5050, 100, 1]);
});

test('a pyramid takes the nearest whole number of rows, each resting on the one below', () => {
  expect(build('pyramid', 4).bodies.map((body) => body.position)).toEqual([
    [-0.5, 0.5, 0],
    [0.5, 0.5, 0],
    [0, 1.5, 0],
  ]);
});

test('196 pyramids of ten rows stand apart on the ground', () => {
  const { bodies, shapes } = build('pyramids');
  const tops = bodies.map((body) => body.position).filter(([, y]) => y === 9.5);
  expect([bodies.length, tops.length]).toEqual([196 * 55, 196]);
  const distances = tops.flatMap(([x, , z], i) => tops.slice(0, i).map((top) => Math.hypot(x - top[0], z - top[2])));
  expect(Math.min(...distances)).toBeGreaterThan(11);
  expect(Math.max(...tops.flat().map(Math.abs)) + 5).toBeLessThan(shapes[1].half[0]);
});

test('the parts of a compound do not overlap', () => {
  const extent = (shape) =>
    shape.half?.length ? shape.half : [shape.radius, shape.radius + (shape.half ?? 0), shape.radius];
  const gap = (a, b) =>
    Math.max(
      ...[0, 1, 2].map((k) => Math.abs(a.position[k] - b.position[k]) - extent(a.shape)[k] - extent(b.shape)[k]),
    );
  const gaps = build('compounds').shapes.flatMap(({ parts = [] }) =>
    parts.flatMap((a, i) => parts.slice(0, i).map((b) => gap(a, b))),
  );
  expect(Math.min(...gaps)).toBeCloseTo(0, 9);
});

test('the stirred heap starts above its paddle', () => {
  const { bodies, shapes, paddle } = build('stirred');
  const lowest = Math.min(...bodies.map(({ shape, position }) => position[1] - boundingRadius(shapes[shape])));
  expect(lowest).toBeGreaterThan(paddle.position[1] + shapes[paddle.shape].half[1]);
});

test('the pile is 20 by 25 by 20 boxes, 5 cm apart and 2 m up', () => {
  const scene = build('pile');
  expect([scene.bodies.length, ...[0, 1, 2].map((axis) => distinct(scene, axis))]).toEqual([10000, 20, 25, 20]);
  expect(scene.bodies[0].position[1]).toBe(2.5);
  expect(scene.bodies.at(-1).position[1]).toBeCloseTo(2.5 + 24 * 1.05, 9);
});

test('the joint grid is 100 by 100 spheres under a fixed top row, with 19,800 joints between neighbours', () => {
  const { statics, bodies, joints } = build('joint-grid');
  expect([statics.length, bodies.length, distinct({ bodies }, 0), distinct({ bodies }, 1)]).toEqual([
    100, 9900, 100, 99,
  ]);
  expect(new Set(joints.map(({ point }) => point.join())).size).toBe(19800);
  const all = [...statics, ...bodies];
  const reaches = joints.flatMap(({ a, b, point }) =>
    [a, b].map((index) => Math.hypot(...all[index].position.map((value, axis) => value - point[axis]))),
  );
  expect(new Set(reaches)).toEqual(new Set([0.5]));
});

test.each(['pyramid', 'pile', 'heap', 'hulls', 'terrain', 'small', 'rays', 'sleepers'])(
  '%s can be a single body',
  (name) => {
    expect(build(name, 1).bodies).toHaveLength(1);
  },
);

test('the terrain is 100 m square, in 20,000 triangles that face up', () => {
  const { vertices, indices } = build('terrain').shapes[0];
  const areas = Array.from({ length: indices.length / 3 }, (_, i) => {
    const [a, b, c] = [0, 1, 2].map((k) => vertices.subarray(3 * indices[3 * i + k]));
    return ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2;
  });
  expect(areas).toEqual(Array(20000).fill(0.5));
});

test("the terrain's 1,000 bodies are of three kinds, and start clear of the ground", () => {
  const { bodies, shapes } = build('terrain');
  expect(bodies).toHaveLength(1000);
  expect(new Set(bodies.map((body) => shapes[body.shape].kind))).toEqual(new Set(['sphere', 'capsule', 'box']));
  expect(Math.min(...bodies.map(({ position: [x, y, z] }) => y - terrainHeight(x, z)))).toBeGreaterThan(1);
});

test('the mesh to build has at least the triangles asked for', () => {
  expect([1, 200, 201].map((size) => build('mesh-build', size).shapes[0].indices.length / 3)).toEqual([2, 200, 242]);
});

test('100,000 static and 10,000 sleeping bodies stand apart, outside the pit of 100', () => {
  const { bodies, crowd, statics, shapes } = build('sleepers');
  expect([bodies.length, crowd.statics.length, crowd.sleepers.length]).toEqual([100, 100000, 10000]);
  const all = [...crowd.statics, ...crowd.sleepers];
  expect(new Set(all.map((body) => body.position.join())).size).toBe(all.length);
  const floorReach = shapes[statics[0].shape].half[0];
  expect(all.filter(({ position: [x, , z] }) => Math.max(Math.abs(x), Math.abs(z)) - 0.5 <= floorReach)).toEqual([]);
});

describe.each([
  ['heap', 1000],
  ['heap', 1500],
  ['hulls', 2000],
  ['stirred', 1000],
  ['compounds', 1000],
  ['small', 20],
])('%s of %i bodies', (name, size) => {
  const scene = build(name, size, 7);

  test('follows its seed', () => {
    expect(scene.bodies).toHaveLength(size);
    expect(build(name, size, 7)).toEqual(scene);
    expect(build(name, size, 8).bodies).not.toEqual(scene.bodies);
  });

  test('starts inside the walls, with unit rotations and no overlap', () => {
    const radii = scene.shapes.map(boundingRadius);
    const wall = scene.statics[1];
    const wallTop = wall.position[1] + scene.shapes[wall.shape].half[1];
    let clearance = Infinity;
    scene.bodies.forEach(({ shape, position: [x, y, z], rotation }, i) => {
      expect(Math.hypot(...rotation)).toBeCloseTo(1, 12);
      const toPit = Math.min(y, wallTop - y, scene.quality.halfWidth - Math.max(Math.abs(x), Math.abs(z)));
      clearance = Math.min(clearance, toPit - radii[shape]);
      for (const { shape: other, position: p } of scene.bodies.slice(0, i)) {
        clearance = Math.min(clearance, Math.hypot(x - p[0], y - p[1], z - p[2]) - radii[shape] - radii[other]);
      }
    });
    expect(clearance).toBeGreaterThan(0);
  });
});

test('the ragdolls are 300 figures of twelve capsules and eleven limited joints, above 101 meshes', () => {
  const { statics, bodies, joints, shapes } = build('ragdolls');
  const kinds = (list) => new Set(list.map(({ shape }) => shapes[shape].kind));
  expect([statics.length, kinds(statics), bodies.length, kinds(bodies)]).toEqual([
    101,
    new Set(['mesh']),
    3600,
    new Set(['capsule']),
  ]);
  expect([joints.length, joints.filter(({ limits }) => limits.swing === undefined).length]).toEqual([3300, 1200]);
  expect(Math.min(...bodies.map(({ position: [x, y, z] }) => y - terrainHeight(x, z)))).toBeGreaterThan(1.5);
});
