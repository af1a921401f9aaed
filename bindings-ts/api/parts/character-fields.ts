// How CharacterOptions become a cn_CharacterDef.
import { checkNumber } from '../arguments/check.js';
import { characterDefFields, characterOptionsFields } from '../arguments/fields.generated.js';
import { tableOf, writeOptions } from '../arguments/fields.js';
import { shortestDecimal } from '../base/numbers.js';
import { getDecimal, getF32 } from '../module/heap.js';
import { CHARACTER_DEF, LIMITS } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { CharacterChanges, CharacterOptions } from './character-options.js';
import { partFields } from './part-fields.js';

const { maxSize } = LIMITS;

export const CHANGE_FIELDS = tableOf<CharacterChanges>()(characterOptionsFields(0));

const DEF_FIELDS = tableOf<CharacterOptions>()({
  ...characterDefFields(0),
  ...characterOptionsFields(CHARACTER_DEF.options),
  ...partFields(),
});

/** The radius is in single precision, so the height is compared as it will be stored. */
export function checkHeight(name: string, height: number, radius: number): number {
  if (typeof height === 'number' && height <= maxSize && Math.fround(height) >= 2 * radius) return height;
  return checkNumber(`${name}, which is at least twice the radius,`, height, shortestDecimal(2 * radius), maxSize);
}

export function writeCharacterDef(def: Pointer, options: CharacterOptions): void {
  writeOptions('character', def, DEF_FIELDS, options);
  checkHeight('height', getDecimal(def + CHARACTER_DEF.height), getF32(def + CHARACTER_DEF.radius));
}
