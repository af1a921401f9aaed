import { Body, ContactKind, Motion, Motor, Runner, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addColumn,
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  ids,
  kinds,
  makeSpace,
  makeWorld,
  position,
  record,
  run,
  settle,
  state,
  UNDAMPED,
} from './fixture.js';
import { join, KINDS } from './joint-kinds.js';
import { list } from './levels.js';

/** Objects are compared by identity: `toEqual` would take a twin from another timeline. */
function expectSameObjects(actual, expected) {
  expect(ids(actual)).toEqual(ids(expected));
  expect(actual.filter((object, i) => object !== expected[i])).toEqual([]);
}

function tumble(options) {
  const world = makeWorld(options);
  addGround(world);
  for (let i = 0; i < 150; i++) {
    const place = [(i % 5) * 1.1, 1 + Math.floor(i / 25) * 1.2, (Math.floor(i / 5) % 5) * 1.1 + i / 500];
    world.body(i % 2 ? BALL : CUBE, { position: place, angularVelocity: [1, 0, 2], events: true });
  }
  return world;
}

const hashes = (world, steps) =>
  list(steps, () => {
    world.step(DT);
    return `${world.hash()} ${kinds(world.contacts)}`;
  });

function restingCrate() {
  const world = makeWorld();
  const ground = addGround(world);
  const crate = world.body(CUBE, { position: [0, 0.5, 0], events: true, userData: 'crate' });
  run(world, 0.2);
  return { world, ground, crate };
}

describe('a state', () => {
  test('kept from the start resets the world', () => {
    const world = tumble();
    const start = world.saveState();
    const first = hashes(world, 50);
    world.restoreState(start);
    expect([world.tick, world.contacts, world.slept, world.broken]).toEqual([0, [], [], []]);
    expect(hashes(world, 50)).toEqual(first);
  });

  test('saved in mid-impact goes on alike on any number of threads', async () => {
    const world = tumble();
    run(world, 0.7);
    const saved = world.saveState();
    const expected = hashes(world, 20);
    for (const threads of [2, 3]) {
      const other = tumble({ threads });
      await other.ready;
      const before = other.threads;
      other.restoreState(saved);
      expect([other.threads, hashes(other, 20)]).toEqual([before, expected]);
    }
  });

  test('is written into an array that is large enough, and only there', () => {
    const { world } = restingCrate();
    const exact = world.saveState();
    const arena = new Uint8Array(3 * exact.length).fill(7);
    const slot = arena.subarray(3, 3 + 2 * exact.length);
    expect(world.saveState(slot)).toBe(slot);
    expect(slot.slice(0, exact.length)).toEqual(exact);
    expect(new Set([...arena.subarray(0, 3), ...arena.subarray(3 + exact.length)])).toEqual(new Set([7]));

    const small = new Uint8Array(exact.length - 1);
    const grown = world.saveState(small);
    expect([grown.length > exact.length, small.some(Boolean)]).toEqual([true, false]);
    const hash = world.hash();
    for (const bytes of [slot, grown, exact.buffer, Buffer.from(exact)]) {
      world.step(DT);
      world.restoreState(bytes);
      expect(world.hash()).toBe(hash);
    }
  });

  test('is whole after memory has grown', () => {
    const world = tumble();
    const first = world.saveState();
    makeWorld({ maxBodies: 500000 });
    expect(Buffer.compare(world.saveState(), first)).toBe(0);
  });

  test('holds settings, tags and filters', () => {
    const { world, ground, crate } = restingCrate();
    crate.tag = 4;
    const saved = world.saveState();
    crate.set({ tag: 5, userData: 'changed', mass: 3 });
    world.setGravity(0, 1, 0);
    world.setLayersCollide(0, 0, false);
    world.setBodiesCollide(ground, crate, false);
    world.restoreState(saved);
    run(world, 1);
    expect([crate.tag, crate.userData, crate.mass()]).toEqual([4, 'changed', 1000]);
    expectNear(crate.y, 0.5, 1e-3);
  });

  test('holds a force until the step that it is for', () => {
    const world = makeSpace();
    const body = world.body(BALL, { mass: 2, ...UNDAMPED });
    body.applyForce(120, 0, 0);
    const saved = world.saveState();
    run(world, 0.5);
    world.restoreState(saved);
    run(world, 0.5);
    expectNear(body.vx, 60 * DT, 1e-6);
  });

  test('holds sleep, and what a sleeper rests on', () => {
    const world = makeWorld();
    addGround(world);
    const column = addColumn(world, 3);
    settle(world);
    const saved = world.saveState();
    column[2].applyImpulse(5000, 0, 0);
    run(world, 0.5);
    world.restoreState(saved);
    world.step(DT);
    expect([world.activeCount(), world.moved]).toEqual([0, []]);
    column[0].destroy();
    run(world, 2);
    expectNear(column[2].y, 1.5, 0.01);
  });

  test('is seen at once by queries, and `moved` has just the bodies that it put elsewhere', () => {
    const world = makeSpace();
    const [still, shifted, lost] = [0, 5, 10].map((x) => world.body(BALL, { position: [x, 0, 0] }));
    const saved = world.saveState();
    shifted.setPosition(50, 0, 0);
    lost.destroy();
    world.body(BALL, { position: [20, 0, 0] });
    world.step(DT);
    world.restoreState(saved);
    expectSameObjects(world.moved, [shifted, lost]);
    expectSameObjects(
      world.rayCastAll(-5, 0, 0, 100, 0, 0).map((hit) => hit.body),
      [still, shifted, lost],
    );
  });
});

