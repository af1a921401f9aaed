/**
 * A scene, built in one engine.
 * @typedef {object} Simulation
 * @property {() => void} step
 * @property {(out: Float64Array) => void} readPoses Every dynamic body, by the engine's fastest way.
 * @property {(x: number, y: number, z: number, reach: number) => number} castDown The distance to the nearest hit of
 *   one ray, or Infinity.
 * @property {() => () => void} admit Creates the scene's visitors, and gives a function that destroys them.
 * @property {() => void} destroy
 * @property {Rewinder} [rewinder]
 * @property {() => number} [awakeCount]
 * @property {() => Record<string, number>} [stageTimes] Milliseconds that the last step spent in each stage.
 * @property {() => Details} [details]
 */

/**
 * Keeps one saved state, in room that it reuses if the engine can.
 * @typedef {object} Rewinder
 * @property {() => void} save
 * @property {() => void} restore
 * @property {() => number} measure The bytes that a state would now take.
 */

/**
 * What only Cairn reports.
 * @typedef {object} Details
 * @property {string} hash
 * @property {number} bodies All but the static bodies of the ground and walls.
 * @property {number} contacts
 * @property {{ soft: number, coupled: number }} islands Those that each solver took in the last step.
 * @property {number} worldBytes
 * @property {{ before: number, after: number }} wasmBytes The module's whole memory, when it was loaded and now.
 */

/**
 * @typedef {object} Adapter
 * @property {(scene: import('../scenes/scene.js').Scene, options: { threads: number, profile: boolean, coupled?: boolean }) => Promise<Simulation>} simulate
 * @property {() => number} [highWater] The most bytes that the module has had in use.
 */

/**
 * Loaded on demand, so that a process holds only the engine that it measures.
 * @type {Record<string, () => Promise<Adapter>>}
 */
export const ENGINES = {
  cairn: () => import('./cairn.js'),
  coupled: () => import('./cairn-coupled.js'),
  rapier: () => import('./rapier.js'),
  jolt: () => import('./jolt.js'),
  havok: () => import('./havok.js'),
};

/**
 * `cairn` is Cairn at its defaults, and `coupled` with `Solver.Coupled`.
 * @param {string} engine
 */
export const isPeer = (engine) => engine !== 'cairn' && engine !== 'coupled';
