import { Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addColumn,
  addGround,
  CUBE,
  DT,
  expectNear,
  G,
  makeWorld,
  position,
  rotation,
  run,
  settle,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { list } from '../api/levels.js';
import { angleBetween, length, turn } from '../api/maths.js';

describe.each(Object.entries(Solver))('under the %s solver, a grab', (_, solver) => {
  test.each([
    [1, 0],
    [100, 1e8],
  ])('arrives from afar without overshooting, and sleeps with its load (unit %d, x = %d)', (unit, x) => {
    const world = makeWorld({ solver, lengthUnit: unit });
    const crate = world.body(Shape.scaled(CUBE, unit, unit, unit), { position: [x, 0, 0] });
    const grab = world.grab(crate, [x, 0, 0]);
    grab.moveTo(x + 20 * unit, -10 * unit, 0);
    run(world, 1, () => expect((crate.x - x) / unit).toBeLessThan(20.005));
    settle(world, 1);
    expectNear(position(crate), [x + 20 * unit, -10 * unit, 0], 1e-3 * unit);
    expectNear(grab.tension / (1000 * G * unit), 1, 1e-3);
    grab.moveTo(x + 20 * unit, -10 * unit, 0);
    world.step(DT);
    expect(crate.awake).toBe(false);
    grab.release();
    expect(crate.awake).toBe(true);
  });

  test('never passes its most force', () => {
    const world = makeWorld({ solver });
    const crate = world.body(CUBE, { ...UNDAMPED, mass: 10 });
    const grab = world.grab(crate, [0, 0, 0], { maxForce: 60 });
    grab.moveTo(0, 50, 0);
    run(world, 1, () => expectNear(grab.tension, 60, 0.01));
    expectNear(crate.vy, 6 - G, 1e-3);
  });

  test('throws at the speed of the hand', () => {
    const world = makeWorld({ solver });
    const crate = world.body(CUBE);
    const grab = world.grab(crate, [0, 0, 0]);
    for (let i = 1; i <= 30; i++) {
      grab.moveTo(8 * i * DT, 6 * i * DT, 0);
      world.step(DT);
    }
    grab.release();
    expectNear(velocity(crate), [8, 6, 0], 0.5);
  });

  test.each([
    ['by default', {}],
    ['as a crane', { maxSpeed: 2, holdRotation: true, maxForce: 2000 * G }],
  ])('sets a box on a stack without disturbing it, %s', (_, options) => {
    const world = makeWorld({ solver });
    addGround(world);
    const stack = addColumn(world, 5);
    const crate = world.body(CUBE, { position: [4, 0.5, 0] });
    settle(world);
    const places = stack.flatMap(position);
    const grab = world.grab(crate, [4, 1, 0], options);
    for (const [x, y] of [
      [4, 7.5],
      [0, 7.5],
      [0, 6],
    ]) {
      grab.moveTo(x, y, 0);
      run(world, 4, () => {
        expectNear(stack.flatMap(position), places, 2e-3);
        if (options.maxSpeed) expect(length(velocity(crate))).toBeLessThan(1.05 * options.maxSpeed);
      });
    }
    grab.release();
    settle(world);
    expectNear([...stack.flatMap(position), ...position(crate)], [...places, 0, 5.5, 0], 6e-3);
  });

  test('holds and turns a body by a corner', () => {
    const world = makeWorld({ solver });
    const crate = world.body(CUBE);
    const grab = world.grab(crate, [0.5, 0.5, 0.5], { holdRotation: true });
    settle(world);
    expect(angleBetween(rotation(crate), [0, 0, 0, 1])).toBeLessThan(0.01);
    grab.turnTo(...turn([1, 2, 3], 2));
    settle(world);
    expect(angleBetween(rotation(crate), turn([1, 2, 3], 2))).toBeLessThan(0.01);
  });

  test('lifts a heavy thing by a light part of it', () => {
    const world = makeWorld({ solver });
    addGround(world);
    const links = list(3, (i) => world.body(Shape.sphere(0.2), { position: [0.5 * i, 0.2, 0], mass: [1, 4, 60][i] }));
    for (const i of [0, 1]) world.ball(links[i], links[i + 1], [0.25 + 0.5 * i, 0.2, 0]);
    world.grab(links[0], [0, 0.2, 0]).moveTo(0, 3, 0);
    run(world, 3);
    expectNear(position(links[0]), [0, 3, 0], 0.05);
  });
});
