import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { block, globe, hullCount, lathe, mapped, mug, ring, table, together, volumeOf } from '../api/concave-meshes.js';
import {
  addGround,
  expectNear,
  expectRefusal,
  makeWorld,
  position,
  run,
  seededRandom,
  settle,
} from '../api/fixture.js';
import { length, rotate, subtract, triples, turn } from '../api/maths.js';

const decompose = ({ vertices, indices }, options) => Shape.decompose(vertices, indices, options);
const placed = (shape, options) => makeWorld().body(shape, { motion: Motion.Static, ...options });
const retriangulated = (mesh, change) => ({ ...mesh, indices: triples(mesh.indices).flatMap(change) });
const flipped = ([a, b, c]) => [a, c, b];

/** The height at which a ray from above meets a shape. */
const topAt = (shape, x, z) => placed(shape).rayCast(x, 5, z, 0, -10, 0)?.y;

describe('a convex mesh gives one hull of its own size', () => {
  const box = block([1, 2, 3], [2, 4, 6]);
  test.each([
    ['a box', box],
    ['a box askew', mapped(box, (...point) => rotate(turn([1, 2, 3], 1), point))],
    ['a thin plate', block([0, 0, 0], [1, 0.002, 1])],
    ['a sphere', globe(1)],
  ])('%s', (_, mesh) => {
    const shape = decompose(mesh);
    expect(hullCount(shape)).toBe(1);
    expectNear(shape.volume() / volumeOf(mesh), 1, 0.002);
  });
});

describe('a mug', () => {
  const shape = decompose(mug());

  test('stands on its base, and holds a ball that is dropped in and carried along', () => {
    const world = makeWorld();
    addGround(world);
    const cup = world.body(shape, { position: [0, 0.1, 0] });
    const ball = world.body(Shape.sphere(0.38), { position: [0, 2, 0], mass: 5 });
    settle(world);
    expectNear(cup.y, 0, 0.002);
    expectNear(ball.y, 0.08 + 0.38, 0.02);
    cup.setVelocity(0, 0, 2);
    run(world, 2);
    expect(cup.z).toBeGreaterThan(0.5);
    expectNear([ball.x, ball.z], [cup.x, cup.z], 0.05);
  });

  test('keeps its size, its mass and the hole in its handle', () => {
    const { min, max } = shape.bounds();
    expectNear([...min, ...max], [-0.5, 0, -0.5, 0.97, 1, 0.5], 0.002);
    expectNear(shape.volume() / volumeOf(mug()), 1, 0.08);
    expect(placed(shape).rayCast(0.7, 0.5, -1, 0, 0, 2)).toBeNull();
  });

  test('is the same from unindexed triangles', () => {
    const { vertices, indices } = mug();
    const soup = Float32Array.from(indices.flatMap((index) => vertices.slice(3 * index, 3 * index + 3)));
    expect(Shape.decompose(soup).serialize()).toEqual(shape.serialize());
  });
});

