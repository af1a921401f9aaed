// Compiles and links the two WebAssembly modules, "plain" and "pthread".
import { join } from 'node:path';
import { publicHeaders, withIncludes } from '../lib/includes.js';
import { mapOnCores } from '../lib/parallel.js';
import { listFiles, say } from '../lib/system.js';
import { LINK_OPTIMISATION, optimisationOf } from './optimisation.js';
import { whenStale } from './outputs.js';
import { EMSCRIPTEN_VERSION, emcc } from './toolchain.js';

/** Bytes that the loader must know too. */
export const SIZES = { INITIAL_MEMORY: 16 * 2 ** 20, STACK_SIZE: 512 * 2 ** 10 };

const SHARED_FLAGS = ['-flto', '-msimd128'];
const VARIANT_FLAGS = { plain: SHARED_FLAGS, pthread: [...SHARED_FLAGS, '-pthread'] };

const COMPILE_FLAGS = [
  ...['-Ic', '-std=c17', '-D_DEFAULT_SOURCE', '-DNDEBUG', '-fvisibility=hidden', '-Wall', '-Wextra', '-Werror'],
  ...['-ffp-contract=off', '-fno-math-errno'],
  // A function of the API that is defined without its header would not be exported.
  '-Wmissing-prototypes',
];

const LINK_FLAGS = [
  ...LINK_OPTIMISATION,
  '--no-entry',
  '-Wno-pthreads-mem-growth',
  // Binaryen would inline every function with one caller, `noinline` or not, and a worker's endless loop must stay
  // small: a JavaScript engine never optimises a call that is still running.
  '-sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=0',
  '-sALLOW_MEMORY_GROWTH',
  '-sMAXIMUM_MEMORY=4GB',
  '-sIMPORTED_MEMORY',
  '-sFILESYSTEM=0',
  ...Object.entries(SIZES).map(([name, bytes]) => `-s${name}=${bytes}`),
  // Keeps imports and exports under their own names, for bindings-ts/loader. Emscripten's JavaScript is not shipped.
  '-lexports.js',
  // Emscripten compiles each default library on first use, the large C++ one included.
  ...['-nodefaultlibs', '-lc', '-lmalloc', '-lcompiler_rt', '-lnoexit', '-lstubs'],
];

const sources = () => listFiles('c', /\.c$/);
const objectOf = (variant, source) => join('build/wasm', variant, source.replace(/\.c$/, '.o'));

function exportedFunctions() {
  const api = [...publicHeaders().matchAll(/^CN_API\b[^(]*?(\w+)\(/gm)].map(([, name]) => name);
  return [...api, 'malloc', 'free'].map((name) => `_${name}`);
}

function runEmccWhenStale(output, files, args, announce) {
  return whenStale(output, { files, settings: [EMSCRIPTEN_VERSION, args] }, () => {
    announce();
    return emcc(args);
  });
}

export async function compileModule(variant, { extraFlags }) {
  let compiled = 0;
  const announce = () => compiled++ === 0 && say(`compiling the ${variant} module`);
  await mapOnCores(sources(), (source) => {
    const object = objectOf(variant, source);
    const flags = [...VARIANT_FLAGS[variant], ...optimisationOf(source), ...COMPILE_FLAGS, ...extraFlags];
    const args = [...flags, '-c', source, '-o', object];
    return runEmccWhenStale(object, withIncludes(source), args, announce);
  });
}

/** Resolves to the path of the module. */
export async function linkModule(variant, { keepNames }) {
  const objects = sources().map((source) => objectOf(variant, source));
  const stem = join('build/wasm', variant, 'cairn');
  const args = [...VARIANT_FLAGS[variant], ...objects, ...LINK_FLAGS, `-sEXPORTED_FUNCTIONS=${exportedFunctions()}`];
  if (keepNames) args.push('--profiling-funcs');
  const announce = () =>
    say(`linking the ${variant} module (a machine's first link also builds libc, in a minute or two)`);
  await runEmccWhenStale(`${stem}.wasm`, objects, [...args, '-o', `${stem}.js`], announce);
  return `${stem}.wasm`;
}
