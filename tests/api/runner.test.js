import { ContactKind, Runner } from 'cairn-physics';
import { expect, test } from 'vitest';
import {
  addGround,
  BALL,
  DT,
  expectNear,
  expectRefusal,
  ids,
  makeSpace,
  makeWorld,
  run,
  seededRandom,
  UNDAMPED,
} from './fixture.js';

/** A ball that bounces off the ground in its second step. */
function bouncing() {
  const world = makeWorld();
  addGround(world);
  const ball = world.body(BALL, { position: [0, 0.75, 0], velocity: [0, -10, 0], restitution: 0.8, events: true });
  return { world, ball };
}

test.each([30, 60, 75, 144, 240])('ten seconds at %d frames a second are 600 steps', (rate) => {
  const world = makeWorld();
  const runner = new Runner(world);
  let steps = 0;
  for (let frame = 0; frame < 10 * rate; frame++) steps += runner.update(1 / rate);
  expect([steps, world.tick]).toEqual([600, 600]);
});

test('uneven frames give the same bits as plain steps', () => {
  const random = seededRandom(1);
  const [{ world }, { world: twin }] = [bouncing(), bouncing()];
  const runner = new Runner(world);
  for (let frame = 0; frame < 100; frame++) runner.update(0.05 * random());
  run(twin, world.tick * DT);
  expect(world.tick).toBeGreaterThan(100);
  expect(world.hash()).toBe(twin.hash());
});

test('alpha shows steady motion exactly one step late', () => {
  const random = seededRandom(2);
  const world = makeSpace();
  const ball = world.body(BALL, { ...UNDAMPED, velocity: [1, 0, 0] });
  const runner = new Runner(world, { timeStep: 0.02 });
  let time = 0.02;
  runner.update(time);
  for (let frame = 0; frame < 100; frame++) {
    const seconds = 0.03 * random();
    time += seconds;
    runner.update(seconds);
    expectNear(ball.readPose([], runner.alpha)[0], time - 0.02, 1e-5);
  }
});

test('time beyond maxSteps is dropped', () => {
  expect(new Runner(makeWorld()).update(100)).toBe(5);
  const runner = new Runner(makeWorld(), { timeStep: 0.25, maxSteps: 2 });
  expect([runner.update(10.125), runner.alpha, runner.update(0)]).toEqual([2, 0.5, 0]);
});

test('callbacks surround each step', () => {
  const world = makeWorld();
  const calls = [];
  const note = (name) => (dt) => calls.push(`${name} ${world.tick} ${dt}`);
  new Runner(world, { timeStep: 0.5, beforeStep: note('before'), afterStep: note('after') }).update(1);
  expect(calls).toEqual(['before 0 0.5', 'after 1 0.5', 'before 1 0.5', 'after 2 0.5']);
});

test('contacts and moved cover all the steps of an update, and stay as they were handed out', () => {
  const { world, ball } = bouncing();
  const brief = world.body(BALL, { position: [5, 5, 0] });
  const runner = new Runner(world, { afterStep: () => brief.destroy() });
  runner.update(5 * DT);
  const { contacts, moved } = runner;
  runner.update(0);
  expect([runner.contacts, runner.moved]).toEqual([[], []]);
  runner.update(DT);
  expect([runner.contacts, ids(runner.moved)]).toEqual([[], [ball.id]]);
  expect(contacts.map((contact) => contact.kind)).toEqual([ContactKind.Added, ContactKind.Removed]);
  expect(ids(moved).sort()).toEqual([ball.id, brief.id]);
});

test('pause holds time where it is, and play goes on from there', () => {
  const runner = new Runner(bouncing().world, { timeStep: 0.25 });
  expect(runner.state).toBe('playing');
  runner.update(0.375);
  runner.pause();
  expect([runner.update(9), runner.state, runner.alpha, runner.moved]).toEqual([0, 'paused', 0.5, []]);
  runner.play();
  expect([runner.update(0.125), runner.state, runner.alpha]).toEqual([1, 'playing', 0]);
});

test('stop drops the time left over', () => {
  const runner = new Runner(makeWorld(), { timeStep: 0.25 });
  runner.update(0.375);
  runner.stop();
  expect([runner.update(9), runner.state, runner.alpha]).toEqual([0, 'stopped', 1]);
  runner.play();
  expect([runner.update(0.125), runner.alpha]).toEqual([0, 0.5]);
});

test('stepOnce pauses, takes one step and shows it', () => {
  const { world, ball } = bouncing();
  let calls = 0;
  const runner = new Runner(world, { beforeStep: () => calls++ });
  runner.stepOnce();
  expect([world.tick, calls, runner.state, runner.alpha, ids(runner.moved)]).toEqual([1, 1, 'paused', 1, [ball.id]]);
});

test('a callback can pause in the middle of an update', () => {
  const runner = new Runner(makeWorld(), { afterStep: () => runner.pause() });
  expect(runner.update(4 * DT)).toBe(1);
});

test('an error of a callback reaches the caller, and the runner goes on afterwards', () => {
  const world = makeWorld();
  const afterStep = () => {
    if (world.tick === 2) throw new RangeError('game over');
  };
  const runner = new Runner(world, { afterStep });
  expect(() => runner.update(4 * DT)).toThrow(RangeError);
  expect([runner.update(DT), world.tick]).toEqual([1, 3]);
});

test('bad arguments are refused', () => {
  const world = makeWorld();
  for (const other of [undefined, null, {}, BALL]) expectRefusal(() => new Runner(other), 'INVALID_ARGUMENT', 'world');
  expectRefusal(() => new Runner(world, { timestep: 1 }), 'UNKNOWN_OPTION', 'timestep');
  const bad = { timeStep: [0, -1, Number.NaN, 3601], maxSteps: [0, 1.5, Infinity], beforeStep: [1], afterStep: [null] };
  for (const [key, values] of Object.entries(bad)) {
    for (const value of values) expectRefusal(() => new Runner(world, { [key]: value }), 'INVALID_ARGUMENT', key);
  }
  const runner = new Runner(world);
  for (const seconds of [undefined, -1, Number.NaN, Infinity]) {
    expectRefusal(() => runner.update(seconds), 'INVALID_ARGUMENT', 'seconds');
  }
  expect([runner.update(DT), world.tick]).toEqual([1, 1]);
});