describe('objects', () => {
  test.each([
    ['the array itself', (saved) => saved],
    ['a copy', (saved) => saved.slice()],
  ])('that were destroyed work again, from %s', (_name, pass) => {
    const world = makeWorld();
    const bodies = KINDS.map((kind, i) => world.body(CUBE, { position: [3 * i, 0, 0], userData: kind }));
    const joints = KINDS.map((kind, i) => join(kind, bodies[i], null, { userData: i }));
    const axis = joints[0].axis('angleX');
    const batch = world.batch(bodies);
    const saved = world.saveState();
    const poses = batch.readPoses([]);
    for (const body of bodies) body.destroy();
    run(world, 0.1);
    expect([world.bodies, world.constraints, batch.readPoses([])]).toEqual([[], [], []]);

    world.restoreState(pass(saved));
    expectSameObjects(world.bodies, bodies);
    expectSameObjects(world.constraints, joints);
    expectSameObjects(bodies[2].constraints, [joints[2]]);
    expect([bodies.map((body) => body.userData), joints[3].userData, batch.readPoses([])]).toEqual([KINDS, 3, poses]);
    expect([world.bodyById(1) === bodies[0], world.constraintById(1) === joints[0]]).toEqual([true, true]);
    axis.motor(Motor.Velocity, 2);
    run(world, 0.5);
    expectNear([axis.speed(), bodies[0].wx], [2, 2], 1e-3);
  });

  test('come back in the order of their ids', () => {
    const world = makeSpace();
    const bodies = list(100, (i) => world.body(BALL, { position: [2 * i, 0, 0] }));
    const saved = world.saveState();
    for (const body of bodies.slice(0, 70)) body.destroy();
    run(world, 0.1);
    world.restoreState(saved);
    expectSameObjects(world.bodies, bodies);
  });

  test('made after the save are destroyed with their last values, and never stand for the next owner of their id', () => {
    const world = makeSpace();
    const saved = world.saveState();
    const late = world.body(BALL, { position: [1, 2, 3], velocity: [4, 0, 0], tag: 8, motion: Motion.Kinematic });
    const joint = world.fixed(late, null);
    const batch = world.batch([late]);
    const last = state(late);
    world.restoreState(saved);

    const next = world.body(CUBE, { position: [9, 9, 9] });
    const nextJoint = world.ball(next, null, [9, 9, 9]);
    expect([next.id, nextJoint.id]).toEqual([late.id, joint.id]);
    expect([late.destroyed, joint.destroyed, late.tag, late.motion]).toEqual([true, true, 8, Motion.Kinematic]);
    expect([state(late), batch.readPoses([])]).toEqual([last, []]);
    expectRefusal(() => late.setPosition(0, 0, 0), 'DESTROYED');
    expectRefusal(() => joint.setEnabled(false), 'DESTROYED');
    late.destroy();
    joint.destroy();
    run(world, 0.1);
    expectSameObjects([...world.bodies, ...world.constraints], [next, nextJoint]);
  });

  test('of two timelines that share their ids each come back with their own state', () => {
    const world = makeSpace();
    const fork = world.saveState();
    const timelines = [BALL, CUBE].map((shape, x) => {
      world.restoreState(fork);
      const body = world.body(shape, { position: [x, 0, 0] });
      return { x, body, joint: world.fixed(body, null), batch: world.batch([body]), saved: world.saveState() };
    });
    for (const i of [0, 1, 1, 0, 1]) {
      const [{ x, body, joint, batch, saved }, other] = [timelines[i], timelines[1 - i]];
      world.restoreState(saved);
      run(world, 0.05);
      expectSameObjects([...world.bodies, ...world.constraints], [body, joint]);
      expect([body.x, batch.readPoses([])[0], other.batch.readPoses([])]).toEqual([x, x, []]);
      expect([other.body.destroyed, other.joint.destroyed]).toEqual([true, true]);
    }
  });

  test('and their lists are left alone by a restore that neither adds nor takes any', () => {
    const { world } = restingCrate();
    const { bodies } = world;
    const saved = world.saveState();
    world.step(DT);
    world.restoreState(saved);
    expect(world.bodies).toBe(bodies);
  });

  test("from another world's state are the live ones with those ids, or else new", () => {
    const [server, client] = [restingCrate(), restingCrate()];
    const guest = server.world.body(CUBE, { position: [4, 3, 0], tag: 6, userData: 'guest' });
    server.world.ball(guest, server.crate, [2, 2, 0], { axis: [0, 1, 0] });
    server.world.ball(guest, null, [4, 5, 0]);
    const mistaken = client.world.fixed(client.crate, null);
    client.world.restoreState(server.world.saveState());

    const [, crate, copy] = client.world.bodies;
    const [coned, plain] = client.world.constraints;
    expect([crate === client.crate, copy.shape === CUBE, copy.world === client.world]).toEqual([true, true, true]);
    expect([position(copy), copy.tag, copy.userData]).toEqual([[4, 3, 0], 6, undefined]);
    expect([mistaken.destroyed, coned.kind, plain.b]).toEqual([true, 'ball', null]);
    expectSameObjects([coned.a, coned.b], [copy, crate]);
    coned.set({ swing: 0.3 });
    expectRefusal(() => plain.set({ swing: 0.3 }), 'INVALID_ARGUMENT', 'axis');
  });
});

