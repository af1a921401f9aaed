import { POSE_LENGTH } from './scenes/scene.js';
import { score } from './score.js';
import { mean, median, percentile } from './statistics.js';
import { Stillness } from './stillness.js';

/** @import { Simulation } from './engines/index.js' */
/** @import { Timing } from './measure.js' */
/** @import { Scene } from './scenes/scene.js' */

/** Adds up the time of a simulation's steps. */
export class Stopwatch {
  #simulation;
  #scene;
  #stageTimes;
  #poses;
  #stillness;
  /** @type {number[]} */
  #times = [];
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
    this.#stillness = scene.quality.kind === 'overlap' ? new Stillness(scene) : undefined;
  }

  /** @param {number} steps */
  run(steps) {
    for (let step = 0; step < steps; step++) {
      const start = performance.now();
      this.#simulation.step();
      if (this.#scene.readsPoses) this.#simulation.readPoses(this.#poses);
      this.#times.push(performance.now() - start);
      if (this.#stillness) {
        this.#simulation.readPoses(this.#poses);
        this.#stillness.see(this.#poses);
      }
      if (!this.#stageTimes) continue;
      for (const [stage, ms] of Object.entries(this.#stageTimes())) {
        this.#stages[stage] = (this.#stages[stage] ?? 0) + ms;
      }
    }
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
    const times = this.#times;
    const means = Object.entries(this.#stages).map(([stage, ms]) => [stage, ms / times.length]);
    return {
      work: `${this.#scene.bodies.length} bodies, ${times.length} steps`,
      ms: mean(times),
      parts: this.#scene.paddle && { median: median(times), p99: percentile(times, 99) },
      quality: score(this.#scene, this.#poses),
      stages: this.#stageTimes && Object.fromEntries(means),
      settling: this.#stillness && {
        seconds: [this.#stillness.settledAfter],
        slowestMs: percentile(times, 100),
        coupledRuns: Number(details?.islands.soft === 0),
      },
      details,
    };
  }
}
