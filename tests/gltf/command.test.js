// `cairn run`, as a process.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Replay } from 'cairn-physics';
import { afterAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { expectNear } from '../api/fixture.js';
import { runNode } from '../support/processes.js';
import { toGlb } from './files.js';
import { makeLevel } from './level.js';
import { loadBoth } from './loading.js';

const cwd = mkdtempSync(join(tmpdir(), 'cairn-run-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const run = (...args) => runNode([join(ROOT, 'dist/cairn.js'), 'run', ...args], { cwd }).catch((error) => error);

const level = await makeLevel();
const withBuffer = (uri) => JSON.stringify({ ...level.json, buffers: [{ ...level.json.buffers[0], uri }] });
const files = {
  'level.glb': toGlb(level),
  'level.gltf': JSON.stringify({ ...level.json, images: [{ uri: 'missing.png' }] }),
  'remote.gltf': withBuffer('https://example.invalid/data.bin'),
  'fenced.gltf': '```\n\u001b[2J{}',
  'lone.gltf': withBuffer('gone.bin'),
  ...level.resources,
};
for (const [name, bytes] of Object.entries(files)) writeFileSync(join(cwd, name), bytes);

test('it prints where bodies ended and the hash that the loaders reach, and records the run', async () => {
  const { advance, world } = await loadBoth(level);
  advance(2.5);
  const { stdout } = await run('level.glb', '--seconds', '2.5', '--record', 'run.cairn');
  expect(stdout).toMatch(/^node 1 "Crate" +at +0\.000 +0\.500 +0\.000 .* asleep$/m);
  expect(stdout).toContain(`hash ${world.hash()}`);
  const replay = new Replay(readFileSync(join(cwd, 'run.cairn')));
  expect([replay.length, replay.verify()]).toEqual([150, -1]);

  const { hash, bodies } = JSON.parse((await run('level.gltf', '--seconds', '2.5', '--json')).stdout);
  expect(hash).toBe(world.hash());
  expectNear(bodies.find(({ name }) => name === 'Ball').position, [3, 0.5, 0], 0.01);
});

test.each([
  [['level.glb', '--seconds', 'soon'], 2, '--seconds must be'],
  [['remote.gltf', '--seconds', '1'], 3, 'only local files'],
  [['lone.gltf', '--seconds', '1'], 3, 'gone.bin'],
])('it refuses %j', async (args, code, cause) => {
  const error = await run(...args);
  expect([error.cause.code, error.stderr]).toEqual([code, expect.stringContaining(cause)]);
});

test('a fault that quotes the file is one plain line', async () => {
  const { stderr } = await run('fenced.gltf', '--seconds', '1');
  expect(stderr).toMatch(/^fenced\.gltf: it cannot be read as glTF: [ -~]*JSON\n$/);
});
