import { Constraint, Motion, Motor, Runner, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  BALL,
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  G,
  ids,
  makeSpace,
  makeWorld,
  position,
  run,
  settle,
  state,
} from './fixture.js';
import { join, KINDS } from './joint-kinds.js';
import { length, rotate, triples, turn } from './maths.js';

const { Position, Velocity } = Motor;

/** A 2 kg ball that a constraint holds below a static cube. */
function hang(kind, options, world = makeWorld()) {
  const post = world.body(CUBE, { motion: Motion.Static });
  const load = world.body(BALL, { position: [0, -3, 0], mass: 2 });
  return { world, post, load, joint: join(kind, load, post, options) };
}

describe.each(KINDS)('a %s', (kind) => {
  test('knows its bodies, and is listed by them and by its world', () => {
    const { world, post, load, joint } = hang(kind, { userData: 'mine' });
    const second = join(kind, load, null);
    expect(joint).toBeInstanceOf(Constraint);
    expect(joint).toMatchObject({ id: 1, kind, userData: 'mine', enabled: true, broken: false, destroyed: false });
    expect([joint.a === load, joint.b === post, joint.world === world, second.b]).toEqual([true, true, true, null]);
    expect([world, load, post].map((owner) => ids(owner.constraints))).toEqual([[1, 2], [1, 2], [1]]);
    expect(world.constraintById(2)).toBe(second);
    expect([world.constraintById(0), world.constraintById(3), world.constraintById(1.5)]).toEqual([null, null, null]);
    expect(world.stats().constraints).toBe(2);
  });

  test.each(
    Object.entries({
      itself: ({ joint }) => joint.destroy(),
      a: ({ load }) => load.destroy(),
      b: ({ post }) => post.destroy(),
      'its world': ({ world }) => world.destroy(),
    }),
  )('ends with %s, and keeps its last fields', (_, destroy) => {
    const scene = hang(kind, { userData: 7 });
    const { world, load, post, joint } = scene;
    const axis = joint.axis('distance');
    settle(world);
    const listed = world.constraints;
    destroy(scene);
    joint.destroy();
    expect(joint).toMatchObject({ id: 1, kind, userData: 7, enabled: true, broken: false, destroyed: true });
    expect([listed, world.constraints, load.constraints, post.constraints].map(ids)).toEqual([[1], [], [], []]);
    expectRefusal(() => joint.value(), 'DESTROYED', 'constraint 1');
    expectRefusal(() => axis.value(), 'DESTROYED', 'constraint 1');
    if (world.destroyed) return;
    run(world, 1);
    expect([world.constraintById(1), world.stats().constraints]).toEqual([null, 0]);
    if (!load.destroyed) expect(load.y).toBeLessThan(-7);
    expect(join(kind, world.body(BALL), null).id).toBe(2);
  });

  test('holds only while it is enabled', () => {
    const { world, load, joint } = hang(kind, { enabled: false });
    world.step(DT);
    expect(joint.enabled).toBe(false);
    expectNear(load.vy, -G * DT, 1e-3);
    joint.setEnabled(true);
    settle(world);
    expectNear(load.y, -3, 0.1);
    joint.set({ enabled: false });
    run(world, 1);
    expect(load.y).toBeLessThan(-7);
  });

  test('breaks once, keeps the force that broke it, and can be mended', () => {
    const { world, load, joint } = hang(kind, { breakForce: G });
    for (let i = 0; i < 60 && !joint.broken; i++) world.step(DT);
    const { broken } = world;
    expect([ids(broken), joint.enabled, joint.destroyed, ids(world.constraints)]).toEqual([[1], false, false, [1]]);
    const force = joint.force();
    expect(length(force)).toBeGreaterThan(G);
    run(world, 0.2, () => expect(world.broken).toEqual([]));
    expect([ids(broken), joint.broken, joint.force()]).toEqual([[1], true, force]);

    joint.set({ breakForce: 0 });
    expect(joint.broken).toBe(true);
    joint.setEnabled(true);
    expect([joint.broken, joint.enabled]).toEqual([false, true]);
    settle(world);
    expectNear(load.y, -3, 0.1);
  });

  test('is unchanged by a step of no length', () => {
    const { world, load, joint } = hang(kind);
    const observe = () => [world.hash(), state(load), joint.force(), joint.torque(), joint.value(), joint.speed()];
    for (let round = 0; round < 3; round++) {
      const before = observe();
      world.step(0);
      expect(observe()).toEqual(before);
      expect(before.slice(1).flat().every(Number.isFinite)).toBe(true);
      world.step(DT);
    }
  });

  test('stops its bodies from colliding, unless asked or out of action', () => {
    const world = makeSpace();
    const post = world.body(CUBE, { motion: Motion.Static });
    const load = world.body(BALL, { position: [0, 0.95, 0] });
    const touches = () => {
      load.set({ position: [0, 0.95, 0], velocity: [0, 0, 0] });
      world.step(DT);
      return load.touching().length > 0;
    };
    const joint = join(kind, load, post);
    const seen = [touches()];
    for (const options of [{ collide: true }, { collide: false }, { enabled: false }, { enabled: true }]) {
      joint.set(options);
      seen.push(touches());
    }
    joint.destroy();
    seen.push(touches());
    join(kind, load, post, { collide: true });
    expect([...seen, touches()]).toEqual([false, true, false, true, false, true, true]);
  });

  test('lets its body sleep through changes that change nothing', () => {
    const { world, load, joint } = hang(kind);
    load.setRotation(...turn([1, 0, 0], 0.3));
    joint.destroy();
    const turned = join(kind, load, null);
    settle(world);
    turned.set({ userData: 1, collide: false });
    turned.setEnabled(true);
    expect([load.awake, turned.userData]).toEqual([false, 1]);
    expectNear(turned.force(), [0, 2 * G, 0], 0.2);
  });
});

