import { Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, expectNear, G, position, settle } from '../api/fixture.js';
import { drive, HEIGHT, LOSSLESS, MASS, makeCar, RADIUS, TRACK, total, WHEELBASE } from './cars.js';

const MODELS = ['brush', 'magicFormula'];
const SOLVERS = Object.entries(Solver);

/** Brakes to a halt, and gives the distance over v² / 2g. */
function stop(car, dt) {
  const { speed, chassis } = car;
  car.brake = 1;
  drive(car, 60, () => Math.hypot(chassis.vx, chassis.vz) < 0.01, dt);
  return chassis.z / (speed ** 2 / (2 * G));
}

describe.each(MODELS)('%s tyres', (tire) => {
  test.each([
    [1, 'dry', 1],
    [0.45, 'dry', 0.45],
    [0.08, 'dry', 0.08],
    [0.9, 'wet', 0.63],
    [0.9, 'snow', 0.27],
    [0.9, 'ice', 0.09],
  ])('locked on friction %f when it is %s stop in v² / 2μg', (friction, weather, mu) => {
    for (const dt of [DT, 2 * DT]) {
      const car = makeCar({ road: { friction }, speed: 20, weather, tire, abs: false, drag: 0 });
      expectNear(mu * stop(car, dt), 1, 0.03);
    }
  });

  test.each([1, 0.3])('with ABS on friction %f stop shorter, though never beyond the peak', (friction) => {
    const distance = friction * stop(makeCar({ road: { friction }, speed: 25, tire, drag: 0 }));
    expect(distance).toBeLessThan(0.87);
    expect(distance).toBeGreaterThan(1 / 1.25);
  });

  test('steer under ABS, and not when locked', () => {
    const [steered, locked] = [true, false].map((abs) => {
      const car = makeCar({ speed: 25, tire, abs });
      car.steer = 1;
      stop(car);
      return -car.chassis.x;
    });
    expect(steered).toBeGreaterThan(2);
    expect(Math.abs(locked)).toBeLessThan(0.1);
  });

  test('keep within the friction ellipse, and reach it', () => {
    const car = makeCar({ road: { friction: 0.6 }, speed: 25, tire, wheel: { sideGrip: 0.7 }, steeringAssist: false });
    let most = 0;
    drive(car, 4, (time) => {
      Object.assign(car, { steer: Math.sin(3 * time), brake: +(time > 2), throttle: +(time < 1) });
      for (const { load, traction, sideForce } of car.wheels) {
        if (load > 0) most = Math.max(most, Math.hypot(traction, sideForce / 0.7) / (1.25 * 0.6 * load));
      }
    });
    expectNear(most, 1, 1e-4);
  });
});

describe('the force at a steady slip', () => {
  // A rig that cannot turn or move sideways is towed with its wheels at an angle.
  function sideGripAt(share, tire) {
    const angle = Math.asin(share * 0.14);
    const body = { lockRotation: [true, true, true], lockPosition: [true, false, false] };
    const wheels = [{ position: [0, RADIUS - HEIGHT, 0], maxSteer: angle }];
    const car = makeCar({ ...LOSSLESS, speed: 30, body, wheels, steeringAssist: false });
    car.set({ tire });
    car.steer = 1;
    drive(car, 0.5);
    expectNear(car.wheels[0].slipAngle, -angle, 1e-3);
    return car.wheels[0].sideForce / (1.15 * 1.25 * car.wheels[0].load);
  }

  test.each([0.1, 0.3, 0.6, 1])('follows the brush model at %f of the peak', (x) => {
    expectNear(sideGripAt(x, 'brush'), 1 - (1 - x) ** 3, 0.01);
  });

  test.each([0, 0.8, -2])('follows the Magic Formula with E = %f', (e) => {
    const c = 2 - (2 / Math.PI) * Math.asin(1 / 1.25);
    const formula = (bx) => Math.sin(c * Math.atan(bx - e * (bx - Math.atan(bx))));
    let b = 0;
    while (formula(b + 1e-3) > formula(b)) b += 1e-3;
    for (const x of [0.1, 0.4, 1])
      expectNear(sideGripAt(x, { model: 'magicFormula', curvature: e }), formula(b * x), 0.01);
  });
});

test('a flooded road is a wet one at low speed, and has almost no grip at high speed', () => {
  const gripAt = (speed) => {
    const car = makeCar({ speed, weather: 'flooded', abs: false });
    car.brake = 1;
    drive(car, 0.2);
    return -total(car.wheels, 'traction') / total(car.wheels, 'load');
  };
  expectNear([gripAt(5), gripAt(30)], [0.7, 0.07], 0.01);
});

