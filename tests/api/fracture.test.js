// The arguments and objects of fractures, and how they are saved and recorded.
import { Motion, Replay, Runner, Shape, World } from 'cairn-physics';
import { expect, onTestFinished, test } from 'vitest';
import { addGround, BALL, CUBE, DT, expectRefusal, ids, makeSpace, makeWorld, run } from './fixture.js';
import { list } from './levels.js';

function lasting(owner) {
  onTestFinished(() => owner.destroy());
  return owner;
}

test('bad arguments are refused by name, and change nothing', () => {
  const world = makeWorld();
  const body = world.body(CUBE);
  const joint = world.fixed(body, null);
  const plane = world.body(Shape.plane(), { motion: Motion.Static });
  const crowd = world.body(Shape.compound(list(1025, (i) => ({ shape: BALL, position: [i, 9, 0] }))));
  const hash = world.hash();
  const shared = [{ pieces: 1025 }, { pieces: 1.5 }, { pieces: -1 }, { seed: -1 }, { seed: 0.5 }, { focus: 2 }];
  for (const options of [...shared, { point: [0, Number.NaN, 0] }, { radius: -1 }])
    expectRefusal(() => body.fracture(options), 'INVALID_ARGUMENT', Object.keys(options)[0]);
  for (const options of [...shared, { impulse: 0 }, { impulse: undefined }, { bonded: 'yes' }])
    expectRefusal(() => world.breakable(body, { impulse: 1, ...options }), 'INVALID_ARGUMENT', Object.keys(options)[0]);
  expectRefusal(() => world.breakable(body), 'INVALID_ARGUMENT');
  expectRefusal(() => body.fracture({ count: 3 }), 'UNKNOWN_OPTION', 'count');
  for (const call of [(each) => each.fracture(), (each) => world.breakable(each, { impulse: 1 })]) {
    expectRefusal(() => call(plane), 'WRONG_SHAPE', 'convex');
    expectRefusal(() => call(crowd), 'INVALID_ARGUMENT', '1024');
  }
  expect([world.hash(), body.destroyed, joint.destroyed]).toEqual([hash, false, false]);
});

test('pieces are new dynamic bodies with the options of the whole, which goes with its constraints and parts', () => {
  const world = makeSpace();
  const options = { friction: 0.75, layer: 3, tag: 8, events: true, density: 500 };
  const body = world.body(CUBE, { ...options, motion: Motion.Static, position: [1, 2, 3] });
  const others = [world.fixed(body, null), world.accelerometer(body)];
  const pieces = body.fracture({ pieces: 3 });
  expect(ids(pieces)).toEqual([2, 3, 4]);
  expect(world.bodies.every((each, i) => each === pieces[i])).toBe(true);
  for (const piece of pieces) expect(piece.get()).toMatchObject({ ...options, motion: Motion.Dynamic });
  expect([body, ...others].map(({ destroyed }) => destroyed)).toEqual([true, true, true]);
  expect(body.y).toBe(2);
  expectRefusal(() => body.fracture(), 'DESTROYED');
});

test('a step of only some things breaks nothing, and nor does a disabled breakable', () => {
  const world = makeWorld();
  addGround(world);
  const [alone, spared] = [0, 5].map((x) => world.body(CUBE, { position: [x, 0.6, 0], velocity: [0, -9, 0] }));
  world.breakable(alone, { impulse: 500 });
  world.breakable(spared, { impulse: 500, enabled: false });
  for (let i = 0; i < 20; i++) world.stepOnly([alone], DT);
  run(world, 0.2);
  expect(world.bodies).toHaveLength(3);
});

/** A wall and a jar that break when they are hit, a crate that a call replaces, and a post that calls chip. */
function quarry(options) {
  const world = makeWorld(options);
  addGround(world);
  const wall = world.body(Shape.box(0.5, 1.5, 0.1), { motion: Motion.Static, position: [0, 1.5, 0] });
  world.breakable(wall, { impulse: 60, pieces: 30, bonded: true });
  world.body(BALL, { mass: 90, position: [0, 1, 1.5], velocity: [0, 0, -14], events: true });
  world.breakable(world.body(CUBE, { position: [4, 1, 0], mass: 5, events: true }), { impulse: 5, pieces: 5 });
  world.body(CUBE, { position: [-4, 0.5, 0] });
  world.body(Shape.cylinder(1, 0.3), { motion: Motion.Static, position: [8, 1, 0] });
  return world;
}

function play(world, ticks, afterStep) {
  const hashes = [];
  for (let i = 0; i < ticks; i++) {
    if (world.tick === 8) world.bodyById(5).fracture({ pieces: 6, seed: 2 });
    if (world.tick === 12) world.bodyById(6).fracture({ point: [8, 2, 0], pieces: 8, radius: 0 });
    if (world.tick === 13) world.bodyById(6).fracture({ point: [8, 1, 0], pieces: 0, radius: 0 });
    world.step(DT);
    hashes.push(world.hash());
    afterStep?.();
  }
  return hashes;
}

const contents = (world) => ({
  hash: world.hash(),
  bodies: world.bodies.map(({ id, shape, y }) => [id, shape.volume(), y]),
  parts: world.parts.map(({ id, body, breaks }) => [id, body.id, breaks]),
  fractures: world.fractures.map(({ body, pieces }) => [body.id, ...ids(pieces)]),
});

test('a runner gathers the fractures of all the steps of an update', () => {
  const world = quarry();
  const each = [];
  const runner = new Runner(world, { maxSteps: 30, afterStep: () => each.push(...world.fractures) });
  runner.update(0.5);
  expect(each.length).toBeGreaterThan(1);
  expect(runner.fractures).toEqual(each);
  runner.update(0);
  expect(runner.fractures).toEqual([]);
});

test('fractures roll back and forward, with the same objects, and go on alike from files and on threads', () => {
  const world = quarry();
  const [whole, shapes, early] = [[...world.bodies], world.bodies.map(({ shape }) => shape), world.saveState()];
  const files = [];
  const hashes = play(world, 40, () => world.fractures.length > 0 && files.push(world.serialize()));
  const [pieces, late] = [[...world.bodies], world.saveState()];
  expect(world.parts.length).toBeGreaterThan(2);

  world.restoreState(early);
  expect(world.bodies.every((body, i) => body === whole[i] && body.shape === shapes[i])).toBe(true);
  expect([world.bodies.length, world.parts.length, world.fractures]).toEqual([6, 2, []]);
  expect(play(world, 40)).toEqual(hashes);
  world.restoreState(late);
  expect(world.bodies.every((body, i) => body === pieces[i])).toBe(true);

  expect(play(quarry({ threads: 3 }), 40)).toEqual(hashes);
  expect(files.length).toBeGreaterThan(1);
  for (const file of files) {
    const copy = lasting(World.deserialize(file));
    const { tick } = copy;
    expect(play(copy, 40 - tick)).toEqual(hashes.slice(tick));
  }
});

test('a replay shows every fracture, whichever way it is sought', () => {
  const world = quarry();
  const recording = world.record({ keyFrameInterval: 7 });
  const moments = [contents(world)];
  const early = world.saveState();
  play(world, 25, () => moments.push(contents(world)));
  world.restoreState(early);
  play(world, 15, () => moments.push(contents(world)));

  const replay = lasting(new Replay(recording.finish()));
  for (const tick of [...list(40, (i) => i + 1), 22, 9, 39, 0, 14, 13, 30]) {
    replay.seek(tick);
    expect(contents(replay.world), `${tick}`).toEqual(moments[tick]);
  }
  expect([replay.mismatch, replay.verify()]).toEqual([-1, -1]);
});
