import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { useChromium } from './chromium.js';

const open = useChromium();

test('the demo steps a pile on two threads without errors, and a click throws a body', async () => {
  const root = join(ROOT, 'web-demo');
  const vite = await createServer({ root, logLevel: 'error', server: { host: '127.0.0.1', port: 0, open: false } });
  onTestFinished(() => vite.close());
  await vite.listen();

  const { page, errors } = await open(`${vite.resolvedUrls.local[0]}?bodies=200&threads=2`);
  const shown = (id) => expect.poll(() => page.textContent(`#${id}`), { timeout: 120_000 });
  await shown('step-time').toMatch(/^[\d.]+ ms$/);
  await shown('threads').toBe('2');
  await shown('bodies').toBe('200');

  await page.mouse.click(420, 320);
  await shown('bodies').toBe('201');
  expect(await page.isHidden('#error')).toBe(true);
  expect(errors).toEqual([]);
});
