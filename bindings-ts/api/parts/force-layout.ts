// What c/include/cairn/forces.h fixes for wasm32.

export const FORCE_LIMITS = { minGrabFrequency: 0.01 } as const;

export const FORCE_TYPE = { directional: 0, gravity: 1, vortex: 2, spring: 3, drag: 4, wind: 5, water: 6 } as const;

export const FALLOFF = { none: 0, linear: 1, inverse: 2, inverseSquare: 3 } as const;

export const PER = { body: 0, mass: 1, area: 2 } as const;

export const FORCE_DEF = {
  size: 168,
  position: 0,
  rotation: 24,
  halfExtents: 40,
  regionRadius: 52,
  velocity: 56,
  direction: 68,
  point: 80,
  strength: 92,
  pull: 96,
  lift: 100,
  radius: 104,
  linear: 108,
  quadratic: 112,
  density: 116,
  drag: 120,
  damping: 124,
  angularDamping: 128,
  stiffness: 132,
  length: 136,
  falloff: 140,
  per: 144,
  mask: 148,
  type: 152,
  anchor: 156,
  listed: 160,
} as const;

export const FORCE_COMMAND = { set: 0 } as const;

export const EXPLOSION_DEF = {
  size: 48,
  position: 0,
  radius: 24,
  impulse: 28,
  falloff: 32,
  per: 36,
  mask: 40,
  unused: 44,
} as const;

export const GRAB_DEF = {
  size: 56,
  point: 0,
  body: 24,
  maxForce: 28,
  maxTorque: 32,
  maxSpeed: 36,
  frequency: 40,
  angularDamping: 44,
  holdRotation: 48,
} as const;

export const GRAB = { size: 72, tension: 48 } as const;

export const GRAB_COMMAND = { moveTo: 0, turnTo: 1 } as const;

declare module '../module/native.js' {
  interface CairnExports {
    cn_force_defaults(world: Pointer, type: number, def: Pointer): void;
    cn_world_explode(world: Pointer, def: Pointer): Result;
    cn_grab_defaults(def: Pointer): void;
  }
}
