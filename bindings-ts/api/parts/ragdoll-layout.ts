// What c/include/cairn/ragdoll.h fixes for wasm32.

export const RAGDOLL_LIMITS = { maxBones: 256, humanBones: 12, maxStrength: 10 } as const;

export const BONE_DEF = {
  size: 96,
  from: 0,
  to: 12,
  pivot: 24,
  axis: 36,
  rotation: 48,
  radius: 64,
  mass: 68,
  swing: 72,
  min: 76,
  max: 80,
  parent: 84,
  hinge: 88,
} as const;

export const BONE_POSE = { size: 56 } as const;

export const RAGDOLL_DEF = {
  size: 104,
  position: 0,
  rotation: 24,
  velocity: 40,
  angularVelocity: 52,
  height: 64,
  mass: 68,
  friction: 72,
  jointFriction: 76,
  strength: 80,
  layer: 84,
  events: 88,
  boneCount: 92,
  hasPose: 96,
} as const;

export const RAGDOLL = { size: 40, strength: 24 } as const;

export const RAGDOLL_COMMAND = {
  setPose: 0,
  setTargetPose: 1,
  setTargetRoot: 2,
  setStrength: 3,
  setBoneStrength: 4,
} as const;

declare module '../module/native.js' {
  interface CairnExports {
    cn_ragdoll_defaults(world: Pointer, def: Pointer): void;
    cn_ragdoll_read_pose(world: Pointer, id: number, alpha: number, pose: Pointer): Result;
  }
}
