import * as engine from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { replayAll } from '../golden/runs.js';
import { useChromium } from './chromium.js';
import { ISOLATED, serveApp } from './site.js';

const PLAIN = 'cairn-physics';
const THREADS = 'cairn-physics/threads';

const open = useChromium();
const runs = replayAll(engine);

// Every scene is run on each module and count of threads. A test that only reaches one of those by another way runs these.
const FEW = ['islands', 'coupled'];
const runsOf = (names) => (names ? Object.fromEntries(names.map((name) => [name, runs[name]])) : runs);

// It works in a page, where a test calls `simulate`, and in a worker of that page.
const app = (entry) => `
  import * as engine from '${entry}';
  import { replayAll } from '../golden/runs.js';

  globalThis.simulate = async (threads, wait, names) => {
    const world = new engine.World({ threads });
    if (wait) await world.ready;
    return { threads: world.threads, runs: replayAll(engine, { threads }, names), isolated: crossOriginIsolated };
  };
  globalThis.makeWorld = (threads) => new engine.World({ threads }).threads;
  if (!globalThis.document) simulate(2, true, ${JSON.stringify(FEW)}).then(postMessage);`;

async function openApp(entry, headers) {
  const { url, requests } = await serveApp(app(entry), headers);
  const tab = await open(url);
  const simulate = (...args) => tab.page.evaluate((args) => globalThis.simulate(...args), args);
  return { ...tab, requests, simulate };
}

const policy = (rules) => ({ ...ISOLATED, 'Content-Security-Policy': rules });

describe(PLAIN, () => {
  test.each([false, true])('gives the same bits as Node, on one thread (isolated: %s)', async (isolated) => {
    const { page, simulate, requests, errors, warnings } = await openApp(PLAIN, isolated ? ISOLATED : {});
    const names = isolated ? FEW : undefined;
    expect(await simulate(4, true, names)).toEqual({ threads: 1, runs: runsOf(names), isolated });
    expect(page.workers()).toEqual([]);
    expect(requests).toEqual(['/', '/app.js']);
    expect([...errors, ...warnings]).toEqual([]);
  });
});

describe(THREADS, () => {
  test.each([1, 2, 3, 8])('gives the same bits as Node on %i threads', async (threads) => {
    const { page, simulate, requests, errors, warnings } = await openApp(THREADS, ISOLATED);
    expect(await simulate(threads, true)).toEqual({ threads, runs, isolated: true });
    await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(threads - 1);
    // So no worker has run the app again.
    expect(requests).toEqual(['/', '/app.js']);
    expect([...errors, ...warnings]).toEqual([]);
  });

  test('steps without waiting for its workers', async () => {
    const { simulate, errors, warnings } = await openApp(THREADS, ISOLATED);
    expect(await simulate(3, false)).toEqual({ threads: 3, runs, isolated: true });
    expect([...errors, ...warnings]).toEqual([]);
  });

  test('warns once and runs on one thread on a page that is not isolated', async () => {
    const { page, simulate, errors, warnings } = await openApp(THREADS);
    expect(await page.evaluate(() => globalThis.makeWorld(2))).toBe(1);
    expect(await simulate(4, true, FEW)).toEqual({ threads: 1, runs: runsOf(FEW), isolated: false });
    expect(warnings).toEqual([expect.stringContaining('not cross-origin isolated')]);
    expect(page.workers()).toEqual([]);
    expect(errors).toEqual([]);
  });

  test("has threads inside the app's own worker", async () => {
    const { page, errors, warnings } = await openApp(THREADS, ISOLATED);
    const outcome = await page.evaluate(
      () =>
        new Promise((resolve) => {
          new Worker('/app.js').onmessage = ({ data }) => resolve(data);
        }),
    );
    expect(outcome).toEqual({ threads: 2, runs: runsOf(FEW), isolated: true });
    expect([...errors, ...warnings]).toEqual([]);
  });
});

describe('under a content security policy', () => {
  test.each([PLAIN, THREADS])('%s names wasm-unsafe-eval when WebAssembly is forbidden', async (entry) => {
    const { errors } = await openApp(entry, policy("script-src 'self'"));
    expect(errors).toContainEqual(expect.stringMatching(/cairn-physics cannot start.*'wasm-unsafe-eval'/));
  });

  test('threads need no more than wasm-unsafe-eval and blob: workers', async () => {
    const rules = "script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; connect-src 'none'";
    const { simulate, errors, warnings } = await openApp(THREADS, policy(rules));
    expect(await simulate(2, true, FEW)).toEqual({ threads: 2, runs: runsOf(FEW), isolated: true });
    expect([...errors, ...warnings]).toEqual([]);
  });

  test('forbidden workers mean one warning and the same bits', async () => {
    const rules = "script-src 'self' 'wasm-unsafe-eval'; worker-src 'none'";
    const { simulate, warnings } = await openApp(THREADS, policy(rules));
    expect((await simulate(3, true, FEW)).runs).toEqual(runsOf(FEW));
    expect(warnings).toEqual([expect.stringMatching(/a worker could not start.*worker-src/)]);
  });
});
