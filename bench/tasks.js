// The things that are timed: steps, rays, the building of a mesh, and steps among bodies that do nothing.
import { POSE_LENGTH } from './scenes/scene.js';
import { score, scoreRays } from './score.js';

/** @import { Adapter, Simulation } from './engines/index.js' */
/** @import { Job, Timing } from './measure.js' */
/** @import { Rays, Scene } from './scenes/scene.js' */

/**
 * @typedef {object} Task
 * @property {(adapter: Adapter, scene: Scene, job: Job, build: (size: number) => Scene) => Promise<Timing>} time
 * @property {string} unit What the milliseconds are of.
 * @property {boolean} threaded Whether Cairn's threads take any part.
 */

// A smaller copy of the scene runs first, so that V8 has optimised the code that the real one takes.
const WARM_UP_MS = 1000;
const WARM_UP_BODIES = 400;
const WARM_UP_TRIANGLES = 2000;
const WARM_UP_BUILDS = 10;
/** More copies of a mesh, built to see what each adds to the memory. */
const EXTRA_BUILDS = 2;
/** Twice what a resting body needs to fall asleep. */
const STEPS_TO_SLEEP = 60;
/** Two worlds take turns of this many steps: short beside a machine's changes of speed, long beside a cold cache. */
const TURN_STEPS = 50;

/** Adds up the time of a simulation's steps. */
class Stopwatch {
  #simulation;
  #scene;
  #stageTimes;
  #poses;
  #steps = 0;
  #total = 0;
  /** @type {Record<string, number>} */
  #stages = {};

  /**
   * @param {Simulation} simulation
   * @param {Scene} scene
   * @param {boolean} profile
   */
  constructor(simulation, scene, profile) {
    this.#simulation = simulation;
    this.#scene = scene;
    this.#stageTimes = profile ? simulation.stageTimes : undefined;
    this.#poses = new Float64Array(scene.bodies.length * POSE_LENGTH);
  }

  /** @param {number} steps */
  run(steps) {
    for (let step = 0; step < steps; step++) {
      const start = performance.now();
      this.#simulation.step();
      if (this.#scene.readsPoses) this.#simulation.readPoses(this.#poses);
      this.#total += performance.now() - start;
      if (!this.#stageTimes) continue;
      for (const [stage, ms] of Object.entries(this.#stageTimes())) {
        this.#stages[stage] = (this.#stages[stage] ?? 0) + ms;
      }
    }
    this.#steps += steps;
    return this;
  }

  /**
   * Destroys the simulation.
   * @returns {Timing}
   */
  finish() {
    this.#simulation.readPoses(this.#poses);
    const details = this.#simulation.details?.();
    this.#simulation.destroy();
    const means = Object.entries(this.#stages).map(([stage, ms]) => [stage, ms / this.#steps]);
    return {
      work: `${this.#scene.bodies.length} bodies, ${this.#steps} steps`,
      ms: this.#total / this.#steps,
      quality: score(this.#scene, this.#poses),
      stages: this.#stageTimes && Object.fromEntries(means),
      details,
    };
  }
}

/** @type {(adapter: Adapter, scene: Scene, job: Job) => Promise<void>} */
async function rehearse({ simulate }, scene, job) {
  for (let spent = 0; spent < WARM_UP_MS; ) {
    spent += new Stopwatch(await simulate(scene, job), scene, job.profile).run(scene.steps).finish().ms * scene.steps;
  }
}

/** @type {(simulation: Simulation, steps: number) => void} */
function advance(simulation, steps) {
  for (let step = 0; step < steps; step++) simulation.step();
}

/** @type {(simulation: Simulation, scene: Scene) => Pick<Timing, 'work' | 'ms' | 'quality'>} */
function castRays({ castDown }, scene) {
  const { origins, reach } = /** @type {Rays} */ (scene.rays);
  const distances = new Float64Array(origins.length / 3);
  const start = performance.now();
  for (let i = 0; i < distances.length; i++) {
    distances[i] = castDown(origins[3 * i], origins[3 * i + 1], origins[3 * i + 2], reach);
  }
  const ms = performance.now() - start;
  return { work: `${distances.length} rays into ${scene.bodies.length} bodies`, ms, quality: scoreRays(distances) };
}

/** @type {Task['time']} */
async function timeSteps(adapter, scene, job, build) {
  await rehearse(adapter, build(Math.min(scene.bodies.length, WARM_UP_BODIES)), job);
  return new Stopwatch(await adapter.simulate(scene, job), scene, job.profile).run(job.steps ?? scene.steps).finish();
}

/** @type {Task['time']} */
async function timeRays({ simulate }, scene, job) {
  const simulation = await simulate(scene, job);
  advance(simulation, job.steps ?? scene.steps);
  // The first pass is the warm-up.
  castRays(simulation, scene);
  const timing = { ...castRays(simulation, scene), details: simulation.details?.() };
  simulation.destroy();
  return timing;
}

/** @type {Task['time']} */
async function timeBuild({ simulate, highWater }, scene, job, build) {
  const [mesh] = scene.shapes;
  if (mesh.kind !== 'mesh') throw new Error(`A build is timed on a mesh, not on a ${mesh.kind}`);
  const triangles = mesh.indices.length / 3;
  const rehearsal = build(Math.min(triangles, WARM_UP_TRIANGLES));
  for (let i = 0; i < WARM_UP_BUILDS; i++) (await simulate(rehearsal, job)).destroy();

  const before = highWater?.() ?? 0;
  const start = performance.now();
  const copies = [await simulate(scene, job)];
  const ms = performance.now() - start;

  let triangleBytes;
  if (highWater) {
    // A later build reuses the scratch memory of the one before, so the mark rises only by what that one kept.
    const afterOne = highWater();
    for (let i = 0; i < EXTRA_BUILDS; i++) copies.push(await simulate(scene, job));
    triangleBytes = {
      peak: (afterOne - before) / triangles,
      kept: (highWater() - afterOne) / EXTRA_BUILDS / triangles,
    };
  }
  // Some engines show a body to rays only after a step.
  advance(copies[0], scene.steps);
  const { quality } = castRays(copies[0], scene);
  for (const copy of copies) copy.destroy();
  return { work: `${triangles} triangles`, ms, quality, triangleBytes };
}

/** @type {Task['time']} */
async function timeCrowd(adapter, scene, job) {
  const { crowd, ...bare } = scene;
  await rehearse(adapter, bare, job);
  const simulations = [await adapter.simulate(scene, job), await adapter.simulate(bare, job)];
  for (const simulation of simulations) advance(simulation, STEPS_TO_SLEEP);

  const watches = simulations.map((simulation) => new Stopwatch(simulation, scene, job.profile));
  for (let left = job.steps ?? scene.steps; left > 0; left -= TURN_STEPS) {
    const awake = simulations[0].awakeCount?.();
    if (awake !== scene.bodies.length) throw new Error(`${awake} bodies are awake, not ${scene.bodies.length}`);
    for (const watch of watches) watch.run(Math.min(left, TURN_STEPS));
  }
  const [among, alone] = watches.map((watch) => watch.finish());
  const work = `${among.work}, among ${crowd?.statics.length} static and ${crowd?.sleepers.length} sleeping bodies`;
  return { ...among, work, toAlone: among.ms / alone.ms };
}

/** @satisfies {Record<string, Task>} */
export const TASKS = {
  steps: { time: timeSteps, unit: 'a step', threaded: true },
  rays: { time: timeRays, unit: 'in all', threaded: false },
  build: { time: timeBuild, unit: 'to build', threaded: false },
  crowd: { time: timeCrowd, unit: 'a step', threaded: true },
};
