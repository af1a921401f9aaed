// Bodies that touch nothing.
import { Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  BALL,
  CUBE,
  DT,
  expectNear,
  G,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  spin,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { add, angleBetween, corners, length, rotate, scale, subtract, turn } from '../api/maths.js';
import { boxMoments, rotationalEnergy, spinMomentum } from './mechanics.js';

describe('free fall', () => {
  test.each([
    [4, 1],
    [1, 1],
    [8, 1],
    [4, 3],
  ])('follows a parabola with %d sub-steps and %d collision steps', (subSteps, collisionSteps) => {
    const world = makeWorld({ subSteps });
    const body = world.body(CUBE, { ...UNDAMPED, velocity: [3, 5, -1] });
    for (let i = 0; i < 120; i++) world.step(DT, collisionSteps);
    // Semi-implicit Euler with sub-steps of h falls g t (t + h) / 2.
    const h = DT / (subSteps * collisionSteps);
    expectNear(velocity(body), [3, 5 - 2 * G, -1], 1e-3);
    expectNear(position(body), [6, 10 - G * (2 + h), -2], 1e-3);
  });

  test('is the same for any mass, and scales with gravityFactor', () => {
    const world = makeWorld();
    const drop = (options, i) => world.body(BALL, { ...UNDAMPED, position: [3 * i, 0, 0], ...options });
    const bodies = [{ mass: 1e-6 }, { mass: 1e9 }, { gravityFactor: 2 }, { gravityFactor: 0 }].map(drop);
    run(world, 1);
    const speeds = bodies.map((body) => body.vy);
    expectNear(speeds, [-G, -G, -2 * G, 0], 1e-3);
  });
});

describe('damping', () => {
  test.each([0.05, 1])('of %d decays each velocity exponentially, and not the other', (rate) => {
    const world = makeSpace();
    const moving = { ...UNDAMPED, velocity: [10, 0, 0], angularVelocity: [0, 10, 0] };
    const linear = world.body(BALL, { ...moving, linearDamping: rate });
    const angular = world.body(BALL, { ...moving, angularDamping: rate, position: [0, 5, 0] });
    run(world, 2);
    const left = 10 * Math.exp(-2 * rate);
    expectNear([linear.vx, linear.wy, angular.vx, angular.wy], [left, 10, 10, left], 0.01);
  });

  test('gives a terminal speed of g over the rate', () => {
    const world = makeWorld();
    const body = world.body(BALL, { linearDamping: 2 });
    run(world, 6);
    expectNear(body.vy, -G / 2, 0.05);
  });

  test('never reverses a velocity, however strong', () => {
    const world = makeSpace();
    const body = world.body(BALL, { velocity: [10, 0, 0], linearDamping: 1e9 });
    world.step(DT);
    expectNear(body.vx, 0.5e-6, 0.5e-6);
  });
});

describe('speed caps', () => {
  test('hold speed to 500 by default and spin only if asked, and keep the direction', () => {
    const world = makeSpace();
    const body = world.body(BALL, { ...UNDAMPED, velocity: [600, 800, 0], angularVelocity: [0, 6000, 8000] });
    const capped = world.body(BALL, {
      ...UNDAMPED,
      position: [0, 0, 9],
      angularVelocity: [0, 60, 80],
      maxAngularSpeed: 47,
    });
    world.step(DT);
    expectNear(velocity(body), [300, 400, 0], 0.01);
    expectNear(spin(body), [0, 6000, 8000], 0.01);
    expectNear(spin(capped), [0, 0.6 * 47, 0.8 * 47], 0.01);
  });

  test('hold against gravity and torque', () => {
    const world = makeWorld();
    const body = world.body(BALL, { ...UNDAMPED, maxSpeed: 2, maxAngularSpeed: 3 });
    run(world, 2, () => body.applyTorque(1e4, 0, 0));
    expectNear([body.vy, body.wx], [-2, 3], 1e-4);
    // It takes 2/g seconds to reach the cap.
    expectNear(body.y, -(4 - 2 / G), 0.01);
  });

  test('keep the largest impulse on the lightest body finite', () => {
    const world = makeSpace();
    const body = world.body(CUBE, { mass: 1e-18, maxAngularSpeed: 47 });
    body.applyImpulseAt(1e30, 0, 0, 0, 1e12, 0);
    run(world, 0.1, () => body.applyForceAt(0, 1e30, 0, 1e12, 0, 0));
    expect(length(velocity(body))).toBeLessThanOrEqual(500.01);
    expect(length(spin(body))).toBeLessThanOrEqual(47.01);
    expect(length(position(body))).toBeLessThanOrEqual(50.01);
  });
});

describe('loads', () => {
  const BRICK = Shape.box(0.5, 1, 1.5);
  const [IX, IY, IZ] = boxMoments(6, 0.5, 1, 1.5);
  const brick = (options) => makeSpace().body(BRICK, { ...UNDAMPED, mass: 6, position: [1e7, 0, 0], ...options });

  test('impulses change velocities at once', () => {
    const body = brick();
    body.applyImpulse(6, 12, -18);
    body.applyAngularImpulse(1, 2, 3);
    expectNear([...velocity(body), ...spin(body)], [1, 2, -3, 1 / IX, 2 / IY, 3 / IZ], 1e-5);
  });

  test('an impulse off the centre spins a turned body about its own axes', () => {
    const body = brick({ rotation: turn([0, 1, 0], Math.PI / 2) });
    body.applyImpulseAt(0, 6, 0, 1e7 + 0.25, 0, 0);
    expectNear([...velocity(body), ...spin(body)], [0, 1, 0, 0, 0, 1.5 / IX], 1e-5);
  });

  test.each([1, 4])('forces add up and last for one call of %d collision steps', (collisionSteps) => {
    const body = brick();
    body.applyForce(6, 0, 0);
    body.applyForce(6, 3, 0);
    body.applyTorque(0, 0, IZ);
    body.world.step(0);
    expect([body.vx, body.wz]).toEqual([0, 0]);
    for (let i = 0; i < 2; i++) {
      body.world.step(0.1, collisionSteps);
      expectNear([...velocity(body), ...spin(body)], [0.2, 0.05, 0, 0, 0, 0.1], 1e-5);
    }
  });

  test('a force off the centre is a force and a torque', () => {
    const body = brick();
    body.applyForceAt(0, 0, 60, 1e7, 0.5, 0);
    body.world.step(DT);
    expectNear([...velocity(body), ...spin(body)], [0, 0, 10 * DT, (30 * DT) / IX, 0, 0], 1e-5);
  });

  test('a force equal to the weight hovers', () => {
    const world = makeWorld();
    const body = world.body(CUBE);
    for (let i = 0; i < 120; i++) {
      body.applyForce(0, body.mass() * G, 0);
      world.step(DT);
    }
    expectNear(body.y, 0, 1e-4);
  });
});

describe('mass properties', () => {
  // A capsule of half length 1 and radius 0.5 has 3/4 of its mass in the cylinder, and 1/4 in the caps.
  const across = 0.75 * (0.25 / 4 + 4 / 12) + 0.25 * (0.4 * 0.25 + 1 + 0.75 * 0.5);

  test.each([
    ['sphere', Shape.sphere(2), [1.6, 1.6, 1.6]],
    ['box', Shape.box(1, 2, 3), boxMoments(1, 1, 2, 3)],
    ['hull off its origin', Shape.convexHull(corners(1, 2, 3, [4, 5, 6])), boxMoments(1, 1, 2, 3)],
    ['capsule', Shape.capsule(1, 0.5), [across, 0.75 * 0.125 + 0.25 * 0.1, across]],
  ])('of a %s are exact', (_name, shape, moments) => {
    const body = makeSpace().body(shape, { mass: 7 });
    body.applyAngularImpulse(...scale(moments, 7));
    expectNear(spin(body), [1, 1, 1], 1e-4);
  });

  test('a given inertia acts along its turned axes, and zero is infinite', () => {
    const world = makeSpace();
    const turned = world.body(CUBE, { inertia: [2, 4, 5], inertiaRotation: turn([0, 0, 1], Math.PI / 2) });
    const stiff = world.body(CUBE, { inertia: [0, 4, 0] });
    for (const body of [turned, stiff]) body.applyAngularImpulse(1, 1, 1);
    expectNear([...spin(turned), ...spin(stiff)], [0.25, 0.5, 0.2, 0, 0.25, 0], 1e-5);
  });

  test('a body turns about its centre of mass', () => {
    const world = makeSpace();
    const body = world.body(CUBE, { ...UNDAMPED, centerOfMass: [2, 0, 0], angularVelocity: [0, 0, Math.PI] });
    body.applyImpulseAt(0, 0, 1000, 2, 0, 0);
    run(world, 1, () => {
      expectNear(add(position(body), rotate(rotation(body), [2, 0, 0])), [2, 0, world.tick * DT], 1e-4);
    });
    expectNear(position(body), [4, 0, 1], 1e-3);
  });
});

describe('tumbling', () => {
  function tumble(half, angularVelocity) {
    const world = makeSpace();
    const body = world.body(Shape.box(...half), { ...UNDAMPED, mass: 1, angularVelocity });
    return { world, body, moments: boxMoments(1, ...half) };
  }

  test('a steady spin turns by its rate times the time', () => {
    const { world, body } = tumble([1, 1, 1], [2, 4, 4]);
    run(world, 2);
    expect(angleBetween(rotation(body), turn([1, 2, 2], 12))).toBeLessThan(2e-3);
    expectNear(length(rotation(body)), 1, 1e-6);
  });

  test.each([
    [
      [1, 0.05, 0.05],
      [10, 3, 1],
    ],
    [
      [1, 0.02, 0.1],
      [20, 20, 20],
    ],
    [
      [2, 0.01, 0.01],
      [1, 30, 5],
    ],
  ])('a bar %j spun at %j never gains energy', (half, angularVelocity) => {
    const { world, body, moments } = tumble(half, angularVelocity);
    const start = rotationalEnergy(body, moments);
    const energies = [];
    run(world, 30, () => energies.push(rotationalEnergy(body, moments)));
    expect(Math.max(...energies) / start).toBeLessThanOrEqual(1 + 1e-4);
    expect(Math.min(...energies) / start).toBeGreaterThan(0.95);
  });

  test('angular momentum holds while angular velocity wanders', () => {
    const { world, body, moments } = tumble([0.2, 0.5, 1], [1, 1.5, 1]);
    const start = spinMomentum(body, moments);
    let wander = 0;
    run(world, 5, () => {
      wander = Math.max(wander, length(subtract(spin(body), [1, 1.5, 1])));
      expectNear(spinMomentum(body, moments), start, 0.02 * length(start));
    });
    expect(wander).toBeGreaterThan(0.5);
  });

  test.each([
    ['greatest', [1, 0, 0], false],
    ['intermediate', [0, 1, 0], true],
    ['least', [0, 0, 1], false],
  ])('a spin about the axis of %s inertia flips only if that is the intermediate one', (_name, axis, flips) => {
    const { world, body } = tumble([0.1, 0.5, 1], add(scale(axis, 5), [0.02, 0.02, 0.02]));
    let least = 1;
    run(world, 5, () => {
      least = Math.min(least, rotate(rotation(body), axis)[axis.indexOf(1)]);
    });
    expectNear(least, flips ? -1 : 1, 0.05);
  });
});
