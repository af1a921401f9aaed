import { Motion, Motor, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  expectNear,
  G,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  settle,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { dot, length, rotate } from '../api/maths.js';
import { expectWithin, gap, periodOf, TAU, trace, X, Y } from './joints.js';
import { range } from './levels.js';

const WAGON = Shape.box(0.3, 0.1, 0.2);

/** An upright circle about the origin, from its lowest point along x. */
const circle = (radius, count) =>
  range(count).flatMap((i) => [radius * Math.sin((TAU * i) / count), -radius * Math.cos((TAU * i) / count), 0]);

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  test.each([0.2, 2])('a bead in a circle of %d m swings as a pendulum', (radius) => {
    const world = makeWorld({ solver, sleeping: false });
    const bead = world.body(Shape.sphere(0.02), { ...UNDAMPED, position: [0, -radius, 0], velocity: [0.1, 0, 0] });
    world.path(bead, null, circle(radius, 48), { closed: true });
    expectWithin(periodOf(trace(world, 8, () => bead.x)), TAU * Math.sqrt(radius / G), 0.005);
  });

  test.each([30, 60, 240])(
    'at %d Hz a wagon goes round a loop for laps, with its energy and its top inward',
    (hertz) => {
      const world = makeWorld({ solver });
      const moving = { ...UNDAMPED, velocity: [14, 0, 0], angularVelocity: [0, 0, 14 / 3], mass: 3 };
      const wagon = world.body(WAGON, { ...moving, position: [0, -3, 0] });
      const path = world.path(wagon, null, circle(3, 24), { closed: true, follow: true });
      const energy = () => 3 * (G * wagon.y + length(velocity(wagon)) ** 2 / 2) + 0.05 * wagon.wz ** 2;
      const start = energy();
      const states = range(6 * hertz).map(() => {
        world.step(1 / hertz);
        const top = -dot(rotate(rotation(wagon), Y), position(wagon)) / 3;
        return [Math.abs(energy() - start) / (1.5 * 14 ** 2), gap(path), 1 - top];
      });
      for (const [i, bound] of [0.01, 0.001, 0.001].entries())
        expect(Math.max(...states.map((state) => state[i]))).toBeLessThan(bound);
      expect(path.value()).toBeGreaterThan(3 * TAU * 3);
      expectNear(Math.sin(path.value() / 3), wagon.x / 3, 0.002);
    },
  );

  test.each([0.01, 1000])('a wagon of %d kg runs down a helix level, and stops at its end', (mass) => {
    const world = makeWorld({ solver });
    const helix = range(33).flatMap((i) => [2 * Math.sin(i / 4), -0.1 * i, 2 - 2 * Math.cos(i / 4)]);
    const wagon = world.body(Shape.sphere(0.02), { ...UNDAMPED, mass });
    const path = world.path(wagon, null, helix, { follow: true });
    const states = trace(world, 3, () => [wagon.y, length(velocity(wagon)), rotate(rotation(wagon), Y)[1]]);
    const [y, speed] = states.at(-1);
    expectWithin(speed, Math.sqrt(-2 * G * y), 0.005);
    expect(Math.min(...states.map(([, , up]) => up))).toBeGreaterThan(0.9);
    settle(world, 5);
    expectNear(position(wagon), helix.slice(-3), 1e-3);
    expectWithin(path.value(), 32 * Math.hypot(0.5, 0.1), 0.001);
  });

  test('a motor drives a wagon along a free ring, which takes the reaction', () => {
    const world = makeSpace({ solver });
    const ring = world.body(Shape.sphere(0.5), { ...UNDAMPED, mass: 20 });
    const wagon = world.body(Shape.sphere(0.05), { ...UNDAMPED, position: [0, -1, 0], mass: 1 });
    const path = world.path(wagon, ring, circle(1, 32), { closed: true, follow: true });
    path.motor(Motor.Velocity, 2);
    run(world, 4);
    expectNear([path.speed(), path.value()], [2, 8], 0.01);
    const orbit = (body) => body.mass() * (body.x * body.vy - body.y * body.vx);
    expectWithin(-2 * ring.wz, orbit(ring) + orbit(wagon) + 0.001 * wagon.wz, 0.005);
    expectNear([20 * ring.vx + wagon.vx, 20 * ring.vy + wagon.vy], [0, 0], 1e-3);
  });

  test('a kinematic carrier takes its path along', () => {
    const world = makeWorld({ solver });
    const carrier = world.body(WAGON, { motion: Motion.Kinematic, position: [0, 5, 0], velocity: Y });
    const bead = world.body(Shape.sphere(0.05), { velocity: Y });
    world.path(bead, carrier, [-1, 1, 0, 0, 0, 0, 1, 1, 0]);
    run(world, 2);
    expectNear(position(bead), [0, 2, 0], 0.002);
  });
});

test('a body that is moved takes up its path where it then is', () => {
  const world = makeSpace();
  const bead = world.body(Shape.sphere(0.05), { position: [0, -2, 0] });
  const path = world.path(bead, null, circle(2, 32), { closed: true });
  bead.set({ position: [2.1, 0, 0] });
  expectNear(path.value(), Math.PI, 1e-3);
  run(world, 1);
  expectNear([...position(bead), length(velocity(bead))], [2, 0, 0, 0], 0.002);
});

test('a limit that is given replaces only that end', () => {
  const world = makeWorld();
  const path = world.path(world.body(WAGON, { position: X }), null, [0, 0, 0, 4, 0, 0], { min: 0.5 });
  expect(path.get()).toMatchObject({ min: 0.5, max: 4, follow: false });
  expectNear(path.value(), 1, 1e-6);
});

test.each([0, 60, 90, -120])('a wagon leaves a tower upright at %d degrees, and rolls all the way up it', (degrees) => {
  const [c, s] = [Math.cos((TAU * degrees) / 360), Math.sin((TAU * degrees) / 360)];
  const bend = range(8).map((i) => [3 * Math.sin((TAU * i) / 32), 3 - 3 * Math.cos((TAU * i) / 32)]);
  const points = [
    ...[[-1, 0], ...bend].map(([x, y]) => [x - 3, y, 0]),
    ...range(21).map((i) => [0, 3 + i / 2, 0]),
    ...[[-5, 0], [-1, 0], ...bend].reverse().map(([x, y]) => [c * (3 - x), 16 - y, s * (3 - x)]),
  ];
  const world = makeWorld();
  const wagon = world.body(WAGON, { position: points[0] });
  world.path(wagon, null, points.flat(), { follow: true }).motor(Motor.Velocity, 10);
  const spins = trace(world, 2.5, () => Math.hypot(wagon.wx, wagon.wy, wagon.wz));
  expect(Math.max(...spins)).toBeLessThan(6);
  expectNear(rotate(rotation(wagon), Y), Y, 0.05);
});
