// The contacts of distance fields.
import { Shape, Solver } from 'cairn-physics';
import { expect, test } from 'vitest';
import { block } from '../api/concave-meshes.js';
import { ballDistance, boxField, fieldOf, ringField } from '../api/distances.js';
import { DT, expectNear, G, makeSpace, makeWorld, position, run, settle, UNDAMPED } from '../api/fixture.js';
import { length, subtract, turn } from '../api/maths.js';
import { range, STATIC } from './levels.js';

const RING = ringField(0.3, 0.1, 0.025);
const CRATE = boxField(0.2, 0.2, 0.2, 0.04);
const SLAB = boxField(4, 0.5, 2, 0.2);
const UPRIGHT = turn([1, 0, 0], Math.PI / 2);
const meshOf = ({ vertices, indices }) => Shape.mesh(vertices, indices);

/** Each has its top at y = 0 when it is placed at the given height. */
const GROUNDS = {
  plane: [Shape.plane(), 0],
  box: [Shape.box(4, 0.5, 2), -0.5],
  cylinder: [Shape.cylinder(0.5, 4), -0.5],
  mesh: [meshOf(block([-4, -1, -2], [4, 0, 2])), 0],
  heightField: [Shape.heightField(new Float32Array(81), 9, [-4, 0, -2], [1, 1, 0.5]), 0],
  compound: [Shape.compound([-2, 2].map((x) => ({ shape: Shape.box(2, 0.5, 2), position: [x, 0, 0] }))), -0.5],
  field: [SLAB, -0.5],
};

function addGround(world, kind, options) {
  const [shape, y] = GROUNDS[kind];
  return world.body(shape, { ...STATIC, position: [0, y, 0], ...options });
}

test.each(Object.keys(GROUNDS).map((kind, i) => [kind, Object.keys(Solver)[i % 3]]))(
  'fields that are dropped on a %s rest at their heights under Solver.%s',
  (kind, solver) => {
    const world = makeWorld({ solver: Solver[solver] });
    addGround(world, kind);
    const hoop = world.body(RING, { position: [0, 0.5, 0], rotation: turn([1, 0, 1], 0.4) });
    const crate = world.body(CRATE, { position: [1.5, 0.6, 0], rotation: turn([1, 2, 3], 0.3) });
    settle(world, 4);
    expectNear([hoop.y, crate.y], [0.1, 0.2], 0.004);
  },
);

test.each(range(8))('a ring lies still under the coupled solver, however it lands (%d)', (way) => {
  const world = makeWorld({ solver: Solver.Coupled });
  addGround(world, 'box');
  world.body(RING, { position: [0, 0.5, 0], rotation: turn([1, 0, 1], 0.4 + 0.02 * way) });
  settle(world, 3);
});

test('convex shapes rest on a field, and a ball sits in a ring', () => {
  const world = makeWorld();
  addGround(world, 'field');
  const shapes = [
    Shape.sphere(0.2),
    Shape.box(0.3, 0.2, 0.3),
    Shape.cylinder(0.2, 0.3),
    Shape.ellipsoid(0.3, 0.2, 0.3),
  ];
  const bodies = shapes.map((shape, i) => world.body(shape, { position: [i - 3, 0.3, 0] }));
  world.body(Shape.compound([{ shape: RING }]), { position: [2, 0.1, 0] });
  const ball = world.body(Shape.sphere(0.3), { position: [2, 0.5, 0] });
  settle(world, 4);
  expectNear(
    [...bodies.map((body) => body.y), ball.y],
    [0.2, 0.2, 0.2, 0.2, 0.1 + Math.sqrt(0.4 ** 2 - 0.3 ** 2)],
    0.005,
  );
});

test.each(['field', 'heightField', 'box'])('a crate slides over a field or a %s as far as friction lets it', (kind) => {
  const world = makeWorld();
  addGround(world, kind, { friction: 0.2 });
  const crates = [CRATE, Shape.box(0.2, 0.2, 0.2)].map((shape, i) =>
    world.body(shape, { position: [-3, 0.2, i - 0.5], velocity: [4, 0, 0], friction: 0.2, ...UNDAMPED }),
  );
  settle(world, 4);
  for (const crate of crates) expectNear(crate.x + 3, 16 / (2 * 0.2 * G), 0.08);
});

test.each([
  ['mesh', meshOf(block([-0.004, -0.05, -1], [0.004, 0, 1]))],
  ['capsule', Shape.compound([{ shape: Shape.capsule(1, 0.004), position: [0, -0.004, 0], rotation: UPRIGHT }])],
])('a ring hangs on the edge of a mesh or a wire: %s', (_, blade) => {
  const world = makeWorld();
  world.body(blade, STATIC);
  const hoop = world.body(RING, { position: [0, -0.15, 0], rotation: UPRIGHT });
  run(world, 1);
  expectNear(position(hoop), [0, -0.2, 0], 0.01);
});

