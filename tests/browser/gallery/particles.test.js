// What the scenes of liquids and grains promise, played without a page.
import { Particles, Replay, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { Portrait } from '../../../web-demo/src/draw/portrait.ts';
import { press } from '../../../web-demo/src/input/inputs.ts';
import { retake } from '../../../web-demo/src/time/retake.ts';
import { advance, readoutsOf, start, work } from './runs.js';

const particlesOf = ({ world }) => world.parts.find((part) => part instanceof Particles);

test('the flood carries every boat along, and stays in its tank', async () => {
  const run = await start('dam-break');
  const boats = run.world.bodies.filter(({ shape }) => shape.kind === 'compound');
  const moorings = boats.map(({ x }) => x);
  advance(run, 2.5);
  expect(boats.map(({ x }, i) => x - moorings[i] > 0.3)).toEqual([true, true, true]);
  const water = particlesOf(run);
  expect(water.measure(Shape.box(3, 3, 0.875), [0, 3.16, 0]).count).toBeGreaterThan(0.99 * water.count);
});

test('the water turns the wheel and its gears until the brake is held', async () => {
  const run = await start('water-wheel');
  const speeds = () =>
    run.world.constraints.filter(({ kind }) => kind === 'hinge').map((hinge) => Math.abs(hinge.speed()));
  advance(run, 2);
  expect(speeds().map((speed) => speed > 0.4)).toEqual([true, true, true, true]);
  work(run, { held: ['Brake'] });
  advance(run, 0.5);
  expect(Math.max(...speeds())).toBeLessThan(0.05);
});

test('sand runs through the hourglass, and none leaves it as it turns', async () => {
  const run = await start('hourglass');
  advance(run, 1);
  expect(Number(readoutsOf(run).Below)).toBeGreaterThan(100);
  run.give(press('Turn over'));
  advance(run, 2.6);
  const sand = particlesOf(run);
  expect(sand.measure(Shape.cylinder(1.75, 0.87), [0, 1.91, 0]).count).toBe(sand.count);
});

test.each(['dam-break', 'hourglass'])('the particles in a recording of %s are drawn where they are', async (name) => {
  const replay = new Replay(await retake(await start(name)));
  onTestFinished(() => replay.destroy());
  const portrait = new Portrait(replay.world);
  portrait.origin.set(10, 0, 0);
  portrait.sync(1);
  portrait.group.updateMatrixWorld();
  const particles = particlesOf(replay);
  const mesh = portrait.physics.objectOf(particles.body);
  const drawn = new THREE.Box3().setFromObject(mesh).getCenter(new THREE.Vector3()).add(portrait.origin);
  const real = new THREE.Box3().setFromArray(particles.readPositions([])).getCenter(new THREE.Vector3());
  expect([mesh.parent === portrait.group, drawn.distanceTo(real)]).toEqual([true, expect.closeTo(0)]);
});
