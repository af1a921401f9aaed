import { Replay, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sheet } from '../support/sheet.js';
import { DEFORMABLES, pointsOf } from './deformables.js';
import { addGround, DT, expectNear, expectRefusal, makeWorld, run, settle } from './fixture.js';

/** A hammock that holds a ball and a soft body, and a rope that swings a weight into it. */
function build(world) {
  addGround(world, { events: true });
  const cloth = world.cloth({ ...sheet(4), position: [0, 0.5, 0], events: true });
  const corners = cloth.pin([0, 4, 20, 24]);
  const jelly = DEFORMABLES.softBody(world, { position: [-0.2, 0.75, 0], density: 30, yieldStress: 200 });
  const ball = world.body(Shape.sphere(0.1), { position: [0.25, 0.65, 0.2], mass: 0.5 });
  const rope = world.rope({ from: [0.3, 1.2, -0.2], to: [0.9, 0.8, -0.2], segments: 8 });
  rope.pin(0, { clamp: true });
  rope.attach(8, world.body(Shape.box(0.05, 0.05, 0.05), { position: [0.9, 0.8, -0.2] }));
  return { cloth, corners, jelly, ball, rope };
}

function hashes(world, steps) {
  return Array.from({ length: steps }, () => {
    world.step(DT);
    return `${world.hash()} ${world.contacts.length}`;
  });
}

function opened(bytes, options) {
  const world = World.deserialize(bytes, options);
  onTestFinished(() => world.destroy());
  return world;
}

test.each(['Auto', 'Soft', 'Coupled'])('deformables go on to the bit from a state or a file (%s)', (solver) => {
  const world = makeWorld({ solver: Solver[solver] });
  const { cloth, rope, jelly } = build(world);
  run(world, 0.25);
  cloth.tear(1);
  rope.length = 0.8;
  const [state, file] = [world.saveState(), world.serialize()];
  const expected = hashes(world, 12);
  const points = [cloth, rope, jelly].map(pointsOf);

  for (const part of [cloth, rope, jelly]) part.destroy();
  world.step(DT);
  world.restoreState(state);
  expect(hashes(world, 12)).toEqual(expected);
  expect([cloth, rope, jelly].map(pointsOf)).toEqual(points);

  const twin = makeWorld({ solver: Solver[solver], threads: 2 });
  build(twin);
  twin.restoreState(state);
  expect(hashes(twin, 12)).toEqual(expected);
  expect(hashes(opened(file), 12)).toEqual(expected);
});

test.each(Object.keys(DEFORMABLES))('a sleeping %s is restored asleep, and wakes alike', (kind) => {
  const world = makeWorld();
  addGround(world);
  const made = DEFORMABLES[kind](world);
  made.body.setPosition(0, 0.21, 0);
  settle(world);
  world.body(Shape.sphere(0.1), { position: [0.02, 0.6, 0], mass: 0.2 });
  const [state, copy] = [world.saveState(), opened(world.serialize())];
  expect(copy.activeCount()).toBe(1);
  const expected = hashes(world, 25);
  expect(world.activeCount()).toBe(2);
  expect(hashes(copy, 25)).toEqual(expected);
  world.restoreState(state);
  expect(world.activeCount()).toBe(1);
  expect(hashes(world, 25)).toEqual(expected);
});

test('a state takes about 32 bytes for each point, and a file holds a plain mesh once', () => {
  const world = makeWorld();
  const [emptyState, emptyFile] = [world.saveState().length, world.serialize().length];
  const cloth = world.cloth({ ...sheet(31), rotation: [0.6, 0, -0.8, 0] });
  const state = world.saveState().length - emptyState;
  expect(state / cloth.count).toBeLessThan(35);
  // Each point has a position, and two triangles.
  expect((world.serialize().length - emptyFile - state) / cloth.count).toBeLessThan(36);
  expect(opened(world.serialize()).hash()).toBe(world.hash());
});

test('a file keeps the seams, spare vertices and flat triangles of the drawn mesh', () => {
  const world = makeWorld();
  const { vertices, indices } = sheet(2);
  const loose = [...indices.flatMap((i) => vertices.slice(3 * i, 3 * i + 3)), 3, 4, 5];
  const cloth = world.cloth({ vertices: loose, indices: [...indices.keys(), 0, 0, 1] });
  cloth.tear(2);
  const [copy] = opened(world.serialize()).parts;
  expect(pointsOf(copy)).toEqual(pointsOf(cloth));
  expect(copy.indices()).toEqual(cloth.indices());
});

test('a state does not suit a world whose cloth has another mesh', () => {
  const [world, other] = [makeWorld(), makeWorld()];
  world.cloth(sheet(3));
  other.cloth(sheet(3, 2));
  expectRefusal(() => other.restoreState(world.saveState()), 'MISSING_SHAPE');
});

