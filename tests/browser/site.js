import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';

export const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript' };
const PAGE = '<!doctype html><link rel="icon" href="data:,"><script src="/app.js"></script>';

// As an app's bundler would, with no setting for the package. A classic script cannot hold a top-level await.
function bundle(contents) {
  const stdin = { contents, resolveDir: import.meta.dirname };
  // The project's own tsconfig.json would lead to the sources.
  return buildSync({ stdin, bundle: true, minify: true, write: false, tsconfigRaw: {} }).outputFiles[0].text;
}

async function listen(respond) {
  const server = createServer(respond);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Serves a page that runs `source` until the test ends. `requests` lists the paths asked for. */
export async function serveApp(source, headers = {}) {
  const files = { '/': ['text/html', PAGE], '/app.js': ['text/javascript', bundle(source)] };
  const requests = [];
  const url = await listen(({ url }, response) => {
    requests.push(url);
    const [type, content] = files[url] ?? ['text/plain'];
    response.writeHead(content ? 200 : 404, { 'Content-Type': type, ...headers }).end(content);
  });
  return { url, requests };
}

/** Serves the files of a folder until the test ends, and resolves to its URL. */
export function serveFolder(folder, headers = {}) {
  return listen(async ({ url }, response) => {
    const path = new URL(url, 'http://127.0.0.1').pathname.replace(/\/$/, '/index.html');
    const content = await readFile(join(folder, path)).catch(() => undefined);
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(content ? 200 : 404, { 'Content-Type': type, ...headers }).end(content);
  });
}
