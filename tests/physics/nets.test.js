// Nets that are too dense to be solved directly.
import { Motion, Shape, Solver } from 'cairn-physics';
import { expect, test } from 'vitest';
import { G, makeWorld, run, seededRandom, UNDAMPED, velocity } from '../api/fixture.js';
import { dot, length } from '../api/maths.js';
import { widestGap } from './joints.js';
import { range } from './levels.js';
import { rotationalEnergy } from './mechanics.js';

/** Balls of 1 kg, each tied to its neighbours, and the first row to the world. */
function addSheet(world, side, pitch, place) {
  world.setLayersCollide(0, 0, false);
  const shape = Shape.sphere(0.4 * pitch);
  const balls = range(side * side).map((i) =>
    world.body(shape, { ...UNDAMPED, position: place(i % side, Math.floor(i / side)), mass: 1 }),
  );
  const joints = balls.flatMap((ball, i) => {
    const [column, row] = [i % side, Math.floor(i / side)];
    const up = world.ball(ball, balls[i - side] ?? null, place(column, row - 0.5));
    return column === 0 ? up : [up, world.ball(ball, balls[i - 1], place(column - 0.5, row))];
  });
  return { balls, joints };
}

test.each([
  [16, 1, 60, 4],
  [20, 0.1, 60, 4],
  [24, 0.3, 30, 4],
  [24, 0.3, 240, 1],
  [18, 0.5, 60, 1],
  [18, 0.05, 120, 8],
  [36, 0.5, 60, 4],
])(
  'a sheet of %d² balls %d m apart swings from level at %d Hz with %d sub-steps, and gains no energy',
  (side, pitch, hertz, subSteps) => {
    const world = makeWorld({ solver: Solver.Soft, subSteps, sleeping: false });
    const { balls, joints } = addSheet(world, side, pitch, (column, row) => [pitch * column, 0, pitch * row]);
    const moments = range(3).map(() => 0.4 * (0.4 * pitch) ** 2);
    const energyOf = (ball) => G * ball.y + dot(velocity(ball), velocity(ball)) / 2 + rotationalEnergy(ball, moments);
    const released = (G * side ** 3 * pitch) / 2;
    for (let second = 0; second < 12; second++) {
      for (let step = 0; step < hertz; step++) world.step(1 / hertz);
      expect(balls.reduce((sum, ball) => sum + energyOf(ball), 0)).toBeLessThan(1e-3 * released);
    }
    expect(widestGap(joints)).toBeLessThan(0.1 * pitch);
  },
);

test.each([18, 25])('a sheet of %d² undamped balls that hangs all but still stays so', (side) => {
  const world = makeWorld({ solver: Solver.Soft, sleeping: false });
  const random = seededRandom(side);
  const { balls } = addSheet(world, side, 1, (column, row) => [column, -row, 0]);
  for (const ball of balls) ball.setVelocity(0, 0, 0.1 * (random() - 0.5));
  run(world, 50);
  expect(Math.max(...balls.map((ball) => length(velocity(ball))))).toBeLessThan(0.1);
});

test('the forces in a sheet whose joints cannot be met stay bounded', () => {
  const world = makeWorld({ solver: Solver.Soft, sleeping: false });
  const { balls, joints } = addSheet(world, 18, 1, (column, row) => [column, -row, 0]);
  for (const ball of balls) ball.set({ lockPosition: [true, true, true], maxAngularSpeed: 10 });
  const leaving = { motion: Motion.Kinematic, position: [9, -18, 0], velocity: [50, -50, 50] };
  world.ball(balls.at(-9), world.body(balls[0].shape, leaving), [9, -17.5, 0]);
  run(world, 4);
  expect(Math.max(...joints.map((joint) => length(joint.force())))).toBeLessThan(1e12);
});
