// Cloth against closed forms, at several resolutions and time steps.
import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { G, makeSpace, makeWorld, seededRandom, UNDAMPED } from '../api/fixture.js';
import { acrossSteps, addFloor, advance, distance, extent, fallsAsleep, pointsOf, sheet } from './deformables.js';

const CRATE = Shape.box(0.25, 0.25, 0.25);

describe.each(acrossSteps([9, 15, 24]))('with %d points a side at %d Hz', (side, hertz) => {
  test.each(['sides', 'corners'])('a hammock of 0.8 kg that is held by its %s brings 10 kg to rest', (held) => {
    const world = makeWorld();
    const { mesh, where, stretch } = sheet(side);
    const cloth = world.cloth({ ...mesh, friction: 0.6 });
    const atEdge = (k) => k % (side - 1) === 0;
    cloth.pin(where((i, j) => atEdge(i) && (held === 'sides' || atEdge(j))));
    const crate = world.body(CRATE, { position: [0, 0.6, 0], mass: 10, friction: 0.6 });
    advance(world, 7, hertz);
    expect(cloth.body.mass()).toBeCloseTo(0.8, 5);
    expect(stretch(cloth)).toBeLessThan(0.015);
    expect(Math.abs(crate.vy)).toBeLessThan(0.1);
    expect(crate.y).toBeGreaterThan(extent(cloth)[0] + 0.2);
  });

  test('hung by two corners, it keeps its length', () => {
    const world = makeWorld();
    const { mesh, stretch } = sheet(side);
    const cloth = world.cloth(mesh);
    cloth.pin([0, side - 1]);
    let worst = 0;
    advance(world, 1.5, hertz, () => {
      worst = Math.max(worst, stretch(cloth));
    });
    expect(worst).toBeLessThan(0.02);
    expect(stretch(cloth)).toBeLessThan(0.01);
  });

  test('a weight strains a strip by F / Y w', () => {
    const world = makeWorld({ sleeping: false });
    const { mesh, where } = sheet(4, side, 0.5, 1);
    const cloth = world.cloth({ ...mesh, rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2], stretchStiffness: 2000 });
    const bar = world.body(Shape.box(0.25, 0.02, 0.02), {
      position: [0, -0.53, 0],
      mass: 10,
      linearDamping: 10,
      angularDamping: 10,
    });
    cloth.pin(where((_, j) => j === 0));
    cloth.attach(
      where((_, j) => j === side - 1),
      bar,
    );
    advance(world, 2, hertz);
    expect((-0.53 - bar.y) / ((10.05 * G) / 1000)).toBeCloseTo(1, 1);
  });

  test("Peirce's strip droops 41.5° at twice its bending length", () => {
    const world = makeWorld();
    const free = Math.round(0.6 * side);
    const spacing = 0.2 / (free + 0.5);
    const { mesh, where } = sheet(free + 3, 4, spacing * (free + 2), 3 * spacing);
    const cloth = world.cloth({ ...mesh, bendStiffness: 0.2 * G * 0.1 ** 3, damping: 10 });
    cloth.pin(where((i) => i < 3));
    const edge = pointsOf(cloth)[2][0] - spacing / 2;
    advance(world, 1.2, hertz);
    const [x, y] = pointsOf(cloth)[free + 2];
    expect(Math.abs((Math.atan2(-y, x - edge) * 180) / Math.PI / 41.5 - 1)).toBeLessThan(0.1);
    expect(cloth.reachedBendStiffness).toBe(Math.fround(cloth.get().bendStiffness));
  });

  test.each([-1, 1])('on a slope %d° from atan μ, it slides only above it, and never creeps', (offset) => {
    const angle = Math.atan(0.5) + (offset * Math.PI) / 180;
    const world = makeWorld({ gravity: [G * Math.sin(angle), -G * Math.cos(angle), 0], sleeping: false });
    addFloor(world, { friction: 0.5 });
    const cloth = world.cloth({ ...sheet(side).mesh, position: [0, 0.005, 0], friction: 0.5 });
    advance(world, 1, hertz);
    const expected = Math.max(0, 0.5 * G * (Math.sin(angle) - 0.5 * Math.cos(angle)));
    expect(Math.abs(cloth.body.x - expected)).toBeLessThan(0.05 * expected + 1e-5);
  });

  test('it drapes over a ball', () => {
    const world = makeWorld();
    world.body(Shape.sphere(0.5), { motion: Motion.Static, friction: 0.6 });
    const { mesh, stretch } = sheet(side + 6);
    const cloth = world.cloth({ ...mesh, position: [0, 0.6, 0], friction: 0.6 });
    advance(world, 2, hertz);
    expect(Math.min(...pointsOf(cloth).map((point) => Math.hypot(...point)))).toBeGreaterThan(0.504);
    expect(extent(cloth)[1]).toBeLessThan(0.52);
    expect(Math.max(...extent(cloth, 0).map(Math.abs))).toBeLessThan(0.85);
    expect(stretch(cloth)).toBeLessThan(0.01);
  });
});

