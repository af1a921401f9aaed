// Compiles and links the two WebAssembly modules, "plain" and "pthread".
import { join } from 'node:path';
import { publicHeaders, withIncludes } from '../lib/includes.js';
import { mapOnCores } from '../lib/parallel.js';
import { listFiles, say } from '../lib/system.js';
import { LINK_OPTIMISATION, optimisationOf } from './optimisation.js';
import { whenStale } from './outputs.js';
import { compilerFor, EMSCRIPTEN_VERSION, emcc } from './toolchain.js';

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
  // It would also cut the tables of c/schema into hundreds of segments at their zeros, which gzips worse.
  '-sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=0,--skip-pass=memory-packing',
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

export async function compileModule(variant, { extraFlags }) {
  const compile = compilerFor(VARIANT_FLAGS[variant]);
  let compiled = 0;
  await mapOnCores(sources(), (source) => {
    const object = objectOf(variant, source);
    const flags = [optimisationOf(source), ...COMPILE_FLAGS, ...extraFlags];
    const settings = [EMSCRIPTEN_VERSION, VARIANT_FLAGS[variant], flags];
    return whenStale(object, { files: withIncludes(source), settings }, () => {
      if (compiled++ === 0) say(`compiling the ${variant} module`);
      return compile(source, object, flags);
    });
  });
}

/** Resolves to the path of the module. */
export async function linkModule(variant, { keepNames }) {
  const objects = sources().map((source) => objectOf(variant, source));
  const stem = join('build/wasm', variant, 'cairn');
  const args = [...VARIANT_FLAGS[variant], ...objects, ...LINK_FLAGS, `-sEXPORTED_FUNCTIONS=${exportedFunctions()}`];
  if (keepNames) args.push('--profiling-funcs');
  await whenStale(`${stem}.wasm`, { files: objects, settings: [EMSCRIPTEN_VERSION, args] }, () => {
    say(`linking the ${variant} module (a machine's first link also builds libc, in a minute or two)`);
    return emcc([...args, '-o', `${stem}.js`]);
  });
  return `${stem}.wasm`;
}
