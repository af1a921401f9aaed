// How a Material becomes a cn_Material.

import { invalid } from '../arguments/check.js';
import { materialFields } from '../arguments/fields.generated.js';
import { type Field, nameOf, readable, tableOf, writeRecord } from '../arguments/fields.js';
import { getU8, setU8, wasm } from '../module/heap.js';
import { COMBINE, INHERIT, MATERIAL } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { Combine, Material } from './material.js';

function combineField(offset: number): Field {
  return readable(
    (struct, value, name) => {
      if (value !== null && (typeof value !== 'string' || value === 'default' || !Object.hasOwn(COMBINE, value))) {
        throw invalid(name, 'null, "average", "minimum", "maximum", "multiply" or "weakAverage"', value);
      }
      setU8(struct + offset, COMBINE[(value as Combine | null) ?? 'default']);
    },
    (struct) => (getU8(struct + offset) === COMBINE.default ? null : nameOf(getU8(struct + offset), COMBINE)),
  );
}

/** For a material that lies `at` bytes into a struct. */
export function materialOptionFields(at: number) {
  const { inherited, ...fields } = materialFields(at);
  return {
    ...fields,
    frictionCombine: combineField(at + MATERIAL.frictionCombine),
    restitutionCombine: combineField(at + MATERIAL.restitutionCombine),
  };
}

const FIELDS_BY_KEY = tableOf<Material>()(materialOptionFields(0));

const INHERIT_BITS = Object.entries(INHERIT) as [keyof Material, number][];

/** Writes the material of a triangle or a child, and marks what it leaves to the body. */
export function writeMaterial(at: Pointer, material: unknown, name: string): void {
  wasm.cn_material_defaults(at);
  writeRecord(name, at, FIELDS_BY_KEY, material);
  let inherited = 0;
  for (const [key, bit] of INHERIT_BITS) if ((material as Material)[key] === undefined) inherited |= bit;
  setU8(at + MATERIAL.inherited, inherited);
}
