// What `body.fracture` keeps, against integrals over the pieces' triangles and closed forms for the whole.
import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  DT,
  expectNear,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  seededRandom,
  settle,
  spin,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { list } from '../api/levels.js';
import { add, cross, dot, inverse, length, rotate, scale, subtract, triples, turn } from '../api/maths.js';
import { boxMoments, spinMomentum } from './mechanics.js';

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const total = (vectors) => vectors.reduce(add, [0, 0, 0]);

/** The centre of a body of even density, and its angular momentum about that, from tetrahedra on its triangles. */
function measure(body) {
  const { vertices, indices } = body.shape.triangles();
  const points = triples([...vertices]).map((point) => rotate(rotation(body), point));
  const solids = triples([...indices]).map((triangle) => triangle.map((index) => points[index]));
  const volumes = solids.map(([a, b, c]) => dot(a, cross(b, c)) / 6);
  const volume = sum(volumes);
  const center = total(solids.map((corners, i) => scale(total(corners), volumes[i] / (4 * volume))));
  // Over a tetrahedron from the origin, the mean of a quadratic form is that of its corners and their sum, over 20.
  const swirl = (r) => cross(r, cross(spin(body), r));
  const mean = total(
    solids.map((corners, i) => scale(total([...corners, total(corners)].map(swirl)), volumes[i] / (20 * volume))),
  );
  return { center: add(position(body), center), spin: scale(subtract(mean, swirl(center)), body.mass()) };
}

function momenta(bodies, about) {
  const each = bodies.map((body) => ({ ...measure(body), push: scale(velocity(body), body.mass()) }));
  return {
    linear: total(each.map(({ push }) => push)),
    angular: total(each.map(({ center, spin, push }) => add(spin, cross(subtract(center, about), push)))),
  };
}

const ell = (s) =>
  Shape.compound([
    { shape: Shape.box(s, 0.2 * s, 0.3 * s), position: [2 * s, 0, 0] },
    { shape: Shape.box(0.2 * s, s, 0.3 * s), position: [1.2 * s, 1.2 * s, 0], rotation: turn([0, 1, 0], 0.4) },
  ]);

const cloud = (random, count, [x, y, z]) =>
  Shape.convexHull(list(count, () => [x * random(), y * random(), z * random()]).flat());

/** Each gives a shape, and if it is curved, its principal moments at a mass of 1. */
const SOLIDS = {
  box: (s) => [Shape.box(s, 0.6 * s, 0.3 * s)],
  pane: (s) => [Shape.box(s, 0.7 * s, 0.004 * s)],
  hull: (s, random) => [cloud(random, 30, [s, 2 * s, s])],
  compound: (s) => [ell(s)],
  'compound that has been edited': (s) => [
    ell(s).withChildren({ remove: [0], add: [{ shape: Shape.box(s, s, s), position: [4 * s, 0, 0] }] }),
  ],
  'block of voxels': (s) => [Shape.voxels(Uint8Array.of(1, 1, 1, 0, 1, 0, 0, 0), [2, 2, 2], s)],
  sphere: (s) => [Shape.sphere(s), list(3, () => 0.4 * s * s)],
  cylinder: (s) => [Shape.cylinder(s, s), [(7 * s * s) / 12, (s * s) / 2, (7 * s * s) / 12]],
  ellipsoid: (s) => [Shape.ellipsoid(s, 2 * s, s), [s * s, 0.4 * s * s, s * s]],
};

