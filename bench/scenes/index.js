import { jointGrid } from './joint-grid.js';
import { heap, hulls, rays, sleepers, small } from './pits.js';
import { pile, pyramid } from './stacks.js';
import { meshBuild, terrain } from './terrain.js';

/**
 * @typedef {object} Entry
 * @property {number} size The standard one: dynamic bodies, or the triangles of a build.
 * @property {(size: number, seed: number) => import('./scene.js').Scene} build
 * @property {'steps' | 'rays' | 'build' | 'crowd'} task What is timed.
 * @property {boolean} [cairnOnly]
 */

/** @type {Record<string, Entry>} */
export const SCENES = {
  pyramid: { size: 5050, build: pyramid, task: 'steps' },
  pile: { size: 10000, build: pile, task: 'steps' },
  'joint-grid': { size: 10000, build: jointGrid, task: 'steps' },
  heap: { size: 1000, build: heap, task: 'steps' },
  hulls: { size: 2000, build: hulls, task: 'steps' },
  terrain: { size: 1000, build: terrain, task: 'steps' },
  small: { size: 20, build: small, task: 'steps' },
  rays: { size: 1000, build: rays, task: 'rays' },
  'mesh-build': { size: 1e6, build: meshBuild, task: 'build' },
  sleepers: { size: 100, build: sleepers, task: 'crowd', cairnOnly: true },
};

export const DEFAULT_SEED = 1;
