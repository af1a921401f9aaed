// `npm run bench -- --particles`: liquids and grains, beside Rapier's pile of boxes.
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/system.js';
import { integer, keyOf, listOf, runCommand, UsageError } from '../flags.js';
import { describeMachine } from '../results.js';
import { fail, inProcess } from '../rounds.js';
import { DEFAULT_SEED } from '../scenes/index.js';
import { conduct } from '../turns.js';
import { SCENES } from './scenes.js';
import { formatResults, publishResults } from './table.js';

/** @import { Results } from './table.js' */

const FLAGS = {
  particles: { help: 'Measure liquids and grains' },
  scenes: { help: 'Scenes, with commas', parse: listOf(keyOf(SCENES)), fallback: Object.keys(SCENES).join() },
  size: { help: "Particles, and boxes in the pile, instead of each scene's own number", parse: integer(100, 100000) },
  steps: { help: "Steps, instead of each scene's own number", parse: integer(1, 10000) },
  report: { help: 'Write the results into docs/performance.md' },
};

/**
 * All take turns in one round, each in a process of its own.
 * @param {{ scenes: string[], size?: number, steps?: number }} options
 * @returns {Promise<Results>}
 */
async function measureAll({ scenes, size, steps }) {
  /** @type {Results} */
  const results = { pileMs: Number.NaN, scenes: {} };
  const pile = { scene: 'pile', engine: 'rapier', threads: 1, seed: DEFAULT_SEED, size, steps };
  const contestants = [inProcess(pile, ({ ms }) => Object.assign(results, { pileMs: ms }))];
  for (const scene of scenes) {
    const runs = /** @type {Results['scenes'][string]} */ ({});
    results.scenes[scene] = runs;
    const single = { particles: true, scene, engine: 'cairn', threads: 1, size: size ?? SCENES[scene].size, steps };
    const jobs = { single, double: { ...single, threads: 2 }, large: { ...single, size: 10 * single.size } };
    for (const [name, job] of Object.entries(jobs))
      contestants.push(inProcess(job, (run) => Object.assign(runs, { [name]: run })));
  }
  await conduct(contestants);
  return results;
}

/** @param {{ scenes: string[], size?: number, steps?: number, report: boolean, json: boolean }} options */
async function main(options) {
  const { scenes, size, steps, report, json } = options;
  if (report && (size || steps || scenes.length < Object.keys(SCENES).length))
    throw new UsageError('--report needs a whole run');
  const results = await measureAll(options);
  if (process.exitCode) return;
  for (const [scene, { single, double }] of Object.entries(results.scenes)) {
    if (single.hash !== double.hash) fail(`Cairn's runs of ${scene} ended in different states`);
  }
  console.log(json ? JSON.stringify(results, null, 2) : formatResults(results));
  if (!report || process.exitCode) return;
  const date = new Date().toISOString().slice(0, 10);
  const caption = `Measured on ${date}. Hardware: ${describeMachine()}. Software: Node ${process.versions.node}.`;
  publishResults(results, caption, join(ROOT, 'docs/performance.md'));
}

export const runParticles = () => runCommand(FLAGS, main, ['json', 'help']);
