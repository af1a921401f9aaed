// Distance fields that roll, and that slide on curves, against closed forms.
import { Shape, Solver } from 'cairn-physics';
import { expect, test } from 'vitest';
import { ballDistance, boltField, boxField, fieldOf, nutField, PITCH, ringField } from '../api/distances.js';
import { DT, expectNear, G, makeWorld, rotation, run, UNDAMPED } from '../api/fixture.js';
import { rotate, turn } from '../api/maths.js';
import { STATIC } from './levels.js';

const R = 0.3;
const wheelDistance = (x, y, z) => Math.max(Math.hypot(x, y) - R, Math.abs(z) - 0.15);
const BALL = fieldOf(ballDistance(R), [R, R, R], R / 8);

/** Each rolls about z. */
const ROLLERS = {
  ball: [BALL],
  wheel: [fieldOf(wheelDistance, [R, R, 0.15], R / 10)],
  ring: [ringField(0.2, 0.1, 0.025), turn([1, 0, 0], Math.PI / 2)],
};

/** Each has its top at y = 0 when it is placed at the given height. */
const FLOORS = [
  [Shape.plane(), 0],
  [Shape.box(9, 0.5, 2), -0.5],
  [Shape.mesh([-9, 0, -2, -9, 0, 2, 9, 0, 2, 9, 0, -2], [0, 1, 2, 0, 2, 3]), 0],
  [boxField(9, 0.5, 1, 0.25), -0.5],
];

function addRoller(world, [shape, turned], x, speed) {
  const motion = { velocity: [speed, 0, 0], angularVelocity: [0, 0, -speed / R] };
  return world.body(shape, { position: [x, R, 0], rotation: turned, friction: 1, ...motion, ...UNDAMPED });
}

test.each(Object.keys(ROLLERS))('a %s keeps rolling on any floor', (kind) => {
  for (const [i, [floor, y]] of FLOORS.entries()) {
    for (const speed of [0.3, 2, 10]) {
      const world = makeWorld();
      world.body(floor, { ...STATIC, position: [0, y, 0], friction: 1 });
      const body = addRoller(world, ROLLERS[kind], -8, speed);
      run(world, 1);
      expect(Math.abs(body.vx / speed - 1), `floor ${i} at ${speed} m/s`).toBeLessThan(0.03);
      expectNear(body.y, R, 0.003);
    }
  }
});

test('a ball rolls up a ramp that is part of its floor, as a true ball does', () => {
  const ramp = Shape.mesh(
    [-3, 0, -1, -3, 0, 1, 0, 0, 1, 0, 0, -1, 5, 1, 1, 5, 1, -1],
    [0, 1, 2, 0, 2, 3, 3, 2, 4, 3, 4, 5],
  );
  const [field, sphere] = [BALL, Shape.sphere(R)].map((shape) => {
    const world = makeWorld();
    world.body(ramp, { ...STATIC, friction: 1 });
    const body = addRoller(world, [shape], -1, 3);
    let [top, deepest] = [0, 0];
    run(world, 2, () => {
      top = Math.max(top, body.y - R);
      deepest = Math.max(deepest, R - (5 * body.y - body.x) / Math.hypot(5, 1));
    });
    expect(deepest).toBeLessThan(0.002);
    return top;
  });
  expectNear(field / sphere, 1, 0.03);
});

// A solid half ball rocks at ω² = 15 g / 26 R.
test('a half ball rocks at its own period, and neither gains nor loses much', () => {
  const world = makeWorld();
  world.body(Shape.plane(), { ...STATIC, friction: 1 });
  const half = fieldOf((x, y, z) => Math.max(ballDistance(R)(x, y, z), y), [R, R, R], R / 10);
  const pose = { position: [0, R, 0], rotation: turn([0, 0, 1], 0.2) };
  const body = world.body(half, { ...pose, friction: 1, sleeping: false, ...UNDAMPED });
  const period = 2 * Math.PI * Math.sqrt((26 * R) / (15 * G));
  run(world, 3 * period);
  expectNear(2 * Math.asin(body.qz), 0.2, 0.02);
});

const [BOLT, NUT] = [boltField(0.007, 2.5e-4), nutField(0.003, 2.5e-4)];
const LEAD = PITCH / (2 * Math.PI);

function addNut(options, friction, phase) {
  const world = makeWorld(options);
  world.body(BOLT, { ...STATIC, friction });
  const pose = { position: [0, 0.002 + LEAD * phase, 0], rotation: turn([0, 1, 0], phase) };
  return [world, world.body(NUT, { ...pose, mass: 0.02, friction, sleeping: false, ...UNDAMPED })];
}

// With a fall of l in each radian, m g l = (I + m l²) α.
test.each([
  ['Auto', 0],
  ['Coupled', 2],
])('an M16 nut runs down its bolt as fast as its weight can turn it, under Solver.%s', (solver, phase) => {
  const [world, nut] = addNut({ solver: Solver[solver] }, 0, phase);
  nut.applyAngularImpulse(0, 1e-6, 0);
  const alpha = (0.02 * G * LEAD) / (1e-6 / nut.wy + 0.02 * LEAD ** 2);
  nut.applyAngularImpulse(0, -1e-6, 0);
  run(world, 0.1);
  const start = nut.y;
  let angle = 0;
  run(world, 0.9, () => {
    angle -= nut.wy * DT;
  });
  expect(angle / (2 * Math.PI)).toBeGreaterThan(2);
  expectNear([-nut.wy / alpha, (start - nut.y) / ((LEAD * alpha * (1 - 0.1 ** 2)) / 2)], [1, 1], 0.03);
  expectNear((start - nut.y) / (LEAD * angle), 1, 0.03);
  expectNear(rotate(rotation(nut), [0, 1, 0]), [0, 1, 0], 0.02);
});

test('an M16 nut holds under friction', () => {
  const [world, nut] = addNut({}, 0.15, 0);
  run(world, 0.1);
  const start = nut.y;
  run(world, 0.5);
  expectNear(nut.y, start, 1e-5);
});
