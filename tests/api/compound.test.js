import { ContactKind, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  BALL,
  CUBE,
  expectNear,
  kinds,
  makeSpace,
  makeWorld,
  record,
  run,
  settle,
  spin,
  velocity,
} from './fixture.js';
import { addStatic, dumbbell, gridTiles } from './levels.js';

describe('densities', () => {
  test("give the mass, with the body's for a child that has none", () => {
    const body = makeSpace().body(dumbbell(2, { density: 3000 }), { density: 500 });
    expectNear(body.mass(), 3500, 0.01);
    body.set({ density: 1000 });
    expectNear(body.mass(), 4000, 0.01);
    body.set({ mass: 8 });
    expect(body.mass()).toBe(8);
  });

  test('give the centre of mass and the inertia', () => {
    const body = makeSpace().body(dumbbell(2, { density: 3000 }));
    body.applyImpulseAt(0, 4000, 0, -1, 0, 0);
    expectNear([...velocity(body), ...spin(body)], [0, 1, 0, 0, 0, 0], 1e-5);
    // About z: the sum of m (1/6 + d²).
    body.applyAngularImpulse(0, 0, 3000 * (1 / 6 + 1) + 1000 * (1 / 6 + 9));
    expectNear(spin(body), [0, 0, 1], 1e-5);
  });

  test('of inner children come before that of the child that holds them', () => {
    const shape = Shape.compound([{ shape: dumbbell(2, { density: 3000 }), density: 10 }, { shape: CUBE }]);
    expectNear(makeSpace().body(shape, { density: 200 }).mass(), 3210, 0.01);
  });

  test.each([
    [5000, true],
    [200, false],
  ])('of %i on the ledge hold it there: %s', (density, stays) => {
    const world = makeWorld();
    addStatic(world, Shape.box(5, 0.5, 5), { position: [-5, -0.5, 0] });
    const body = world.body(dumbbell(0.5, { density }), { position: [0, 0.5, 0] });
    run(world, 2);
    expect(body.y > 0.49).toBe(stays);
  });
});

describe('layers of children', () => {
  /** Tiles of layers 1, 2 and the body's own, 3, with a ball over each. */
  function level() {
    const world = makeWorld();
    const floor = addStatic(
      world,
      gridTiles(2, 4, (cell) => ({ layer: [1, 2][cell] })),
      { layer: 3 },
    );
    const balls = [
      [-2, -2],
      [2, -2],
      [-2, 2],
    ].map(([x, z]) => world.body(BALL, { position: [x, 0.5, z], events: true }));
    return { world, floor, fallen: () => balls.map((ball) => ball.y < -1) };
  }

  test.each([
    [1, [true, false, false]],
    [2, [false, true, false]],
    [3, [false, false, true]],
  ])('let a ball through only where layer %i is', (layer, expected) => {
    const { world, fallen } = level();
    world.setLayersCollide(0, layer, false);
    const touched = record(world, 1).map((event) => event.childA);
    expect(fallen()).toEqual(expected);
    expect(touched).toEqual([0, 1, 2].filter((child) => !expected[child]));
  });

  test('act on sleeping bodies, with one Removed', () => {
    const { world, floor, fallen } = level();
    world.setLayersCollide(0, 4, false);
    settle(world);
    world.setLayersCollide(0, 2, false);
    expect(kinds(record(world, 1))).toEqual([ContactKind.Removed]);
    expect(fallen()).toEqual([false, true, false]);
    floor.setLayer(4);
    expect(kinds(record(world, 1))).toEqual([ContactKind.Removed]);
    expect(fallen()).toEqual([false, true, true]);
  });

  test('hold for a fast ball', () => {
    const { world, fallen } = level();
    world.setLayersCollide(0, 1, false);
    for (const ball of world.bodies.slice(1)) ball.set({ position: [ball.x, 5, ball.z], velocity: [0, -200, 0] });
    run(world, 0.2);
    expect(fallen()).toEqual([true, false, false]);
  });

  test('let a child of a moving body sink into the ground', () => {
    const world = makeWorld();
    world.setLayersCollide(0, 1, false);
    addGround(world);
    const shape = Shape.compound([{ shape: CUBE }, { shape: BALL, position: [0, -1, 0], layer: 1 }]);
    const body = world.body(shape, { position: [0, 2, 0] });
    settle(world);
    expectNear(body.y, 0.5, 0.005);
  });
});

test('events name the child of each compound, and of nested ones the outermost', () => {
  const world = makeWorld();
  const inner = dumbbell(1);
  addStatic(
    world,
    Shape.compound([{ shape: BALL, position: [9, 0, 0] }, { shape: BALL, position: [-9, 0, 0] }, { shape: inner }]),
  );
  const upright = Shape.compound([{ shape: CUBE, position: [0, 1, 0] }, { shape: CUBE }]);
  const body = world.body(upright, { position: [-1, 1.1, 0], events: true });
  const children = (events) => events.map(({ kind, childA, childB }) => [kind, childA, childB]);
  expect(children(record(world, 1))).toEqual([[ContactKind.Added, 2, 1]]);
  body.destroy();
  expect(children(record(world, 0.1))).toEqual([[ContactKind.Removed, -1, -1]]);
});

test('a ball falls through the gap between children, and reports nothing', () => {
  const world = makeWorld();
  addStatic(world, dumbbell(1.1));
  const ball = world.body(BALL, { position: [0, 2, 0], events: true });
  expect(record(world, 1.5)).toEqual([]);
  expect(ball.y).toBeLessThan(-5);
});
