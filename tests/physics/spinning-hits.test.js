// Bodies that turn by many radians in a step still roll and collide as their true shapes do.
import { Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  expectNear,
  expectNone,
  makeSpace,
  makeWorld,
  rotation,
  seededRandom,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { dot, length, rotate, scale, turn } from '../api/maths.js';
import { gridMesh, range, STATIC } from './levels.js';
import { boxMoments, rotationalEnergy } from './mechanics.js';

const FLOORS = [
  ['box', Shape.box(100, 0.01, 100), -0.01],
  ['plane', Shape.plane(), 0],
  ['mesh', Shape.scaled(gridMesh(20), 10, 1, 10), 0],
];

const ROLLERS = [
  ['ball', (r) => Shape.sphere(r)],
  ['capsule', (r) => Shape.capsule(r, r)],
  ['wheel', (r) => Shape.cylinder(r / 3, r)],
  [
    'pair of wheels on a square axle',
    (r) =>
      Shape.compound([
        ...[-r, r].map((y) => ({ shape: Shape.cylinder(r / 4, r), position: [0, y, 0] })),
        { shape: Shape.box(r / 5, r, r / 5) },
      ]),
  ],
];

// Each has its moments at a mass of 1, and the radius of the ball around it.
const DUMBBELL = Shape.compound(
  [-0.15, 0.15].map((y) => ({ shape: Shape.box(0.05, 0.05, 0.05), position: [0, y, 0] })),
);
const SPINNERS = [
  ['ball', Shape.sphere(0.1), [0.004, 0.004, 0.004], 0.1],
  ['capsule', Shape.capsule(0.15, 0.05), [0.0114, 0.0012, 0.0114], 0.2],
  ['wheel', Shape.cylinder(0.05, 0.2), [0.0108, 0.02, 0.0108], 0.2062],
  ['cube', Shape.box(0.1, 0.1, 0.1), boxMoments(1, 0.1, 0.1, 0.1), 0.1733],
  ['plank', Shape.box(0.3, 0.02, 0.08), boxMoments(1, 0.3, 0.02, 0.08), 0.3112],
  ['dumbbell', DUMBBELL, [0.0242, 0.0017, 0.0242], 0.2122],
];

describe.each(Object.keys(Solver))('with Solver.%s', (name) => {
  const solver = Solver[name];

  test.each(ROLLERS)('a %s rolls at its radius times its spin', (_name, make) => {
    for (const [, floor, y] of FLOORS) {
      for (const [radius, rate] of [
        [0.0286, 105],
        [0.0286, 500],
        [0.3, 50],
        [0.3, 200],
      ]) {
        const world = makeWorld({ solver });
        world.body(floor, { ...STATIC, position: [0, y, 0], friction: 0.8 });
        const body = world.body(make(radius), {
          ...UNDAMPED,
          position: [-50, radius, 3],
          rotation: turn([1, 0, 0], Math.PI / 2),
          velocity: [rate * radius, 0, 0],
          angularVelocity: [0, 0, -rate],
          friction: 0.8,
        });
        for (let step = 0; step < 60; step++) world.step(1 / 60);
        expectNear([(body.x + 50) / (rate * radius), -body.wz / rate, body.y / radius], [1, 1, 1], 0.02);
      }
    }
  });

  describe.each(SPINNERS)('a %s that strikes a floor', (_name, shape, inertia, radius) => {
    const energy = (body) => dot(velocity(body), velocity(body)) / 2 + rotationalEnergy(body, inertia);

    function throwDown(world, random, rate, hertz, index) {
      const speed = [1, 5, 30][index % 3];
      const body = world.body(shape, {
        ...UNDAMPED,
        position: [3, radius + 0.02 + (speed / hertz) * (1 + random()), 7],
        rotation: range(4).map(() => random() - 0.5),
        velocity: [0, -speed, 0],
        mass: 1,
        inertia,
        friction: index % 2 ? 0.6 : 0,
        layer: 1,
      });
      const axis = [[0, 1, 0], [0, 0, 1], range(3).map(() => random() - 0.5)][Math.floor(index / 6) % 3];
      body.setAngularVelocity(...rotate(rotation(body), scale(axis, rate / length(axis))));
      return { body, start: energy(body), y: body.y, vy: body.vy, stalls: 0 };
    }

    test.each([50, 200, 2000])('at %d rad/s gains no energy, stays out, and does not hover', (rate) => {
      const random = seededRandom(rate);
      const faults = [];
      for (const [floorName, floor, y] of FLOORS) {
        for (const hertz of [60, 240]) {
          const world = makeSpace({ solver });
          world.setLayersCollide(1, 1, false);
          world.body(floor, { ...STATIC, position: [0, y, 0], friction: 0.6 });
          const throws = range(18).map((i) => throwDown(world, random, rate, hertz, i));
          for (let step = 0; step < 20; step++) {
            world.step(1 / hertz);
            throws.forEach((last, i) => {
              const { body } = last;
              const note = (fault) => faults.push(`${floorName}, ${hertz} Hz, throw ${i}, step ${step}: ${fault}`);
              const depth = -body.bounds().min[1] / radius;
              const outOfReach = last.y + Math.min(last.vy, 0) / hertz > 1.05 * radius;
              last.stalls += body.vy < -0.5 && last.y - body.y < (-0.2 * body.vy) / hertz;
              if (energy(body) > 1.01 * last.start) note(`${energy(body) / last.start} of its energy`);
              if (depth > 0.3) note(`${depth} of its radius deep`);
              if (outOfReach && Math.abs(body.vy - last.vy) > 1e-3) note('struck in the air');
              if (last.stalls > 3) note('hovers');
              Object.assign(last, { y: body.y, vy: body.vy });
            });
          }
        }
      }
      expectNone(faults);
    });
  });

  describe.each(SPINNERS)('a whirling %s', (_name, shape, inertia, radius) => {
    const energy = (body) => dot(velocity(body), velocity(body)) / 2 + rotationalEnergy(body, inertia);
    const anyVector = (random, size) => {
      const vector = range(3).map(() => random() - 0.5);
      return scale(vector, size / length(vector));
    };
    const whirl = (world, random, rate, options) =>
      world.body(shape, {
        ...UNDAMPED,
        rotation: range(4).map(() => random() - 0.5),
        angularVelocity: anyVector(random, rate),
        mass: 1,
        inertia,
        ...options,
      });

    test.each([40, 300, 1500])('at %d rad/s hits another, and they gain no energy', (rate) => {
      const random = seededRandom(rate);
      const faults = [];
      for (const i of range(24)) {
        const world = makeSpace({ solver });
        const [speed, friction] = [[5, 15, 30][i % 3], i % 2 ? 0.6 : 0];
        const position = [-2 * radius - 0.02 - (speed / 60) * random(), 0.02 * random(), 0];
        const thrown = whirl(world, random, rate, { position, velocity: [speed, 0, 0], friction });
        const struck = whirl(world, random, rate, { friction });
        const start = energy(thrown) + energy(struck);
        for (let step = 0; step < 20; step++) {
          world.step(1 / 60);
          const share = (energy(thrown) + energy(struck)) / start;
          if (share > 1.01) faults.push(`throw ${i}, step ${step}: ${share} of their energy`);
        }
        // The middle of a dumbbell is empty, so two can miss each other.
        if (shape !== DUMBBELL && length(velocity(struck)) === 0) faults.push(`throw ${i} passed through`);
      }
      expectNone(faults);
    });

    test.each([40, 300, 1500])('at %d rad/s stays in a room with thin walls, and gains no energy', (rate) => {
      const random = seededRandom(rate);
      const faults = [];
      for (const i of range(6)) {
        const world = makeSpace({ solver });
        for (const wall of range(6)) {
          const along = (value, rest) => range(3).map((axis) => (axis === wall % 3 ? value : rest));
          world.body(Shape.box(...along(0.005, 1)), { ...STATIC, position: along(wall < 3 ? -0.6 : 0.6, 0) });
        }
        const options = { velocity: anyVector(random, [1, 5, 30][i % 3]), friction: i % 2 ? 0.6 : 0 };
        const body = whirl(world, random, rate, options);
        const start = energy(body);
        for (let step = 0; step < 100; step++) {
          world.step(1 / 60);
          if (energy(body) > 1.01 * start)
            faults.push(`throw ${i}, step ${step}: ${energy(body) / start} of its energy`);
        }
        if (Math.max(...[body.x, body.y, body.z].map(Math.abs)) > 0.6) faults.push(`throw ${i} left`);
      }
      expectNone(faults);
    });
  });

  test('a spinning plank passes a one-sided mesh from behind', () => {
    const world = makeSpace({ solver });
    world.body(gridMesh(4), STATIC);
    const options = { ...UNDAMPED, position: [0, -1, 0], velocity: [0, 30, 0], angularVelocity: [0, 0, 100] };
    const plank = world.body(Shape.box(0.3, 0.02, 0.08), options);
    for (let step = 0; step < 10; step++) world.step(1 / 60);
    expect(plank.y).toBeGreaterThan(3.9);
  });
});
