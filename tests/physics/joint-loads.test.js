// Joints under gravity: pendulums, reactions and breaking.
import { Motor } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, expectNear, G, makeSpace, makeWorld, position, run, settle, velocity } from '../api/fixture.js';
import { add, cross, length, radians, scale } from '../api/maths.js';
import {
  addWeight,
  expectRinging,
  expectWithin,
  gap,
  MASS,
  MOMENT,
  ORIGIN,
  periodOf,
  trace,
  X,
  Y,
  Z,
} from './joints.js';
import { range, STATIC } from './levels.js';

const WEIGHT = MASS * G;
const PINNED = { x: 'locked', y: 'locked', z: 'locked' };

/** The exact period of a swing over that of a small one, by the arithmetic-geometric mean. */
function periodFactor(amplitude) {
  let [a, b] = [1, Math.cos(amplitude / 2)];
  for (let i = 0; i < 6; i++) [a, b] = [(a + b) / 2, Math.sqrt(a * b)];
  return 1 / a;
}

// The second is the moment that the bob adds by turning with its arm.
describe.each([
  ['a hinge', MOMENT, (world, bob) => world.hinge(bob, null, ORIGIN, Z)],
  ['a ball', MOMENT, (world, bob) => world.ball(bob, null, ORIGIN)],
  ['a sixDof', MOMENT, (world, bob) => world.sixDof(bob, null, { position: scale(position(bob), -1) }, {}, PINNED)],
  ['a rod', 0, (world, bob) => world.distance(bob, null, position(bob), ORIGIN)],
  ['a rope', 0, (world, bob) => world.distance(bob, null, position(bob), ORIGIN, { max: length(position(bob)) })],
])('a pendulum on %s', (_name, moment, hang) => {
  test.each([
    [1, 10],
    [1, 45],
    [2, 80],
  ])('%d m long keeps its period, and its swing of %d° within 5% for 30 s', (arm, degrees) => {
    const amplitude = radians(degrees);
    const world = makeWorld();
    const bob = addWeight(world, { position: [arm * Math.sin(amplitude), -arm * Math.cos(amplitude), 0] });
    hang(world, bob);
    const angles = trace(world, 30, () => Math.atan2(bob.x, -bob.y));
    const period = 2 * Math.PI * Math.sqrt((MASS * arm ** 2 + moment) / (WEIGHT * arm)) * periodFactor(amplitude);
    expectWithin(periodOf(angles.slice(0, 600)), period, 0.005);
    expectWithin(Math.max(...angles.slice(-Math.ceil(period / DT))), amplitude, 0.05);
    expectNear(length(position(bob)), arm, 1e-3);
  });
});

test('a bob let go level pulls with three times its weight at the bottom', () => {
  const world = makeWorld();
  const rod = world.distance(addWeight(world, { position: [2, 0, 0] }), null, [2, 0, 0], ORIGIN);
  expectWithin(Math.max(...trace(world, 1.5, () => length(rod.force()))), 3 * WEIGHT, 0.02);
});

test('a whirled weight pulls with m v² / r', () => {
  const world = makeSpace();
  const bob = addWeight(world, { position: [2, 0, 0], velocity: [0, 0, -6], angularVelocity: [0, 3, 0] });
  const hinge = world.hinge(bob, null, ORIGIN, Y, { motor: { speed: 3 } });
  run(world, 3);
  expectWithin(length(hinge.force()), (MASS * 36) / 2, 0.01);
  expectNear(gap(hinge), 0, 1e-3);
});

test('a spring on a hinge has its frequency about the hinge, however far away the mass is', () => {
  const world = makeSpace();
  const door = addWeight(world, { position: [2, 0, 0] });
  const hinge = world.hinge(door, null, ORIGIN, Y, { spring: { frequency: 1, damping: 0.1 }, rest: 0.2 });
  expectRinging(
    trace(world, 4, () => hinge.value() - 0.2),
    1,
    0.1,
  );
});

test.each([
  [1.02, 1],
  [0.98, -1],
])('a motor with %d of the torque that a level arm needs moves it by the sign %d', (share, sign) => {
  const world = makeWorld();
  const hinge = world.hinge(addWeight(world, { position: [1.5, 0, 0] }), null, ORIGIN, Z);
  hinge.motor(Motor.Velocity, 0.5, share * WEIGHT * 1.5);
  run(world, 0.5);
  expectWithin(hinge.speed(), (sign * 0.5 * 0.02 * WEIGHT * 1.5) / (MOMENT + MASS * 1.5 ** 2), 0.1);
});

const BELOW = [0, -1.5, 0];
const BESIDE = [1.5, 0, 0];
const WELDED = { ...PINNED, angleX: 'locked', angleY: 'locked', angleZ: 'locked' };