describe.each(SOLVERS)('on a slope, with the %s solver,', (_, solver) => {
  const onSlope = (share, options) => {
    const road = { friction: 0.5, staticFriction: 0.6 };
    const car = makeCar({ road, settings: { solver, sleeping: false }, ...options });
    car.brake = 1;
    // It is tipped slowly, since a jolt would start it sliding.
    drive(car, 4, (time) => {
      const slope = Math.atan(0.6 * share) * Math.min(1, time / 2);
      car.world.setGravity(0, -G * Math.cos(slope), -G * Math.sin(slope));
    });
    return car;
  };

  test.each([0.2, 0.97])('a braked car holds at %f of the static limit, without creeping', (share) => {
    const car = onSlope(share);
    const before = position(car.chassis);
    drive(car, 10);
    expectNear(position(car.chassis), before, 1e-4);
    expect(Math.abs(car.chassis.z)).toBeLessThan(0.05);
  });

  test('it slides above the limit, at g (sin θ - μ cos θ)', () => {
    const car = onSlope(1.03, { abs: false, drag: 0 });
    const slope = Math.atan(0.6 * 1.03);
    const before = car.chassis.vz;
    drive(car, 1);
    expectNear(before - car.chassis.vz, G * (Math.sin(slope) - 0.5 * Math.cos(slope)), 0.02);
  });

  test('cargo that the tyres cannot see does not make it creep', () => {
    const car = makeCar({ slope: 0.3, settings: { solver, sleeping: false } });
    car.brake = 1;
    car.world.body(Shape.box(0.6, 0.1, 1), { position: [0, HEIGHT + 0.4, 0], mass: 700, friction: 9 });
    drive(car, 5);
    const before = position(car.chassis);
    drive(car, 5);
    expectNear(position(car.chassis), before, 1e-4);
    expectNear(total(car.wheels, 'traction') / ((MASS + 700) * G), Math.sin(0.3), 1e-3);
  });

  test('a parked car sleeps, and rolls when the handbrake is let off', () => {
    const car = makeCar({ slope: 0.2, settings: { solver } });
    car.handbrake = 1;
    settle(car.world, 3);
    car.handbrake = 1;
    expect(car.chassis.awake).toBe(false);
    car.handbrake = 0;
    drive(car, 1);
    expect(car.speed).toBeLessThan(-1.5);
  });
});

test('an unbraked car holds across a slope', () => {
  const car = makeCar({ settings: { gravity: [4, -9, 0], sleeping: false } });
  drive(car, 4);
  const before = position(car.chassis);
  drive(car, 5);
  expectNear(position(car.chassis), before, 1e-4);
});

describe('load transfer', () => {
  test('under braking is m a h / L', () => {
    const car = makeCar({ ...LOSSLESS, speed: 30 });
    car.brake = 0.2;
    drive(car, 2);
    const before = car.chassis.vz;
    drive(car, 0.5);
    const expected = (MASS * 2 * (before - car.chassis.vz) * HEIGHT) / WHEELBASE;
    expect(expected).toBeGreaterThan(1000);
    // The dive has also carried the centre of mass forward over the wheels.
    const standing = (MASS * G * (car.chassis.z - car.wheels[2].groundZ - DT * car.chassis.vz)) / WHEELBASE;
    expectNear((total(car.wheels.slice(0, 2), 'load') - standing) / expected, 1, 0.01);
  });

  test('in a turn is m a h / t, and the stiffer bar takes more of it', () => {
    const car = makeCar({ ...LOSSLESS, speed: 20, front: { antiRoll: 2 }, rear: { antiRoll: 0.5 } });
    car.steer = 0.3;
    drive(car, 3);
    const [frontLeft, frontRight, rearLeft, rearRight] = car.wheels.map((wheel) => wheel.load);
    const expected = (MASS * -car.chassis.wy * car.speed * HEIGHT) / TRACK;
    expect(expected).toBeGreaterThan(1000);
    expectNear((frontLeft - frontRight + rearLeft - rearRight) / 2 / expected, 1, 0.03);
    expectNear((frontLeft - frontRight) / (rearLeft - rearRight), (1 + 2 * 2) / (1 + 2 * 0.5), 0.05);
  });
});

test.each([1, 0.5, -1])('the turning circle at low speed is L / tan δ, at steer %f', (steer) => {
  const car = makeCar({ ...LOSSLESS, speed: 1 });
  car.steer = steer;
  drive(car, 3);
  const radius = WHEELBASE / Math.tan(0.6 * steer);
  expectNear(-car.speed / car.chassis.wy / radius, 1, 0.01);
  const angles = [1, -1].map((side) => Math.atan(WHEELBASE / (radius + (side * TRACK) / 2)));
  expectNear([car.wheels[0].steerAngle, car.wheels[1].steerAngle], angles, 1e-4);
});

test('steering all four wheels halves it', () => {
  const car = makeCar({ ...LOSSLESS, speed: 1, front: { maxSteer: 0.3 }, rear: { maxSteer: -0.3 } });
  car.steer = 1;
  drive(car, 3);
  expectNear(-car.speed / car.chassis.wy / (WHEELBASE / 2 / Math.tan(0.3)), 1, 0.01);
});
