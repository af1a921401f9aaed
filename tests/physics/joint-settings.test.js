// Every kind of joint, made in the places and between the bodies that trouble solvers.
import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  DT,
  expectNear,
  G,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  seededRandom,
  settle,
  spin,
  state,
  velocity,
} from '../api/fixture.js';
import { add, angleBetween, compose, inverse, length, rotate, scale, subtract, turn } from '../api/maths.js';
import { addWeight, expectWithin, gap, ORIGIN, periodOf, pointOf, trace, X, Y, Z } from './joints.js';
import { range, STATIC } from './levels.js';

const KINEMATIC = { motion: Motion.Kinematic };
const FLAT = { lockPosition: [false, false, true], lockRotation: [true, true, false] };
const FROZEN = { lockPosition: [true, true, true], lockRotation: [true, true, true] };
const BRICK = Shape.box(0.4, 0.2, 0.3);

function frameAt(body, point) {
  const back = inverse(rotation(body));
  return { position: rotate(back, subtract(point, position(body))), rotation: back };
}

// Each joins at a point and keeps its anchors together. `unit` is the length of a metre.
const KINDS = Object.entries({
  hinge: (world, a, b, point) => world.hinge(a, b, point, Z, { min: -0.5, max: 0.5 }),
  slider: (world, a, b, point) => world.slider(a, b, point, Y, { min: 0, max: 0 }),
  fixed: (world, a, b, point) => world.fixed(a, b, { point }),
  ball: (world, a, b, point) => world.ball(a, b, point, { axis: X, swing: 0.5, twistMin: -0.2, twistMax: 0.2 }),
  distance: (world, a, b, point, unit = 1) => world.distance(a, b, point, add(point, [0, 0.5 * unit, 0])),
  wheel: (world, a, b, point) => world.wheel(a, b, point, Y, Z, { suspension: 'locked' }),
  sixDof: (world, a, b, point) =>
    world.sixDof(a, b, frameAt(a, point), frameAt(b, point), { distance: 'locked', angle: { max: 0.5 } }),
  drive: (world, a, b) => world.drive(a, b, { spring: { frequency: 30 } }),
});

