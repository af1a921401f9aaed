// Scenes and measures for the tests of liquids and grains.
import { Motion, Shape } from 'cairn-physics';
import { expect } from 'vitest';
import { G } from '../api/fixture.js';
import { addFloor } from './deformables.js';

export const KINDS = ['liquid', 'grains'];

export function expectWithin(actual, expected, share) {
  expect(Math.abs(actual / expected - 1), `${actual} against ${expected}`).toBeLessThan(share);
}

/** It runs from 0 to `length` along x, and is `width` across z = 0. */
export function addTank(world, length, width, { origin = [0, 0, 0], ...options } = {}) {
  const size = Math.max(length, width);
  const at = (x, z) => [origin[0] + x, origin[1], origin[2] + z];
  addFloor(world, { position: origin, ...options });
  for (const side of [-1, 1]) {
    const wall = { motion: Motion.Static, ...options };
    world.body(Shape.box(size, 9 * size, 2 * size), {
      position: at(length / 2 + side * (length / 2 + size), 0),
      ...wall,
    });
    world.body(Shape.box(2 * size, 9 * size, size), { position: at(0, side * (width / 2 + size)), ...wall });
  }
}

/** Fills a block in the corner of such a tank. */
export const pour = (particles, length, depth, width, [x, y, z] = [0, 0, 0]) =>
  particles.fill(Shape.box(length / 2, depth / 2, width / 2), [x + length / 2, y + depth / 2, z]);

export function fastest(particles) {
  const v = particles.readVelocities([]);
  let most = 0;
  for (let i = 0; i < v.length; i += 3) most = Math.max(most, Math.hypot(v[i], v[i + 1], v[i + 2]));
  return most;
}

/** Of height and speed, in joules for each kilogram. */
export const specificEnergy = (particles) =>
  G * particles.measure().center[1] +
  particles.readVelocities([]).reduce((sum, v) => sum + v * v, 0) / (2 * particles.count);

/** 40 cm square inside, with its floor's top at 0.02. */
export const bucketShape = () =>
  Shape.compound([
    { shape: Shape.box(0.22, 0.01, 0.22), position: [0, 0.01, 0] },
    ...[-0.21, 0.21].flatMap((at) => [
      { shape: Shape.box(0.01, 0.25, 0.22), position: [at, 0.25, 0] },
      { shape: Shape.box(0.22, 0.25, 0.01), position: [0, 0.25, at] },
    ]),
  ]);