describe('a ring', () => {
  const [radius, tube] = [1, 0.25];
  const mesh = ring(radius, tube, 32, 12);
  const whole = decompose(mesh);
  const distanceTo = ([x, y, z]) => Math.hypot(Math.hypot(x, z) - radius, y) - tube;

  /** Points in the ring are in the shape, and points beyond the tolerance are not. The mesh has facets up to 1.5 cm deep. */
  function expectFit(shape, tolerance) {
    const { world } = placed(shape);
    const random = seededRandom(1);
    const points = Array.from({ length: 4000 }, () => [1.4, 0.4, 1.4].map((half) => half * (2 * random() - 1)));
    const held = (point) => world.overlapPoint(...point).length > 0;
    expect(Math.max(...points.filter(held).map(distanceTo))).toBeLessThan(tolerance);
    expect(Math.min(...points.filter((point) => !held(point)).map(distanceTo))).toBeGreaterThan(-0.02);
  }

  test.each([
    ['as it is', mesh],
    ['inside out', retriangulated(mesh, flipped)],
    ['with some triangles flipped', retriangulated(mesh, (corners, i) => (i % 7 ? corners : flipped(corners)))],
    ['with holes', retriangulated(mesh, (corners, i) => (i % 29 ? corners : []))],
    ['twice over', together(mesh, mesh)],
  ])('%s is solid, and fitted to within 1% of its diagonal and a cell of the grid', (_, given) => {
    const shape = given === mesh ? whole : decompose(given);
    expectFit(shape, 0.036 + 0.024);
    expectNear(shape.volume() / volumeOf(mesh), 1, 0.06);
  });

  test('takes fewer hulls for a looser tolerance', () => {
    const loose = decompose(mesh, { tolerance: 0.2 });
    expectFit(loose, 0.2 + 0.024);
    expect(hullCount(loose)).toBeLessThan(0.7 * hullCount(whole));
  });

  test.each([1, 2, 5])('keeps to a budget of %d, and is still covered', (maxHulls) => {
    const shape = decompose(mesh, { maxHulls });
    expect(hullCount(shape)).toBe(maxHulls);
    expectFit(shape, maxHulls > 2 ? 0.4 : 0.8);
  });

  test('hangs from another that it is linked with', () => {
    const { world } = placed(whole, { rotation: turn([1, 0, 0], Math.PI / 2) });
    const lower = world.body(whole, {
      position: [0, -1, 0],
      rotation: turn([0, 0, 1], Math.PI / 2),
      velocity: [1, 0, 1],
      linearDamping: 1,
    });
    run(world, 5);
    expectNear(length(position(lower)), 2 * (radius - tube), 0.08);
  });
});

test('parts that run through each other weigh once', () => {
  const shape = decompose(
    together(
      globe(1),
      mapped(globe(1), (x, y, z) => [x + 1, y, z]),
    ),
  );
  // Unit spheres a radius apart share 5 / 16 of one.
  expectNear(shape.volume() / volumeOf(globe(1)), 2 - 5 / 16, 0.03);
});

test.each([
  ['upright', [0, 0, 0, 1], 1, 0],
  ['askew', turn([1, 2, 3], 1), 1, 0],
  ['tiny', [0, 0, 0, 1], 1e-3, 0],
  ['far from its origin', [0, 0, 0, 1], 1, 1000],
])('a table that is %s becomes a top and legs', (_, rotation, size, offset) => {
  const shape = decompose(mapped(table(), (...point) => rotate(rotation, point).map((x) => size * x + offset)));
  expect(hullCount(shape)).toBeLessThanOrEqual(6);
  expectNear(shape.volume() / size ** 3, 0.236, 0.005);
});

test('separate parts stay apart, unless the budget joins the nearest', () => {
  const row = together(...[0, 2, 9].map((x) => block([x, 0, 0], [x + 1, 1, 1])));
  expectNear(
    [3, 2].map((maxHulls) => decompose(row, { maxHulls }).volume()),
    [3, 4],
    0.01,
  );
});

test('a bowl and a crate of one surface stay hollow, and do not leak', () => {
  const crate = retriangulated(block([-1, -1, -1], [1, 0, 1]), (corners, i) => (i < 10 ? corners : []));
  for (const mesh of [globe(1, 0), crate]) {
    const shape = decompose(mesh);
    expectNear([topAt(shape, 0.01, 0.02), shape.bounds().min[1]], [-1, -1], 0.05);
    const body = placed(shape);
    const random = seededRandom(2);
    for (let i = 0; i < 300; i++) {
      const way = [random() - 0.5, -0.05 - random(), random() - 0.5];
      expect(body.rayCast(0, -0.01, 0, ...way.map((x) => (2 * x) / length(way)))).not.toBeNull();
    }
  }
});

test('shelves of one surface are thick enough to have a mass', () => {
  const shelf = (y) => ({ vertices: [0, y, 0, 2, y, 0, 0, y, 1, 2, y, 1], indices: [0, 2, 1, 1, 2, 3] });
  // Each is a hundredth of the diagonal thick, but the outer two lose the half that would leave the mesh's box.
  const [area, diagonal] = [2, 3];
  expectNear(decompose(together(...[0, 1, 2].map(shelf))).volume(), 2 * area * 0.01 * diagonal, 0.005);
});

test('a flat ring becomes a sheet with a hole', () => {
  const shape = decompose(mapped(ring(1, 0.25), (x, _, z) => [x, 0, z]));
  expect(topAt(shape, 0.3, 0.4)).toBeUndefined();
  expectNear(topAt(shape, 0.6, 0.8), 0, 0.002);
});

