// Moves saved data between the caller's arrays and the module's memory.
import { invalid, isArrayBuffer, typedArrayName } from '../arguments/check.js';
import { PhysicsError } from '../base/error.js';
import { bytes, getU32, reserve, setU32, wasm, withBlock } from '../module/heap.js';
import { BUFFER } from '../module/layout.generated.js';
import type { Pointer, Result } from '../module/native.js';
import { succeed } from '../module/result.js';

// The most room that stays reserved when no world is being saved.
const IDLE_CAPACITY = 2 ** 20;

/** The cn_Buffer that the engine writes saved data to. Take the data at once. */
export const OUTPUT: Pointer = reserve('import', BUFFER.size);
bytes(OUTPUT + BUFFER.size).fill(0, OUTPUT, OUTPUT + BUFFER.size);

// A view of just the right length would be garbage, so OUTPUT is copied through lasting views of equal parts.
const PART = 4096;
const parts: Uint8Array[] = [];

export function outputSize(): number {
  return getU32(OUTPUT + BUFFER.sizeMember);
}

/** Copies the bytes of OUTPUT from `from` up to `to` to the same place in `into`, without garbage. */
export function copyOutput(into: Uint8Array, from: number, to: number): void {
  const start = getU32(OUTPUT + BUFFER.data);
  const memory = bytes(start + to);
  // The block may have moved, or growth may have emptied the views.
  if (parts.length > 0 && (parts[0] as Uint8Array).byteOffset !== start) parts.length = 0;
  for (let at = PART * parts.length; at + PART <= to; at += PART)
    parts.push(memory.subarray(start + at, start + at + PART));
  let done = from;
  for (; done < to && done % PART !== 0; done++) into[done] = memory[start + done] as number;
  for (; done + PART <= to; done += PART) into.set(parts[done / PART] as Uint8Array, done);
  for (; done < to; done++) into[done] = memory[start + done] as number;
}

/** Where OUTPUT has its bytes, after it has been made to say that it holds `size`. Zero if it has no room for them. */
export function claimOutput(size: number): Pointer {
  if (size > getU32(OUTPUT + BUFFER.capacity)) return 0;
  setU32(OUTPUT + BUFFER.sizeMember, size);
  return getU32(OUTPUT + BUFFER.data);
}

/** Gives back the room of OUTPUT, if it is large. */
export function trimOutput(): void {
  if (getU32(OUTPUT + BUFFER.capacity) <= IDLE_CAPACITY) return;
  wasm.cn_buffer_free(OUTPUT);
  parts.length = 0;
}

/** A copy of the file that a call has just written to OUTPUT. It throws if the call failed. */
export function takeFile(call: string, result: Result): Uint8Array<ArrayBuffer> {
  try {
    succeed(call, result);
    const start = getU32(OUTPUT + BUFFER.data);
    const end = start + outputSize();
    return bytes(end).slice(start, end);
  } finally {
    trimOutput();
  }
}

export function checkBytes(name: string, value: unknown): Uint8Array {
  if (typedArrayName(value) === 'Uint8Array') return value as Uint8Array;
  if (isArrayBuffer(value)) return value.byteLength === 0 ? new Uint8Array(0) : new Uint8Array(value);
  throw invalid(name, 'a Uint8Array or an ArrayBuffer', value);
}

export function copyIn(data: Uint8Array, start: Pointer): void {
  // An array whose buffer was transferred is empty, and cannot be copied.
  if (data.length > 0) bytes(start + data.length).set(data, start);
}

/** Lends `use` a copy of `data` in the module's memory. It may lie in OUTPUT, so `use` must not write there. */
export function withData<T>(
  call: string,
  data: Uint8Array,
  use: (start: Pointer, size: number) => T,
  fill = copyIn,
): T {
  const size = data.length;
  // Before the copy, since the module never gives memory back.
  if (size >= 2 ** 31) throw new PhysicsError('DATA_OVER_LIMIT', `${call}: the data must be under 2 GiB long`);
  const fillAndUse = (start: Pointer): T => {
    fill(data, start);
    return use(start, size);
  };
  // Room that is already there lets a world be restored when memory has run out.
  if (size < getU32(OUTPUT + BUFFER.capacity)) return fillAndUse(getU32(OUTPUT + BUFFER.data));
  return withBlock(call, size, fillAndUse);
}
