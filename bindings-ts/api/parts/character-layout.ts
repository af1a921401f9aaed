// What c/include/cairn/character.h fixes.

export const CHARACTER_OPTIONS = {
  size: 24,
  maxSlope: 0,
  stepHeight: 4,
  snapDistance: 8,
  acceleration: 12,
  airControl: 16,
  pushForce: 20,
} as const;

export const CHARACTER_DEF = {
  size: 64,
  position: 0,
  options: 24,
  radius: 48,
  height: 52,
  mass: 56,
  layer: 60,
  events: 61,
} as const;

export const CHARACTER = {
  size: 120,
  options: 0,
  radius: 24,
  height: 28,
  groundNormal: 56,
  ground: 104,
  groundMaterial: 108,
  groundState: 112,
} as const;

export const CHARACTER_COMMAND = {
  move: 0,
  jump: 1,
  setPosition: 2,
  setVelocity: 3,
  setHeight: 4,
  setOptions: 5,
} as const;

declare module '../module/native.js' {
  interface CairnExports {
    cn_character_defaults(world: Pointer, def: Pointer): void;
  }
}
