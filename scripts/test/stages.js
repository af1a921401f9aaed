// The stages of `npm test`. One that returns nothing counts as one test; any of them fails by throwing a Failure.
import { existsSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { readJson } from '../lib/packages.js';
import { mapOnCores } from '../lib/parallel.js';
import { attempt, Failure, listFiles, ROOT, run } from '../lib/system.js';
import { checkLayers } from './layers.js';
import { buildNative, configureNative, JOBS, NATIVE } from './native.js';
import { requireProgram } from './programs.js';

const npmProgram = (name) => join(ROOT, 'node_modules/.bin', name);

async function clangFormat() {
  const files = ['c', 'tests'].flatMap((folder) => listFiles(folder, /\.[ch]$/));
  await run(await requireProgram('clang-format'), ['--dry-run', '--Werror', ...files]);
}

async function clangTidy() {
  const program = await requireProgram('clang-tidy');
  await configureNative();
  const files = new Set(readJson(relative(ROOT, join(NATIVE, 'compile_commands.json'))).map(({ file }) => file));
  const command = ['-n', '19', program, '--quiet', '--warnings-as-errors=*', '-p', NATIVE];
  const tidy = (file) => attempt('nice', [...command, file]);
  const faults = (await mapOnCores([...files], tidy)).filter(({ ok }) => !ok);
  if (faults.length > 0) throw new Failure(faults.map(({ output }) => output).join(''));
}

async function biome() {
  await run(npmProgram('biome'), ['check', '--error-on-warnings']);
}

async function tsc() {
  await run(npmProgram('tsc'), []);
}

/** Whatever did not pass has failed, skipped tests included, and so has a runner that complains of anything else. */
function tally(passed, total, ok) {
  return { passed, failed: Math.max(total - passed, ok && total > 0 ? 0 : 1) };
}

async function cTests() {
  await buildNative('all');
  const args = ['--test-dir', NATIVE, '--parallel', JOBS, '--output-on-failure', '--timeout', '300'];
  const { ok, output } = await attempt('ctest', args);
  console.log(output);
  const results = output.match(/^ *\d+\/\d+ Test +#.*$/gm) ?? [];
  return tally(results.filter((line) => /\sPassed\s/.test(line)).length, results.length, ok);
}

async function vitest(project, ...more) {
  const report = 'build/vitest.json';
  rmSync(join(ROOT, report), { force: true });
  const args = ['run', '--allowOnly=false', '--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  args.push(`--maxWorkers=${JOBS}`, `--project=${project}`, ...more);
  const { ok } = await attempt(npmProgram('vitest'), args, { live: true });
  if (!existsSync(join(ROOT, report))) throw new Failure('Vitest wrote no report');
  const { numPassedTests, numTotalTests } = readJson(report);
  return tally(numPassedTests, numTotalTests, ok);
}

/** This one needs no build, and runs beside the others at the lowest priority, on whatever core they leave idle. */
export const BACKGROUND_STAGE = 'clang-tidy';

export const STAGES = {
  layers: checkLayers,
  'clang-format': clangFormat,
  biome,
  tsc,
  'clang-tidy': clangTidy,
  c: cTests,
  pthread: () => vitest('pthread', '--exclude=tests/physics/**'),
  // These files share processes, so that V8 does not compile and optimise the module anew for each.
  physics: () => vitest('pthread', '--no-isolate', 'tests/physics/'),
  plain: () => vitest('plain'),
  coupled: () => vitest('coupled'),
  scenes: () => vitest('scenes'),
  net: () => vitest('net'),
  'three-lowest': () => vitest('three-lowest'),
  bench: () => vitest('bench'),
  golden: () => vitest('golden'),
  browser: () => vitest('browser'),
  docs: () => vitest('docs'),
  package: () => vitest('package'),
};
