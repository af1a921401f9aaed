// Checks the caller's large arrays and copies them into the module's memory, for the length of one call.

import { bytes, floats, reserve, setF32, setU8, setU32, wasm, words } from '../module/heap.js';
import { LIMITS } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { checkInteger, checkNumber, invalid, isList, typedArrayName } from './check.js';

const { maxSize } = LIMITS;

// The typed arrays that can be copied whole and checked afterwards, since no bad element turns into a good one.
const NUMBERS = /^(Float|Int|Uint)/;
const INTEGERS = /^(Int|Uint)/;

function copiesWhole(list: ArrayLike<unknown>, length: number, kinds: RegExp): list is ArrayLike<number> {
  return kinds.test(typedArrayName(list) ?? '') && list.length === length;
}

// Each of these two gives how many values pass before the first that does not.

function countCoordinates(values: Float32Array): number {
  let i = 0;
  while (i < values.length && Math.abs(values[i] as number) <= maxSize) i++;
  return i;
}

function countIndices(values: Uint32Array, limit: number): number {
  let i = 0;
  while (i < values.length && (values[i] as number) < limit) i++;
  return i;
}

/** How many triples a flat array holds, which must be from `min` to `max`. */
export function countTriples(name: string, list: unknown, min: number, max: number, of: string): number {
  const count = isList(list) ? list.length / 3 : Number.NaN;
  if (Number.isInteger(count) && count >= min && count <= max) return count;
  throw invalid(name, `a flat array of three numbers for each of ${min} to ${max} ${of}`, list);
}

export function checkLength(name: string, list: unknown, length: number, each: string): ArrayLike<unknown> {
  if (isList(list) && list.length === length) return list;
  throw invalid(name, `an array of ${length}, one for each ${each}`, list);
}

/** The blocks of one call. The `name` of an array is what an error calls it. */
export class Staging {
  readonly call: string;
  readonly #blocks: Pointer[] = [];

  private constructor(call: string) {
    this.call = call;
  }

  static during<T>(call: string, use: (staging: Staging) => T): T {
    const staging = new Staging(call);
    try {
      return use(staging);
    } finally {
      for (const block of staging.#blocks) wasm.free(block);
    }
  }

  #take(size: number): Pointer {
    const block = reserve(this.call, size);
    this.#blocks.push(block);
    return block;
  }

  /** Room for structs, filled with zeros. */
  structs(size: number, count = 1): Pointer {
    const block = this.#take(size * count);
    const end = block + size * count;
    words(end).fill(0, block / 4, end / 4);
    return block;
  }

  /** Local coordinates, as floats. */
  coordinates(name: string, list: ArrayLike<unknown>, length: number): Pointer {
    const block = this.#take(4 * length);
    let i = 0;
    if (copiesWhole(list, length, NUMBERS)) {
      const copy = floats(block + 4 * length).subarray(block / 4, block / 4 + length);
      copy.set(list);
      i = countCoordinates(copy);
    }
    for (; i < length; i++) {
      const value = list[i];
      const valid = typeof value === 'number' && Math.abs(value) <= maxSize;
      setF32(block + 4 * i, valid ? value : checkNumber(`${this.call}: ${name}[${i}]`, value, -maxSize, maxSize));
    }
    return block;
  }

  /** Indices below `limit`, as 32-bit integers. They go to `room` if the caller has any. */
  indices(name: string, list: ArrayLike<unknown>, length: number, limit: number, room: Pointer = 0): Pointer {
    const block = room || this.#take(4 * length);
    let i = 0;
    if (copiesWhole(list, length, INTEGERS)) {
      const copy = words(block + 4 * length).subarray(block / 4, block / 4 + length);
      copy.set(list);
      i = countIndices(copy, limit);
    }
    for (; i < length; i++) {
      const value = list[i];
      const valid = typeof value === 'number' && value >>> 0 === value && value < limit;
      setU32(block + 4 * i, valid ? value : checkInteger(`${this.call}: ${name}[${i}]`, value, 0, limit - 1));
    }
    return block;
  }

  /** The same as 16-bit integers, for a `limit` that they can hold. */
  shortIndices(name: string, list: ArrayLike<unknown>, length: number, limit: number): Pointer {
    const block = this.indices(name, list, length, limit);
    const wide = words(block + 4 * length).subarray(block / 4, block / 4 + length);
    const narrow = new Uint16Array(wide.buffer, block, length);
    for (let i = 0; i < length; i++) narrow[i] = wide[i] as number;
    return block;
  }

  /** Integers from 0 to 255. */
  bytes(name: string, list: ArrayLike<unknown>, length: number): Pointer {
    const block = this.#take(length);
    if (copiesWhole(list, length, /^Uint8/)) bytes(block + length).set(list, block);
    else {
      for (let i = 0; i < length; i++) {
        const value = list[i];
        const valid = typeof value === 'number' && (value & 255) === value;
        setU8(block + i, valid ? value : checkInteger(`${this.call}: ${name}[${i}]`, value, 0, 255));
      }
    }
    return block;
  }

  /** A byte for each element: 1 if it is truthy. */
  flags(list: ArrayLike<unknown>, length: number): Pointer {
    const block = this.#take(length);
    for (let i = 0; i < length; i++) setU8(block + i, list[i] ? 1 : 0);
    return block;
  }
}
