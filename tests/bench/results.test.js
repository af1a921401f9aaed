import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { compare } from '../../bench/compare.js';
import { drawChart } from '../../bench/publish/chart.js';
import { publish } from '../../bench/publish/manual.js';
import { formatResults } from '../../bench/report.js';
import { mergeResults } from '../../bench/results.js';
import { ROOT } from '../../scripts/lib/system.js';

function makeFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'cairn-bench-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** `times` lists engine, threads and milliseconds. Havok collapses. */
function result(scene, times, runtime = 'Node 20.19.0') {
  const rounds = times.map(([engine, threads, ms]) => {
    const quality = { kind: 'escapes', value: 0, collapsed: engine === 'havok' };
    return [{ scene, engine, threads, ms, unit: 'a step', work: '9 bodies', quality }];
  });
  return { scene, runtime, date: '2030-01-02', seed: 1, ...compare(rounds) };
}

const run = (...scenes) => ({ machine: 'Abacus, 2 cores', gzippedBytes: 123_456, scenes });
const bench = (...args) => spawnSync(process.execPath, [join(ROOT, 'bench/run.js'), ...args], { encoding: 'utf8' });

const HEAP = {
  ...result('heap', [
    ['cairn', 1, 2],
    ['cairn', 2, 1.25],
    ['cairn', 8, 1.5],
    ['rapier', 1, 5],
    ['havok', 1, 1],
  ]),
  profile: { step: 2, serial: 0.1 },
};

test('a later run replaces whole scenes of the same runtime, and the rest stay in order', () => {
  const inFirefox = result('heap', [['cairn', 1, 3]], 'Firefox 140');
  const again = result('heap', [['cairn', 1, 4]]);
  const pile = result('pile', [['cairn', 1, 5]]);
  expect(mergeResults([run(inFirefox, HEAP), run(again, pile)]).scenes).toEqual([pile, again, inFirefox]);
  expect(() => mergeResults([run(), { ...run(), machine: 'Slide rule' }])).toThrow('one machine');
});

test('the serial share is printed only when the profile has it', () => {
  expect(formatResults(run(HEAP))).toMatch(/serial share\n.* 5\.0%/);
  expect(formatResults(run({ ...HEAP, profile: { step: 2 } }))).not.toContain('serial');
});

test('the report replaces the results in the manual, and nothing else', () => {
  const folder = makeFolder();
  const [original, copy] = [join(ROOT, 'docs'), folder].map((place) => join(place, 'performance.md'));
  copyFileSync(original, copy);
  publish(
    run(
      result('pile', [
        ['cairn', 1, 1],
        ['jolt', 1, 2],
      ]),
    ),
    folder,
  );
  publish(run(HEAP), folder);

  const [before, after] = [original, copy].map((path) => readFileSync(path, 'utf8').split(/<!--.*results -->/));
  expect([after[0], after[2]]).toEqual([before[0], before[2]]);
  expect(after[1]).toContain('2030-01-02. Hardware: Abacus, 2 cores');
  expect(after[1]).toContain('| heap | 9 bodies | a step | 2.00 | 5.00 | 1.00, collapsed | **0.40** (Rapier) |');
  expect(after[1]).toContain('| heap | 2.00 | 1.25 | 1.50 | 1.60 | 1.20 | 5.0% |');
  expect(after[1]).toContain('123 kB');
  expect(after[1]).not.toContain('pile');
  expect(readFileSync(join(folder, 'performance.svg'), 'utf8')).toBe(drawChart(run(HEAP)));
});

test("the coupled solver is set beside the soft one, and is nobody's peer", () => {
  const folder = makeFolder();
  const page = join(folder, 'performance.md');
  copyFileSync(join(ROOT, 'docs/performance.md'), page);
  const [pile, packing] = ['pile', 'packing'].map((scene) =>
    result(scene, [
      ['cairn', 1, 2],
      ['coupled', 1, 3],
      ['rapier', 1, 4],
    ]),
  );
  pile.rows[1].details = { islands: { soft: 1, coupled: 0 } };
  for (const row of packing.rows) {
    row.quality = { kind: 'overlap', value: 2e-6, escapes: 0 };
    row.settling = { seconds: [1, Infinity, 2], slowestMs: 9, coupledRuns: 2 };
  }
  publish(run(pile, packing), folder);
  const text = readFileSync(page, 'utf8');
  expect(text).toContain('| pile | 9 bodies | a step | 2.00 | 4.00 | **0.50** (Rapier) |');
  expect(text).toContain('3.00 ms: 1.50 ×, ending with 0 islands coupled and 1 soft');
  expect(text).toContain('| packing | **Cairn, coupled** | 3.00 | 0.75 | 9.00 | 2 of 3 | 1.50 | 0 | 0.0020 | 2 of 3 |');
});

test('bars are in proportion to time, and hollow for a collapse', () => {
  const bars = [...drawChart(run(HEAP)).matchAll(/<rect x.* width="(\d+)".* fill="(.+?)"/g)];
  expect(bars.map(([, width]) => width / bars[2][1])).toEqual([2, 5, 1]);
  expect(bars.map(([, , fill]) => fill === 'none')).toEqual([false, false, true]);
});

test('a saved run reads back as it was printed', () => {
  const path = join(makeFolder(), 'run.json');
  const measured = bench(
    '--scenes=start,heap',
    '--engines=cairn',
    '--threads=1',
    '--rounds=1',
    '--size=20',
    '--steps=5',
    `--save=${path}`,
    '--json',
  );
  expect(measured.status, measured.stderr).toBe(0);
  const [start, heap] = JSON.parse(measured.stdout).scenes;
  expect(start.rows[0].rounds).toHaveLength(9);
  expect(heap.profile).toHaveProperty('solve');
  expect(JSON.parse(bench(`--from=${path}`, '--json').stdout).scenes).toEqual([heap, start]);
});

test.each([
  [['--from=package.json'], '--from cannot use package.json'],
  [['--browser', '--scenes=start'], '--browser cannot measure start'],
])('%j is refused', (args, message) => {
  expect(bench(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
