import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { give } from './hands.js';
import {
  countColors,
  NAMES,
  now,
  page,
  play,
  positions,
  press,
  readouts,
  reset,
  SCENES,
  useGallery,
  visit,
} from './page.js';

useGallery();

/** Frames before any input. */
const LEAD_IN = 10;

test.each(NAMES)(
  'the scene %s opens at its link, names the keys of any stick, is drawn, plays the same each time, and answers input',
  async (name) => {
    await visit(name);
    expect((await page.textContent('#about')).includes('arrow keys, WASD')).toBe(await page.isVisible('.stick'));
    const check = await page.evaluate(() => globalThis.gallery.entry.scene.check ?? {});
    const { frames = 30, distance = 0.2 } = check;
    await play(page, LEAD_IN + frames);
    const [undisturbed, end] = [await positions(), await now(page)];
    expect(await countColors(page)).toBeGreaterThan(100);

    // Or any difference would prove nothing.
    await reset();
    await play(page, LEAD_IN + frames);
    expect(await now(page)).toEqual(end);

    await reset();
    await play(page, LEAD_IN);
    const finish = await give(check);
    await play(page, 1);
    // A body that the input has made is measured from where it began.
    const expected = { ...(await positions()), ...undisturbed };
    await play(page, frames - 1);
    const shifts = Object.entries(await positions()).map(([key, at]) =>
      Math.hypot(...at.map((value, axis) => value - (expected[key] ?? at)[axis])),
    );
    await finish();
    expect((await now(page)).tick).toBe(end.tick);
    expect(Math.max(...shifts)).toBeGreaterThan(distance);
    expect(await page.textContent('#message')).toBe('');
  },
);

test.each([
  ['pinball', 'pinball/table.ts'],
  ['machines', 'machines.ts'],
  ['character', 'character.ts'],
  ['vehicle', 'vehicle.ts'],
  ['level', 'level.ts'],
])('the code of %s opens at %s, and every file in its folder can be read', async (name, first) => {
  async function expectShown(path) {
    await page.waitForSelector('#code span');
    expect(await page.textContent('#source-name')).toBe(`web-demo/scenes/${path}`);
    expect(await page.textContent('#code')).toBe(readFileSync(join(SCENES, path), 'utf8'));
  }
  await visit(name);
  await page.tap('#show-source');
  await expectShown(first);
  const inFolder = readdirSync(join(SCENES, name)).filter((file) => /\.[jt]s$/.test(file));
  for (const path of [`${name}.ts`, ...inFolder.map((file) => `${name}/${file}`)]) {
    await press(page, path.split('/').at(-1));
    await expectShown(path);
  }
  await press(page, 'Close');
});

test('each weather has a look of its own', async () => {
  await visit('vehicle');
  const looks = new Map();
  for (let i = 0; i < 6; i++) {
    const { Road } = await readouts();
    const ground = await page.evaluate(() => {
      globalThis.playFrames(1, true);
      const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
      pen.drawImage(globalThis.gallery.stage.canvas, 0, 400, 60, 60, 0, 0, 1, 1);
      return [...pen.getImageData(0, 0, 1, 1).data];
    });
    for (const [road, other] of looks) {
      const difference = Math.hypot(...ground.map((value, channel) => value - other[channel]));
      expect(difference > 20, `${Road} against ${road}`).toBe(road !== Road);
    }
    looks.set(Road, ground);
    await press(page, 'Weather');
  }
  expect([...looks.keys()]).toEqual(['dry', 'wet', 'flooded', 'snow', 'ice']);
});
