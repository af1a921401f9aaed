// A great force sends bodies where no contact expects them, so only the guard can stop them.
import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { expectNone, makeSpace, makeWorld, position, seededRandom, UNDAMPED } from '../api/fixture.js';
import { length, turn } from '../api/maths.js';
import { widestGap, Z } from './joints.js';
import { range, STATIC } from './levels.js';

const KINEMATIC = { motion: Motion.Kinematic };

describe.each(Object.keys(Solver))('with Solver.%s', (name) => {
  const solver = Solver[name];

  test.each([30, 60, 240])('a ball that strays stays before a kinematic wall, at %d Hz', (hertz) => {
    const random = seededRandom(hertz);
    const world = makeSpace({ solver });
    const shots = range(60).map((i) => {
      const radius = 0.01 * 20 ** random();
      const wall = world.body(Shape.box(0.001, 20, 20), {
        ...KINEMATIC,
        position: [0, 0, 100 * i],
        velocity: [(random() - 0.5) * radius * hertz, 0, 0],
        angularVelocity: [(i % 3) * 0.05 * hertz, 0, 0],
      });
      const ball = world.body(Shape.sphere(radius), { mass: 1, position: [-3 * radius - 0.03, random(), 100 * i] });
      ball.applyForce((10 * radius + 0.1) * (1 + random()) * hertz ** 2, 0, 0);
      return { wall, ball };
    });
    for (let step = 0; step < 5; step++) {
      world.step(1 / hertz);
      expectNone(shots.filter(({ wall, ball }) => ball.x > wall.x).map(({ ball }) => `${position(ball)}`));
    }
  });

  test('a kinematic press does not carry a ball through the floor', () => {
    for (const speed of [0.5, 3, 20]) {
      const world = makeWorld({ solver });
      world.body(Shape.box(5, 0.001, 5), STATIC);
      world.body(Shape.box(5, 0.01, 5), { ...KINEMATIC, position: [0, 0.2, 0], velocity: [0, -speed, 0] });
      const ball = world.body(Shape.sphere(0.05), { position: [0, 0.051, 0] });
      for (let step = 0; step < 60; step++) {
        world.step(1 / 60);
        expect(ball.y, `at ${speed} m/s`).toBeGreaterThan(0);
      }
    }
  });

  test.each([60, 120].flatMap((count) => [2, 10, 20].map((rate) => [count, rate])))(
    'balls stay in a cage of %d bars that spins at up to %d rad/s',
    (count, rate) => {
      const world = makeWorld({ solver });
      const bar = Shape.box(0.01, 3.3 / count, 0.3);
      const bars = range(count).map((i) => {
        const angle = (2 * Math.PI * i) / count;
        return { shape: bar, position: [Math.cos(angle), Math.sin(angle), 0], rotation: turn(Z, angle) };
      });
      const ends = [-0.3, 0.3].map((z) => ({ shape: Shape.box(1.1, 1.1, 0.01), position: [0, 0, z] }));
      const paddle = { shape: Shape.box(0.2, 0.01, 0.3), position: [0.8, 0, 0] };
      const cage = world.body(Shape.compound([...bars, ...ends, paddle]), KINEMATIC);
      const balls = range(12).map((i) =>
        world.body(Shape.sphere(0.02 + 0.005 * i), {
          position: [0.2 * (i % 4) - 0.3, 0.2 * Math.floor(i / 4) - 0.5, 0.01 * i - 0.1],
          restitution: i / 15,
        }),
      );
      for (let step = 0; step < 400; step++) {
        cage.setAngularVelocity(0, 0, rate * Math.sin(step / 60));
        world.step(1 / 60);
      }
      const escaped = balls.filter((ball) => Math.hypot(ball.x, ball.y) > 1 || Math.abs(ball.z) > 0.3);
      expectNone(escaped.map((ball) => `${position(ball)}`));
    },
  );

  test.each([10, 20, 35].flatMap((rate) => [0, 0.8].map((restitution) => [rate, restitution])))(
    'balls that hold each other back stay in a box that spins at %d rad/s, with a restitution of %d',
    (rate, restitution) => {
      const world = makeWorld({ solver });
      const walls = range(6).map((i) => ({
        shape: Shape.box(...range(3).map((axis) => (axis === i % 3 ? 0.02 : 0.54))),
        position: range(3).map((axis) => (axis !== i % 3 ? 0 : i < 3 ? 0.52 : -0.52)),
      }));
      world.body(Shape.compound(walls), { ...KINEMATIC, angularVelocity: [0.3 * rate, 0.1 * rate, rate] });
      const balls = range(24).map((i) => {
        const position = [i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)].map((cell) => 0.21 * (cell - 1));
        return world.body(Shape.sphere(0.05), { position, restitution });
      });
      for (let step = 0; step < 300; step++) world.step(1 / 60);
      expectNone(balls.filter((ball) => length(position(ball)) > 0.87).map((ball) => `${position(ball)}`));
    },
  );

  test.each([2, 5, 30])('a row of %d jointed balls is held back as one when a post stops one of them', (count) => {
    for (const obstacle of [STATIC, { ...KINEMATIC, velocity: [-1, 0, 0] }]) {
      const world = makeSpace({ solver });
      const balls = range(count).map((i) => world.body(Shape.sphere(0.05), { mass: 1, position: [0, 0.2 * i, 0] }));
      const joints = range(count - 1).map((i) => world.ball(balls[i], balls[i + 1], [0, 0.2 * i + 0.1, 0]));
      const stopped = balls[count >> 1];
      const post = world.body(Shape.box(0.005, 0.02, 1), { ...obstacle, position: [0.3, stopped.y, 0] });
      for (const ball of balls) ball.applyForce(4000, 0, 0);
      world.step(1 / 60);
      expect(stopped.x).toBeGreaterThan(0.2);
      expect(stopped.x).toBeLessThan(post.x);
      expect(widestGap(joints)).toBeLessThan(1e-4);
    }
  });

  test.each([
    ['the world', null],
    ['a kinematic body at rest', {}],
    ['a kinematic body that moves', { velocity: [0, 0, 6] }],
    ['a kinematic body that turns', { angularVelocity: [0, 0, 0.5] }],
  ])('an arm that is held back stays on its hinge to %s', (_name, motion) => {
    const swing = (walled) => {
      const world = makeSpace({ solver });
      const base = motion && world.body(Shape.sphere(0.01), { ...KINEMATIC, position: [-0.1, 0, 0], ...motion });
      const arm = world.body(Shape.sphere(0.02), { ...UNDAMPED, mass: 1, inertia: [1, 1, 1], position: [1, 0, 0] });
      const hinge = world.hinge(arm, base, [0, 0, 0], Z);
      if (walled) world.body(Shape.box(0.5, 0.001, 2), { ...STATIC, position: [1, 0.1, 0] });
      arm.applyTorque(0, 0, 2500);
      world.step(1 / 60);
      return { height: arm.y, gap: widestGap([hinge]) };
    };
    const [free, held] = [swing(false), swing(true)];
    expect(free.height).toBeGreaterThan(0.15);
    expect(held.height).toBeLessThan(0.1);
    expect(held.gap).toBeLessThan(free.gap + 1e-4);
  });
});
