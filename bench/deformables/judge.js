// One judge for every engine, from the points' positions alone.
import { mean } from '../statistics.js';
import { countCrossings, sixVolume } from './crossings.js';

/** @import { Scene } from './scenes.js' */

/**
 * Shares are of 1, and of the worst piece.
 * @typedef {object} Quality
 * @property {{ peak: number, settled: number }} [stretch] Of the worst edge.
 * @property {{ peak: number, settled: number }} [volumeLost]
 * @property {number} [regained] Of a rope's length: how high its load rose on the far side.
 * @property {number} [crossings] The most pairs of triangles that crossed at once.
 * @property {number} [explodedAt] The step, from 1.
 */

/** Half a second. */
const SETTLED_STEPS = 30;
/** Counting crossings takes longer than a step. */
const CROSSINGS_EVERY = 10;
/** In lengths of a piece, from its origin. In these scenes nothing can fall so far. */
const EXPLODED = 100;

/** @type {(p: ArrayLike<number>, a: number, b: number) => number} */
const distance = (p, a, b) =>
  Math.sqrt((p[3 * a] - p[3 * b]) ** 2 + (p[3 * a + 1] - p[3 * b + 1]) ** 2 + (p[3 * a + 2] - p[3 * b + 2]) ** 2);

/** @type {(scene: Scene, p: ArrayLike<number>) => number} */
function stretchOf({ edges, length, side }, p) {
  let longest = 0;
  for (let i = 0; i < edges.length; i += 2) longest = Math.max(longest, distance(p, edges[i], edges[i + 1]));
  return (longest * (side - 1)) / length - 1;
}

/** @type {(scene: Scene, p: ArrayLike<number>) => number} */
function volumeLostBy({ triangles, length }, p) {
  let six = 0;
  for (let i = 0; i < triangles.length; i += 3)
    six += sixVolume(p, 0, triangles[i], triangles[i + 1], triangles[i + 2]);
  return 1 - six / 6 / length ** 3;
}

export class Judge {
  #scene;
  #points;
  /** @type {number[]} The worst stretch or loss of volume in each step. */
  #errors = [];
  #heights;
  #crossings = 0;
  /** @type {number | undefined} */
  explodedAt;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    this.#points = new Float64Array(scene.points.length);
    this.#heights = scene.origins.map(() => -Infinity);
  }

  /**
   * Looks at the scene after a step.
   * @param {(piece: number, out: Float64Array) => unknown} read
   */
  see(read) {
    const scene = this.#scene;
    const points = this.#points;
    const step = this.#errors.length + 1;
    let worst = 0;
    for (const [piece, origin] of scene.origins.entries()) {
      read(piece, points);
      if (!points.every((x, i) => Math.abs(x - origin[i % 3]) < EXPLODED * scene.length)) {
        this.explodedAt = step;
        return;
      }
      worst = Math.max(worst, (scene.kind === 'cube' ? volumeLostBy : stretchOf)(scene, points));
      if (scene.ball && step % CROSSINGS_EVERY === 0)
        this.#crossings = Math.max(this.#crossings, countCrossings(points, scene.triangles));
      const [x, y] = points.subarray(-3);
      if (x < origin[0]) this.#heights[piece] = Math.max(this.#heights[piece], 1 + (y - origin[1]) / scene.length);
    }
    this.#errors.push(worst);
  }

  /** @returns {Quality} */
  verdict() {
    if (this.explodedAt) return { explodedAt: this.explodedAt };
    const { kind, load, ball } = this.#scene;
    const error = { peak: Math.max(...this.#errors), settled: mean(this.#errors.slice(-SETTLED_STEPS)) };
    const regained = Math.min(...this.#heights);
    return {
      [kind === 'cube' ? 'volumeLost' : 'stretch']: error,
      ...(load && regained > -Infinity && { regained }),
      ...(ball && { crossings: this.#crossings }),
    };
  }
}
