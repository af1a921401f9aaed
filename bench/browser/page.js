// Runs a module of the project in a browser, on a page served on loopback that posts its result back.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { ROOT } from '../../scripts/lib/system.js';
import { launch } from './launch.js';

const TIME_LIMIT_MS = 600_000;
const SERVED = /^\/(bench|dist|node_modules|tests)\//;
/** @type {Record<string, string>} */
const TYPES = { '.js': 'text/javascript', '.mjs': 'text/javascript', '.wasm': 'application/wasm' };
/** Isolation gives a finer clock, and the shared memory that Jolt's SIMD build needs. */
const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

const IMPORTS = {
  'cairn-physics': '/dist/browser.js',
  'cairn-physics/threads': '/dist/browser-threads.js',
  '@dimforge/rapier3d-simd-compat': '/node_modules/@dimforge/rapier3d-simd-compat/dist/rapier.mjs',
  'jolt-physics/wasm-multithread': '/node_modules/jolt-physics/dist/jolt-physics.multithread.wasm.js',
  '@babylonjs/havok': '/node_modules/@babylonjs/havok/lib/esm/HavokPhysics_es.js',
};

/**
 * @typedef {object} Call
 * @property {string} module Its path from the root of the project, with a leading slash.
 * @property {string} name One of its exported functions.
 * @property {unknown} argument
 */

/** @param {Call} call */
function writePage({ module, name, argument }) {
  return `<!doctype html><link rel="icon" href="data:,">
    <script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>
    <script type="module">
      import('${module}')
        .then((module) => module.${name}(${JSON.stringify(argument)}))
        .then((value) => ({ value }), (error) => ({ error: String(error) }))
        .then((outcome) => fetch('/', { method: 'POST', body: JSON.stringify(outcome) }));
    </script>`;
}

/**
 * Resolves to what the function gives, by way of JSON, and rejects if it throws.
 * @param {import('./launch.js').Browser} browser
 * @param {Call} call
 */
export async function callInBrowser(browser, call, tiered = true) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1');
    if (request.method === 'POST') {
      server.emit('outcome', await json(request));
      response.end();
    } else if (pathname === '/') {
      response.writeHead(200, { ...ISOLATED, 'Content-Type': 'text/html' }).end(writePage(call));
    } else {
      const type = TYPES[extname(pathname)];
      const file = type && SERVED.test(pathname) && (await readFile(join(ROOT, pathname)).catch(() => undefined));
      if (file) response.writeHead(200, { ...ISOLATED, 'Content-Type': type }).end(file);
      else response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  const posted = once(server, 'outcome', { signal: AbortSignal.timeout(TIME_LIMIT_MS) }).then(
    ([outcome]) => outcome,
    () => ({ error: `no result in ${TIME_LIMIT_MS / 1000} s` }),
  );

  let session;
  try {
    session = await launch(browser, `http://127.0.0.1:${port}/`, tiered);
    const { value, error } = await Promise.race([posted, session.ended.then(() => ({ error: 'it ended early' }))]);
    if (error) throw new Error(`${browser}: ${error}`);
    return value;
  } finally {
    await session?.close();
    server.close();
    server.closeAllConnections();
  }
}
