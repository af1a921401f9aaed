/**
 * A scene, built in one engine.
 * @typedef {object} Simulation
 * @property {() => void} step
 * @property {(out: Float64Array) => void} readPoses Every dynamic body, by the engine's fastest way.
 * @property {() => void} destroy
 * @property {() => Record<string, number>} [stageTimes] Milliseconds that the last step spent in each stage.
 * @property {() => Details} [details]
 */

/**
 * What only Cairn reports.
 * @typedef {object} Details
 * @property {string} hash
 * @property {number} contacts
 * @property {number} worldBytes
 * @property {{ before: number, after: number }} wasmBytes The module's whole memory, when it was loaded and now.
 */

/**
 * @typedef {object} Adapter
 * @property {(scene: import('../scenes/scene.js').Scene, options: { threads: number, profile: boolean }) => Promise<Simulation>} simulate
 */

/**
 * Loaded on demand, so that a process holds only the engine that it measures.
 * @type {Record<string, () => Promise<Adapter>>}
 */
export const ENGINES = {
  cairn: () => import('./cairn.js'),
  rapier: () => import('./rapier.js'),
  jolt: () => import('./jolt.js'),
  havok: () => import('./havok.js'),
};
