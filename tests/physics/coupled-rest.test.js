// The coupled solver's contacts, against statics and closed forms. Nothing sleeps.
import { ContactKind, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { deepestOverlap, placeSolid, solidOf } from '../../bench/overlap.js';
import {
  addColumn,
  BALL,
  CUBE,
  DT,
  expectNear,
  G,
  position,
  record,
  rotation,
  run,
  seededRandom,
  state,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { length, rotate, subtract, turn } from '../api/maths.js';
import { islandsTaken, makeCoupled, makeGrounded, pour } from './coupled.js';
import { expectWithin, trace, Z } from './joints.js';
import { range, STATIC } from './levels.js';

const MM = 1e-3;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const upwardImpulse = (body) =>
  sum(body.touching().map((contact) => contact.impulse * contact.ny * (contact.a === body ? 1 : -1)));

describe('at rest', () => {
  test.each([0, 0.05])('a column of 40 boxes, up to %d m out of line, holds its height for a minute', (offset) => {
    const { world } = makeGrounded();
    const random = seededRandom(1);
    const boxes = range(40).map((i) =>
      world.body(CUBE, { position: [offset * (random() - 0.5), 0.5 + i, offset * (random() - 0.5)] }),
    );
    const start = position(boxes[39]);
    const moves = trace(world, 60, () => length(subtract(position(boxes[39]), start)));
    expect(Math.max(...moves)).toBeLessThan(0.1 * MM);
    expect(islandsTaken(world)).toEqual([0, 1]);
    expect(world.stats().atRest).toBe(true);
    expect(world.moved).toEqual([]);
  });

  test.each([
    ['balls', Shape.sphere(0.025)],
    ['cubes', Shape.box(0.025, 0.025, 0.025)],
  ])('a slab on three %s, each 5,000 times lighter, sinks under 0.01 mm', (_name, pebble) => {
    const { world } = makeGrounded();
    for (const angle of [0, 2, 4]) {
      world.body(pebble, { position: [0.3 * Math.cos(angle), 0.025, 0.3 * Math.sin(angle)], mass: 0.1 });
    }
    const slab = world.body(Shape.box(0.5, 0.05, 0.5), { position: [0, 0.1, 0], mass: 500 });
    expect(Math.max(...trace(world, 10, () => Math.abs(slab.y - 0.1)))).toBeLessThan(0.01 * MM);
  });

  test.each([0, 0.5])('a box that is dropped %d m on one 1,000 times lighter rests on it', (drop) => {
    const { world } = makeGrounded();
    const light = world.body(CUBE, { position: [0, 0.5, 0], mass: 1 });
    const heavy = world.body(CUBE, { position: [0.1, 1.5 + drop, 0], mass: 1000 });
    expect(Math.min(...trace(world, 5, () => heavy.y))).toBeGreaterThan(1.5 - 0.1 * MM);
    expectNear([...position(light), ...position(heavy)], [0, 0.5, 0, 0.1, 1.5, 0], 0.1 * MM);
    expect(velocity(heavy)).toEqual([0, 0, 0]);
  });

  test('the ground returns the weight of a heap within 0.01%', () => {
    const { world, ground } = makeGrounded({ friction: 0.8 });
    const random = seededRandom(3);
    const bodies = range(20).map((i) =>
      world.body(Shape.box(0.3 + 0.2 * random(), 0.1, 0.3 + 0.2 * random()), {
        position: [random() - 0.5, 0.2 + 0.25 * i, random() - 0.5],
        friction: 0.8,
      }),
    );
    run(world, 8);
    expectWithin(upwardImpulse(ground) / DT, G * sum(bodies.map((body) => body.mass())), 1e-4);
  });

  test.each([1, 2, 3])('hulls poured into a pen (seed %d) stop dead, overlapping by under 0.01 mm', (seed) => {
    const { world } = makeGrounded();
    const random = seededRandom(seed);
    const clouds = range(6).map(() => range(36).map(() => Math.fround(0.1 * (random() - 0.5))));
    const bodies = pour(
      world,
      clouds.map((cloud) => Shape.convexHull(cloud)),
      36,
      seed,
    );
    run(world, 5);
    const before = bodies.map(state);
    run(world, 1);
    expect(bodies.map(state)).toEqual(before);
    const solids = clouds.map((points) => solidOf({ kind: 'hull', points }));
    const placed = bodies.map((body, i) => placeSolid(solids[i % 6], [...position(body), ...rotation(body)]));
    expect(deepestOverlap([], placed)).toBeLessThan(0.01 * MM);
    expect(Math.min(...placed.flatMap(({ points }) => points.map(([, y]) => y)))).toBeGreaterThan(-0.01 * MM);
  });

  test('a box that is made inside another comes out without gaining speed', () => {
    const { world } = makeGrounded();
    const [, upper] = [0.5, 1.2].map((y) => world.body(CUBE, { position: [0, y, 0] }));
    expect(Math.max(...trace(world, 2, () => length(velocity(upper))))).toBeLessThan(0.01);
    expectNear(upper.y, 1.5, 0.02 * MM);
  });

  test('a box that is wedged between walls keeps bounded impulses', () => {
    const { world } = makeGrounded();
    for (const x of [-0.99, 0.99]) world.body(CUBE, { ...STATIC, position: [x, 0.5, 0] });
    const box = world.body(CUBE, { position: [0, 0.5, 0] });
    run(world, 5);
    expect(Math.max(...box.touching().map((contact) => contact.impulse))).toBeLessThan(1.1 * box.mass() * G * DT);
    expectNear(position(box), [0, 0.5, 0], 0.1 * MM);
  });
});

describe('an overhang', () => {
  function hangOver(shape, height, reach) {
    const world = makeCoupled();
    world.body(Shape.box(2, 0.5, 2), { ...STATIC, position: [-2, -0.5, 0], friction: 0.8 });
    const body = world.body(shape, { position: [reach, height, 0], friction: 0.8 });
    run(world, 5);
    return length(subtract(position(body), [reach, height, 0]));
  }

  describe.each([
    ['a plank', Shape.box(0.5, 0.05, 0.2)],
    ['a disc', Shape.cylinder(0.05, 0.5)],
  ])('of %s', (_name, shape) => {
    test('stays with its centre of mass 1% inside', () => {
      expect(hangOver(shape, 0.05, -0.005)).toBeLessThan(0.01 * MM);
    });

    test('tips with it 1% outside', () => {
      expect(hangOver(shape, 0.05, 0.005)).toBeGreaterThan(1);
    });
  });
});

describe('on a slope, with friction 0.5', () => {
  function slide(shape, angle, seconds, options) {
    const world = makeCoupled();
    const tilt = turn(Z, angle);
    world.body(Shape.box(30, 0.5, 5), { ...STATIC, rotation: tilt, friction: 0.5 });
    const start = rotate(tilt, [0, 1, 0]);
    const body = world.body(shape, { position: start, rotation: tilt, friction: 0.5, ...UNDAMPED, ...options });
    run(world, seconds);
    expect(islandsTaken(world)).toEqual([0, 1]);
    return { travel: length(subtract(position(body), start)), speed: length(velocity(body)) };
  }

  test.each([0.5, 0.99])('a box does not creep at %d of the friction angle', (share) => {
    expect(slide(CUBE, share * Math.atan(0.5), 30).travel).toBeLessThan(0.001 * MM);
  });

  test.each([1.05, 1.3, 1.6])('a box slides at g (sin θ - μ cos θ) at %d times that angle', (share) => {
    const angle = share * Math.atan(0.5);
    const acceleration = G * (Math.sin(angle) - 0.5 * Math.cos(angle));
    const { travel, speed } = slide(CUBE, angle, 2);
    expectWithin(speed, acceleration * 2, 0.002);
    expectWithin(travel, (acceleration * 2 ** 2) / 2, 0.02);
  });

  test('a ball rolls at 5/7 g sin θ, less its rolling resistance', () => {
    const { speed } = slide(BALL, 0.2, 2, { rollingResistance: 0.05 });
    expectWithin(speed, (5 / 7) * G * (Math.sin(0.2) - 0.05 * Math.cos(0.2)) * 2, 0.005);
  });

  test('a ball stays where its rolling resistance is the greater', () => {
    expect(slide(BALL, 0.04, 10, { rollingResistance: 0.05 }).travel).toBeLessThan(0.01 * MM);
  });
});

describe('in motion', () => {
  describe.each([
    ['a ball', BALL],
    ['a box', CUBE],
  ])('%s', (_name, shape) => {
    test.each([1, 2.3, 5])('with restitution 0.5 rebounds a quarter of %d m', (drop) => {
      const { world } = makeGrounded();
      const body = world.body(shape, { position: [0, 0.5 + drop, 0], restitution: 0.5, ...UNDAMPED });
      while (body.vy <= 0) world.step(DT);
      expect(islandsTaken(world)).toEqual([0, 1]);
      expectWithin(Math.max(...trace(world, 1, () => body.y - 0.5)), drop / 4, 0.03);
    });
  });

  test('a landing reports its speed and its whole impulse', () => {
    const { world } = makeGrounded();
    const box = world.body(CUBE, { position: [0, 2.5, 0], mass: 3, events: true, ...UNDAMPED });
    const [landing, ...others] = record(world, 1);
    expect([landing.kind, others]).toEqual([ContactKind.Added, []]);
    expectWithin(landing.speed, Math.sqrt(2 * G * 2), 0.03);
    expectWithin(landing.impulse, 3 * (landing.speed + G * DT), 0.001);
    expectNear(box.y, 0.5, 0.01 * MM);
  });

  test('taking a support away brings the pile down', () => {
    const { world } = makeGrounded();
    const [, post] = [-1, 1].map((x) => world.body(CUBE, { position: [x, 0.5, 0] }));
    world.body(Shape.box(1.5, 0.1, 0.5), { position: [0, 1.1, 0] });
    const load = world.body(CUBE, { position: [0.5, 1.7, 0] });
    run(world, 2);
    expect(world.stats().atRest).toBe(true);
    post.destroy();
    run(world, 0.2);
    expect(world.stats().atRest).toBe(false);
    run(world, 3);
    expect(load.y).toBeLessThan(1.2);
  });

  test('a column rides a kinematic lift without sinking into it', () => {
    const world = makeCoupled();
    const lift = world.body(Shape.box(2, 0.5, 2), { motion: Motion.Kinematic, position: [0, -0.5, 0] });
    const top = addColumn(world, 10).at(-1);
    const errors = range(240).map((i) => {
      lift.setVelocity(0, Math.sin(i / 30), 0);
      world.step(DT);
      return Math.abs(top.y - lift.y - 10);
    });
    expect(Math.max(...errors)).toBeLessThan(0.1 * MM);
  });
});
