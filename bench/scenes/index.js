import { heap, hulls, small } from './pits.js';
import { pile, pyramid } from './stacks.js';

/**
 * Every scene, with its standard size in dynamic bodies.
 * @type {Record<string, { size: number, build: (size: number, seed: number) => import('./scene.js').Scene }>}
 */
export const SCENES = {
  pyramid: { size: 5050, build: pyramid },
  pile: { size: 10000, build: pile },
  heap: { size: 1000, build: heap },
  hulls: { size: 2000, build: hulls },
  small: { size: 20, build: small },
};

export const DEFAULT_SEED = 1;
