// Changes to a body's options: read them, overwrite some, and hand them back.

import type { Field } from '../arguments/fields.js';
import { getF32, reserve, wasm, withBlock } from '../module/heap.js';
import { BODY_DEF } from '../module/layout.js';
import type { CairnExports, Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import { writeBodyDef } from './body-fields.js';
import type { BodyHandle } from './body-handle.js';
import type { BodyOptions } from './body-options.js';

const DRAFT: Pointer = reserve('import', BODY_DEF.size);

/** Fills in the options of a cn_BodyDef with the body's present ones. */
export function draftOptions(handle: BodyHandle, def: Pointer = DRAFT): Pointer {
  wasm.cn_body_options(handle.world(), handle.id, def + BODY_DEF.options);
  return def;
}

export function commitOptions(call: string, handle: BodyHandle, def: Pointer): void {
  succeed(call, wasm.cn_body_set_options(handle.world(), handle.id, def + BODY_DEF.options));
}

export function changeOption(name: string, handle: BodyHandle, field: Field, value: unknown): void {
  const def = draftOptions(handle);
  field(def, value, name);
  commitOptions(name, handle, def);
}

function commitVelocity(handle: BodyHandle, set: CairnExports['cn_body_set_velocity'], at: Pointer): void {
  succeed('set', set(handle.world(), handle.id, getF32(at), getF32(at + 4), getF32(at + 8)));
}

export function changeBody(handle: BodyHandle, options: BodyOptions): void {
  withBlock('set', BODY_DEF.size, (def) => {
    writeBodyDef('set', draftOptions(handle, def), options);
    const { position, rotation, velocity, angularVelocity, userData } = options;

    // Options go first: the engine may still refuse them, and a new motion decides whether velocities apply.
    commitOptions('set', handle, def);
    if (position !== undefined || rotation !== undefined) {
      const newPosition = position === undefined ? 0 : def + BODY_DEF.position;
      const newRotation = rotation === undefined ? 0 : def + BODY_DEF.rotation;
      succeed('set', wasm.cn_body_set_transform(handle.world(), handle.id, newPosition, newRotation));
    }
    if (velocity !== undefined) commitVelocity(handle, wasm.cn_body_set_velocity, def + BODY_DEF.velocity);
    if (angularVelocity !== undefined) {
      commitVelocity(handle, wasm.cn_body_set_angular_velocity, def + BODY_DEF.angularVelocity);
    }
    if (userData !== undefined) handle.body.userData = userData;
  });
}
