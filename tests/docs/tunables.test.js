// The tests and benchmarks that comments in c/ name must exist. docs/contributing.md gives the form of those lines.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SCENES as DEFORMABLE_SCENES } from '../../bench/deformables/scenes.js';
import { SCENES as PARTICLE_SCENES } from '../../bench/particles/scenes.js';
import { SCENES } from '../../bench/scenes/index.js';
import { listFiles, ROOT } from '../../scripts/lib/system.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const SOURCES = listFiles('c', /\.[ch]$/).map((path) => [path, read(path)]);

/** What follows the label, up to the full stop that ends a line, with the place of each. */
function citations(label) {
  const pattern = new RegExp(`// .*?\\b${label}s?: ((?:.*[^.\\n]\\n *//)*.*)`, 'g');
  return SOURCES.flatMap(([path, source]) =>
    Array.from(source.matchAll(pattern), (match) => ({
      place: `${path}:${source.slice(0, match.index).split('\n').length}`,
      text: match[1].replaceAll(/\n *\/\//g, ''),
    })),
  );
}

function faultsOfWords(path, text) {
  if (!existsSync(join(ROOT, path))) return [`there is no ${path}`];
  const phrases = Array.from(text.matchAll(/"([^"]+)"/g), ([, words]) => words);
  if (phrases.length === 0) return [`no words of ${path} are quoted`];
  const source = read(path);
  return phrases.filter((words) => !source.includes(words)).map((words) => `${path} lacks "${words}"`);
}

function faultsOfTest(text) {
  const files = [...text.matchAll(/([\w-]+\/[\w-]+)((?:(?:,| and|, and)? "[^"]+")*)/g)];
  if (files[0]?.index !== 0) return ['it does not begin with a test file'];
  return files.flatMap(([, name, words]) =>
    faultsOfWords(`tests/${name}${name.startsWith('c/') ? '.c' : '.test.js'}`, words),
  );
}

function faultsOfBenchmark(text) {
  if (text.startsWith('growth ')) {
    const faults = listFiles('bench/growth', /\.js$/).map((path) => faultsOfWords(path, text));
    return faults.some((list) => list.length === 0) ? [] : faults.flat();
  }
  const [names] = text.match(/^[\w-]*(?:(?:, | and )(?!on )[\w-]+)*/);
  return names
    .split(/, | and /)
    .flatMap((name) =>
      Object.hasOwn({ ...SCENES, ...DEFORMABLE_SCENES, ...PARTICLE_SCENES }, name) ? [] : [`there is no scene ${name}`],
    );
}

test.each([
  ['Test', faultsOfTest],
  ['Benchmark', faultsOfBenchmark],
])('every %s line in the C sources names something that exists', (label, faultsOf) => {
  const lines = citations(label);
  expect(lines.length).toBeGreaterThan(0);
  expect(lines.flatMap(({ place, text }) => faultsOf(text).map((fault) => `${place}: ${fault}`))).toEqual([]);
});
