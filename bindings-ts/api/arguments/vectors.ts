// Checks vectors and rotations, loose or packed, and writes them into the module's memory.

import { PhysicsError } from '../base/error.js';
import { doubles, floats, reserve, setF32 } from '../module/heap.js';
import { LIMITS } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { checkFinite, checkXyz, invalid, isList } from './check.js';

interface Components {
  readonly x?: unknown;
  readonly y?: unknown;
  readonly z?: unknown;
  readonly w?: unknown;
}

/** Calls `write` with the components of an array, a typed array or an object. An error puts `lead` before those forms. */
export function unpack(
  at: Pointer,
  name: string,
  value: unknown,
  count: 3 | 4,
  write: (at: Pointer, x: unknown, y: unknown, z: unknown, w: unknown) => void,
  lead = '',
): void {
  if (isList(value) && value.length === count) {
    write(at, value[0], value[1], value[2], count === 4 ? value[3] : undefined);
  } else if (typeof value === 'object' && value !== null && 'x' in value) {
    const { x, y, z, w } = value as Components;
    write(at, x, y, z, w);
  } else {
    throw invalid(name, lead + (count === 3 ? '[x, y, z] or { x, y, z }' : '[x, y, z, w] or { x, y, z, w }'), value);
  }
}

export function writeVector(at: Pointer, prefix: string, x: unknown, y: unknown, z: unknown, limit: number): void {
  checkXyz(prefix, x, y, z, limit);
  const memory = floats(at + 12);
  const index = at >>> 2;
  memory[index] = x as number;
  memory[index + 1] = y as number;
  memory[index + 2] = z as number;
}

export function writePosition(at: Pointer, prefix: string, x: unknown, y: unknown, z: unknown): void {
  checkXyz(prefix, x, y, z, LIMITS.maxCoordinate);
  const memory = doubles(at + 24);
  const index = at >>> 3;
  memory[index] = x as number;
  memory[index + 1] = y as number;
  memory[index + 2] = z as number;
}

/** Zero stays zero. Any other is scaled, as a rotation is, if single precision might not square it. */
export function writeDirection(at: Pointer, prefix: string, x: unknown, y: unknown, z: unknown): void {
  const parts = [checkFinite(`${prefix}x`, x), checkFinite(`${prefix}y`, y), checkFinite(`${prefix}z`, z)];
  const largest = Math.max(...parts.map(Math.abs));
  const divisor = largest === 0 || (largest > 1e-3 && largest < 1e3) ? 1 : largest;
  for (const [axis, part] of parts.entries()) setF32(at + 4 * axis, part / divisor);
}

function checkRotation(prefix: string, x: unknown, y: unknown, z: unknown, w: unknown): void {
  if (!(Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z) && Number.isFinite(w))) {
    checkFinite(`${prefix}x`, x);
    checkFinite(`${prefix}y`, y);
    checkFinite(`${prefix}z`, z);
    checkFinite(`${prefix}w`, w);
  }
  if (x === 0 && y === 0 && z === 0 && w === 0) {
    throw new PhysicsError('INVALID_ARGUMENT', `${prefix}x, y, z and w must not all be 0; no rotation is 0, 0, 0, 1`);
  }
}

export function writeRotation(at: Pointer, prefix: string, x: unknown, y: unknown, z: unknown, w: unknown): void {
  checkRotation(prefix, x, y, z, w);
  // The engine normalises. Only a length that single precision might not square is scaled here, so that an ordinary
  // rotation gives the same bits as it does through the C API.
  const largest = Math.max(Math.abs(x as number), Math.abs(y as number), Math.abs(z as number), Math.abs(w as number));
  const divisor = largest > 1e-3 && largest < 1e3 ? 1 : largest;
  const memory = floats(at + 16);
  const index = at >>> 2;
  memory[index] = (x as number) / divisor;
  memory[index + 1] = (y as number) / divisor;
  memory[index + 2] = (z as number) / divisor;
  memory[index + 3] = (w as number) / divisor;
}

const POSITION: Pointer = reserve('import', 24);
const ROTATION: Pointer = reserve('import', 16);

/** A cn_Position to pass to the next call. */
export function stagePosition(prefix: string, x: unknown, y: unknown, z: unknown): Pointer {
  writePosition(POSITION, prefix, x, y, z);
  return POSITION;
}

/** A cn_Quat to pass to the next call. */
export function stageRotation(prefix: string, x: unknown, y: unknown, z: unknown, w: unknown): Pointer {
  writeRotation(ROTATION, prefix, x, y, z, w);
  return ROTATION;
}
