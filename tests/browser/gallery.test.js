import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { Replay, World } from 'cairn-physics';
import { loadGltf } from 'cairn-physics/gltf';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { launchChromium } from './chromium.js';
import { countColors, findHandle, holdTime, now, opened, play, press, serveGallery } from './gallery.js';

const SCENES = join(ROOT, 'web-demo/scenes');
const NAMES = readdirSync(SCENES).flatMap((file) => /^(.*)\.ts$/.exec(file)?.[1] ?? []);
/** Frames before any input. */
const LEAD_IN = 10;

let browser;
let site;
/** A phone with a keyboard and a mouse, on a host that sends no isolation headers. Most tests share it. */
let page;
const complaints = [];

async function newPage(url, options) {
  const made = await browser.newPage(options);
  made.setDefaultTimeout(60_000);
  made.on('pageerror', (error) => complaints.push(error.message));
  made.on('console', (message) => {
    // Software WebGL warns of its own slowness.
    if (['error', 'warning'].includes(message.type()) && !/GPU stall/.test(message.text()))
      complaints.push(message.text());
  });
  await made.addInitScript(holdTime);
  await made.goto(url);
  return made;
}

beforeAll(async () => {
  [browser, site] = await Promise.all([launchChromium(), serveGallery()]);
  page = await newPage(`${site.plain}?bodies=100`, { viewport: { width: 360, height: 560 }, hasTouch: true });
});
afterAll(() => Promise.all([browser?.close(), site?.close()]));
afterEach(() => expect(complaints.splice(0)).toEqual([]));

async function reset() {
  await page.$eval('#reset', (button) => button.click());
  await opened(page);
}

async function visit(name) {
  await page.goto(`${site.plain}?bodies=100#${name}`);
  await opened(page, name);
  // The link of the scene that is open does nothing.
  if ((await now(page)).tick > 0) await reset();
}

const positions = () =>
  page.evaluate(() =>
    Object.fromEntries(
      globalThis.gallery.worlds.flatMap((world, i) => world.bodies.map(({ id, x, y, z }) => [`${i} ${id}`, [x, y, z]])),
    ),
  );

/** Begins the input that a scene's `check` names, and returns what ends it. */
async function give({ key, button, tap }) {
  if (key) {
    await page.keyboard.down(key);
    return () => page.keyboard.up(key);
  }
  if (button) await press(page, button);
  else if (tap) await page.click('#view');
  else {
    const { x, y } = await findHandle(page);
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + 30, y - 50);
  }
  return () => page.mouse.up();
}

test.each(NAMES)(
  'the scene %s opens at its link, is drawn, plays the same each time, and answers input',
  async (name) => {
    await visit(name);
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
    expect(await page.textContent('#error')).toBe('');
  },
);

describe('on a phone', () => {
  /** Returns what puts one finger at a point, or with none lifts it. */
  async function finger() {
    const session = await page.context().newCDPSession(page);
    onTestFinished(() => session.detach());
    let down = false;
    return async (point) => {
      const type = point ? (down ? 'touchMove' : 'touchStart') : 'touchEnd';
      down = Boolean(point);
      await session.send('Input.dispatchTouchEvent', { type, touchPoints: point ? [{ x: point.x, y: point.y }] : [] });
    };
  }

  test('the menu opens a scene, every control is on the screen, and the code can be read', async () => {
    await visit('pile');
    expect(await page.isVisible('#scenes')).toBe(false);
    await page.tap('#show-menu');
    expect(await page.locator('#scenes a').count()).toBe(NAMES.length);
    await page.getByRole('link', { name: 'Machines' }).tap();
    await opened(page, 'machines');
    expect(await page.isVisible('#scenes')).toBe(false);

    await page.tap('#panel summary');
    const outside = await page.$$eval(':is(main, #time) :is(button, input, select, .stick)', (controls) =>
      controls.flatMap((control) => {
        const { left, top, right, bottom, width } = control.getBoundingClientRect();
        return width > 0 && left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight
          ? []
          : control.outerHTML;
      }),
    );
    expect(outside).toEqual([]);
    expect([await page.isDisabled('#threads'), await page.isVisible('#no-threads')]).toEqual([true, true]);
    await page.tap('#panel summary');

    await page.tap('#show-source');
    await page.waitForSelector('#source[open]');
    expect(await page.textContent('#code')).toBe(readFileSync(join(SCENES, 'machines.ts'), 'utf8'));
    await press(page, 'Close');
  });

  test('a finger drags a body and throws it, and leaves the camera alone', async () => {
    await visit('shapes');
    await play(page, 60);
    const { x, y, id } = await findHandle(page);
    const read = () =>
      page.evaluate((wanted) => {
        const { worlds, stage } = globalThis.gallery;
        const { x, vx } = worlds[0].bodyById(wanted);
        return { x, vx, eye: [...stage.camera.position].map((value) => value.toFixed(6)) };
      }, id);
    const [touch, start] = [await finger(), await read()];
    for (let i = 0; i <= 6; i++) {
      await touch({ x: x - 8 * i, y: y - 16 * i });
      await play(page, 2);
    }
    await touch();
    const thrown = await read();
    await play(page, 10);
    const flying = await read();
    expect(thrown.x).toBeLessThan(start.x - 0.5);
    expect(thrown.vx).toBeLessThan(-3);
    expect(flying.vx / thrown.vx).toBeCloseTo(1, 1);
    expect(flying.eye).toEqual(start.eye);
  });

  test('the stick drives the car, and the halves of the view work the flippers', async () => {
    const touch = await finger();
    await visit('machines');
    const { x, y, width, height } = await page.locator('.stick').boundingBox();
    await touch({ x: x + width / 2, y: y + height - 2 });
    await play(page, 40);
    await touch();
    // Left to itself, it would go forward.
    const carSpeed = () => globalThis.gallery.worlds[0].constraints.find(({ kind }) => kind === 'wheel').b.vx;
    expect(await page.evaluate(carSpeed)).toBeLessThan(-1);

    await visit('pinball');
    for (const [point, raised] of [
      [{ x: 60, y: 300 }, [true, false]],
      [undefined, [false, false]],
      [{ x: 300, y: 300 }, [false, true]],
      [undefined, [false, false]],
    ]) {
      await touch(point);
      await play(page, 10);
      // The flippers are the first kinematic bodies. One is level when its rotation is none.
      const flippers = () =>
        globalThis.gallery.worlds[0].bodies.filter(({ motion }) => motion === 1).map(({ x, qy }) => qy * x < 0);
      expect((await page.evaluate(flippers)).slice(0, 2)).toEqual(raised);
    }
  });
});

