// Times one scene in one engine, in this process.
import { ENGINES } from './engines/index.js';
import { SCENES } from './scenes/index.js';
import { POSE_LENGTH } from './scenes/scene.js';
import { score } from './score.js';

/** @import { Details, Simulation } from './engines/index.js' */
/** @import { Scene } from './scenes/scene.js' */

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
 * @typedef {object} Measurement
 * @property {string} scene
 * @property {string} engine
 * @property {number} threads
 * @property {number} bodies
 * @property {number} steps
 * @property {number} ms The mean time of a step.
 * @property {import('./score.js').Quality} quality
 * @property {Record<string, number>} [stages] Mean milliseconds by stage, when profiling.
 * @property {Details} [details]
 */

// A smaller copy of the scene runs first, so that V8 has optimised the code that the real one takes.
const WARM_UP_MS = 1000;
const WARM_UP_BODIES = 400;

/**
 * @param {Job} job
 * @returns {Promise<Measurement>}
 */
export async function measure(job) {
  const { simulate } = await ENGINES[job.engine]();
  const { build, size: standardSize } = SCENES[job.scene];
  const size = job.size ?? standardSize;

  const rehearsal = build(Math.min(size, WARM_UP_BODIES), job.seed);
  for (let spent = 0; spent < WARM_UP_MS; ) {
    const simulation = await simulate(rehearsal, job);
    spent += run(simulation, rehearsal, rehearsal.steps, job.profile).ms * rehearsal.steps;
    simulation.destroy();
  }

  const scene = build(size, job.seed);
  const steps = job.steps ?? scene.steps;
  const simulation = await simulate(scene, job);
  const { ms, stages, poses } = run(simulation, scene, steps, job.profile);
  const details = simulation.details?.();
  simulation.destroy();

  const { engine, threads } = job;
  const bodies = scene.bodies.length;
  return { scene: job.scene, engine, threads, bodies, steps, ms, quality: score(scene, poses), stages, details };
}

/**
 * @param {Simulation} simulation
 * @param {Scene} scene
 * @param {number} steps
 * @param {boolean} profile
 */
function run(simulation, scene, steps, profile) {
  const poses = new Float64Array(scene.bodies.length * POSE_LENGTH);
  const stageTimes = profile ? simulation.stageTimes : undefined;
  /** @type {Record<string, number>} */
  const stages = {};
  let total = 0;
  for (let step = 0; step < steps; step++) {
    const start = performance.now();
    simulation.step();
    if (scene.readsPoses) simulation.readPoses(poses);
    total += performance.now() - start;
    if (stageTimes) {
      for (const [stage, ms] of Object.entries(stageTimes())) stages[stage] = (stages[stage] ?? 0) + ms / steps;
    }
  }
  simulation.readPoses(poses);
  return { ms: total / steps, stages: stageTimes && stages, poses };
}
