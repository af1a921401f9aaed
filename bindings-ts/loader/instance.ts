// Instantiates a module. This folder stands in for Emscripten's JavaScript runtime, of which the engine needs little.
import type { CairnExports } from '../api/module/native.ts';
import { growMemory } from './memory.ts';

export interface ModuleExports extends CairnExports {
  __wasm_call_ctors(): void;
}

export function instantiate<Exports extends ModuleExports>(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  moreImports: WebAssembly.ModuleImports = {},
): Exports {
  const supplied: WebAssembly.ModuleImports = {
    memory,
    emscripten_get_now: () => performance.now(),
    emscripten_resize_heap: (bytes: number) => growMemory(memory, bytes >>> 0),
    ...moreImports,
  };
  // libc also links in ways to abort, to exit and to pass messages between threads, which the engine never takes.
  const unsupported = (name: string) => () => {
    throw new Error(`cairn-physics has a bug: its module called ${name}.`);
  };
  const imports: WebAssembly.Imports = {};
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    imports[group] ??= {};
    imports[group][name] = supplied[name] ?? unsupported(name);
  }
  return new WebAssembly.Instance(module, imports).exports as unknown as Exports;
}
