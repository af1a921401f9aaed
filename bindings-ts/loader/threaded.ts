// Loads the pthread module on the thread that imports the package, and keeps count of its workers.
import type { Native, Pointer } from '../api/module/native.ts';
import { instantiate } from './instance.ts';
import { createMemory } from './memory.ts';
import { becomeMainThread, type PthreadExports, type ThreadStart } from './pthread.ts';

/** What differs between Node and a browser. */
export interface Host {
  cores: number;
  maximumMemory: number;
  /** Why there can be no workers here, if that is so. */
  obstacle?: string;
  /** Starts a worker that calls runThread. If it cannot, this throws, or calls `fail` once. */
  startWorker(start: ThreadStart, fail: (reason: unknown) => void): void;
}

// Emscripten's number for it.
const EAGAIN = 6;

// Taken now, so that a test's fake timers do not stall `ready`.
const later = setTimeout;

export function loadThreaded(module: WebAssembly.Module, host: Host): Native {
  const memory = createMemory(host.maximumMemory, true);
  let failed = 0;
  let warned = false;

  function warnOnce(message: string): void {
    if (!warned) console.warn(`cairn-physics: ${message}`);
    warned = true;
  }

  function fail(reason: unknown): void {
    failed++;
    warnOnce(`a worker could not start, so steps use fewer threads (${reason}).`);
  }

  function createThread(thread: Pointer, _attributes: Pointer, routine: number, argument: Pointer): number {
    // pthread_create does not check that it got memory for the thread.
    if (thread === 0) return EAGAIN;
    try {
      host.startWorker({ module, memory, thread, routine, argument }, fail);
    } catch (reason) {
      // Counted as started and failed: were it refused, every new world would try again and leak a stack.
      fail(reason);
    }
    return 0;
  }

  const exports: PthreadExports = instantiate(module, memory, {
    __pthread_create_js: createThread,
    _emscripten_init_main_thread_js: (thread: Pointer) => becomeMainThread(exports, thread),
    // No thread sends mail.
    _emscripten_thread_mailbox_await: () => {},
  });
  exports.__wasm_call_ctors();

  return {
    exports,
    memory,
    version: BUILD_VERSION,
    cores: host.cores,
    usableThreads(wanted: number): number {
      if (wanted === 1 || host.obstacle === undefined) return wanted;
      warnOnce(host.obstacle);
      return 1;
    },
    // A worker that has joined never returns to JavaScript to say so. The timer is also what keeps Node alive.
    async workersReady(): Promise<void> {
      while (exports.cn_workers_joined() + failed < exports.cn_workers_started()) {
        await new Promise((resolve) => later(resolve, 1));
      }
    },
  };
}