describe('shapes', () => {
  test('come back as the same objects, even released ones', () => {
    const world = makeSpace();
    const shapes = [Shape.box(1, 2, 3), Shape.box(1, 1, 2)];
    const [lost, changed] = shapes.map((shape, i) => world.body(shape, { position: [9 * i, 0, 0] }));
    for (const shape of shapes) shape.release();
    const saved = world.saveState();
    for (let round = 0; round < 2; round++) {
      lost.destroy();
      changed.setShape(BALL);
      expectRefusal(() => shapes[0].volume(), 'DESTROYED');
      world.restoreState(saved);
      expect([lost.shape === shapes[0], changed.shape === shapes[1]]).toEqual([true, true]);
      expectNear([lost.shape.volume(), changed.shape.volume(), changed.mass() / 1000], [48, 16, 16], 1e-4);
    }
  });

  test('that only a state needs are kept until forgetSaves', () => {
    const { world, crate } = restingCrate();
    const withCrate = world.saveState();
    crate.destroy();
    const without = world.saveState();
    world.forgetSaves();
    expectRefusal(() => world.restoreState(withCrate), 'MISSING_SHAPE', 'shape');
    world.restoreState(without);

    world.body(Shape.box(0.5, 0.5, 0.5));
    world.restoreState(withCrate);
    expect([crate.destroyed, crate.shape === CUBE]).toEqual([false, true]);
  });
});

