// How the arguments of Shape.sdf reach the engine.
import { checkNumber, checkOptions, invalid } from '../arguments/check.js';
import { vectorField } from '../arguments/fields.js';
import type { Staging } from '../arguments/staging.js';
import { PhysicsError } from '../base/error.js';
import { formatNumber } from '../base/numbers.js';
import { doubles, floats, getU32, RETURNED, setF32, setU32, wasm } from '../module/heap.js';
import { ERROR, LIMITS, RESULT, SDF_DEF } from '../module/layout.generated.js';
import type { Result } from '../module/native.js';
import { failure, succeed } from '../module/result.js';
import type { SdfFunctionOptions, SdfOptions } from './shape-options.js';
import { stageMesh } from './surface-defs.js';

const { minSize, maxSize } = LIMITS;

const MESH_KEYS: ReadonlySet<keyof SdfOptions> = new Set(['cell']);
const FUNCTION_KEYS: ReadonlySet<keyof SdfFunctionOptions> = new Set(['min', 'max', 'cell']);

/** Throws for a refused argument. A cell that is over its range is too coarse for a wall, and the range says what holds it. */
function explained(call: string, result: Result): Result {
  if (result !== RESULT.invalidArgument) return result;
  const error = wasm.cn_last_error() >>> 0;
  const numberAt = (at: number): number => doubles(error + at + 8)[(error + at) / 8] as number;
  const enough = numberAt(ERROR.max);
  if (!(numberAt(ERROR.value) > enough)) throw failure(call, result);
  const cell = Number((0.99 * enough).toPrecision(3));
  const finest = numberAt(ERROR.min);
  const thinnest = formatNumber(Number((2.03 * finest).toPrecision(3)));
  const advice =
    cell >= finest
      ? `these cells; it needs cell: ${formatNumber(cell)}`
      : `any cell that a shape of this size can have; make it ${thinnest} thick, or bake smaller pieces`;
  throw new PhysicsError('INVALID_ARGUMENT', `${call}: a wall is too thin for ${advice}`);
}

export function bakeMesh(
  staging: Staging,
  vertices: ArrayLike<number>,
  indices: ArrayLike<number> | null,
  options: SdfOptions,
): Result {
  const { call } = staging;
  checkOptions(call, options, MESH_KEYS);
  const { cell } = options;
  const size = cell === undefined ? 0 : checkNumber(`${call}: cell`, cell, minSize, maxSize);
  return explained(call, wasm.cn_shape_sdf(stageMesh(staging, vertices, indices, {}), size, RETURNED));
}

export function bakeFunction(
  staging: Staging,
  distance: (x: number, y: number, z: number) => number,
  options: SdfFunctionOptions,
): Result {
  const { call } = staging;
  checkOptions(call, options, FUNCTION_KEYS);
  const def = staging.structs(SDF_DEF.size);
  vectorField(SDF_DEF.min, maxSize)(def, options.min, `${call}: min`);
  vectorField(SDF_DEF.max, maxSize)(def, options.max, `${call}: max`);
  const cell = Math.fround(checkNumber(`${call}: cell`, options.cell, minSize, maxSize));
  setF32(def + SDF_DEF.cell, cell);
  succeed(call, wasm.cn_sdf_counts(def, RETURNED));
  const [nx, ny, nz] = [getU32(RETURNED), getU32(RETURNED + 4), getU32(RETURNED + 8)];
  const [x0 = 0, y0 = 0, z0 = 0] = floats(def + SDF_DEF.size).subarray(
    (def + SDF_DEF.min) / 4,
    (def + SDF_DEF.min) / 4 + 3,
  );

  // The function may call the engine, whose memory may then move.
  const samples = new Float32Array(nx * ny * nz);
  for (let i = 0; i < samples.length; i++) {
    const x = x0 + cell * (i % nx);
    const y = y0 + cell * (Math.floor(i / nx) % ny);
    const z = z0 + cell * Math.floor(i / (nx * ny));
    const value = distance(x, y, z);
    if (typeof value !== 'number' || Number.isNaN(value)) {
      throw invalid(`${call}: distance(${[x, y, z].map(formatNumber).join(', ')})`, 'a number', value);
    }
    samples[i] = Math.max(-maxSize, Math.min(value, maxSize));
  }
  setU32(def + SDF_DEF.distances, staging.coordinates('distances', samples, samples.length));
  return explained(call, wasm.cn_shape_sdf_samples(def, RETURNED));
}
