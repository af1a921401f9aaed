/** @import { Vector } from './scene.js' */

/** @type {(a: ArrayLike<number>, b: ArrayLike<number>) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/**
 * v + 2 w (u × v) + 2 u × (u × v), for the quaternion (u, w).
 * @param {ArrayLike<number>} quaternion
 * @param {Vector} v
 */
export function rotate(quaternion, v) {
  const once = cross(quaternion, v);
  const twice = cross(quaternion, once);
  return /** @type {Vector} */ (v.map((value, axis) => value + 2 * (quaternion[3] * once[axis] + twice[axis])));
}

/**
 * Turns a column-major 4 × 4 matrix into a pose. Each row below is the quaternion times four times one of its
 * components; taking the largest component keeps the division well conditioned (Shepperd, 1978).
 * @param {Float32Array} m
 * @param {number} from
 * @param {Float64Array} out
 * @param {number} at
 */
export function matrixToPose(m, from, out, at) {
  const xx = m[from];
  const yy = m[from + 5];
  const zz = m[from + 10];
  const xy = m[from + 1] + m[from + 4];
  const xz = m[from + 2] + m[from + 8];
  const yz = m[from + 6] + m[from + 9];
  const wx = m[from + 6] - m[from + 9];
  const wy = m[from + 8] - m[from + 2];
  const wz = m[from + 1] - m[from + 4];
  if (xx + yy + zz > 0) writeUnit(out, at + 3, wx, wy, wz, 1 + xx + yy + zz);
  else if (xx >= yy && xx >= zz) writeUnit(out, at + 3, 1 + xx - yy - zz, xy, xz, wx);
  else if (yy >= zz) writeUnit(out, at + 3, xy, 1 - xx + yy - zz, yz, wy);
  else writeUnit(out, at + 3, xz, yz, 1 - xx - yy + zz, wz);
  for (let k = 0; k < 3; k++) out[at + k] = m[from + 12 + k];
}

/** @type {(out: Float64Array, at: number, x: number, y: number, z: number, w: number) => void} */
function writeUnit(out, at, x, y, z, w) {
  const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
  out[at] = x * scale;
  out[at + 1] = y * scale;
  out[at + 2] = z * scale;
  out[at + 3] = w * scale;
}

/** @type {<V extends number[]>(v: V) => V} */
export function unit(v) {
  const length = Math.sqrt(v.reduce((sum, x) => sum + x * x, 0));
  return /** @type {typeof v} */ (v.map((x) => x / length));
}
