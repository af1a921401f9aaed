import { checkLayer, checkNumber } from '../check.js';
import { type Field, type Fields, flagField, floatField, positionField, writeOptions } from '../fields.js';
import { getF32, setU8 } from '../heap.js';
import { LIMITS } from '../layout.js';
import type { Pointer } from '../native.js';
import type { Vector } from '../types.js';
import { CHARACTER_DEF, CHARACTER_OPTIONS } from './character-layout.js';
import type { PartOptions } from './part.js';
import { partFields } from './part-fields.js';

/** The options of a character that `set` can change. Defaults with a length in them follow `lengthUnit`. */
export interface CharacterChanges {
  /** The steepest ground that it can stand on, in radians. Default 50°. */
  readonly maxSlope?: number | undefined;
  /** The highest step that it walks up. Default 0.4. */
  readonly stepHeight?: number | undefined;
  /** The deepest drop that it follows without leaving the ground. Default 0.4. */
  readonly snapDistance?: number | undefined;
  /** How quickly it gains and loses walking speed. Default 60. */
  readonly acceleration?: number | undefined;
  /** The share of `acceleration` that it has off the ground, from 0 to 1. Default 0.2. */
  readonly airControl?: number | undefined;
  /** The hardest that it leans on a dynamic body. Default 500. */
  readonly pushForce?: number | undefined;
}

/** The options of `world.character`. */
export interface CharacterOptions extends CharacterChanges, PartOptions {
  /** Of its feet. Default the origin. */
  readonly position?: Vector | undefined;
  /** Default 0.3. */
  readonly radius?: number | undefined;
  /** From its feet to the top of its head: at least twice the radius. Default 1.8. */
  readonly height?: number | undefined;
  /** What it weighs on its ground, and strikes other bodies with. Default 70. */
  readonly mass?: number | undefined;
  /** From 0 to 31. Default 0. */
  readonly layer?: number | undefined;
  /** Whether its body's contacts are in `world.contacts`. Default false. */
  readonly events?: boolean | undefined;
}

const { minMass, maxMass, minSize, maxSize, maxRate } = LIMITS;

function changeFields(start: number): Fields<CharacterChanges> {
  return {
    maxSlope: floatField(start + CHARACTER_OPTIONS.maxSlope, 0, Math.PI / 2),
    stepHeight: floatField(start + CHARACTER_OPTIONS.stepHeight, 0, maxRate),
    snapDistance: floatField(start + CHARACTER_OPTIONS.snapDistance, 0, maxRate),
    acceleration: floatField(start + CHARACTER_OPTIONS.acceleration, 0, maxRate),
    airControl: floatField(start + CHARACTER_OPTIONS.airControl, 0, 1),
    pushForce: floatField(start + CHARACTER_OPTIONS.pushForce, 0, maxRate),
  };
}

export const CHANGE_FIELDS: ReadonlyMap<string, Field> = new Map(Object.entries(changeFields(0)));

const DEF_FIELDS: ReadonlyMap<string, Field> = new Map(
  Object.entries({
    position: positionField(CHARACTER_DEF.position),
    radius: floatField(CHARACTER_DEF.radius, minSize, maxSize / 2),
    height: floatField(CHARACTER_DEF.height, 2 * minSize, maxSize),
    mass: floatField(CHARACTER_DEF.mass, minMass, maxMass),
    layer: (def, value, name) => setU8(def + CHARACTER_DEF.layer, checkLayer(name, value)),
    events: flagField(CHARACTER_DEF.events),
    ...changeFields(CHARACTER_DEF.options),
    ...partFields(),
  } satisfies Fields<CharacterOptions>),
);

/** The radius is in single precision, so the height is compared as it will be stored. */
export function checkHeight(name: string, height: number, radius: number): number {
  if (typeof height === 'number' && height <= maxSize && Math.fround(height) >= 2 * radius) return height;
  return checkNumber(`${name}, which is at least twice the radius,`, height, 2 * radius, maxSize);
}

export function writeCharacterDef(def: Pointer, options: CharacterOptions): void {
  writeOptions('character', def, DEF_FIELDS, options);
  checkHeight('height', getF32(def + CHARACTER_DEF.height), getF32(def + CHARACTER_DEF.radius));
}
