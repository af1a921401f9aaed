// Moves only those parts of a state that the engine reads or has written, so that its static bodies cost nothing.
import { copyIn, copyOutput } from '../files/saved-data.js';
import { bytes, getU32, RETURNED, wasm } from '../module/heap.js';
import { LIMITS, RESULT, SPAN } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';

/** Copies the world's spans of a state to its `room`, or without that from the output. False if there are none. */
export function copySpans(world: Pointer, state: Uint8Array, room?: Pointer): boolean {
  const first = wasm.cn_world_spans(world, RETURNED) >>> 0;
  const count = getU32(RETURNED);
  for (let span = first; span < first + count * SPAN.size; span += SPAN.size) {
    const start = getU32(span + SPAN.start);
    const end = getU32(span + SPAN.end);
    if (room === undefined) copyOutput(state, start, end);
    else copyIn(state.subarray(start, end), room + start);
  }
  return count > 0;
}

/** Copies in what a save over the state reads, and with `rest` what a rollback to it does. Failing that, it copies all. */
export function lendSpans(world: Pointer, state: Uint8Array, size: number, room: Pointer, rest: boolean): void {
  const memory = bytes(room + size);
  for (let at = 0; at < Math.min(size, LIMITS.stateHeadSize); at++) memory[room + at] = state[at] as number;
  for (let round = 0; round <= Number(rest); round++) {
    if (wasm.cn_world_find_spans(world, room, size, round) !== RESULT.ok) {
      copyIn(state.subarray(0, size), room);
      return;
    }
    copySpans(world, state, room);
  }
}
