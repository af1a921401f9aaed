import { checkFinite, checkOutput, invalid } from './arguments/check.js';
import { PhysicsError } from './base/error.js';
import type { Output } from './base/types.js';
import { wasm } from './module/heap.js';

/** As in three.js: `'XYZ'` turns about the body's x, then its new y, then its new z. */
export type EulerOrder = 'XYZ' | 'XZY' | 'YXZ' | 'YZX' | 'ZXY' | 'ZYX';

/** Maths that gives the same bits in every JavaScript engine, unlike `Math`, whose special cases it shares. */
export interface Exact {
  /** The sine of an angle of any size. */
  sin(angle: number): number;
  /** The cosine of an angle of any size. */
  cos(angle: number): number;
  /** The angle of the point (x, y), from -π to π. */
  atan2(y: number, x: number): number;
  /** e to the power of `x`. */
  exp(x: number): number;
  /** The natural logarithm. */
  log(x: number): number;
  /** `base` to the power of `exponent`. Use it in place of `**` too. */
  pow(base: number, exponent: number): number;
  /** A number from 0 up to 1 that depends only on two finite numbers, so there is no state to roll back. */
  random(seed: number, index: number): number;
  /** The rotation about an axis of any length but zero, as a new array. */
  quatFromAxisAngle(x: number, y: number, z: number, angle: number): [number, number, number, number];
  /** The rotation about an axis of any length but zero, written into `out`. */
  quatFromAxisAngle<Out extends Output>(x: number, y: number, z: number, angle: number, out: Out): Out;
  /** The rotation by angles about x, y and z, as a new array. The default order is `'XYZ'`. */
  quatFromEuler(x: number, y: number, z: number, order?: EulerOrder): [number, number, number, number];
  /** The rotation by angles about x, y and z, written into `out`. */
  quatFromEuler<Out extends Output>(x: number, y: number, z: number, order: EulerOrder, out: Out): Out;
}

// The products of the three turns differ only in the signs of the second terms of x, y, z and w.
const SIGNS: ReadonlyMap<string, readonly [number, number, number, number]> = new Map([
  ['XYZ', [1, -1, 1, -1]],
  ['XZY', [-1, -1, 1, 1]],
  ['YXZ', [1, -1, -1, 1]],
  ['YZX', [1, 1, -1, -1]],
  ['ZXY', [-1, 1, 1, -1]],
  ['ZYX', [-1, 1, -1, 1]],
]);

function anyNumber(name: string, value: unknown): number {
  if (typeof value === 'number') return value;
  throw invalid(name, 'a number', value);
}

function quatFromAxisAngle(x: number, y: number, z: number, angle: number, out: Output = []): Output {
  const largest = Math.max(
    Math.abs(checkFinite('exact.quatFromAxisAngle: x', x)),
    Math.abs(checkFinite('exact.quatFromAxisAngle: y', y)),
    Math.abs(checkFinite('exact.quatFromAxisAngle: z', z)),
  );
  if (largest === 0) {
    throw new PhysicsError('INVALID_ARGUMENT', 'exact.quatFromAxisAngle: x, y and z must not all be 0');
  }
  const half = checkFinite('exact.quatFromAxisAngle: angle', angle) / 2;
  checkOutput('exact.quatFromAxisAngle: out', out, 4);
  const ax = x / largest;
  const ay = y / largest;
  const az = z / largest;
  // Math.sqrt is exactly rounded, and Math.hypot is not.
  const scale = wasm.cn_exact_sin(half) / Math.sqrt(ax * ax + ay * ay + az * az);
  out[0] = ax * scale;
  out[1] = ay * scale;
  out[2] = az * scale;
  out[3] = wasm.cn_exact_cos(half);
  return out;
}

function quatFromEuler(x: number, y: number, z: number, order: EulerOrder = 'XYZ', out: Output = []): Output {
  const sx = wasm.cn_exact_sin(checkFinite('exact.quatFromEuler: x', x) / 2);
  const sy = wasm.cn_exact_sin(checkFinite('exact.quatFromEuler: y', y) / 2);
  const sz = wasm.cn_exact_sin(checkFinite('exact.quatFromEuler: z', z) / 2);
  const signs = SIGNS.get(order);
  if (!signs) throw invalid('exact.quatFromEuler: order', `one of ${[...SIGNS.keys()].join(', ')}`, order);
  checkOutput('exact.quatFromEuler: out', out, 4);
  const cx = wasm.cn_exact_cos(x / 2);
  const cy = wasm.cn_exact_cos(y / 2);
  const cz = wasm.cn_exact_cos(z / 2);
  out[0] = sx * cy * cz + signs[0] * cx * sy * sz;
  out[1] = cx * sy * cz + signs[1] * sx * cy * sz;
  out[2] = cx * cy * sz + signs[2] * sx * sy * cz;
  out[3] = cx * cy * cz + signs[3] * sx * sy * sz;
  return out;
}

/** Maths that gives the same bits in every JavaScript engine. Use it for whatever goes into a world. */
export const exact: Exact = Object.freeze<Exact>({
  sin: (angle) => wasm.cn_exact_sin(anyNumber('exact.sin: angle', angle)),
  cos: (angle) => wasm.cn_exact_cos(anyNumber('exact.cos: angle', angle)),
  atan2: (y, x) => wasm.cn_exact_atan2(anyNumber('exact.atan2: y', y), anyNumber('exact.atan2: x', x)),
  exp: (x) => wasm.cn_exact_exp(anyNumber('exact.exp: x', x)),
  log: (x) => wasm.cn_exact_log(anyNumber('exact.log: x', x)),
  pow: (base, exponent) =>
    wasm.cn_exact_pow(anyNumber('exact.pow: base', base), anyNumber('exact.pow: exponent', exponent)),
  random: (seed, index) =>
    wasm.cn_exact_random(checkFinite('exact.random: seed', seed), checkFinite('exact.random: index', index)),
  quatFromAxisAngle: quatFromAxisAngle as Exact['quatFromAxisAngle'],
  quatFromEuler: quatFromEuler as Exact['quatFromEuler'],
});