describe.each(Object.keys(SOLIDS))('a %s', (name) => {
  test('keeps mass, momentum and angular momentum', () => {
    const random = seededRandom(name.length);
    const world = makeSpace();
    for (const [seed, [size, pieces]] of [
      [0.01, 7],
      [1, 1],
      [1, 2],
      [0.5, 40],
      [60, 13],
    ].entries()) {
      const [shape, moments] = SOLIDS[name](size, random);
      const vector = (most) => list(3, () => most * (2 * random() - 1));
      const body = world.body(shape, {
        position: vector(1e4),
        rotation: turn(vector(1), 3 * random()),
        velocity: vector(size),
        angularVelocity: vector(3),
        ...(seed % 2 ? { mass: 7 } : { density: 2500 }),
      });
      const [mass, whole] = [body.mass(), measure(body)];
      const center = moments ? position(body) : whole.center;
      const angular = moments ? spinMomentum(body, scale(moments, mass)) : whole.spin;
      const linear = scale(velocity(body), mass);
      const made = body.fracture({ point: add(center, vector(size)), pieces, seed, focus: random() });

      expect(body.destroyed).toBe(true);
      if (/compound|voxels/.test(name)) expect(made.length).toBeGreaterThanOrEqual(pieces);
      else expect(made).toHaveLength(pieces);
      expectNear(sum(made.map((piece) => piece.mass())), mass, 2e-6 * mass);
      expectNear(sum(made.map((piece) => piece.shape.volume())) / shape.volume(), 1, moments ? 0.04 : 1e-5);
      const after = momenta(made, center);
      expectNear(after.linear, linear, 1e-5 * mass * size);
      // A curved piece that was not cut is only drawn with triangles, and the facets of others move their centre a little.
      expectNear(after.angular, angular, (moments ? (pieces === 1 ? 0.03 : 1e-3) : 2e-5) * length(angular));
    }
  });
});

test('pieces take the angular momentum of a body that has an inertia of its own', () => {
  const body = makeSpace().body(Shape.box(1, 0.5, 0.2), { mass: 3, inertia: [4, 5, 6], angularVelocity: [1, -2, 3] });
  expectNear(momenta(body.fracture({ pieces: 9 }), [0, 0, 0]).angular, [4, -10, 18], 1e-4);
});

test('every point of the whole is in just one piece, which moves as that point did', () => {
  const random = seededRandom(5);
  for (const shape of [Shape.box(1, 0.5, 0.7), cloud(random, 40, [2, 1, 1]), ell(1)]) {
    const world = makeSpace();
    const body = world.body(shape, { rotation: turn([1, 2, 3], 1), velocity: [1, 0, 2], angularVelocity: [2, -1, 1] });
    const { min, max } = body.bounds();
    const points = list(400, () => min.map((low, axis) => low + (max[axis] - low) * random()));
    const before = points.map((point) => [world.overlapPoint(...point).length, body.velocityAt(...point)]);
    expect(sum(before.map(([inside]) => inside))).toBeGreaterThan(15);
    body.fracture({ point: max, pieces: 25 });
    for (const [i, point] of points.entries()) {
      const found = world.overlapPoint(...point);
      expect(found).toHaveLength(before[i][0]);
      if (found.length > 0) expectNear(found[0].velocityAt(...point), before[i][1], 1e-4);
    }
  }
});

test('pieces of any proportions can be saved and loaded', () => {
  const random = seededRandom(9);
  const world = makeSpace();
  for (let seed = 0; seed < 60; seed++) {
    const size = 10 ** (8 * random() - 3);
    const sides = list(3, () => size * 10 ** (-2.5 * random()));
    const shape = seed % 2 ? Shape.box(...sides) : cloud(random, 4 + seed, sides);
    const pieces = world.body(shape).fracture({ pieces: 30, seed, focus: 1, point: scale(sides, random()) });
    expectNear(sum(pieces.map((piece) => piece.shape.volume())) / shape.volume(), 1, 2e-3);
    for (const piece of pieces) {
      expect(Shape.deserialize(piece.shape.serialize()).volume()).toBe(piece.shape.volume());
      piece.destroy();
    }
  }
});

test('cells are even without focus, and smaller at the point with it', () => {
  const point = [0.5, 0.2, 0];
  const sizes = (focus, seed) =>
    makeSpace()
      .body(Shape.box(1, 1, 0.01))
      .fracture({ point, pieces: 60, focus, seed })
      .sort((a, b) => length(subtract(position(a), point)) - length(subtract(position(b), point)))
      .map((piece) => piece.mass() / (80 / 60));
  for (let seed = 0; seed < 5; seed++) {
    expect(Math.min(...sizes(0, seed))).toBeGreaterThan(0.25);
    expect(Math.max(...sizes(0, seed))).toBeLessThan(2.5);
    expect(sum(sizes(1, seed).slice(0, 10)) / 10).toBeLessThan(0.35);
  }
});

test('a pane is cut straight through', () => {
  const tilt = turn([1, 1, 0], 0.7);
  const leaning = Shape.compound([{ shape: Shape.box(1, 0.1, 1), rotation: tilt }]);
  for (const piece of makeSpace().body(leaning).fracture({ pieces: 40 })) {
    for (const corner of triples([...piece.shape.triangles().vertices]))
      expectNear(Math.abs(rotate(inverse(tilt), add(corner, position(piece)))[1]), 0.1, 1e-5);
  }
});

