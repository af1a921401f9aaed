export type * from './deformables/options.js';
export type { ObjectOptions } from './options.js';
export type * from './particles/options.js';
export { PhysicsHelper } from './physics-helper.js';
export { ScenePhysics } from './scene-physics.js';
export type { HumanoidBone, SkinnedRagdollOptions } from './skeleton/options.js';
export { SkinnedRagdoll } from './skeleton/skinned-ragdoll.js';
