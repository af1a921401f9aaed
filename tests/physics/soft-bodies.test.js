// Soft bodies against closed forms, at several resolutions and time steps.
import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { G, makeSpace, makeWorld } from '../api/fixture.js';
import { acrossSteps, addFloor, advance, distance, extent, fallsAsleep, pointsOf } from './deformables.js';

const CUBE = Shape.box(0.25, 0.25, 0.25);

const height = (body, axis = 1) => extent(body, axis)[1] - extent(body, axis)[0];
const pointsWhere = (body, test) => pointsOf(body).flatMap((point, i) => (test(point) ? [i] : []));

function expectWithin(actual, expected, share) {
  expect(Math.abs(actual / expected - 1), `${actual} against ${expected}`).toBeLessThan(share);
}

describe.each(acrossSteps([2, 4, 6]))('with %d cells a side at %d Hz', (cells, hertz) => {
  const addCube = (world, options) =>
    world.softBody({ shape: CUBE, cell: 0.5 / cells, position: [0, 0.25, 0], ...options });

  test('a cube sinks by ρ g H² / 2 E under its own weight', () => {
    const world = makeWorld();
    addFloor(world);
    const cube = addCube(world, { youngsModulus: 2e5, poissonRatio: 0 });
    expect(fallsAsleep(world, 3, hertz)).toBe(true);
    expect([cube.count, cube.body.mass()]).toEqual([(cells + 1) ** 3, 125]);
    expectWithin(0.5 - height(cube), (1000 * G * 0.25) / 4e5, 0.05);
  });

  test.each([0.2, 0.45])("a press shows Young's modulus and a Poisson's ratio of %d", (poissonRatio) => {
    const world = makeWorld({ sleeping: false });
    addFloor(world, { friction: 0 });
    const cube = addCube(world, { youngsModulus: 2e5, poissonRatio, friction: 0 });
    cube.body.set({ gravityFactor: 0 });
    const plate = {
      position: [0, 0.55, 0],
      mass: 100,
      friction: 0,
      lockRotation: [true, true, true],
      linearDamping: 20,
    };
    world.body(Shape.box(0.5, 0.05, 0.5), plate);
    advance(world, 1, hertz);
    const strain = 1 - height(cube) / 0.5;
    expectWithin(strain, (100 * G) / (0.25 * 2e5), 0.05);
    expectWithin((height(cube, 0) / 0.5 - 1) / strain, poissonRatio, 0.1);
  });

  test('a cantilever droops by w L⁴ / 8 EI', () => {
    const world = makeWorld();
    const options = { cell: 0.4 / cells, youngsModulus: 1e7, poissonRatio: 0.3, density: 300, damping: 12 };
    const beam = world.softBody({ shape: Shape.box(1, 0.1, 0.1), ...options });
    beam.pin(pointsWhere(beam, ([x]) => x < -0.999));
    advance(world, 1.2, hertz);
    expect(beam.reachedYoungsModulus / 1e7).toBeCloseTo(1, 4);
    expectWithin(0.1 - pointsOf(beam).at(-1)[1], (300 * 0.04 * G * 16) / ((8e7 * 0.2 ** 4) / 12), 0.1);
  });

  test('a dropped cube keeps its volume, and comes to rest', () => {
    const world = makeWorld();
    addFloor(world);
    const cube = addCube(world, { position: [0, 1.25, 0] });
    let least = 1;
    advance(world, 0.7, hertz, () => {
      least = Math.min(least, cube.volume() / 0.125);
    });
    expect(least).toBeGreaterThan(cells > 2 ? 0.975 : 0.96);
    expect(fallsAsleep(world, 6, hertz)).toBe(true);
    expect(extent(cube)[0]).toBeCloseTo(0, 2);
  });

  test.each([
    [0, 0],
    [0, 0.45],
    [-1, 0.45],
  ])('crushed flat or past it, to %d at a ratio of %d, it recovers', (scale, poissonRatio) => {
    const world = makeSpace();
    const cube = addCube(world, { poissonRatio });
    const rest = pointsOf(cube);
    cube.setPositions(rest.flatMap(([x, y, z]) => [x, scale * y, z]));
    advance(world, 1.5, hertz);
    expectWithin(cube.volume(), 0.125, 0.01);
    const points = pointsOf(cube);
    for (const [i, point] of points.entries())
      expect(distance(point, points[0])).toBeCloseTo(distance(rest[i], rest[0]), 2);
  });

  test.each([0, 2e4])('it keeps a dent only with a yield stress, here %d', (yieldStress) => {
    const world = makeWorld();
    addFloor(world, { friction: 0 });
    const cube = addCube(world, { yieldStress, friction: 0 });
    const press = world.body(Shape.box(1, 0.1, 1), {
      motion: Motion.Kinematic,
      position: [0, 0.6, 0],
      velocity: [0, -0.3, 0],
    });
    advance(world, 0.5, hertz);
    press.setVelocity(0, 0.5, 0);
    advance(world, 1, hertz);
    expectWithin(height(cube), yieldStress > 0 ? 0.35 * (1 + yieldStress / cube.get().youngsModulus) : 0.5, 0.03);
    expectWithin(cube.volume(), 0.125, 0.01);
  });
});

