// What the tests of the coupled solver share.
import { Shape, Solver } from 'cairn-physics';
import { addGround, makeWorld, seededRandom } from '../api/fixture.js';
import { range, STATIC } from './levels.js';

/** A world with the coupled solver, in which nothing sleeps. */
export const makeCoupled = (options) => makeWorld({ solver: Solver.Coupled, sleeping: false, ...options });

export function makeGrounded(groundOptions, options) {
  const world = makeCoupled(options);
  return { world, ground: addGround(world, groundOptions) };
}

/** How many islands each solver took: soft, then coupled. */
export function islandsTaken(world) {
  const { softIslands, coupledIslands } = world.stats();
  return [softIslands, coupledIslands];
}

/** Drops bodies of about 10 cm, in layers of nine, into a pen on the ground. */
export function pour(world, shapes, count, seed, options) {
  const random = seededRandom(seed);
  for (const side of [-0.3, 0.3]) {
    world.body(Shape.box(0.05, 1, 0.4), { ...STATIC, position: [side, 0.9, 0] });
    world.body(Shape.box(0.4, 1, 0.05), { ...STATIC, position: [0, 0.9, side] });
  }
  return range(count).map((i) =>
    world.body(shapes[i % shapes.length], {
      position: [((i % 3) - 1) * 0.16, 0.15 + Math.floor(i / 9) * 0.17, ((Math.floor(i / 3) % 3) - 1) * 0.16],
      rotation: range(4).map(() => random() - 0.5),
      friction: 0.5,
      ...options,
    }),
  );
}
