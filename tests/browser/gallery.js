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

/** Waits until a scene has been built and not yet stepped, or has failed. */
export async function opened(page, name) {
  const ready = (wanted) =>
    (globalThis.gallery?.entry?.name === wanted && globalThis.gallery.player?.place.tick === 0) ||
    !document.getElementById('error').hidden;
  await page.waitForFunction(ready, name, { polling: 20 });
}
