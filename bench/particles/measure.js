// Cairn on one scene of particles.
import { highWater } from '../engines/cairn.js';
import { GRAVITY, TIME_STEP } from '../scenes/scene.js';
import { mean } from '../statistics.js';
import { inTurns } from '../turns.js';

/**
 * @typedef {object} Job
 * @property {string} scene
 * @property {number} threads
 * @property {number} [size]
 * @property {number} [steps]
 * @property {import('../measure.js').Job['pause']} [pause]
 */

/**
 * @typedef {object} Run
 * @property {number} count Of particles.
 * @property {number} ms
 * @property {{ peak: number, mean: number }} compression
 * @property {number} bytes The most that the module has had in use.
 * @property {string} hash
 */

// The engine's adapter must be the first to load it, to watch its memory.
const { World } = await import('cairn-physics');
const { build } = await import('./scenes.js');

const STEPS = 120;
const WARM_UP = { size: 500, steps: 10 };

/** @param {number} threads */
async function makeWorld(threads) {
  const world = new World({ gravity: [0, -GRAVITY, 0], sleeping: false, threads });
  await world.ready;
  if (world.threads !== threads) throw new Error(`Cairn runs on ${world.threads} threads, not on ${threads}`);
  return world;
}

/**
 * @param {Job} job
 * @returns {Promise<Run>}
 */
export async function measure(job) {
  const { scene, threads, size, steps = STEPS } = job;
  const trial = await makeWorld(threads);
  build(trial, scene, WARM_UP.size);
  for (let step = 0; step < WARM_UP.steps; step++) trial.step(TIME_STEP);

  const world = await makeWorld(threads);
  trial.destroy();
  const particles = build(world, scene, size);
  /** @type {number[]} */
  const compressions = [];
  let ms = 0;
  await inTurns(job, steps, (from, until) => {
    for (let step = from; step < until; step++) {
      const start = performance.now();
      world.step(TIME_STEP);
      ms += performance.now() - start;
      compressions.push(particles.compression);
    }
  });
  const compression = { peak: Math.max(...compressions), mean: mean(compressions) };
  const run = { count: particles.count, ms: ms / steps, compression, bytes: highWater(), hash: world.hash() };
  world.destroy();
  return run;
}
