// Gives an instance of the pthread module a thread's identity. The names and offsets are those of Emscripten 4.0.9.
import type { Flag, Pointer } from '../api/module/native.ts';
import { instantiate, type ModuleExports } from './instance.ts';

export interface PthreadExports extends ModuleExports {
  __indirect_function_table: WebAssembly.Table;
  _emscripten_thread_init(
    thread: Pointer,
    isMain: Flag,
    isRuntime: Flag,
    canBlock: Flag,
    defaultStackSize: number,
    profile: Flag,
  ): void;
  _emscripten_tls_init(): Pointer;
  _emscripten_stack_restore(top: Pointer): void;
  emscripten_stack_set_limits(top: Pointer, bottom: Pointer): void;
}

/** All that a worker needs to become a thread that pthread_create has laid out. */
export interface ThreadStart {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  thread: Pointer;
  routine: number;
  argument: Pointer;
}

// Where `struct pthread` keeps the top of its stack.
const STACK_FIELD = 52;

/** The thread that imported the package. It may not block, wherever it runs. */
export function becomeMainThread(exports: PthreadExports, thread: Pointer): void {
  exports._emscripten_thread_init(thread, 1, 1, 0, BUILD_STACK_SIZE, 0);
  exports._emscripten_tls_init();
}

/** Runs a worker's routine, which never returns. */
export function runThread({ module, memory, thread, routine, argument }: ThreadStart): void {
  const exports = instantiate<PthreadExports>(module, memory);
  // Until this is done the instance is on the main thread's stack, so it comes before any other call.
  const top = new DataView(memory.buffer).getUint32((thread >>> 0) + STACK_FIELD, true);
  exports.emscripten_stack_set_limits(top, top - BUILD_STACK_SIZE);
  exports._emscripten_stack_restore(top);
  exports._emscripten_thread_init(thread, 0, 0, 1, 0, 0);
  exports._emscripten_tls_init();
  exports.__indirect_function_table.get(routine)(argument);
}
