import { expect, test } from 'vitest';
import { ENGINES } from '../../bench/engines/index.js';
import { cars } from '../../bench/scenes/cars.js';
import { POSE_LENGTH } from '../../bench/scenes/scene.js';
import { score } from '../../bench/score.js';

async function finish(engine, scene) {
  const simulation = await (await ENGINES[engine]()).simulate(scene, { threads: 1, profile: false });
  for (let step = 0; step < scene.steps; step++) simulation.step();
  const poses = new Float64Array(scene.bodies.length * POSE_LENGTH);
  simulation.readPoses(poses);
  simulation.destroy();
  return poses;
}

test('both engines drive the cars about as far, and strand none', async () => {
  const scene = cars(4);
  const [ours, theirs] = [await finish('cairn', scene), await finish('rapier', scene)];
  for (const poses of [ours, theirs]) expect(score(scene, poses).value).toBe(0);
  const journey = (poses) => poses[2] - scene.bodies[0].position[2];
  expect(Math.abs(journey(ours) / journey(theirs) - 1)).toBeLessThan(0.15);
});

test('cars without wheels are stranded', async () => {
  const scene = { ...cars(4), driven: false, steps: 60 };
  expect(score(scene, await finish('cairn', scene))).toEqual({ kind: 'stranded', value: 4, collapsed: true });
});
