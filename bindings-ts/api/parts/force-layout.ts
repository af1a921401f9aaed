// What c/include/cairn/forces.h fixes for wasm32.

export const FORCE_LIMITS = { minGrabFrequency: 0.01 } as const;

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

declare module '../native.js' {
  interface CairnExports {
    cn_grab_defaults(def: Pointer): void;
  }
}