test.each([20, 100, 400])('at %d m/s a field does not tunnel, nor let anything through', (speed) => {
  const sheet = Shape.mesh([-9, 0, -9, 0, 0, 9, 9, 0, -9]);
  const wall = boxField(1, 0.06, 1, 0.05);
  const pairs = [
    [RING, sheet],
    [RING, Shape.box(1, 0.005, 1)],
    [RING, wall],
    [Shape.sphere(0.02), wall],
    [Shape.box(0.1, 0.1, 0.1), wall],
  ];
  for (const [i, [shape, target]] of pairs.entries()) {
    for (const spin of [0, 40]) {
      const world = makeSpace();
      world.body(target, STATIC);
      const pose = { position: [0, 2.1, 0], rotation: turn([1, 2, 3], i) };
      const body = world.body(shape, { ...pose, velocity: [0, -speed, 0], angularVelocity: [spin, 0, 0] });
      for (let step = 0; step < 10 && Math.hypot(body.x, body.z) < 0.6; step++) {
        world.step(DT);
        if (Math.hypot(body.x, body.z) < 0.6) expect(body.y, `pair ${i}, spin ${spin}`).toBeGreaterThan(0);
      }
    }
  }
});

const HOOP = ringField(0.3, 0.03, 0.02);

test.each([
  ['capsule', Shape.capsule(20, 0.004)],
  ['box', Shape.box(0.004, 20, 0.004)],
  ['post', Shape.box(0.03, 20, 0.03)],
  ['compound', Shape.compound([{ shape: Shape.cylinder(20, 0.01) }])],
  ['mesh', meshOf(block([-0.01, -20, -0.01], [0.01, 20, 0.01]))],
  ['field', boxField(0.04, 1.5, 0.04, 0.04)],
])('a ring that is thrown sideways stays on a pole: %s', (_, pole) => {
  for (const [i, speed] of [20, 20, 50, 100].entries()) {
    const world = makeSpace();
    world.body(pole, STATIC);
    const shape = i === 2 ? Shape.compound([{ shape: HOOP }]) : HOOP;
    const body = world.body(shape, { position: [0.03 * i, 0, 0.1 - 0.03 * i], velocity: [speed, 0, 0] });
    run(world, 0.2, () => expect(Math.hypot(body.x, body.z), `at ${speed} m/s`).toBeLessThan(0.29));
  }
});

test('two fast rings meet and keep their momentum, and a ring falls freely down a pole', () => {
  const world = makeSpace();
  const [a, b] = [-1, 1].map((side) =>
    world.body(RING, { position: [0, 2 * side, 0], velocity: [0, -50 * side, 0], ...UNDAMPED }),
  );
  world.body(Shape.capsule(20, 0.1), { ...STATIC, position: [5, 0, 0] });
  const falling = world.body(RING, { position: [5, 22, 0], velocity: [0, -60, 0], ...UNDAMPED });
  run(world, 0.2);
  expect(b.y - a.y).toBeGreaterThan(0.19);
  expectNear([a.vy + b.vy, falling.y], [0, 10], 1e-3);
});

test('bodies made inside each other come out', () => {
  const world = makeSpace();
  const ball = fieldOf(ballDistance(1), [1, 1, 1], 0.06);
  const bodies = [Shape.sphere(0.1), boxField(0.1, 0.1, 0.1, 0.04), ball].map((shape, i) => {
    world.body(ball, { ...STATIC, position: [0, 0, 10 * i] });
    return world.body(shape, { position: [0.3, 0.1, 10 * i] });
  });
  run(world, 2);
  for (const [i, body] of bodies.entries()) {
    expect(length(subtract(position(body), [0, 0, 10 * i])), `${i}`).toBeGreaterThan(i < 2 ? 1.08 : 1.98);
  }
});

test('a chain of real rings swings, and hangs at its length', () => {
  const world = makeWorld();
  const links = range(8).map((i) =>
    world.body(RING, {
      ...(i === 0 ? STATIC : { velocity: [0.3 * i, 0, 0], linearDamping: 1, angularDamping: 1 }),
      position: [0, -0.39 * i, 0],
      rotation: i % 2 ? UPRIGHT : turn([0, 0, 1], Math.PI / 2),
    }),
  );
  run(world, 4);
  for (const i of range(7)) expectNear(length(subtract(position(links[i]), position(links[i + 1]))), 0.4, 0.02);
});

test('a pile comes to rest', () => {
  const world = makeWorld();
  addGround(world, 'plane');
  const bodies = range(12).map((i) =>
    world.body(i % 3 ? RING : CRATE, {
      position: [0.2 * Math.sin(i), 0.3 + 0.45 * i, 0.2 * Math.cos(i)],
      rotation: turn([1, 0, i], 0.3),
      friction: 0.6,
      angularDamping: 0.5,
    }),
  );
  settle(world, 10);
  const gaps = bodies.flatMap((body) => body.touching().flatMap(({ points }) => points.map((p) => p.separation)));
  expect(Math.min(...gaps)).toBeGreaterThan(-0.005);
});

test('a ring of half the density of water floats half under', () => {
  const world = makeWorld();
  world.force({ type: 'water' });
  const hoop = world.body(ringField(0.3, 0.1, 0.04), { position: [0, 0.05, 0], density: 500, linearDamping: 5 });
  run(world, 2);
  expectNear(hoop.y, 0, 0.003);
});
