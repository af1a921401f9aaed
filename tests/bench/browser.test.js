import { expect, test } from 'vitest';
import { BROWSERS } from '../../bench/browser/launch.js';
import { callInBrowser } from '../../bench/browser/page.js';
import { measure } from '../../bench/measure.js';

const JOB = { scene: 'heap', engine: 'cairn', threads: 1, seed: 1, profile: false, size: 30, steps: 90 };

const call = (job) => ({ module: '/bench/measure.js', name: 'measure', argument: job });

test.each(Object.keys(BROWSERS))('%s measures the same simulation as Node', async (browser) => {
  const { details } = await callInBrowser(browser, call(JOB));
  expect(details.hash).toBe((await measure(JOB)).details.hash);
});

test('an error on the page comes back', async () => {
  await expect(callInBrowser('Chromium', call({ ...JOB, threads: 2 }))).rejects.toThrow('not on 2');
});
