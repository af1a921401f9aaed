// An ellipsoid against closed forms, and against a stretched ball, which takes other paths through the engine.
import { Motion, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  DT,
  expectNear,
  makeSpace,
  makeWorld,
  run,
  seededRandom,
  settle,
  UNDAMPED,
} from '../api/fixture.js';
import { gridMesh } from '../api/levels.js';
import { turn } from '../api/maths.js';

const RADII = [
  [0.3, 0.2, 0.5],
  [0.04, 0.02, 0.03],
  [2, 1.2, 1.5],
  [0.5, 0.1, 0.5],
];

describe.each(RADII)('of radii %d, %d and %d', (a, b, c) => {
  const shape = Shape.ellipsoid(a, b, c);
  const stretched = Shape.scaled(Shape.sphere(1), a, b, c);

  test('it has its volume and its moments', () => {
    expectNear(shape.volume() / ((4 / 3) * Math.PI * a * b * c), 1, 1e-6);
    const body = makeSpace().body(shape, { mass: 5 });
    body.applyAngularImpulse(b * b + c * c, c * c + a * a, a * a + b * b);
    expectNear([body.wx, body.wy, body.wz], [1, 1, 1], 1e-5);
  });

  const GROUNDS = {
    box: (world) => addGround(world),
    plane: (world) => world.body(Shape.plane(), { motion: Motion.Static }),
    mesh: (world) => world.body(gridMesh(40, 20), { motion: Motion.Static }),
  };
  test.each(Object.keys(GROUNDS).flatMap((ground) => Object.keys(Solver).map((solver) => [ground, solver])))(
    'it comes to lie on a %s with its least radius upright, under the %s solver',
    (ground, solver) => {
      const world = makeWorld({ solver: Solver[solver] });
      GROUNDS[ground](world);
      const dropped = { position: [0.1, 2 * c, 0.2], rotation: turn([1, 2, 3], 1), angularDamping: 2, friction: 0.6 };
      const body = world.body(shape, dropped);
      settle(world, 30);
      expectNear(body.y / b, 1, 0.03);
    },
  );

  test.each([
    ['water', { density: 1000 }],
    ['wind', { velocity: [3, 1, 2] }],
  ])('%s moves it as it moves a stretched ball', (type, settings) => {
    const [own, other] = [shape, stretched].map((each) => {
      const world = makeWorld();
      world.force({ type, ...settings });
      const body = world.body(each, {
        ...UNDAMPED,
        position: [0, -0.3 * b, 0],
        rotation: turn([1, 2, 3], 1),
        density: 300,
      });
      run(world, 3 * DT);
      return [body.vx, body.vy, body.vz, b * body.wx, b * body.wy, b * body.wz];
    });
    expect(Math.abs(own[1] + 3 * DT * 9.81)).toBeGreaterThan(1e-5);
    expectNear(own, other, 1e-4);
  });

  test('it is drawn as a stretched ball is', () => {
    expect(shape.triangles()).toEqual(stretched.triangles());
  });

  test('it is saved and scaled as an ellipsoid', () => {
    const copy = Shape.deserialize(shape.serialize());
    expect([copy.kind, copy.serialize()]).toEqual(['ellipsoid', shape.serialize()]);
    expect(Shape.scaled(shape, 2, -4, 1).serialize()).toEqual(Shape.ellipsoid(2 * a, 4 * b, c).serialize());
  });

  test('a compound that shears it has the sheared volume, and goes on the same after being saved', () => {
    const sheared = Shape.scaled(Shape.compound([{ shape, rotation: turn([1, 2, 3], 1) }]), 2, 1, 0.75);
    expectNear(sheared.volume() / shape.volume(), 1.5, 1e-5);
    const world = makeWorld();
    addGround(world);
    for (const [i, each] of [sheared, shape].entries()) world.body(each, { position: [0, 3 * c * (1 + i), 0] });
    run(world, 0.5);
    const copy = World.deserialize(world.serialize());
    for (const each of [world, copy]) run(each, 1);
    expect(copy.hash()).toBe(world.hash());
    copy.destroy();
  });
});

