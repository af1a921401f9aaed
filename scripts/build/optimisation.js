// How hard each source is optimised for WebAssembly, where every byte is downloaded. Results do not depend on it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../lib/system.js';

// SPEED is for the inner loops of a usual step or ray. They gain under 2% more from -O3, since they are inlined and
// unrolled by hand. SIZE is for setting up and inspecting.
const LEVELS = { SPEED: '-O2', SIZE: '-Oz' };

/** A source chooses with `#define CN_OPTIMIZE_FOR_SPEED` or `#define CN_OPTIMIZE_FOR_SIZE` above its includes. */
export function optimisationOf(source) {
  const [, goal] = /^#define CN_OPTIMIZE_FOR_(SPEED|SIZE)$/m.exec(readFileSync(join(ROOT, source), 'utf8')) ?? [];
  return LEVELS[goal] ?? '-Os';
}

// Binaryen works for speed. LLVM follows each function's own level, and its vectorisers only add bytes.
export const LINK_OPTIMISATION = [
  ...['-O3', '-Wl,--lto-O2'],
  ...['-mllvm', '-vectorize-loops=false', '-mllvm', '-vectorize-slp=false'],
];
