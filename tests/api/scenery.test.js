// Hashes, saves, restores and recordings pass over static bodies that have not changed, and must miss no change.
import { Motion, Replay, Shape, World } from 'cairn-physics';
import { expect, onTestFinished, test } from 'vitest';
import { BALL, CUBE, collectGarbage, DT, expectRefusal, ids, makeWorld } from './fixture.js';
import { list } from './levels.js';
import { addFloors, dice, isRigid, preSolve, randomCall, randomCallOn, someOptions } from './random-calls.js';
import { CALL, callsOf, tampered } from './recording-bytes.js';
import { ofAnotherSimulation, reseal, sectionsOf } from './saved-bytes.js';

const PEBBLE = Shape.box(0.15, 0.1, 0.15);
const STATIC = { motion: Motion.Static };
const TAGGED = 7;

function lasting(thing) {
  onTestFinished(() => thing.destroy());
  return thing;
}

const lengthOf = (state) => Buffer.from(state.buffer, state.byteOffset).readUInt32LE(28);
const sameBytes = (reused, fresh) => Buffer.from(fresh).equals(reused.subarray(0, lengthOf(reused)));
const addPebble = (world, roll) =>
  world.body(PEBBLE, { ...STATIC, position: [roll.between(-5, 5), 0, roll.between(-5, 5)] });

/** A row of static cubes, with a ball on the first. */
function makeLevel(count) {
  const world = makeWorld();
  const cubes = list(count, (i) => world.body(CUBE, { ...STATIC, position: [2 * i, 0, 0] }));
  const ball = world.body(BALL, { position: [0, 1, 0] });
  world.step(DT);
  return { world, cubes, ball };
}

/** A world that hashes every body anew. */
function hashFromScratch(world) {
  const copy = World.deserialize(world.serialize());
  const hash = copy.hash();
  copy.destroy();
  return hash;
}

function change(world, roll, seed) {
  const others = world.bodies.slice(6).filter(isRigid);
  const pebbles = others.filter((body) => body.motion === Motion.Static);
  const share = roll.between(0, 1);
  if (share < 0.03 || pebbles.length === 0) list(roll.pick([1, 1, 70]), () => addPebble(world, roll));
  else if (share < 0.04) for (const body of pebbles.splice(roll.between(0, pebbles.length), 70)) body.destroy();
  else if (share < 0.08) roll.pick(pebbles).tag = roll.between(0, 9);
  else if (share < 0.12) roll.pick(others).set({ ...someOptions(roll), ...STATIC });
  else if (share < 0.35) randomCallOn(roll.pick(pebbles), roll.pick(others), roll);
  else randomCall(world, seed, [...others.filter((body) => body.motion !== Motion.Static), roll.pick(pebbles)]);
}

function beginRun(seed) {
  const [world, roll] = [makeWorld(), dice(seed)];
  world.onPreSolve = preSolve;
  addFloors(world);
  list(roll.pick([70, 200, 300]), () => addPebble(world, roll));
  return { world, roll };
}

test.each(list(10, (i) => i + 1))('no random change is missed, with seed %i', (seed) => {
  const { world, roll } = beginRun(seed);
  // It takes the same calls, but only ever restores whole states.
  const { world: twin } = beginRun(seed);
  const recording = world.record({ keyFrameInterval: 40 });
  const ring = list(4, () => ({}));
  let inBlocks = 0;
  for (let call = 0; call < 500; call++) {
    const label = `call ${call}`;
    const slot = roll.pick(ring);
    if (roll.chance(0.08) && slot.state) {
      world.restoreState(slot.state);
      twin.restoreState(slot.twinState.slice());
      expect(world.hash(), label).toBe(slot.hash);
      expect(ids(world.moved), label).toEqual(ids(twin.moved));
      expect(world.bodies.length, label).toBe(slot.bodies.length);
      expect(
        world.bodies.every((body, i) => body === slot.bodies[i]),
        label,
      ).toBe(true);
    } else {
      for (const each of [world, twin]) change(each, dice(7919 * (1000 * seed + call)), 1000 * seed + call);
    }
    // Changes must also be able to pile up unseen.
    if (roll.chance(0.3)) continue;
    expect([world.hash(), twin.hash()], label).toEqual(list(2, () => hashFromScratch(world)));
    if (roll.chance(0.5)) continue;
    const state = world.saveState(slot.state);
    expect(sameBytes(state, world.saveState()), label).toBe(true);
    Object.assign(slot, { state, twinState: twin.saveState(), hash: world.hash(), bodies: [...world.bodies] });
    inBlocks += 'SCEN' in sectionsOf(state);
  }
  expect(inBlocks).toBeGreaterThan(10);

  const replay = lasting(new Replay(recording.finish()));
  for (const tick of [replay.length >> 1, 1, replay.length]) replay.seek(tick);
  expect([replay.mismatch, replay.world.hash(), replay.verify()]).toEqual([-1, world.hash(), -1]);
});

/** The bytes of the block that has the cube with this id. */
function blockOf(state, id) {
  const { data } = sectionsOf(state).SCEN;
  let block = data.subarray(24);
  for (let i = 0; i < id >> 6; i++) block = block.subarray(lengthOf(block));
  return block.subarray(0, lengthOf(block));
}

test('a save writes only the blocks that have changed, even when a body has left one', () => {
  const { world, cubes } = makeLevel(300);
  const state = world.saveState();
  blockOf(state, 200)[1000] ^= 1;
  cubes[70].tag = TAGGED;
  cubes[71].destroy();
  world.step(DT);
  expect(world.saveState(state)).toBe(state);
  blockOf(state, 200)[1000] ^= 1;
  expect(sameBytes(state, world.saveState())).toBe(true);
});

