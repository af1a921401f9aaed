import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, say } from './system.js';

export function readJson(path) {
  return JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
}

function isInstalled([folder, { version, optional }]) {
  const manifest = join(folder, 'package.json');
  if (folder === '') return true;
  return existsSync(join(ROOT, manifest)) ? readJson(manifest).version === version : optional;
}

/** Makes node_modules match the lock file, unless it does already. */
export async function installPackages() {
  if (Object.entries(readJson('package-lock.json').packages).every(isInstalled)) return;
  say('installing npm packages');
  // No dependency needs its install script, and this project's `prepare` would start the build again. The last two
  // flags undo what an outer `npm install --global` or `npm pack --dry-run` passes down.
  await run('npm', ['ci', '--ignore-scripts', '--include=dev', '--global=false', '--dry-run=false']);
}
