// Which solver takes an island, what passing between them does to it, and the two together with threads and states.
import { Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  addColumn,
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  makeWorld,
  run,
  settle,
  state,
  velocity,
} from '../api/fixture.js';
import { length } from '../api/maths.js';
import { islandsTaken, makeCoupled, makeGrounded, pour } from './coupled.js';
import { trace, X } from './joints.js';
import { range, STATIC } from './levels.js';

const EVERY_SHAPE = [
  Shape.sphere(0.05),
  Shape.box(0.05, 0.03, 0.04),
  Shape.box(0.05, 0.03, 0.04, 0.01),
  Shape.capsule(0.03, 0.03),
  Shape.cylinder(0.04, 0.045),
  Shape.cone(0.04, 0.045),
  Shape.scaled(Shape.sphere(0.04), 1.4, 0.7, 1),
  Shape.compound([-0.025, 0.025].map((x) => ({ shape: Shape.box(0.025, 0.02, 0.03), position: [x, x / 2, 0] }))),
];

test('the soft solver takes every island, and by default those that do not sag', () => {
  for (const solver of [Solver.Soft, undefined]) {
    const world = makeWorld({ solver });
    addGround(world);
    addColumn(world, 3);
    world.step(DT);
    expect(islandsTaken(world)).toEqual([1, 0]);
  }
  expectRefusal(() => makeWorld({ solver: 3 }), 'INVALID_ARGUMENT', 'solver');
});

test('a world is at rest only while every body is quiet', () => {
  const world = makeWorld();
  addGround(world);
  const ball = world.body(BALL, { position: [0, 0.5, 0], velocity: [0, 3, 0], sleeping: false });
  expect(trace(world, 0.5, () => world.stats().atRest)).not.toContain(true);
  run(world, 1);
  expect(world.stats().atRest).toBe(true);
  ball.setVelocity(1, 0, 0);
  expect(world.stats().atRest).toBe(false);
});

test('an island that is too large is carried by the soft solver, and its neighbour is not', () => {
  const { world } = makeGrounded();
  for (const i of range(1100)) world.body(CUBE, { position: [i % 40, 0.5, 3 + Math.floor(i / 40)] });
  const top = addColumn(world, 10).at(-1);
  run(world, 0.3);
  expect(islandsTaken(world)).toEqual([1, 1]);
  expectNear(top.y, 9.5, 1e-5);
});

describe('a column of 20 boxes', () => {
  /** A floor of touching boxes, which makes the column's island too large. */
  const crowd = (world) =>
    range(1100).map((i) => world.body(CUBE, { position: [1 + (i % 40), 0.5, Math.floor(i / 40)] }));

  test('does not drop when the soft solver takes it over', () => {
    const { world } = makeGrounded();
    const top = addColumn(world, 20).at(-1);
    run(world, 0.5);
    crowd(world);
    const speeds = trace(world, 1, () => length(velocity(top)));
    expect(islandsTaken(world)).toEqual([1, 0]);
    // From the start, the soft solver would let it down by 7 cm.
    expect(Math.max(...speeds)).toBeLessThan(0.005);
    expectNear(top.y, 19.5, 0.002);
  });

  test('rises gently out of its sag when the coupled solver takes it back', () => {
    const { world } = makeGrounded();
    const top = addColumn(world, 20).at(-1);
    const floor = crowd(world);
    run(world, 2);
    expect(top.y).toBeLessThan(19.45);
    for (const box of floor) box.destroy();
    const path = trace(world, 1.5, () => [top.y, length(velocity(top))]);
    expect(islandsTaken(world)).toEqual([0, 1]);
    expect(Math.max(...path.map(([, speed]) => speed))).toBeLessThan(0.03);
    expect(Math.max(...path.slice(1).map(([y], i) => Math.abs(y - path[i][0])))).toBeLessThan(0.26 * DT);
    expectNear(top.y, 19.5, 1e-4);
  });
});

test('a tumbling heap goes to the soft solver, and comes back as it calms', () => {
  const { world } = makeGrounded();
  pour(world, EVERY_SHAPE.slice(1, 2), 54, 1);
  const taken = trace(world, 4, () => islandsTaken(world).join());
  expect(taken).toContain('1,0');
  expect([islandsTaken(world)[0], world.stats().atRest]).toEqual([0, true]);
});

