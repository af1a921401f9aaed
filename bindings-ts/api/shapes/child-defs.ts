// How the children of Shape.compound become an array of cn_ChildDef.
import { checkLayer } from '../arguments/check.js';
import { type Field, type Fields, floatField, rotationField, vectorField, writeRecord } from '../arguments/fields.js';
import type { Staging } from '../arguments/staging.js';
import { writeMaterial } from '../materials/material-fields.js';
import { setF32, setU8, setU32 } from '../module/heap.js';
import { CHILD_DEF, LIMITS } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { shapeHandle } from './shape.js';
import type { CompoundChild } from './shape-options.js';

const BODY_LAYER = -1;

const FIELDS: Fields<CompoundChild> = {
  shape: () => {
    // It is written last.
  },
  position: vectorField(CHILD_DEF.position, LIMITS.maxSize),
  rotation: rotationField(CHILD_DEF.rotation),
  material: (def, value, name) => {
    writeMaterial(def + CHILD_DEF.material, value, name);
    setU8(def + CHILD_DEF.hasMaterial, 1);
  },
  layer: (def, value, name) => setU32(def + CHILD_DEF.layer, checkLayer(name, value)),
  density: floatField(CHILD_DEF.density, LIMITS.minMass, LIMITS.maxMass),
};

const FIELDS_BY_KEY: ReadonlyMap<string, Field> = new Map(Object.entries(FIELDS));

export function stageChildren(
  staging: Staging,
  children: readonly CompoundChild[],
  count: number,
  list = 'children',
): Pointer {
  const defs = staging.structs(CHILD_DEF.size, count);
  const shapes = Array.from({ length: count }, (_, i) => {
    const child = children[i] as CompoundChild;
    const def = defs + i * CHILD_DEF.size;
    setF32(def + CHILD_DEF.rotation + 12, 1);
    setU32(def + CHILD_DEF.layer, BODY_LAYER);
    writeRecord(`${staging.call}: ${list}[${i}]`, def, FIELDS_BY_KEY, child);
    return child.shape;
  });

  // A getter on a later child could have released the shape of an earlier one.
  shapes.forEach((shape, i) => {
    const name = `${staging.call}: ${list}[${i}].shape`;
    setU32(defs + i * CHILD_DEF.size + CHILD_DEF.shape, shapeHandle(name, shape).forNewUse(name));
  });
  return defs;
}
