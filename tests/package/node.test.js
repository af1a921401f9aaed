// How the Node bundle behaves as part of a process. Each script must also exit by itself.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { runNode } from '../support/processes.js';

const scratch = mkdtempSync(join(tmpdir(), 'cairn-node-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const PILE = `
  const { Motion, Shape, World } = await import('cairn-physics');
  function hashOfPile(world, count = 900) {
    world.body(Shape.box(50, 1, 50), { motion: Motion.Static, position: [0, -1, 0] });
    const box = Shape.box(0.5, 0.5, 0.5);
    for (let i = 0; i < count; i++) world.body(box, { position: [i % 30, 0.6, Math.floor(i / 30)] });
    for (let i = 0; i < 20; i++) world.step(1 / 60);
    return world.hash();
  }`;

const SAME_ON_THREE_THREADS = `${PILE}
  const world = new World({ threads: 3 });
  await world.ready;
  console.log(hashOfPile(world) === hashOfPile(new World()));`;

function runScript(script, flags = [], options = {}) {
  return runNode([...flags, '--input-type=module', '--eval', script], { cwd: ROOT, ...options });
}

const quietly = (stdout) => ({ stdout: `${stdout}\n`, stderr: '' });

test('Node waits for `ready`, and then exits with workers running and the world not destroyed', async () => {
  expect(await runScript(SAME_ON_THREE_THREADS)).toEqual(quietly(true));
});

test('Node exits while workers are still starting', async () => {
  expect(await runScript(`${PILE} console.log(new World({ threads: 8 }).threads);`)).toEqual(quietly(8));
});

test('`threads: 0` is one for each core', async () => {
  const output = await runScript(`${PILE} console.log(new World({ threads: 0 }).threads);`);
  expect(output).toEqual(quietly(Math.min(availableParallelism(), 32)));
});

test('threads work inside a worker thread', async () => {
  const source = JSON.stringify(`(async () => { ${SAME_ON_THREE_THREADS} })()`);
  const script = `new (require('node:worker_threads').Worker)(${source}, { eval: true });`;
  expect(await runNode(['--eval', script], { cwd: ROOT })).toEqual(quietly(true));
});

test('importing and starting workers adds no global', async () => {
  const script = `
    const before = Reflect.ownKeys(globalThis);
    ${PILE}
    await new World({ threads: 2 }).ready;
    console.log(Reflect.ownKeys(globalThis).filter((key) => !before.includes(key)).length);`;
  expect(await runScript(script)).toEqual(quietly(0));
});

test("the app's preloads do not run again in workers", async () => {
  const log = join(scratch, 'log');
  const preload = (name) => {
    const path = join(scratch, `${name}.cjs`);
    writeFileSync(path, `require('node:fs').appendFileSync(${JSON.stringify(log)}, '${name};');`);
    return path;
  };
  const env = { ...process.env, NODE_OPTIONS: `--require "${preload('environment')}"` };
  expect(await runScript(SAME_ON_THREE_THREADS, ['--require', preload('argument')], { env })).toEqual(quietly(true));
  expect(readFileSync(log, 'utf8')).toBe('environment;argument;');
});

test.each([
  ['is refused', `throw new Error('no workers here')`],
  ['dies at once', `super("throw new Error('no workers here')", { eval: true, execArgv: [] })`],
])('a worker that %s means one warning and the same results', async (_, body) => {
  const sabotage = `
    import threads from 'node:worker_threads';
    threads.Worker = class extends threads.Worker { constructor() { ${body}; } };`;
  const { stdout, stderr } = await runScript(sabotage + SAME_ON_THREE_THREADS);
  expect(stdout).toBe('true\n');
  expect(stderr).toMatch(/^cairn-physics: a worker could not start.*no workers here.*\n$/);
});

const refuseMemoryAbove = (pages) => `
  WebAssembly.Memory = class extends WebAssembly.Memory {
    constructor(limits) {
      if (limits.maximum > ${pages}) throw new RangeError('out of memory');
      super(limits);
    }
  };`;

test('a memory whose maximum is refused is asked for again, smaller', async () => {
  expect(await runScript(refuseMemoryAbove(2048) + SAME_ON_THREE_THREADS)).toEqual(quietly(true));
});

test('when every memory is refused, the import fails and says so', async () => {
  await expect(runScript(refuseMemoryAbove(0) + PILE)).rejects.toThrow('cannot start: it was refused memory');
});

test('with no memory left for a stack, a world gets fewer threads and others are unharmed', async () => {
  const script = `
    WebAssembly.Memory = class extends WebAssembly.Memory {
      constructor(limits) { super({ ...limits, maximum: limits.initial }); }
    };
    ${PILE}
    const [twin, survivor] = [new World(), new World()];
    const oneMoreStep = (world) => (world.step(1 / 60), world.hash());
    for (const world of [twin, survivor]) hashOfPile(world, 100);
    const expected = oneMoreStep(twin);
    const starved = new World({ threads: 32 });
    await starved.ready;
    console.log(starved.threads > 1 && starved.threads < 32, oneMoreStep(survivor) === expected);`;
  expect(await runScript(script)).toEqual(quietly('true true'));
});
