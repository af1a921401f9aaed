import { readFileSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { listFiles, ROOT, run } from '../lib/system.js';
import { ADD_ONS } from './bundles.js';
import { publish, whenStale } from './outputs.js';

const DRAFTS = 'build/types';

/** The folder of each entry's source, by the entry's name. */
const FOLDERS = { index: 'api', ...Object.fromEntries(ADD_ONS.map((name) => [name, name])) };

/** The text of each draft that an index leads to, by its name. The others describe internals. */
function publicDeclarations() {
  const texts = new Map(Object.values(FOLDERS).map((folder) => [join(folder, 'index.d.ts'), '']));
  for (const name of texts.keys()) {
    const text = readFileSync(join(ROOT, DRAFTS, name), 'utf8');
    texts.set(name, text);
    for (const [, stem] of text.matchAll(/(?:from |import\()['"](\.[^'"]*)\.[jt]s['"]/g)) {
      const imported = join(dirname(name), `${stem}.d.ts`);
      if (!texts.has(imported)) texts.set(imported, '');
    }
  }
  return texts;
}

async function emit() {
  rmSync(join(ROOT, DRAFTS), { recursive: true, force: true });
  await run(join(ROOT, 'node_modules/.bin/tsc'), ['--project', 'tsconfig.types.json', '--outDir', DRAFTS]);
  const current = publicDeclarations();
  for (const [name, text] of current) publish(join('dist/types', name), text);
  for (const file of listFiles('dist/types', /\.d\.ts$/)) {
    if (!current.has(relative('dist/types', file))) rmSync(join(ROOT, file));
  }
  // As CommonJS, one set of declarations serves both `import` and `require`, so their classes are the same types.
  publish('dist/types/package.json', '{ "type": "commonjs" }\n');
}

export async function writeDeclarations() {
  const files = [
    ...listFiles('bindings-ts', /\.ts$/),
    'tsconfig.json',
    'tsconfig.types.json',
    'package-lock.json',
    'scripts/build/declarations.js',
  ];
  await whenStale('dist/types/api/index.d.ts', { files }, emit);
  for (const [name, folder] of Object.entries(FOLDERS)) {
    // `Symbol.dispose` must be known to consumers whose own `lib` is older.
    const entry = `/// <reference lib="esnext.disposable" />\nexport * from './types/${folder}/index.js';\n`;
    publish(`dist/${name}.d.ts`, entry);
    publish(`dist/${name}.d.cts`, entry);
  }
}
