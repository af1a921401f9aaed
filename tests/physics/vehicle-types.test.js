// Motorbikes and tracked vehicles.
import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, expectNear, G, makeWorld, position, rotation, seededRandom } from '../api/fixture.js';
import { list } from '../api/levels.js';
import { radians, rotate, turn } from '../api/maths.js';
import { addRoad, addTyped, cruise, drive, tilt, total } from './cars.js';

/** `slope` rises ahead, and `bank` to the left. Gravity is turned, and not the road. */
function make(type, { slope = 0, bank = 0, settings, ...options } = {}) {
  const gravity = [-G * Math.sin(bank), -G * Math.cos(slope) * Math.cos(bank), -G * Math.sin(slope)];
  const world = makeWorld({ gravity, ...settings });
  addRoad(world);
  return addTyped(world, type, options);
}

const worstSlip = ({ wheels }) => Math.max(...wheels.map(({ slipAngle }) => Math.abs(slipAngle)));

describe('a motorbike', () => {
  test.each([
    [8, 0.4, 1, DT, Solver.Auto],
    [8, -1, 1, DT, Solver.Coupled],
    [15, 1, 1, 1 / 30, Solver.Soft],
    [30, -0.6, 1, 1 / 120, Solver.Auto],
    [45, 1, 1, DT, Solver.Auto],
    [5, 0.7, 0.2, DT, Solver.Auto],
    [20, 0.7, 3, DT, Solver.Auto],
  ])('at %d m/s and steer %d leans by atan(v² / g r), at size %d', (speed, steer, size, dt, solver) => {
    const bike = make('motorbike', { speed, size, settings: { solver } });
    bike.steer = steer;
    drive(bike, 4, cruise(bike, speed), dt);
    // The radius is that of the circle through three points of its path.
    const [a, b, c] = list(3, () => {
      drive(bike, 0.5, cruise(bike, speed), dt);
      return [bike.chassis.x, bike.chassis.z];
    });
    const side = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]);
    const area = ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    const radius = (side(a, b) * side(b, c) * side(c, a)) / (4 * area);
    const wanted = Math.atan((bike.chassis.vx ** 2 + bike.chassis.vz ** 2) / (G * radius));
    expect(wanted * Math.sign(steer)).toBeGreaterThan(0.25);
    expectNear([Math.sign(steer) * tilt(bike), bike.lean], [wanted, wanted], 0.01);
    expect(bike.chassis.touching()).toEqual([]);
  });

  test.each([5, 15, 30])('pulls away up %d°', (degrees) => {
    const bike = make('motorbike', { slope: radians(degrees) });
    bike.brake = 1;
    drive(bike, 1);
    Object.assign(bike, { brake: 0, throttle: 1 });
    drive(bike, 5);
    expect(bike.speed).toBeGreaterThan(5);
    expect(tilt(bike)).toBeLessThan(0.15);
  });

  test('stands plumb across a slope', () => {
    const bike = make('motorbike', { bank: 0.3 });
    drive(bike, 3);
    expectNear(rotate(rotation(bike.chassis), [0, 1, 0]), [Math.sin(0.3), Math.cos(0.3), 0], 0.02);
  });

  test('rights itself without overshooting, and sleeps', () => {
    const bike = make('motorbike', { body: { rotation: turn([0, 0, 1], 0.5), position: [0, 0.55, 0] } });
    let least = 1;
    drive(bike, 4, () => {
      least = Math.min(least, bike.lean);
    });
    expect(least).toBeGreaterThan(-0.01);
    expect([tilt(bike) < 0.01, bike.chassis.awake]).toEqual([true, false]);
  });

  test.each([
    [1, 0.5, 1 / 30],
    [1, 1.5, DT],
    [0.2, 1.5, DT],
  ])('of size %d weaves from lock to lock every %d s, under full throttle and then full brake', (size, period, dt) => {
    const bike = make('motorbike', { size });
    let [lean, slip] = [0, 0];
    function ride(time) {
      const steer = Math.floor(time / period) % 2 ? 1 : -1;
      Object.assign(bike, { steer, throttle: Number(time < 12), brake: Number(time >= 12) });
      lean = Math.max(lean, Math.abs(bike.lean));
      if (bike.speed > 3) slip = Math.max(slip, worstSlip(bike));
    }
    drive(bike, 20, ride, dt);
    expect(lean).toBeGreaterThan(0.4);
    expect(lean).toBeLessThan(0.85);
    expect(slip).toBeLessThan(0.3);
    expectNear([bike.speed, bike.lean], [0, 0], 0.02);
  });

  test('rides over rough ground', () => {
    const world = makeWorld();
    const random = seededRandom(3);
    const heights = Float32Array.from(list(65 * 65, () => 0.16 * random() - 0.1));
    world.body(Shape.heightField(heights, 65, [-64, 0, -64], [2, 1, 2]), { motion: Motion.Static });
    const bike = addTyped(world, 'motorbike');
    bike.steer = 0.5;
    drive(bike, 4, cruise(bike, 10));
    const tilts = [];
    drive(bike, 6, () => {
      cruise(bike, 10)();
      tilts.push(tilt(bike));
    });
    expect(bike.speed).toBeGreaterThan(8);
    expect(Math.min(...tilts)).toBeGreaterThan(0.2);
    expect(Math.max(...tilts)).toBeLessThan(0.7);
  });

  test('falls without `balance`, and stays down', () => {
    const bike = make('motorbike', { balance: false, body: { angularVelocity: [0, 0, 0.2] } });
    drive(bike, 3);
    expect(tilt(bike)).toBeGreaterThan(1.4);
    bike.set({ balance: true });
    drive(bike, 2);
    expect(tilt(bike)).toBeGreaterThan(1.4);
  });

  test('keeps within `maxLean`', () => {
    const bike = make('motorbike', { speed: 12, maxLean: 0.3 });
    bike.steer = 1;
    drive(bike, 4, cruise(bike, 12));
    expectNear(bike.lean, 0.29, 0.015);
  });
});

