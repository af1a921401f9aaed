// What each kind of joint does with several axes at once.
import { Motion, Motor } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  DT,
  expectNear,
  G,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  SOLVER_STEP,
  seededRandom,
  settle,
  spin,
  velocity,
} from '../api/fixture.js';
import {
  add,
  angleBetween,
  compose,
  cross,
  dot,
  length,
  radians,
  rotate,
  scale,
  subtract,
  turn,
} from '../api/maths.js';
import {
  addWeight,
  expectRinging,
  expectWithin,
  gap,
  MASS,
  MOMENT,
  ORIGIN,
  pointOf,
  TAU,
  trace,
  X,
  Y,
  Z,
} from './joints.js';
import { IDENTITY, range } from './levels.js';

const SLANT = [2 / 7, 3 / 7, 6 / 7];
const RINGING = { frequency: 1, damping: 0.1 };
const AXES = [
  ['X', X, Y],
  ['Y', Y, Z],
  ['Z', Z, X],
];

const tilt = (body, axis) => Math.acos(Math.min(1, dot(rotate(rotation(body), axis), axis)));
const turned = (body) => angleBetween(rotation(body), IDENTITY);

/** Runs with a force and a torque on a body. */
function press(body, force, torque, seconds) {
  for (let i = 0; i < Math.round(seconds / DT); i++) {
    body.applyForce(...force);
    body.applyTorque(...torque);
    body.world.step(DT);
  }
}

/** A weight alone in space, and the joint that a maker with no more than options gives it. */
function alone(maker, options, bodyOptions) {
  const world = makeSpace();
  const body = addWeight(world, bodyOptions);
  const before = { ball: [ORIGIN], sixDof: [{}, {}] }[maker] ?? [];
  return { world, body, joint: world[maker](body, null, ...before, options) };
}

test.each([
  ['hinge', (world, a, b) => world.hinge(a, b, X, SLANT, { min: -1, max: 1, motor: { speed: 1, maxForce: 2 } })],
  ['slider', (world, a, b) => world.slider(a, b, X, SLANT, { min: -1, max: 1, friction: 1 })],
  ['fixed joint', (world, a, b) => world.fixed(a, b)],
  ['springy fixed joint', (world, a, b) => world.fixed(a, b, { frequency: 2 })],
  ['ball', (world, a, b) => world.ball(a, b, X, { axis: X, swing: 0.5, twistMin: -0.3, twistMax: 0.3 })],
  ['rod', (world, a, b) => world.distance(a, b, [0, 0.4, 0], [2, 0, 0.3])],
  ['wheel', (world, a, b) => world.wheel(a, b, ORIGIN, Y, X)],
  ['drive', (world, a, b) => world.drive(a, b, { maxForce: 20, maxTorque: 20 })],
])('a tumbling pair on a %s keeps its momentum and angular momentum', (_name, join) => {
  const world = makeSpace();
  const a = addWeight(world, { velocity: [0, 2, 1], angularVelocity: [2, -1, 1] });
  const b = addWeight(world, { position: [2, 0, 0], velocity: [0.5, -1, 0] }, 3);
  const total = (of) => add(of(a), scale(of(b), 3));
  const angular = (body) => add(scale(cross(position(body), velocity(body)), MASS), scale(spin(body), MOMENT));
  const before = [total(velocity), total(angular)];
  join(world, a, b);
  run(world, 5);
  expectWithin(total(velocity), before[0], 1e-3);
  expectWithin(total(angular), before[1], 0.03);
});

