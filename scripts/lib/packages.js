import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, say } from './system.js';

export function readJson(path) {
  return JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
}

function isInstalled(project, [folder, { version, optional }]) {
  const manifest = join(project, folder, 'package.json');
  if (folder === '') return true;
  return existsSync(join(ROOT, manifest)) ? readJson(manifest).version === version : optional;
}

/** Makes the node_modules of a folder match its lock file, unless it does already. */
export async function installPackages(project = '.') {
  const { packages } = readJson(join(project, 'package-lock.json'));
  if (Object.entries(packages).every((entry) => isInstalled(project, entry))) return;
  say('installing npm packages');
  // No dependency needs its install script, and this project's `prepare` would start the build again. The last two
  // flags undo what an outer `npm install --global` or `npm pack --dry-run` passes down.
  const flags = ['--ignore-scripts', '--include=dev', '--global=false', '--dry-run=false'];
  await run('npm', ['ci', ...flags], { cwd: join(ROOT, project) });
}
