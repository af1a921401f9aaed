// What games do with joints: ragdolls, doors, hubs, cloth, and motors that ask for too much.
import { Motion, Motor, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  expectNear,
  G,
  makeSpace,
  makeWorld,
  position,
  run,
  seededRandom,
  settle,
  spin,
  velocity,
} from '../api/fixture.js';
import { add, length, scale, turn } from '../api/maths.js';
import { addWeight, expectWithin, gap, MOMENT, ORIGIN, TAU, trace, widestGap, X, Y, Z } from './joints.js';
import { range, STATIC } from './levels.js';
import { addRagdoll } from './ragdoll.js';

const BEAD = Shape.sphere(0.02);

describe('a ragdoll', () => {
  test.each([0, 1, 2])('dropped in pose %d stays whole and sleeps', (pose) => {
    const world = makeWorld();
    addGround(world);
    const { joints } = addRagdoll(world, [0, 2, 0], turn([1, pose, 2 - pose], 0.1 + pose), { friction: 0.5 });
    expect(Math.max(...trace(world, 2, () => widestGap(joints)))).toBeLessThan(0.06);
    settle(world, 10);
    expect(widestGap(joints)).toBeLessThan(0.002);
  });

  test('on stiff springs holds its pose against gravity', () => {
    const world = makeWorld();
    const { pelvis, joints } = addRagdoll(world, ORIGIN, [0, 0, 0, 1], { spring: { frequency: 30 } });
    pelvis.setMotion(Motion.Kinematic);
    settle(world);
    for (const joint of joints) expect(joint.axis('angle').value()).toBeLessThan(0.04);
  });
});

test.each([0.03, 0.002])('a door %d m from its middle to its face is thrown open by a tonne at 30 m/s', (half) => {
  const world = makeWorld();
  const door = world.body(Shape.box(0.5, 1, half), { position: [0.5, 1, 0], mass: 20 });
  const hinge = world.hinge(door, null, Y, Y, { min: 0, max: 1.6, friction: 1 });
  world.body(Shape.sphere(0.25), { position: [0.7, 1.5, 1], mass: 1000 }).setVelocity(0, 0, -30);
  expect(Math.max(...trace(world, 1, () => gap(hinge)))).toBeLessThan(0.06);
  expectNear([hinge.value(), gap(hinge)], [1.6, 0], 0.01);
});

describe.each([8, 30, 100])('a hub with %d weights on long arms', (count) => {
  function addHub(world, join) {
    const hub = world.body(Shape.sphere(0.5), { mass: 100 });
    const weights = range(count).map((i) => {
      const angle = (TAU * i) / count;
      return world.body(BEAD, { position: [3 * Math.cos(angle), -1, 3 * Math.sin(angle)], mass: 1 });
    });
    return { hub, weights, joints: weights.map((weight) => join(weight, hub)) };
  }

  test.each(['fixed', 'ball'])('on %s joints hangs still, and reports its weight', (kind) => {
    const world = makeWorld();
    const { hub, joints } = addHub(world, (a, b) =>
      kind === 'fixed' ? world.fixed(a, b) : world.ball(a, b, add(position(a), [0, 0.2, 0])),
    );
    const hook = world.ball(hub, null, [0, 0.5, 0]);
    settle(world);
    expectWithin(hook.force(), [0, (100 + count) * G, 0], 0.05);
    expect(widestGap([hook, ...joints])).toBeLessThan(0.04);
  });

  test('gains no energy after a blow, and keeps its momentum', () => {
    const world = makeSpace();
    const { hub, weights } = addHub(world, (a, b) => world.fixed(a, b));
    for (const body of world.bodies) body.set({ linearDamping: 0 });
    hub.applyImpulseAt(0, 0, 20, 0, 0.5, 0);
    const energy = () =>
      weights.reduce((sum, weight) => sum + length(velocity(weight)) ** 2 / 2, 0) +
      (100 * length(velocity(hub)) ** 2 + 10 * length(spin(hub)) ** 2) / 2;
    run(world, 1);
    const early = energy();
    run(world, 6);
    expect(energy()).toBeLessThanOrEqual(early);
    expectWithin(weights.map(velocity).reduce(add, scale(velocity(hub), 100)), [0, 0, 20], 0.01);
  });
});

test.each([6, 8])('a cloth of beads with %d rods each hangs and sleeps', (rods) => {
  const world = makeWorld();
  const beads = range(12).map((row) =>
    range(12).map((column) => world.body(BEAD, { position: [column / 5, -row / 5, 0], ...(row === 0 && STATIC) })),
  );
  for (let row = 1; row < 12; row++) {
    for (const [column, bead] of beads[row].entries()) {
      const above = beads[row - 1];
      for (const other of [above[column], beads[row][column - 1], above[column - 1], rods === 8 && above[column + 1]]) {
        if (other) world.distance(bead, other, position(bead), position(other));
      }
    }
  }
  settle(world);
  expectNear([beads[11][5].y], [-2.2], 0.05);
});

test.each([
  ['a hinge', (world, a, b, speed) => world.hinge(a, b, ORIGIN, X).motor(Motor.Velocity, speed)],
  ['a ball', (world, a, b, speed) => world.ball(a, b, ORIGIN, { targetAngularVelocity: [speed, 0, 0] })],
])('%s driven beyond the cap on spin stops at it, and keeps the angular momentum', (_name, drive) => {
  for (const sign of [1, -1]) {
    const world = makeSpace();
    const [rotor, housing] = [addWeight(world, { maxAngularSpeed: 40 }), addWeight(world, {}, 100)];
    drive(world, rotor, housing, sign * 100);
    run(world, 2);
    expectWithin(rotor.wx, sign * 40, 0.001);
    expectNear([MOMENT * (rotor.wx + 100 * housing.wx)], [0], 0.1);
  }
});

test.each([
  ['x', X, [1, 2, 3]],
  ['y', Y, [2, -1, 3]],
  ['z', Z, [3, 2, -1]],
  ['-x', [-1, 0, 0], [-1, 2, -3]],
  ['all but -x', [-1, 1e-6, 0], [-1, -2, 3]],
])('a frame with its axis along %s is the world’s, turned the shortest way', (_name, axis, expected) => {
  const world = makeSpace();
  const body = addWeight(world);
  const slider = world.slider(body, null, ORIGIN, axis);
  body.setPosition(1, 2, 3);
  expectNear(
    ['x', 'y', 'z'].map((name) => slider.axis(name).value()),
    expected,
    1e-4,
  );
});

test.each(['wheel', 'hinge', 'slider', 'ball'])('the force of a %s that cannot be met stays bounded', (kind) => {
  const random = seededRandom(1);
  const vector = () => [0, 0, 0].map(() => 2 * random() - 1);
  for (let trial = 0; trial < 10; trial++) {
    const world = makeWorld();
    const pinned = world.body(Shape.box(0.3, 0.2, 0.4), { lockPosition: [true, true, true], mass: 1 });
    const leaving = { motion: Motion.Kinematic, position: vector(), velocity: vector(), angularVelocity: vector() };
    const joint = world[kind](
      pinned,
      world.body(Shape.sphere(0.2), leaving),
      vector(),
      ...(kind === 'ball' ? [] : kind === 'wheel' ? [vector(), vector()] : [vector()]),
    );
    run(world, 3, () => expect(Math.hypot(...joint.force())).toBeLessThan(1e14));
  }
});
