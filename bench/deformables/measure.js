// One contestant on one scene of deformables.
import { inTurns } from '../turns.js';
import { Judge } from './judge.js';
import { SCENES, STEPS } from './scenes.js';

/** @import { Scene, Tuning } from './scenes.js' */

/**
 * @callback Simulate
 * @param {Scene} scene
 * @param {Tuning} [tuning]
 * @returns {{ step: () => unknown, read: (piece: number, out: Float64Array) => unknown, destroy: () => void }}
 */

/**
 * @typedef {object} Job
 * @property {string} scene
 * @property {string} engine One of `CONTESTANTS`.
 * @property {number} [size]
 * @property {number} [steps]
 * @property {import('../measure.js').Job['pause']} [pause]
 */

/** @typedef {{ scene: string, engine: string, steps: number, ms: number, quality: import('./judge.js').Quality }} Row */

export const CONTESTANTS = ['cairn', 'jolt', 'jolt-tuned', 'rapier', 'rapier-tuned'];

/** @type {Record<string, () => Promise<{ simulate: Simulate }>>} */
const ADAPTERS = {
  cairn: () => import('./cairn.js'),
  jolt: () => import('./jolt.js'),
  rapier: () => import('./rapier.js'),
};

const WARM_UP = { size: 4, steps: 5 };

/** Of this process, so that waiting for a core does not count. */
function processorMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * A run that explodes ends there.
 * @param {Job} job
 * @returns {Promise<Row>}
 */
export async function measure(job) {
  const { scene, engine } = job;
  const { build, size, entries } = SCENES[scene];
  const { tuning, steps: ownSteps = STEPS } = entries[engine] ?? {};
  const { simulate } = await ADAPTERS[engine.replace('-tuned', '')]();

  const trial = simulate(build(WARM_UP.size), tuning);
  for (let step = 0; step < WARM_UP.steps; step++) trial.step();
  trial.destroy();

  const built = build(job.size ?? size);
  const simulation = simulate(built, tuning);
  const judge = new Judge(built);
  let [steps, ms] = [0, 0];
  await inTurns(job, job.steps ?? ownSteps, (_, until) => {
    for (; steps < until && !judge.explodedAt; steps++) {
      const start = processorMs();
      simulation.step();
      ms += processorMs() - start;
      judge.see(simulation.read);
    }
  });
  simulation.destroy();
  return { scene, engine, steps, ms: ms / steps, quality: judge.verdict() };
}