describe('an oval that rocks', () => {
  const PLANE = { motion: Motion.Static, friction: 0.6 };
  const anyTurn = (random) => [0, 0, 0, 0].map(() => random() - 0.5);

  test.each([0.01, 0.015, 0.04, 0.1, 0.3].flatMap((size) => [0.1, 0.2, 0.4, 0.7].map((squash) => [size, squash])))(
    'comes to rest on a plane, at a size of %d m and squashed to %d',
    (size, squash) => {
      const random = seededRandom(11);
      const shapes = [
        Shape.ellipsoid(size, squash * size, 0.8 * size),
        Shape.scaled(Shape.cone(size, size), 1, 1, squash),
      ];
      for (const shape of [...shapes, ...shapes]) {
        const world = makeWorld();
        world.body(Shape.plane(), PLANE);
        const oval = world.body(shape, {
          position: [0, 3 * size, 0],
          rotation: anyTurn(random),
          friction: 0.6,
          angularDamping: 0.5,
        });
        settle(world, 60);
        // It lies flat, and has not merely been held where it was.
        if (shape === shapes[0]) expect(oval.y / (squash * size)).toBeCloseTo(1, 1);
      }
    },
  );

  test.each([0.002, 0.005, 0.02].flatMap((thin) => [20, 60, 500].map((half) => [thin, half])))(
    'a leaf of radius %d m lies flat on a mesh that reaches %d m',
    (thin, half) => {
      const random = seededRandom(13);
      const corners = [-half, 0, -half, half, 0, -half, -half, 0, half, half, 0, half];
      for (let drop = 0; drop < 8; drop++) {
        const world = makeWorld();
        world.body(Shape.mesh(corners, [0, 2, 1, 1, 2, 3]), PLANE);
        const dropped = { position: [random(), 1.5, random()], rotation: anyTurn(random), friction: 0.6 };
        const leaf = world.body(Shape.ellipsoid(0.5, thin, 0.2), dropped);
        settle(world, 30);
        // The slop grows with the rounding error of the mesh.
        expect(Math.abs(leaf.y - thin)).toBeLessThan(0.5 * thin + 3e-6 * half);
      }
    },
  );

  test.each([0.03, 0.1])('in a level groove, an egg of %d m never climbs again', (size) => {
    const random = seededRandom(12);
    for (let drop = 0; drop < 6; drop++) {
      const world = makeWorld();
      for (const side of [-1, 1])
        world.body(Shape.plane(), { ...PLANE, rotation: turn([0, 0, 1], side * Math.atan(3)) });
      const dropped = { position: [0, 5 * size, 0], rotation: anyTurn(random), friction: 0.6 };
      const egg = world.body(Shape.ellipsoid(0.6 * size, size, 0.6 * size), dropped);
      const highest = (seconds) => {
        let top = 0;
        run(world, seconds, () => {
          top = Math.max(top, egg.y);
        });
        return top;
      };
      run(world, 2);
      const early = highest(5);
      expect(highest(25)).toBeLessThan(early + 0.1 * size);
    }
  });
});

describe.each([
  ['cylinder', () => Shape.cylinder(1, 30)],
  ['rounded cylinder', () => Shape.cylinder(1, 30, 0.2)],
  ['oval cylinder', () => Shape.scaled(Shape.cylinder(1, 30), 1, 1, 0.5)],
])('on the top of a %s', (_, makeFloor) => {
  test.each([-5, 0, 5, 24])('round things roll on freely from x = %d', (x) => {
    for (const shape of [Shape.sphere(0.3), Shape.ellipsoid(0.3, 0.3, 0.5), Shape.cylinder(0.2, 0.3)]) {
      const world = makeWorld();
      world.body(makeFloor(), { motion: Motion.Static, position: [0, -1, 0], friction: 1 });
      const rotation = shape.kind === 'cylinder' ? turn([1, 0, 0], Math.PI / 2) : [0, 0, 0, 1];
      const rolling = { velocity: [1, 0, 0], angularVelocity: [0, 0, -1 / 0.3], friction: 1 };
      const body = world.body(shape, { ...UNDAMPED, ...rolling, position: [x, 0.3, 0], rotation });
      run(world, 5);
      expect(body.vx).toBeCloseTo(1, 2);
    }
  });
});
