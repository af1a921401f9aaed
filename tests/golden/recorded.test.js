// Detects change, and says nothing of whether results are right.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { referenceLines } from './reference.js';

test('the scene gives the recorded hashes', () => {
  const recorded = readFileSync(new URL('recorded.txt', import.meta.url), 'utf8');
  const advice = 'results have changed; if that is intended, run `npm run golden`';
  expect(referenceLines(), advice).toEqual(recorded.trim().split(/\r?\n/));
});
