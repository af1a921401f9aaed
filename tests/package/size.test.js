import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { unpackModule } from '../../bindings-ts/loader/embedded.ts';
import { embed } from '../../scripts/build/embedding.js';
import { ROOT } from '../../scripts/lib/system.js';

const entry = readFileSync(join(ROOT, 'dist/browser.js'), 'utf8');

test('the default browser entry is at most 760 kB gzipped, as shipped and through a minifier', () => {
  for (const code of [entry, transformSync(entry, { minify: true }).code]) {
    expect(gzipSync(code).length).toBeLessThanOrEqual(760_000);
  }
});

const everyPair = Array.from({ length: 2 ** 16 }, (_, i) => [i >> 8, i & 255]).flat();

test.each([
  ['no bytes', []],
  ['every pair of bytes', everyPair],
  ['an end that looks like local.get', [1, 0x20]],
  ['an end that looks like local.set and its number', [0x21, 0x21]],
])('embedding keeps %s, in characters that nothing needs to escape', (_, bytes) => {
  const embedded = embed(Uint8Array.from(bytes));
  const { length, ...texts } = embedded;
  expect(length).toBe(bytes.length);
  for (const text of Object.values(texts)) expect(text).not.toMatch(/[^!-~]|["'`$<\\]/);
  expect([...unpackModule(embedded)]).toEqual(bytes);
});
