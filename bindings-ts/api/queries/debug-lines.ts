import { type Field, type Fields, flagField, positionField, writeOptions } from '../arguments/fields.js';
import { floats, getU32, RETURNED, setU8, wasm, withBlock, words } from '../module/heap.js';
import { DEBUG_OPTIONS } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import type { WorldHandle } from '../world/world-handle.js';
import type { DebugLines, DebugOptions } from './query-types.js';

/** Of a line, in each of the two arrays. */
const LINE_BYTES = 24;

const FIELDS: ReadonlyMap<string, Field> = new Map(
  Object.entries({
    shapes: flagField(DEBUG_OPTIONS.shapes),
    contacts: flagField(DEBUG_OPTIONS.contacts),
    bounds: flagField(DEBUG_OPTIONS.bounds),
    constraints: flagField(DEBUG_OPTIONS.joints),
    parts: flagField(DEBUG_OPTIONS.parts),
    origin: positionField(DEBUG_OPTIONS.origin),
  } satisfies Fields<DebugOptions>),
);

function copy(at: Pointer, bytes: number): Float32Array {
  return floats(at + bytes).slice(at >>> 2, (at + bytes) >>> 2);
}

export function debugLines(owner: WorldHandle, options: DebugOptions): DebugLines {
  return withBlock('debugLines', DEBUG_OPTIONS.size, (def) => {
    words(def + DEBUG_OPTIONS.size).fill(0, def >>> 2, (def + DEBUG_OPTIONS.size) >>> 2);
    setU8(def + DEBUG_OPTIONS.shapes, 1);
    writeOptions('debugLines', def, FIELDS, options);
    succeed('debugLines', wasm.cn_world_debug_lines(owner.pointer(), def, 0, 0, 0, RETURNED));
    const count = getU32(RETURNED);
    const bytes = count * LINE_BYTES;
    return withBlock('debugLines', 2 * bytes, (block) => {
      wasm.cn_world_debug_lines(owner.pointer(), def, block, block + bytes, count, RETURNED);
      return { vertices: copy(block, bytes), colors: copy(block + bytes, bytes) };
    });
  });
}
