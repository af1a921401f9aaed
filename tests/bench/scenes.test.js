import { describe, expect, test } from 'vitest';
import { SCENES } from '../../bench/scenes/index.js';

const build = (name, size = SCENES[name].size, seed = 1) => SCENES[name].build(size, seed);
const distinct = (scene, axis) => new Set(scene.bodies.map((body) => body.position[axis])).size;

function boundingRadius(shape) {
  if (shape.kind === 'sphere') return shape.radius;
  if (shape.kind === 'box') return Math.hypot(...shape.half);
  const count = shape.points.length / 3;
  return Math.max(...Array.from({ length: count }, (_, i) => Math.hypot(...shape.points.slice(3 * i, 3 * i + 3))));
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

test('the pile is 20 by 25 by 20 boxes, 5 cm apart and 2 m up', () => {
  const scene = build('pile');
  expect([scene.bodies.length, ...[0, 1, 2].map((axis) => distinct(scene, axis))]).toEqual([10000, 20, 25, 20]);
  expect(scene.bodies[0].position[1]).toBe(2.5);
  expect(scene.bodies.at(-1).position[1]).toBeCloseTo(2.5 + 24 * 1.05, 9);
});

test.each(Object.keys(SCENES))('%s can be a single body', (name) => {
  expect(build(name, 1).bodies).toHaveLength(1);
});

describe.each([
  ['heap', 1000],
  ['heap', 1500],
  ['hulls', 2000],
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
