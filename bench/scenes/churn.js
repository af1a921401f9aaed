// Bodies that are created and destroyed without touching anything.
import { Random } from './random.js';
import { raysDown } from './rays.js';
import { UPRIGHT } from './scene.js';

/** @import { BodyData, Scene } from './scene.js' */

const PITCH = 2;

/**
 * Unit boxes and spheres on a cubic grid in empty space, with rays to show that they came and went.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function churn(size, seed) {
  const side = Math.ceil(Math.cbrt(size));
  /** @param {number} cell */
  const centre = (cell) => ((Math.floor(cell) % side) - (side - 1) / 2) * PITCH;
  /** @type {BodyData[]} */
  const visitors = Array.from({ length: size }, (_, i) => ({
    shape: i % 2,
    position: [centre(i), centre(i / side ** 2), centre(i / side)],
    rotation: UPRIGHT,
  }));
  const reach = (side * PITCH) / 2;
  return {
    shapes: [
      { kind: 'box', half: [0.5, 0.5, 0.5] },
      { kind: 'sphere', radius: 0.5 },
    ],
    statics: [],
    bodies: [],
    visitors,
    steps: 1,
    readsPoses: false,
    quality: { kind: 'drift' },
    rays: raysDown(1000, reach, reach, -reach, new Random(seed)),
  };
}
