// `npm run bench`: every scene in every engine.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ROOT } from '../scripts/lib/system.js';
import { BROWSERS, describeBrowser } from './browser/launch.js';
import { compare } from './compare.js';
import { runDeformables } from './deformables/run.js';
import { isPeer } from './engines/index.js';
import { engineName, integer, listOf, runCommand, sceneName, threadCount, UsageError } from './flags.js';
import { contestants } from './measure.js';
import { runParticles } from './particles/run.js';
import { publish } from './publish/manual.js';
import { formatResults } from './report.js';
import { describeMachine, loadResults, mergeResults, saveResults } from './results.js';
import { fail, measureInTurns } from './rounds.js';
import { SCENES } from './scenes/index.js';

/** @import { Browser } from './browser/launch.js' */
/** @import { Job } from './measure.js' */
/** @import { Results } from './results.js' */

/**
 * @typedef {Pick<Job, 'size' | 'steps' | 'runs' | 'seed' | 'profile'> & {
 *   scenes?: string[], engines?: string[], threads: number[], rounds: number, tiered: boolean, json: boolean,
 *   browser: boolean, save?: string, from?: string[], report: boolean }} Options
 */

const BROWSER_SCENES = ['heap', 'pile'];
/** Browsers take no turns, so they get this many times the rounds. */
const BROWSER_ROUNDS = 3;

const FLAGS = {
  scenes: { help: `Scenes, with commas (default: all, or ${BROWSER_SCENES} in browsers)`, parse: listOf(sceneName) },
  engines: { help: "Engines, with commas (default: the scene's own)", parse: listOf(engineName) },
  threads: { help: "Cairn's thread counts in Node, with commas", parse: listOf(threadCount), fallback: '1,2,8' },
  rounds: { help: "Times to repeat each scene's rounds, for their median", parse: integer(1, 100), fallback: '1' },
  browser: { help: "Measure in Chromium and Firefox instead of Node, with Cairn's plain build" },
  deformables: { help: 'Measure ropes, cloth and soft bodies instead, which have flags of their own' },
  particles: { help: 'Measure liquids and grains instead, which have flags of their own' },
  save: { help: 'The file to keep the results in (default: a new one in build/bench)', parse: String },
  from: { help: 'Merge these saved results, with commas, instead of measuring', parse: listOf(String) },
  report: { help: 'Write the results and their chart into docs/performance.md' },
};

/**
 * @param {string} scene
 * @param {Options} options
 * @param {Browser} [browser]
 */
async function measureScene(scene, { engines, threads, rounds, size, steps, runs, seed, profile, tiered }, browser) {
  const { task, ladder, rounds: ownRounds = browser ? BROWSER_ROUNDS : 1 } = SCENES[scene];
  const jobs = contestants(scene, engines, browser ? [1] : threads, size).map((contestant) => ({
    scene,
    runs,
    ...contestant,
    profile: profile && !isPeer(contestant.engine),
    steps,
    seed,
    tiered,
  }));
  const results = await measureInTurns(jobs, ownRounds * rounds, browser);
  if (results.length === 0) return undefined;

  const bySolver = ['cairn', 'coupled'].map((name) => results.flat().filter(({ engine }) => engine === name));
  for (const alike of ladder ? results : bySolver) {
    const hashes = new Set(alike.flatMap((measurement) => measurement.details?.hash ?? []));
    if (hashes.size > 1) fail(`Cairn's runs of ${scene} ended in different states: ${[...hashes].join(', ')}`);
  }

  const comparison = compare(results, ladder);
  const single = jobs.find((job) => job.engine === 'cairn' && job.threads === 1);
  if (!single || task !== 'steps' || ladder || browser) return comparison;
  // Reading the clock between stages takes time, so the profile is a measurement of its own.
  const profiled = profile ? comparison.rows : (await measureInTurns([{ ...single, profile: true }], 1)).flat();
  return { ...comparison, profile: profiled.find((row) => row.stages && row.threads === 1)?.stages };
}

/**
 * @param {Options} options
 * @returns {Promise<Results>}
 */
async function measureAll(options) {
  const { engines, threads, profile, browser, seed, tiered } = options;
  if (profile && engines?.every(isPeer)) throw new UsageError('--profile needs cairn among --engines');
  const asked = options.scenes ?? (browser ? BROWSER_SCENES : Object.keys(SCENES));
  const scenes = asked.filter((scene) => contestants(scene, engines, threads).length > 0);
  if (scenes.length === 0) throw new UsageError(`${asked} needs cairn among --engines`);
  const nodeOnly = scenes.filter(
    (scene) => SCENES[scene].cairnOnly || ['start', 'rollback'].includes(SCENES[scene].task),
  );
  if (browser && nodeOnly.length > 0) throw new UsageError(`--browser cannot measure ${nodeOnly}`);

  const now = new Date().toISOString();
  const path = options.save ?? join(ROOT, 'build/bench', `${now.slice(0, 19).replaceAll(':', '-')}.json`);
  /** @type {Results} */
  const results = {
    machine: describeMachine(),
    gzippedBytes: gzipSync(readFileSync(join(ROOT, 'dist/browser.js')), { level: 9 }).length,
    scenes: [],
  };
  for (const host of browser ? /** @type {Browser[]} */ (Object.keys(BROWSERS)) : [undefined]) {
    const runtime = host ? await describeBrowser(host) : `Node ${process.versions.node}`;
    for (const [i, scene] of scenes.entries()) {
      console.error(`[${i + 1}/${scenes.length}] ${scene}, in ${runtime}`);
      const comparison = await measureScene(scene, options, host);
      if (comparison) results.scenes.push({ scene, runtime, date: now.slice(0, 10), seed, tiered, ...comparison });
      // After every scene, so that a run that is cut short is not lost.
      saveResults(path, results);
    }
  }
  console.error(`saved in ${path}`);
  return results;
}

/** @param {Options} options */
async function main(options) {
  const results = options.from ? mergeResults(options.from.map(loadResults)) : await measureAll(options);
  if (options.from && options.save) saveResults(options.save, results);
  console.log(options.json ? JSON.stringify(results, null, 2) : formatResults(results));
  if (options.report) publish(results, join(ROOT, 'docs'));
}

if (process.argv.includes('--deformables')) await runDeformables();
else if (process.argv.includes('--particles')) await runParticles();
else await runCommand(FLAGS, main);
