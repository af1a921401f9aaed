// Every feature of an axis, on every axis that moves alone, against the world and against a free body.
import { Motor } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, expectNear, makeSpace, position, rotation, run, SOLVER_STEP, spin, velocity } from '../api/fixture.js';
import { add, angleBetween, compose, dot, inverse, radians, rotate, scale, subtract, turn } from '../api/maths.js';
import { addWeight, expectRinging, expectWithin, MASS, MOMENT, TAU, trace, X, Y, Z } from './joints.js';

const POINT = [3, -2, 1];
const FRAME = turn([1, 2, 3], 0.9);
const [U, V, W] = [X, Y, Z].map((axis) => rotate(FRAME, axis));
const LOCKED = Object.fromEntries(['x', 'y', 'z', 'angleX', 'angleY', 'angleZ'].map((name) => [name, 'locked']));
const OPEN = { min: -Infinity, max: Infinity };

function sixDof(name) {
  const frame = (body) =>
    body ? { rotation: compose(inverse(rotation(body)), FRAME) } : { position: POINT, rotation: FRAME };
  return (world, a, b) => world.sixDof(a, b, frame(a), frame(b), { ...LOCKED, [name]: 'free' });
}

const wheel = (options) => (world, a, b) =>
  world.wheel(a, b, POINT, V, U, { suspension: 'locked', spin: 'locked', ...options });

// `turns` marks the angles that count whole turns, and `zero` is the value at the start.
const HINGE = { angular: true, turns: true, along: U };
const RIGS = [
  ['a hinge', 'angleX', HINGE, (world, a, b) => world.hinge(a, b, POINT, U)],
  ['a slider', 'x', { along: U }, (world, a, b) => world.slider(a, b, POINT, U)],
  ['a ball', 'twist', { angular: true, along: U }, (world, a, b) => world.ball(a, b, POINT, { axis: U, swing: 0 })],
  [
    'a distance',
    'distance',
    { along: U, zero: 50 },
    (world, a, b) => world.distance(a, b, POINT, add(POINT, scale(U, -50))),
  ],
  ['a wheel', 'spin', HINGE, wheel({ spin: 'free' })],
  ['a wheel', 'steering', { angular: true, along: V }, wheel({ steering: 'free' })],
  ['a wheel', 'suspension', { along: V }, wheel({ suspension: 'free' })],
  ...Object.entries({ X: U, Y: V, Z: W }).flatMap(([letter, along]) => [
    ['a sixDof', letter.toLowerCase(), { along }, sixDof(letter.toLowerCase())],
    ['a sixDof', `angle${letter}`, { ...HINGE, along }, sixDof(`angle${letter}`)],
  ]),
];
const CASES = RIGS.flatMap(([kind, name, ...rest]) => ['the world', 'a body'].map((to) => [name, kind, to, ...rest]));

