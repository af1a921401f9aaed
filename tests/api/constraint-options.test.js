import { Motor } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  BALL,
  expectNear,
  G,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  spin,
  state,
  UNDAMPED,
  velocity,
} from './fixture.js';
import { join } from './joint-kinds.js';
import { angleBetween, rotate, turn } from './maths.js';

const { Off, Position, Velocity } = Motor;
const ORIGIN = [0, 0, 0];
const X = [1, 0, 0];
const Y = [0, 1, 0];
const TURN = turn([1, 2, 3], 1);
const SOFT = { frequency: 3, damping: 0.5 };

/** The state of a ball that was thrown and spun on a constraint for a moment. */
function outcome(kind, options, change, worldOptions) {
  const world = makeWorld(worldOptions);
  const body = world.body(BALL, { mass: 2, velocity: [2, -1, 1], angularVelocity: [3, 2, -2] });
  const joint = join(kind, body, null, options);
  change?.(joint);
  run(world, 0.3);
  return state(body);
}

/** For each, options to start from and options that make a difference. */
const AXIS_CASES = [
  [{}, { min: 1 }],
  [{}, { max: 0.1 }],
  [{ max: 0.1 }, { max: Infinity }],
  [{ max: 0.1 }, { limitSpring: SOFT }],
  [{ max: 0.1, limitSpring: SOFT }, { limitSpring: null }],
  [{}, { friction: 0.5 }],
  [{}, { spring: SOFT }],
  [{ spring: SOFT }, { spring: null }],
  [{ spring: SOFT }, { rest: 0.5 }],
  [{ spring: { stiffness: 5 } }, { spring: { stiffness: 5, damping: 1 } }],
  [{ spring: { stiffness: 5 } }, { spring: { stiffness: 5, acceleration: true } }],
  [{}, { motor: { speed: -1 } }],
  [{ motor: { speed: -1 } }, { motor: { speed: -1, maxForce: 0.5 } }],
  [{ motor: { speed: -1 } }, { motor: { target: 1 } }],
  [{ motor: { target: 1 } }, { motor: { target: 1, spring: SOFT } }],
  [{ motor: { target: 1 } }, { motor: { target: 1, speed: 1 } }],
  [{ motor: { target: 1 } }, { motor: null }],
];

const SIX_DOF_AXES = ['', 'angle', 'radius', 'cone']
  .flatMap((prefix) => [...(prefix ? 'XYZ' : 'xyz')].map((axis) => prefix + axis))
  .concat('distance', 'angle');
const FREE = { x: 'free', y: 'free', z: 'free' };

const CASES = {
  hinge: AXIS_CASES,
  slider: AXIS_CASES,
  fixed: [
    [{}, { spring: SOFT }],
    [{}, { linear: SOFT }],
    [{}, { angular: SOFT }],
    [{}, { frequency: 3 }],
    [{ frequency: 3 }, { damping: 0.1 }],
    [{ frequency: 3, damping: 0.1 }, { frequency: 2 }],
    [{ spring: SOFT }, { linear: 'locked' }],
    [{ spring: SOFT }, { spring: 'locked' }],
  ],
  ball: [
    [{ axis: X }, { swing: 0.1 }],
    [{ axis: X }, { twistMin: 0.5 }],
    [{ axis: X }, { twistMax: 0.1 }],
    [{}, { friction: 0.5 }],
    [{}, { spring: SOFT }],
    [{ spring: SOFT }, { targetRotation: TURN }],
    [{ spring: 'velocity' }, { targetAngularVelocity: Y }],
    [{ spring: SOFT }, { maxTorque: 0.5 }],
    [{ targetRotation: TURN }, { spring: 'free' }],
  ],
  distance: [
    [{}, { length: 1.5 }],
    [{ max: 3 }, { max: 2.1 }],
    [{ max: 3 }, { min: 2.5 }],
    [{ max: 3 }, { friction: 5 }],
    [{ max: 3 }, { motor: { speed: -1 } }],
    [{ max: 2 }, { limitSpring: SOFT }],
    [{ spring: SOFT }, { length: 1.5 }],
    [{ spring: SOFT }, { rest: 1.5 }],
    [{ frequency: 3 }, { damping: 0.1 }],
  ],
  wheel: [
    [{}, { suspension: 'locked' }],
    [{}, { suspension: 'free' }],
    [{}, { suspension: { min: -0.01 } }],
    [{}, { steering: 'free' }],
    [{}, { steering: { min: -0.2, max: 0.2 } }],
    [{}, { spin: 'locked' }],
    [{}, { spin: { friction: 0.5 } }],
  ],
  sixDof: SIX_DOF_AXES.flatMap((axis) => [
    [FREE, { [axis]: 'locked' }],
    [FREE, { [axis]: { min: -0.1, max: 0.1, limitSpring: SOFT } }],
  ]),
  drive: [
    [{}, { targetPosition: X }],
    [{}, { targetRotation: TURN }],
    [{ spring: SOFT }, { targetVelocity: X }],
    [{ spring: SOFT }, { targetAngularVelocity: X }],
    [{}, { maxForce: 5 }],
    [{}, { maxTorque: 0.5 }],
    [{}, { spring: SOFT }],
    [{}, { linear: 'velocity' }],
    [{}, { angular: 'free' }],
  ],
};