describe.each(KINDS)('a %s', (kind, join) => {
  const stretch = (joint) => Math.abs(gap(joint) - (kind === 'distance' ? 0.5 : 0));

  /** A brick that is joined to a static one, and falls. */
  function bracket({ at = ORIGIN, unit = 1, ...options } = {}, worldOptions = {}) {
    const world = makeWorld({ lengthUnit: unit, ...worldOptions });
    const shape = Shape.scaled(BRICK, unit, unit, unit);
    const b = world.body(shape, { ...STATIC, position: at, rotation: turn([1, 1, 0], 2) });
    const a = world.body(shape, {
      position: add(at, scale([1.2, 0, 0.2], unit)),
      rotation: turn([1, 2, 3], 1),
      ...options,
    });
    return { world, a, b, joint: join(world, a, b, add(at, [0.6 * unit, 0, 0]), unit) };
  }

  test('made between bodies at any rotation moves neither', () => {
    const random = seededRandom(5);
    const randoms = (count) => range(count).map(() => 2 * random() - 1);
    const rotations = [[0, 0, 0, -1], [1, 0, 0, 0], [0, 1, 0, 0], ...range(20).map(() => randoms(4))];
    for (const [i, start] of rotations.entries()) {
      const world = makeSpace();
      const a = world.body(BRICK, { position: randoms(3), rotation: start, centerOfMass: scale(randoms(3), 0.2) });
      const b = world.body(BRICK, { position: randoms(3), rotation: rotations.at(i - 1) });
      const before = [...state(a), ...state(b)];
      join(world, a, b, randoms(3));
      run(world, 0.5);
      expectNear([...state(a), ...state(b)], before, 1e-3);
    }
  });

  test.each([
    ['at x = 1e7', { at: [1e7, 0, -1e7] }, 1e-3],
    ['in centimetres', { unit: 100 }, 2e-3],
    ['with a mass of a gram', { mass: 1e-3 }, 2e-3],
    ['with a mass of a thousand tonnes', { mass: 1e6 }, 2e-3],
  ])('moves the same %s', (_name, options, tolerance) => {
    const [plain, other] = [bracket(), bracket(options)];
    for (const { world } of [plain, other]) run(world, 1.5);
    const offset = scale(subtract(position(other.a), position(other.b)), 1 / (options.unit ?? 1));
    expectNear([...offset, ...rotation(other.a)], [...position(plain.a), ...rotation(plain.a)], tolerance);
    expect(stretch(plain.joint)).toBeLessThan(2e-3);
  });

  test('is unchanged by steps of no length, and survives tiny and uneven ones', () => {
    const [plain, paused] = [bracket(), bracket()];
    for (let i = 0; i < 30; i++) {
      paused.world.step(0);
      for (const { world } of [plain, paused]) world.step(DT);
    }
    paused.world.step(0);
    expect([paused.world.hash(), paused.joint.force()]).toEqual([plain.world.hash(), plain.joint.force()]);
    for (let i = 0; i < 100; i++) {
      paused.world.step([1e-9, DT, 1e-4, 1 / 30][i % 4]);
      expect(stretch(paused.joint)).toBeLessThan(5e-3);
      expect(length(velocity(paused.a))).toBeLessThan(6);
      expect(length(paused.joint.force())).toBeLessThan(Infinity);
    }
  });

  // A drive is a spring, which is meant to pull harder from further away.
  test.each(kind === 'drive' ? [] : [0.5, 5, 100])(
    'pulls together anchors that are %d m apart, and flings nothing',
    (apart) => {
      const world = makeSpace();
      const [a, b] = [0, 1].map((x) => world.body(BRICK, { position: [x, 0, 0] }));
      const joint = join(world, a, b, [0.5, 0, 0]);
      a.setTransform(-0.6 * apart, 0.8 * apart, 0, ...turn([1, 2, 3], 2.5));
      run(world, 3);
      expect(stretch(joint)).toBeLessThan(2e-3);
      // Less than a fall of a metre would give.
      for (const body of [a, b]) expect(length(velocity(body))).toBeLessThan(4);
    },
  );

  test.each([
    ['static bodies', STATIC, STATIC],
    ['a kinematic and a static body', { ...KINEMATIC, velocity: X }, STATIC],
    ['kinematic bodies', { ...KINEMATIC, angularVelocity: Y }, { ...KINEMATIC, velocity: Z }],
    ['a wholly locked body and a static one', FROZEN, STATIC],
    ['wholly locked bodies', FROZEN, FROZEN],
  ])('between %s does nothing, until one is freed', (_name, optionsA, optionsB) => {
    const play = (joined) => {
      const world = makeWorld();
      const a = world.body(BRICK, { ...optionsA, position: [1.2, 0, 0] });
      const b = world.body(BRICK, optionsB);
      const joint = joined && join(world, a, b, [0.6, 0, 0]);
      a.setPosition(1.3, 0.1, 0);
      run(world, 0.25);
      return { world, a, b, joint };
    };
    const [{ world, a, b, joint }, apart] = [play(true), play(false)];
    expectNear([...state(a), ...state(b)], [...state(apart.a), ...state(apart.b)], 0);
    expect(length([...joint.force(), ...joint.torque(), joint.value(), joint.speed()])).toBeLessThan(Infinity);
    a.set({ motion: Motion.Dynamic, lockPosition: [false, false, false], lockRotation: [false, false, false] });
    run(world, 1);
    expect(stretch(joint)).toBeLessThan(2e-3);
  });

  test('moves bodies that are locked to a plane as it does those that stay there anyway', () => {
    const play = (locks) => {
      const world = makeWorld();
      const links = range(4).map((i) => addWeight(world, { position: [1.2 * i, 0, 0], ...(i ? locks : STATIC) }));
      const joints = range(3).map((i) => join(world, links[i + 1], links[i], [1.2 * i + 0.6, 0, 0]));
      run(world, 1);
      return { tip: position(links[3]), worst: Math.max(...joints.map(stretch)) };
    };
    const [free, locked] = [play({}), play(FLAT)];
    expectNear(locked.tip, free.tip, 0.005);
    expect(locked.tip[2]).toBe(0);
    expect(locked.worst).toBeLessThan(5e-3);
  });

  test('holds a body that cannot turn', () => {
    const { world, a, joint } = bracket({ lockRotation: [true, true, true], velocity: [1, 0, 1] });
    const start = rotation(a);
    run(world, 2);
    expectNear([stretch(joint), angleBetween(rotation(a), start)], [0, 0], 1e-3);
  });

  test('is carried by a kinematic body, which wakes it and is not held back', () => {
    const { world, a, b, joint } = bracket({ linearDamping: 2, angularDamping: 2 });
    b.setMotion(Motion.Kinematic);
    settle(world, 20);
    b.setVelocity(3, 1, 0);
    b.setAngularVelocity(0, 2, 0);
    run(world, 0.5);
    expect(Math.max(...trace(world, 2.5, () => stretch(joint)))).toBeLessThan(5e-3);
    expectNear(position(b), [9, 3, 0], 1e-4);
    expect(length(subtract(position(a), position(b)))).toBeLessThan(2);
  });

  test('follows a static body that is moved while it sleeps', () => {
    const { world, b, joint } = bracket({ linearDamping: 2, angularDamping: 2 });
    settle(world, 20);
    b.setPosition(0, 0.3, 0);
    run(world, 1);
    expect(stretch(joint)).toBeLessThan(2e-3);
  });

  test.each([
    ['destroyed', ({ joint }) => joint.destroy()],
    ['disabled', ({ joint }) => joint.setEnabled(false)],
    ['left by a destroyed body', ({ b }) => b.destroy()],
    ['left by a disabled body', ({ b }) => b.setEnabled(false)],
  ])('drops a sleeping body when it is %s', (_name, end) => {
    const parts = bracket({ linearDamping: 2, angularDamping: 2 });
    settle(parts.world, 20);
    parts.a.set({ linearDamping: 0 });
    parts.a.sleep();
    end(parts);
    parts.b.destroyed || parts.world.setBodiesCollide(parts.a, parts.b, false);
    run(parts.world, 1);
    expectWithin(velocity(parts.a), [0, -G, 0], 0.01);
  });
});

