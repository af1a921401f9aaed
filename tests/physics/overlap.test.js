// Bodies that are made inside each other.
import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  BALL,
  DT,
  expectNear,
  makeSpace,
  makeWorld,
  position,
  run,
  seededRandom,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { list } from '../api/levels.js';

const PUSH_OUT_SPEED = 3;
const STATIC = { motion: Motion.Static };

const speed = (body) => Math.hypot(...velocity(body));

function peakSpeed(world, bodies, seconds, measure = speed) {
  let peak = 0;
  run(world, seconds, () => {
    for (const body of bodies) peak = Math.max(peak, measure(body));
  });
  return peak;
}

function leastDistance(bodies) {
  const places = bodies.map(position);
  const from = (p, i) => Math.min(...places.slice(i + 1).map((q) => Math.hypot(p[0] - q[0], p[1] - q[1], p[2] - q[2])));
  return Math.min(...places.map(from));
}

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  describe('bodies made inside each other', () => {
    test.each([
      [5, 0.5, 0],
      [12, 0.05, 1],
      [60, 0.02, 0],
      [60, 2, 1],
      [200, 0.5, 0.1],
    ])('part slowly with their momentum kept: %d of radius %d, up to %d radii apart', (count, radius, spread) => {
      const random = seededRandom(count);
      const world = makeSpace({ solver });
      const shape = Shape.sphere(radius);
      const masses = list(count, () => 1 + 2 * random());
      const place = () => list(3, () => spread * radius * random());
      const bodies = masses.map((mass) =>
        world.body(shape, { mass, position: place(), velocity: [1, 0, 0], ...UNDAMPED }),
      );
      // At a bounded speed, larger bodies take longer.
      expect(peakSpeed(world, bodies, Math.max(5, 6 * radius))).toBeLessThan(1 + PUSH_OUT_SPEED);
      const total = masses.reduce((sum, mass) => sum + mass);
      const mean = (axis) => bodies.reduce((sum, body, i) => sum + masses[i] * velocity(body)[axis], 0) / total;
      expectNear(list(3, mean), [1, 0, 0], 1e-4);
      expect(leastDistance(bodies)).toBeGreaterThan(1.9 * radius);
    });

    test.each([4, 30, 300])('do not kick a heavy box that %d of them are in', (count) => {
      const world = makeSpace({ solver });
      const box = world.body(Shape.box(1, 1, 1), { mass: 10_000 });
      const pellet = Shape.sphere(0.02);
      list(count, () => world.body(pellet, { mass: 0.001 }));
      expect(peakSpeed(world, [box], 1)).toBeLessThan(0.001);
      expectNear(position(box), [0, 0, 0], 0.001);
    });

    test.each([
      [8, 0.5],
      [40, 0.2],
      [150, 0.05],
    ])('stay above a dynamic deck: %d of half size %d', (count, half) => {
      const world = makeWorld({ solver });
      addGround(world, { position: [0, -3, 0] });
      const locked = [true, true, true];
      world.body(Shape.box(20, 0.1, 20), { position: [0, -0.1, 0], lockPosition: locked, lockRotation: locked });
      const shape = Shape.box(half, half, half);
      const boxes = list(count, () => world.body(shape, { position: [0, 1.5 * half, 0] }));
      run(world, 4);
      expect(Math.min(...boxes.map((box) => box.y))).toBeGreaterThan(0.9 * half);
    });

    test.each([30, 120])('fill a bin with thin walls: %d', (count) => {
      const world = makeWorld({ solver });
      addGround(world);
      for (const side of [-2, 2]) {
        world.body(Shape.box(0.02, 30, 3), { ...STATIC, position: [side, 0, 0] });
        world.body(Shape.box(3, 30, 0.02), { ...STATIC, position: [0, 0, side] });
      }
      const balls = list(count, () => world.body(BALL, { position: [0, 1, 0] }));
      run(world, 10);
      expect(Math.max(...balls.flatMap((ball) => [ball.x, ball.z].map(Math.abs)))).toBeLessThan(1.53);
      expect(leastDistance(balls)).toBeGreaterThan(0.9);
    });

    test('part as wholes if they are joined', () => {
      const world = makeWorld({ solver });
      addGround(world);
      const dolls = list(10, () => world.ragdoll());
      expect(
        peakSpeed(
          world,
          dolls.flatMap((doll) => doll.bodies),
          3,
        ),
      ).toBeLessThan(8);
      expect(leastDistance(dolls.map((doll) => doll.bodies[0]))).toBeGreaterThan(0.15);
    });
  });
});

test('10,000 bodies at one point take room in proportion, and gain no velocity as they drift', () => {
  const world = makeSpace();
  const balls = list(10_000, () => world.body(BALL));
  for (let i = 0; i < 20; i++) world.step(DT);
  expect(world.stats().bytes / balls.length).toBeLessThan(1500);
  expect(balls.filter((ball) => speed(ball) > 0)).toEqual([]);
  expect(balls.filter((ball) => Math.hypot(...position(ball)) > 1).length).toBeGreaterThan(8000);
});
