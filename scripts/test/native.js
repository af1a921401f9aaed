// The native builds. The usual one is under AddressSanitizer and UndefinedBehaviorSanitizer.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { withLock } from '../lib/lock.js';
import { ROOT, run } from '../lib/system.js';
import { requireProgram } from './programs.js';

export const NATIVE = join(ROOT, 'build/native');
export const JOBS = String(availableParallelism());

const USUAL = { folder: NATIVE, settings: ['-DCAIRN_SANITIZE=address,undefined'] };

async function configure({ folder, settings }) {
  await requireProgram('build-essential');
  await run(await requireProgram('cmake'), ['-S', ROOT, '-B', folder, ...settings]);
}

export function configureNative() {
  return withLock(`${NATIVE}.lock`, () => configure(USUAL));
}

export function buildNative(target, variant = USUAL) {
  return withLock(`${variant.folder}.lock`, async () => {
    await configure(variant);
    await run('cmake', ['--build', variant.folder, '--parallel', JOBS, '--target', target]);
  });
}
