import { Motion, Replay, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sheet } from '../support/sheet.js';
import { pointsOf } from './deformables.js';
import { addGround, DT, expectNear, makeWorld, run, settle, state } from './fixture.js';
import { list } from './levels.js';
import { PARTICLES } from './particles.js';

function addTank(world, half) {
  addGround(world);
  for (const [x, z] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    const position = [x * (half + 0.1), 0.5, z * (half + 0.1)];
    world.body(Shape.box(x ? 0.1 : half, 0.5, z ? 0.1 : half), { position, motion: Motion.Static });
  }
}

/** Water that comes and goes, with a raft that carries a spout of grains, and a cloth. The meter's data lies after theirs. */
function build(world) {
  addTank(world, 0.3);
  const water = world.liquid({ spacing: 0.1 });
  water.fill(Shape.box(0.3, 0.1, 0.3), [0, 0.1, 0]);
  const sand = world.grains({ spacing: 0.08, lifetime: 0.2 });
  const raft = world.body(Shape.box(0.1, 0.03, 0.1), { position: [0.1, 0.26, 0.1], density: 400, preSolve: true });
  const tap = water.emitter({ position: [-0.15, 0.6, -0.15], velocity: [0, -3, 0], radius: 0.1 });
  const chute = sand.emitter({ body: raft, position: [0, 0.2, 0], velocity: [-2, 0, 0] });
  const plug = water.drain({ position: [-0.25, 0, 0.25], halfExtents: [0.1, 0.1, 0.1] });
  world.cloth({ ...sheet(2, 0.25), position: [-0.15, 0.4, -0.15] }).pin([0, 2]);
  const meter = world.accelerometer(raft, { position: [0.01, 0.02, 0.03] });
  return { water, sand, raft, tap, chute, plug, meter };
}

function hashes(world, steps, collisionSteps = 1) {
  return list(steps, () => {
    world.step(DT, collisionSteps);
    return `${world.hash()} ${world.parts.map(({ count }) => count)}`;
  });
}

function opened(bytes, options) {
  const world = World.deserialize(bytes, options);
  onTestFinished(() => world.destroy());
  return world;
}

test.each([
  ['Auto', 1],
  ['Soft', 2],
  ['Coupled', 1],
])('particles go on to the bit from a state or a file (%s, %i collision steps)', (solver, collisionSteps) => {
  const world = makeWorld({ solver: Solver[solver] });
  const { water, sand, tap, chute, plug, meter } = build(world);
  run(world, 0.15);
  const [saved, file, counts, parts] = [world.saveState(), world.serialize(), [water.count, sand.count], world.parts];
  const expected = hashes(world, 8, collisionSteps);
  const points = [water, sand].map(pointsOf);
  expect([plug.count > 0, water.count, sand.count < chute.count]).toEqual([true, 72 + tap.count - plug.count, true]);
  expect(water.count).not.toBe(counts[0]);

  for (const change of [() => 0, () => water.remove(), () => water.destroy(), () => sand.body.destroy()]) {
    change();
    world.step(DT);
    world.restoreState(saved);
    expect([[water.count, sand.count], world.parts.every((part, i) => part === parts[i])]).toEqual([counts, true]);
    expect(hashes(world, 2, collisionSteps)).toEqual(expected.slice(0, 2));
  }
  expect(meter.get().position).toEqual([0.01, 0.02, 0.03]);

  const copy = opened(file, { threads: 2 });
  expect(hashes(copy, 8, collisionSteps)).toEqual(expected);
  expect(copy.parts.slice(0, 2).map(pointsOf)).toEqual(points);
});

test('the world goes on alike from a file that is written after any step', () => {
  const world = makeWorld();
  build(world);
  for (let tick = 0; tick < 16; tick++) {
    const copy = opened(world.serialize());
    expect(hashes(copy, 1)).toEqual(hashes(world, 1));
  }
});

test('particles that are enough for threads to share go on alike on one, two and three', () => {
  const world = makeWorld();
  addTank(world, 0.5);
  world.liquid().fill(Shape.box(0.25, 0.1, 0.4), [-0.25, 0.1, 0]);
  world.grains().fill(Shape.box(0.25, 0.15, 0.4), [0.25, 0.15, 0]);
  world.body(Shape.sphere(0.1), { position: [0, 0.41, 0], velocity: [0, -2, 0] });
  expect(Math.min(...world.parts.map(({ count }) => count))).toBeGreaterThan(512);
  const copies = [2, 3].map((threads) => opened(world.serialize(), { threads }));
  const expected = hashes(world, 3);
  for (const copy of copies) expect(hashes(copy, 3)).toEqual(expected);
});

test('pauses change nothing, and a participant keeps its state while particles come and go', () => {
  const [world, plain] = [makeWorld(), makeWorld()];
  const [{ water, raft }, twin] = [build(world), build(plain)];
  const counts = [];
  world.onPreSolve = () => water.measure();
  const counter = world.participant({
    name: 'counter',
    size: 1,
    step(numbers) {
      numbers[0]++;
      counts.push(water.count);
    },
  });
  for (const each of [world, plain]) hashes(each, 8, 2);
  expect([counter.state[0], new Set(counts).size > 2]).toEqual([16, true]);
  expect([pointsOf(water), state(raft)]).toEqual([pointsOf(twin.water), state(twin.raft)]);
});