describe('a tracked vehicle', () => {
  const rim = (wheel) => wheel.spin * wheel.radius;

  // Each wheel's friction opposes its slip, which is (ω x - track speed, ω z), and their moments cancel.
  test.each([
    [1.5, 2.4, 5, DT],
    [1.5, 1, 3, 1 / 30],
    [1, 2.4, 7, 1 / 120],
  ])('%d by %d m, with %d wheels a side, turns on the spot as sliding friction has it', (x, half, count, dt) => {
    const places = list(count, (i) => half * (1 - (2 * i) / (count - 1)));
    const wheels = places.flatMap((z) => [x, -x].map((side) => ({ position: [side, -0.5, z] })));
    const tank = make('tracked', { wheels, tire: { peak: 1, rollingResistance: 0 }, antiTip: false, turnRate: 2 });
    tank.steer = 1;
    drive(tank, 4, undefined, dt);
    const track = rim(tank.wheels[0]);
    const moment = (w) =>
      places.reduce((sum, z) => sum + (x * (w * x - track) + w * z * z) / Math.hypot(w * x - track, w * z), 0);
    let [low, high] = [0, track / x];
    while (high - low > 1e-6)
      [low, high] = moment((low + high) / 2) > 0 ? [low, (low + high) / 2] : [(low + high) / 2, high];
    expectNear(-tank.chassis.wy / low, 1, 0.04);
    expectNear(-tank.chassis.wy / 2, 1, 0.25);
    expectNear([tank.chassis.x, tank.chassis.z, rim(tank.wheels[1]) / track], [0, 0, -1], 0.03);
  });

  test('has one speed along each track, whatever the sizes of its wheels and whether they touch', () => {
    const wheels = [
      [0.2, 2.8, 0.25],
      [-0.5, 1.5, 0.5],
      [-0.6, 0, 0.4],
      [-0.5, -1.5, 0.5],
    ].flatMap(([y, z, radius]) => [1.5, -1.5].map((x) => ({ position: [x, y, z], radius })));
    const tank = make('tracked', { wheels });
    Object.assign(tank, { throttle: 0.5, steer: 0.3 });
    drive(tank, 3);
    const [left, right] = tank.wheels.map(rim);
    expect(tank.wheels[0].ground).toBeNull();
    expectNear(tank.wheels.map(rim), list(4, () => [left, right]).flat(), 1e-4);
    expect(left - right).toBeGreaterThan(0.5);
    expectNear((left + right) / 2 / tank.speed, 1, 0.08);
  });

  test('is slow and strong', () => {
    const tank = make('tracked');
    expectNear(tank.get().turnRate, 1, 0.2);
    tank.throttle = 1;
    drive(tank, 20);
    expectNear([tank.speed, tank.chassis.x], [18, 0], 1);

    const climber = make('tracked', { slope: radians(30) });
    climber.brake = 1;
    drive(climber, 2);
    const before = position(climber.chassis);
    drive(climber, 2);
    expectNear(position(climber.chassis), before, 1e-3);
    Object.assign(climber, { brake: 0, throttle: 1 });
    drive(climber, 4);
    expect(climber.speed).toBeGreaterThan(2.5);
  });

  test.each([1, 0.1])('of size %d does not spin at full speed', (size) => {
    const tank = make('tracked', { size, speed: 18 * Math.sqrt(size) });
    Object.assign(tank, { throttle: 1, steer: -1 });
    drive(tank, 5, () => expect(worstSlip(tank)).toBeLessThan(0.2));
    expect((tank.chassis.wy * tank.speed) / G).toBeGreaterThan(0.5);
  });

  test('goes straight on with one track on ice', () => {
    const tank = make('tracked');
    tank.world.body(Shape.box(5, 0.01, 200), { motion: Motion.Static, position: [5, 0, 0], friction: 0.05 });
    tank.throttle = 0.4;
    drive(tank, 2);
    const [left, right] = [0, 1].map((side) => tank.wheels.filter((_, i) => i % 2 === side));
    expect(total(right, 'traction')).toBeGreaterThan(3 * total(left, 'traction'));
    expect(tank.speed).toBeGreaterThan(3);
    expect(Math.abs(tank.chassis.wy)).toBeLessThan(0.1);
  });

  test('climbs a step and crosses a trench', () => {
    const tank = make('tracked');
    for (const z of [10, 21.2]) tank.world.body(Shape.box(5, 0.35, 5), { motion: Motion.Static, position: [0, 0, z] });
    drive(tank, 9, () => cruise(tank, 4)() ?? tank.chassis.z > 22);
    expect(tank.chassis.z).toBeGreaterThan(22);
    expect(tank.chassis.y).toBeGreaterThan(1.2);
  });
});
