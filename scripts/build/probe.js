// Asks the compiler about C: builds a module without libc that reports values, and runs it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../lib/system.js';
import { publish } from './outputs.js';
import { emcc } from './toolchain.js';

const FOLDER = 'build/probe';

const PRELUDE = `
#include <stddef.h>
#define IMPORT(name) __attribute__((import_module("probe"), import_name(#name))) name
void IMPORT(say_number)(double number);
void IMPORT(say_text)(const char* text);
void IMPORT(end_row)(void);
`;

/**
 * Runs C statements for wasm32, after `includes`. They call `say_number` and `say_text`, and then `end_row`. Resolves to
 * the rows.
 */
export async function probe(includes, statements) {
  const [source, module] = [join(FOLDER, 'probe.c'), join(FOLDER, 'probe.wasm')];
  const head = includes.map((file) => `#include "${file}"\n`).join('');
  publish(source, `${PRELUDE}${head}\nvoid _initialize(void) {\n${statements.join('\n')}\n}\n`);
  const flags = ['-I.', '-Ic', '-std=c17', '-DCN_PROBE', '-msimd128', '-nostdlib', '--no-entry'];
  await emcc([source, ...flags, '-sERROR_ON_UNDEFINED_SYMBOLS=0', '-sASSERTIONS=0', '-o', module]);

  const rows = [[]];
  const textAt = (start) => {
    const bytes = new Uint8Array(instance.exports.memory.buffer, start);
    return String.fromCharCode(...bytes.subarray(0, bytes.indexOf(0)));
  };
  const imports = {
    say_number: (number) => rows.at(-1).push(number),
    say_text: (start) => rows.at(-1).push(start === 0 ? null : textAt(start)),
    end_row: () => rows.push([]),
  };
  const { instance } = await WebAssembly.instantiate(readFileSync(join(ROOT, module)), { probe: imports });
  instance.exports._initialize();
  return rows.slice(0, -1);
}