test('one that is too stiff for its cells says what it could reach, and is stable', () => {
  const world = makeWorld();
  addFloor(world);
  const steel = world.softBody({
    shape: CUBE,
    cell: 0.25,
    position: [0, 0.26, 0],
    youngsModulus: 2e11,
    poissonRatio: 0.3,
    density: 7800,
  });
  expect(fallsAsleep(world, 3)).toBe(true);
  expect(steel.reachedYoungsModulus).toBeLessThan(1e11);
  expectWithin(height(steel), 0.5, 1e-3);
});

test('a ball rolls down a slope at nearly 5/7 of g sin θ', () => {
  const world = makeWorld({ gravity: [G * Math.sin(0.4), -G * Math.cos(0.4), 0] });
  addFloor(world, { friction: 1 });
  const ball = world.softBody({ shape: Shape.sphere(0.3), position: [0, 0.3, 0], friction: 1 });
  advance(world, 1);
  expectWithin(ball.body.vx, (5 / 7) * G * Math.sin(0.4), 0.15);
});

test('a free one keeps its momentum and its spin', () => {
  const world = makeSpace();
  const cube = world.softBody({ shape: CUBE, cell: 0.125, velocity: [1, 2, 3] });
  cube.body.applyImpulseAt(0, 0, 50, 0.25, 0, 0);
  // A point on a face of the cube has half the mass of one inside.
  const shares = pointsOf(cube).map((point) => 0.5 ** point.filter((x) => Math.abs(x) > 0.24).length);
  const spin = () => {
    const v = cube.readVelocities([]);
    const { x, z, vx, vz } = cube.body;
    const moments = pointsOf(cube).map((p, i) => (p[2] - z) * (v[3 * i] - vx) - (p[0] - x) * (v[3 * i + 2] - vz));
    return moments.reduce((sum, moment, i) => sum + moment * shares[i], 0);
  };
  advance(world, 0.5);
  const before = spin();
  advance(world, 2);
  expectWithin(spin(), before, 0.02);
  expect(distance([cube.body.vx, cube.body.vy, cube.body.vz], [1, 2, 3.4])).toBeLessThan(1e-4);
});

describe('its mesh', () => {
  const ball = Shape.sphere(0.3).triangles();
  const table = Shape.compound([
    { shape: Shape.box(0.5, 0.1, 0.5) },
    ...[-0.4, 0.4].flatMap((x) =>
      [-0.4, 0.4].map((z) => ({ shape: Shape.box(0.02, 0.3, 0.02), position: [x, -0.3, z] })),
    ),
  ]).triangles();

  test.each([
    ['round', ball],
    ['inside out', { ...ball, indices: ball.indices.toReversed() }],
    ['holed', { ...ball, indices: ball.indices.slice(30) }],
    ['thinner than a cell in places', table],
  ])('is carried along when it is %s', (_, mesh) => {
    const world = makeWorld();
    addFloor(world, { position: [0, -0.7, 0], friction: 0.8 });
    const body = world.softBody({ ...mesh, youngsModulus: 3e6, friction: 0.8 });
    const given = [...mesh.vertices];
    for (const [i, x] of body.readVertices([]).entries()) expect(x).toBeCloseTo(given[i], 5);
    advance(world, 1.2);
    const now = body.readVertices([]);
    const vertex = (flat, i) => flat.slice(3 * i, 3 * i + 3);
    for (let i = 0; i < body.vertexCount; i++) {
      expect(now[3 * i + 1]).toBeGreaterThan(-0.72);
      expect(
        Math.abs(distance(vertex(now, i), vertex(now, 0)) - distance(vertex(given, i), vertex(given, 0))),
      ).toBeLessThan(0.05);
    }
  });
});

test.each([1, 5, 100])('a cell of %d, which is larger than the body, gives it one cell', (cell) => {
  const cube = makeSpace().softBody({ shape: CUBE, cell });
  expect(cube.count).toBe(8);
  expect(height(cube)).toBeCloseTo(0.5, 5);
});
