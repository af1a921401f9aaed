// When a scene came to rest, from the poses after each step alone.
import { cornersOf } from './overlap.js';
import { POSE_LENGTH, TIME_STEP } from './scenes/scene.js';

/** Metres a second, of |v| + radius |w|. */
const STILL_SPEED = 0.004;

export class Stillness {
  #radii;
  #last;
  #steps = 0;
  #lastRestless = 0;

  /** @param {import('./scenes/scene.js').Scene} scene */
  constructor({ shapes, bodies }) {
    this.#radii = bodies.map(({ shape }) => Math.max(...cornersOf(shapes[shape]).map((point) => Math.hypot(...point))));
    this.#last = Float64Array.from(bodies.flatMap(({ position, rotation }) => [...position, ...rotation]));
  }

  /** @param {Float64Array} poses After one more step. */
  see(poses) {
    this.#steps++;
    const isStill = this.#radii.every(
      (radius, i) => travel(this.#last, poses, i * POSE_LENGTH, radius) < STILL_SPEED * TIME_STEP,
    );
    if (!isStill) this.#lastRestless = this.#steps;
    this.#last.set(poses);
  }

  /** The seconds after which every body stayed still, or Infinity if one moved in the last step. */
  get settledAfter() {
    return this.#lastRestless < this.#steps ? this.#lastRestless * TIME_STEP : Infinity;
  }
}

/**
 * |Δx| + radius θ. Unit quaternions that are θ apart, with whichever sign is nearer, have a chord of 2 sin(θ / 4).
 * @type {(from: Float64Array, to: Float64Array, at: number, radius: number) => number}
 */
function travel(from, to, at, radius) {
  let [shift, minus, plus] = [0, 0, 0];
  for (let k = at; k < at + 3; k++) shift += (to[k] - from[k]) ** 2;
  for (let k = at + 3; k < at + POSE_LENGTH; k++) {
    minus += (to[k] - from[k]) ** 2;
    plus += (to[k] + from[k]) ** 2;
  }
  return Math.sqrt(shift) + radius * 4 * Math.asin(Math.sqrt(Math.min(minus, plus)) / 2);
}
