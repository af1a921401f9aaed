import * as engine from 'cairn-physics';
import { beforeAll, describe, expect, test } from 'vitest';
import { callInBrowser } from '../../bench/browser/page.js';
import { continueFrom } from '../golden/halfway.js';
import { replayAll } from '../golden/runs.js';

const runs = replayAll(engine);
const call = (browser, name, argument) =>
  callInBrowser(browser, { module: '/tests/golden/in-page.js', name, argument });

test.each([
  ['cairn-physics', 1],
  ['cairn-physics/threads', 8],
])('%s gives the same bits in Firefox as in Node, on %i threads', async (entry, threads) => {
  expect(await call('Firefox', 'replayOn', { entry, threads })).toEqual({ threads, runs });
});

describe('a world that Chromium serialized goes on bit for bit', () => {
  let files;
  beforeAll(async () => {
    files = await call('Chromium', 'serializeOn', { entry: 'cairn-physics' });
  });

  test('in Firefox, on 2 threads', async () => {
    const outcome = await call('Firefox', 'replayOn', { entry: 'cairn-physics/threads', threads: 2, files });
    expect(outcome).toEqual({ threads: 2, runs });
  });

  test('in Node', () => {
    expect(continueFrom(files, engine)).toEqual(runs);
  });
});