test('a sixDof whose frames start apart and turned brings them together', () => {
  const world = makeWorld();
  const body = addWeight(world);
  const [own, target] = [
    { position: X, rotation: turn(Z, 1) },
    { position: [4, 5, 6], rotation: turn([1, 2, 3], 3) },
  ];
  const locks = Object.fromEntries(['x', 'y', 'z', 'angleX', 'angleY', 'angleZ'].map((name) => [name, 'locked']));
  world.sixDof(body, null, own, target, locks);
  settle(world, 4);
  expectNear(pointOf(body, X), target.position, 1e-3);
  expectNear(angleBetween(compose(rotation(body), own.rotation), target.rotation), 0, 1e-3);
});

test('a hinge whose axis a locked body cannot turn about holds it still', () => {
  const world = makeWorld();
  const body = addWeight(world, { position: X, ...FLAT });
  world.hinge(body, null, ORIGIN, [0, 1, 1], { motor: { speed: 1, maxForce: 5 } });
  run(world, 2);
  expectNear([...position(body), ...spin(body)], [1, 0, 0, 0, 0, 0], 2e-3);
});

test('a pendulum 2 cm long has its period', () => {
  const world = makeWorld({ sleeping: false });
  const bead = world.body(Shape.sphere(0.005), { position: rotate(turn(Z, 0.1), [0, -0.02, 0]) });
  world.hinge(bead, null, ORIGIN, Z);
  const period = 2 * Math.PI * Math.sqrt((0.02 ** 2 + 0.4 * 0.005 ** 2) / (0.02 * G));
  expectWithin(periodOf(trace(world, 2, () => bead.x)), period, 0.01);
});
