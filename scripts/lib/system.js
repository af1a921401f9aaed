// Running programs and finding folders, for the scripts that build and test the project.
import { spawn } from 'node:child_process';
import { accessSync, constants, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const SYSTEM_CACHE = join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
export const CACHE = join(process.env.XDG_CACHE_HOME || SYSTEM_CACHE, 'cairn-physics');

/** A failure whose message says all there is to say, so it is shown without a stack. */
export class Failure extends Error {}

/** Progress goes to stderr, which leaves stdout to `npm pack --json` and the benchmarks. */
export function say(message) {
  console.error(`cairn: ${message}`);
}

export async function main(script) {
  try {
    await script();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}

/** The full path of the first of these programs that is on PATH, or undefined. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable);
}

export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Runs a program to its end. Resolves to whether it succeeded and what it printed, unless `live` showed that. */
export function attempt(program, args, { cwd = ROOT, env = {}, live = false } = {}) {
  return new Promise((resolve) => {
    const stdio = live ? ['ignore', 2, 2] : ['ignore', 'pipe', 'pipe'];
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text) => {
        output += text;
      });
    }
    child.on('error', (error) => resolve({ ok: false, output: error.message }));
    child.on('close', (code) => resolve({ ok: code === 0, output }));
  });
}

/** The same, for a program that must succeed. Resolves to what it printed. */
export async function run(program, args, options) {
  const { ok, output } = await attempt(program, args, options);
  if (!ok) throw new Failure(`${program} failed\n${output}`);
  return output;
}

/** The files below a folder of the project whose names match, sorted, relative to the project. */
export function listFiles(folder, pattern) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .filter((path) => pattern.test(path))
    .map((path) => join(folder, path))
    .sort();
}
