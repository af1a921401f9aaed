// What is slow only for now stays awake, and what will stay slow sleeps.
import { Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addGround, CUBE, expectNear, G, makeWorld, run, seededRandom, settle, UNDAMPED } from '../api/fixture.js';

const DEGREE = Math.PI / 180;
const SLEEP_SPEED = 0.03;

function runAt(world, hertz, seconds, afterStep) {
  for (let i = 0; i < Math.round(seconds * hertz); i++) {
    world.step(1 / hertz);
    afterStep?.();
  }
}

function addPendulum(world, length, angle, options) {
  const position = [length * Math.sin(angle), -length * Math.cos(angle), 0];
  const bob = world.body(Shape.sphere(0.03), { position, ...options });
  world.hinge(bob, null, [0, 0, 0], [0, 0, 1]);
  return bob;
}

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  describe.each([20, 60, 240])('at %d Hz', (hertz) => {
    test.each([0.04, 0.003, 1e-4])('a body gains speed at %d m/s², from gravity or a force', (strength) => {
      for (const sleepTime of [0, 0.1, 0.5, 2]) {
        const falling = makeWorld({ solver, sleepTime, gravity: [0, strength, 0] });
        const blown = makeWorld({ solver, sleepTime, gravity: [0, 0, 0] });
        blown.force({ type: 'directional', strength });
        for (const world of [falling, blown]) {
          const body = world.body(CUBE, UNDAMPED);
          runAt(world, hertz, 8);
          expectNear(body.vy / (8 * strength), 1, 1e-3);
        }
      }
    });

    test.each([0.5, 0.1])('a ball rolls up a slope of %d° and down again', (degrees) => {
      const gravity = [-G * Math.sin(degrees * DEGREE), -G * Math.cos(degrees * DEGREE), 0];
      for (const radius of [0.05, 0.5, 2]) {
        for (const speed of [0, 0.05]) {
          const world = makeWorld({ solver, gravity });
          addGround(world);
          const rolling = { velocity: [speed, 0, 0], angularVelocity: [0, 0, -speed / radius] };
          const ball = world.body(Shape.sphere(radius), { position: [0, radius, 0], ...rolling, ...UNDAMPED });
          runAt(world, hertz, 10);
          expectNear(ball.vx, speed + (5 / 7) * gravity[0] * 10, 0.01);
        }
      }
    });

    test.each([1, 4, 25, 100])('a pendulum of %d m swings through its turning points', (length) => {
      const world = makeWorld({ solver });
      const rate = Math.sqrt(G / length);
      const bob = addPendulum(world, length, (1.3 * SLEEP_SPEED) / (rate * length), UNDAMPED);
      runAt(world, hertz, (3 * Math.PI) / rate, () => expect(bob.awake).toBe(true));
    });
  });

  test('steps of uneven length hide no weak force', () => {
    const random = seededRandom(1);
    const world = makeWorld({ solver, gravity: [0, 0.002, 0] });
    const body = world.body(CUBE, UNDAMPED);
    for (let i = 0; i < 600; i++) world.step(0.005 + 0.03 * random());
    expect(body.awake).toBe(true);
  });

  test.each([0.02, 0.1])('a cube topples onto its face in a gravity of %d', (gravity) => {
    for (const angle of [0.2, 0.4, 0.6]) {
      const world = makeWorld({ solver, gravity: [0, -gravity, 0] });
      addGround(world);
      const position = [0, 0.5 * (Math.sin(angle) + Math.cos(angle)), 0];
      const cube = world.body(CUBE, { position, rotation: [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)] });
      settle(world, 120);
      expectNear(cube.y, 0.5, 0.01);
    }
  });

  test.each([0.05, 0.5, 5])('a body that is damped at %d sleeps half a second after it is slow', (linearDamping) => {
    const world = makeWorld({ solver, gravity: [0, 0, 0] });
    world.body(CUBE, { velocity: [0.04, 0, 0], linearDamping });
    settle(world, Math.log(0.04 / SLEEP_SPEED) / linearDamping + 0.55);
  });

  test.each([0.3, 1, 3, 10])('a damped pendulum of %d m sleeps soon after its whole swing is slow', (length) => {
    const world = makeWorld({ solver });
    addPendulum(world, length, 0.2, { linearDamping: 0.5, angularDamping: 0.5 });
    const slowAfter = Math.log((0.2 * Math.sqrt(G * length)) / SLEEP_SPEED) / 0.25;
    settle(world, slowAfter + 4);
    expect(world.tick / 60).toBeGreaterThan(slowAfter - 1);
  });
});

test('a copy of a world that is nearly asleep goes on in step with it', () => {
  const world = makeWorld({ gravity: [0, 0.01, 0] });
  world.body(CUBE, UNDAMPED);
  world.body(CUBE, { position: [5, 0, 0], velocity: [0.02, 0, 0], gravityFactor: 0 });
  for (let i = 0; i < 8; i++) {
    const copy = World.deserialize(world.serialize());
    onTestFinished(() => copy.destroy());
    for (const each of [world, copy]) run(each, 7 / 60);
    expect(copy.hash()).toBe(world.hash());
  }
  expect(world.bodies.map((body) => body.awake)).toEqual([true, false]);
});
