// Installing the package as users do, in a folder outside the checkout.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { execute } from '../support/processes.js';

// A user's shell has neither this project's programs nor the variables that npm, git and Vitest give to scripts.
export const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_)|GIT_|NODE_ENV$)/.test(name)),
);
env.PATH = env.PATH.replace(/[^:]*node_modules\/\.bin:/g, '');
delete env.npm_config_local_prefix;

const npm = (cwd, ...args) => execute('npm', args, { cwd, env, timeout: 550_000 });

/** A folder that lasts for the tests of a file. */
export function useScratch() {
  const folder = mkdtempSync(join(tmpdir(), 'cairn-package-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Packs the present build, and resolves to the path of the tarball. */
export async function pack(folder) {
  const { stdout } = await npm(ROOT, 'pack', '--json', '--ignore-scripts', '--pack-destination', folder);
  return join(folder, JSON.parse(stdout)[0].filename);
}

export async function install(project, source) {
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  await npm(project, 'install', '--no-audit', '--prefer-offline', source);
}

/** Gives a project this checkout's copies of other packages, which saves downloading them. */
export function lend(project, ...names) {
  for (const name of names) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), link);
  }
}