describe.each(Object.entries(CASES))('a %s', (kind, cases) => {
  test.each(cases)('with %j is changed by %j, alike in its maker and in set', (base, change) => {
    const made = outcome(kind, { ...base, ...change });
    expect(Math.max(...outcome(kind, base).map((value, i) => Math.abs(value - made[i])))).toBeGreaterThan(0.005);
    expectNear(
      outcome(kind, base, (joint) => joint.set(change)),
      made,
      1e-4,
    );
  });
});

test.each([
  ['hinge', { min: undefined, spring: undefined, motor: undefined }, { min: -Infinity, max: Infinity, friction: 0 }],
  ['hinge', { spring: { frequency: 3 } }, { spring: { frequency: 3, damping: 1 }, rest: 0 }],
  ['hinge', { spring: { stiffness: 3 } }, { spring: { stiffness: 3, damping: 0, acceleration: false } }],
  ['hinge', { motor: { target: 1 } }, { motor: { target: 1, speed: 0, maxForce: 0, spring: { frequency: 2 } } }],
  ['fixed', SOFT, { spring: SOFT }],
  ['fixed', { linear: 'locked', spring: SOFT }, { angular: SOFT, point: ORIGIN }],
  ['ball', { targetRotation: TURN }, { targetRotation: TURN, spring: { frequency: 5 } }],
  ['ball', { targetAngularVelocity: X }, { targetAngularVelocity: X, spring: 'velocity' }],
  ['ball', { axis: [1e-40, 0, 0], swing: 0.1 }, { axis: { x: 1, y: 0, z: 0 }, swing: 0.1 }],
  ['distance', { spring: null, motor: null }, { min: 2, max: 2 }],
  ['distance', { max: 2.1 }, { min: -Infinity, max: 2.1 }],
  ['distance', { min: 2.1 }, { min: 2.1, max: Infinity }],
  ['distance', { damping: 0.5, frequency: 3 }, { spring: SOFT, rest: 2, max: Infinity }],
  ['distance', { motor: { speed: 1 } }, { motor: { speed: 1 }, max: Infinity }],
  ['wheel', {}, { suspension: { spring: { frequency: 2, damping: 0.7 } }, steering: 'locked', spin: 'free' }],
  ['wheel', { suspension: { spring: null }, steering: {} }, { suspension: 'free', steering: 'free' }],
  ['sixDof', { angleX: 'locked', angleY: 'free' }, { angleX: { min: 0, max: 0 } }],
  ['drive', {}, { point: ORIGIN, targetPosition: ORIGIN, spring: { frequency: 5, damping: 1 }, maxForce: 0 }],
  ['drive', { angular: 'free', spring: SOFT }, { linear: SOFT, angular: 'free' }],
  ['drive', { targetVelocity: X }, { targetVelocity: X, linear: 'velocity' }],
])('a %s with %j is one with %j', (kind, short, long) => {
  expect(outcome(kind, short)).toEqual(outcome(kind, long));
});

test.each([
  ['hinge', { motor: { speed: 2, maxForce: 1 } }, (joint) => joint.motor(Velocity, 2, 1)],
  ['hinge', { motor: { target: 1 } }, (joint) => joint.motor(Position, 1, 0, 0, 0)],
  ['slider', { motor: { target: 1, maxForce: 9, spring: SOFT } }, (joint) => joint.motor(Position, 1, 9, 3, 0.5)],
  ['slider', {}, (joint) => [Velocity, Off].map((mode) => joint.motor(mode, 1))],
  ['slider', { min: -Infinity, max: 0.1 }, (joint) => joint.setLimits(-Infinity, 0.1)],
  ['distance', { max: 2.1 }, (joint) => joint.setLimits(0, 2.1)],
  ['wheel', { spin: { motor: { speed: 2 } } }, (joint) => joint.motor(Velocity, 2)],
  ['wheel', { steering: { min: 0.3, max: 0.3 } }, (joint) => joint.steer(0.3)],
  ['wheel', { suspension: { min: -0.01, max: 1 } }, (joint) => joint.axis('suspension').setLimits(-0.01, 1)],
  ['wheel', { steering: 'free' }, (joint) => joint.axis('steering').set('free')],
  ['sixDof', { angleZ: { motor: { target: 1 } } }, (joint) => joint.axis('angleZ').motor(Position, 1)],
  ['sixDof', { coneY: { max: 0.1 } }, (joint) => joint.axis('coneY').set({ max: 0.1 })],
  ['drive', { targetPosition: [1, 2, 3] }, (joint) => joint.setTargetPosition(1, 2, 3)],
  ['drive', { targetRotation: TURN }, (joint) => joint.setTargetRotation(...TURN)],
  ['drive', { targetPosition: ORIGIN, targetVelocity: [1, 2, 3] }, (joint) => joint.setTargetVelocity(1, 2, 3)],
  ['drive', { spring: { frequency: 5 }, targetAngularVelocity: Y }, (joint) => joint.setTargetAngularVelocity(...Y)],
])('a method makes a %s like one with %j', (kind, options, change) => {
  expectNear(outcome(kind, {}, change), outcome(kind, options), 1e-4);
});

