// Checks a query's filter and writes it into the module's memory.
import { checkFlag, checkOptions, invalid, isMask, isRecord } from '../arguments/check.js';
import { reserve, setU8, setU32, wasm, words } from '../module/heap.js';
import { QUERY_FILTER } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { WorldHandle } from '../world/world-handle.js';

const KEYS: ReadonlySet<string> = new Set(['mask', 'ignore', 'sensors']);
const FILTER: Pointer = reserve('import', QUERY_FILTER.size);
const NOBODY: readonly number[] = [];

// Room for the longest list of ignored bodies so far.
let ignored: Pointer = 0;
let room = 0;

function write(call: string, mask: number, sensors: number, ids: readonly number[]): Pointer {
  if (ids.length > room) {
    const block = reserve(call, 8 * ids.length);
    wasm.free(ignored);
    ignored = block;
    room = 2 * ids.length;
  }
  if (ids.length > 0) words(ignored + 4 * ids.length).set(ids, ignored >>> 2);
  setU32(FILTER + QUERY_FILTER.ignore, ignored);
  setU32(FILTER + QUERY_FILTER.ignoreCount, ids.length);
  setU32(FILTER + QUERY_FILTER.mask, mask);
  setU8(FILTER + QUERY_FILTER.sensors, sensors);
  return FILTER;
}

function stageOptions(owner: WorldHandle, call: string, filter: unknown): Pointer {
  if (!isRecord(filter)) throw invalid(`${call}: filter`, 'a 32-bit layer mask or { mask, ignore, sensors }', filter);
  checkOptions(call, filter, KEYS);
  const { mask = -1, ignore = NOBODY, sensors = false } = filter;
  if (!isMask(mask)) throw invalid(`${call}: mask`, 'a 32-bit integer', mask);
  if (!Array.isArray(ignore)) throw invalid(`${call}: ignore`, 'an array of bodies', ignore);
  const ids = Array.from(ignore, (body, index) => owner.bodyId(`${call}: ignore[${index}]`, body));
  return write(call, mask, checkFlag(`${call}: sensors`, sensors), ids);
}

/**
 * A cn_QueryFilter to pass to the next call. A getter on the caller's objects could make a query of its own, so read
 * every other object before this, and stage plain numbers after it.
 */
export function stageFilter(owner: WorldHandle, call: string, filter: unknown): Pointer {
  if (filter === undefined) return 0;
  return isMask(filter) ? write(call, filter, 0, NOBODY) : stageOptions(owner, call, filter);
}
