// Opens a page in a fresh headless browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../scripts/lib/system.js';
import { requireProgram } from '../../scripts/test/programs.js';
import { OPTIMISE_AT_LOAD } from '../v8-flags.js';

/**
 * @typedef {object} Session
 * @property {Promise<unknown>} ended Settles if the browser or its page goes away.
 * @property {() => Promise<void>} close
 */

/** @typedef {(program: string, url: string, tiered: boolean) => Promise<Session>} Opener */

/** A new profile would call home, and would stop a script that runs for long. */
const FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'browser.aboutwelcome.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'dom.max_script_run_time': 0,
};

/** @type {Opener} */
async function openChromium(program, url, tiered) {
  const { chromium } = await import('playwright-core');
  const browser = await chromium.launch({
    executablePath: program,
    args: tiered ? [] : [`--js-flags=${OPTIMISE_AT_LOAD}`],
  });
  const page = await browser.newPage();
  const ended = new Promise((resolve) => page.on('crash', resolve).on('close', resolve));
  await page.goto(url, { waitUntil: 'commit' });
  return { ended, close: () => browser.close() };
}

/**
 * Playwright drives only its own build of Firefox, so this one is just started on the page.
 * @type {Opener}
 */
async function openFirefox(program, url, tiered) {
  const profile = mkdtempSync(join(tmpdir(), 'cairn-firefox-'));
  const preferences = Object.entries({ ...FIREFOX_PREFERENCES, 'javascript.options.wasm_baselinejit': tiered });
  const lines = preferences.map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const child = spawn(program, ['--headless', '--no-remote', '--profile', profile, url], {
    stdio: 'ignore',
    env: { ...process.env, HOME: profile },
  });
  const ended = once(child, 'exit');
  async function close() {
    child.kill();
    await ended;
    rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  }
  return { ended, close };
}

export const BROWSERS = {
  Chromium: { debianName: 'chromium', open: openChromium },
  Firefox: { debianName: 'firefox-esr', open: openFirefox },
};

/** @typedef {keyof typeof BROWSERS} Browser */

/**
 * @param {Browser} browser
 * @param {string} url
 * @param {boolean} tiered Whether WebAssembly is optimised as it runs, as by default, or all at load.
 */
export async function launch(browser, url, tiered) {
  const { debianName, open } = BROWSERS[browser];
  return open(await requireProgram(debianName), url, tiered);
}

/**
 * The name and major version.
 * @param {Browser} browser
 */
export async function describeBrowser(browser) {
  const output = await run(await requireProgram(BROWSERS[browser].debianName), ['--version']);
  return `${browser} ${output.match(/(\d+)\.\d/)?.[1]}`;
}
