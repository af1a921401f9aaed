import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from './system.js';

/** The project's own files that a C file includes directly, relative to the project. */
export function includesOf(file) {
  const lines = readFileSync(join(ROOT, file), 'utf8').matchAll(/^\s*#\s*include\s*["<]([^">]+)[">]/gm);
  const locate = (name) => [join(dirname(file), name), join('c', name)].find((path) => existsSync(join(ROOT, path)));
  return [...lines].flatMap(([, name]) => locate(name) ?? []);
}

/** A C file and all of the project's files that it includes, however indirectly. */
export function withIncludes(file) {
  const files = new Set([file]);
  for (const each of files) for (const included of includesOf(each)) files.add(included);
  return [...files];
}

/** The text of every header of the C API. */
export function publicHeaders() {
  return withIncludes('c/include/cairn.h')
    .map((file) => readFileSync(join(ROOT, file), 'utf8'))
    .join('\n');
}