test('a save writes all of an array that has been refilled', () => {
  const [{ world }, other] = [makeLevel(300), makeLevel(300)];
  other.cubes[100].tag = TAGGED;
  const state = world.saveState(new Uint8Array(200_000));
  const refills = [
    () => state.fill(0),
    () => state.fill(255, 0, 5000),
    () => other.world.saveState(state),
    () => state.set(other.world.saveState()),
    () => state.set(other.world.saveState().subarray(0, 30_000)),
  ];
  for (const refill of refills) {
    refill();
    expect(sameBytes(world.saveState(state), world.saveState())).toBe(true);
  }
});

test('any damage to a copy of a state is refused, and changes nothing', () => {
  const { world, cubes } = makeLevel(130);
  const state = world.saveState();
  cubes[5].destroy();
  const hash = world.hash();
  const { data } = sectionsOf(state).SCEN;
  const ends = list(100, (i) => [data.byteOffset + i, data.byteOffset + data.length - 1 - i]).flat();
  for (const at of [...ends, ...list(state.length / 53, (i) => 32 + 53 * i)].filter((at) => at < state.length))
    expectRefusal(() => world.restoreState(state.with(at, state[at] ^ 16)), 'DATA_CORRUPT');
  expect(world.hash()).toBe(hash);
});

test("damage to a block of the world's own array is harmless until it is needed, and then refused", () => {
  const { world, cubes } = makeLevel(300);
  const [state, hash] = [world.saveState(), world.hash()];
  blockOf(state, 200)[1000] ^= 1;
  cubes[70].tag = TAGGED;
  world.restoreState(state);
  expect(world.hash()).toBe(hash);

  cubes[200].tag = TAGGED;
  const changed = world.hash();
  expectRefusal(() => world.restoreState(state), 'DATA_CORRUPT', 'block');
  expect(world.hash()).toBe(changed);
  cubes[200].tag = 0;
  expect(sameBytes(world.saveState(state), world.saveState())).toBe(true);
});

test('a sound block from another state is refused', () => {
  const { world, cubes } = makeLevel(300);
  const state = world.saveState();
  cubes[200].tag = TAGGED;
  blockOf(state, 200).set(blockOf(world.saveState(), 200));
  expectRefusal(() => world.restoreState(state), 'DATA_CORRUPT', 'another state');
});

test('a state cannot take back the ids of static bodies that stay', () => {
  const world = makeWorld();
  list(100, (i) => world.body(CUBE, { ...STATIC, position: [2 * i, 0, 0] }));
  world.step(DT);
  const state = world.saveState();
  sectionsOf(state).WRLD.data.writeUInt32LE(99, 68);
  expectRefusal(() => world.restoreState(reseal(state)), 'DATA_CORRUPT', 'ids');
});

test('another world takes the state, under this simulation id or another', () => {
  const { world, cubes, ball } = makeLevel(200);
  cubes[150].tag = TAGGED;
  const state = world.saveState();
  const other = makeLevel(70).world;
  other.restoreState(state);
  expect(other.diff(world)).toEqual([]);
  const foreign = makeLevel(300).world;
  foreign.restoreState(ofAnotherSimulation(state));
  expect(foreign.bodies.map(({ id, x, tag }) => [id, x, tag])).toEqual(
    world.bodies.map(({ id, x, tag }) => [id, x, tag]),
  );
  for (let i = 0; i < 30; i++) foreign.step(DT);
  expect(foreign.bodyById(ball.id).y).toBeCloseTo(1, 2);
});

test('a reused array holds the objects and shapes of its state, after few changes or many', async () => {
  const { world } = makeLevel(100);
  let state = world.saveState(new Uint8Array(1e6));
  for (const count of [1, 1500]) {
    const first = world.bodies.length;
    list(count, (i) => {
      const shape = Shape.sphere(1 + i);
      world.body(shape, { ...STATIC, position: [0, -1e4, 0] }).userData = i;
      shape.release();
    });
    world.step(DT);
    state = world.saveState(state);
    while (world.bodies.length > first) world.bodies.at(-1).destroy();
    list(3, () => world.step(DT));
    await collectGarbage();
    world.restoreState(state);
    expect(world.bodies.slice(first).map((body) => body.userData)).toEqual(list(count, (i) => i));
  }
});

function recordRollbacks(count) {
  const { world, cubes } = makeLevel(count);
  const recording = world.record({ keyFrameInterval: 0 });
  const state = world.saveState();
  for (const cube of [undefined, cubes[100], undefined]) {
    cube?.destroy();
    world.step(DT);
    if (cube) world.saveState(state);
    world.restoreState(state);
  }
  return recording.finish();
}

test('a recorded rollback takes room for what changed', () => {
  const sizes = (bytes) => callsOf(bytes).flatMap(({ kind, data }) => (kind === CALL.restore ? [data.length] : []));
  const [small, large] = [200, 5000].map((count) => sizes(recordRollbacks(count)));
  expect([large[0], large[2]]).toEqual([small[0], small[2]].map((size) => expect.closeTo(size, -2)));
  expect(large[0]).toBeLessThan(2000);
  // One block, and an entry for each.
  expect(large[1]).toBeLessThan(22_000);
  expect(lasting(new Replay(recordRollbacks(200))).verify()).toBe(-1);
});

test('a recorded rollback that does not fit is refused', () => {
  const bytes = recordRollbacks(200);
  const damages = [
    (data) => data.writeUInt32LE(1e9, 0),
    (data) => data.writeUInt32LE(1e9, 4),
    (data) => data.fill(1, data.length - 9),
  ];
  for (const damage of damages) {
    const damaged = tampered(bytes, CALL.restore, 2, ({ data }) => damage(data));
    expectRefusal(() => lasting(new Replay(damaged)).verify(), 'DATA_CORRUPT');
  }
});
