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
 * @property {boolean} [tiered] Whether WebAssembly is left to be optimised as it runs.
 * @property {number} [size] The scene's own unless given.
 * @property {number} [steps] The scene's own unless given.
 */

/**
 * @typedef {object} Timing
 * @property {string} work What was timed, in words.
 * @property {number} ms
 * @property {import('./score.js').Quality} quality
 * @property {Record<string, number>} [stages] Mean milliseconds by stage, when profiling.
 * @property {Record<string, number>} [parts] More times in milliseconds, by name.
 * @property {number} [garbageBytes] Allocated in JavaScript by each step, or by each save.
 * @property {number} [stateBytes] Of a saved state.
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
 * @param {number} [size]
 * @returns {Pick<Job, 'engine' | 'threads' | 'size'>[]}
 */
export function contestants(scene, engines, threads, size = SCENES[scene].size) {
  const { task, cairnOnly, without, ladder } = SCENES[scene];
  return engines.flatMap((engine) => {
    if (engine !== 'cairn') return cairnOnly || without?.includes(engine) ? [] : { engine, threads: 1, size };
    if (ladder) return [100, 10, 1].map((part) => ({ engine, threads: 1, size: Math.ceil(size / part) }));
    return (TASKS[task].threaded ? threads : [1]).map((count) => ({ engine, threads: count, size }));
  });
}

/**
 * @param {Job} job
 * @returns {Promise<Measurement>}
 */
export async function measure(job) {
  const { scene, engine, threads, seed } = job;
  const { build, size, task } = SCENES[scene];
  const { time, unit, cold } = TASKS[task];
  const start = performance.now();
  const adapter = await ENGINES[engine]();
  const loadMs = performance.now() - start;
  const timing = await time(adapter, build(job.size ?? size, seed), job, (other) => build(other, seed));
  return { scene, engine, threads, unit, ...timing, ms: timing.ms + (cold ? loadMs : 0) };
}
