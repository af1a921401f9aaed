// The packed tarball in Chromium, by every route, against what it computes in Node.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'vite';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { useChromium } from '../browser/chromium.js';
import { ISOLATED, serveFolder } from '../browser/site.js';
import { BLOCKS } from '../docs/manual.js';
import { execute, runNode } from '../support/processes.js';
import { BUNDLERS, scriptsOf } from './bundlers.js';
import { install, lend, pack, useScratch } from './tarball.js';

const project = useScratch();
const [plain, threads] = ['plain', 'threads'].map((name) => join(project, name));
const open = useChromium();
let inNode;

beforeAll(async () => {
  await install(project, await pack(project));
  lend(project, 'three', '@types/three', '@gltf-transform/core');
  cpSync(join(import.meta.dirname, 'apps'), project, { recursive: true });
  mkdirSync(join(threads, 'public'));
  cpSync(join(ROOT, 'tests/docs/files/level.glb'), join(threads, 'public/level.glb'));
  inNode = JSON.parse((await runNode(['server.mjs'], { cwd: project })).stdout);
});

async function visit(url) {
  const { page, errors, warnings } = await open(url);
  const read = () => page.evaluate(() => globalThis.outcome).catch(() => undefined);
  await expect.poll(async () => errors.length > 0 || (await read()), { timeout: 120_000 }).toBeTruthy();
  expect(errors).toEqual([]);
  return { outcome: await read(), warnings, workers: page.workers().length };
}

async function expectPlainApp(url) {
  expect(await visit(url)).toEqual({
    outcome: { inPage: inNode.pile, inWorker: inNode.pile },
    warnings: [],
    workers: 1,
  });
}

async function expectThreadsApp(url, isolated) {
  expect(await visit(url)).toEqual({
    outcome: { threads: isolated ? 2 : 1, hash: inNode.hash, crateY: expect.closeTo(inNode.crateY, 5) },
    warnings: isolated ? [] : [expect.stringContaining('not cross-origin isolated')],
    workers: isolated ? 1 : 0,
  });
}

const blockWith = (words) => BLOCKS.find(({ code }) => code.includes(words)).code;
const THREADS_TITLE = 'the threads, three and gltf entries (isolated: %s)';
const headersFor = (isolated) => (isolated ? ISOLATED : {});

describe.each(Object.entries(BUNDLERS))('built by %s', (_, bundle) => {
  let plainSite;
  let threadsSite;
  beforeAll(async () => {
    [plainSite, threadsSite] = await Promise.all([plain, threads].map(bundle));
  });

  test('the default entry, in a page and in a worker', async () => {
    await expectPlainApp(await serveFolder(plainSite));
  });

  test.each([true, false])(THREADS_TITLE, async (isolated) => {
    await expectThreadsApp(await serveFolder(threadsSite, headersFor(isolated)), isolated);
  });

  test('those entries bring one engine between them', () => {
    expect(
      scriptsOf(threadsSite)
        .join()
        .match(/WebAssembly is missing or turned off/g),
    ).toHaveLength(1);
  });
});

describe("from Vite's development server, isolated as the manual says", () => {
  async function serve(root, isolated) {
    const configFile = isolated && join(root, 'isolated.config.mjs');
    if (isolated) writeFileSync(configFile, blockWith('server: { headers }'));
    const vite = await createServer({ root, configFile, logLevel: 'error', server: { host: '127.0.0.1', port: 0 } });
    onTestFinished(() => vite.close());
    await vite.listen();
    return vite.resolvedUrls.local[0];
  }

  test('the default entry, in a page and in a worker', async () => {
    await expectPlainApp(await serve(plain, false));
  });

  test.each([true, false])(THREADS_TITLE, async (isolated) => {
    await expectThreadsApp(await serve(threads, isolated), isolated);
  });
});

describe("as plain modules, with the manual's import map", () => {
  async function serve(app, headers) {
    const script = `<script type="module" src="${app}/src/index.js"></script>`;
    writeFileSync(
      join(project, 'index.html'),
      `<!doctype html><link rel="icon" href="data:,">${blockWith('importmap')}${script}`,
    );
    return serveFolder(project, headers);
  }

  test('the default entry, in a page and in a worker', async () => {
    // An import map does not reach into a worker.
    const byPath = (source) => source.replace("'cairn-physics'", "'/node_modules/cairn-physics/dist/browser.js'");
    cpSync(plain, join(project, 'bare'), { recursive: true });
    writeFileSync(join(project, 'bare/src/worker.js'), byPath(readFileSync(join(plain, 'src/worker.js'), 'utf8')));
    await expectPlainApp(await serve('bare'));
  });

  test.each([true, false])(THREADS_TITLE, async (isolated) => {
    cpSync(join(threads, 'public'), project, { recursive: true });
    await expectThreadsApp(await serve('threads', headersFor(isolated)), isolated);
  });
});

describe('the three and gltf entries', () => {
  test('can be required', async () => {
    const { stdout } = await runNode(['server.cjs'], { cwd: project });
    expect(JSON.parse(stdout)).toEqual({ hash: inNode.hash, mass: expect.closeTo(6000, 1) });
  });

  test.each(['nodenext', 'preserve'])('type-check with module %s', async (module) => {
    const compilerOptions = { module, target: 'es2022', types: [], strict: true, skipLibCheck: true, noEmit: true };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['typed.mts'] }));
    expect((await execute(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd: project })).stdout).toBe('');
  });
});
