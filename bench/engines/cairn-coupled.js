import { simulate as simulateWith } from './cairn.js';

/** @type {import('./index.js').Adapter['simulate']} */
export const simulate = (scene, options) => simulateWith(scene, { ...options, coupled: true });
