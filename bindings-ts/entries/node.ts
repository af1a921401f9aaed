// '#native' for both entries in Node: the pthread module, on worker threads.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Native } from '../api/module/native.ts';
import { compile } from '../loader/compile.ts';
import { GIB } from '../loader/memory.ts';
import type { ThreadStart } from '../loader/pthread.ts';
import { loadThreaded } from '../loader/threaded.ts';

function startWorker(start: ThreadStart, fail: (reason: unknown) => void): void {
  // Without the app's arguments and environment, none of its preloads runs again.
  const worker = new Worker(BUILD_WORKER_SOURCE, { eval: true, workerData: start, execArgv: [], env: {} });
  worker.once('error', fail);
  worker.unref();
}

export const native: Native = loadThreaded(compile(Buffer.from(BUILD_WASM_BASE64, 'base64')), {
  cores: availableParallelism(),
  maximumMemory: 4 * GIB,
  startWorker,
});