test('bodies collide again only when the last constraint between them is gone', () => {
  const world = makeSpace();
  const [a, b] = [0.9, 0].map((y) => world.body(BALL, { position: [0, y, 0] }));
  const touching = [join('ball', a, b), join('fixed', a, b)].map((joint) => {
    joint.destroy();
    world.step(DT);
    return a.touching().length;
  });
  expect(touching).toEqual([0, 1]);
});

test('a constraint leaves a pair that was told not to collide as it was', () => {
  const world = makeSpace();
  const [a, b] = [0.9, 0].map((y) => world.body(BALL, { position: [0, y, 0] }));
  world.setBodiesCollide(a, b, false);
  join('ball', a, b).destroy();
  world.step(DT);
  expect(a.touching()).toEqual([]);
});

test('a body takes all of its many constraints with it, and no others', () => {
  const world = makeWorld();
  const hub = world.body(CUBE);
  const spokes = Array.from({ length: 100 }, (_, i) => world.body(BALL, { position: [2 + 2 * i, 0, 0] }));
  for (const [i, spoke] of spokes.entries()) {
    world.fixed(...(i % 2 ? [hub, spoke] : [spoke, hub]));
    world.fixed(spoke, null);
  }
  run(world, 0.1);
  expect(ids(hub.constraints)).toEqual(spokes.map((_, i) => 2 * i + 1));
  hub.destroy();
  run(world, 0.1);
  expect(ids(world.constraints)).toEqual(spokes.map((_, i) => 2 * i + 2));
  expect(world.stats().constraints).toBe(100);
});

describe('broken', () => {
  test.each(['joint', 'load', 'world'])('still names a constraint after its %s is destroyed', (victim) => {
    const scene = hang('fixed', { breakForce: 1 });
    scene.world.step(DT);
    scene[victim].destroy();
    expect(scene.world.broken).toHaveLength(1);
    expect(scene.world.broken[0]).toBe(scene.joint);
    expect(scene.joint).toMatchObject({ broken: true, enabled: false, destroyed: true });
  });

  test('is oldest first, lasts through a step of no length, and covers every collision step', () => {
    const world = makeWorld();
    for (const [i, breakForce] of [1, 1e9, 1e-50].entries()) {
      world.fixed(world.body(BALL, { position: [2 * i, 0, 0] }), null, { breakForce });
    }
    world.step(DT, 3);
    world.step(0);
    expect(ids(world.broken)).toEqual([1, 3]);
  });

  test('follows breakTorque apart from breakForce', () => {
    const world = makeWorld();
    for (const [i, arm] of [0, 1].entries()) {
      const load = world.body(BALL, { position: [0, 0, 2 * i], mass: 1 });
      world.fixed(load, null, { point: [arm, 0, 2 * i], breakTorque: G / 2 });
    }
    run(world, 0.5);
    expect(world.constraints.map((joint) => joint.broken)).toEqual([false, true]);
  });

  test('of a runner gathers all the steps of an update', () => {
    const runner = new Runner(hang('fixed', { breakForce: 1 }).world);
    runner.update(3 * DT);
    expect(ids(runner.broken)).toEqual([1]);
    runner.update(DT);
    expect(runner.broken).toEqual([]);
  });
});

test.each([
  ['hinge', 'motor', [Velocity, 1]],
  ['slider', 'motor', [Position, 1]],
  ['hinge', 'setLimits', [0.5, 1]],
  ['distance', 'setLimits', [0, 3]],
  ['wheel', 'steer', [0.5]],
  ['drive', 'setTargetPosition', [1, 0, 0]],
  ['drive', 'setTargetRotation', turn([1, 2, 3], 1)],
  ['drive', 'setTargetVelocity', [1, 0, 0]],
  ['drive', 'setTargetAngularVelocity', [1, 0, 0]],
  ['sixDof', 'set', [{ y: 'free' }]],
  ['fixed', 'set', [{ frequency: 1 }]],
  ['ball', 'setEnabled', [false]],
])('%s.%s wakes the body and moves it, and does not wake it a second time', (kind, method, values) => {
  const { world, load, joint } = hang(kind);
  settle(world);
  const before = state(load);
  joint[method](...values);
  expect(load.awake).toBe(true);
  run(world, 0.2);
  expect(Math.max(...state(load).map((value, i) => Math.abs(value - before[i])))).toBeGreaterThan(0.01);
  load.sleep();
  joint[method](...values);
  expect(load.awake).toBe(false);
});

