// Edits, whose cost must not follow the size of the shape.
import { Motion, Shape } from 'cairn-physics';

/** @import { Job } from './jobs.js' */

const CUBE = Shape.box(0.5, 0.5, 0.5);

/**
 * A thousand edits at scattered places, each given to a body.
 * @param {(side: number) => Shape} make
 * @param {(shape: Shape, x: number, z: number, count: number) => Shape} edit
 * @returns {Job} Its size is the side of the shape.
 */
function editing(make, edit) {
  return (world, side) => {
    const first = make(side);
    const body = world.body(first, { motion: Motion.Static });
    first.release();
    const change = (/** @type {number} */ i) => {
      const shape = edit(body.shape, (i * 37) % side, (i * 101 + Math.floor(i / side)) % side, i);
      body.setShape(shape);
      shape.release();
    };
    // The first edit of a compound indexes it.
    change(0);
    return () => {
      for (let i = 1; i <= 1000; i++) change(i);
    };
  };
}

/** @type {Record<string, [Job, number]>} Each with its smaller side. */
export const EDITS = {
  'Setting one height of a field of 256²': [
    editing(
      (side) => Shape.heightField(new Float32Array((side + 1) ** 2), side + 1, [0, 0, 0], [1, 1, 1]),
      (shape, x, z) => shape.withHeights(x, z, 1, [1]),
    ),
    256,
  ],
  'Emptying one voxel of 128 × 32 × 128': [
    editing(
      (side) => Shape.voxels(new Uint8Array(side * 32 * side).fill(1), [side, 32, side], 1),
      (shape, x, z, count) => shape.withVoxels([x, count % 32, z, 0]),
    ),
    128,
  ],
  'Replacing one child of 32²': [
    editing(
      (side) =>
        Shape.compound(
          Array.from({ length: side * side }, (_, i) => ({
            shape: CUBE,
            position: [i % side, 0, Math.floor(i / side)],
          })),
        ),
      (shape, x, z, count) => shape.withChildren({ add: [{ shape: CUBE, position: [x, 1, z] }], remove: [count] }),
    ),
    32,
  ],
};
