// Links, and the blocks that are not programs. Commands take minutes or install things, so their words are checked.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { USAGE } from '../../bindings-ts/cli/arguments.ts';
import { readJson } from '../../scripts/lib/packages.js';
import { listFiles, ROOT } from '../../scripts/lib/system.js';
import { ISOLATED } from '../browser/site.js';
import { execute } from '../support/processes.js';
import { BLOCKS, blocksIn, PAGES } from './manual.js';

const LANGUAGES = ['js', 'ts', 'c', 'sh', 'console', 'html', 'http', 'json', 'text'];
const MARKS = ['setup', 'continued', 'browser'];

const manifest = readJson('package.json');
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const BENCH_SOURCE = listFiles('bench', /^[^/]*\.js$/)
  .map(read)
  .join();

test('every block is of a kind that a test knows', () => {
  const isKnown = ({ language, marks }) => LANGUAGES.includes(language) && marks.every((mark) => MARKS.includes(mark));
  expect(BLOCKS.filter((block) => !isKnown(block)).map(({ place }) => place)).toEqual([]);
});

function checkCommand(line) {
  const each = (pattern) => [...line.matchAll(pattern)].map(([, word]) => word);
  for (const script of each(/\bnpm run ([\w:-]+)/g)) expect(manifest.scripts).toHaveProperty([script]);
  for (const file of each(/\bnode .*?(\w+\/[\w/-]+\.js)/g)) expect(existsSync(join(ROOT, file)), file).toBe(true);
  for (const option of each(/ -D(CAIRN_\w+)/g)) expect(read('CMakeLists.txt')).toContain(`(${option} `);
  for (const names of each(/\bnpm install (.*)/g)) {
    const known = [manifest.name, '-D', '--save-dev', ...Object.keys(manifest.devDependencies)];
    for (const name of names.trim().split(/ +/)) expect(known).toContain(name);
  }
  for (const words of each(/\bnpx cairn (.*)/g)) {
    for (const word of words.match(/^\w+|--[\w-]+/g)) expect(USAGE).toMatch(new RegExp(` ${word}[ ,\n]`));
  }
  for (const words of each(/(?:npm run bench|bench\/\w+\.js) (.*)/g)) {
    for (const [, flag] of words.matchAll(/--(\w[\w-]*)/g)) expect(BENCH_SOURCE).toMatch(new RegExp(`\\b${flag}'?: `));
  }
}

test.each(blocksIn('sh', 'console'))('%s names scripts, files and options that exist', async (_, block) => {
  const lines = block.code.split('\n');
  const commands = block.language === 'sh' ? lines : lines.flatMap((line) => line.match(/^\$ (.*)/)?.[1] ?? []);
  await execute('sh', ['-n'], { input: commands.join('\n') });
  for (const command of commands) checkCommand(command.replace(/(^| )#.*/, ''));
});

test('blocks of JSON parse', () => {
  for (const [place, { code }] of blocksIn('json')) expect(() => JSON.parse(code), place).not.toThrow();
});

test.each(blocksIn('http'))('%s has the headers that isolate the pages of the browser tests', (_, { code }) => {
  expect(Object.fromEntries(code.split('\n').map((line) => line.split(': ')))).toEqual(ISOLATED);
});

// tests/package loads the import map in a browser.
test.each(blocksIn('html'))('%s is an import map of files that exist', (_, { code }) => {
  const { imports } = JSON.parse(code.match(/^<script type="importmap">(.*)<\/script>$/s)[1]);
  const paths = Object.values(imports).map((url) => url.replace('/node_modules/cairn-physics', ''));
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

// As GitHub makes them.
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

function leadsSomewhere(from, href) {
  const [file, anchor] = href.split('#');
  const path = file ? join(dirname(from), file) : from;
  if (!anchor) return existsSync(join(ROOT, path));
  const tokens = PAGES.find((page) => page.path === path)?.tokens ?? [];
  return tokens.some(({ type, text }) => type === 'heading' && anchorOf(text) === anchor);
}

test('every page can be reached from the README', () => {
  const reached = new Set(['README.md']);
  for (const path of reached) {
    for (const { href } of PAGES.find((page) => page.path === path)?.tokens ?? []) {
      if (href) reached.add(join(dirname(path), href.split('#')[0]));
    }
  }
  expect(PAGES.map(({ path }) => path).filter((path) => !reached.has(path))).toEqual([]);
});

test.each(PAGES.map((page) => [page.path, page]))('the links of %s lead somewhere', (path, { tokens }) => {
  const local = tokens.flatMap(({ href }) => (href && !/^https?:/.test(href) ? [href] : []));
  expect(local.filter((href) => !leadsSomewhere(path, href))).toEqual([]);
});
