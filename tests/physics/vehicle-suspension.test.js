import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, expectNear, G, makeSpace, makeWorld, position, settle, velocity } from '../api/fixture.js';
import { addCar, addRoad, drive, HEIGHT, MASS, makeCar, RADIUS, tilt, total, WHEELBASE, wheelsAt } from './cars.js';

const loads = (car) => car.wheels.map((wheel) => wheel.load / (MASS * G));
const SLAB = Shape.box(4, 0.25, 8);
const UNDER = [0, -0.25, 0];

test("it stands level at its wheels' positions, wherever its centre of mass is", () => {
  const car = makeCar({ y: 0.3, body: { centerOfMass: [0, -0.1, WHEELBASE / 5] } });
  settle(car.world);
  expectNear([car.chassis.y, tilt(car)], [HEIGHT, 0], 2e-3);
  expectNear(loads(car), [0.35, 0.35, 0.15, 0.15], 2e-3);
});

test.each([
  ['three', [{ position: [0, RADIUS - HEIGHT, 2] }, ...wheelsAt(-1)]],
  ['ten', wheelsAt(2, 1, 0, -1, -2)],
])('%s wheels share the weight, drive and steer', (_, wheels) => {
  const car = makeCar({ wheels });
  settle(car.world);
  expectNear(loads(car), Array(wheels.length).fill(1 / wheels.length), 1e-3);
  Object.assign(car, { throttle: 0.4, steer: 0.5 });
  drive(car, 3);
  expect(car.speed).toBeGreaterThan(3);
  expect(car.chassis.wy).toBeLessThan(-0.2);
});

test('a spring has its frequency, and a damper its ratio', () => {
  const dt = 1 / 1000;
  const car = makeCar({ y: 0.03, wheel: { frequency: 1.2, damping: 0.2 }, settings: { sleeping: false } });
  const halfPeriod = drive(car, 1, () => car.chassis.vy > 0, dt);
  const root = Math.sqrt(1 - 0.2 ** 2);
  expectNear(halfPeriod, 0.5 / (1.2 * root), 0.004);
  expectNear((HEIGHT - car.chassis.y) / 0.03, Math.exp((-0.2 * Math.PI) / root), 0.01);
});

test.each([
  [0.5, {}],
  [0.5, { frequency: 200, damping: 0 }],
  [2, { frequency: 8, damping: 20, antiRoll: 100 }],
  [1e-9, {}],
  [1e20, {}],
])('a chassis of %f kg with %o settles at 30 Hz', (mass, wheel) => {
  const body = { mass, angularVelocity: [0.3, 0, 0.5], sleeping: false };
  const car = makeCar({ y: 0.5, wheel, body });
  car.brake = 1;
  drive(car, 8, () => expect(car.chassis.y).toBeLessThan(HEIGHT + 0.5), 2 * DT);
  expectNear([car.chassis.y, tilt(car), ...velocity(car.chassis)], [HEIGHT, 0, 0, 0, 0], 1e-3);
});

test('the bump stops take a long fall and a load that the springs cannot', () => {
  const car = makeCar({ y: 10, wheel: { travel: 0.1 } });
  drive(car, 1.5);
  drive(car, 2, () => expect(car.chassis.y).toBeLessThan(HEIGHT + 0.3));
  drive(car, 2, () => car.chassis.applyForce(0, -20 * MASS * G, 0));
  expectNear([car.chassis.y, car.wheels[0].compression], [HEIGHT - 0.05, 0.05], 2e-3);
});

describe.each([0, 0.25])('a wheel of width %f', (width) => {
  const grounds = {
    mesh: () => Shape.mesh([-9, 0, -9, -9, 0, 99, 9, 0, 99, 9, 0, -9], [0, 1, 2, 0, 2, 3]),
    'height field': () => Shape.heightField(new Float32Array(60 * 60), 60, [-30, 0, -9], [1, 1, 1]),
    tiles: () =>
      Shape.compound(
        Array.from({ length: 30 }, (_, i) => ({ shape: Shape.box(3, 1, 1), position: [0, -1, 2 * i - 4] })),
      ),
  };

  test.each(Object.keys(grounds))('rolls on a flat %s as on a plane', (kind) => {
    const world = makeWorld();
    world.body(grounds[kind](), { motion: Motion.Static, friction: 1 });
    const cars = [addCar(world, { wheel: { width } }), makeCar()];
    for (const car of cars) {
      car.throttle = 1;
      drive(car, 3);
    }
    expectNear(position(cars[0].chassis), position(cars[1].chassis), 0.02);
  });

  test.each([3, 25])('takes a kerb at %i m/s without being thrown', (speed) => {
    const world = makeWorld();
    addRoad(world);
    world.body(Shape.box(9, 0.15, 99), { motion: Motion.Static, position: [0, 0, 102], friction: 1 });
    const car = addCar(world, { speed, wheel: { width } });
    car.throttle = 0.1;
    drive(car, 3, () => expect(car.chassis.y).toBeLessThan(HEIGHT + 0.35));
    expectNear(car.chassis.y, HEIGHT + 0.15, 0.01);
    expect(car.speed).toBeGreaterThan(0.8 * speed);
  });

  test(width ? 'spans a gap' : 'drops into a gap', () => {
    const world = makeWorld();
    for (const side of [1, -1]) world.body(SLAB, { motion: Motion.Static, position: [0, -0.25, 1.4 + 8.05 * side] });
    const car = addCar(world, { wheel: { width } });
    drive(car, DT);
    expect(car.wheels[0].load > 0).toBe(width > 0);
  });
});

