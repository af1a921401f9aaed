import { readFileSync, statSync } from 'node:fs';

function fault(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

/** Reads nothing that is too large, or that might never end. */
export function readWithin(file: string, limit: number): Buffer {
  const stats = statSync(file);
  if (!stats.isFile()) throw fault('NOT_A_FILE', 'it is not a regular file');
  if (stats.size > limit) throw fault('DATA_OVER_LIMIT', `it has ${stats.size} bytes, and --max-bytes is ${limit}`);
  return readFileSync(file);
}
