import { expect, test } from 'vitest';
import { ENGINES } from '../../bench/engines/index.js';
import { heap, hulls } from '../../bench/scenes/pits.js';
import { FRICTION, GRAVITY, POSE_LENGTH, TIME_STEP, UPRIGHT } from '../../bench/scenes/scene.js';
import { terrain, terrainHeight } from '../../bench/scenes/terrain.js';

async function posesAfter(engine, scene, steps) {
  const { simulate } = await ENGINES[engine]();
  const simulation = await simulate(scene, { threads: 1, profile: false });
  for (let step = 0; step < steps; step++) simulation.step();
  const poses = new Float64Array(scene.bodies.length * POSE_LENGTH);
  simulation.readPoses(poses);
  simulation.destroy();
  return scene.bodies.map((_, i) => [...poses.subarray(i * POSE_LENGTH, (i + 1) * POSE_LENGTH)]);
}

test.each(Object.keys(ENGINES))('%s reads back bodies in undamped free fall', async (engine) => {
  const steps = 120;
  const time = steps * TIME_STEP;
  for (const scene of [heap(40, 1), hulls(40, 1)]) {
    const poses = await posesAfter(engine, { ...scene, statics: [] }, steps);
    scene.bodies.forEach(({ position, rotation }, i) => {
      const [x, y, z, ...turned] = poses[i];
      expect(Math.hypot(x - position[0], z - position[2])).toBeLessThan(1e-3);
      // Semi-implicit Euler falls g t h / 2 further than g t² / 2, where h is at most a step.
      const excess = position[1] - y - (GRAVITY * time ** 2) / 2;
      expect(excess).toBeGreaterThan(-0.01);
      expect(excess).toBeLessThan((GRAVITY * time * TIME_STEP) / 2 + 0.01);
      expect(Math.abs(turned.reduce((dot, value, k) => dot + value * rotation[k], 0))).toBeCloseTo(1, 4);
    });
  }
});

test.each(Object.keys(ENGINES))('%s slides a box down a slope with the common friction', async (engine) => {
  const angle = Math.PI / 4;
  const rotation = [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
  const start = [-1.25 * Math.sin(angle), 1.25 * Math.cos(angle), 0];
  const scene = {
    shapes: [
      { kind: 'box', half: [20, 1, 20] },
      { kind: 'box', half: [1, 0.25, 1] },
    ],
    statics: [{ shape: 0, position: [0, 0, 0], rotation }],
    bodies: [{ shape: 1, position: start, rotation }],
  };
  const [[x, y]] = await posesAfter(engine, scene, 120);
  const acceleration = (2 * Math.hypot(x - start[0], y - start[1])) / (120 * TIME_STEP) ** 2;
  expect(Math.tan(angle) - acceleration / (GRAVITY * Math.cos(angle))).toBeCloseTo(FRICTION, 1);
});

test.each(Object.keys(ENGINES))('%s holds bodies on the terrain', async (engine) => {
  for (const [x, y, z] of await posesAfter(engine, terrain(30, 1), 240)) {
    expect(y - terrainHeight(x, z)).toBeGreaterThan(0.2);
    expect(y - terrainHeight(x, z)).toBeLessThan(1);
  }
});

test.each(Object.keys(ENGINES))('%s casts rays to the nearest surface within reach', async (engine) => {
  const { simulate } = await ENGINES[engine]();
  const { shapes, statics } = terrain(1, 1);
  // A sphere of radius 0.4, a capsule 0.7 high above its centre, and a box 0.4 high.
  const above = [1, 2, 3].map((shape) => ({ shape, position: [2 * shape, 5, 0], rotation: UPRIGHT }));
  const simulation = await simulate(
    { shapes, statics: [...statics, ...above], bodies: [] },
    { threads: 1, profile: false },
  );
  simulation.step();
  expect(simulation.castDown(2.24, 10, 0, 20)).toBeCloseTo(5 - 0.32, 3);
  expect(simulation.castDown(4, 10, 0, 20)).toBeCloseTo(5 - 0.7, 3);
  expect(simulation.castDown(6.1, 10, 0.1, 20)).toBeCloseTo(5 - 0.4, 3);
  expect(simulation.castDown(6.1, 10, 0.1, 4.5)).toBe(Infinity);
  expect(simulation.castDown(-7.3, 10, 4.6, 20)).toBeCloseTo(10 - terrainHeight(-7.3, 4.6), 1);
  expect(simulation.castDown(51, 10, 0, 20)).toBe(Infinity);
  simulation.destroy();
});
