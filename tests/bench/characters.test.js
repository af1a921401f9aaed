import { expect, test } from 'vitest';
import { ENGINES } from '../../bench/engines/index.js';
import { characters } from '../../bench/scenes/characters.js';
import { POSE_LENGTH } from '../../bench/scenes/scene.js';
import { score } from '../../bench/score.js';
import { median } from '../../bench/statistics.js';

test('both engines take the characters on much the same walk, and lose none', async () => {
  const scene = characters(7, 1);
  const ends = [];
  for (const engine of ['cairn', 'rapier']) {
    const simulation = await (await ENGINES[engine]()).simulate(scene, { threads: 1, profile: false });
    for (let step = 0; step < 100; step++) simulation.step();
    const poses = new Float64Array(scene.bodies.length * POSE_LENGTH);
    simulation.readPoses(poses);
    simulation.destroy();
    expect(score(scene, poses).value).toBe(0);
    ends.push(scene.bodies.map((_, i) => poses.subarray(i * POSE_LENGTH)));
  }
  const starts = scene.bodies.map(({ position }) => position);
  const apart = (from, to) => median(from.map(([x, , z], i) => Math.hypot(x - to[i][0], z - to[i][2])));
  expect(apart(starts, ends[0])).toBeGreaterThan(4);
  expect(apart(ends[0], ends[1])).toBeLessThan(1);
});
