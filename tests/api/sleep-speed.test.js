// A body's own sleep speed does for it what the world's does for the others.
import { Motion, Replay, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readFixture } from '../formats/fixtures.js';
import { addGround, BALL, CUBE, DT, makeWorld, run, state, UNDAMPED } from './fixture.js';

const drifter = (world, y, speed, options) =>
  world.body(BALL, { position: [0, y, 0], velocity: [speed, 0, 0], gravityFactor: 0, ...UNDAMPED, ...options });

/** Each gives a body that is near to sleeping, for one reason or another. */
const SCENES = {
  'a rolling ball': (world) => world.body(BALL, { position: [0, 0.5, 0], velocity: [2, 0, 0], angularDamping: 3 }),
  'a body that speeds up slowly': (world) =>
    world.body(BALL, { position: [0, 50, 0], gravityFactor: 0.01, linearDamping: 1 }),
  'a crate on a slow belt': (world) => {
    world.bodies[0].set({ surfaceVelocity: [0.2, 0, 0] });
    return world.body(CUBE, { position: [0, 0.5, 0] });
  },
  'a car that coasts': (world) => {
    const chassis = world.body(Shape.box(1, 0.3, 2), { position: [0, 0.6, 0], velocity: [0, 0, 0.4], mass: 900 });
    return world.vehicle(chassis).chassis;
  },
  'a character that slides': (world) => {
    const character = world.character({ acceleration: 0.2 });
    character.setVelocity(0.4, 0, 0);
    return character.body;
  },
};

describe.each(Object.keys(Solver))('under the %s solver', (name) => {
  const solver = Solver[name];

  test.each(Object.entries(SCENES))('%s goes as it would in a world with that speed', (_, build) => {
    const play = (ofWorld, own) => {
      const world = makeWorld({ solver, sleepSpeed: ofWorld });
      addGround(world);
      const body = build(world);
      body.set({ sleepSpeed: own });
      const course = [];
      run(world, 4, () => course.push([body.awake, ...state(body)]));
      return course;
    };
    for (const [own, other] of [
      [0.5, 0.01],
      [0.01, 0.5],
      [0, 0.03],
    ])
      expect(play(other, own)).toEqual(play(own, null));
  });

  test('each of many bodies goes by its own speed, whichever lane it is in', () => {
    const world = makeWorld({ solver, sleepSpeed: 0.3 });
    const speeds = [null, 0, 0.15, 1, 0.5];
    const cases = Array.from({ length: 35 }, (_, i) => ({ sleepSpeed: speeds[i % 5], speed: 0.02 + 0.16 * (i % 7) }));
    const bodies = cases.map(({ speed, sleepSpeed }, i) => drifter(world, 2 * i, speed, { sleepSpeed }));
    run(world, 1);
    expect(bodies.map((body) => body.awake)).toEqual(cases.map(({ speed, sleepSpeed }) => speed > (sleepSpeed ?? 0.3)));
  });
});

test('bodies that are joined sleep only when each is quiet', () => {
  const world = makeWorld();
  const [drowsy, wakeful] = [drifter(world, 0, 0.2, { sleepSpeed: 1 }), drifter(world, 2, 0.2)];
  world.fixed(drowsy, wakeful);
  run(world, 1);
  expect([drowsy.awake, world.stats().atRest]).toEqual([true, false]);
  wakeful.set({ sleepSpeed: 1 });
  run(world, 1);
  expect(world.activeCount()).toBe(0);
});

test('a body that may not sleep is at rest by its own speed', () => {
  const world = makeWorld();
  const body = drifter(world, 0, 0.2, { sleepSpeed: 1, sleeping: false });
  world.step(DT);
  expect(world.stats().atRest).toBe(true);
  body.set({ sleepSpeed: null });
  world.step(DT);
  expect(world.stats().atRest).toBe(false);
});

test('a kinematic body keeps going, however slowly', () => {
  const world = makeWorld();
  const body = drifter(world, 0, 0.01, { sleepSpeed: 1, motion: Motion.Kinematic });
  run(world, 1);
  expect(body.awake).toBe(true);
});

test('going back to the default leaves no trace in the hash', () => {
  const [plain, changed] = [makeWorld(), makeWorld()];
  drifter(plain, 0, 1);
  drifter(changed, 0, 1, { sleepSpeed: 2 }).set({ sleepSpeed: null });
  expect(changed.hash()).toBe(plain.hash());
});

test('states, files and recordings keep it', () => {
  const world = makeWorld();
  const recording = world.record();
  const bodies = [drifter(world, 0, 0.2, { sleepSpeed: 1 }), drifter(world, 2, 0.2), drifter(world, 4, 0.2)];
  bodies[2].set({ sleepSpeed: 0.25 });
  const [saved, file] = [world.saveState(), world.serialize()];
  run(world, 1);
  const replay = new Replay(recording.finish());
  const copy = World.deserialize(file);
  for (const each of [replay, copy]) onTestFinished(() => each.destroy());
  replay.seek(replay.length);
  for (const body of bodies) body.set({ sleepSpeed: 0 });
  world.restoreState(saved);
  for (const each of [world, copy]) run(each, 1);
  for (const each of [world, copy, replay.world]) {
    expect(each.bodies.map((body) => [body.get().sleepSpeed, body.awake])).toEqual([
      [1, false],
      [null, true],
      [0.25, false],
    ]);
  }
});

test("the bodies of a file from before it have the world's", () => {
  const world = World.deserialize(readFixture('v1', 'world'));
  onTestFinished(() => world.destroy());
  expect(new Set(world.bodies.map((body) => body.get().sleepSpeed))).toEqual(new Set([null]));
});
