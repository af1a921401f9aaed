import { chromium } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { requireProgram } from '../../scripts/test/programs.js';

// The second lets WebGL run without a graphics card.
const FLAGS = ['--disable-quic', '--enable-unsafe-swiftshader'];

export const launchChromium = async () =>
  chromium.launch({ executablePath: await requireProgram('chromium'), args: FLAGS });

/** Keeps a browser for the tests of a file, and returns a function that opens a page for one of them. */
export function useChromium() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  return async function open(url) {
    const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
    onTestFinished(() => page.close());
    page.setDefaultTimeout(120_000);
    const errors = [];
    const warnings = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => ({ error: errors, warning: warnings })[message.type()]?.push(message.text()));
    await page.goto(url);
    return { page, errors, warnings };
  };
}