test.each([Solver.Auto, Solver.Soft, Solver.Coupled])(
  'under solver %d a ball and a free cloth keep their momentum',
  (solver) => {
    for (const mass of [0.05, 2, 200]) {
      const world = makeSpace({ solver });
      const cloth = world.cloth(sheet(12).mesh);
      const ball = world.body(Shape.sphere(0.2), { position: [0.1, 0.5, 0], velocity: [0, -10, 0], mass, ...UNDAMPED });
      advance(world, 0.5);
      expect(Math.abs((mass * ball.vy + 0.8 * cloth.body.vy) / (-10 * mass) - 1)).toBeLessThan(1e-4);
      expect(cloth.body.vy).toBeLessThan(-0.3);
      expect(mass * ball.vy ** 2 + 0.8 * cloth.body.vy ** 2).toBeLessThan(100 * mass);
    }
  },
);

describe('meshes as artists leave them', () => {
  const { mesh } = sheet(9);
  const corners = mesh.indices.map((index) => mesh.vertices.slice(3 * index, 3 * index + 3));
  const triangles = Array.from({ length: mesh.indices.length / 3 }, (_, i) => mesh.indices.slice(3 * i, 3 * i + 3));

  /** Hangs it by the vertices at two of the sheet's corners, and gives the place of a third. */
  function hang(options) {
    const world = makeWorld();
    const cloth = world.cloth(options);
    const points = pointsOf(cloth);
    const at = (x, z) => points.findIndex((point) => distance(point, [x, 0, z]) < 1e-5);
    cloth.pin([at(-1, -1), at(1, -1)]);
    advance(world, 0.6);
    expect(cloth.body.mass()).toBeCloseTo(0.8, 4);
    return pointsOf(cloth)[at(1, 1)];
  }

  test.each([
    ['split at every edge', { vertices: corners.flat() }],
    ['with both sides', { ...mesh, indices: [...mesh.indices, ...mesh.indices.toReversed()] }],
    ['with some triangles flipped', { ...mesh, indices: triangles.flatMap((t, i) => (i % 3 ? t : t.toReversed())) }],
    [
      'with slivers and a loose vertex',
      { vertices: [...mesh.vertices, 5, 5, 5], indices: [...mesh.indices, 0, 1, 2, 3, 3, 4] },
    ],
  ])('one %s hangs as a clean one does', (_, options) => {
    expect(distance(hang(options), hang(mesh))).toBeLessThan(0.01);
  });

  test.each([1, 2, 3])('an uneven one, of seed %d, hangs limp, keeps its length and sleeps on a floor', (seed) => {
    const random = seededRandom(seed);
    const grid = sheet(12);
    const vertices = grid.mesh.vertices.map((x, i) =>
      i % 3 === 1 || Math.abs(x) > 0.99 ? x : x + 0.14 * (random() - 0.5),
    );
    const world = makeWorld();
    addFloor(world, { position: [0, -3, 0] });
    const cloth = world.cloth({ ...grid.mesh, vertices, selfCollision: true });
    const pin = cloth.pin(0);
    advance(world, 2);
    expect(extent(cloth)[0]).toBeLessThan(-2.3);
    expect(distance(pointsOf(cloth)[0], pointsOf(cloth)[11])).toBeLessThan(2.02);
    pin.destroy();
    expect(fallsAsleep(world, 8)).toBe(true);
    expect(extent(cloth)[1]).toBeLessThan(-2.3);
  });
});

test.each([0.7, 1.3])('a strip under %d of its tear tension parts only above it', (share) => {
  const world = makeWorld({ sleeping: false });
  const { mesh, where } = sheet(5, 9, 0.5, 1);
  const cloth = world.cloth({
    ...mesh,
    rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2],
    tearTension: 1000,
    stretchStiffness: 5e4,
  });
  const bar = world.body(Shape.box(0.25, 0.02, 0.02), { position: [0, -0.53, 0], mass: 2 });
  cloth.pin(where((_, j) => j === 0));
  cloth.attach(
    where((_, j) => j === 8),
    bar,
  );
  advance(world, 1.5, 60, (time) => bar.applyForce(0, -Math.min(time, 1) * (500 * share - 2 * G), 0));
  expect([cloth.tears > 0, bar.y < -2]).toEqual([share > 1, share > 1]);
  expect(cloth.indices()).toHaveLength(mesh.indices.length - 3 * cloth.tears);
});

