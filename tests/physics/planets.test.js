// Small bodies on large round shapes, and those on flat ones.
import { Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, expectNear, G, makeSpace, makeWorld, run, seededRandom, spin, UNDAMPED } from '../api/fixture.js';
import { length, scale } from '../api/maths.js';
import { range, STATIC } from './levels.js';

// Each has the share of a position's y that gravity acts on: none for those with an axis.
const PLANETS = [
  ['sphere', (radius) => Shape.sphere(radius), 1],
  ['dynamic sphere', (radius) => Shape.sphere(radius), 1, { mass: 1e9 }],
  ['capsule', (radius) => Shape.capsule(30 + radius, radius), 0],
  ['cylinder', (radius) => Shape.cylinder(30 + radius, radius), 0],
];
const BOXES = [Shape.box(0.5, 0.5, 0.5), Shape.box(1, 0.1, 0.5), Shape.box(0.1, 0.1, 0.1)];

describe.each(Object.keys(Solver))('with Solver.%s', (name) => {
  const solver = Solver[name];

  describe.each(PLANETS)('on a %s', (_name, make, polar, options = STATIC) => {
    test.each([5, 15, 50, 500, 5000])('of radius %d, boxes come to rest on a face', (radius) => {
      const random = seededRandom(radius);
      const world = makeSpace({ solver });
      world.setLayersCollide(1, 1, false);
      world.body(make(radius), { ...options, friction: 0.6 });
      const boxes = range(9).map((i) =>
        world.body(BOXES[i % 3], {
          position: [(radius + 1.5) * Math.cos(i), 0, (radius + 1.5) * Math.sin(i)],
          rotation: range(4).map(() => random() - 0.5),
          mass: 1,
          friction: 0.6,
          layer: 1,
        }),
      );
      const outward = (box) => [box.x, polar * box.y, box.z];
      const pull = () => {
        for (const box of boxes) box.applyForce(...scale(outward(box), -G / length(outward(box))));
      };
      run(world, 10, pull);
      let fastest = 0;
      run(world, 2, () => {
        pull();
        fastest = Math.max(fastest, ...boxes.map((box) => length(spin(box))));
      });
      expect(fastest).toBeLessThan(0.02);
      for (const box of boxes) {
        const height = length(outward(box)) - radius;
        expect(Math.min(...[0.1, 0.5, 1].map((half) => Math.abs(height - half)))).toBeLessThan(0.01);
      }
    });
  });

  test.each([0.3, 0.45, 1, 2, 10])(
    'a cube balances on a ball of radius %d only if that is over half its side',
    (radius) => {
      const world = makeWorld({ solver });
      world.body(Shape.sphere(radius), { ...STATIC, position: [0, -radius, 0], friction: 1 });
      const cube = world.body(BOXES[0], { position: [0.01, 0.5, 0], friction: 1 });
      run(world, 10);
      expect(cube.y > 0.49).toBe(radius > 0.5);
    },
  );

  test.each([0.5, 5, 50])('a ball of radius %d rolls freely on flat ground', (radius) => {
    const world = makeWorld({ solver });
    addGround(world, { friction: 1 });
    const motion = { velocity: [2, 0, 0], angularVelocity: [0, 0, -2 / radius] };
    const ball = world.body(Shape.sphere(radius), { ...UNDAMPED, ...motion, position: [0, radius, 0], friction: 1 });
    run(world, 5);
    expectNear([ball.vx, ball.y], [2, radius], 0.002);
  });
});
