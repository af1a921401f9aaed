// Regular stacks of unit boxes on open ground. Nothing in them is random.
import { UPRIGHT } from './scene.js';

/** @import { Scene, Vector } from './scene.js' */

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
  /** @type {Vector[]} */
  const positions = [];
  for (let row = 0; row < rows; row++) {
    const count = rows - row;
    for (let i = 0; i < count; i++) positions.push([i - (count - 1) / 2, row + 0.5, 0]);
  }
  return stack(positions, rows, 'drift');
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
  return stack(positions, layers, 'sink');
}

/**
 * @param {Vector[]} positions
 * @param {number} height
 * @param {'drift' | 'sink'} kind
 * @returns {Scene}
 */
function stack(positions, height, kind) {
  // Wide enough to catch the stack if it falls over.
  const reach = 2 * height + 20;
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
