// A net of ball joints. Nothing in it is random.
import { UPRIGHT } from './scene.js';

/** @import { BodyData, JointData, Scene } from './scene.js' */

const RADIUS = 0.4;

/**
 * A square of about `size` spheres 1 m apart, which hangs from its top row. Neighbours are joined half-way between them.
 * @param {number} size
 * @returns {Scene}
 */
export function jointGrid(size) {
  const side = Math.max(2, Math.round(Math.sqrt(size)));
  /** @type {BodyData[]} */
  const spheres = [];
  /** @type {JointData[]} */
  const joints = [];
  for (let a = 0; a < side * side; a++) {
    const [column, row] = [a % side, Math.floor(a / side)];
    const [x, y] = [column - (side - 1) / 2, side - row];
    spheres.push({ shape: 0, position: [x, y, 0], rotation: UPRIGHT });
    if (row > 0) joints.push({ a, b: a - side, point: [x, y + 0.5, 0] });
    if (column > 0) joints.push({ a, b: a - 1, point: [x - 0.5, y, 0] });
  }
  return {
    shapes: [{ kind: 'sphere', radius: RADIUS }],
    statics: spheres.slice(0, side),
    bodies: spheres.slice(side),
    joints,
    intangible: true,
    steps: 100,
    readsPoses: false,
    quality: { kind: 'gap' },
  };
}
