import { Motion, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { addGround, CUBE, DT, expectNear, makeWorld, position, rotation, run, settle, velocity } from './fixture.js';
import { angleBetween, corners, scale, turn } from './maths.js';

const KINEMATIC = { motion: Motion.Kinematic };

/** A box asleep on a kinematic platform. */
function loadedPlatform(x = 0) {
  const world = makeWorld();
  const platform = world.body(Shape.box(5, 0.5, 5), { ...KINEMATIC, position: [0, -0.5, 0], friction: 1 });
  const box = world.body(CUBE, { position: [x, 0.5, 0], friction: 1 });
  settle(world);
  return { world, platform, box };
}

test('a kinematic body ignores gravity, damping, loads, speed caps and what it meets', () => {
  const world = makeWorld();
  world.body(CUBE, { motion: Motion.Static, position: [2, 0, 0] });
  world.body(CUBE, { position: [1.5, 0, 0], mass: 1e6 });
  const body = world.body(CUBE, { ...KINEMATIC, velocity: [4, 0, 0], maxSpeed: 1, linearDamping: 5 });
  body.applyImpulse(0, 1e4, 0);
  run(world, 1, () => body.applyForce(0, 0, 1e4));
  expect(velocity(body)).toEqual([4, 0, 0]);
  expectNear(position(body), [4, 0, 0], 1e-4);
});

test.each([
  ['one step', CUBE, 1, 0.2],
  ['one step, with a large turn', CUBE, 1, 2.5],
  ['a second', CUBE, 60, 2.5],
  ['one step, for a shape off its origin', Shape.convexHull(corners(1, 1, 1, [3, 0, 0])), 1, 0.5],
  ['a second, for a shape off its origin', Shape.convexHull(corners(1, 1, 1, [3, 0, 0])), 60, 2.5],
])('moveTo arrives in %s', (_name, shape, steps, angle) => {
  const world = makeWorld();
  const body = world.body(shape, { ...KINEMATIC, position: [1e7, 0, 0] });
  const target = turn([1, 2, 3], angle);
  body.moveTo(1e7 + 1, 2, -3, ...target, steps * DT);
  expect(position(body)).toEqual([1e7, 0, 0]);
  run(world, steps * DT);
  expectNear(position(body), [1e7 + 1, 2, -3], 1e-3);
  expect(angleBetween(rotation(body), target)).toBeLessThan(1e-3);
});

test('moveTo turns the short way, and its velocities persist', () => {
  const world = makeWorld();
  const body = world.body(CUBE, KINEMATIC);
  body.moveTo(1, 0, 0, ...scale(turn([0, 1, 0], 0.5), -1), 0.5);
  expectNear([body.vx, body.wy], [2, 1], 1e-3);
  run(world, 2);
  expectNear(body.x, 4, 1e-3);
});

test('a kinematic body slower than sleepSpeed keeps going, and carries its load', () => {
  const { world, platform, box } = loadedPlatform();
  platform.setVelocity(0.01, 0, 0);
  run(world, 5);
  expectNear([platform.x, box.x], [0.05, 0.05], 1e-3);
});

test.each([
  ['sideways', [1, 0, 0]],
  ['up', [0, 1, 0]],
  ['down', [0, -1, 0]],
])('a platform that moves %s wakes and carries a box', (_name, direction) => {
  const { world, platform, box } = loadedPlatform();
  // It eases through 2 m in 2 s, accelerating at less than friction and gravity can.
  for (let i = 1; i <= 120; i++) {
    const [x, y, z] = scale(direction, 1 - Math.cos((Math.PI * i) / 120));
    platform.moveTo(x, y - 0.5, z, 0, 0, 0, 1, DT);
    world.step(DT);
    expectNear(position(box), [x, y + 0.5, z], 0.01);
  }
  platform.setVelocity(0, 0, 0);
  settle(world);
});

test('a turntable carries a box round', () => {
  const { world, platform, box } = loadedPlatform(2);
  platform.setAngularVelocity(0, 0.25, 0);
  run(world, 2 * Math.PI);
  expectNear(position(box), [0, 0.5, -2], 0.05);
});

test('a kinematic body wakes and shoves a box in its way', () => {
  const world = makeWorld();
  addGround(world);
  const box = world.body(CUBE, { position: [3, 0.5, 0] });
  const ram = world.body(CUBE, { ...KINEMATIC, position: [0, 0.5, 0] });
  settle(world);
  ram.moveTo(4, 0.5, 0, 0, 0, 0, 1, 2);
  run(world, 2);
  expectNear(position(box), [5, 0.5, 0], 0.02);
});

test('a crate on a turntable keeps its place', () => {
  const world = makeWorld();
  const turning = { angularVelocity: [0, 1, 0], friction: 1 };
  world.body(Shape.box(5, 0.5, 5), { ...turning, motion: Motion.Kinematic, position: [0, -0.5, 0] });
  const crate = world.body(CUBE, { ...turning, position: [2, 0.5, 0], velocity: [0, 0, -2] });
  run(world, 30);
  expectNear([crate.x, crate.z], [2 * Math.cos(30), -2 * Math.sin(30)], 0.03);
});