test('a ball with an axis has twist for its main axis, and can set its swing', () => {
  const change = (joint) => {
    joint.setLimits(-0.1, 0.1);
    joint.axis('swing').setLimits(0, 0.2);
    joint.setTargetRotation(...TURN);
  };
  const base = { axis: X, spring: SOFT };
  const options = { ...base, twistMin: -0.1, twistMax: 0.1, swing: 0.2, targetRotation: TURN };
  expectNear(outcome('ball', base, change), outcome('ball', options), 1e-4);
});

test('options may be the getters of a class', () => {
  class Stop {
    get max() {
      return 0.1;
    }
  }
  expect(outcome('hinge', new Stop())).toEqual(outcome('hinge', { max: 0.1 }));
  expect(outcome('wheel', { spin: new Stop() })).toEqual(outcome('wheel', { spin: { max: 0.1 } }));
});

test('a jointHertz of 22.5 for each sub-step is as rigid as none, and a lower one sags', () => {
  const sag = (options) => -outcome('fixed', {}, null, options)[1];
  expect(sag({ jointHertz: 90 })).toBe(sag({}));
  expect(sag({ jointHertz: 5 })).toBeGreaterThan(10 * Math.abs(sag({})));
});

test('the frames of a sixDof are local to their bodies', () => {
  const world = makeSpace();
  const a = world.body(BALL, { position: [5, 0, 0], rotation: turn(Y, Math.PI / 2) });
  const b = world.body(BALL, { position: [0, 1, 0] });
  const joint = world.sixDof(a, b, { position: X, rotation: turn(Y, 0.5) }, { position: Y, rotation: rotation(a) });
  expectNear([...joint.anchorA(), ...joint.anchorB()], [5, 0, -1, 0, 2, 0], 1e-6);
  expectNear(
    ['x', 'y', 'z', 'angleY'].map((name) => joint.axis(name).value()),
    [1, -2, 5, 0.5],
    1e-5,
  );
});

describe('a drive', () => {
  test('holds its point where it is, and takes that to the target', () => {
    const world = makeSpace();
    const body = world.body(BALL, { position: [3, 0, 0], rotation: TURN });
    const drive = world.drive(body, null, { point: [3, 1, 0] });
    run(world, 0.5);
    expectNear(position(body), [3, 0, 0], 1e-4);
    drive.setTargetPosition(0, 5, 0);
    run(world, 6);
    expectNear([...drive.anchorA(), ...position(body)], [0, 5, 0, 0, 4, 0], 1e-3);
  });

  test('has targets that are local to b', () => {
    const world = makeSpace();
    const [a, b] = [ORIGIN, [0, 9, 0]].map((at) => world.body(BALL, { position: at }));
    b.set({ rotation: TURN, lockPosition: [true, true, true], lockRotation: [true, true, true] });
    world.drive(a, b, { targetPosition: [0, -2, 0], targetRotation: [0, 0, 0, 1] });
    run(world, 3);
    expectNear([a.x, a.y - 9, a.z], rotate(TURN, [0, -2, 0]), 1e-3);
    expect(angleBetween(rotation(a), TURN)).toBeLessThan(1e-3);
  });

  test('that is upright lets its body fall and spin, but not tip', () => {
    const world = makeWorld();
    const body = world.body(BALL, { ...UNDAMPED, rotation: TURN });
    const up = rotate(rotation(body), X);
    world.drive(body, null, { linear: 'free', upright: up });
    body.setAngularVelocity(...rotate(TURN, [2, 1, 1]));
    run(world, 2);
    expectNear(rotate(rotation(body), X), up, 1e-2);
    expectNear(spin(body), rotate(TURN, [2, 0, 0]), 0.05);
    expectNear(velocity(body), [0, -2 * G, 0], 1e-2);
  });
});
