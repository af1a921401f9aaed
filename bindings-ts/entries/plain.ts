// '#native' for `cairn-physics` in a browser: the plain module, on one thread.
import type { Native } from '../api/native.ts';
import { compile, decodeBase64 } from '../loader/compile.ts';
import { instantiate } from '../loader/instance.ts';
import { createMemory, GIB } from '../loader/memory.ts';

const compiled = compile(decodeBase64(BUILD_WASM_BASE64));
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
