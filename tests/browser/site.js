import { once } from 'node:events';
import { createServer } from 'node:http';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';

export const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

const PAGE = '<!doctype html><link rel="icon" href="data:,"><script src="/app.js"></script>';

// As an app's bundler would, with no setting for the package. A classic script cannot hold a top-level await.
function bundle(contents) {
  const stdin = { contents, resolveDir: import.meta.dirname };
  // The project's own tsconfig.json would lead to the sources.
  return buildSync({ stdin, bundle: true, minify: true, write: false, tsconfigRaw: {} }).outputFiles[0].text;
}

/** Serves a page that runs `source` until the test ends. `requests` lists the paths asked for. */
export async function serveApp(source, headers = {}) {
  const files = { '/': ['text/html', PAGE], '/app.js': ['text/javascript', bundle(source)] };
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const [type, content] = files[url] ?? ['text/plain'];
    response.writeHead(content ? 200 : 404, { 'Content-Type': type, ...headers }).end(content);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}/`, requests };
}
