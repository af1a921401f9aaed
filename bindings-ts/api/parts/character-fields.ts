// How CharacterOptions become a cn_CharacterDef.
import { checkLayer, checkNumber } from '../arguments/check.js';
import { type Field, type Fields, flagField, floatField, positionField, writeOptions } from '../arguments/fields.js';
import { getF32, setU8 } from '../module/heap.js';
import { LIMITS } from '../module/layout.js';
import type { Pointer } from '../module/native.js';
import { CHARACTER_DEF, CHARACTER_OPTIONS } from './character-layout.js';
import type { CharacterChanges, CharacterOptions } from './character-options.js';
import { partFields } from './part-fields.js';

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