test('unused vertices and triangles without area count for nothing', () => {
  const { vertices, indices } = block([0, 0, 0], [1, 1, 1]);
  const { min, max } = Shape.decompose([...vertices, 50, 0, 0, 0, 90, 0], [...indices, 0, 1, 8, 8, 8, 8]).bounds();
  expectNear(subtract(max, min), [1, 1, 1], 1e-6);
});

test('bad input is refused by name', () => {
  const { vertices, indices } = table();
  const cases = [
    [[vertices.slice(1), indices], 'Shape.decompose: vertices'],
    [[[Number.NaN, ...vertices.slice(1)], indices], 'vertices[0]'],
    [[vertices, [0, 1, 40]], 'indices[2]'],
    [[vertices, []], 'indices'],
    [[vertices, indices, { maxHulls: 0 }], 'maxHulls'],
    [[vertices, indices, { maxHulls: 257 }], 'maxHulls'],
    [[vertices, indices, { tolerance: 0 }], 'tolerance'],
  ];
  for (const [given, naming] of cases) expectRefusal(() => Shape.decompose(...given), 'INVALID_ARGUMENT', naming);
  expectRefusal(() => Shape.decompose(vertices, indices, { doubleSided: true }), 'UNKNOWN_OPTION', 'doubleSided');
  expectRefusal(() => Shape.decompose([0, 0, 0, 1, 1, 1, 2, 2, 2]), 'DEGENERATE_SHAPE', 'area');
});

describe('repeated triangles', () => {
  const outline = [0, 0, 1, 0, 1, 0.4, 0.7, 0.4, 0.7, 0.2, 0, 0.2];
  const coin = lathe(Array.from({ length: 6 }, (_, i) => outline.slice(2 * i, 2 * i + 2)));
  const backToBack = (corners) => [...corners, ...flipped(corners)];
  const doubled = (mesh) => retriangulated(mesh, backToBack);
  const random = seededRandom(3);

  test.each([
    ['the floor of the recess, back to back', (corners, i) => (i >= 256 ? backToBack(corners) : corners)],
    ['the recess and its wall, back first', (corners, i) => (i >= 192 ? backToBack(flipped(corners)) : corners)],
    ['the base and the recess', (corners, i) => (i < 64 || i >= 192 ? backToBack(corners) : corners)],
    ['a third, at random', (corners) => (random() < 1 / 3 ? backToBack(corners) : corners)],
    ['half, facing the same way', (corners) => (random() < 1 / 2 ? [...corners, ...corners] : corners)],
    ['all', backToBack],
  ])('leave a coin solid, with its recess: %s', (_, repeat) => {
    const shape = decompose(retriangulated(coin, repeat));
    expectNear([topAt(shape, 0.1, 0.2), topAt(shape, 0.85, 0.05)], [0.2, 0.4], 0.03);
    expectNear(shape.volume() / volumeOf(coin), 1, 0.06);
  });

  test('leave a part solid that is all repeats, beside one that has none', () => {
    const shape = decompose(together(doubled(coin), block([1.5, 0, 0], [2, 0.4, 0.5])));
    expectNear(shape.volume() / (volumeOf(coin) + 0.1), 1, 0.06);
  });

  const cube = block([0, 0, 0], [1, 1, 1]);
  const sheet = { vertices: [-1, 1.2, -1, 2, 1.2, -1, 2, 1.2, 2, -1, 1.2, 2], indices: [0, 1, 2, 0, 2, 3] };
  test.each([
    ['a wall between two blocks', together(cube, block([1, 0, 0], [2, 1, 1]), block([0, 1, 0], [1, 2, 1]))],
    ['a base that two blocks share', together(cube, block([0, 0, 0], [1, 2, 1]), block([1, 0, 0], [2, 1, 1]))],
    ['a sheet over a block', together(cube, doubled(sheet))],
  ])('leave blocks solid: %s', (_, mesh) => {
    const { world } = placed(decompose(mesh));
    const held = (point) => world.overlapPoint(...point).length;
    expect([held([0.5, 0.5, 0.5]), held([1.5, 1.5, 0.5])]).toEqual([1, 0]);
  });
});
