import { expect, test } from 'vitest';
import { compare, isOutOfReach } from '../../bench/compare.js';
import { jointGrid } from '../../bench/scenes/joint-grid.js';
import { heap } from '../../bench/scenes/pits.js';
import { pile, pyramid } from '../../bench/scenes/stacks.js';
import { terrain } from '../../bench/scenes/terrain.js';
import { score, scoreRays } from '../../bench/score.js';

/** Scores the scene's starting poses, with the first ones replaced. */
function scoreWith(scene, ...replaced) {
  const poses = Float64Array.from(scene.bodies.flatMap((body) => [...body.position, ...body.rotation]));
  poses.set(replaced.flat());
  return score(scene, poses);
}

test('drift is the farthest that any box has moved', () => {
  expect(scoreWith(pyramid(3)).value).toBe(0);
  const quality = scoreWith(pyramid(3), [-0.51, 0.5, 0, 0, 0, 0, 1], [0.5, 0.47, 0.04, 0, 0, 0, 1]);
  expect(quality.value).toBeCloseTo(0.05, 12);
  expect(quality.collapsed).toBe(false);
});

test('a drift that is sag in a tall pyramid is a collapse in a low one', () => {
  expect(scoreWith(pyramid(5050), [-49.5, 0.5, 1.5, 0, 0, 0, 1]).collapsed).toBe(false);
  expect(scoreWith(pyramid(3), [-0.5, 0.5, 1.5, 0, 0, 0, 1]).collapsed).toBe(true);
});

test('sink is the depth of the lowest corner', () => {
  expect(scoreWith(pile(10)).value).toBe(0);
  expect(scoreWith(pile(10), [0, 0.498, 0, 0, 0, 0, 1]).value).toBeCloseTo(0.002, 12);
  // The shortest turn from the box's diagonal to straight up stands it on a corner.
  const half = Math.acos(1 / Math.sqrt(3)) / 2;
  const part = Math.sin(half) / Math.SQRT2;
  const onCorner = scoreWith(pile(10), [0, 0.5, 0, -part, 0, part, Math.cos(half)]);
  expect(onCorner.value).toBeCloseTo(Math.sqrt(3) / 2 - 0.5, 12);
});

test('a pile has collapsed if a box is through the ground or far to one side', () => {
  const leaning = scoreWith(pile(1), [0.03, 0.5, -0.04, 0, 0, 0, 1]);
  expect(leaning.sway).toBeCloseTo(0.05, 12);
  expect(leaning.collapsed).toBe(false);
  expect(scoreWith(pile(1), [0, 0.5, 2, 0, 0, 0, 1]).collapsed).toBe(true);
  expect(scoreWith(pile(1), [0, -3, 0, 0, 0, 0, 1]).collapsed).toBe(true);
});

test('the gap is the distance between the two sides of the worst joint', () => {
  expect(scoreWith(jointGrid(4)).value).toBe(0);
  expect(scoreWith(jointGrid(4), [-0.5, 0.97, 0.04, 0, 0, 0, 1]).value).toBeCloseTo(0.05, 12);
  // A quarter turn about z, and a move that keeps the upper joint shut, take the side joint from (0, 1) to (0, 2).
  const swung = scoreWith(jointGrid(4), [0, 1.5, 0, 0, 0, Math.SQRT1_2, Math.SQRT1_2]);
  expect(swung.value).toBeCloseTo(1, 12);
  expect(swung.collapsed).toBe(true);
});

test('escapes are the bodies past a wall or under the floor', () => {
  const positions = [
    [6.3, 1, 0],
    [0, 1, -6.3],
    [0, -0.1, 0],
    [6.2, 50, -6.2],
  ];
  const poses = positions.map((position) => [...position, 0, 0, 0, 1]);
  expect(scoreWith(heap(1000, 1), ...poses)).toEqual({ kind: 'escapes', value: 3, collapsed: false });
  expect(scoreWith(heap(20, 1), ...poses).collapsed).toBe(true);
});

test('a body has fallen if it is under the terrain, however high that is', () => {
  // A hill of 1.5 m is at (5, 5), and a hollow as deep at (-5, 5).
  const poses = [
    [5, 1.4, 5],
    [5, 1.6, 5],
    [-5, -1.4, 5],
    [-5, -1.6, 5],
  ].map((position) => [...position, 0, 0, 0, 1]);
  expect(scoreWith(terrain(1000, 1), ...poses)).toEqual({ kind: 'fallen', value: 2, collapsed: false });
});

test('rays score the share that hit, and the mean distance of those', () => {
  expect(scoreRays(Float64Array.of(1, Infinity, 2, 6))).toEqual({
    kind: 'hits',
    value: 3,
    share: 0.75,
    collapsed: false,
  });
  for (const distance of [Infinity, NaN, 0]) expect(scoreRays(Float64Array.of(distance)).collapsed).toBe(true);
});

test('a pose that is not a number never scores well', () => {
  for (const scene of [pyramid(3), pile(10), heap(20, 1), terrain(20, 1), jointGrid(4)]) {
    expect(scoreWith(scene, [0, 1, 0, NaN, 0, 0, 1]).collapsed).toBe(true);
  }
});

const rounds = (engine, threads, times, collapsed = false) =>
  times.map((ms) => ({ engine, threads, ms, quality: { kind: 'drift', value: 0, collapsed } }));

test('ratios come from medians, and a collapsed peer is not the one to beat', () => {
  const { rows, bestPeer } = compare([
    rounds('cairn', 1, [100, 6, 5]),
    rounds('cairn', 2, [3, 5]),
    rounds('rapier', 1, [12]),
    rounds('jolt', 1, [8]),
    rounds('havok', 1, [1], true),
  ]);
  expect(bestPeer).toBe('jolt');
  expect(rows[0]).toMatchObject({ ms: 6, toRapier: 0.5, toJolt: 0.75, toBestPeer: 0.75, speedUp: undefined });
  expect(rows[1]).toMatchObject({ ms: 4, speedUp: 1.5 });
});

test('only a peer that cannot be the best is spared further rounds', () => {
  const all = [
    rounds('cairn', 1, [100]),
    rounds('rapier', 1, [10]),
    rounds('jolt', 1, [14]),
    rounds('jolt', 1, [16]),
    rounds('havok', 1, [1], true),
    [],
  ];
  expect(all.map((own) => isOutOfReach(own, all))).toEqual([false, false, false, true, true, false]);
});

test('growth is scaled to exactly ten times the bodies', () => {
  const rung = (ms, bodies, worldBytes) => [{ ...rounds('cairn', 1, [ms])[0], details: { bodies, worldBytes } }];
  const { rows } = compare([rung(1, 100, 50), rung(24, 2000, 1000)], true);
  expect(rows.map((row) => row.growth)).toEqual([undefined, { time: 12, memory: 10 }]);
});