describe('the time bar', () => {
  /** It gives up the focus as a click does, or the arrow keys would be the slider's. */
  async function seek(tick) {
    await page.getByRole('slider').fill(String(tick));
    await page.getByRole('slider').blur();
  }

  async function choose(name, buffer) {
    await page.tap('#show-menu');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Open a file')]);
    await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer });
  }

  test.each([
    ['pile', { tap: true }],
    ['pinball', { key: 'ArrowLeft' }],
    ['machines', { key: 'ArrowDown' }],
    ['rollback', { key: 'ArrowLeft' }],
  ])('pauses, steps and rewinds %s, with what it keeps beside its worlds', async (name, input) => {
    await visit(name);
    await play(page, 20);
    await press(page, 'Pause');
    await play(page, 3);
    const early = await now(page);
    await press(page, 'Step');
    await play(page, 3);
    expect((await now(page)).tick).toBe(early.tick + 1);
    await press(page, 'Play');
    await play(page, 20);
    const undisturbed = await now(page);

    await seek(early.tick);
    expect(await now(page)).toEqual(early);
    // Input plays on from there.
    const finish = await give(input);
    await play(page, 30);
    await finish();
    await play(page, 1);
    await press(page, 'Pause');
    const late = await now(page);
    for (const moment of [early, late, early]) {
      await seek(moment.tick);
      expect(await now(page)).toEqual(moment);
    }
    await press(page, 'Step');
    await press(page, 'Play');
    await play(page, 20);
    expect(await now(page)).toEqual(undisturbed);
    expect(await page.getAttribute('#slider', 'max')).toBe(String(undisturbed.tick));
    await page.getByRole('slider').press('Home');
    expect((await now(page)).tick).toBe(0);
    await page.getByRole('slider').blur();
  });

  test('a drag is recorded, and is let go on rewinding into it, and the recording plays', async () => {
    await visit('shapes');
    await play(page, LEAD_IN);
    const finish = await give({});
    await play(page, 20);
    const grabs = () => page.evaluate(() => globalThis.gallery.worlds[0].parts.length);
    expect(await grabs()).toBe(1);
    await finish();
    await play(page, 10);
    const end = await now(page);
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download a recording')]);
    await seek(LEAD_IN + 10);
    expect(await grabs()).toBe(0);

    expect(download.suggestedFilename()).toBe('shapes.cairn');
    const bytes = readFileSync(await download.path());
    const replay = new Replay(bytes);
    onTestFinished(() => replay.destroy());
    expect([replay.length, replay.verify()]).toEqual([end.tick, -1]);

    await choose('mine.cairn', bytes);
    await opened(page, 'mine');
    await play(page, end.tick + 15);
    expect(await now(page)).toEqual(end);
    expect(await page.locator('#readouts dd').allTextContents()).toEqual([`${end.tick} of ${end.tick}`, 'agree']);
    await seek(3);
    await press(page, 'Step');
    replay.seek(4);
    expect((await now(page)).hashes).toEqual([replay.world.hash()]);
    expect(await countColors(page)).toBeGreaterThan(100);
  });

  test('a file that is no recording shows why as text, and the scene goes on', async () => {
    await visit('joints');
    const bytes = Buffer.from('<img src="x"> This is a page of text, and is no kind of recording at all.');
    await choose('<img src="x">.txt', bytes);
    const shown = await page.getByRole('alert').textContent();
    expect(shown).toMatch(/Replay/);
    expect(() => new Replay(bytes)).toThrow(shown);
    await play(page, 3);
    expect([await page.textContent('#title'), (await now(page)).tick]).toEqual(['Every joint', 3]);
  });
});