describe('a ball', () => {
  test.each([5, 45, 90, 120, 170])('stops at a cone of %d° in every direction', (degrees) => {
    for (const bearing of range(7)) {
      const { world, body, joint } = alone('ball', { axis: Y, swing: radians(degrees) });
      body.setAngularVelocity(5 * Math.cos(bearing), 0, 5 * Math.sin(bearing));
      expect(Math.max(...trace(world, 1, () => tilt(body, Y)))).toBeLessThan(radians(degrees) + 0.005);
      expectNear([tilt(body, Y), joint.axis('swing').value()], [radians(degrees), radians(degrees)], 0.005);
    }
  });

  test.each([0.3, 1, 2])('keeps a cone of %d and its twist limits under random blows', (swing) => {
    const random = seededRandom(4);
    const { world, body } = alone('ball', { axis: X, swing, twistMin: -0.2, twistMax: 0.6 }, { angularDamping: 1 });
    const [tilts, twists] = [[], []];
    for (let blow = 0; blow < 60; blow++) {
      body.applyAngularImpulse(...range(3).map(() => 6 * MOMENT * (2 * random() - 1)));
      run(world, 0.25, () => {
        tilts.push(tilt(body, X));
        twists.push(2 * Math.atan(body.qx / body.qw));
      });
    }
    expectNear([Math.max(...tilts), Math.min(...twists), Math.max(...twists)], [swing, -0.2, 0.6], radians(2));
  });

  test('with friction slows evenly about any axis', () => {
    const { world, body } = alone('ball', { friction: 1 }, { angularVelocity: scale(SLANT, 3) });
    run(world, 1);
    expectNear(spin(body), scale(SLANT, 3 - 1 / MOMENT), 0.01);
    run(world, 1);
    expectNear(spin(body), ORIGIN, 1e-4);
  });

  test('with a drive holds an arm level just under its torque, and drops it just over', () => {
    const drop = (share) => {
      const world = makeWorld();
      const arm = addWeight(world, { position: X });
      world.ball(arm, null, ORIGIN, {
        targetRotation: IDENTITY,
        spring: { frequency: 20 },
        maxTorque: share * MASS * G,
      });
      run(world, 2);
      return -arm.y;
    };
    expect(drop(1.03)).toBeLessThan(0.01);
    expect(drop(0.97)).toBeGreaterThan(0.1);
  });
});

describe.each(['ball', 'drive'])('the angular pull of a %s', (maker) => {
  test.each([10, 90, 179, 180, 181, 350])('reaches a rotation of %d° the short way', (degrees) => {
    const targetRotation = turn(SLANT, radians(degrees));
    const { world, body } = alone(maker, { targetRotation, spring: { frequency: 2 } });
    const path = trace(world, 2, () => length(spin(body)) * DT).reduce((sum, step) => sum + step);
    expectNear(angleBetween(rotation(body), targetRotation), 0, 1e-3);
    expectWithin(path, radians(Math.min(degrees, 360 - degrees)), 0.05);
  });

  test('has its frequency and damping', () => {
    const { world, body } = alone(maker, { targetRotation: IDENTITY, spring: RINGING }, { angularVelocity: SLANT });
    expectRinging(
      trace(world, 4, () => body.qz),
      1,
      0.1,
    );
  });

  test('spins up at its torque, whatever the direction', () => {
    const { world, body } = alone(maker, { targetAngularVelocity: scale(SLANT, 4), maxTorque: 1 });
    run(world, 1);
    expectNear(spin(body), scale(SLANT, 1 / MOMENT), 0.01);
    run(world, 2);
    expectNear(spin(body), scale(SLANT, 4), 1e-3);
  });
});

describe('a fixed joint', () => {
  test('makes two bodies answer a blow as one', () => {
    const world = makeSpace();
    const [a, b] = [-1, 1].map((x) => addWeight(world, { position: [x, 0, 0], rotation: turn(SLANT, x) }));
    world.fixed(a, b);
    b.applyImpulse(0, 4, 0);
    run(world, 2);
    for (const body of [a, b]) expectWithin(spin(body), [0, 0, 4 / (2 * MOMENT + 2 * MASS)], 0.01);
    expectNear(length(subtract(position(a), position(b))), 2, 1e-3);
  });

  test.each([
    ['linear', { velocity: SLANT }, (body) => body.z, turned],
    ['angular', { angularVelocity: SLANT }, (body) => body.qz, (body) => length(position(body))],
  ])('with only its %s spring rings there, and is rigid otherwise', (half, motion, read, other) => {
    const { world, body } = alone('fixed', { [half]: RINGING }, motion);
    expectRinging(
      trace(world, 4, () => read(body)),
      1,
      0.1,
    );
    press(body, SLANT, SLANT, 1);
    expectNear(other(body), 0, 1e-4);
  });

  test('on springs gives by load over stiffness', () => {
    const { body } = alone('fixed', { spring: { stiffness: 100, damping: 20 } });
    press(body, scale(SLANT, 10), [0, 20, 0], 3);
    expectWithin(position(body), scale(SLANT, 0.1), 0.01);
    expectWithin(turned(body), 0.2, 0.01);
  });
});

