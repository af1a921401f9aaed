// Builds and serves the gallery, and works its page frame by frame.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, preview } from 'vite';
import { ROOT } from '../../scripts/lib/system.js';

/** Builds the static site and serves it from a subfolder, both as a plain host would and with isolation headers. */
export async function serveGallery() {
  const outDir = mkdtempSync(join(tmpdir(), 'cairn-gallery-'));
  const config = { root: join(ROOT, 'web-demo'), logLevel: 'error', build: { outDir, reportCompressedSize: false } };
  await build(config);
  const listen = { host: '127.0.0.1', port: 0, open: false };
  const servers = await Promise.all(
    [false, undefined].map((configFile) => preview({ ...config, configFile, base: '/gallery/', preview: listen })),
  );
  const [plain, isolated] = servers.map(({ resolvedUrls }) => resolvedUrls.local[0]);
  async function close() {
    await Promise.all(servers.map((server) => server.close()));
    rmSync(outDir, { recursive: true });
  }
  return { plain, isolated, close };
}

/**
 * Run in the page before its scripts. Time then passes only in `playFrames`, by 1/60 s a frame. Without a graphics card
 * a picture costs far more than a step, so only the last frame is drawn, and only if that is asked for.
 */
export function holdTime() {
  let waiting = [];
  let frames = 0;
  globalThis.requestAnimationFrame = (callback) => waiting.push(callback);
  globalThis.playFrames = (count, draw) => {
    const { stage } = globalThis.gallery;
    stage.render = () => {};
    for (let i = 1; i <= count; i++) {
      if (draw && i === count) delete stage.render;
      const due = waiting;
      waiting = [];
      frames++;
      for (const callback of due) callback((1000 * frames) / 60);
    }
  };
}

export const play = (page, count, draw = false) =>
  page.evaluate((args) => globalThis.playFrames(...args), [count, draw]);

/** Waits until the page has opened what it was asked to, which if it has a `name` is that. */
export async function opened(page, name) {
  const asked = (wanted) => globalThis.gallery && (!wanted || globalThis.gallery.entry?.name === wanted);
  await page.waitForFunction(asked, name, { polling: 20 });
  await page.evaluate(() => globalThis.gallery.ready);
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

/** The state of the worlds on show. */
export const now = (page) =>
  page.evaluate(() => {
    const { worlds } = globalThis.gallery;
    return { tick: worlds[0].tick, hashes: worlds.map((world) => world.hash()), bodies: worlds[0].bodies.length };
  });

/** A pixel at which a press takes hold of a body, and that body's id. */
export const findHandle = (page) =>
  page.evaluate(() => {
    const { stage, player } = globalThis.gallery;
    const { left, top, width, height } = stage.canvas.getBoundingClientRect();
    for (const { world, offset } of player.placed) {
      for (const body of world.bodies.toReversed()) {
        const seen = offset.clone().add(body).project(stage.camera);
        const [x, y] = [left + (width * (1 + seen.x)) / 2, top + (height * (1 - seen.y)) / 2].map(Math.round);
        if (body.motion !== 2 || document.elementFromPoint(x, y) !== stage.canvas) continue;
        const { origin, direction } = stage.rayThrough(x, y);
        const hit = world.rayCast(...origin.clone().sub(offset), ...direction.multiplyScalar(1000));
        if (hit?.body === body) return { x, y, id: body.id };
      }
    }
    throw new Error('No dynamic body is in view.');
  });

/** Draws a frame, and gives how many colours it has. */
export const countColors = (page) =>
  page.evaluate(() => {
    globalThis.playFrames(1, true);
    const pen = new OffscreenCanvas(64, 64).getContext('2d', { willReadFrequently: true });
    pen.drawImage(globalThis.gallery.stage.canvas, 0, 0, 64, 64);
    const pixels = new Uint32Array(pen.getImageData(0, 0, 64, 64).data.buffer);
    return new Set(pixels).size;
  });
