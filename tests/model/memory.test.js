// Each use runs in a process of its own, so that nothing else is measured. CAIRN_MEMORY=full runs the long ones in full.
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { runNode } from '../support/processes.js';

const FULL = process.env.CAIRN_MEMORY === 'full';

// Code is on the heap too, so V8 must neither compile more of it nor drop any.
const FLAGS = ['--expose-gc', '--no-opt', '--no-maglev', '--no-sparkplug', '--no-flush-bytecode'];

// For V8's own tables, and for what measuring leaves.
const SLACK = 100e3;

async function memoryOf(use, warmUp, turns) {
  const child = fileURLToPath(new URL('memory-child.js', import.meta.url));
  const { stdout } = await runNode([...FLAGS, child, JSON.stringify([use, warmUp, turns])], FULL ? { timeout: 0 } : {});
  if (FULL) console.log(use, stdout);
  return JSON.parse(stdout);
}

test.each([
  ['steps of spawning and destroying', 'steps', 2000, FULL ? 1e6 : 4000],
  ['states and steps of things, and participants that come and go', 'things', 4000, FULL ? 1e6 : 4000],
  ['bodies, joints and parts that come and go with no step', 'unstepped', 2000, FULL ? 1e6 : 20000],
  ['deformables that come and go', 'deformables', 900, FULL ? 1e5 : 900],
  ['liquids and grains that come and go', 'particles', 900, FULL ? 1e5 : 900],
  ['worlds that are made and destroyed', 'worlds', 200, FULL ? 1e4 : 300],
])('memory is flat over %s', { timeout: FULL ? 0 : undefined }, async (_, ...use) => {
  const [{ script: scriptBefore, ...before }, { script, ...after }] = await memoryOf(...use);
  expect(after).toEqual(before);
  expect(script - scriptBefore).toBeLessThan(SLACK);
});

test('1,000 small worlds live at once, each in under 100 kB', async () => {
  const [before, after] = await memoryOf('smallWorlds', 0, 1000);
  const script = (after.script - before.script) / 1000;
  expect((after.top - before.top) / 1000 + script).toBeLessThan(100e3);
  expect(after.largestWorld + script).toBeLessThan(100e3);
});
