import { Motion, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { BALL, expectNear, expectRefusal, makeSpace, makeWorld, seededRandom, UNDAMPED } from '../api/fixture.js';
import { list } from '../api/levels.js';
import { add, dot, scale, subtract } from '../api/maths.js';
import { addCar, addRoad, addTyped, drive, LOSSLESS } from './cars.js';

const LENGTH = 4;
const all = (car, other) => [car.gapTo(other), car.headway(other), car.timeToCollision(other)];

test.each([
  [20, 15, 34, [30, 1.5, 6]],
  [20, -10, 34, [30, 1.5, 1]],
  [20, 20, 34, [30, 1.5, Infinity]],
  [20, 25, 34, [30, 1.5, Infinity]],
  [0, -5, 14, [10, Infinity, 2]],
  [-4, 0, -12, [8, 2, 2]],
  [10, 15, -14, [Infinity, Infinity, 2]],
  [10, 10, LENGTH - 1, [0, 0, 0]],
  [30, 0, 3004, [3000, 100, 100]],
])('at %d m/s, with a car at %d m/s whose middle is %d m ahead', (speed, others, z, expected) => {
  const world = makeWorld();
  const [car, other] = [addCar(world, { speed }), addCar(world, { speed: others, z })];
  const hash = world.hash();
  expect(all(car, other)).toEqual(expected.map((each) => (each === Infinity ? each : expect.closeTo(each, 2))));
  expect(all(car, other.chassis)).toEqual(all(car, other));
  expect(other.timeToCollision(car)).toBeCloseTo(expected[2], 2);
  expect(world.hash()).toBe(hash);
});

test('a car in the next lane is never met, and a wall is', () => {
  const world = makeWorld();
  const car = addCar(world, { speed: 20 });
  expect(all(car, addCar(world, { x: 1.9, z: 30, speed: -20 }))).toEqual([Infinity, Infinity, Infinity]);
  const wall = world.body(Shape.plane(), { motion: Motion.Static, position: [0, 0, 42], rotation: [-1, 0, 0, 1] });
  expectNear(all(car, wall), [40, 2, 2], 0.01);
});

test('the time to collision of two balls is the first root of their quadratic', () => {
  const random = seededRandom(5);
  const vector = (size) => list(3, () => size * (2 * random() - 1));
  const world = makeSpace();
  let hits = 0;
  for (let i = 0; i < 100; i++) {
    const [apart, own] = [add(vector(3), [0, 0, 8]), vector(9)];
    const closing = add(scale(apart, 0.3), vector(0.4));
    const vehicle = world.vehicle(world.body(BALL, { velocity: own }));
    const time = vehicle.timeToCollision(world.body(BALL, { position: apart, velocity: subtract(own, closing) }));
    const [a, b] = [dot(closing, closing), dot(apart, closing)];
    const square = b * b - a * (dot(apart, apart) - 1);
    if (square < 0) expect(time).toBe(Infinity);
    else expectNear(time, (b - Math.sqrt(square)) / a, 0.01);
    hits += square > 0;
  }
  expectNear(hits, 50, 30);
});

test('cars at a crossing touch when it says', () => {
  const world = makeWorld();
  addRoad(world);
  const car = addCar(world, { ...LOSSLESS, speed: 12, z: -30 });
  const body = { ...UNDAMPED, rotation: [0, 1, 0, 1], velocity: [8, 0, 0] };
  const time = car.timeToCollision(addCar(world, { ...LOSSLESS, x: -20, body }));
  expectNear(time, 27.1 / 12, 0.01);
  expectNear(
    drive(car, 4, () => car.speed < 11),
    time,
    0.04,
  );
});

test('what cannot be measured is refused', () => {
  const world = makeWorld();
  const [car, gone] = [addCar(world), addCar(world, { z: 9 })];
  gone.chassis.destroy();
  expectRefusal(() => car.gapTo(car), 'INVALID_ARGUMENT', 'own chassis');
  expectRefusal(() => car.headway(null), 'INVALID_ARGUMENT', 'a Vehicle or a Body');
  expectRefusal(() => car.timeToCollision(gone), 'DESTROYED');
  expectRefusal(() => gone.timeToCollision(car), 'DESTROYED');
  expectRefusal(() => car.gapTo(addCar(makeWorld())), 'WRONG_WORLD');
});

test.each(['car', 'motorbike'])('a %s that pitches under throttle and brake keeps the one ahead in sight', (type) => {
  const world = makeWorld();
  addRoad(world);
  const [follower, ...leaders] = [0, 15, 40, 120].map((z) => {
    const vehicle = addTyped(world, type, { speed: 20 });
    vehicle.chassis.setPosition(0, vehicle.chassis.y, z);
    return vehicle;
  });
  const gaps = () => leaders.map((leader) => follower.gapTo(leader));
  const start = gaps();
  for (const inputs of [{ throttle: 1 }, { throttle: 0, brake: 1 }]) {
    for (const vehicle of [follower, ...leaders]) Object.assign(vehicle, inputs);
    drive(follower, 0.7, () => expectNear(gaps(), start, 0.3));
  }
});

test('a car over a rise or in a dip is in the way, and one on a bridge is not', () => {
  const world = makeWorld();
  const car = addCar(world);
  const gapAt = (y) => car.gapTo(addCar(world, { y, z: 54 }));
  expectNear([2, -2].map(gapAt), [50, 50], 0.1);
  expect([5, -5].map(gapAt)).toEqual([Infinity, Infinity]);
});
