import { Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import {
  addGround,
  BALL,
  CUBE,
  expectNear,
  G,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  settle,
  spin,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { angleBetween, dot, inverse, radians, rotate, turn } from '../api/maths.js';
import { boxMoments } from './mechanics.js';

const only = (axis) => [0, 1, 2].map((each) => each === axis);
const ALL = [true, true, true];

test.each([0, 1, 2])('a lock of world axis %d stops motion along it, and leaves the others', (axis) => {
  const world = makeWorld({ gravity: [1, 1, 1] });
  const options = { ...UNDAMPED, mass: 1, velocity: [1, 1, 1], rotation: turn([1, 2, 3], 1) };
  const body = world.body(CUBE, { ...options, lockPosition: only(axis) });
  body.applyImpulse(1, 1, 1);
  run(world, 1);
  expect(position(body)[axis]).toBe(0);
  expectNear(velocity(body), [3, 3, 3].with(axis, 0), 1e-4);
});

test.each([0, 1, 2])('a lock about world axis %d stops turning about it, and leaves the others', (axis) => {
  const world = makeSpace();
  const options = { ...UNDAMPED, inertia: [1, 1, 1], angularVelocity: [1, 1, 1], rotation: turn([1, 2, 3], 1) };
  const body = world.body(CUBE, { ...options, lockRotation: Uint8Array.from(only(axis)) });
  body.applyAngularImpulse(1, 1, 1);
  run(world, 1);
  expectNear(spin(body), [2, 2, 2].with(axis, 0), 1e-4);
});

test('a tilted body on an axle has the inertia about that axle', () => {
  const world = makeSpace();
  const tilt = turn([1, 0, 1], 0.8);
  const options = { ...UNDAMPED, mass: 3, rotation: tilt, lockRotation: { x: true, y: false, z: true } };
  const body = world.body(Shape.box(0.1, 1, 0.3), options);
  body.applyAngularImpulse(5, 1, 5);
  // I = n · R I Rᵀ n
  const squares = rotate(inverse(tilt), [0, 1, 0]).map((component) => component ** 2);
  const rate = 1 / dot(squares, boxMoments(3, 0.1, 1, 0.3));
  expectNear(spin(body), [0, rate, 0], 1e-4);
  run(world, 2);
  expectNear(spin(body), [0, rate, 0], 0.01 * rate);
});

test('a cube that cannot turn rests on its edge', () => {
  const world = makeWorld();
  addGround(world);
  const tilt = turn([0, 0, 1], radians(30));
  const body = world.body(CUBE, { position: [0, 2, 0], rotation: tilt, lockRotation: ALL });
  settle(world);
  expectNear(body.y, (Math.sin(radians(30)) + Math.cos(radians(30))) / 2, 0.005);
  expect(angleBetween(rotation(body), tilt)).toBeLessThan(1e-6);
});

test('a ball that cannot turn slides instead of rolling', () => {
  const world = makeWorld();
  addGround(world);
  const ball = world.body(BALL, { ...UNDAMPED, position: [0, 0.5, 0], velocity: [5, 0, 0], lockRotation: ALL });
  run(world, 2);
  expectNear(ball.vx, 5 - 2 * 0.2 * G, 0.03);
});

test('a light body locked in place bears a heavy one, and turns a ball back, as a static one would', () => {
  const world = makeWorld();
  const post = world.body(CUBE, { mass: 1, lockPosition: ALL, lockRotation: ALL });
  const load = world.body(CUBE, { position: [0, 1, 0] });
  const options = { ...UNDAMPED, position: [-3, -0.2, 0], velocity: [5, 0, 0], restitution: 1, gravityFactor: 0 };
  const ball = world.body(BALL, options);
  run(world, 1);
  expect(position(post)).toEqual([0, 0, 0]);
  expectNear(load.y, 1, 0.005);
  expectNear(ball.vx, -5, 0.05);
});

test('bodies locked to a plane stay in it through a heap', () => {
  const world = makeWorld();
  addGround(world);
  const flat = { lockPosition: only(2), lockRotation: [true, true, false] };
  const starts = Array.from({ length: 12 }, (_, i) => [0.3 * (i % 3), 1 + 1.2 * i, 0.1 * (i % 4)]);
  const bodies = starts.map((start, i) => world.body(i % 2 ? CUBE : BALL, { ...flat, position: start }));
  run(world, 4);
  bodies.forEach((body, i) => {
    expectNear([body.z, body.qx, body.qy], [starts[i][2], 0, 0], 1e-6);
    expect(body.y).toBeGreaterThan(0.49);
  });
});

test('two fully locked bodies that overlap stay as they are', () => {
  const world = makeWorld();
  const bodies = [0, 0.5].map((x) => world.body(CUBE, { position: [x, 0, 0], lockPosition: ALL, lockRotation: ALL }));
  settle(world);
  expect(bodies.flatMap(position)).toEqual([0, 0, 0, 0.5, 0, 0]);
});
