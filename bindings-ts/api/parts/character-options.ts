import type { Vector } from '../base/types.js';
import type { PartOptions } from './part.js';

/** The options of a character that `set` can change. Defaults with a length in them follow `lengthUnit`. */
export interface CharacterChanges {
  /** The steepest ground that it can stand on, in radians. Default 50°. */
  maxSlope?: number | undefined;
  /** The highest step that it walks up. Default 0.4. */
  stepHeight?: number | undefined;
  /** The deepest drop that it follows without leaving the ground. Default 0.4. */
  snapDistance?: number | undefined;
  /** How quickly it gains and loses walking speed. Default 60. */
  acceleration?: number | undefined;
  /** The share of `acceleration` that it has off the ground, from 0 to 1. Default 0.2. */
  airControl?: number | undefined;
  /** The hardest that it leans on a dynamic body. Default 500. */
  pushForce?: number | undefined;
}

/** The options of `world.character`. */
export interface CharacterOptions extends CharacterChanges, PartOptions {
  /** Of its feet. Default the origin. */
  position?: Vector | undefined;
  /** From its feet to its head. Default: opposite to the world's gravity, or [0, 1, 0] if there is none. */
  up?: Vector | undefined;
  /** Default 0.3. */
  radius?: number | undefined;
  /** From its feet to the top of its head: at least twice the radius. Default 1.8. */
  height?: number | undefined;
  /** What it weighs on its ground, and strikes other bodies with. Default 70. */
  mass?: number | undefined;
  /** From 0 to 31. Default 0. */
  layer?: number | undefined;
  /** Whether its body's contacts are in `world.contacts`. Default false. */
  events?: boolean | undefined;
}
