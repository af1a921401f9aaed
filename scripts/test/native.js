// The native build, under AddressSanitizer and UndefinedBehaviorSanitizer.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { withLock } from '../lib/lock.js';
import { ROOT, run } from '../lib/system.js';
import { requireProgram } from './programs.js';

export const NATIVE = join(ROOT, 'build/native');
export const JOBS = String(availableParallelism());

async function configure() {
  await requireProgram('build-essential');
  await run(await requireProgram('cmake'), ['-S', ROOT, '-B', NATIVE, '-DCAIRN_SANITIZE=address,undefined']);
}

export function configureNative() {
  return withLock(`${NATIVE}.lock`, configure);
}

export function buildNative(target) {
  return withLock(`${NATIVE}.lock`, async () => {
    await configure();
    await run('cmake', ['--build', NATIVE, '--parallel', JOBS, '--target', target]);
  });
}