test('a recording of every call on deformables plays back to the bit', () => {
  const world = makeWorld();
  const recording = world.record({ keyFrameInterval: 4 });
  const { cloth, corners, jelly, rope } = build(world);
  const start = world.saveState();
  const calls = [
    () => corners.setTargets([-0.5, 0.52, -0.5, 0.5, 0.5, -0.5, -0.5, 0.5, 0.5, 0.5, 0.5, 0.5]),
    () => rope.set({ length: 0.8, radius: 0.02 }),
    () => rope.attach(4, cloth.body, { distance: 0.5 }),
    () => cloth.tear(3),
    () => jelly.setPositions(pointsOf(jelly).map((x) => 1.05 * x)),
    () => jelly.body.setEnabled(false),
    () => jelly.body.restoreState(jelly.body.saveState()),
    () => world.stepOnly([rope.body], DT),
    () => rope.cut(2),
    () => cloth.destroy(),
    () => world.restoreState(start),
  ];
  for (const call of calls) {
    call();
    world.step(DT);
  }
  const replay = new Replay(recording.finish(), { threads: 2 });
  onTestFinished(() => replay.destroy());
  expect(replay.verify()).toBe(-1);
  replay.seek(calls.length);
  expect(pointsOf(replay.world.partById(cloth.id))).toEqual(pointsOf(cloth));
});

test('`hash` and `diff` see a cut', () => {
  const [world, other] = [makeWorld(), makeWorld()];
  const ropes = [world, other].map((each) => DEFORMABLES.rope(each));
  expect(world.diff(other)).toEqual([]);
  ropes[0].cut(3);
  expect(world.hash()).not.toBe(other.hash());
  expect(world.diff(other)).toEqual([expect.objectContaining({ subject: 'part', id: ropes[0].id })]);
});

test('a cluster that is large enough for threads to share goes on alike on one and two', () => {
  const world = makeWorld();
  addGround(world);
  world.cloth({ ...sheet(40), position: [0, 0.22, 0] }).pin(0);
  world.body(Shape.sphere(0.1), { position: [0, 0.1, 0] });
  world.step(DT);
  expect(hashes(opened(world.serialize(), { threads: 2 }), 6)).toEqual(hashes(world, 6));
});

describe.each(Object.entries(DEFORMABLES))('a %s as one thing', (_, make) => {
  /** It hangs from a point, and drags on the ground. */
  function hung(world) {
    addGround(world);
    const made = make(world);
    made.body.setPosition(0, 0.25, 0);
    made.pin(0);
    return made;
  }

  test("goes into another world with its body's state", () => {
    const [world, other] = [makeWorld(), makeWorld()];
    other.body(Shape.sphere(1), { position: [50, 1, 0] });
    const [made, twin] = [hung(world), hung(other)];
    run(world, 0.2);
    made.set({ damping: 2 });
    twin.body.restoreState(made.body.saveState());
    for (const each of [world, other]) run(each, 0.2);
    expect([twin.get(), pointsOf(twin)]).toEqual([made.get(), pointsOf(made)]);
    expectRefusal(() => other.bodies[0].restoreState(made.body.saveState()), 'NOT_SAVED_DATA', 'the state of a ');
    expectRefusal(() => twin.body.restoreState(other.bodies[0].saveState()), 'NOT_SAVED_DATA', 'the state of a body');
  });

  test('steps alone as it does with the world', () => {
    const [world, other] = [makeWorld(), makeWorld()];
    const [made, twin] = [hung(world), hung(other)];
    for (let i = 0; i < 20; i++) {
      world.step(DT);
      other.stepOnly([twin.body], DT);
    }
    expect(pointsOf(twin)).toEqual(pointsOf(made));
  });
});

test('a body that is stepped alone is held up by a cloth, which stays as it was', () => {
  const world = makeWorld({ sleeping: false });
  const cloth = world.cloth({ ...sheet(4), position: [0, 0.5, 0], damping: 20 });
  cloth.pin([0, 4, 20, 24]);
  const ball = world.body(Shape.sphere(0.15), { position: [0, 0.65, 0], mass: 0.3 });
  run(world, 1.5);
  const [points, { y }] = [pointsOf(cloth), ball];
  for (let i = 0; i < 30; i++) world.stepOnly([ball], DT);
  expect(pointsOf(cloth)).toEqual(points);
  expectNear(ball.y, y, 0.02);
});

test.each(Object.keys(DEFORMABLES))(
  'a replay seeks to key frames that have a %s which was made while recording',
  (kind) => {
    const world = makeWorld();
    const recording = world.record({ keyFrameInterval: 2 });
    const made = DEFORMABLES[kind](world);
    for (let tick = 0; tick < 200; tick++) world.step(DT);
    const replay = new Replay(recording.finish());
    onTestFinished(() => replay.destroy());
    replay.seek(200);
    expect(pointsOf(replay.world.partById(made.id))).toEqual(pointsOf(made));
  },
);
