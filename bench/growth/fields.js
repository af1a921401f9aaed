// Pairs of jobs that show what distance fields cost.
import { Motion, Shape } from 'cairn-physics';
import { TIME_STEP } from '../scenes/scene.js';

/** @import { Job } from './jobs.js' */

const STATIC = { motion: Motion.Static };
const RING = Shape.sdf((x, y, z) => Math.hypot(Math.hypot(x, z) - 0.5, y) - 0.15, {
  min: [-0.7, -0.2, -0.7],
  max: [0.7, 0.2, 0.7],
  cell: 0.03,
});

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

const { vertices, indices } = RING.triangles();

/** @type {Record<string, [Job, Job]>} */
export const FIELDS = {
  'Four seconds of 100 rings as 32 hulls, and as distance fields in a pile': [
    pile(Shape.decompose(vertices, indices)),
    pile(RING),
  ],
  'Fifty holes dug in a distance field, and in one 16 times as large': [digging(8), digging(32)],
};
