// `npm run fuzz -- [target or saved input]... [--seconds N]`: runs the targets of tests/fuzz under libFuzzer.
import { existsSync, mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { attempt, Failure, main, ROOT, say } from '../lib/system.js';
import { buildNative } from '../test/native.js';
import { requireProgram } from '../test/programs.js';

const TARGETS = ['hull', 'mesh', 'field', 'decomposition', 'readers', 'calls'];
const FOLDER = join(ROOT, 'build/fuzz');
const USAGE = `usage: npm run fuzz -- [${TARGETS.join(' | ')} | a saved input]... [--seconds N]`;

// Inputs are choices, and a short one is no quicker than a long one. A case that takes a minute has hung.
const LIBFUZZER_OPTIONS = ['-max_len=2048', '-len_control=0', '-timeout=60', '-print_final_stats=1'];

function readArguments() {
  try {
    return parseArgs({ options: { seconds: { type: 'string', default: '60' } }, allowPositionals: true });
  } catch {
    throw new Failure(USAGE);
  }
}

function jobFor(name, seconds) {
  if (TARGETS.includes(name)) {
    const corpus = join(FOLDER, 'corpus', name);
    mkdirSync(corpus, { recursive: true });
    return { target: name, args: [corpus, `-max_total_time=${seconds}`, `-artifact_prefix=${FOLDER}/${name}-`] };
  }
  const [target] = basename(name).split('-');
  if (!TARGETS.includes(target) || !existsSync(name)) throw new Failure(USAGE);
  return { target, args: [resolve(name)] };
}

async function build() {
  const clang = await requireProgram('clang');
  await requireProgram('libclang-rt-dev');
  await requireProgram('llvm');
  say('building the fuzz targets');
  const settings = [`-DCMAKE_C_COMPILER=${clang}`, '-DCAIRN_SANITIZE=address,undefined', '-DCAIRN_LIBFUZZER=ON'];
  await buildNative('fuzz', { folder: FOLDER, settings });
}

await main(async () => {
  const { values, positionals } = readArguments();
  if (!/^[1-9]\d*$/.test(values.seconds)) throw new Failure(USAGE);
  const jobs = (positionals.length > 0 ? positionals : TARGETS).map((name) => jobFor(name, values.seconds));
  await build();
  for (const { target, args } of jobs) {
    say(`fuzzing ${target}`);
    const options = { live: true, env: { CAIRN_FUZZ_TARGET: target, UBSAN_OPTIONS: 'print_stacktrace=1' } };
    const { ok } = await attempt(join(FOLDER, 'tests/fuzz/fuzz'), [...LIBFUZZER_OPTIONS, ...args], options);
    if (!ok) throw new Failure(`${target} failed. To run a saved input again: npm run fuzz -- FILE`);
  }
});
