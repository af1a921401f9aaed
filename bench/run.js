// `npm run bench`: every scene in every engine, each measurement in a fresh process.
import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { compare } from './compare.js';
import { ENGINES } from './engines/index.js';
import { engineName, integer, listOf, runCommand, sceneName, threadCount, UsageError } from './flags.js';
import { contestants } from './measure.js';
import { formatComparison, formatEngine, formatMs } from './report.js';
import { SCENES } from './scenes/index.js';

/** @import { Job, Measurement } from './measure.js' */

/**
 * @typedef {Pick<Job, 'size' | 'steps' | 'seed' | 'profile'> & {
 *   scenes: string[], engines: string[], threads: number[], rounds: number, tiered: boolean, json: boolean }} Options
 */

const ONCE = fileURLToPath(new URL('once.js', import.meta.url));

const FLAGS = {
  scenes: { help: 'Scenes, with commas', parse: listOf(sceneName), fallback: Object.keys(SCENES).join() },
  engines: { help: 'Engines, with commas', parse: listOf(engineName), fallback: Object.keys(ENGINES).join() },
  threads: { help: "Cairn's thread counts, with commas", parse: listOf(threadCount), fallback: '1,2' },
  rounds: { help: 'Measurements to take the median of', parse: integer(1, 100), fallback: '3' },
};

/**
 * @param {Job} job
 * @returns {Measurement | undefined} Nothing if the process failed. It has then said why.
 */
function measureApart(job) {
  const args = Object.entries(job).flatMap(([flag, value]) => {
    if (value === undefined || value === false) return [];
    return value === true ? `--${flag}` : `--${flag}=${value}`;
  });
  const child = spawnSync(process.execPath, [...process.execArgv, ONCE, '--json', ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  if (child.status !== 0) return undefined;
  // An engine may have printed lines of its own first.
  const line = child.stdout.trimEnd().split('\n').at(-1) ?? '';
  // JSON writes infinity as null.
  return JSON.parse(line, (_, value) => value ?? Infinity);
}

/** @param {string} message */
function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

/**
 * Engines take turns within each round, so that a machine's changing speed touches them all alike.
 * @param {Job[]} jobs
 * @param {number} rounds
 * @param {() => string} progress
 */
function measureInTurns(jobs, rounds, progress) {
  /** @type {Measurement[][]} */
  const results = jobs.map(() => []);
  for (let round = 1; round <= rounds; round++) {
    for (const [i, job] of jobs.entries()) {
      process.stderr.write(`${progress()} ${job.scene}, round ${round}, ${formatEngine(job)}: `);
      const measurement = measureApart(job);
      if (measurement) {
        console.error(`${formatMs(measurement.ms)} ms`);
        results[i].push(measurement);
      } else {
        fail(`${formatEngine(job)} failed on ${job.scene}`);
      }
    }
  }
  return results.filter((measurements) => measurements.length > 0);
}

/** @param {Options} options */
async function main({ scenes, engines, threads, rounds, size, steps, seed, profile, tiered, json }) {
  if (profile && !engines.includes('cairn')) throw new UsageError('--profile needs cairn among --engines');
  const total = rounds * scenes.flatMap((scene) => contestants(scene, engines, threads)).length;
  if (total === 0) throw new UsageError(`${scenes} needs cairn among --engines`);
  let started = 0;

  const comparisons = scenes.flatMap((scene) => {
    const jobs = contestants(scene, engines, threads).map((contestant) => ({
      scene,
      ...contestant,
      profile: profile && contestant.engine === 'cairn',
      size,
      steps,
      seed,
      tiered,
    }));
    const results = measureInTurns(jobs, rounds, () => `[${++started}/${total}]`);
    const hashes = new Set(results.flat().flatMap((measurement) => measurement.details?.hash ?? []));
    if (hashes.size > 1) fail(`Cairn's runs of ${scene} ended in different states: ${[...hashes].join(', ')}`);
    return results.length > 0 ? { scene, ...compare(results) } : [];
  });

  const machine = `${cpus()[0]?.model ?? process.arch}, ${availableParallelism()} cores, Node ${process.versions.node}`;
  if (json) console.log(JSON.stringify({ machine, seed, rounds, scenes: comparisons }, null, 2));
  else
    console.log([`\n${machine}; seed ${seed}, median of ${rounds}`, ...comparisons.map(formatComparison)].join('\n\n'));
}

await runCommand(FLAGS, main);
