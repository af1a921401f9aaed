export type { ObjectOptions } from './options.js';
export { PhysicsHelper } from './physics-helper.js';
export { ScenePhysics } from './scene-physics.js';
