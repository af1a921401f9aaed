// Measures the contestants of one scene, each in a fresh process or browser.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { callInBrowser } from './browser/page.js';
import { isOutOfReach } from './compare.js';
import { formatEngine, formatMs } from './report.js';
import { parseJson } from './results.js';
import { conduct } from './turns.js';

/** @import { Browser } from './browser/launch.js' */
/** @import { Job, Measurement } from './measure.js' */
/** @import { Contestant, Pause } from './turns.js' */

/** @typedef {(measurement: Measurement) => void} Keep */

/** @param {string} message */
export function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

/** @type {(job: Job, reason: string) => undefined} */
function giveUp(job, reason) {
  fail(`${formatEngine(job)} failed on ${job.scene}: ${reason}`);
}

/** @type {(job: any, keep: (measurement: any) => unknown) => Contestant} */
export function inProcess(job, keep) {
  /** @type {import('node:child_process').ChildProcess} */
  let child;
  /** @type {(message: { pause?: Pause, measurement?: Measurement }) => void} */
  let hear;
  /** @type {Promise<unknown[]>} */
  let ended;

  async function listen() {
    const heard = new Promise((resolve) => {
      hear = resolve;
    });
    const { pause, measurement } = await Promise.race([heard, ended.then(() => ({}))]);
    if (pause) return pause;
    if (child.connected) child.disconnect();
    const [status, signal] = await ended;
    if (measurement) keep(measurement);
    else giveUp(job, `its process ended with ${signal ?? `status ${status}`}`);
  }

  return {
    start() {
      child = fork(new URL('contestant.js', import.meta.url), [JSON.stringify(job)], {
        // JSON would lose an infinite score.
        serialization: 'advanced',
        stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      });
      ended = once(child, 'exit');
      child.on('message', (message) => hear(/** @type {object} */ (message)));
      return listen();
    },
    resume(until) {
      // If the process has gone, its exit says so.
      child.send(until, () => {});
      return listen();
    },
  };
}

/**
 * A browser runs its job whole.
 * @type {(job: Job, keep: Keep, browser: Browser) => Contestant}
 */
function inBrowser(job, keep, browser) {
  const call = { module: '/bench/measure.js', name: 'measure', argument: job };
  const run = () =>
    callInBrowser(browser, call, job.tiered === true).then(
      (measurement) => void keep(parseJson(JSON.stringify(measurement))),
      (error) => giveUp(job, error.message),
    );
  return { start: run, resume: run };
}

/**
 * @param {Job[]} jobs
 * @param {number} rounds
 * @param {Browser} [browser]
 * @returns {Promise<Measurement[][]>} The rounds of each job that had any.
 */
export async function measureInTurns(jobs, rounds, browser) {
  /** @type {Measurement[][]} */
  const results = jobs.map(() => []);
  for (let round = 1; round <= rounds; round++) {
    const contestants = jobs.flatMap((job, i) => {
      if (isOutOfReach(results[i], results)) return [];
      /** @type {Keep} */
      function keep(measurement) {
        const name = `${formatEngine(job)}${job.profile ? ', profiled' : ''}`;
        console.error(`  round ${round}, ${name}: ${formatMs(measurement.ms)} ms`);
        results[i].push(measurement);
      }
      return browser ? inBrowser(job, keep, browser) : inProcess(job, keep);
    });
    await conduct(contestants);
  }
  return results.filter((measurements) => measurements.length > 0);
}
