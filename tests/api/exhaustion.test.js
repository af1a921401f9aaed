// These fill the module's memory, mostly with reservations that are never touched, so they have a file to themselves.
import { Shape, World } from 'cairn-physics';
import { expect, test } from 'vitest';
import { addColumn, addGround, BALL, DT, expectRefusal, makeWorld, record, run, state } from './fixture.js';
import { corners } from './maths.js';
import { ofAnotherSimulation } from './saved-bytes.js';

/** Reserves ever smaller rooms, until not even one for `least` contacts fits. */
function fillMemory(least) {
  const ballast = [];
  for (let maxContacts = 2 ** 20; maxContacts >= least; ) {
    try {
      ballast.push(makeWorld({ maxContacts }));
    } catch (error) {
      expect(error.code).toBe('OUT_OF_MEMORY');
      maxContacts /= 2;
    }
  }
  return ballast;
}

/** Bodies that all touch each other. `preSolve` keeps them from drifting apart instead. */
function addCrowd(world) {
  return Array.from({ length: 400 }, (_, i) =>
    world.body(BALL, { position: [i / 1000, 9, 0], events: true, preSolve: true }),
  );
}

function smallScene() {
  const world = makeWorld();
  addGround(world);
  addColumn(world, 3, { persistedEvents: true, angularVelocity: [0, 3, 0] });
  const hull = world.body(Shape.convexHull(corners(1, 1, 1)), { position: [5, 2, 0], tag: 3 });
  hull.set({ velocity: [1, 0, 0] });
  const impulses = record(world, 0.5).map((contact) => contact.impulse);
  const poses = world.batch(world.bodies).readPoses([]);
  return [impulses, poses, world.bodies.map(state), world.hash(), hull.tag, hull.shape.triangles()];
}

test('everything works at the highest addresses', () => {
  const expected = smallScene();
  fillMemory(2 ** 8)
    .findLast((world) => world.stats().bytes > 2 ** 22)
    .destroy();
  expect(smallScene()).toEqual(expected);
});

test('a body that does not fit is refused, and its world goes on', () => {
  const [world, twin] = [makeWorld(), makeWorld()];
  const add = (each, i) => each.body(BALL, { position: [2 * i, 0, 0] });
  const ballast = fillMemory(2 ** 10);
  let count = 0;
  expectRefusal(() => {
    for (; count < 1e6; count++) add(world, count);
  }, 'OUT_OF_MEMORY');
  expectRefusal(() => Shape.convexHull(new Float32Array(3e6)), 'OUT_OF_MEMORY');
  expect(world.bodies.map((body) => body.x)).toEqual(Array.from({ length: count }, (_, i) => 2 * i));

  for (const each of ballast) each.destroy();
  for (let i = 0; i < count; i++) add(twin, i);
  for (const each of [world, twin]) {
    add(each, count);
    run(each, 0.1);
  }
  expect(world.hash()).toBe(twin.hash());
});

test('a step that runs out leaves its world readable, and others unharmed', () => {
  const expected = smallScene();
  const world = new World();
  const crowd = addCrowd(world);
  const ballast = fillMemory(2 ** 8);
  expectRefusal(() => world.step(DT), 'OUT_OF_MEMORY');
  for (const each of ballast) each.destroy();

  for (const call of [() => world.step(DT), () => world.body(BALL), () => crowd[0].setVelocity(1, 0, 0)]) {
    expectRefusal(call, 'WORLD_FAILED');
  }
  expect([crowd[399].x, crowd[399].tag, world.contacts, world.bodies.length]).toEqual([0.399, 0, [], 400]);
  world.destroy();
  expect(smallScene()).toEqual(expected);
});

test('a restore mends a world whose step ran out', () => {
  const [world, twin] = [makeWorld(), makeWorld()];
  for (const each of [world, twin]) {
    addGround(each);
    addColumn(each, 3, { events: true });
    run(each, 0.1);
  }
  const saved = world.saveState();
  const crowd = addCrowd(world);
  const ballast = fillMemory(2 ** 8);
  expectRefusal(() => world.step(DT), 'OUT_OF_MEMORY');
  expectRefusal(() => world.saveState(), 'WORLD_FAILED');
  world.restoreState(saved);
  for (const each of ballast) each.destroy();

  for (const each of [world, twin]) run(each, 0.5);
  expect([world.hash(), world.bodies.length, crowd[399].destroyed]).toEqual([twin.hash(), 4, true]);
});

test('a state or a file that does not fit is refused, and the world goes on', () => {
  const [world, large] = [makeWorld(), makeWorld()];
  const body = world.body(BALL, { position: [1, 2, 3] });
  for (let i = 0; i < 20000; i++) large.body(BALL, { position: [2 * i, 0, 0] });
  const file = large.serialize();
  const [saved, hash] = [large.saveState(), world.hash()];
  const ballast = fillMemory(2 ** 8);
  expectRefusal(() => world.restoreState(saved), 'OUT_OF_MEMORY');
  expectRefusal(() => World.deserialize(file), 'OUT_OF_MEMORY');
  expect([world.hash(), body.z, world.bodies.length]).toEqual([hash, 3, 1]);

  for (const each of ballast) each.destroy();
  world.restoreState(saved);
  expect([world.hash(), body.z]).toEqual([large.hash(), 0]);
});

test('a restore that runs out while it finds contacts anew leaves every object readable', () => {
  const world = makeWorld();
  const empty = world.saveState();
  const crowd = addCrowd(world);
  const saved = ofAnotherSimulation(world.saveState());
  crowd[399].destroy();
  world.restoreState(world.saveState());
  const ballast = fillMemory(2 ** 8);
  expectRefusal(() => world.restoreState(saved), 'OUT_OF_MEMORY');
  for (const each of ballast) each.destroy();

  expectRefusal(() => world.step(DT), 'WORLD_FAILED');
  expect(world.bodies.map((body) => body.x)).toEqual(crowd.map((_, i) => i / 1000));
  world.restoreState(empty);
  world.step(DT);
  expect(world.bodies).toEqual([]);
});