test("grip and the material's id come from the triangle under each wheel", () => {
  const world = makeWorld();
  const materials = [0.2, 0.8].map((friction, i) => ({ friction, id: 7 + i }));
  const vertices = [0, 0, -50, 0, 0, 50, 50, 0, 0, -50, 0, 0];
  const road = world.body(Shape.mesh(vertices, [0, 1, 2, 1, 0, 3], { materials, materialIndices: [0, 1] }), {
    motion: Motion.Static,
  });
  const car = addCar(world, { speed: 20, abs: false, body: { lockRotation: [false, true, false] } });
  car.brake = 1;
  drive(car, 0.5);
  const [left, right] = car.wheels;
  expect([left.ground, left.groundMaterial, right.groundMaterial]).toEqual([road, 7, 8]);
  expectNear([-left.traction / left.load, -right.traction / right.load], [0.2, 0.8], 0.01);
});

test.each([
  ['a sensor', { sensor: true }],
  ['another layer', { layer: 1 }],
  ['the back of a one-way body', { oneWay: [0, -1, 0] }],
])('wheels do not stand on %s', (_, options) => {
  const world = makeWorld();
  world.setLayersCollide(0, 1, false);
  world.body(SLAB, { motion: Motion.Static, position: UNDER, ...options });
  const car = addCar(world);
  drive(car, 0.1);
  expect(car.wheels.map((wheel) => wheel.ground)).toEqual([null, null, null, null]);
});

test.each([
  ['platform', { motion: Motion.Kinematic, velocity: [0.5, 0.3, 1] }, [0.5, 0.3, 1]],
  ['belt', { motion: Motion.Static, surfaceVelocity: [0, 0, 0.02] }, [0, 0, 0.02]],
])('a braked car goes with a %s', (_, options, expected) => {
  const world = makeWorld();
  world.body(SLAB, { position: UNDER, friction: 1, ...options });
  const car = addCar(world);
  car.brake = 1;
  drive(car, 3);
  expectNear([...velocity(car.chassis), car.speed], [...expected, 0], 1e-3);
});

describe.each(Object.entries(Solver))('on dynamic ground, with the %s solver,', (_, solver) => {
  test('driving pushes the ground back, and momentum is kept', () => {
    const world = makeWorld({ solver });
    addRoad(world, { friction: 0 });
    const raft = world.body(SLAB, { position: [0, 0.25, 0], mass: 1000, friction: 1, linearDamping: 0 });
    const car = addCar(world, { y: 0.5, drag: 0 });
    car.throttle = 0.5;
    drive(car, 1);
    expect(raft.vz).toBeLessThan(-2);
    expectNear((1000 * raft.vz) / (MASS * car.chassis.vz), -1, 0.005);
  });

  test('the car weighs on a sprung deck, and they sleep and wake together', () => {
    const world = makeWorld({ solver });
    const deck = world.body(SLAB, { position: UNDER, mass: 500, gravityFactor: 0, friction: 1 });
    const spring = { stiffness: 1e5, damping: 2e4 };
    world.slider(deck, null, UNDER, [0, 1, 0], { spring });
    const car = addCar(world);
    car.brake = 1;
    settle(world);
    expectNear(deck.y + 0.25, (-MASS * G) / 1e5, 0.005);
    drive(car, 1, () => expect(world.activeCount()).toBe(0));
    deck.wake();
    drive(car, DT);
    expect(car.chassis.awake).toBe(true);
    settle(world);
    car.chassis.destroy();
    settle(world);
    expectNear(deck.y, -0.25, 0.005);
  });

  test.each([0.2, 10, 100])('it parks on loose boards of %f kg, and drives off them', (mass) => {
    const world = makeWorld({ solver });
    addRoad(world);
    const boards = wheelsAt(1.4, -1.4).map(({ position: [x, , z] }) =>
      world.body(Shape.box(0.4, 0.04, 0.5), { position: [x, 0.04, z], mass, friction: 1 }),
    );
    const car = addCar(world, { y: 0.1 });
    settle(world);
    expect(car.wheels.map((wheel) => wheel.ground)).toEqual(boards);
    expectNear(total(car.wheels, 'load') / (MASS * G), 1, 0.01);
    car.throttle = 0.3;
    drive(car, 2);
    expect(car.speed).toBeGreaterThan(2.5);
    for (const board of boards) expect(Math.hypot(...velocity(board))).toBeLessThan(1);
  });
});

