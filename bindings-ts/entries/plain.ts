// '#native' for `cairn-physics` in a browser: the plain module, on one thread.
import type { Native } from '../api/module/native.ts';
import { compile } from '../loader/compile.ts';
import { unpackModule } from '../loader/embedded.ts';
import { instantiate } from '../loader/instance.ts';
import { createMemory, GIB } from '../loader/memory.ts';

const compiled = compile(unpackModule(BUILD_WASM));
const memory = createMemory(2 * GIB, false);
const engine = instantiate(compiled, memory);
engine.__wasm_call_ctors();

export const native: Native = {
  exports: engine,
  memory,
  version: BUILD_VERSION,
  cores: 1,
  usableThreads: () => 1,
  workersReady: () => Promise.resolve(),
};
