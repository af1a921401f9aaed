export type { GltfLevel, GltfNode } from './level.js';
export { type GltfIO, type GltfJson, loadGltf } from './load.js';
export type { GltfOptions } from './options.js';
export { type GltfTarget, gltfPlugin } from './plugin.js';
