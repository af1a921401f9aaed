import { ContactKind, Motion, Solver, World } from 'cairn-physics';
import { expect, onTestFinished, test } from 'vitest';
import { DEFORMABLES } from './deformables.js';
import { BALL, ids, makeWorld, seededRandom, state } from './fixture.js';
import { list } from './levels.js';
import { addEveryShape, addFloors, isRigid, preSolve, randomCall } from './random-calls.js';

const SEEDS = 12;
const CALLS = 300;

const describeContact = ({ a, b, ...rest }) => [a.id, a.destroyed, b.id, b.destroyed, rest];
const describeHit = (hit) => hit && { ...hit, body: hit.body.id };

/** All that can be read of a world between steps. */
function observe(world) {
  return JSON.stringify({
    hash: world.hash(),
    tick: world.tick,
    active: world.activeCount(),
    bodies: world.bodies.map((body) => [body.id, state(body), body.awake, body.tag, body.mass(), body.shape.volume()]),
    blended: world.batch(world.bodies).readPoses([], 0.25),
    touching: world.bodies.map((body) => body.touching().map(describeContact)),
    joints: world.constraints.map((each) => [each.id, each.kind, each.a.id, each.b?.id, each.broken, each.value()]),
    loads: world.constraints.map((each) => [each.force(), each.torque(), ids(each.a.constraints)]),
    parts: world.parts.map((each) => [each.id, each.kind, each.tag, each.enabled, each.body?.id, each.tension]),
    rays: list(5, (i) => world.rayCastAll(i - 2, 5, 2 - i, 0.5, -7, 0.3, { sensors: true }).map(describeHit)),
    sweep: describeHit(world.shapeCast(BALL, [-6, 1, 0], [0, 0, 0, 1], 12, 0, 0)),
    inBox: ids(world.overlapBounds([-2, 0.2, -2], [2, 3, 2])),
  });
}

function reports(world) {
  return JSON.stringify([world.contacts.map(describeContact), ids(world.moved), ids(world.slept), ids(world.broken)]);
}

/** Makes a call, and gives what it reported if it was a step. */
function play(world, seed) {
  const { tick } = world;
  randomCall(world, seed);
  return world.tick === tick ? 'null' : reports(world);
}

function expectSame(actual, expected, message) {
  if (actual !== expected) expect(JSON.parse(actual), message).toEqual(JSON.parse(expected));
}

function begin(options) {
  const world = makeWorld(options);
  world.onPreSolve = preSolve;
  return world;
}

function unbrokenRun(seed, options) {
  const world = begin(options);
  addFloors(world);
  const seen = new Set();
  const moments = list(CALLS, (call) => {
    const before = observe(world);
    const reported = play(world, 1000 * seed + call);
    for (const { kind, sensor } of world.contacts) seen.add(sensor ? 'sensor' : kind);
    if (world.slept.length > 0) seen.add('slept');
    if (world.broken.length > 0) seen.add('broken');
    for (const { kind } of world.constraints) seen.add(kind);
    return { before, reported };
  });
  return { moments, seen };
}

const shapesOf = (world) => world.bodies.map(({ shape }) => shape);

/** A state only names its shapes, and another world has never had those that fractures and deformables made. */
function lendShapes(world, shapes) {
  for (const shape of shapes.filter((each) => isRigid({ shape: each })))
    world.body(shape, { motion: Motion.Static, enabled: false });
  for (const make of Object.values(DEFORMABLES)) make(world, { enabled: false });
}

/** Each may change the world that a run goes on in, and how far it has got. */
const INTERRUPTIONS = {
  save(run, random) {
    const place = Math.floor(random() * 4);
    const { world, call } = run;
    const bytes = world.saveState(run.saves[place]?.bytes);
    run.saves[place] = {
      bytes,
      call,
      world,
      shapes: shapesOf(world),
      objects: [...world.bodies, ...world.constraints],
    };
  },

  'another timeline'(run, random) {
    const { world } = run;
    const bytes = world.saveState();
    const objects = [...world.bodies, ...world.constraints];
    const strays = new Set();
    for (let i = 0; i < 12; i++) {
      randomCall(world, Math.floor(random() * 1e9));
      for (const object of [...world.bodies, ...world.constraints]) strays.add(object);
    }
    world.restoreState(random() < 0.5 ? bytes : bytes.slice());
    expectObjects(world, objects);
    for (const object of objects) strays.delete(object);
    run.strays.push(...strays);
  },

  'an earlier or later save'(run, random) {
    const saved = run.saves[Math.floor(random() * 4)];
    if (saved === undefined || run.call - saved.call > 40) return;
    if (saved.world !== run.world) lendShapes(run.world, saved.shapes);
    run.world.restoreState(saved.bytes);
    run.call = saved.call;
    if (saved.world === run.world) expectObjects(run.world, saved.objects);
  },

  'another world'(run) {
    lendShapes(run.spare, shapesOf(run.world));
    run.spare.restoreState(run.world.saveState());
    [run.world, run.spare] = [run.spare, run.world];
  },

  'a file'(run, random) {
    const world = World.deserialize(run.world.serialize(), { threads: random() < 0.3 ? 2 : 1, exact: true });
    onTestFinished(() => world.destroy());
    world.onPreSolve = preSolve;
    const bytes = world.saveState();
    addEveryShape(world);
    world.saveState();
    world.restoreState(bytes);
    run.world = world;
  },
};

function expectObjects(world, objects) {
  const present = [...world.bodies, ...world.constraints];
  expect(present.length === objects.length && present.every((object, i) => object === objects[i])).toBe(true);
}

const seenInAll = new Set();

test.each(list(SEEDS, (i) => i + 1))('an interrupted run matches the unbroken one, seed %i', (seed) => {
  const solver = seed % 4 < 2 ? Solver.Soft : Solver.Coupled;
  const options = { solver, sleepTime: 0.1, sleepSpeed: 0.3, subSteps: 2 + (seed % 3) };
  const { moments, seen } = unbrokenRun(seed, options);
  for (const each of seen) seenInAll.add(each);

  const run = { world: begin(options), spare: begin({ gravity: [1, 2, 3] }), call: 0, saves: [], strays: [] };
  const start = run.world.saveState();
  for (const world of [run.world, run.spare]) {
    addEveryShape(world);
    world.saveState();
  }
  run.world.restoreState(start);
  addFloors(run.world);

  const random = seededRandom(seed);
  const ways = Object.keys(INTERRUPTIONS);
  for (let turn = 0; run.call < CALLS; turn++) {
    const way = turn < 2 * CALLS && random() < 0.3 ? ways[Math.floor(random() * ways.length)] : undefined;
    INTERRUPTIONS[way]?.(run, random);
    const { before, reported } = moments[run.call];
    expectSame(observe(run.world), before, `before call ${run.call}, after ${way ?? 'the last'}`);
    expectSame(play(run.world, 1000 * seed + run.call), reported, `from call ${run.call}`);
    run.call++;
  }
  expect(run.strays.filter((object) => !object.destroyed)).toEqual([]);
});

test('those runs had every kind of event and joint', () => {
  const events = [...Object.values(ContactKind), 'sensor', 'slept', 'broken'];
  const joints = ['hinge', 'slider', 'fixed', 'ball', 'distance', 'wheel', 'sixDof', 'drive', 'gear', 'pulley', 'path'];
  expect(seenInAll).toEqual(new Set([...events, ...joints]));
});
