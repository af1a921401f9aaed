import { native } from '#native';
import { getU32, setU32, wasm } from './heap.js';
import { LIMITS } from './layout.generated.js';
import type { Pointer } from './native.js';

/** Turns the count of threads that was asked for into one that can run. */
export function settleThreads(count: Pointer): void {
  wasm.cn_workers_set_cores(native.cores);
  setU32(count, native.usableThreads(getU32(count) || Math.min(native.cores, LIMITS.maxThreads)));
}
