import { ContactKind, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { BALL, CUBE, expectNear, G, kinds, makeWorld, record, run, settle, UNDAMPED } from './fixture.js';
import { addStatic, dumbbell, FLOORS, grid, gridField, gridMesh, list } from './levels.js';
import { triples } from './maths.js';

const { Added, Persisted, Removed } = ContactKind;

describe('a mesh as exporters write it', () => {
  const { vertices, indices } = grid(4, 4);
  const points = triples(vertices);
  const soup = indices.flatMap((index) => points[index]);
  const padded = (Type, values) => Type.from([7, 7, ...values, 7]).subarray(2, -1);
  const withoutArea = [0, 0, 1, 3, 3, 3, 0, 1, 2];
  const sliver = [-4, 0, 0, 4, 0, 1e-6, 4, 0, 0];

  test.each([
    ['plain arrays', () => Shape.mesh(vertices, indices), 32],
    ['8-bit indices', () => Shape.mesh(Int8Array.from(vertices), Uint8Array.from(indices)), 32],
    ['16-bit indices', () => Shape.mesh(Float32Array.from(vertices), Uint16Array.from(indices)), 32],
    ['32-bit indices', () => Shape.mesh(Float64Array.from(vertices), Uint32Array.from(indices)), 32],
    ['views into larger buffers', () => Shape.mesh(padded(Float32Array, vertices), padded(Uint16Array, indices)), 32],
    ['no indices', () => Shape.mesh(Float32Array.from(soup)), 32],
    ['null for its indices', () => Shape.mesh(soup, null, {}), 32],
    [
      'repeated vertices',
      () =>
        Shape.mesh(
          soup,
          list(indices.length, (i) => i),
        ),
      32,
    ],
    ['unused vertices', () => Shape.mesh([...vertices, 50, 50, 50], indices), 32],
    ['triangles without area', () => Shape.mesh(vertices, [...withoutArea, ...indices, ...withoutArea]), 32],
    ['a sliver', () => Shape.mesh([...soup, ...sliver]), 33],
  ])('with %s is one smooth floor', (_name, make, mostTriangles) => {
    const shape = make();
    expect(shape.bounds().max.map(Math.abs)).toEqual([4, 0, 4]);
    expect(shape.triangles().indices.length / 3).toBeGreaterThanOrEqual(32);
    expect(shape.triangles().indices.length / 3).toBeLessThanOrEqual(mostTriangles);
    const world = makeWorld();
    addStatic(world, shape);
    const box = world.body(CUBE, { ...UNDAMPED, friction: 0, position: [-3, 0.5, -2], velocity: [3, 0, 2] });
    run(world, 2, () => expectNear(box.y, 0.5, 0.002));
    expectNear([box.vx, box.vz], [3, 2], 0.02);
  });

  test('has its vertices welded', () => {
    expect(Shape.mesh(soup).triangles().vertices).toHaveLength(vertices.length);
  });

  test('is copied', () => {
    const source = Float32Array.from(vertices);
    const shape = Shape.mesh(source, indices);
    const before = shape.triangles();
    source.fill(9);
    expect(shape.triangles()).toEqual(before);
  });

  test('may have more vertices than 16 bits can count', () => {
    const large = grid(260, 130);
    const world = makeWorld();
    addStatic(world, Shape.mesh(Float32Array.from(large.vertices), Uint32Array.from(large.indices)));
    const ball = world.body(BALL, { position: [129, 1, 129] });
    settle(world);
    expectNear(ball.y, 0.5, 0.005);
  });
});

describe('a ball that comes at a mesh from behind', () => {
  function rise(options) {
    const world = makeWorld({ gravity: [0, G, 0] });
    addStatic(world, gridMesh(2, 4, options));
    return { world, ball: world.body(BALL, { ...UNDAMPED, position: [1, -2, 0.5], events: true }) };
  }

  test('passes unhindered, and touches nothing', () => {
    const { world, ball } = rise();
    run(world, 1.5, () => expect(world.contacts).toEqual([]));
    expectNear([ball.vx, ball.vy, ball.vz], [0, 1.5 * G, 0], 1e-3);
  });

  test('stops if it is doubleSided', () => {
    const { world, ball } = rise({ doubleSided: true });
    expect(kinds(record(world, 1.5))).toEqual([Added]);
    expectNear(ball.y, -0.5, 0.005);
  });
});

test('a height field that is not square has its samples and holes where the manual says', () => {
  // Terraces along z, each two samples deep. The hole is cell (2, 2), on the second.
  const heights = list(4 * 6, (k) => Math.floor(k / 8));
  const holes = list(3 * 5, (cell) => cell === 2 * 3 + 2);
  const world = makeWorld();
  addStatic(world, Shape.heightField(heights, 4, [10, 1, 20], [2, 0.5, 3], { holes }));
  const drop = ([i, j]) => world.body(BALL, { position: [10 + 2 * (i + 0.5), 3, 20 + 3 * (j + 0.5)] });
  const balls = [
    [0, 0],
    [1, 2],
    [2, 4],
    [2, 2],
  ].map(drop);
  run(world, 1.5);
  expectNear(
    balls.slice(0, 3).map((ball) => ball.y),
    [1.5, 2, 2.5],
    0.005,
  );
  expect(balls[3].y).toBeLessThan(-3);
});

test.each(FLOORS)('a kinematic %s lifts what lies on it', (_name, make) => {
  const world = makeWorld();
  const lift = world.body(make(4, 2), { motion: Motion.Kinematic });
  const box = world.body(CUBE, { position: [0.2, 0.5, 0.1] });
  settle(world);
  lift.setVelocity(0, 1, 0);
  run(world, 1);
  expectNear([lift.y, box.y], [1, 1.5], 0.01);
});

describe.each(FLOORS)('events on a %s of many parts', (_name, make) => {
  test.each([
    ['box', CUBE],
    ['compound', dumbbell(1)],
  ])('are one of each kind a step for a %s that covers many', (_kind, shape) => {
    const world = makeWorld({ sleeping: false });
    addStatic(world, make(16, 2));
    const body = world.body(shape, { position: [0.1, 0.6, 0.1], persistedEvents: true });
    expect(kinds(record(world, 1)).filter((kind) => kind !== Persisted)).toEqual([Added]);
    const [only, ...others] = record(world, 1 / 60);
    expect([only.kind, others]).toEqual([Persisted, []]);
    expectNear(only.impulse / body.mass(), 9.81 / 60, 0.002);
    body.setVelocity(0, 8, 0);
    expect(kinds(record(world, 0.5)).filter((kind) => kind !== Persisted)).toEqual([Removed]);
  });

  test('are one Added and one Removed for a ball that rolls across', () => {
    const world = makeWorld();
    addStatic(world, make(16, 8), { events: true });
    const ball = world.body(BALL, {
      ...UNDAMPED,
      position: [-7, 0.5, -3],
      velocity: [4, 0, 2],
      angularVelocity: [4, 0, -8],
    });
    expect(kinds(record(world, 3.5))).toEqual([Added]);
    expectNear(ball.x, 7, 0.1);
    expect(kinds(record(world, 2))).toEqual([Removed]);
  });

  test('end once when it is destroyed under a sleeping box', () => {
    const world = makeWorld();
    const floor = addStatic(world, make(16, 2));
    const box = world.body(CUBE, { position: [0, 0.5, 0], events: true });
    settle(world);
    floor.destroy();
    expect(record(world, 0.5).map((event) => [event.kind, event.other(box) === floor])).toEqual([[Removed, true]]);
    expect(box.y).toBeLessThan(0);
  });
});

test('a box in the corner of one mesh gets one Added for floor and wall', () => {
  const world = makeWorld({ gravity: [-5, -9.81, 0] });
  const [foot, floor, wall] = [
    [0, 0],
    [4, 0],
    [0, 4],
  ].map(([x, y]) => [x, y, -2, x, y, 2]);
  addStatic(world, Shape.mesh([...foot, ...floor, ...wall], [0, 1, 2, 2, 1, 3, 0, 4, 1, 1, 4, 5]));
  const box = world.body(CUBE, { position: [1.5, 0.5, 0], events: true });
  expect(kinds(record(world, 3))).toEqual([Added]);
  expectNear([box.x, box.y], [0.5, 0.5], 0.005);
  const normals = box.touching().map(({ nx, ny }) => [Math.round(nx) + 0, Math.round(ny) + 0].join());
  expect(normals.sort()).toEqual(['0,1', '1,0']);
});

test('a mesh, a height field and a plane bear a body at the same height', () => {
  const rest = (shape) => {
    const world = makeWorld();
    addStatic(world, shape, { position: [0, 2, 0] });
    const wheel = world.body(Shape.cylinder(0.25, 1), { position: [0.3, 3, 0.2] });
    settle(world);
    return wheel.y;
  };
  expectNear([rest(gridMesh(8, 4)), rest(gridField(8, 4)), rest(Shape.plane())], [2.25, 2.25, 2.25], 0.005);
});
