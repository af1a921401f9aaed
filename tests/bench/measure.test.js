import { expect, test } from 'vitest';
import { ENGINES } from '../../bench/engines/index.js';
import { contestants, measure } from '../../bench/measure.js';
import { formatMeasurement } from '../../bench/report.js';
import { meshBuild, terrainHeight } from '../../bench/scenes/terrain.js';

const JOB = { engine: 'cairn', threads: 1, seed: 1, profile: false };

test('threads are used only where they take part, and peers only where they are compared', () => {
  const listed = (scene) =>
    contestants(scene, ['cairn', 'jolt'], [2, 4]).map(({ engine, threads }) => engine + threads);
  expect(listed('terrain')).toEqual(['cairn2', 'cairn4', 'jolt1']);
  expect(listed('rays')).toEqual(['cairn1', 'jolt1']);
  expect(listed('mesh-build')).toEqual(['cairn1', 'jolt1']);
  expect(listed('sleepers')).toEqual(['cairn2', 'cairn4']);
});

test.each([...Object.keys(ENGINES).map((engine) => [engine, 20_000]), ['jolt', 1e6]])(
  '%s builds a mesh of %i triangles that every ray finds',
  async (engine, size) => {
    const { origins } = meshBuild(1, 1).rays;
    let sum = 0;
    for (let i = 0; i < origins.length; i += 3) sum += origins[i + 1] - terrainHeight(origins[i], origins[i + 2]);
    const { quality } = await measure({ ...JOB, scene: 'mesh-build', engine, size });
    expect(quality.share).toBe(1);
    expect(quality.value).toBeCloseTo(sum / (origins.length / 3), 1);
  },
);

test("Cairn's bytes a triangle cover at least the vertices, and are more at peak", async () => {
  const { triangleBytes } = await measure({ ...JOB, scene: 'mesh-build', size: 200_000 });
  // A grid has one vertex of 12 bytes for two triangles.
  expect(triangleBytes.kept).toBeGreaterThan(6);
  expect(triangleBytes.peak).toBeGreaterThan(triangleBytes.kept);
});

test('rays into a heap of one body hit the share of the pit that it covers', async () => {
  const { quality } = await measure({ ...JOB, scene: 'rays', size: 1 });
  // Bodies are from 0.5 to 0.9 m across, and the rays cover a square of 12.3 m.
  expect(quality.share * 12.3 ** 2).toBeGreaterThan(0.15);
  expect(quality.share * 12.3 ** 2).toBeLessThan(0.9);
});

test('sleepers are timed against the same bodies alone', async () => {
  const measurement = await measure({ ...JOB, scene: 'sleepers', size: 3, steps: 70 });
  expect(measurement.work).toBe('3 bodies, 70 steps, among 3000 static and 300 sleeping bodies');
  expect(formatMeasurement(measurement)).toMatch(/[\d.]+ × alone, escapes 0/);
});