describe('a distance joint', () => {
  test('as a rope lets a weight fall freely, and catches it without a bounce', () => {
    const world = makeWorld();
    const body = addWeight(world);
    const rope = world.distance(body, null, ORIGIN, ORIGIN, { max: 3 });
    run(world, 0.5);
    expectNear([body.vy, ...rope.force()], [-G / 2, 0, 0, 0], 1e-3);
    run(world, 0.3);
    for (const y of trace(world, 1, () => body.y)) expectNear(y, -3, 5e-3);
  });

  test('as a spring hangs g / ω² below its rest length', () => {
    const world = makeWorld({ sleeping: false });
    const spring = world.distance(addWeight(world), null, ORIGIN, Y, { frequency: 1, length: 2 });
    run(world, 4);
    expectNear(spring.value(), 2 + G / TAU ** 2, 1e-3);
  });

  test('as a spring of no length rings through its anchor', () => {
    const world = makeSpace();
    const body = addWeight(world, { velocity: X });
    world.distance(body, null, ORIGIN, ORIGIN, { spring: RINGING });
    expectRinging(
      trace(world, 4, () => body.x),
      1,
      0.1,
    );
  });

  test('as a rod of no length holds like a ball', () => {
    const world = makeWorld();
    const rod = world.distance(addWeight(world, { position: X }), null, ORIGIN, ORIGIN);
    expect(Math.max(...trace(world, 5, () => gap(rod)))).toBeLessThan(5e-3);
  });

  test('as a winch lifts at its speed', () => {
    const world = makeWorld();
    const body = addWeight(world);
    world.distance(body, null, ORIGIN, [0, 5, 0], { motor: { speed: -1, maxForce: 1000 } });
    run(world, 2);
    expectNear([body.y, body.vy], [2, 1], 0.01);
  });
});

describe('a wheel', () => {
  /** A chassis of 200 kg on four wheels that cannot sink. */
  function stand(suspension) {
    const world = makeWorld({ sleeping: false });
    const chassis = addWeight(world, { inertia: [150, 150, 150], mass: 200 });
    const wheels = range(4).map((i) => {
      const point = [i & 1 ? 1 : -1, 0, i & 2 ? 1.5 : -1.5];
      const tyre = addWeight(world, { position: point, lockPosition: [false, true, false] }, 5);
      return world.wheel(tyre, chassis, point, Y, X, { suspension });
    });
    return { world, chassis, wheels };
  }

  test('and three more bounce a chassis at their frequency, and share its weight', () => {
    const { world, chassis, wheels } = stand({ spring: RINGING });
    const sag = G / TAU ** 2;
    expectRinging(
      trace(world, 12, () => chassis.y + sag),
      1,
      0.1,
    );
    for (const wheel of wheels) {
      expectWithin(wheel.axis('suspension').value(), sag, 0.01);
      expectWithin(wheel.force(), [0, -50 * G, 0], 0.01);
    }
  });

  test('bottoms out at the end of its travel', () => {
    const { world, chassis } = stand({ spring: RINGING, max: 0.1 });
    expectNear(Math.min(...trace(world, 2, () => chassis.y)), -0.1, 2e-3);
  });

  test.each([0.5, -1.2, 2])('steered to %d spins about its turned axle, and keeps the angle', (angle) => {
    const world = makeSpace();
    const tyre = addWeight(world);
    const wheel = world.wheel(tyre, null, ORIGIN, Y, X);
    wheel.motor(Motor.Velocity, 30);
    wheel.steer(angle);
    run(world, 1);
    const [axle, before] = [rotate(turn(Y, angle), X), wheel.value()];
    run(world, 1, () => expectNear(rotate(rotation(tyre), X), axle, 5e-3));
    expectWithin(spin(tyre), scale(axle, 30), 0.005);
    expectWithin(wheel.value() - before, 30, 0.005);
    expectNear(wheel.axis('steering').value(), angle, 5e-3);
  });
});

