// Finds the programs that the tests need, and installs those that are missing where there is apt.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from '../lib/lock.js';
import { attempt, Failure, findProgram, isExecutable, ROOT, say } from '../lib/system.js';

const MAC_BROWSERS = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
const MAC_FIREFOX = '/Applications/Firefox.app/Contents/MacOS/firefox';

function findChromium() {
  return (
    process.env.CAIRN_CHROMIUM ||
    findProgram('chromium', 'chromium-browser', 'google-chrome') ||
    MAC_BROWSERS.find(isExecutable)
  );
}

function findFirefox() {
  return process.env.CAIRN_FIREFOX || findProgram('firefox-esr', 'firefox') || [MAC_FIREFOX].find(isExecutable);
}

function findLibFuzzer() {
  const folder = spawnSync('clang', ['--print-runtime-dir'], { encoding: 'utf8' }).stdout?.trim();
  return folder && existsSync(folder) && readdirSync(folder).find((name) => name.startsWith('libclang_rt.fuzzer'));
}

const SETTINGS = { chromium: 'CAIRN_CHROMIUM', 'firefox-esr': 'CAIRN_FIREFOX' };

// By the name of its Debian package.
const FINDERS = {
  'build-essential': () => findProgram('make') && findProgram('cc'),
  chromium: findChromium,
  clang: () => findProgram('clang'),
  'clang-format': () => findProgram('clang-format'),
  'clang-tidy': () => findProgram('clang-tidy'),
  cmake: () => findProgram('cmake'),
  'firefox-esr': findFirefox,
  git: () => findProgram('git'),
  'libclang-rt-dev': findLibFuzzer,
  llvm: () => findProgram('llvm-symbolizer'),
};

function aptGet(...args) {
  const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=120', ...args];
  const [program, ...rest] = process.getuid?.() === 0 ? command : ['sudo', '--non-interactive', ...command];
  return attempt(program, rest);
}

/** Resolves to the path of the program of one of the packages above. */
export async function requireProgram(name) {
  const find = FINDERS[name];
  let output = '';
  if (!find() && findProgram('apt-get')) {
    // Stages overlap, and apt-get cannot.
    await withLock(join(ROOT, 'build/apt.lock'), async () => {
      say(`installing ${name} with apt-get`);
      await aptGet('update');
      ({ output } = await aptGet('install', '--yes', '--no-install-recommends', name));
    });
  }
  if (find()) return find();
  const setting = name in SETTINGS ? `, or set ${SETTINGS[name]} to its path` : '';
  throw new Failure(
    `the tests need ${name}, and could not install it. Install it (on Debian: sudo apt-get install ${name})` +
      `${setting}.\n${output}`,
  );
}
