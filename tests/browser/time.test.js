import { readFileSync } from 'node:fs';
import { Replay } from 'cairn-physics';
import { expect, test } from 'vitest';
import { useDemo } from './demo.js';

const openDemo = useDemo();
const poll = (read) => expect.poll(read, { timeout: 120_000 });

async function openScene(path, name) {
  const { page, errors } = await openDemo(path);
  // Without a graphics card every triangle and pixel costs time, and demo.test.js has drawn these pages.
  await page.evaluate(() => {
    globalThis.drawn = new Set();
    for (const name of ['drawArrays', 'drawElements', 'drawElementsInstanced']) {
      WebGL2RenderingContext.prototype[name] = function () {
        globalThis.drawn.add(this.canvas.ariaLabel);
      };
    }
  });
  await page.setViewportSize({ width: 320, height: 400 });
  // As text, since Vitest rewrites any `import` in a function.
  const scene = await page.evaluateHandle(
    `import(document.querySelector('body script').src).then((main) => main.${name})`,
  );
  const now = () =>
    scene.evaluate(({ world }) => ({ tick: world.tick, hash: world.hash(), bodies: world.bodies.length }));
  const reach = (tick) => poll(async () => (await now()).tick).toBeGreaterThan(tick);
  const press = (label) => page.locator('#controls').getByRole('button', { name: label, exact: true }).click();
  return { page, errors, now, reach, press };
}

async function chooseFile(page, press, name, buffer) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press('Open')]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer });
}

test.each([
  ['pile', '?bodies=30&threads=1', 'pile', (page) => page.mouse.click(160, 130)],
  ['pinball', 'pinball.html', 'game', (page) => page.keyboard.down('ArrowLeft')],
  ['mechanisms', 'mechanisms.html', 'yard', (page) => page.keyboard.down('ArrowDown')],
])('the %s can be scrubbed, played on, downloaded and opened', async (file, path, name, meddle) => {
  const { page, errors, now, reach, press } = await openScene(path, name);
  const slider = page.locator('#controls').getByRole('slider');
  await reach(10);
  await press('Pause');
  const early = await now();
  await press('Play');
  await meddle(page);
  await reach(early.tick + 20);
  await press('Pause');
  const late = await now();
  expect(late.bodies).toBe(early.bodies + Number(file === 'pile'));

  for (const moment of [early, late, early]) {
    await slider.fill(String(moment.tick));
    expect(await now()).toEqual(moment);
  }
  await slider.press('Home');
  expect((await now()).tick).toBe(0);

  await slider.fill(String(early.tick));
  await press('Play');
  await reach(early.tick + 10);
  await press('Pause');
  const end = await now();
  await poll(() => slider.getAttribute('max')).toBe(String(end.tick));

  const [download] = await Promise.all([page.waitForEvent('download'), press('Download')]);
  expect(download.suggestedFilename()).toBe(`${file}.cairn`);
  const bytes = readFileSync(await download.path());
  const replay = new Replay(bytes);
  expect([replay.world.hash(), replay.verify()]).toEqual([early.hash, -1]);
  replay.seek(replay.length);
  expect(replay.world.hash()).toBe(end.hash);

  await chooseFile(page, press, 'mine.cairn', bytes);
  const dialog = page.getByRole('dialog');
  const caption = (step) => `mine.cairn: ${end.bodies} bodies, step ${step} of ${replay.length}`;
  await poll(() => dialog.getByRole('status').textContent()).toBe(caption(replay.length));
  await dialog.getByRole('slider').fill('3');
  await poll(() => dialog.getByRole('status').textContent()).toBe(caption(3));
  expect(await page.evaluate(() => globalThis.drawn.has('A recording'))).toBe(true);
  await dialog.getByRole('button', { name: 'Close' }).click();
  expect(await now()).toEqual(end);
  expect(errors).toEqual([]);
});

test('a file that is no recording shows why as text, and the page goes on', async () => {
  const { page, errors, now, reach, press } = await openScene('?bodies=30&threads=1', 'pile');
  const bytes = Buffer.from('<img src="x"> This is a page of text, and is no kind of recording at all.');
  await chooseFile(page, press, 'notes.txt', bytes);
  const shown = await page.getByRole('dialog').getByRole('status').textContent();
  expect(shown).toMatch(/Replay/);
  expect(() => new Replay(bytes)).toThrow(shown);

  await page.keyboard.press('Escape');
  await reach((await now()).tick + 3);
  expect(errors).toEqual([]);
});