test.each([200, 5000])(
  'a balloon at %d Pa keeps its volume under a load, and goes flat when it is torn',
  (pressure) => {
    const world = makeWorld();
    addFloor(world, { friction: 0.6 });
    const balloon = world.cloth({ ...Shape.sphere(0.4).triangles(), position: [0, 0.41, 0], pressure, friction: 0.6 });
    const full = balloon.volume();
    const plate = world.body(Shape.box(0.5, 0.02, 0.5), {
      position: [0, 0.85, 0],
      mass: pressure / 200,
      lockRotation: [true, true, true],
    });
    advance(world, 1.5);
    expect(Math.abs(balloon.volume() / full - 1)).toBeLessThan(0.05);
    expect(plate.y).toBeGreaterThan(0.65);
    balloon.tear(0);
    advance(world, 1.5);
    expect(plate.y).toBeLessThan(0.3);
  },
);

test.each([30, 60])('at %d Hz a cape keeps within its distance of targets that run and turn', (hertz) => {
  const world = makeWorld();
  const { mesh, where } = sheet(7, 9, 0.6, 1);
  const cloth = world.cloth({ ...mesh, rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] });
  const rest = pointsOf(cloth);
  const groups = [0, 0.3].map((slack) => {
    const indices = where((_, j) => (j === 0) === (slack === 0));
    return { indices, slack, pin: cloth.pin(indices, { distance: slack }) };
  });
  const target = ([x, y, z], time) => [
    x * Math.cos(time) + z * Math.sin(time),
    y,
    z * Math.cos(time) - x * Math.sin(time) + 2 * time * time,
  ];
  let farthest = 0;
  for (let i = 1; i <= 1.5 * hertz; i++) {
    for (const { indices, pin } of groups) pin.setTargets(indices.flatMap((k) => target(rest[k], i / hertz)));
    world.step(1 / hertz);
    const points = pointsOf(cloth);
    for (const { indices, slack } of groups) {
      const strays = indices.map((k) => distance(points[k], target(rest[k], i / hertz)));
      expect(Math.max(...strays)).toBeLessThan(slack + 1e-4);
      farthest = Math.max(farthest, ...strays);
    }
  }
  expect(farthest).toBeGreaterThan(0.29);
});

test('a hammock that hangs from ropes bears a crate', () => {
  const world = makeWorld();
  const cloth = world.cloth({ ...sheet(10).mesh, friction: 0.8 });
  const corners = [0, 9, 90, 99];
  const ropes = corners.map((corner) => {
    const [x, , z] = pointsOf(cloth)[corner];
    const rope = world.rope({ from: [1.6 * x, 0.6, 1.6 * z], to: [x, 0, z], segments: 10 });
    rope.pin(0);
    rope.attach(10, cloth.body);
    return rope;
  });
  const crate = world.body(CRATE, { position: [0, 0.4, 0], mass: 10, friction: 0.8 });
  advance(world, 3);
  expect(crate.y).toBeGreaterThan(-0.6);
  for (const [i, rope] of ropes.entries())
    expect(distance(pointsOf(rope)[10], pointsOf(cloth)[corners[i]])).toBeLessThan(0.002);
});

test.each([
  [0.11, 6e4],
  [0.3, 5e3],
  [2, 5e3],
])('a hard ball of radius %d at %d Pa keeps its shape', (radius, pressure) => {
  const world = makeSpace();
  const ball = world.cloth({ ...Shape.sphere(radius).triangles(), pressure });
  const volume = ball.volume();
  advance(world, 0.6);
  expect(ball.volume() / volume).toBeCloseTo(1, 1);
  expect(Math.max(...ball.readVelocities([]).map(Math.abs))).toBeLessThan(3);
});

test.each([0.3, 5, 500])('a cape goes with a character who is teleported by %d m', (far) => {
  const world = makeWorld();
  addFloor(world);
  const hero = world.character();
  const { mesh, where } = sheet(6, 6, 0.6);
  const cape = world.cloth({ ...mesh, position: [0, 1.5, -0.7] });
  cape.attach(
    where((_, j) => j === 5),
    hero.body,
  );
  advance(world, 2);
  const before = pointsOf(cape);
  hero.setPosition(far, 0, 0);
  for (const [i, [x, y, z]] of pointsOf(cape).entries())
    expect(distance([x - far, y, z], before[i])).toBeLessThan(0.01);
  advance(world, 0.5);
  expect(distance([hero.x, hero.y, hero.z], [far, 0, 0])).toBeLessThan(0.01);
});
