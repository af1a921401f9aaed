// The `cairn` command, as a process.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Shape, SIMULATION_ID, version, World } from 'cairn-physics';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { addColumn, addGround, BALL, DT, run } from '../api/fixture.js';
import { CALL, foreignRecording, tampered } from '../api/recording-bytes.js';
import { runNode } from '../support/processes.js';

const cwd = mkdtempSync(join(tmpdir(), 'cairn-command-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const cairn = (...args) => cairnUnder([], args);

/** `flags` are Node's own. */
function cairnUnder(flags, args) {
  return runNode([...flags, join(ROOT, 'dist/cairn.js'), ...args], { cwd }).then(
    (output) => ({ code: 0, ...output }),
    ({ cause, stdout, stderr }) => ({ code: cause.code, stdout, stderr }),
  );
}

let hashes;

beforeAll(() => {
  const world = new World();
  addGround(world);
  const [box] = addColumn(world, 2);
  run(world, 5 * DT);
  hashes = [world.hash()];
  const recording = world.record();
  run(world, 40 * DT, () => box.applyImpulse(90, 0, 0));
  hashes.push(world.hash());
  const good = recording.finish();
  const files = {
    good,
    bad: tampered(good, CALL.applyImpulse, 12, (call) => call.vector.writeFloatLE(900)),
    foreign: foreignRecording(good),
    cut: good.subarray(0, 100),
    empty: '',
    world: world.serialize(),
    state: world.saveState(),
    shape: Shape.box(1, 2, 3).serialize(),
  };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(cwd, name), bytes);
  world.destroy();
});

test('verify gives results in order, and progress apart from them', async () => {
  const { code, stdout, stderr } = await cairn('verify', '--jobs', '2', 'cut', 'good', 'bad', 'good');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^cut: .*shorter.*\ngood: ok, 40 ticks\nbad: differs at tick 12 of 40\ngood: ok, 40 ticks\n$/);
  expect(stderr.match(/^\[\d\/4\]/gm)).toEqual(['[1/4]', '[2/4]', '[3/4]', '[4/4]']);
});

test('verify --json says why each file was refused', async () => {
  const files = ['good', 'bad', 'foreign', 'missing', '.', 'world', 'empty'];
  const { stdout, stderr } = await cairn('verify', '--json', '--quiet', ...files);
  const refused = (file, status, code) => ({ file, status, code, message: expect.any(String) });
  expect(JSON.parse(stdout)).toEqual([
    { file: 'good', status: 'ok', ticks: 40 },
    { file: 'bad', status: 'mismatch', ticks: 40, tick: 12 },
    refused('foreign', 'otherSimulation', 'NOT_EXACT'),
    refused('missing', 'unreadable', 'ENOENT'),
    refused('.', 'unreadable', 'NOT_A_FILE'),
    refused('world', 'unreadable', 'NOT_SAVED_DATA'),
    refused('empty', 'unreadable', 'DATA_CUT_SHORT'),
  ]);
  expect(stderr).toBe('');
});

test.each([
  [0, 'verify good', 'ok'],
  [3, 'verify foreign cut', 'shorter'],
  [4, 'verify good foreign', 'simulation id'],
  [3, 'verify --max-ticks 39 good', 'ticks'],
  [3, 'verify --max-bodies 2 good', 'bodies'],
  [3, 'verify --max-sub-steps 3 good', 'sub-steps'],
  [3, 'verify --max-bytes 100 good', '--max-bytes'],
  [3, 'info cut', 'shorter'],
  [3, 'info --json empty', 'DATA_CUT_SHORT'],
  [0, '--help', 'Exit codes'],
  [0, '--version', version()],
  [2, '--json', 'give a command'],
  [2, 'check good', '"check"'],
  [2, 'verify', 'needs a file'],
  [2, 'info good bad', 'one file'],
  [2, 'verify --fast good', '--fast'],
  [2, 'verify --jobs 0 good', '--jobs'],
])('exit code %i for %s', async (expected, line, words) => {
  const { code, stdout, stderr } = await cairn(...line.split(' '));
  expect(stdout + stderr).toContain(words);
  expect(code).toBe(expected);
});

test('a file that takes too long is stopped', async () => {
  const world = new World({ sleeping: false, subSteps: 256 });
  const recording = world.record({ keyFrameInterval: 0 });
  // Without `preSolve` they would drift apart, and have no contacts.
  for (let i = 0; i < 100; i++) world.body(BALL, { position: [i / 1000, 0, 0], preSolve: true });
  world.step(1e-6);
  // The step becomes 65,536 sub-steps of 5,000 contacts.
  const slow = tampered(recording.finish(), CALL.step, 1, (call) => call.number.writeUInt32LE(256));
  world.destroy();
  writeFileSync(join(cwd, 'slow'), slow);
  const { code, stdout } = await cairn('verify', '--json', '--timeout=1', '--max-sub-steps=65536', 'slow');
  expect([code, JSON.parse(stdout)[0].code]).toEqual([3, 'TIMEOUT']);
});

test('an engine that is refused memory has its own exit code, and no stack trace', async () => {
  const flag = '--wasm-max-mem-pages=1';
  for (const line of ['verify good bad', 'info good', 'run good --seconds 1', 'run good --seconds 1 --timeout 200']) {
    const { code, stdout, stderr } = await cairnUnder([flag], line.split(' '));
    expect([code, stdout + stderr]).toEqual([5, expect.stringContaining('good: cairn-physics cannot start')]);
    expect(stdout + stderr).not.toMatch(/^\s+at /m);
  }
  const { stdout } = await cairnUnder([flag], ['verify', '--json', 'good']);
  expect(JSON.parse(stdout)).toMatchObject([{ status: 'noEngine', code: 'NO_ENGINE' }]);
  expect((await cairnUnder([flag], ['--version'])).code).toBe(0);
});

test('info describes every kind of data', async () => {
  const info = async (file) => JSON.parse((await cairn('info', '--json', file)).stdout);
  const common = { version: 2, simulationId: SIMULATION_ID, exact: true, bytes: expect.any(Number) };
  const kinds = {
    good: { kind: 'recording', ticks: 40, tick: 5, bodies: 3, constraints: 0, hash: hashes[0] },
    world: { kind: 'world', tick: 45, bodies: 3, constraints: 0, hash: hashes[1] },
    state: { kind: 'state' },
    shape: { kind: 'shape', version: 1, volume: 48, min: [-1, -2, -3], max: [1, 2, 3] },
  };
  for (const [file, facts] of Object.entries(kinds)) expect(await info(file)).toEqual({ file, ...common, ...facts });
  expect(await info('foreign')).toMatchObject({ kind: 'recording', exact: false });
  expect((await cairn('info', 'shape')).stdout).toMatch(/^kind +shape\n.*^max +1, 2, 3\n/ms);
});