describe('a glTF file', () => {
  const LEVEL = readFileSync(join(SCENES, 'level/level.glb'));

  /** A square floor at y = 2, with no physics, whose vertices are in a file of their own. */
  const FLOOR = {
    'floor.gltf': JSON.stringify({
      asset: { version: '2.0' },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0, translation: [0, 2, 0] }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: 'VEC3', min: [-1, 0, -1], max: [1, 0, 1] }],
      bufferViews: [{ buffer: 0, byteLength: 72 }],
      buffers: [{ uri: 'floor.bin', byteLength: 72 }],
    }),
    'floor.bin': new Float32Array([-1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0, -1, -1, 0, 1, 1, 0, 1]).buffer,
  };

  async function drop(files) {
    const contents = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString('base64')]);
    await page.evaluate((entries) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of entries) {
        dataTransfer.items.add(new File([Uint8Array.from(atob(text), (char) => char.charCodeAt(0))], name));
      }
      document.getElementById('view').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    }, contents);
    await opened(page);
  }

  test('that is dropped on the page is simulated as it is in Node', async () => {
    await drop({ 'mine.glb': LEVEL });
    await play(page, 30);
    const world = new World();
    onTestFinished(() => world.destroy());
    await loadGltf(world, new NodeIO(), LEVEL);
    while (world.tick < 30) world.step(1 / 60);
    expect([await page.textContent('#title'), (await now(page)).hashes]).toEqual(['mine.glb', [world.hash()]]);
  });

  test('with no physics is a level, on which balls come to rest', async () => {
    await drop(FLOOR);
    await play(page, 90);
    const [, ...balls] = Object.values(await positions());
    expect(balls.filter(([, y]) => y > 2 && y < 2.1).length).toBeGreaterThan(40);
  });

  test('that lacks its buffer says so, and the scene goes on', async () => {
    await visit('joints');
    await drop({ 'floor.gltf': FLOOR['floor.gltf'] });
    expect(await page.getByRole('alert').textContent()).toMatch('floor.gltf needs floor.bin');
    await play(page, 3);
    expect([await page.textContent('#title'), (await now(page)).tick]).toEqual(['Every joint', 3]);
  });
});

test('on an isolated page, the panel switches threads and solver, times each stage, and draws debug lines', async () => {
  const wide = await newPage(`${site.isolated}?bodies=200&threads=1`, { viewport: { width: 640, height: 480 } });
  onTestFinished(() => wide.close());
  async function run() {
    await opened(wide, 'pile');
    await wide.evaluate(() => globalThis.gallery.worlds[0].ready);
    await play(wide, 40);
    return wide.evaluate(() => {
      const [world] = globalThis.gallery.worlds;
      return { threads: world.threads, hash: world.hash() };
    });
  }
  await opened(wide, 'pile');
  await wide.click('#panel summary');
  const first = await run();
  expect(first.threads).toBe(1);
  await wide.selectOption('#threads', '2');
  expect(await run()).toEqual({ threads: 2, hash: first.hash });

  const [total, ...stages] = (await wide.locator('#step-time, #stages dd').allTextContents()).map(Number.parseFloat);
  expect(total).toBeGreaterThan(0);
  expect(stages.reduce((sum, ms) => sum + ms) / total).toBeCloseTo(1, 0);
  expect(Number(await wide.textContent('#bodies'))).toBe((await now(wide)).bodies);

  await wide.selectOption('#solver', 'coupled');
  expect((await run()).hash).not.toBe(first.hash);
  expect(new URL(wide.url()).search).toBe('?bodies=200&threads=2&solver=coupled');

  await wide.check('#debug');
  await play(wide, 1);
  const [drawn, lines] = await wide.evaluate(() => {
    const { stage, worlds } = globalThis.gallery;
    let count = 0;
    stage.scene.traverseVisible(({ isLineSegments, geometry }) => {
      if (isLineSegments) count += geometry.drawRange.count;
    });
    return [count, worlds[0].debugLines({ contacts: true, constraints: true }).vertices.length / 3];
  });
  expect(drawn).toBe(lines);
});
