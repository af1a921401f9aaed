import { Motion } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addColumn,
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  makeWorld,
  run,
  settle,
  state,
  UNDAMPED,
} from './fixture.js';

const awake = (bodies) => bodies.map((body) => body.awake);

/** A sleeping column of three, and a sleeping box apart from it. */
function asleep(supportMotion = Motion.Dynamic) {
  const world = makeWorld();
  addGround(world);
  const column = addColumn(world, 3);
  column[0].setMotion(supportMotion);
  const bystander = world.body(CUBE, { position: [10, 0.5, 0] });
  settle(world);
  return { world, column, bystander };
}

describe('falling asleep', () => {
  test.each([
    [{}, 0.5],
    [{ sleepTime: 1.5 }, 1.5],
  ])('with %o takes %d quiet seconds', (options, seconds) => {
    const world = makeWorld({ gravity: [0, 0, 0], ...options });
    world.body(BALL);
    settle(world);
    expectNear(world.tick * DT, seconds, 1.5 * DT);
  });

  test.each([
    [{}, 0.03],
    [{ sleepSpeed: 0.5 }, 0.5],
  ])('with %o needs every point slower than %d', (options, limit) => {
    const world = makeWorld({ gravity: [0, 0, 0], ...options });
    const bodies = [0.9, 1.1].flatMap((share) => [
      world.body(BALL, { ...UNDAMPED, position: [0, 50 * share, 0], velocity: [share * limit, 0, 0] }),
      world.body(BALL, { ...UNDAMPED, position: [0, 50 * share, 5], angularVelocity: [0, 2 * share * limit, 0] }),
    ]);
    run(world, 1);
    expect(awake(bodies)).toEqual([false, false, true, true]);
  });

  test('is barred by the option of the world, or of one body of the island', () => {
    const restless = makeWorld({ sleeping: false });
    const world = makeWorld();
    for (const each of [restless, world]) {
      addGround(each);
      addColumn(each, 3)[2].set({ sleeping: each === restless });
      each.body(CUBE, { position: [10, 0.5, 0] });
      run(each, 3);
    }
    expect(restless.activeCount()).toBe(4);
    expect(awake(world.bodies)).toEqual([false, true, true, true, false]);
  });

  test('leaves bodies exactly still', () => {
    const { world, column } = asleep();
    const before = column.map(state);
    run(world, 1);
    expect(column.map(state)).toEqual(before);
    expect(before.flatMap((numbers) => numbers.slice(7)).some((speed) => speed !== 0)).toBe(false);
  });

  test('is not held up by a body that has rolled away', () => {
    const world = makeWorld();
    addGround(world);
    const [box] = addColumn(world, 1);
    const ball = world.body(BALL, { ...UNDAMPED, position: [0, 1.5, 0], velocity: [2, 0, 0] });
    run(world, 4);
    expect(awake([box, ball])).toEqual([false, true]);
  });

  test('can be ordered, even in mid-air', () => {
    const world = makeWorld();
    const body = world.body(BALL, { velocity: [1, 0, 0] });
    body.sleep();
    run(world, 1);
    expect([body.awake, body.x, body.y, body.vx]).toEqual([false, 0, 0, 0]);
    body.wake();
    run(world, 1);
    expect(body.y).toBeLessThan(-4);
  });
});

describe.each(Object.entries(Motion))('what sleeps on a %s support falls', (_name, motion) => {
  test.each([
    ['destroyed', (support) => support.destroy()],
    ['teleported', (support) => support.setPosition(-10, 0.5, 0)],
    ['moved by set', (support) => support.set({ position: [-10, 0.5, 0] })],
    ['disabled', (support) => support.setEnabled(false)],
  ])('when that is %s', (_how, remove) => {
    const { world, column, bystander } = asleep(motion);
    remove(column[0]);
    expect(awake([column[1], column[2], bystander])).toEqual([true, true, false]);
    settle(world);
    expectNear([column[1].y, column[2].y], [0.5, 1.5], 0.01);
  });
});

describe('an island, and no other,', () => {
  test.each([
    ['wake', []],
    ['setVelocity', [0.1, 0, 0]],
    ['setAngularVelocity', [0, 0.1, 0]],
    ['applyImpulse', [1, 0, 0]],
    ['applyImpulseAt', [1, 0, 0, 0, 2, 0]],
    ['applyAngularImpulse', [0, 1, 0]],
    ['applyForce', [1, 0, 0]],
    ['applyForceAt', [1, 0, 0, 0, 2, 0]],
    ['applyTorque', [0, 1, 0]],
    ['setRotation', [0, 0.1, 0, 1]],
    ['setMaterial', [0.9, 0]],
    ['setGravityFactor', [2]],
  ])('wakes with %s', (method, list) => {
    const { column, bystander } = asleep();
    column[2][method](...list);
    expect(awake([...column, bystander])).toEqual([true, true, true, false]);
  });

  test('wakes when it is hit', () => {
    const { world, column, bystander } = asleep();
    world.body(BALL, { position: [-2, 2.5, 0], velocity: [10, 0, 0] });
    run(world, 0.3);
    expect(awake([...column, bystander])).toEqual([true, true, true, false]);
    expect(column[2].x).toBeGreaterThan(0.2);
  });

  test.each(['made', 'teleported', 'enabled'])('is pushed by a static body that is %s inside it', (how) => {
    const { world, column, bystander } = asleep();
    const position = [10.9, 0.5, how === 'teleported' ? 50 : 0];
    const wall = world.body(CUBE, { motion: Motion.Static, position, enabled: how !== 'enabled' });
    if (how === 'teleported') wall.setPosition(10.9, 0.5, 0);
    if (how === 'enabled') wall.setEnabled(true);
    world.step(DT);
    expect(awake(column)).toEqual([false, false, false]);
    run(world, 1);
    expectNear(bystander.x, 9.9, 0.02);
  });
});

test('zero velocities and loads wake nothing', () => {
  const { world, column } = asleep();
  for (const method of ['setVelocity', 'setAngularVelocity', 'applyImpulse', 'applyForce', 'applyTorque']) {
    column[1][method](0, 0, 0);
  }
  expect(world.activeCount()).toBe(0);
});

test('a change of gravity wakes everything', () => {
  const { world } = asleep();
  world.setGravity(0, -9.81, 0);
  expect(world.activeCount()).toBe(0);
  world.setGravity(0, 1, 0);
  expect(world.activeCount()).toBe(4);
});
