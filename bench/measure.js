// Times one scene in one engine, in this process.
import { ENGINES } from './engines/index.js';
import { SCENES } from './scenes/index.js';
import { TASKS } from './tasks.js';

/**
 * @typedef {object} Job
 * @property {string} scene
 * @property {string} engine
 * @property {number} threads
 * @property {number} seed
 * @property {boolean} profile
 * @property {number} [size] The scene's own unless given.
 * @property {number} [steps] The scene's own unless given.
 */

/**
 * @typedef {object} Timing
 * @property {string} work What was timed, in words.
 * @property {number} ms
 * @property {import('./score.js').Quality} quality
 * @property {Record<string, number>} [stages] Mean milliseconds by stage, when profiling.
 * @property {import('./engines/index.js').Details} [details]
 * @property {number} [toAlone] The time in a crowd, over the time without it.
 * @property {{ kept: number, peak: number }} [triangleBytes]
 */

/** @typedef {Timing & { scene: string, engine: string, threads: number, unit: string }} Measurement */

/**
 * Who can be measured on a scene. Peers run on one thread, as does Cairn where more would take no part.
 * @param {string} scene
 * @param {string[]} engines
 * @param {number[]} threads
 */
export function contestants(scene, engines, threads) {
  const { task, cairnOnly } = SCENES[scene];
  return engines.flatMap((engine) => {
    if (engine !== 'cairn') return cairnOnly ? [] : { engine, threads: 1 };
    return (TASKS[task].threaded ? threads : [1]).map((count) => ({ engine, threads: count }));
  });
}

/**
 * @param {Job} job
 * @returns {Promise<Measurement>}
 */
export async function measure(job) {
  const { scene, engine, threads, seed } = job;
  const { build, size, task } = SCENES[scene];
  const { time, unit } = TASKS[task];
  const timing = await time(await ENGINES[engine](), build(job.size ?? size, seed), job, (other) => build(other, seed));
  return { scene, engine, threads, unit, ...timing };
}
