// Pairs of jobs that show what distance fields cost.
import { Motion, Shape } from 'cairn-physics';
import { TIME_STEP } from '../scenes/scene.js';

/** @import { Job } from './jobs.js' */

const STATIC = { motion: Motion.Static };

/** @type {(radius: number, tube: number, a: number, b: number, height: number) => number} */
const fromRing = (radius, tube, a, b, height) => Math.hypot(Math.hypot(a, b) - radius, height) - tube;

/** @type {(x: number, y: number, z: number) => number} */
function fromMug(x, y, z) {
  const around = Math.hypot(x + 0.2, z);
  const outside = Math.min(Math.max(around - 0.5, Math.abs(y) - 0.5), fromRing(0.22, 0.05, x - 0.45, y, z));
  return Math.max(outside, -Math.max(around - 0.42, -0.42 - y));
}

/** @type {(distance: (x: number, y: number, z: number) => number) => Shape} */
const finely = (distance) => Shape.sdf(distance, { min: [-0.8, -0.6, -0.8], max: [0.8, 0.6, 0.8], cell: 0.02 });

/** Their triangles stand for an artist's meshes. Five hulls fit the table exactly. */
const MODELS = {
  rings: finely((x, y, z) => fromRing(0.5, 0.15, x, z, y)),
  mugs: finely(fromMug),
  tables: Shape.compound([
    { shape: Shape.box(0.6, 0.03, 0.3), position: [0, 0.27, 0] },
    ...[-0.51, 0.51].flatMap((x) =>
      [-0.21, 0.21].map((z) => ({
        shape: Shape.box(0.03, 0.28, 0.03),
        position: /** @type {const} */ ([x, -0.02, z]),
      })),
    ),
  ]),
};

/** @type {(shape: Shape) => Job} */
const pile = (shape) => (world) => {
  world.body(Shape.plane(), STATIC);
  for (const side of [-3.3, 3.3]) {
    world.body(Shape.box(0.5, 10, 4), { ...STATIC, position: [side, 5, 0] });
    world.body(Shape.box(4, 10, 0.5), { ...STATIC, position: [0, 5, side] });
  }
  for (let i = 0; i < 100; i++) {
    world.body(shape, {
      position: [1.7 * ((i % 3) - 1), 1.2 + 1.5 * Math.floor(i / 9), 1.7 * ((Math.floor(i / 3) % 3) - 1)],
      rotation: [Math.sin(i), Math.cos(3 * i), Math.sin(7 * i), 1],
      friction: 0.5,
    });
  }
  return () => {
    for (let i = 0; i < 240; i++) world.step(TIME_STEP);
  };
};

/** @type {(half: number) => Job} */
const digging = (half) => (world) => {
  const level = Shape.sdf((_, y) => y, { min: [-half, -4, -half], max: [half, 1, half], cell: 0.25 });
  const ground = world.body(level, STATIC);
  const spade = Shape.sphere(0.6);
  return () => {
    for (let i = 0; i < 50; i++) ground.setShape(ground.shape.carved(spade, [(i % 7) - 3, 0, Math.floor(i / 7) - 3]));
  };
};

/** @type {Record<string, [Job, Job]>} */
export const FIELDS = {
  ...Object.fromEntries(
    Object.entries(MODELS).map(([name, model]) => {
      const { vertices, indices } = model.triangles();
      return [
        `Four seconds of 100 ${name} in a pile, decomposed and as distance fields`,
        [pile(Shape.decompose(vertices, indices)), pile(Shape.sdf(vertices, indices))],
      ];
    }),
  ),
  'Fifty holes dug in a distance field, and in one 16 times as large': [digging(8), digging(32)],
};
