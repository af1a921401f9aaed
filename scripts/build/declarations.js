import { readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { listFiles, ROOT, run } from '../lib/system.js';
import { publish, whenStale } from './outputs.js';

const DRAFTS = 'build/types';

// `Symbol.dispose` must be known to consumers whose own `lib` is older.
const ENTRY = `/// <reference lib="esnext.disposable" />\nexport * from './types/index.js';\n`;

async function emit() {
  rmSync(join(ROOT, DRAFTS), { recursive: true, force: true });
  await run(join(ROOT, 'node_modules/.bin/tsc'), ['--project', 'tsconfig.types.json', '--outDir', DRAFTS]);
  const names = (folder) => listFiles(folder, /\.d\.ts$/).map((file) => relative(folder, file));
  const current = names(`${DRAFTS}/api`);
  for (const name of current) publish(join('dist/types', name), readFileSync(join(ROOT, DRAFTS, 'api', name)));
  for (const name of names('dist/types')) if (!current.includes(name)) rmSync(join(ROOT, 'dist/types', name));
  // As CommonJS, one set of declarations serves both `import` and `require`, so their classes are the same types.
  publish('dist/types/package.json', '{ "type": "commonjs" }\n');
}

export async function writeDeclarations() {
  const files = [...listFiles('bindings-ts/api', /\.ts$/), 'tsconfig.json', 'tsconfig.types.json', 'package-lock.json'];
  await whenStale('dist/types/index.d.ts', { files }, emit);
  publish('dist/index.d.ts', ENTRY);
  publish('dist/index.d.cts', ENTRY);
}
