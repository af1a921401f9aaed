// Making a file only when its inputs have changed, and replacing it so that no reader sees half of it.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../lib/system.js';

function read(path) {
  return existsSync(join(ROOT, path)) ? readFileSync(join(ROOT, path)) : undefined;
}

function makeFolderFor(path) {
  mkdirSync(dirname(join(ROOT, path)), { recursive: true });
}

export function publish(path, content) {
  if (read(path)?.equals(Buffer.from(content))) return;
  makeFolderFor(path);
  const draft = join(ROOT, 'build/draft');
  writeFileSync(draft, content);
  renameSync(draft, join(ROOT, path));
}

/** Calls `make`, unless `output` was last made from the same settings and the same content of `files`. */
export async function whenStale(output, { files, settings }, make) {
  const hash = createHash('sha256').update(JSON.stringify([files, settings]));
  for (const file of files) hash.update(read(file) ?? '');
  const key = hash.digest('hex');
  const stamp = join('build/stamps', output);
  if (existsSync(join(ROOT, output)) && read(stamp)?.toString() === key) return;
  rmSync(join(ROOT, stamp), { force: true });
  makeFolderFor(output);
  await make();
  publish(stamp, key);
}
