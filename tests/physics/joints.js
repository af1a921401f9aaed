// What the tests of joints share.
import { expect } from 'vitest';
import { BALL, DT, position, rotation, run, UNDAMPED } from '../api/fixture.js';
import { add, length, rotate, subtract } from '../api/maths.js';

export const ORIGIN = [0, 0, 0];
export const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
export const TAU = 2 * Math.PI;
export const MASS = 2;
export const MOMENT = 0.5;

/** An undamped body with the same moment about every axis, which is `heavier` times MASS and MOMENT. */
export function addWeight(world, options, heavier = 1) {
  const inertia = [MOMENT, MOMENT, MOMENT].map((moment) => heavier * moment);
  return world.body(BALL, { ...UNDAMPED, mass: heavier * MASS, inertia, ...options });
}

export const pointOf = (body, local) => add(position(body), rotate(rotation(body), local));

/** How far apart a joint's two anchors are. */
export const gap = (joint) => length(subtract(joint.anchorA(), joint.anchorB()));
export const widestGap = (joints) => Math.max(...joints.map(gap));

/** Runs, and gives what `read` says after each step. */
export function trace(world, seconds, read) {
  const values = [];
  run(world, seconds, () => values.push(read()));
  return values;
}

/** The mean time between the upward crossings of zero in a trace. */
export function periodOf(values) {
  const crossings = values.flatMap((value, i) =>
    value >= 0 && values[i - 1] < 0 ? i - value / (value - values[i - 1]) : [],
  );
  expect(crossings.length, 'crossings').toBeGreaterThan(1);
  return (DT * (crossings.at(-1) - crossings[0])) / (crossings.length - 1);
}

/** Expects a trace that rings about zero as a spring of this frequency and damping ratio does. */
export function expectRinging(values, frequency, damping) {
  expectWithin(periodOf(values), 1 / (frequency * Math.sqrt(1 - damping ** 2)), 0.02);
  const [first, second] = values.filter((value, i) => value > 0 && value > values[i - 1] && value >= values[i + 1]);
  const decrement = Math.log(first / second);
  expect(Math.abs(decrement / Math.hypot(TAU, decrement) - damping), 'error in damping ratio').toBeLessThan(0.02);
}

/** For a number or a vector, within a fraction of the expected size. */
export function expectWithin(actual, expected, fraction) {
  const [got, wanted] = [[actual].flat(), [expected].flat()];
  const error = length(subtract(got, wanted)) / length(wanted);
  expect(error, `[${got}] against [${wanted}]`).toBeLessThanOrEqual(fraction);
}