describe('events', () => {
  test('that have gone out are not repeated, and are ended once', () => {
    const { world, crate } = restingCrate();
    const saved = world.saveState();
    crate.destroy();
    expect(kinds(record(world, 0.1))).toEqual([ContactKind.Removed]);
    world.restoreState(saved);
    expect(record(world, 0.1)).toEqual([]);
    crate.setPosition(0, 9, 0);
    expect(kinds(record(world, 0.1))).toEqual([ContactKind.Removed]);
  });

  test.each([
    ['the array itself', (saved) => saved],
    ['a copy', (saved) => saved.slice()],
  ])('that are pending name the destroyed body, from %s', (_name, pass) => {
    const { world, crate } = restingCrate();
    crate.destroy();
    const saved = world.saveState();
    for (const steps of [0, 1, 5]) {
      run(world, steps * DT);
      world.restoreState(pass(saved));
      const [event, ...rest] = record(world, 0.1);
      expect([event.kind, event.b === crate, crate.destroyed, rest]).toEqual([ContactKind.Removed, true, true, []]);
      world.restoreState(pass(saved));
    }
  });

  test('that are pending name the body of their own timeline', () => {
    const world = makeWorld();
    addGround(world);
    const fork = world.saveState();
    const timelines = list(2, () => {
      world.restoreState(fork);
      const crate = world.body(CUBE, { position: [0, 0.5, 0], events: true });
      run(world, 0.1);
      crate.destroy();
      return { crate, saved: world.saveState() };
    });
    for (const { crate, saved } of [...timelines, ...timelines]) {
      world.restoreState(saved);
      world.step(DT);
      expect(world.contacts[0].b).toBe(crate);
    }
  });

  test('that are pending name a destroyed body even in a world that never had it', () => {
    const { world, crate } = restingCrate();
    crate.destroy();
    const other = makeWorld();
    addGround(other);
    other.restoreState(world.saveState());
    other.step(DT);
    const [{ kind, b }] = other.contacts;
    expect(b).toBeInstanceOf(Body);
    expect([kind, b.id, b.destroyed, b.world === other, b.qw]).toEqual([ContactKind.Removed, crate.id, true, true, 1]);
    expect([other.bodyById(b.id), other.bodies.length]).toEqual([null, 1]);
  });

  test('of breaking are undone, and happen again', () => {
    const world = makeWorld();
    const joint = world.fixed(world.body(CUBE), null, { breakForce: 100 });
    const saved = world.saveState();
    for (let round = 0; round < 2; round++) {
      world.step(DT);
      expectSameObjects(world.broken, [joint]);
      world.restoreState(saved);
      expect([world.broken, joint.broken, joint.enabled]).toEqual([[], false, true]);
    }
  });
});

test.each(['between updates', 'beforeStep', 'afterStep'])('a runner lists a sleeper that is restored %s', (when) => {
  const { world, crate } = restingCrate();
  settle(world);
  const saved = world.saveState();
  crate.setPosition(5, 0.5, 0);
  settle(world);
  const restore = () => world.restoreState(saved);
  const runner = new Runner(world, when === 'between updates' ? {} : { [when]: restore });
  if (when === 'between updates') restore();
  runner.update(DT);
  expectSameObjects(runner.moved, [crate]);
  runner.update(DT);
  expect(runner.moved).toEqual([]);
});
