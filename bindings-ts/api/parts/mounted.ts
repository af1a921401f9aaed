// What wings and rotors share: a def that starts with the id of their body.
import { type Table, writeOptions } from '../arguments/fields.js';
import type { Body } from '../bodies/body.js';
import { setU32, wasm, withBlock } from '../module/heap.js';
import { PART_KIND } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { WorldHandle } from '../world/world-handle.js';
import type { Part, PartOptions } from './part.js';
import type { PartHandle } from './part-handle.js';

export function makeMounted(
  owner: WorldHandle,
  kind: 'wing' | 'rotor',
  body: Body,
  size: number,
  fields: Table,
  options: PartOptions,
): Part {
  return withBlock(kind, size, (def) => {
    wasm.cn_part_defaults(owner.pointer(), PART_KIND[kind], def);
    writeOptions(kind, def, fields, options);
    setU32(def, owner.bodyId(`${kind}: body`, body));
    return owner.parts.create(kind, def, size, options);
  });
}

/** As `handle.copyData`, but it makes no garbage, since controls are set in every frame. */
export function mountedDef(handle: PartHandle, from: number, size: number, to: Pointer): Pointer {
  handle.world();
  for (let at = 0; at < size; at += 4) setU32(to + at, handle.word(from + at));
  return to;
}
