import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  BALL,
  CUBE,
  expectNear,
  G,
  makeWorld,
  position,
  run,
  settle,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { dot, length, radians, rotate, subtract, turn } from '../api/maths.js';

// Too flat to topple on any slope here.
const TILE = Shape.box(0.5, 0.1, 0.5);

/** A body at rest on a ramp, both of one material, in a world where sleep cannot hide creep. */
function onSlope(shape, angle, material, axis = [0, 0, 1]) {
  const world = makeWorld({ sleeping: false });
  const rotation = turn(axis, angle);
  const up = (height) => rotate(rotation, [0, height, 0]);
  world.body(Shape.box(60, 0.5, 60), { ...material, motion: Motion.Static, position: up(-0.5), rotation });
  const body = world.body(shape, { ...UNDAMPED, ...material, position: up(shape.bounds().max[1]), rotation });
  return { world, body };
}

/** How much speed the body gains in a second, once the contact has settled. */
function acceleration({ world, body }) {
  run(world, 0.25);
  const before = length(velocity(body));
  run(world, 1);
  return length(velocity(body)) - before;
}

function creep({ world, body }) {
  run(world, 0.5);
  const before = position(body);
  run(world, 5);
  return length(subtract(position(body), before));
}

function onGround(shape, options, groundOptions) {
  const world = makeWorld();
  addGround(world, groundOptions);
  return { world, body: world.body(shape, { ...UNDAMPED, position: [0, shape.bounds().max[1], 0], ...options }) };
}

const sliding = (angle, friction) => G * (Math.sin(angle) - friction * Math.cos(angle));

describe.each([0.2, 0.5, 1])('with friction %d, a box', (friction) => {
  const limit = Math.atan(friction);

  test.each([[[0, 0, 1]], [[1, 0, 1]]])('holds 1° below the friction angle of a slope about %j', (axis) => {
    expect(creep(onSlope(TILE, limit - radians(1), { friction }, axis))).toBeLessThan(1e-3);
  });

  test.each([1, 10, 25])('slides at g (sin θ − μ cos θ) %d° above it', (degrees) => {
    const angle = limit + radians(degrees);
    const expected = sliding(angle, friction);
    for (const x of [0, 1]) {
      expectNear(acceleration(onSlope(TILE, angle, { friction }, [x, 0, 1])), expected, 0.01 * expected);
    }
  });

  test('stops after v² / 2μg on the flat, in a straight line', () => {
    const { world, body } = onGround(TILE, { friction, velocity: [3, 0, 4] }, { friction });
    settle(world);
    const distance = 25 / (2 * friction * G);
    expectNear([body.x, body.z], [0.6 * distance, 0.8 * distance], 0.02 * distance);
  });
});

describe('static friction', () => {
  const material = { friction: 0.3, staticFriction: 0.6 };

  test('holds a box on a slope that it slides down once pushed', () => {
    const slope = onSlope(TILE, radians(25), material);
    expect(creep(slope)).toBeLessThan(1e-3);
    slope.body.setVelocity(-Math.cos(radians(25)), -Math.sin(radians(25)), 0);
    expectNear(acceleration(slope), sliding(radians(25), 0.3), 0.02);
  });

  test('gives way above its own angle, to sliding friction', () => {
    expectNear(acceleration(onSlope(TILE, radians(33), material)), sliding(radians(33), 0.3), 0.03);
  });
});

test.each([
  [undefined, undefined, 0.4],
  ['average', undefined, 0.5],
  [undefined, 'minimum', 0.2],
  ['maximum', undefined, 0.8],
  [undefined, 'multiply', 0.16],
  ['multiply', 'maximum', 0.8],
  ['minimum', 'maximum', 0.2],
  ['minimum', 'average', 0.5],
  ['weakAverage', null, 0.5],
  ['weakAverage', 'weakAverage', 0.5],
  ['multiply', 'weakAverage', 0.16],
])('friction of 0.2 and 0.8 combined by %s and %s is %d', (first, second, expected) => {
  const options = { friction: 0.2, frictionCombine: first, velocity: [15, 0, 0] };
  expectNear(-acceleration(onGround(TILE, options, { friction: 0.8, frictionCombine: second })) / G, expected, 0.004);
});