test('a recording of every call on particles plays back to the bit, and seeks both ways', () => {
  const world = makeWorld();
  const recording = world.record({ keyFrameInterval: 2 });
  const { water, sand, raft, tap, plug, meter } = build(world);
  const start = world.saveState();
  const calls = [
    () => sand.fill(Shape.sphere(0.1), [0.1, 0.7, 0.1], undefined, { velocity: [0, -1, 0] }),
    () => water.add([0, 0.8, -0.2]),
    () => water.remove(Shape.sphere(0.12), [0.2, 0.1, -0.2]),
    () => water.set({ viscosity: 5, lifetime: 9 }),
    () => tap.set({ radius: 0.15 }),
    () => plug.set({ position: [0.2, 0, 0] }),
    () => water.body.applyImpulse(10, 0, 0),
    () => sand.body.setEnabled(false),
    () => world.stepOnly([raft], DT),
    () => sand.destroy(),
    () => world.restoreState(start),
    () => tap.setEnabled(false),
  ];
  const read = (each) => [pointsOf(each.partById(water.id)), each.partById(meter.id).get(), each.hash()];
  const ticks = calls.map((call) => {
    call();
    world.step(DT);
    return read(world);
  });
  const replay = new Replay(recording.finish(), { threads: 2 });
  onTestFinished(() => replay.destroy());
  for (const tick of [1, 2, 3, 12, 5, 6, 10, 9]) {
    replay.seek(tick);
    expect(read(replay.world)).toEqual(ticks[tick - 1]);
  }
  expect(replay.verify()).toBe(-1);
});

describe.each(Object.entries(PARTICLES))('%s', (kind, make) => {
  function settled() {
    const world = makeWorld();
    addTank(world, 0.15);
    const made = make(world, kind === 'liquid' ? { viscosity: 10 } : {});
    settle(world);
    return { world, made };
  }

  test('is restored asleep, and wakes alike for a body or an emitter', () => {
    const { world, made } = settled();
    const starts = [
      (each) => each.body(Shape.sphere(0.05), { position: [0.02, 0.6, 0], velocity: [0, -2, 0] }),
      (each) => each.parts[0].emitter({ position: [0, 0.6, 0], velocity: [0, -1, 0] }),
    ];
    const [saved, file] = [world.saveState(), world.serialize()];
    for (const start of starts) {
      const copy = opened(file);
      world.restoreState(saved);
      expect([copy.activeCount(), made.body.awake]).toEqual([0, false]);
      for (const each of [world, copy]) start(each);
      expect(hashes(copy, 15)).toEqual(hashes(world, 15));
      expect(made.body.awake).toBe(true);
    }
  });

  test('is enabled just when its body is, and neither moves, ages nor flows until then', () => {
    const world = makeWorld();
    const made = make(world, { enabled: false, lifetime: 5.5 * DT });
    const tap = made.emitter({ position: [2, 0, 0], velocity: [0, -9, 0] });
    for (const [subject, on] of [
      [made.body, true],
      [made.body, false],
      [made, true],
      [made, false],
    ]) {
      subject.setEnabled(on);
      const [[, y], emitted] = [pointsOf(made), tap.count];
      hashes(world, on ? 2 : 9);
      expect([made.enabled, made.body.enabled, pointsOf(made)[1] < y, tap.count > emitted]).toEqual([on, on, on, on]);
      expect(opened(world.serialize()).hash()).toBe(world.hash());
    }
  });

  test('shows in `hash` and `diff` by one particle', () => {
    const [world, other] = [makeWorld(), makeWorld()];
    const made = [world, other].map((each) => make(each));
    expect(world.diff(other)).toEqual([]);
    for (const [i, each] of made.entries()) each.add([0, 1 + i * 1e-5, 0]);
    expect(world.hash()).not.toBe(other.hash());
    expect(world.diff(other)).toContainEqual(expect.objectContaining({ subject: 'part', id: 1 }));
    made[0].add([0, 2, 0]);
    expect(other.diff(world)).toContainEqual(expect.objectContaining({ subject: 'part', id: 1 }));
  });

  test('takes the stated bytes for each particle, in a state that suits any world', () => {
    const [world, other] = [makeWorld(), makeWorld()];
    const made = make(world);
    const before = world.saveState().length;
    const added = made.fill(Shape.sphere(0.3), [0, 2, 0]);
    expect((world.saveState().length - before) / added).toBe(kind === 'liquid' ? 32 : 112);
    other.restoreState(world.saveState());
    expect(hashes(other, 2)).toEqual(hashes(world, 2));
  });

  test('bears up a body that is stepped alone, and stays as it was with its emitters and drains', () => {
    const { world, made } = settled();
    const raft = world.body(Shape.box(0.12, 0.04, 0.12), { position: [0, 0.3, 0], density: 300 });
    run(world, 1);
    const flows = [
      made.emitter({ body: raft, position: [0, 1, 0], velocity: [0, 9, 0] }),
      made.drain({ halfExtents: [1, 1, 1] }),
    ];
    const [points, { y }] = [pointsOf(made), raft];
    for (let i = 0; i < 20; i++) world.stepOnly([raft], DT);
    expect([pointsOf(made), flows.map(({ count }) => count)]).toEqual([points, [0, 0]]);
    expectNear(raft.y, y, 0.03);
    expect(y).toBeGreaterThan(0.12);
  });

  test('leaves alone a character that is stepped between its puddles', () => {
    const [world, dry] = [makeWorld(), makeWorld()];
    const walkers = [world, dry].map((each) => {
      addGround(each);
      return each.character();
    });
    const made = make(world, {}, [3, 0.12, 3]);
    made.add([-3, 0.05, -3]);
    made.emitter({ body: walkers[0].body, position: [0, 3, 0], velocity: [0, 9, 0] }).setEnabled(false);
    for (const walker of walkers) {
      walker.world.step(DT);
      walker.move(1, 0);
      for (let i = 0; i < 10; i++) walker.world.stepOnly([walker], DT);
    }
    expect(state(walkers[0].body)).toEqual(state(walkers[1].body));
    expect(hashes(opened(world.serialize()), 3)).toEqual(hashes(world, 3));
  });
});
