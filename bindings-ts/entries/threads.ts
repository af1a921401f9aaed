// '#native' for `cairn-physics/threads` in a browser: the pthread module, on web workers.
import type { Native } from '../api/module/native.ts';
import { compile } from '../loader/compile.ts';
import { unpackModule } from '../loader/embedded.ts';
import { GIB } from '../loader/memory.ts';
import type { ThreadStart } from '../loader/pthread.ts';
import { loadThreaded } from '../loader/threaded.ts';

const NOT_ISOLATED =
  'this page is not cross-origin isolated, so worlds run on one thread. Serve it with the headers ' +
  '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp".';

let workerUrl: string | undefined;

// The script comes from a blob, so a bundler has no file to find, and the app is not run again.
function startWorker(start: ThreadStart, fail: (reason: unknown) => void): void {
  workerUrl ??= URL.createObjectURL(new Blob([BUILD_WORKER_SOURCE], { type: 'text/javascript' }));
  const worker = new Worker(workerUrl, { name: 'cairn-physics' });
  worker.onerror = (event) => {
    event.preventDefault();
    worker.terminate();
    fail(event.message ?? 'a Content-Security-Policy must allow blob: in worker-src');
  };
  worker.postMessage(start);
}

export const native: Native = loadThreaded(compile(unpackModule(BUILD_WASM)), {
  cores: globalThis.navigator?.hardwareConcurrency || 1,
  maximumMemory: GIB,
  obstacle: globalThis.crossOriginIsolated ? undefined : NOT_ISOLATED,
  startWorker,
});
