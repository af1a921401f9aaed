// The module's memory, by byte address.
import { native } from '#native';
import { shortestDecimal } from '../base/numbers.js';
import type { Bounds } from '../base/types.js';
import { AXIS_DEF, BODY_OPTIONS, BOUNDS, JOINT_OPTIONS, RESULT, STATS, WORLD_DEF } from './layout.generated.js';
import type { CairnExports, Pointer } from './native.js';
import { failure } from './result.js';

export const wasm: CairnExports = native.exports;

let u8 = new Uint8Array(0);
let u32 = new Uint32Array(0);
let f32 = new Float32Array(0);
let f64 = new Float64Array(0);

// Growth empties the views of a plain memory and leaves those of a shared one short. Either way they end too soon.
function renewViews(): void {
  const { buffer } = native.memory;
  u8 = new Uint8Array(buffer as ArrayBuffer);
  u32 = new Uint32Array(buffer as ArrayBuffer);
  f32 = new Float32Array(buffer as ArrayBuffer);
  f64 = new Float64Array(buffer as ArrayBuffer);
}

// Each of these views all memory up to at least `end`, and is good until the next call that can allocate.

export function bytes(end: Pointer): Uint8Array {
  if (end > u8.length) renewViews();
  return u8;
}

export function words(end: Pointer): Uint32Array {
  if (end > u8.length) renewViews();
  return u32;
}

export function floats(end: Pointer): Float32Array {
  if (end > u8.length) renewViews();
  return f32;
}

export function doubles(end: Pointer): Float64Array {
  if (end > u8.length) renewViews();
  return f64;
}

export function getU8(at: Pointer): number {
  return bytes(at + 1)[at] as number;
}

export function getU32(at: Pointer): number {
  return words(at + 4)[at >>> 2] as number;
}

export function getI32(at: Pointer): number {
  return getU32(at) | 0;
}

export function getF32(at: Pointer): number {
  return floats(at + 4)[at >>> 2] as number;
}

/** A float as the caller would have written it. Storing that gives the same bits. */
export function getDecimal(at: Pointer): number {
  return shortestDecimal(getF32(at));
}

export function getF64(at: Pointer): number {
  return doubles(at + 8)[at >>> 3] as number;
}

export function setU8(at: Pointer, value: number): void {
  bytes(at + 1)[at] = value;
}

export function setU32(at: Pointer, value: number): void {
  words(at + 4)[at >>> 2] = value;
}

export function setF32(at: Pointer, value: number): void {
  floats(at + 4)[at >>> 2] = value;
}

export function setF64(at: Pointer, value: number): void {
  doubles(at + 8)[at >>> 3] = value;
}

export function getBounds(at: Pointer): Bounds {
  const corner = (from: Pointer): Bounds['min'] => [getF64(from), getF64(from + 8), getF64(from + 16)];
  return { min: corner(at + BOUNDS.min), max: corner(at + BOUNDS.max) };
}

export function getHash(at: Pointer): string {
  return (
    getU32(at).toString(16).padStart(8, '0') +
    getU32(at + 4)
      .toString(16)
      .padStart(8, '0')
  );
}

/** Memory that is never given back. */
export function reserve(call: string, size: number): Pointer {
  // A size beyond 32 bits would wrap on its way in.
  const block = size < 2 ** 32 ? wasm.malloc(size) >>> 0 : 0;
  if (block === 0) throw failure(call, RESULT.outOfMemory);
  return block;
}

/** Lends `use` a block of its own, which is safe even if a getter on the caller's arguments calls the API again. */
export function withBlock<T>(call: string, size: number, use: (block: Pointer) => T): T {
  const block = reserve(call, size);
  try {
    return use(block);
  } finally {
    wasm.free(block);
  }
}

/** Where the engine writes a result that is read at once. */
export const RETURNED: Pointer = reserve(
  'import',
  Math.max(BODY_OPTIONS.size, BOUNDS.size, JOINT_OPTIONS.size, STATS.size, WORLD_DEF.size, AXIS_DEF.size),
);
