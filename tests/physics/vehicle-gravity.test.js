// Vehicles in worlds whose up is not +y, on planets and on walls.
import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { expectNear, expectRefusal, G, makeSpace, makeWorld, position } from '../api/fixture.js';
import { list } from '../api/levels.js';
import { inverse, length, rotate, turn } from '../api/maths.js';
import { addRoad, addTyped, BUILDS, cruise, drive } from './cars.js';

const NO_TURN = [0, 0, 0, 1];
/** Takes +y to +z, and +z to +x. */
const Z_UP = [0.5, 0.5, 0.5, 0.5];
const ODD = turn([1, -2, 0.7], 2.2);

describe.each(Object.keys(BUILDS))('a %s', (type) => {
  const { half, mass } = BUILDS[type];

  /** Where a run ends, and where its first wheel is and has its axle, in the axes of the ground. */
  function course(vehicle, frame) {
    Object.assign(vehicle, { throttle: 0.8, steer: 0.3 });
    drive(vehicle, 3);
    const pose = vehicle.wheels[0].readPose([]);
    const places = [position(vehicle.chassis), pose.slice(0, 3), rotate(pose.slice(3), [1, 0, 0])];
    return [vehicle.speed, ...places.flatMap((place) => rotate(inverse(frame), place))];
  }

  function turnedWorld(frame, settings) {
    const world = makeWorld({ gravity: rotate(frame, [0, -G, 0]), ...settings });
    addRoad(world, { rotation: frame });
    return world;
  }

  const start = (frame) => rotate(frame, [0, half[1] + 0.4, 0]);
  const options = { front: { damping: 0.7 } };
  const usual = () => course(addTyped(turnedWorld(NO_TURN), type, options), NO_TURN);

  test('whose chassis was modelled with z up drives as with y up', () => {
    const world = turnedWorld(Z_UP);
    const chassis = world.body(Shape.box(half[2], half[0], half[1]), { mass, position: start(Z_UP) });
    const vehicle = world.vehicle(chassis, { type, ...options });
    expect(vehicle.get()).toMatchObject({ up: [0, 0, 1], forward: [1, 0, 0] });
    expectNear(course(vehicle, Z_UP), usual(), 0.02);
  });

  test('drives alike under any gravity', () => {
    const body = { position: start(ODD), rotation: ODD };
    expectNear(course(addTyped(turnedWorld(ODD), type, { body, ...options }), ODD), usual(), 0.02);
  });

  test('drives alike with any axes', () => {
    const world = turnedWorld(NO_TURN);
    const shape = Shape.compound([{ shape: Shape.box(...half), rotation: ODD }]);
    const chassis = world.body(shape, { mass, position: start(NO_TURN), rotation: inverse(ODD) });
    const axes = { up: rotate(ODD, [0, 1, 0]), forward: rotate(ODD, [0, 0, 1]) };
    expectNear(course(world.vehicle(chassis, { type, ...axes, ...options }), NO_TURN), usual(), 0.02);
  });

  test('drives alike on a wall that a force holds it to', () => {
    const wall = turn([0, 0, 1], Math.PI / 2);
    const world = turnedWorld(wall, { gravity: [0, -G, 0] });
    const body = { position: start(wall), rotation: wall, gravityFactor: 0 };
    const vehicle = addTyped(world, type, { body, ...options });
    world.force({ type: 'directional', direction: [1, 0, 0], bodies: [vehicle.chassis] });
    expectNear(course(vehicle, wall), usual(), 0.3);
  });

  test('goes round a planet, and sleeps beneath it', () => {
    const world = makeSpace({ sleeping: true });
    world.body(Shape.sphere(40), { motion: Motion.Static });
    world.force({ type: 'gravity', radius: 40 });
    const vehicle = addTyped(world, type, { body: { position: [0, 41, 0] } });
    drive(vehicle, 2);
    const height = length(position(vehicle.chassis));
    drive(vehicle, 20, () => {
      cruise(vehicle, 10)();
      expectNear(length(position(vehicle.chassis)), height, 0.1);
      return vehicle.chassis.y < -40;
    });
    Object.assign(vehicle, { throttle: 0, brake: 1 });
    drive(vehicle, 4);
    expect([vehicle.chassis.y < -35, vehicle.chassis.awake]).toEqual([true, false]);
  });
});

test('a chassis keeps +y for its up on its side, on its roof and on the steepest slope', () => {
  const ups = list(4, (i) => {
    const world = makeWorld({ gravity: i < 3 ? [0, -G, 0] : [0, -G * Math.cos(1.3), -G * Math.sin(1.3)] });
    return addTyped(world, 'car', { body: { rotation: turn([0, 0, 1], (i % 3) * 1.57) } }).get().up;
  });
  expect(ups).toEqual(list(4, () => [0, 1, 0]));
});

test('axes that are not at right angles are refused', () => {
  const world = makeWorld();
  expectRefusal(() => addTyped(world, 'car', { forward: [0, 1, 1] }), 'INVALID_ARGUMENT', 'right angles');
  expectRefusal(() => addTyped(world, 'car', { up: [0, 0, 0] }), 'INVALID_ARGUMENT', 'up');
  expectRefusal(() => world.vehicle(world.bodies[0], { type: 'boat' }), 'INVALID_ARGUMENT', 'motorbike');
  const car = addTyped(world, 'car');
  expectRefusal(() => car.set({ up: [0, 0, 1] }), 'INVALID_ARGUMENT', 'right angles');
  expect([world.parts.length, car.get().up]).toEqual([1, [0, 1, 0]]);
});
