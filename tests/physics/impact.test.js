import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  makeSpace,
  makeWorld,
  position,
  run,
  seededRandom,
  settle,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { add, cross, dot, length, scale } from '../api/maths.js';
import { boxMoments, rotationalEnergy, spinMomentum } from './mechanics.js';

/** The share of its approach speed with which a ball leaves the ground, without gravity. */
function bounce(speed, ballOptions, groundOptions, worldOptions) {
  const world = makeSpace(worldOptions);
  addGround(world, groundOptions);
  const ball = world.body(BALL, { ...UNDAMPED, position: [0, 0.73, 0], velocity: [0, -speed, 0], ...ballOptions });
  run(world, 1);
  return ball.vy / speed;
}

describe('rebound', () => {
  describe.each([
    ['ball', BALL],
    ['cube', CUBE],
  ])('of a %s', (_name, shape) => {
    test.each([0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95])('with e = %d is e² of the drop, within 0.03', (e) => {
      for (const drop of [1, 2, 2.05, 5, 10]) {
        const world = makeWorld();
        addGround(world);
        const body = world.body(shape, { ...UNDAMPED, position: [0, 0.5 + drop, 0], restitution: e });
        for (let i = 0; i < 200 && body.vy <= 0; i++) world.step(DT);
        let top = body.y;
        for (let i = 0; i < 200 && body.vy > 0; i++) {
          world.step(DT);
          top = Math.max(top, body.y);
        }
        expectNear((top - 0.5) / drop, e * e, 0.03);
      }
    });
  });

  test('of a cube with e = 1 dropped 10 m never rises 5 cm above its start', () => {
    const world = makeWorld();
    addGround(world);
    const cube = world.body(CUBE, { ...UNDAMPED, position: [0, 10.5, 0], restitution: 1 });
    let top = 0;
    run(world, 2);
    run(world, 58, () => {
      top = Math.max(top, cube.y);
    });
    expect(top).toBeLessThan(10.55);
    expect(top).toBeGreaterThan(10.2);
  });

  test('is none without restitution, or below minRestitutionSpeed', () => {
    expectNear(bounce(5, {}), 0, 0.01);
    expectNear(bounce(0.9, { restitution: 1 }, {}, { minRestitutionSpeed: 1 }), 0, 0.01);
    expectNear(bounce(1.1, { restitution: 1 }, {}, { minRestitutionSpeed: 1 }), 1, 0.01);
    expectNear(bounce(0.9, { restitution: 1 }, {}, { minRestitutionSpeed: 0.5 }), 1, 0.01);
  });

  test.each([0.3, 0.9])('is whole at %d m/s by default, if no load presses the contact shut', (speed) => {
    expectNear(bounce(speed, { restitution: 1 }), 1, 0.01);
  });

  test('dies away, and the ball sleeps', () => {
    const world = makeWorld();
    addGround(world);
    const ball = world.body(BALL, { position: [0, 3, 0], restitution: 0.8 });
    settle(world, 10);
    expectNear(ball.y, 0.5, 0.005);
  });

  test.each([
    [undefined, undefined, 0.8],
    ['average', undefined, 0.6],
    [undefined, 'minimum', 0.4],
    ['maximum', undefined, 0.8],
    ['multiply', undefined, 0.32],
    ['multiply', 'maximum', 0.8],
    ['minimum', 'maximum', 0.4],
    ['minimum', 'average', 0.6],
  ])('of 0.4 and 0.8 combined by %s and %s is %d', (first, second, expected) => {
    const ball = { restitution: 0.4, restitutionCombine: first };
    expectNear(bounce(5, ball, { restitution: 0.8, restitutionCombine: second }), expected, 0.01);
  });

  test('off a kinematic bat is twice its speed', () => {
    const world = makeSpace();
    world.body(CUBE, { motion: Motion.Kinematic, position: [-2, 0, 0], velocity: [4, 0, 0] });
    const ball = world.body(BALL, { ...UNDAMPED, restitution: 1 });
    run(world, 1);
    expectNear(velocity(ball), [8, 0, 0], 0.05);
  });
});

