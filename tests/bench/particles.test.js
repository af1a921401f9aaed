import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { measure } from '../../bench/particles/measure.js';
import { publishResults } from '../../bench/particles/table.js';

// These load the engine, which `measure` must be the first to do.
const { PARTICLE_JOBS } = await import('../../bench/growth/particles.js');
const { build, SCENES, SPACING } = await import('../../bench/particles/scenes.js');
const { makeWorld } = await import('../api/fixture.js');

test.each(Object.keys(SCENES))('%s has the particles that it says, 1 m deep', (scene) => {
  const particles = build(makeWorld(), scene);
  // Grains are laid at random, and none lies across the floor.
  const [share, height] = SCENES[scene].kind === 'grains' ? [0.01, SPACING / 2] : [0.005, 0.005];
  expect(Math.abs(particles.count / SCENES[scene].size - 1)).toBeLessThan(share);
  expect(Math.abs(particles.measure().center[1] - 0.5)).toBeLessThan(height);
});

test('a small run ends alike on one thread and on two, and a larger one takes more memory', async () => {
  const runs = [];
  for (const [threads, size] of [
    [1, 400],
    [2, 400],
    [1, 20000],
  ])
    runs.push(await measure({ scene: 'dam-break', threads, size, steps: 2 }));
  const [single, double, large] = runs;
  expect(runs.map(({ count }) => count)).toEqual([400, 400, 20000]);
  expect(double.hash).toBe(single.hash);
  expect(Math.min(single.ms, single.compression.mean, large.bytes - double.bytes)).toBeGreaterThan(0);
});

test('a report replaces its own section', () => {
  const folder = mkdtempSync(join(tmpdir(), 'cairn-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const page = join(folder, 'page.md');
  writeFileSync(page, 'before\n<!-- particles -->\nstale\n<!-- end of particles -->\nafter\n');
  const single = { count: 100, ms: 3, compression: { peak: 0.02, mean: 0.005 }, bytes: 30000 };
  const runs = { single, double: { ms: 2 }, large: { count: 1100, ms: 36.3, bytes: 330000 } };
  publishResults({ pileMs: 15, scenes: { grains: runs } }, 'Caption.', page);
  const text = readFileSync(page, 'utf8');
  expect(text).toMatch(/^before\n[\s\S]*\nafter\n$/);
  for (const cell of ['0.20', '2.00 / 0.50', '1.50', '11.0', '300']) expect(text).toContain(`| ${cell} |`);
  expect(text).not.toContain('stale');
});

test('the growth jobs leave the particles that they should, and only the last asleep', () => {
  const ends = Object.values(PARTICLE_JOBS).map((job) => {
    const world = makeWorld({ sleeping: false });
    job(world, 400)();
    return [Math.sign(world.parts[0].count - 400), world.activeCount()];
  });
  expect(ends.join(' ')).toBe('0,1 1,1 0,1 0,0');
});
