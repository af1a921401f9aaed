// Finds the pinned Emscripten, or installs it in the user's cache folder.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { withLock } from '../lib/lock.js';
import { attempt, CACHE, Failure, findProgram, run, say } from '../lib/system.js';

// Exact, because bindings-ts/loader stands in for this version's JavaScript runtime.
export const EMSCRIPTEN_VERSION = '4.0.9';

// conda-forge's Emscripten comes with Binaryen 117, which fails at -O2 and above.
const BINARYEN_VERSION = '121';

const HOME = join(CACHE, `emscripten-${EMSCRIPTEN_VERSION}`);
const RECORD = join(HOME, 'toolchain.json');

async function canOptimise({ emcc, env }) {
  const cwd = mkdtempSync(join(tmpdir(), 'cairn-emcc-'));
  writeFileSync(join(cwd, 'empty.c'), 'int main(void) { return 0; }');
  const { ok } = await attempt(emcc, ['-O3', '-flto', '-msimd128', 'empty.c'], { cwd, env });
  rmSync(cwd, { recursive: true });
  return ok;
}

async function fromPath() {
  const toolchain = { emcc: findProgram('emcc'), env: {} };
  if (!toolchain.emcc) return undefined;
  const { output } = await attempt(toolchain.emcc, ['-dumpversion']);
  const isPinned = output.split(/[\s-]/).includes(EMSCRIPTEN_VERSION);
  return isPinned && (await canOptimise(toolchain)) ? toolchain : undefined;
}

async function fromConda() {
  const conda = findProgram('micromamba', 'mamba', 'conda');
  if (!conda) return undefined;
  say(`installing Emscripten ${EMSCRIPTEN_VERSION} from conda-forge into ${HOME}`);
  const create = async (name, version) => {
    const prefix = join(HOME, name);
    await run(conda, ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', `${name}=${version}`]);
    return prefix;
  };
  const prefix = await create('emscripten', EMSCRIPTEN_VERSION);
  const env = { EM_BINARYEN_ROOT: await create('binaryen', BINARYEN_VERSION) };
  return { emcc: join(prefix, 'bin/emcc'), env, programs: join(prefix, 'bin') };
}

async function fromEmsdk() {
  if (!findProgram('git') || !findProgram('python3')) return undefined;
  say(`installing Emscripten ${EMSCRIPTEN_VERSION} with emsdk into ${HOME}`);
  const emsdk = join(HOME, 'emsdk');
  const repository = 'https://github.com/emscripten-core/emsdk.git';
  await run('git', ['clone', '--depth=1', `--branch=${EMSCRIPTEN_VERSION}`, repository, emsdk]);
  for (const verb of ['install', 'activate']) await run(join(emsdk, 'emsdk'), [verb, EMSCRIPTEN_VERSION]);
  return { emcc: join(emsdk, 'upstream/emscripten/emcc'), env: { EM_CONFIG: join(emsdk, '.emscripten') } };
}

async function install() {
  for (const source of [fromConda, fromEmsdk]) {
    rmSync(HOME, { recursive: true, force: true });
    try {
      const toolchain = await source();
      if (toolchain) return writeFileSync(RECORD, JSON.stringify(toolchain));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      say(error.message);
    }
  }
  throw new Failure(
    `the build needs Emscripten ${EMSCRIPTEN_VERSION}, and could not install it. Put that version's emcc on PATH, ` +
      'or install micromamba, or git and python3, and run this again with network access.',
  );
}

async function fromCache() {
  await withLock(`${HOME}.lock`, () => existsSync(RECORD) || install());
  const { emcc, env, programs } = JSON.parse(readFileSync(RECORD, 'utf8'));
  // Only emcc sees the toolchain's programs: there is a Node among them that must not replace the user's.
  return { emcc, env: programs ? { ...env, PATH: programs + delimiter + process.env.PATH } : env };
}

let found;

function toolchain() {
  found ??= fromPath().then((onPath) => onPath ?? fromCache());
  return found;
}

/** Runs emcc, which is looked for on first use. Resolves to what it printed. */
export async function emcc(args) {
  const { emcc, env } = await toolchain();
  return run(emcc, args, { env });
}

/** The program and arguments with which emcc would start Clang, up to the names of the files. */
async function askForCommand(targetFlags, source) {
  const output = await emcc([...targetFlags, '-###', '-c', source]);
  const line = output.match(/^ (.*?) "-###"/m)?.[1];
  if (!line) throw new Failure(`emcc did not say how it runs Clang\n${output}`);
  return [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
}

/** A function that compiles a file as `emcc -c` would, which takes longer to start than Clang takes over most files. */
export function compilerFor(targetFlags) {
  let command;
  return async (source, object, flags) => {
    command ??= askForCommand(targetFlags, source);
    const [clang, ...args] = await command;
    await run(clang, [...args, ...flags, '-c', source, '-o', object], { env: (await toolchain()).env });
  };
}