describe.each(CASES)('%s of %s joined to %s', (name, _kind, to, { angular, turns, along, zero = 0 }, join) => {
  const paired = to === 'a body';
  // Against a body three times as heavy, the reduced mass is three quarters.
  const mass = (angular ? MOMENT : MASS) * (paired ? 0.75 : 1);

  /** The rig, in which values count from `zero`, and loads act on both bodies. */
  function build(options) {
    const world = makeSpace();
    const a = addWeight(world, { position: POINT, rotation: turn([3, -1, 2], 2.5) });
    const b = paired
      ? addWeight(world, { position: add(POINT, scale(along, -zero)), rotation: turn([-1, 1, 0], 4) }, 3)
      : null;
    const joint = join(world, a, b);
    const axis = joint.axis(name);
    axis.set({ ...OPEN, ...options });
    const apply = (method, amount) => {
      a[method](...scale(along, amount));
      b?.[method](...scale(along, -amount));
    };
    const value = () => axis.value() - zero;
    const kick = (speed) => apply(angular ? 'applyAngularImpulse' : 'applyImpulse', mass * speed);
    function load(amount, seconds) {
      for (let i = 0; i < Math.round(seconds / DT); i++) {
        apply(angular ? 'applyTorque' : 'applyForce', amount);
        world.step(DT);
      }
    }
    const reaction = () => dot(angular ? joint.torque() : joint.force(), along);
    return { world, a, b, joint, axis, value, kick, load, reaction };
  }

  test('it starts at zero, and rises as `a` moves the positive way against `b`', () => {
    const { world, a, b, axis, value, kick } = build();
    const start = rotation(a);
    expectNear(value(), 0, 1e-5);
    kick(0.8);
    expectNear(axis.speed(), 0.8, 1e-4);
    run(world, 1);
    expectNear([value(), axis.speed()], [0.8, 0.8], 1e-3);
    const share = paired ? 0.6 : 0.8;
    expectNear(position(a), add(POINT, scale(along, angular ? 0 : share)), 1e-3);
    expectNear(angleBetween(rotation(a), compose(turn(along, angular ? share : 0), start)), 0, 1e-3);
    if (b) expectNear((angular ? spin : velocity)(b), scale(along, -0.2), 1e-3);
  });

  test.each([
    [3, 0.7],
    [-3, -0.4],
  ])('a hard limit stops a speed of %d dead at %d, bears a load and lets go', (speed, limit) => {
    const { world, axis, value, kick, load, reaction } = build({ min: zero - 0.4, max: zero + 0.7 });
    kick(speed);
    expect(Math.max(...trace(world, 1, value).map((each) => each / limit))).toBeLessThan(1.005);
    expectNear([value(), axis.speed()], [limit, 0], 5e-3);
    load(10 * speed, 0.5);
    expectNear(value(), limit, 2e-3);
    expectWithin(reaction(), -10 * speed, 0.01);
    load(0, 0.2);
    kick(-speed / 10);
    run(world, 1);
    expectNear(value(), limit - speed / 10, 0.01);
  });

  test('a soft limit gives by load over stiffness, and does nothing inside', () => {
    const limitSpring = { stiffness: 200, damping: 30 };
    const { world, axis, value, kick, load } = build({ min: zero - 0.4, max: zero + 0.7, limitSpring });
    kick(0.5);
    run(world, 1);
    expectNear(axis.speed(), 0.5, 1e-3);
    load(20, 2);
    expectNear(value(), 0.8, 2e-3);
    load(-40, 2.5);
    expectNear(value(), -0.6, 2e-3);
  });

  test('friction holds a smaller load, and stops a motion in v² m / 2 f', () => {
    const { world, axis, value, kick, load } = build({ friction: 2 });
    load(1.96, 1);
    expectNear(value(), 0, 1e-3);
    kick(-1.5);
    run(world, 2);
    // Each step of h moves at the speed that it ends with, which falls short by v h / 2 in all.
    expectWithin(value(), -((1.5 ** 2 * mass) / 4 - (1.5 * SOLVER_STEP) / 2), 0.02);
    expectNear(axis.speed(), 0, 1e-4);
  });

  test.each(
    [
      ['stiffness', { stiffness: mass * TAU ** 2, damping: 0.2 * mass * TAU }],
      ['acceleration', { stiffness: TAU ** 2, damping: 0.2 * TAU, acceleration: true }],
      ['frequency', { frequency: 1, damping: 0.1 }],
    ].slice(0, name === 'suspension' && paired ? 1 : 3),
  )('a spring given by %s has its frequency and damping', (_mode, spring) => {
    const { world, value } = build({ spring, rest: zero + 0.3 });
    expectRinging(
      trace(world, 4, () => value() - 0.3),
      1,
      0.1,
    );
  });

  test('a velocity motor gains speed at its limit, and then keeps it', () => {
    const { world, axis } = build();
    axis.motor(Motor.Velocity, -1, 2 * mass);
    run(world, 0.25);
    expectNear(axis.speed(), -0.5, 5e-3);
    run(world, 0.75);
    expectNear(axis.speed(), -1, 1e-3);
  });

  test('a motor lifts 2% under its limit, and gives way 2% over', () => {
    const speedUnder = (weight) => {
      const { axis, load } = build();
      axis.motor(Motor.Velocity, 0.1, 10);
      load(-weight, 1);
      return axis.speed();
    };
    expectNear(speedUnder(9.8), 0.1, 1e-3);
    expectWithin(speedUnder(10.2), -0.2 / mass, 0.02);
  });

  test('a motor stalls against a limit, without passing it', () => {
    const { world, axis, value } = build({ max: zero + 0.5 });
    axis.motor(Motor.Velocity, 2, 50);
    run(world, 1);
    expectNear([value(), axis.speed()], [0.5, 0], 2e-3);
  });

  test('a position motor arrives without overshooting, and holds no more than its limit', () => {
    const { world, axis, value, load } = build();
    axis.motor(Motor.Position, zero + 1.2);
    expect(Math.max(...trace(world, 2, value))).toBeLessThan(1.202);
    expectNear(value(), 1.2, 1e-3);
    axis.motor(Motor.Position, zero + 1.2, 5, 20);
    load(-4.9, 0.5);
    expectNear(value(), 1.2, 5e-3);
    load(-5 - mass, 1);
    expectNear(axis.speed(), -1, 0.03);
  });

  test('a motor by stiffness and damping settles where k (target - x) + c speed meets the load', () => {
    const motor = { target: zero + 0.5, speed: 1, spring: { stiffness: 100, damping: 20 } };
    const { value, load } = build({ motor });
    load(-30, 3);
    expectNear(value(), 0.4, 2e-3);
  });

  if (!angular) return;
  const far = turns ? [89, 91, 179, 180, 181, 270, 360, 1000] : [89, 91, 135, 175];
  const ANGLES = far.flatMap((degrees) => [radians(degrees), -radians(degrees)]);

  test('limits hold at any angle', () => {
    for (const angle of ANGLES) {
      const { world, value, kick } = build({ min: Math.min(angle, 0), max: Math.max(angle, 0) });
      kick(2 * angle);
      expect(Math.max(...trace(world, 1, value).map(Math.abs))).toBeLessThan(Math.abs(angle) + 0.01);
      expectNear(value(), angle, 0.01);
    }
  });

  test('a position motor reaches any angle, the long way if need be', () => {
    const { world, a, b, axis, value } = build();
    const relative = () => compose(inverse(b ? rotation(b) : [0, 0, 0, 1]), rotation(a));
    const [start, localAxis] = [relative(), b ? rotate(inverse(rotation(b)), along) : along];
    for (const angle of ANGLES) {
      axis.motor(Motor.Position, angle);
      run(world, 2);
      expectNear(value(), angle, 2e-3);
      expectNear(angleBetween(relative(), compose(turn(localAxis, angle), start)), 0, 2e-3);
    }
  });

  if (!turns) return;
  test('it counts over a hundred turns', () => {
    const { world, a, value, kick } = build();
    kick(-40);
    run(world, 20);
    expectWithin(value(), -800, 0.005);
    expectNear(subtract(position(a), POINT), [0, 0, 0], 1e-3);
  });
});