test.each([
  ['destroyed', (ground) => ground.destroy()],
  ['moved', (ground) => ground.setPosition(0, -5, 0)],
  ['disabled', (ground) => ground.setEnabled(false)],
  ['filtered out', (ground, car) => car.world.setBodiesCollide(ground, car.chassis, false)],
  ['lowered', (ground) => ground.setVelocity(0, -3, 0)],
])('a sleeping car falls when its ground is %s', (_, change) => {
  const world = makeWorld();
  const ground = world.body(SLAB, { motion: Motion.Kinematic, position: UNDER });
  const car = addCar(world);
  settle(world);
  change(ground, car);
  drive(car, 0.5);
  expect(car.chassis.y).toBeLessThan(0);
});

test('a force can stand in for gravity', () => {
  const cars = [makeCar(), makeCar({ settings: { gravity: [0, 0, 0] } })];
  for (const [i, car] of cars.entries()) {
    Object.assign(car, { throttle: 0.5, steer: 1 });
    const press = () => car.chassis.applyForce(0, -i * MASS * G, 0);
    press();
    drive(car, 3, press);
  }
  expectNear(position(cars[1].chassis), position(cars[0].chassis), 0.1);
});

test('a car holds a trailer of twice its mass on a slope, and tows it', () => {
  const car = makeCar({ slope: 0.15, settings: { sleeping: false } });
  const { world } = car;
  const trailer = addCar(world, { z: -5, body: { mass: 2 * MASS }, wheels: wheelsAt(-0.3), wheel: { drive: 0 } });
  world.ball(trailer.chassis, car.chassis, [0, 0.5, -2.3]);
  car.brake = 1;
  drive(car, 6);
  const before = position(car.chassis);
  drive(car, 3);
  expectNear(position(car.chassis), before, 1e-4);
  Object.assign(car, { brake: 0, throttle: 1 });
  drive(car, 8);
  expect(trailer.speed).toBeGreaterThan(5);
  expectNear(trailer.chassis.x, 0, 0.05);
});

test('two wheels and an upright drive make a motorbike', () => {
  const wheels = [0.8, -0.8].map((z) => ({ position: [0, RADIUS - HEIGHT, z] }));
  const bike = makeCar({ wheels, body: { mass: 250 } });
  bike.world.drive(bike.chassis, null, { upright: [0, 1, 0], linear: 'free' });
  Object.assign(bike, { throttle: 0.6, steer: 0.5 });
  drive(bike, 4);
  expect(bike.speed).toBeGreaterThan(5);
  expect(bike.chassis.wy).toBeLessThan(-0.3);
  expect(tilt(bike)).toBeLessThan(0.3);
});

test('in the air, wheels hang, spin up to the limiter and run down', () => {
  const car = addCar(makeSpace({ sleeping: true }), {
    gearbox: { ratios: [2], finalDrive: 5 },
    wheel: { travel: 0.2 },
  });
  car.throttle = 1;
  drive(car, 1);
  expectNear([car.wheels[0].spin, car.wheels[0].compression], [(6500 * Math.PI) / 30 / 10, -0.1], 0.01);
  car.throttle = 0;
  settle(car.world, 10);
  expectNear([car.wheels[0].spin, ...velocity(car.chassis)], [0, 0, 0, 0], 1e-6);
});

test('it drives alike in centimetres, far from the origin, and in two collision steps', () => {
  function path(unit, x, collisionSteps) {
    const world = makeWorld({ lengthUnit: unit });
    addRoad(world);
    const shape = Shape.box(0.9 * unit, 0.4 * unit, 2 * unit);
    const car = world.vehicle(world.body(shape, { position: [x, 0.7 * unit, 0] }));
    Object.assign(car, { throttle: 1, steer: 0.3 });
    for (let i = 0; i < 240 / collisionSteps; i++) world.step(collisionSteps * DT, collisionSteps);
    return [(car.chassis.x - x) / unit, car.chassis.y / unit, car.chassis.z / unit];
  }
  const plain = path(1, 0, 1);
  for (const other of [path(100, 0, 1), path(1, 1e8, 1), path(1, 0, 2)]) expectNear(other, plain, 0.01);
});