test('the same seed gives the same pieces, and another gives others', () => {
  const [first, same, other] = [3, 3, 4].map((seed) => {
    const world = makeSpace();
    world.body(ell(1)).fracture({ seed });
    return world.hash();
  });
  expect(same).toBe(first);
  expect(other).not.toBe(first);
});

test('pieces do not push each other apart, and come to rest on the ground', () => {
  const space = makeSpace();
  const floating = space.body(Shape.box(0.5, 0.5, 0.5), UNDAMPED).fracture({ pieces: 40 });
  run(space, 0.3);
  for (const piece of floating) expect(length(velocity(piece))).toBeLessThan(1e-3);

  const world = makeWorld();
  addGround(world, { friction: 0.7 });
  const pane = world.body(Shape.box(0.6, 0.5, 0.004), { position: [0, 1, 0], rotation: turn([1, 0, 0], 0.5) });
  const shards = pane.fracture({ pieces: 30 });
  settle(world, 6);
  for (const shard of shards) expectNear(shard.y, 0.05, 0.05);
});

test("a compound's children keep their densities and materials, and cells that are apart are pieces apart", () => {
  const world = makeSpace();
  const cube = Shape.box(0.5, 0.5, 0.5);
  const children = [
    { shape: cube, position: [-2, 0, 0], density: 8000, material: { id: 7 } },
    { shape: cube, position: [2, 0, 0] },
  ];
  for (const pieces of [0, 1, 9]) {
    const made = world.body(Shape.compound(children)).fracture({ pieces });
    const [left, right] = [made.filter(({ x }) => x < 0), made.filter(({ x }) => x > 0)];
    expectNear(
      [left, right].map((side) => sum(side.map((piece) => piece.mass()))),
      [8000, 1000],
      0.01,
    );
    expect(world.rayCast(-2.1, 3, 0.1, 0, -3, 0).material).toBe(7);
    for (const piece of made) piece.destroy();
  }
});

describe('with a radius', () => {
  test('only what is near comes loose, and a free body keeps its momenta', () => {
    const world = makeSpace();
    const wall = world.body(Shape.box(2, 1, 0.1), { velocity: [1, 2, 3], angularVelocity: [0.5, 1, -1] });
    const angular = spinMomentum(wall, boxMoments(1600, 2, 1, 0.1));
    const loose = wall.fracture({ point: [1, 0, 0.1], pieces: 80, radius: 0.3, focus: 0 });
    expect(wall.shape.kind).toBe('compound');
    expect(loose.length).toBeGreaterThan(3);
    for (const piece of loose) expect(length(subtract(position(piece), [1, 0, 0]))).toBeLessThan(0.65);
    expectNear(sum(world.bodies.map((body) => body.mass())), 1600, 0.01);
    const after = momenta(world.bodies, [0, 0, 0]);
    expectNear(after.linear, [1600, 3200, 4800], 0.05);
    expectNear(after.angular, angular, 0.05);
  });

  test('a static post that is cut through keeps its foot, and drops its top as one piece', () => {
    const world = makeWorld();
    addGround(world);
    const post = world.body(Shape.box(0.2, 3, 0.1), { motion: Motion.Static, position: [0, 3, 0] });
    const loose = post.fracture({ point: [0, 1.5, 0], pieces: 40, radius: 0.3, focus: 0 });
    expect(post.motion).toBe(Motion.Static);
    expectNear(post.bounds().max[1], 1, 0.3);
    const tops = loose.filter(({ shape }) => shape.kind === 'compound');
    expect(tops).toHaveLength(1);
    expectNear(tops[0].bounds().max[1], 6, 1e-5);
    world.step(DT);
    expect(tops[0].vy).toBeLessThan(0);
  });

  test('a static body falls when it loses all that it stood on, but not if it never stood on anything', () => {
    for (const grounded of [true, false]) {
      const world = makeWorld();
      if (grounded) addGround(world);
      const post = world.body(Shape.box(0.2, 3, 0.1), { motion: Motion.Static, position: [0, 3, 0] });
      post.fracture({ point: [0, 0, 0], pieces: 40, radius: 0.5 });
      expect(post.motion).toBe(grounded ? Motion.Dynamic : Motion.Static);
    }
  });
});