// Each holds a weight at rest, at the given offset from the joint's point on it.
const HOLDERS = [
  ['a hinge', BELOW, (world, a, b, more) => world.hinge(a, b, ORIGIN, Z, more)],
  ['a door hinge', BESIDE, (world, a, b, more) => world.hinge(a, b, ORIGIN, Y, more)],
  ['a hinge at its limit', BESIDE, (world, a, b, more) => world.hinge(a, b, ORIGIN, Z, { min: 0, ...more })],
  ['a level slider', BESIDE, (world, a, b, more) => world.slider(a, b, ORIGIN, Z, more)],
  ['a braked slider', BELOW, (world, a, b, more) => world.slider(a, b, ORIGIN, Y, { motor: { speed: 0 }, ...more })],
  ['a fixed joint', BESIDE, (world, a, b, more) => world.fixed(a, b, { point: ORIGIN, ...more })],
  ['a ball', BELOW, (world, a, b, more) => world.ball(a, b, ORIGIN, more)],
  ['a rod', BELOW, (world, a, b, more) => world.distance(a, b, ORIGIN, Y, more)],
  ['a rope', BELOW, (world, a, b, more) => world.distance(a, b, ORIGIN, Y, { max: 1, ...more })],
  ['a wheel', BESIDE, (world, a, b, more) => world.wheel(a, b, ORIGIN, Y, X, { suspension: { min: 0 }, ...more })],
  [
    'a sixDof',
    BESIDE,
    (world, a, b, more) => world.sixDof(a, b, { position: [-1.5, 0, 0] }, {}, { ...WELDED, ...more }),
  ],
  ['a drive', ORIGIN, (world, a, b, more) => world.drive(a, b, more)],
];

describe.each(HOLDERS)('%s', (_name, offset, join) => {
  const holding = cross(offset, [0, WEIGHT, 0]);

  test.each(['the world', 'a static body'])('on %s reports the weight and its moment, awake and asleep', (to) => {
    const world = makeWorld();
    const joint = join(
      world,
      addWeight(world, { position: offset }),
      to === 'the world' ? null : addWeight(world, STATIC),
    );
    for (const wait of [() => run(world, 0.4), () => settle(world, 2)]) {
      wait();
      expectNear([...joint.force(), ...joint.torque()], [0, WEIGHT, 0, ...holding], 0.005 * WEIGHT);
    }
  });

  const thresholds = Object.entries({ breakForce: WEIGHT, breakTorque: length(holding) }).filter(
    ([, load]) => load > 0,
  );
  test.each(thresholds)('breaks within 1% of its %s as the load grows, and lets go', (option, load) => {
    const world = makeWorld();
    const body = addWeight(world, { position: offset, gravityFactor: 0, sleeping: false });
    const joint = join(world, body, null, { [option]: load });
    let factor = 0;
    while (world.broken.length === 0 && factor < 2) {
      factor += 0.002;
      body.setGravityFactor(factor);
      world.step(DT);
    }
    expectNear(factor, 1, 0.01);
    expect([world.broken[0] === joint, joint.broken]).toEqual([true, true]);
    run(world, 1);
    expectWithin(velocity(body), [0, -G, 0], 0.02);
    expect(world.broken).toHaveLength(0);
  });
});

test.each([
  [1 / 30, 1, 4],
  [1 / 240, 1, 4],
  [1 / 60, 3, 4],
  [1 / 60, 1, 1],
  [1 / 60, 1, 12],
])(
  'each link bears the weight below it, at a step of %d s with %d collision steps of %d sub-steps',
  (dt, collisionSteps, subSteps) => {
    const world = makeWorld({ subSteps, sleeping: false });
    const links = range(5).map((i) => addWeight(world, { position: [0, -0.6 - 1.2 * i, 0], linearDamping: 1 }));
    const joints = links.map((link, i) => world.ball(link, links[i - 1] ?? null, add(position(link), [0, 0.6, 0])));
    for (let i = 0; i < 4 / dt; i++) world.step(dt, collisionSteps);
    for (const [i, joint] of joints.entries()) expectWithin(joint.force(), [0, (5 - i) * WEIGHT, 0], 0.01);
  },
);

test('the force is that on `a`, so it is downward when `b` is what hangs', () => {
  const world = makeWorld();
  const joint = world.ball(addWeight(world, STATIC), addWeight(world, { position: BELOW }), ORIGIN);
  run(world, 0.4);
  expectWithin(joint.force(), [0, -WEIGHT, 0], 0.005);
});

test('the weakest link breaks, and the rest stay up', () => {
  const world = makeWorld();
  const links = range(4).map((i) => addWeight(world, { position: [0, -1.2 * i, 0] }));
  const strengths = [10, 10, 1.5, 10];
  const joints = links.map((link, i) => world.fixed(link, links[i - 1] ?? null, { breakForce: strengths[i] * WEIGHT }));
  run(world, 1);
  expect(joints.map((joint) => joint.broken)).toEqual([false, false, true, false]);
  expectNear([links[1].y, links[2].y - links[3].y], [-1.2, 1.2], 1e-3);
  expect(links[2].y).toBeLessThan(-6);
});