describe('a drive', () => {
  test('has its frequency and damping', () => {
    const { world, body } = alone('drive', { targetPosition: SLANT, spring: RINGING });
    expectRinging(
      trace(world, 4, () => body.z - SLANT[2]),
      1,
      0.1,
    );
  });

  test('takes the origin to its target, wherever the centre of mass is', () => {
    const target = { targetPosition: [3, 2, 1], targetRotation: turn(SLANT, 2) };
    const { world, body } = alone('drive', target, { centerOfMass: [0.4, 0.2, 0] });
    run(world, 2);
    expectNear(position(body), target.targetPosition, 1e-3);
    expectNear(angleBetween(rotation(body), target.targetRotation), 0, 1e-3);
  });

  test.each([
    ['a position', { targetPosition: scale(SLANT, 100) }],
    ['a velocity', { targetVelocity: scale(SLANT, 100) }],
  ])('pulls toward %s with no more than its force, whatever the direction', (_name, target) => {
    const { world, body, joint } = alone('drive', { ...target, maxForce: 6 });
    run(world, 1);
    expectWithin(velocity(body), scale(SLANT, 6 / MASS), 0.005);
    expectWithin(joint.force(), scale(SLANT, 6), 0.005);
  });

  test('keeps to a velocity against gravity, and stays awake however slow', () => {
    const world = makeWorld();
    const body = addWeight(world);
    world.drive(body, null, { targetVelocity: [0.01, 0, 0] });
    run(world, 5);
    expectNear(position(body), [0.05, 0, 0], 1e-3);
  });

  test('on rotation alone lets the body fall', () => {
    const world = makeWorld();
    const body = addWeight(world, { angularVelocity: [3, 2, 1] });
    world.drive(body, null, { linear: 'free' });
    run(world, 1);
    expectNear([...velocity(body), turned(body)], [0, -G, 0, 0], 1e-3);
  });

  test('on position alone lets the body spin', () => {
    const { world, body } = alone('drive', { angular: 'free', targetPosition: X }, { angularVelocity: [3, 2, 1] });
    run(world, 1);
    expectNear([...position(body), ...spin(body)], [1, 0, 0, 3, 2, 1], 1e-3);
  });

  test.each([30, 90, 170, 180])('stands a body up from %d°, and lets it spin', (degrees) => {
    const { world, body } = alone('drive', { linear: 'free', upright: Y });
    body.setRotation(...turn([1, 0, 2], radians(degrees)));
    run(world, 2);
    expectNear(tilt(body, Y), 0, 2e-3);
    body.setAngularVelocity(1, 3, 0);
    run(world, 2);
    expectNear(spin(body), [0, 3, 0], 0.03);
  });

  test('has targets that are local to `b`, and follow it', () => {
    const world = makeSpace();
    const leader = addWeight(world, {
      motion: Motion.Kinematic,
      rotation: turn(X, 1),
      velocity: X,
      angularVelocity: Y,
    });
    const body = addWeight(world, { position: [0, 3, 0] });
    world.drive(body, leader, { targetPosition: [0, 0, 2], targetRotation: turn(Z, 1) });
    run(world, 3);
    expectNear(position(body), pointOf(leader, [0, 0, 2]), 0.01);
    expectNear(angleBetween(rotation(body), compose(rotation(leader), turn(Z, 1))), 0, 0.01);
  });

  test('lets its body sleep at the target, and wakes it for a new one', () => {
    const world = makeWorld({ gravity: ORIGIN });
    const body = addWeight(world);
    const drive = world.drive(body, null);
    settle(world, 1);
    drive.setTargetPosition(1, 2, 3);
    settle(world, 2);
    expectNear(position(body), [1, 2, 3], 2e-3);
  });
});

