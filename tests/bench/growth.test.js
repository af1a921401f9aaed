// The jobs of the growth benchmark do what they say.
import { Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { IN_LEVEL, JOBS, tumbling } from '../../bench/growth/jobs.js';
import { inCairn, inRapier } from '../../bench/growth/voxels.js';
import { makeWorld } from '../api/fixture.js';

function after(job, size) {
  const world = makeWorld({ sleeping: false });
  job(world, size)();
  return world;
}

test('each job leaves the bodies, parts and contacts that it should', () => {
  const run = (words) => after(JOBS[Object.keys(JOBS).find((name) => name.includes(words))], 64);
  const [loop, parts, exclusions, platform, regions, bricks] = [
    'in a loop',
    'Parts destroyed',
    'Exclusions made',
    'the platform',
    'a force region',
    'of bricks',
  ].map(run);
  const counts = (world) => [world.bodies.length, world.parts.length];
  expect([loop, parts, exclusions, regions].map(counts)).toEqual([
    [0, 0],
    [32, 0],
    [0, 0],
    [64, 64],
  ]);
  expect(platform.stats().contacts).toBe(0);
  // Each force is as strong as gravity.
  expect(Math.max(...regions.bodies.map(({ vy }) => Math.abs(vy)))).toBeLessThan(1e-4);
  expect(bricks.bodies[1].y).toBeCloseTo(0.1, 2);
});

test('the jobs in a level keep ten bodies awake, and only one of them steps', () => {
  const worlds = Object.values(IN_LEVEL).map((job) => after(job, 100));
  expect(worlds.map((world) => [world.bodies.length, world.activeCount(), world.tick])).toEqual(
    [1, 1, 1, 1001, 1].map((tick) => [110, 10, tick]),
  );
});

test('the tumbling bodies end on the ground', () => {
  const [, ...bodies] = after(tumbling(Shape.cylinder(0.5, 0.5)), 10).bodies;
  expect(bodies.filter(({ y }) => y > 0.4 && y < 0.8)).toHaveLength(16);
});

test.each([inRapier, inCairn])('both engines have the same voxels, and empty the same cell', (make) => {
  const ground = make(0);
  ground.empty(3, 15, 5);
  ground.step();
  expect([ground.topAt(3.5, 5.5), ground.topAt(63.5, 63.5)].map(Math.round)).toEqual([15, 16]);
  ground.destroy();
});
