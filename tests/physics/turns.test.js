// Axes that count whole turns, at speeds where a pose alone cannot tell how many there were.
import { Motion, Motor, Shape, Solver } from 'cairn-physics';
import { describe, test } from 'vitest';
import { DT, expectNear, makeSpace, run, UNDAMPED } from '../api/fixture.js';
import { addWeight, expectWithin, ORIGIN, TAU, X, Y } from './joints.js';
import { range } from './levels.js';

const SHAFTS = {
  hinge: (world, a, b) => world.hinge(a, b, ORIGIN, X),
  wheel: (world, a, b) => world.wheel(a, b, ORIGIN, Y, X).axis('spin'),
  sixDof: (world, a, b) => world.sixDof(a, b, {}, {}, { angleY: 'locked', angleZ: 'locked' }).axis('angleX'),
};

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  test.each(Object.keys(SHAFTS))('a %s counts its turns at any speed, on any carrier', (kind) => {
    for (const speed of [100, -250, 800, -5000]) {
      for (const motion of [Motion.Static, Motion.Kinematic, Motion.Dynamic]) {
        const world = makeSpace({ solver });
        const carried = motion === Motion.Static ? 0 : -0.4 * speed;
        const carrier = addWeight(world, { motion, angularVelocity: [carried, 0, 0] });
        const shaft = SHAFTS[kind](world, addWeight(world, { angularVelocity: [carried + speed, 0, 0] }), carrier);
        for (const dt of range(12).map((i) => (i < 3 ? 1 / 30 : 1 / 60))) world.step(dt);
        expectWithin(shaft.value(), speed / 4, 1e-4);
      }
    }
  });

  test.each([300, -2000])('a hinge that is driven at %d rad/s stops at a limit many turns away', (speed) => {
    const world = makeSpace({ solver });
    const hinge = world.hinge(addWeight(world), null, ORIGIN, X, { min: -50, max: 50 });
    hinge.motor(Motor.Velocity, speed, 1e5);
    run(world, 0.5);
    expectNear(hinge.value(), 50 * Math.sign(speed), 0.01);
  });

  test('a fast shaft keeps its count when its carrier is held back at a wall', () => {
    for (const way of range(6).map((i) => 1 + 0.3 * i)) {
      const world = makeSpace({ solver });
      world.body(Shape.box(5, 0.01, 5), { motion: Motion.Static, position: [0, -way, 0] });
      const small = (options) => world.body(Shape.sphere(0.05), { ...UNDAMPED, friction: 0, mass: 1, ...options });
      const carrier = small();
      const [fast, geared, free] = [1, 0.01, 0.01].map((ratio, i) => {
        const position = [0.2 * Math.cos((TAU * i) / 3), 0, 0.2 * Math.sin((TAU * i) / 3)];
        return world.hinge(small({ position, angularVelocity: [0, 900 * ratio, 0] }), carrier, position, Y);
      });
      world.gear(geared, fast, 0.01);
      world.step(DT);
      carrier.applyForce(0, -1e5, 0);
      for (const _ of range(6)) {
        world.step(DT);
        expectNear([fast.value() / 100, geared.value()], [free.value(), free.value()], 0.02);
      }
    }
  });
});
