import * as engine from 'cairn-physics';
import { expect, test } from 'vitest';
import { callInBrowser } from '../../bench/browser/page.js';
import { replayAll } from '../golden/runs.js';

const runs = replayAll(engine);

test.each([
  ['cairn-physics', 1],
  ['cairn-physics/threads', 2],
  ['cairn-physics/threads', 8],
])('%s gives the same bits in Firefox as in Node, on %i threads', async (entry, threads) => {
  const call = { module: '/tests/golden/in-page.js', name: 'replayOn', argument: { entry, threads } };
  expect(await callInBrowser('Firefox', call)).toEqual({ threads, runs });
});
