// Regular stacks of unit boxes on open ground. Nothing in them is random.
import { UPRIGHT } from './scene.js';

/** @import { Scene, Vector } from './scene.js' */

const SMALL_PYRAMID_ROWS = 10;
const PILE_GAP = 0.05;
const PILE_DROP = 2;
const PILE_HEIGHT_OVER_WIDTH = 1.25;

/**
 * A wall one box deep, with the number of rows that comes nearest to `size` boxes.
 * @param {number} size
 * @returns {Scene}
 */
export function pyramid(size) {
  // size = rows (rows + 1) / 2
  const rows = Math.round((Math.sqrt(8 * size + 1) - 1) / 2);
  return stack(wall(rows, 0, 0), 2 * rows, 'drift');
}

/**
 * A square field of separate pyramids of ten rows, with about `size` boxes in all.
 * @param {number} size
 * @returns {Scene}
 */
export function pyramids(size) {
  const count = Math.max(1, Math.round(size / wall(SMALL_PYRAMID_ROWS, 0, 0).length));
  const side = Math.ceil(Math.sqrt(count));
  const pitch = SMALL_PYRAMID_ROWS + 2;
  /** @param {number} cell */
  const centre = (cell) => (cell - (side - 1) / 2) * pitch;
  const walls = Array.from({ length: count }, (_, i) =>
    wall(SMALL_PYRAMID_ROWS, centre(i % side), centre(Math.floor(i / side))),
  );
  return { ...stack(walls.flat(), (side * pitch) / 2, 'drift'), steps: 100 };
}

/**
 * @param {number} rows
 * @param {number} x
 * @param {number} z
 */
function wall(rows, x, z) {
  /** @type {Vector[]} */
  const positions = [];
  for (let row = 0; row < rows; row++) {
    const count = rows - row;
    for (let i = 0; i < count; i++) positions.push([x + i - (count - 1) / 2, row + 0.5, z]);
  }
  return positions;
}

/**
 * A dropped block of separate columns, with the proportions of 20 × 25 × 20 and about `size` boxes.
 * @param {number} size
 * @returns {Scene}
 */
export function pile(size) {
  const side = Math.round(Math.cbrt(size / PILE_HEIGHT_OVER_WIDTH));
  const layers = Math.round(size / side ** 2);
  const pitch = 1 + PILE_GAP;
  const middle = (side - 1) / 2;
  /** @type {Vector[]} */
  const positions = [];
  for (let y = 0; y < layers; y++) {
    for (let z = 0; z < side; z++) {
      for (let x = 0; x < side; x++) {
        positions.push([(x - middle) * pitch, PILE_DROP + 0.5 + y * pitch, (z - middle) * pitch]);
      }
    }
  }
  return stack(positions, 2 * layers, 'sink');
}

/**
 * @param {Vector[]} positions
 * @param {number} spread How far from the middle the boxes could lie if they fell over.
 * @param {'drift' | 'sink'} kind
 * @returns {Scene}
 */
function stack(positions, spread, kind) {
  const reach = spread + 20;
  return {
    shapes: [
      { kind: 'box', half: [0.5, 0.5, 0.5] },
      { kind: 'box', half: [reach, 1, reach] },
    ],
    statics: [{ shape: 1, position: [0, -1, 0], rotation: UPRIGHT }],
    bodies: positions.map((position) => ({ shape: 0, position, rotation: UPRIGHT })),
    steps: 200,
    readsPoses: false,
    quality: { kind },
  };
}