test('a target rotation is not rounded again by changes that change nothing', () => {
  const { load, joint } = hang('drive');
  const woken = [];
  for (let i = 0; i < 200; i++) {
    joint.setTargetRotation(Math.sin(i), 2, i / 7, 1);
    load.sleep();
    joint.setEnabled(true);
    if (load.awake) woken.push(i);
  }
  expect(woken).toEqual([]);
});

test('a slow motor keeps its body awake until it is turned off', () => {
  const { world, load, joint } = hang('hinge');
  joint.motor(Velocity, 0.001);
  run(world, 2);
  expect(load.awake).toBe(true);
  joint.motor(Motor.Off, 0);
  settle(world);
});

test('joined bodies sleep and wake together', () => {
  const world = makeWorld({ gravity: [0, 0, 0] });
  const [a, b, other] = [0, 3, 6].map((x) => world.body(BALL, { position: [x, 0, 0] }));
  world.fixed(a, b);
  settle(world);
  b.wake();
  expect([a.awake, b.awake, other.awake]).toEqual([true, true, false]);
});

test('anchors follow their bodies, far from the origin, and fill any output', () => {
  const world = makeSpace();
  const [a, b] = [1e8, 1e8 + 4].map((x) => world.body(BALL, { position: [x, 0, 0] }));
  const rod = world.distance(a, b, [1e8 + 0.25, 0, 0], [1e8 + 4, 1, 0]);
  expect([rod.anchorA(), rod.anchorB()]).toEqual([
    [1e8 + 0.25, 0, 0],
    [1e8 + 4, 1, 0],
  ]);
  const rotation = turn([1, 2, 3], 1);
  a.setTransform(0, 0, 0, ...rotation);
  const out = new Float64Array(3);
  expect(rod.anchorA(out)).toBe(out);
  expectNear(out, rotate(rotation, [0.25, 0, 0]), 1e-6);
  for (const method of ['force', 'torque']) expect(rod[method]([9, 9, 9, 9])).toEqual([0, 0, 0, 9]);
});

test('an anchor stays put when its body gets another centre of mass or shape', () => {
  const { world, load, joint } = hang('ball');
  load.set({ centerOfMass: [0, -0.3, 0] });
  run(world, 0.5);
  expectNear(position(load), [0, -3, 0], 1e-3);
  load.set({ centerOfMass: null });
  load.setShape(Shape.compound([{ shape: BALL, position: [0, -1, 0] }]));
  run(world, 0.5);
  expectNear([...joint.anchorA(), ...position(load)], [0, -3, 0, 0, -3, 0], 1e-3);
});

test('axes that a kind cannot set can still be read, under either of their names', () => {
  const world = makeSpace();
  const body = world.body(BALL);
  const joint = join('wheel', body, null);
  body.set({ position: [2, -3, 6], rotation: turn([1, 0, 0], 0.5), velocity: [1, 2, 3], angularVelocity: [4, 0, 0] });
  const values = {
    x: 2,
    y: -3,
    z: 6,
    suspension: -3,
    distance: 7,
    radiusX: Math.hypot(3, 6),
    radiusY: Math.hypot(2, 6),
    radiusZ: Math.hypot(2, 3),
    angleX: 0.5,
    twist: 0.5,
    spin: 0.5,
    angle: 0.5,
    coneY: 0.5,
    coneZ: 0.5,
    angleY: 0,
    angleZ: 0,
    coneX: 0,
    swing: 0,
    steering: 0,
  };
  expectNear(
    Object.keys(values).map((name) => joint.axis(name).value()),
    Object.values(values),
    1e-4,
  );
  expectNear(
    ['x', 'y', 'z', 'twist'].map((name) => joint.axis(name).speed()),
    [1, 2, 3, 4],
    1e-4,
  );
  expectNear([joint.value(), joint.speed(), joint.axis('distance').speed()], [0.5, 4, 2], 1e-4);
  expect(joint.axis('x')).toBe(joint.axis('x'));
});

test('debug lines draw constraints when asked, at their anchors', () => {
  const { world, joint } = hang('distance');
  expect(world.debugLines({ shapes: false }).vertices).toHaveLength(0);
  const ends = () => triples(world.debugLines({ shapes: false, constraints: true }).vertices);
  expect(ends()).toEqual(expect.arrayContaining([joint.anchorA(), joint.anchorB()]));
  joint.setEnabled(false);
  expect(ends()).toEqual([]);
});

test('a world lets go of destroyed constraints once their step is past', async () => {
  const { world, load } = hang('ball');
  const gone = Array.from({ length: 100 }, () => new WeakRef(world.fixed(load, null)));
  for (const joint of gone) joint.deref().destroy();
  run(world, 2 * DT);
  await new Promise((resolve) => setTimeout(resolve));
  globalThis.gc();
  expect(gone.filter((joint) => joint.deref()).length).toBeLessThan(10);
});
