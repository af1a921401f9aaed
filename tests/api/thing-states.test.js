// What the state of one thing holds, what it leaves alone, and what is refused.
import { ContactKind, Motion, Motor, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { NOT_FLAGS } from './bad-values.js';
import {
  addColumn,
  addGround,
  BALL,
  CUBE,
  DT,
  expectRefusal,
  ids,
  kinds,
  makeWorld,
  record,
  run,
  seededRandom,
  settle,
  state,
} from './fixture.js';
import { gridMesh } from './levels.js';
import { expectNoTrace } from './no-trace.js';
import { TAIL } from './random-calls.js';
import { addStrangers, carry, MAKERS, statesOf } from './things.js';

const KINDS = ['box', 'character', 'car', 'driven ragdoll'];

function begin(kind, seed) {
  const world = makeWorld();
  if (seed > 1) addStrangers(world);
  addGround(world);
  const made = MAKERS[kind](world, seededRandom(seed));
  made.drive(0);
  run(world, 0.7);
  return { world, thing: made.things[0], ...made };
}

describe.each(KINDS)('the state of a %s', (kind) => {
  test('is saved without a change to the world, and takes it back in its own', () => {
    const made = begin(kind, 1);
    const { world, thing } = made;
    const hash = world.hash();
    const saved = thing.saveState();
    expect(world.hash()).toBe(hash);
    run(world, 0.5);
    const ahead = statesOf(made);
    thing.restoreState(saved);
    run(world, 0.5);
    expect(statesOf(made)).toEqual(ahead);
  });

  test('leaves tags, userData and the tick', () => {
    const [ours, theirs] = [begin(kind, 1), begin(kind, 2)];
    Object.assign(ours.thing, { tag: 1, userData: 'ours' });
    Object.assign(theirs.thing, { tag: 2, userData: 'theirs' });
    ours.world.step(DT);
    carry(ours, theirs);
    expect([theirs.thing.tag, theirs.thing.userData, theirs.world.tick]).toEqual([2, 'theirs', 42]);
    expect(statesOf(theirs)).toEqual(statesOf(ours));
  });

  test('brings its switch', () => {
    const [ours, theirs] = [begin(kind, 1), begin(kind, 2)];
    for (const on of [false, true]) {
      ours.thing.setEnabled(on);
      carry(ours, theirs);
      for (const { world } of [ours, theirs]) run(world, 0.1);
      expect([theirs.thing.enabled, statesOf(theirs)]).toEqual([on, statesOf(ours)]);
    }
  });

  test('reuses an array that is large enough, and is read with spare room, at an offset or as a buffer', () => {
    const [ours, theirs] = [begin(kind, 1), begin(kind, 2)];
    const exact = ours.thing.saveState();
    const roomy = new Uint8Array(exact.length + 101).fill(7).subarray(1);
    expect(ours.thing.saveState(roomy)).toBe(roomy);
    const grown = ours.thing.saveState(new Uint8Array(8));
    expect(grown.subarray(0, exact.length)).toEqual(exact);
    expect(ours.thing.saveState(undefined, { contacts: false }).length).toBeLessThan(exact.length);
    for (const bytes of [roomy, grown, exact.buffer]) {
      theirs.world.step(DT);
      theirs.thing.restoreState(bytes);
      expect(statesOf(theirs)).toEqual(statesOf(ours));
    }
  });

  test('is refused by other kinds, and so are bad bytes and arguments, with no trace', () => {
    const saved = begin(kind, 1).thing.saveState();
    const strangers = KINDS.filter((other) => other !== kind).map((other) => begin(other, 1).thing.saveState());
    const refuse = (world, { things: [thing] }) => {
      for (const bytes of [...strangers, world.saveState(), CUBE.serialize(), new Uint8Array(64)])
        expectRefusal(() => thing.restoreState(bytes), 'NOT_SAVED_DATA', 'restoreState');
      expectRefusal(() => world.restoreState(saved), 'NOT_SAVED_DATA');
      expectRefusal(() => thing.restoreState(saved.subarray(0, -9)), 'DATA_CUT_SHORT');
      for (let at = 40; at < saved.length; at += 97)
        expectRefusal(() => thing.restoreState(saved.with(at, saved[at] ^ 1)), 'DATA_CORRUPT');
      for (const bad of [undefined, null, 5, 'state', [...saved], new Float32Array(9)]) {
        expectRefusal(() => thing.restoreState(bad), 'INVALID_ARGUMENT', 'state');
        if (bad !== undefined) expectRefusal(() => thing.saveState(bad), 'INVALID_ARGUMENT', 'into');
      }
      for (const contacts of NOT_FLAGS)
        expectRefusal(() => thing.saveState(undefined, { contacts }), 'INVALID_ARGUMENT', 'contacts');
      expectRefusal(() => thing.saveState(undefined, { caches: true }), 'UNKNOWN_OPTION', 'caches');
    };
    expectNoTrace(refuse, (world) => MAKERS[kind](world, () => 4));
  });

  test('is refused in mid-step, and once it is destroyed', () => {
    const { world, thing } = begin(kind, 1);
    const saved = thing.saveState();
    world.body(BALL, { position: [50, 0.5, 0], preSolve: true });
    const calls = [() => thing.saveState(), () => thing.restoreState(saved)];
    for (const call of calls) {
      world.onPreSolve = call;
      expectRefusal(() => world.step(DT), 'WORLD_LOCKED');
    }
    thing.destroy();
    for (const call of calls) expectRefusal(call, 'DESTROYED');
  });
});

test('a thing that is built otherwise refuses the state, with no trace', () => {
  const wheels = [-1, 0, 1].map((z) => ({ position: [0, -0.5, z] }));
  const other = makeWorld();
  const states = [
    other.vehicle(other.body(CUBE), { wheels }),
    other.ragdoll({ bones: TAIL }),
    other.ragdoll({ height: 1 }),
  ];
  const [trike, tail, child] = states.map((thing) => thing.saveState());
  const prepare = (world) => [
    world.vehicle(world.body(CUBE, { position: [9, 1, 0] })),
    world.ragdoll({ position: [-9, 0, 0] }),
    world.body(gridMesh(2, 1), { motion: Motion.Static, position: [0, 0, 30] }),
  ];
  expectNoTrace((_, [car, ragdoll, mesh]) => {
    expectRefusal(() => car.restoreState(trike), 'NOT_SAVED_DATA', 'wheels');
    expectRefusal(() => ragdoll.restoreState(tail), 'NOT_SAVED_DATA', 'bodies');
    expectRefusal(() => ragdoll.restoreState(child), 'NOT_SAVED_DATA', 'shapes');
    expectRefusal(() => mesh.restoreState(other.bodies[0].saveState()), 'WRONG_SHAPE', 'motion');
  }, prepare);
});

describe("a body's state", () => {
  test('brings options and pending loads, but no shape or options for events', () => {
    const options = {
      mass: 3,
      friction: 0.9,
      gravityFactor: 0,
      layer: 2,
      linearDamping: 0,
      lockRotation: [true, false, false],
    };
    const original = makeWorld().body(CUBE, { ...options, persistedEvents: true, preSolve: true });
    const copy = makeWorld().body(BALL, { motion: Motion.Static, events: true });
    original.applyForce(180, 0, 0);
    copy.restoreState(original.saveState());
    expect(copy.get()).toMatchObject({ ...options, events: true, persistedEvents: false, preSolve: false });
    copy.world.step(DT);
    expect([copy.motion, copy.shape, copy.vx]).toEqual([Motion.Dynamic, BALL, expect.closeTo(1, 5)]);
  });

  test('brings the settings of like constraints, and leaves unlike ones alone', () => {
    const [original, like, unlike] = ['hinge', 'hinge', 'slider'].map((kind) => {
      const body = makeWorld().body(CUBE);
      return body.world[kind](body, null, [0, 0, 0], [1, 0, 0]);
    });
    original.motor(Motor.Velocity, 8, 1e5);
    run(original.world, 1);
    const before = unlike.get();
    for (const { a } of [like, unlike]) a.restoreState(original.a.saveState());
    expect([like.get(), like.value(), unlike.get()]).toEqual([original.get(), original.value(), before]);
    expect(like.value()).toBeGreaterThan(7);
  });

  test('is seen by queries at once, even if it sleeps', () => {
    const [original, copy] = [0, 9].map((x) => {
      const world = makeWorld();
      addGround(world);
      const body = world.body(CUBE, { position: [x, 0.5, 0] });
      settle(world);
      world.step(DT);
      return body;
    });
    const { world } = copy;
    copy.restoreState(original.saveState());
    expect([0, 9].map((x) => ids(world.overlapPoint(x, 0.5, 0)))).toEqual([[copy.id], []]);
    expect(copy.awake).toBe(false);
  });

  test('wakes what rested on it, and leaves other sleepers', () => {
    const world = makeWorld();
    addGround(world);
    const [lower, upper] = addColumn(world, 2);
    const bystander = world.body(CUBE, { position: [5, 0.5, 0] });
    const elsewhere = makeWorld().body(CUBE, { position: [-5, 0.5, 0] });
    settle(world);
    const before = state(bystander);
    lower.restoreState(elsewhere.saveState());
    expect(bystander.awake).toBe(false);
    run(world, 1);
    expect([upper.y, state(bystander)]).toEqual([expect.closeTo(0.5, 2), before]);
  });

  test('gives events only for contacts that begin or end by it', () => {
    const world = makeWorld({ sleeping: false });
    addGround(world);
    const body = world.body(Shape.box(1, 0.5, 1), { position: [0, 0.8, 0], events: true });
    const aloft = body.saveState();
    run(world, 1);
    const resting = body.saveState();
    const after = (saved) => {
      body.restoreState(saved);
      return kinds(record(world, 2 * DT));
    };
    expect([resting, aloft, resting].map(after)).toEqual([[], [ContactKind.Removed], [ContactKind.Added]]);
  });
});

describe.each(['box', 'compound', 'character', 'limp ragdoll'])('a %s that arrives asleep', (kind) => {
  const PAD = Shape.box(9, 0.5, 9);

  /** It has come to rest on one of two pads. `open` holds the touches that events have begun and not ended. */
  function restOn(pad) {
    const world = makeWorld();
    const pads = [0, 1].map((i) => world.body(PAD, { motion: Motion.Static, position: [30 * i, -0.5, 0] }));
    const made = MAKERS[kind](world, seededRandom(1));
    for (const body of made.bodies) body.set({ position: [body.x + 30 * pad, body.y, body.z], events: true });
    const open = new Set();
    function step() {
      world.step(DT);
      for (const { a, b, kind } of world.contacts) {
        expect(open.has(`${a.id} ${b.id}`)).toBe(kind === ContactKind.Removed);
        open[kind === ContactKind.Added ? 'add' : 'delete'](`${a.id} ${b.id}`);
      }
      return world.contacts.length;
    }
    while (world.activeCount() > 0 && world.tick < 1200) step();
    const onPad = (i) => [...open].filter((key) => key.startsWith(`${pads[i].id} `)).length;
    return { world, step, onPad, ...made };
  }

  test('reports at the next step what it has left and what it touches, once, and sleeps on', () => {
    const [ours, theirs] = [restOn(1), restOn(0)];
    carry(ours, theirs);
    const saved = theirs.world.saveState();
    const count = theirs.step();
    const bearing = theirs.bodies.filter((body) =>
      body.touching().some((touch) => touch.other(body).motion === Motion.Static && touch.impulse > 0),
    );
    expect([theirs.onPad(0), theirs.world.activeCount(), theirs.step()]).toEqual([0, 0, 0]);
    expect(theirs.onPad(1)).toBeGreaterThanOrEqual(Math.max(bearing.length, 1));

    theirs.world.restoreState(saved);
    theirs.world.step(DT);
    expect(theirs.world.contacts).toHaveLength(count);
  });

  test('reports nothing if it is back where it was by then', () => {
    const [ours, theirs] = [restOn(1), restOn(0)];
    const own = theirs.things[0].saveState();
    carry(ours, theirs);
    theirs.things[0].restoreState(own);
    expect(theirs.step()).toBe(0);
  });
});