const wave = (i) => 0.01 * Math.sin(i * 1.7);
const GROUNDS = {
  plane: Shape.plane(),
  'height field': Shape.heightField(range(81).map(wave), 9, [-0.4, 0, -0.4], [0.1, 1, 0.1]),
  mesh: Shape.mesh([-1, 0, -1, -1, 0, 1, 1, 0.1, 1, 1, 0, -1], [0, 1, 2, 0, 2, 3]),
};

test.each(Object.keys(GROUNDS))('every shape comes to rest on a %s, and sleeps', (name) => {
  const world = makeCoupled({ sleeping: true });
  world.body(GROUNDS[name], STATIC);
  const bodies = pour(world, EVERY_SHAPE, 24, 2, { rollingResistance: 0.05 });
  settle(world, 10);
  const points = bodies.flatMap((body) => body.touching().flatMap((contact) => contact.points));
  expect(points.length).toBeGreaterThan(24);
  expect(Math.min(...points.map((point) => point.separation))).toBeGreaterThan(-2e-5);
});

test('a bullet does not pass through a resting plate', () => {
  const { world } = makeGrounded();
  const plate = world.body(Shape.box(0.02, 0.5, 0.5), { position: [0, 0.5, 0], mass: 100 });
  run(world, 0.2);
  const bullet = world.body(Shape.sphere(0.02), { position: [-3, 0.5, 0], velocity: [300, 0, 0], continuous: true });
  run(world, 0.1);
  expect(bullet.x).toBeLessThan(plate.x);
});

describe('the same bits', () => {
  function build(options) {
    const { world } = makeGrounded({}, { sleeping: true, ...options });
    const bodies = pour(world, EVERY_SHAPE, 40, 5, { restitution: 0.2, events: true });
    for (const x of [2, 4, 6]) {
      const [low, high] = [0.5, 1.6].map((y) => world.body(CUBE, { position: [x, y, 0] }));
      world.hinge(high, low, [x, 1.05, 0.4], X, { min: -0.5, max: 0.5, friction: 10 });
    }
    return { world, bodies };
  }
  const history = (world, seconds) => trace(world, seconds, () => `${world.hash()} ${world.contacts.length}`);

  test.each([2, 8])('come on %d threads', async (threads) => {
    const [one, many] = [1, threads].map((count) => build({ threads: count }).world);
    await many.ready;
    expect(history(many, 2)).toEqual(history(one, 2));
  });

  test('come after a restore, and from a file, at any time', () => {
    const { world } = build();
    for (const _ of range(8)) {
      const [saved, copy] = [world.saveState(), World.deserialize(world.serialize())];
      onTestFinished(() => copy.destroy());
      const ahead = history(world, 0.25);
      world.restoreState(saved);
      expect(history(world, 0.25)).toEqual(ahead);
      expect(history(copy, 0.25)).toEqual(ahead);
    }
  });

  test('come whatever stands far away', () => {
    const [alone, beside] = [build(), build()];
    for (const i of range(30)) beside.world.body(CUBE, { position: [50, 0.6 + 1.1 * i, 0.3 * (i % 3)] });
    for (const { world } of [alone, beside]) run(world, 2);
    expect(beside.bodies.map(state)).toEqual(alone.bodies.map(state));
  });

  test('come from a restore that brings its own solver', () => {
    const [coupled, soft] = [Solver.Coupled, Solver.Soft].map((solver) => build({ solver }).world);
    soft.restoreState(coupled.saveState());
    expect(history(soft, 0.5)).toEqual(history(coupled, 0.5));
  });
});

const pyramidOf = (rows) =>
  range(rows).flatMap((row) => range(rows - row).map((i) => [1.02 * (i + row / 2), row + 0.5, 0]));

test.each([
  ['a pyramid of 20 rows', pyramidOf(20)],
  ['a flush block of 64 cubes', range(64).map((i) => [i % 4, (i >> 4) + 0.5, (i >> 2) % 4])],
])('%s is taken while it is still, though too densely linked to be followed in motion', (_name, places) => {
  const { world } = makeGrounded();
  const cubes = places.map((position) => world.body(CUBE, { position }));
  run(world, 1);
  expect(islandsTaken(world)).toEqual([0, 1]);
  expectNear(
    cubes.map((cube) => cube.y),
    places.map(([, y]) => y),
    1e-4,
  );
});
