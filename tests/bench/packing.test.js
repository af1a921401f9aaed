import { describe, expect, test } from 'vitest';
import { contestants, measure } from '../../bench/measure.js';
import { deepestOverlap, placeSolid, solidOf } from '../../bench/overlap.js';
import { pool } from '../../bench/pool.js';
import { packing } from '../../bench/scenes/packing.js';
import { TIME_STEP, UPRIGHT } from '../../bench/scenes/scene.js';
import { score } from '../../bench/score.js';
import { Stillness } from '../../bench/stillness.js';

const BOX = { kind: 'box', half: [1, 1, 1] };
const turn = (axis, angle) => [...axis.map((value) => value * Math.sin(angle / 2)), Math.cos(angle / 2)];
const cube = (position, rotation = UPRIGHT) => placeSolid(solidOf(BOX), [...position, ...rotation]);
const startOf = ({ bodies }) =>
  Float64Array.from(bodies.flatMap(({ position, rotation }) => [...position, ...rotation]));

describe('the deepest overlap of two cubes', () => {
  const [aboutX, aboutZ] = [turn([1, 0, 0], Math.PI / 4), turn([0, 0, 1], Math.PI / 4)];
  const onCorner = turn([Math.SQRT1_2, 0, Math.SQRT1_2], Math.acos(1 / Math.sqrt(3)));
  describe.each([
    ['face to face', UPRIGHT, UPRIGHT, 2],
    ['corner to face', UPRIGHT, onCorner, 1 + Math.sqrt(3)],
    ['face to corner', onCorner, UPRIGHT, 1 + Math.sqrt(3)],
    ['edge across edge', aboutX, aboutZ, 2 * Math.SQRT2],
  ])('%s', (_, lower, upper, touching) => {
    test.each([0.01, 1e-6, -1e-6])('is found at a depth of %d', (depth) => {
      const pair = [cube([0, 0, 0], lower), cube([0.1, touching - depth, 0.2], upper)];
      expect(deepestOverlap([], pair)).toBeCloseTo(Math.max(depth, 0), 12);
    });
  });

  test('is the worst of any pair, but for fixed ones with each other', () => {
    const fixed = [cube([0, 0, 0]), cube([0.5, 0, 0])];
    const moving = [1.9, 3.6, 5.4].map((y) => cube([0, y, 0]));
    expect(deepestOverlap(fixed, moving)).toBeCloseTo(0.3, 12);
    expect(deepestOverlap(fixed, moving.slice(0, 1))).toBeCloseTo(0.1, 12);
  });
});

test('a hull has the directions of its faces and edges, and none from points inside it or its faces', () => {
  const corners = [1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1];
  const { normals, edges } = solidOf({ kind: 'hull', points: [...corners, 0.1, 0.2, 0.3, 0.5, 0.25, 0.25] });
  expect([normals.length, edges.length]).toEqual([4, 6]);
  expect([solidOf(BOX).normals.length, solidOf(BOX).edges.length]).toEqual([3, 3]);
});

test('packing has eight hulls of each of eight kinds, which start apart in a box of 0.37 m', () => {
  const scene = packing(64, 1);
  const sizes = scene.bodies.map(({ shape }) => scene.shapes[shape].points.length / 3);
  const having = (...counts) => sizes.filter((size) => counts.includes(size)).length;
  // Cube and sheet; ball; cylinder and rock; cone; prism and cloud.
  expect([having(8), having(42), having(32), having(17), having(10, 12, 14)]).toEqual([16, 8, 16, 8, 16]);
  expect(2 * scene.quality.halfWidth).toBe(0.37);
  expect(score(scene, startOf(scene))).toEqual({ kind: 'overlap', value: 0, escapes: 0, collapsed: false });
});

test('a packed body that is outside its box has escaped, and one that is not a number overlaps without end', () => {
  const scene = packing(8, 1);
  expect(score(scene, startOf(scene).fill(1, 0, 1))).toMatchObject({ value: 0, escapes: 1, collapsed: true });
  expect(score(scene, startOf(scene).fill(NaN, 0, 1))).toMatchObject({ value: Infinity, escapes: 1 });
});

test.each([
  [0.0039, 0, 0],
  [0.0041, 0, 3],
  [0.002, 0.0019, 0],
  [0.002, 0.0021, 3],
])('moving at %d m/s, with corners turning at %d, for three steps, settles after %d', (speed, cornerSpeed, steps) => {
  const stillness = new Stillness({ shapes: [BOX], bodies: [{ shape: 0, position: [0, 0, 0], rotation: UPRIGHT }] });
  for (const step of [1, 2, 3, 3, 3]) {
    const time = step * TIME_STEP;
    // Either sign of a quaternion is the same turn.
    const rotation = turn([0, 1, 0], (cornerSpeed / Math.sqrt(3)) * time).map((value) => value * (-1) ** step);
    stillness.see(Float64Array.of(speed * time, 0, 0, ...rotation));
  }
  expect(stillness.settledAfter).toBe(steps * TIME_STEP);
  stillness.see(Float64Array.of(1, 0, 0, ...UPRIGHT));
  expect(stillness.settledAfter).toBe(Infinity);
});

test('runs are pooled into their mean time, worst overlap and slowest step, and all their escapes', () => {
  const run = (ms, value, escapes, seconds, coupledRuns) => ({
    work: '9 bodies',
    ms,
    quality: { kind: 'overlap', value, escapes, collapsed: escapes > 1 },
    settling: { seconds: [seconds], slowestMs: 10 * ms, coupledRuns },
  });
  expect(pool([run(1, 0.2, 2, 3, 1), run(6, 0.3, 0, Infinity, 0), run(2, 0.1, 1, 4, 1)])).toEqual({
    work: '9 bodies, 3 runs',
    ms: 3,
    quality: { kind: 'overlap', value: 0.3, escapes: 3, collapsed: true },
    settling: { seconds: [3, Infinity, 4], slowestMs: 60, coupledRuns: 2 },
  });
});

test('the coupled solver enters the scenes that ask for it, and others on request', () => {
  const listed = (scene, engines) => contestants(scene, engines, [1, 2]).map(({ engine }) => engine);
  expect(listed('packing-256')).toEqual(['cairn', 'coupled', 'rapier']);
  expect(listed('heap')).not.toContain('coupled');
  expect(listed('heap', ['coupled'])).toEqual(['coupled']);
});

test('a small packing settles under the coupled solver, with under 0.01 mm of overlap', async () => {
  const job = { scene: 'packing', engine: 'coupled', threads: 1, seed: 1, profile: false, size: 16, runs: 2 };
  const { quality, settling } = await measure(job);
  expect(quality.value).toBeLessThan(1e-5);
  expect(settling.coupledRuns).toBe(2);
  expect(settling.seconds.map((seconds) => seconds > 0.2 && seconds < 8)).toEqual([true, true]);
});
