import { join } from 'node:path';
import { createServer } from 'vite';
import { onTestFinished } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { useChromium } from './chromium.js';

/** Returns a function that serves the demo, and opens one of its pages. */
export function useDemo() {
  const open = useChromium();
  return async function openDemo(path) {
    const root = join(ROOT, 'web-demo');
    const vite = await createServer({ root, logLevel: 'error', server: { host: '127.0.0.1', port: 0, open: false } });
    onTestFinished(() => vite.close());
    await vite.listen();
    return open(`${vite.resolvedUrls.local[0]}${path}`);
  };
}