describe('rolling', () => {
  test.each([5, 20, 40])('a ball rolls down %d° at 5/7 g sin θ, without slipping', (degrees) => {
    const slope = onSlope(BALL, radians(degrees), { friction: 0.8 });
    const expected = (5 / 7) * G * Math.sin(radians(degrees));
    expectNear(acceleration(slope), expected, 0.01 * expected);
    expectNear(0.5 * slope.body.wz, length(velocity(slope.body)), 0.01 * expected);
  });

  test('a ball slips where friction is below 2/7 tan θ', () => {
    expectNear(acceleration(onSlope(BALL, radians(40), { friction: 0.1 })), sliding(radians(40), 0.1), 0.05);
  });

  test('a sliding ball ends up rolling at 5/7 of its speed, and keeps it', () => {
    const { world, body } = onGround(BALL, { velocity: [7, 0, 0] });
    run(world, 6);
    expectNear([body.vx, body.wz], [5, -10], 0.05);
  });

  // The torque c m g r slows a ball of inertia 2/5 m r² by 5/7 c g.
  test.each([
    [0.05, 0],
    [0, 0.05],
    [0.02, 0.05],
  ])('resistance of %d on the ball and %d on the ground slows it by 5/7 c g, to a stop', (ball, ground) => {
    const rolling = { velocity: [2, 0, 0], angularVelocity: [0, 0, -4], friction: 1 };
    const scene = onGround(BALL, { ...rolling, rollingResistance: ball }, { rollingResistance: ground });
    expectNear(acceleration(scene), (-5 / 7) * 0.05 * G, 0.01);
    settle(scene.world, 6);
  });

  test('resistance holds a ball only on a slope whose tangent is less', () => {
    const material = { friction: 1, rollingResistance: 0.1 };
    expect(creep(onSlope(BALL, Math.atan(0.08), material))).toBeLessThan(1e-3);
    expectNear(acceleration(onSlope(BALL, Math.atan(0.2), material)), (5 / 7) * sliding(Math.atan(0.2), 0.1), 0.01);
  });
});

describe('twist', () => {
  // On four corners at r = √½ the torque is μ m g r, against an inertia of m / 6.
  test.each([0.1, 0.3])('friction of %d slows a spinning cube as its corners would, on the spot', (friction) => {
    const { world, body } = onGround(CUBE, { friction, angularVelocity: [0, 15, 0] }, { friction });
    run(world, 0.5);
    const lost = 0.5 * 6 * friction * G * Math.SQRT1_2;
    expectNear(15 - body.wy, lost, 0.05 * lost);
    settle(world);
    expectNear(position(body), [0, 0.5, 0], 0.005);
  });

  test('leaves a ball spinning on its one point', () => {
    const { world, body } = onGround(BALL, { friction: 1, angularVelocity: [0, 10, 0] });
    run(world, 3);
    expectNear([body.wy, body.x, body.z], [10, 0, 0], 0.01);
  });
});

describe('a conveyor', () => {
  const belt = { friction: 0.5, surfaceVelocity: [2, 0, 0] };

  test('speeds a box up at μ g, then carries it at its own speed', () => {
    const { world, body } = onGround(TILE, { friction: 0.5 }, belt);
    run(world, 0.25);
    expectNear(body.vx, 0.25 * 0.5 * G, 0.05);
    run(world, 3);
    expectNear(velocity(body), [2, 0, 0], 0.005);
  });

  test('runs along its own axes, whichever body is older', () => {
    const world = makeWorld();
    const older = world.body(TILE, { position: [0, 0.1, 0] });
    const rotation = turn([0, 1, 0], radians(60));
    addGround(world, { ...belt, rotation });
    const younger = world.body(TILE, { position: [5, 0.1, 0] });
    run(world, 2);
    for (const body of [older, younger]) expectNear(velocity(body), rotate(rotation, [2, 0, 0]), 0.005);
  });

  test('drives a body that has it as a track, the other way', () => {
    const { world, body } = onGround(TILE, belt);
    run(world, 2);
    expectNear(velocity(body), [-2, 0, 0], 0.01);
  });

  test('wakes what sleeps on it when it is switched on', () => {
    const { world, body } = onGround(TILE);
    settle(world);
    world.bodies[0].set(belt);
    run(world, 2);
    expectNear(dot(velocity(body), [1, 0, 0]), 2, 0.005);
  });
});

test('a belt that is slower than sleepSpeed keeps carrying its load', () => {
  const world = makeWorld();
  addGround(world, { friction: 1, surfaceVelocity: [0.02, 0, 0] });
  const crate = world.body(CUBE, { position: [0, 0.5, 0], friction: 1 });
  run(world, 5);
  expectNear(crate.x, 0.1, 0.002);
});
