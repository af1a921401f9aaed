import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { countCrossings } from '../../bench/deformables/crossings.js';
import { Judge } from '../../bench/deformables/judge.js';
import { measure } from '../../bench/deformables/measure.js';
import { placed, SCENES } from '../../bench/deformables/scenes.js';
import { publishRows } from '../../bench/deformables/table.js';
import { GRAVITY, TIME_STEP } from '../../bench/scenes/scene.js';

/** The verdict on a scene whose points `move` changes, by their coordinate from the origin, its axis and the step. */
function judge(scene, steps, move) {
  const seen = new Judge(scene);
  for (let step = 0; step < steps; step++) {
    const points = scene.points.map((x, i) => move(x, i % 3, step));
    seen.see((piece, out) => out.set(placed({ points }, scene.origins[piece])));
  }
  return seen.verdict();
}

test('the judge measures stretch, volume and height, and sees an explosion', () => {
  const { stretch } = judge(SCENES.cloth.build(5), 40, (x, axis, step) => x * (axis === 2 ? (step ? 1.01 : 1.2) : 1));
  expect([stretch.peak, stretch.settled]).toEqual([expect.closeTo(0.2, 9), expect.closeTo(0.01, 9)]);
  const { volumeLost } = judge(SCENES['soft-cubes'].build(2), 1, (x) => 0.9 * x);
  expect(volumeLost.peak).toBeCloseTo(1 - 0.9 ** 3, 9);
  const ropes = SCENES.ropes.build(2);
  expect(judge(ropes, 3, (x, axis, step) => [step ? -x : x, -0.25 * step, 0][axis]).regained).toBeCloseTo(0.9, 9);
  expect(judge(ropes, 3, (x, _, step) => (step === 2 ? NaN : x))).toEqual({ explodedAt: 3 });
});

test('triangles cross only where one passes through another', () => {
  const pair = (x, low) =>
    countCrossings([0, 0, 0, 2, 0, 0, 0, 0, 2, x, low, 0.4, x, 1, 0.3, x, 1, 0.5], [0, 1, 2, 3, 4, 5]);
  expect([pair(0.5, -0.1), pair(0.5, 0.1), pair(1.9, -0.1)]).toEqual([1, 0, 0]);
  const { points, triangles } = SCENES.cloth.build(6);
  expect(countCrossings(points, triangles)).toBe(0);
});

test.each(['cairn', 'jolt', 'rapier'])('%s builds each kind where the scene says, and lets it fall', async (engine) => {
  const { simulate } = await import(`../../bench/deformables/${engine}.js`);
  for (const name of ['cloth', 'ropes', 'soft-cubes']) {
    const scene = SCENES[name].build(name === 'cloth' ? 6 : 2);
    const simulation = simulate(scene, SCENES[name].entries[`${engine}-tuned`]?.tuning);
    const piece = scene.origins.length - 1;
    const start = placed(scene, scene.origins[piece]);
    const points = new Float64Array(start.length);
    simulation.read(piece, points);
    expect([...points]).toEqual(start.map((x) => expect.closeTo(x, 5)));
    for (let step = 0; step < 6; step++) simulation.step();
    simulation.read(piece, points);
    simulation.destroy();
    const fall = (start.at(-2) - points.at(-2)) / (0.5 * GRAVITY * (6 * TIME_STEP) ** 2);
    expect(Math.abs(fall - 1), name).toBeLessThan(0.2);
    for (const pin of scene.pins) expect(points[3 * pin + 1]).toBeCloseTo(start[3 * pin + 1], 3);
  }
});

test('a report replaces its own section', async () => {
  const row = await measure({ scene: 'cloth-draped', engine: 'cairn', size: 6, steps: 10 });
  const folder = mkdtempSync(join(tmpdir(), 'cairn-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const page = join(folder, 'page.md');
  writeFileSync(page, 'before\n<!-- deformables -->\nstale\n<!-- end of deformables -->\nafter\n');
  const rows = [
    { ...row, ms: 1 },
    { ...row, engine: 'jolt', ms: 4, steps: 3, quality: { explodedAt: 3 } },
  ];
  publishRows(rows, 'Caption.', page);
  const text = readFileSync(page, 'utf8');
  expect(text).toMatch(/^before\n[\s\S]*\| cloth-draped \| cairn \| 10 \| 1.00 \|[\s\S]*\nafter\n$/);
  expect(text).toContain('| jolt | 3, exploded | 4.00 | 0.25 |');
  expect(text).not.toContain('stale');
});
