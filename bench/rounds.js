// Measures the engines on one scene, in turns, each time in a fresh process or browser.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { callInBrowser } from './browser/page.js';
import { isOutOfReach } from './compare.js';
import { formatEngine, formatMs } from './report.js';
import { parseJson } from './results.js';

/** @import { Browser } from './browser/launch.js' */
/** @import { Job, Measurement } from './measure.js' */

const ONCE = fileURLToPath(new URL('once.js', import.meta.url));

/**
 * @param {Job} job
 * @returns {Measurement}
 */
function measureInNode(job) {
  const args = Object.entries(job).flatMap(([flag, value]) => {
    if (value === undefined || value === false) return [];
    return value === true ? `--${flag}` : `--${flag}=${value}`;
  });
  const child = spawnSync(process.execPath, [...process.execArgv, ONCE, '--json', ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  if (child.status !== 0) throw new Error(`its process ended with ${child.signal ?? `status ${child.status}`}`);
  // An engine may have printed lines of its own first.
  return parseJson(child.stdout.trimEnd().split('\n').at(-1) ?? '');
}

/** @type {(job: Job, browser: Browser) => Promise<Measurement>} */
async function measureInBrowser(job, browser) {
  const call = { module: '/bench/measure.js', name: 'measure', argument: job };
  return parseJson(JSON.stringify(await callInBrowser(browser, call, job.tiered === true)));
}

/** @param {string} message */
export function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

/**
 * Engines take turns within each round, so that a machine's changing speed touches them all alike.
 * @param {Job[]} jobs
 * @param {number} rounds
 * @param {Browser} [browser]
 * @returns {Promise<Measurement[][]>} The rounds of each job that had any.
 */
export async function measureInTurns(jobs, rounds, browser) {
  /** @type {Measurement[][]} */
  const results = jobs.map(() => []);
  for (let round = 1; round <= rounds; round++) {
    for (const [i, job] of jobs.entries()) {
      if (isOutOfReach(results[i], results)) continue;
      process.stderr.write(`  round ${round}, ${formatEngine(job)}${job.profile ? ', profiled' : ''}: `);
      try {
        const measurement = browser ? await measureInBrowser(job, browser) : measureInNode(job);
        console.error(`${formatMs(measurement.ms)} ms`);
        results[i].push(measurement);
      } catch (error) {
        fail(`${formatEngine(job)} failed on ${job.scene}: ${/** @type {Error} */ (error).message}`);
      }
    }
  }
  return results.filter((measurements) => measurements.length > 0);
}