describe('momentum', () => {
  test.each([
    [1, 1, 1],
    [1, 3, 1],
    [10, 1, 0.5],
    [2, 5, 0],
  ])('is shared by %d kg hitting %d kg with e = %d as the closed form says', (m1, m2, e) => {
    const world = makeSpace();
    const options = { ...UNDAMPED, restitution: e };
    const first = world.body(BALL, { ...options, mass: m1, position: [-2.03, 0, 0], velocity: [4, 0, 0] });
    const second = world.body(BALL, { ...options, mass: m2 });
    run(world, 1);
    expectNear([first.vx, second.vx], scale([m1 - e * m2, m1 + e * m1], 4 / (m1 + m2)), 0.02);
    expectNear(m1 * first.vx + m2 * second.vx, 4 * m1, 1e-4);
  });

  test('sends equal smooth balls apart at a right angle after a glancing hit', () => {
    const world = makeSpace();
    const options = { ...UNDAMPED, restitution: 1, friction: 0 };
    const cue = world.body(BALL, { ...options, position: [-2, 0.5, 0], velocity: [2, 0, 0] });
    const object = world.body(BALL, options);
    run(world, 1);
    expectNear(dot(velocity(cue), velocity(object)), 0, 0.02);
    // The centres meet on a line 30° off the path.
    expectNear(velocity(object), [1.5, -Math.sqrt(3) / 2, 0], 0.05);
  });

  test.each([1, 2, 3, 4])('is kept, and energy is not gained, as tumbling boxes collide (seed %d)', (seed) => {
    const random = seededRandom(seed);
    const jitter = (size) => [0, 0, 0].map(() => size * (2 * random() - 1));
    const world = makeSpace();
    const boxes = Array.from({ length: 8 }, (_, i) => {
      const half = add([0.4, 0.4, 0.4], jitter(0.2));
      const mass = 1 + 4 * random();
      const start = add(jitter(0.3), [i & 1 ? 2 : -2, i & 2 ? 2 : -2, i & 4 ? 2 : -2]);
      const motion = { position: start, velocity: add(scale(start, -1), jitter(0.3)), angularVelocity: jitter(2) };
      const body = world.body(Shape.box(...half), { ...UNDAMPED, ...motion, mass, friction: 0.5, restitution: 0.5 });
      return { body, moments: boxMoments(mass, ...half) };
    });
    const linear = ({ body }) => scale(velocity(body), body.mass());
    const orbital = (box) => cross(position(box.body), linear(box));
    const totals = () => ({
      linear: boxes.map(linear).reduce(add),
      angular: boxes.map((box) => add(orbital(box), spinMomentum(box.body, box.moments))).reduce(add),
      energy: boxes.reduce(
        (sum, box) => sum + dot(linear(box), velocity(box.body)) / 2 + rotationalEnergy(box.body, box.moments),
        0,
      ),
    });
    const before = totals();
    const size = boxes.reduce((sum, box) => sum + length(linear(box)), 0);
    run(world, 2);
    const after = totals();
    expectNear(after.linear, before.linear, 1e-5 * size);
    // Over a lever of 1 cm: a step applies its impulses where the bodies were when it began.
    expectNear(after.angular, before.angular, 0.01 * size);
    expect(after.energy).toBeLessThan(0.9 * before.energy);
  });
});

describe('collision steps', () => {
  test('take the same path as that many shorter calls', () => {
    const [split, whole] = [0, 1].map(() => {
      const world = makeWorld();
      addGround(world);
      return world.body(CUBE, { position: [0, 2, 0], angularVelocity: [1, 2, 3], restitution: 0.5 });
    });
    for (let i = 0; i < 20; i++) {
      whole.world.step(1 / 16, 4);
      for (let part = 0; part < 4; part++) split.world.step(1 / 64);
    }
    expect(whole.hash()).toBe(split.hash());
  });

  test('let a ball bounce between two walls several times in one call', () => {
    const world = makeSpace();
    for (const x of [-2, 2]) world.body(CUBE, { motion: Motion.Static, position: [x, 0, 0] });
    const ball = world.body(BALL, { ...UNDAMPED, velocity: [8, 0, 0], restitution: 1 });
    world.step(0.75, 180);
    expectNear([ball.x, ball.vx], [0, -8], 0.11);
  });
});

test.each([20, 100, 450])('a ball at %d m/s does not pass through a thin static wall', (speed) => {
  const world = makeSpace();
  world.body(Shape.box(0.01, 5, 5), { motion: Motion.Static });
  const ball = world.body(Shape.sphere(0.05), { position: [-10.3, 0, 0], velocity: [speed, 0, 0] });
  run(world, 1);
  expect(ball.x).toBeLessThan(-0.05);
});

test('bodies made inside each other part without exploding', () => {
  const world = makeSpace();
  const bodies = [CUBE, CUBE, BALL, BALL].map((shape, i) => world.body(shape, { position: [i < 2 ? 0 : 9, 0, 0] }));
  run(world, 2);
  for (const [a, b] of [bodies.slice(0, 2), bodies.slice(2)]) {
    expect(length(add(position(a), scale(position(b), -1)))).toBeGreaterThan(0.99);
    expect(length(velocity(a))).toBeLessThan(1);
  }
});
