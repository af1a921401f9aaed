import { ContactKind, Motion, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../bindings-ts/api/module/layout.generated.ts';
import {
  addColumn,
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  ids,
  makeWorld,
  position,
  run,
  state,
} from './fixture.js';
import { gridMesh } from './levels.js';
import { expectNoTrace } from './no-trace.js';
import { ofAnotherSimulation } from './saved-bytes.js';

const VERSION_AT = 16;

function open(bytes, options) {
  const world = World.deserialize(bytes, options);
  onTestFinished(() => world.destroy());
  return world;
}

function scene(options) {
  const world = makeWorld(options);
  world.body(gridMesh(4, 10), { motion: Motion.Static });
  const column = addColumn(world, 3, { events: true, tag: 2, userData: 'mine', angularVelocity: [0, 1, 0] });
  world.hinge(column[2], column[1], [0, 2, 0], [0, 1, 0], { max: 1 });
  run(world, 0.2);
  return world;
}

function changed(bytes, at, change) {
  const copy = bytes.slice();
  copy[at] = change(copy[at]);
  return copy;
}

describe('a file', () => {
  test('opens as a world with objects of its own, which outlives the first', () => {
    const world = scene({ subSteps: 6, gravity: [1, -5, 0] });
    const [file, bodies] = [world.serialize(), world.bodies.map(state)];
    run(world, 0.5);
    const hash = world.hash();
    world.destroy();

    const copy = open(file.buffer);
    const [, low, middle, top] = copy.bodies;
    const [hinge] = copy.constraints;
    expect([copy.tick, copy.bodies.map(state), copy.contacts, copy.moved]).toEqual([12, bodies, [], []]);
    expect([low.tag, low.userData, low.shape === top.shape, low.shape.volume()]).toEqual([2, undefined, true, 1]);
    expect([hinge.kind, hinge.a === top, hinge.b === middle]).toEqual(['hinge', true, true]);
    expect(copy.rayCast(0, 9, 0, 0, -9, 0).body).toBe(top);
    run(copy, 0.5);
    expect([copy.hash(), copy.body(low.shape).id]).toEqual([hash, 5]);
  });

  test('of an empty world opens', () => {
    expect(open(makeWorld().serialize()).bodies).toEqual([]);
  });

  test('keeps the pending event of a destroyed body', () => {
    const world = scene();
    world.bodies[1].destroy();
    const copy = open(world.serialize());
    copy.step(DT);
    const [{ kind, a, b }] = copy.contacts;
    expect([kind, ids([a, b]), a.destroyed, b.destroyed]).toEqual([ContactKind.Removed, [1, 2], false, true]);
    expect(copy.contacts[1].a).toBe(b);
  });

  test('chooses neither threads, profiling nor reservations', () => {
    const world = scene({ threads: 2, profile: true, maxBodies: 100000 });
    const file = world.serialize();
    const [plain, asked] = [open(file), open(file, { threads: 2, profile: true, exact: true })];
    for (const each of [world, plain, asked]) run(each, 0.2);
    expect([plain.threads, plain.stats().stepMs, asked.threads]).toEqual([1, 0, world.threads]);
    expect(plain.stats().bytes).toBeLessThan(world.stats().bytes / 10);
    expect([plain.hash(), asked.hash()]).toEqual([world.hash(), world.hash()]);
  });

  test.each(['bytes', 'bodies', 'subSteps'])('opens at its limit of %s, and not below', (name) => {
    const file = scene().serialize();
    const needed = { bytes: file.length, bodies: 4, subSteps: 4 }[name];
    expect(open(file, { limits: { [name]: needed, ticks: 1 } }).bodies).toHaveLength(4);
    const naming = name === 'subSteps' ? 'sub-steps' : name;
    expectRefusal(() => open(file, { limits: { [name]: needed - 1 } }), 'DATA_OVER_LIMIT', naming);
  });

  test('that is too long is refused before it is copied', () => {
    // The module has no room for this many bytes, so a copy would run out of memory.
    const huge = new Uint8Array(2 ** 32 - 1);
    expectRefusal(() => open(huge, { limits: { bytes: 1e6 } }), 'DATA_OVER_LIMIT', 'limits.bytes');
  });

  test.each([
    [{ threads: -1 }, 'INVALID_ARGUMENT', 'threads'],
    [{ exact: 1 }, 'INVALID_ARGUMENT', 'exact'],
    [{ limits: 5 }, 'INVALID_ARGUMENT', 'limits'],
    [{ limits: { bodies: 0 } }, 'INVALID_ARGUMENT', 'limits.bodies'],
    [{ limits: { joints: 1 } }, 'UNKNOWN_OPTION', 'joints'],
    [{ gravity: [0, 0, 0] }, 'UNKNOWN_OPTION', 'gravity'],
    [null, 'INVALID_ARGUMENT', 'options'],
  ])('is not opened with %j', (options, code, naming) => {
    expectRefusal(() => open(makeWorld().serialize(), options), code, naming);
  });
});

describe('data of another simulation id', () => {
  test('opens whole and steps on, unless it must be exact', () => {
    const world = scene();
    const file = ofAnotherSimulation(world.serialize());
    expectRefusal(() => open(file, { exact: true }), 'NOT_EXACT', 'simulation id');
    const copy = open(file);
    expect(copy.diff(world).filter(({ field }) => field !== 'hidden')).toEqual([]);
    for (const each of [world, copy]) run(each, 0.5);
    expectNear(copy.bodies.flatMap(position), world.bodies.flatMap(position), 0.01);
  });

  test("is restored as another world's state is", () => {
    const world = scene();
    const [, low, , top] = world.bodies;
    const [saved, bodies] = [world.saveState(), world.bodies.map(state)];
    top.destroy();
    run(world, 0.1);
    world.restoreState(ofAnotherSimulation(saved));
    expect([world.bodies.map(state), world.bodies[1] === low, top.destroyed]).toEqual([bodies, true, true]);
    expect(world.rayCast(0, 9, 0, 0, -9, 0).body).toBe(world.constraints[0].a);
  });
});

const DAMAGE = [
  ['nothing', () => new Uint8Array(0), 'DATA_CUT_SHORT', 'header'],
  ['half a header', (bytes) => bytes.subarray(0, 16), 'DATA_CUT_SHORT', 'header'],
  ['all but a byte', (bytes) => bytes.subarray(0, -1), 'DATA_CUT_SHORT', 'shorter'],
  ['a wrong bit', (bytes) => changed(bytes, 300, (byte) => byte ^ 4), 'DATA_CORRUPT', 'checksum'],
  ['a later version', (bytes) => changed(bytes, VERSION_AT, () => LIMITS.formatVersion + 1), 'DATA_TOO_NEW', 'version'],
  ['text', () => new TextEncoder().encode('<html>'.repeat(20)), 'NOT_SAVED_DATA', 'Cairn'],
  ['a shape', () => CUBE.serialize(), 'NOT_SAVED_DATA', 'shape'],
  ['a plain array', (bytes) => [...bytes], 'INVALID_ARGUMENT', 'Uint8Array'],
  ['no argument', () => undefined, 'INVALID_ARGUMENT', 'Uint8Array'],
];

describe('refusals', () => {
  test.each(DAMAGE)('%s is neither a state nor a file', (_name, damage, code, naming) => {
    expectRefusal(() => open(damage(scene().serialize())), code, naming);
    expectNoTrace(
      (world, saved) => expectRefusal(() => world.restoreState(damage(saved)), code, naming),
      (world) => {
        const saved = world.saveState();
        world.body(BALL, { position: [5, 5, 5] });
        world.step(DT);
        return saved;
      },
    );
  });

  test('a state and a file are not taken for each other, and a file has no spare room', () => {
    const world = scene();
    expectRefusal(() => open(world.saveState()), 'NOT_SAVED_DATA', 'saved state');
    expectRefusal(() => world.restoreState(world.serialize()), 'NOT_SAVED_DATA', 'serialized world');
    expectRefusal(() => open(Uint8Array.of(...world.serialize(), 0)), 'DATA_CORRUPT', 'longer');
  });

  test('no byte of a state can change unnoticed', () => {
    const world = scene();
    const [saved, hash] = [world.saveState(), world.hash()];
    const accepted = [...saved.keys()].filter((at) => {
      try {
        world.restoreState(changed(saved, at, (byte) => byte ^ (1 << (at % 8))));
        return true;
      } catch (error) {
        return error.name !== 'PhysicsError';
      }
    });
    expect([accepted, world.hash()]).toEqual([[], hash]);
  });

  test('a state with a shape that the world lacks leaves no trace', () => {
    const foreign = scene().saveState();
    expectNoTrace((world) => expectRefusal(() => world.restoreState(foreign), 'MISSING_SHAPE', 'shape'));
  });

  test.each([null, 5, [], new Float32Array(4096), new ArrayBuffer(8)])('a state is not saved into %o', (into) => {
    expectRefusal(() => makeWorld().saveState(into), 'INVALID_ARGUMENT', 'into');
  });

  test.each(['saveState', 'restoreState', 'serialize', 'forgetSaves', 'diff'])(
    '%s is for neither onPreSolve nor a destroyed world',
    (name) => {
      const world = makeWorld();
      addGround(world);
      const body = world.body(CUBE, { position: [0, 0.5, 0], preSolve: true });
      const argument = { restoreState: world.saveState(), diff: makeWorld() }[name];
      world.onPreSolve = () => world[name](argument);
      expectRefusal(() => world.step(DT), 'WORLD_LOCKED', name);
      expect([world.tick, body.destroyed]).toEqual([1, false]);
      world.destroy();
      expectRefusal(() => world[name](argument), 'DESTROYED');
    },
  );
});