// A load of 10 takes the soft limit 0.1 further.
describe.each([
  ['hard', null, 0],
  ['soft', { stiffness: 100, damping: 20 }, 0.1],
])('a %s limit of a sixDof', (_name, limitSpring, give) => {
  const limit = { max: 0.5, limitSpring };
  const DAMPED = { linearDamping: 2, angularDamping: 2 };

  test.each(AXES)(
    'on radius%s bounds the distance from that axis, and not the way along it',
    (letter, axis, across) => {
      const { body, joint } = alone('sixDof', { [`radius${letter}`]: limit });
      const outward = rotate(turn(axis, 0.7), across);
      body.setVelocity(...axis);
      press(body, scale(outward, 10), ORIGIN, 3);
      expectNear(position(body), add(scale(axis, 3), scale(outward, 0.5 + give)), 2e-3);
      expectNear(joint.axis(`radius${letter}`).value(), 0.5 + give, 2e-3);
    },
  );

  test.each(AXES)('on cone%s bounds the tilt of that axis, and not the twist', (letter, axis, across) => {
    const { body, joint } = alone('sixDof', { [`cone${letter}`]: limit }, DAMPED);
    body.setRotation(...turn(axis, 2));
    press(body, ORIGIN, scale(rotate(turn(axis, 0.7), across), 10), 2);
    expectNear([tilt(body, axis), joint.axis(`cone${letter}`).value()], [0.5 + give, 0.5 + give], 2e-3);
    expect(turned(body)).toBeGreaterThan(1.9);
  });

  test.each(AXES)('on angle%s bounds that twist while the others are free', (letter, axis) => {
    const { body } = alone('sixDof', { [`angle${letter}`]: limit }, DAMPED);
    press(body, ORIGIN, scale(axis, 10), 2);
    expectNear(rotation(body), turn(axis, 0.5 + give), 1e-3);
  });

  test('on all three offsets makes a box', () => {
    const { body } = alone('sixDof', { x: limit, y: { ...limit, min: -0.2 }, z: limit });
    press(body, [10, -10, 10], ORIGIN, 3);
    expectNear(position(body), [0.5 + give, -0.2 - give, 0.5 + give], 2e-3);
  });

  test('on distance makes a shell', () => {
    const { body } = alone('sixDof', { distance: { ...limit, min: 0.3 } }, { position: scale(SLANT, 0.4) });
    press(body, scale(SLANT, -10), ORIGIN, 1.5);
    expectNear(position(body), scale(SLANT, 0.3 - give), 2e-3);
    press(body, scale(SLANT, 10), ORIGIN, 3);
    expectNear(position(body), scale(SLANT, 0.5 + give), 2e-3);
  });

  test('on angle bounds the whole rotation', () => {
    const { body, joint } = alone('sixDof', { angle: limit }, DAMPED);
    press(body, ORIGIN, scale(SLANT, 10), 2);
    expectNear([turned(body), joint.axis('angle').value()], [0.5 + give, 0.5 + give], 2e-3);
  });
});

describe('a sixDof', () => {
  // How glTF files write a ball, a slider, a hinge and a weld.
  test.each([
    [{ distance: 'locked' }, [0, 0, 0], [1, 1, 1]],
    [{ radiusY: 'locked', angle: 'locked' }, [0, 1, 0], [0, 0, 0]],
    [{ distance: 'locked', coneZ: 'locked' }, [0, 0, 0], [0, 0, 1]],
    [{ distance: 'locked', angle: 'locked' }, [0, 0, 0], [0, 0, 0]],
  ])('with %j moves only along %j and about %j', (options, slides, turns) => {
    const { body } = alone('sixDof', options);
    press(body, [MASS, MASS, MASS], [MOMENT, MOMENT, MOMENT], 2);
    expectNear([...velocity(body), ...spin(body)], scale([...slides, ...turns], 2), 2e-3);
  });

  test('drives all three offsets and a twist at once', () => {
    const to = (target) => ({ motor: { target, spring: { stiffness: 100, damping: 20, acceleration: true } } });
    const { world, body } = alone('sixDof', {
      x: to(1),
      y: to(-2),
      z: to(3),
      angleX: to(0),
      angleY: to(2),
      angleZ: to(0),
    });
    run(world, 3);
    expectNear([...position(body), ...rotation(body)], [1, -2, 3, ...turn(Y, 2)], 1e-3);
  });

  test.each([
    [false, 3 / MASS],
    [true, 3],
  ])('with only damping, and `acceleration` %s, nears its speed at the rate %d', (acceleration, rate) => {
    const { world, body } = alone('sixDof', {
      y: { motor: { speed: 2, spring: { stiffness: 0, damping: 3, acceleration } } },
    });
    run(world, 0.5);
    // Implicit steps of h decay as (1 + rate h)^(-t / h), which tends to exp(-rate t).
    expectWithin(body.vy, 2 * (1 - (1 + rate * SOLVER_STEP) ** (-0.5 / SOLVER_STEP)), 0.01);
  });
});
