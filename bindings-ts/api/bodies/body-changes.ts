// Changes to a body's options: read them, overwrite some, and hand them back.

import type { Field } from '../arguments/fields.js';
import { getF32, getU32, reserve, wasm, withBlock, words } from '../module/heap.js';
import { BODY_DEF, BODY_STATE } from '../module/layout.generated.js';
import type { CairnExports, Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import { readBodyDef, writeBodyDef } from './body-fields.js';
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
  handle.owner.watchers.edited(handle.id);
}

export function changeOption(name: string, handle: BodyHandle, field: Field, value: unknown): void {
  const def = draftOptions(handle);
  field(def, value, name);
  commitOptions(name, handle, def);
}

function commitVelocity(handle: BodyHandle, set: CairnExports['cn_body_set_velocity'], at: Pointer): void {
  succeed('set', set(handle.world(), handle.id, getF32(at), getF32(at + 4), getF32(at + 8)));
}

// A cn_BodyDef begins as a cn_BodyState does.

export function readBody(handle: BodyHandle): BodyOptions {
  const def = draftOptions(handle);
  const state = wasm.cn_body_state(handle.world(), handle.id) >>> 0;
  words(Math.max(def, state) + BODY_STATE.size).copyWithin(def >>> 2, state >>> 2, (state + BODY_STATE.size) >>> 2);
  return { ...readBodyDef(def), userData: handle.body.userData };
}

function hasPresentState(handle: BodyHandle, def: Pointer): boolean {
  const state = wasm.cn_body_state(handle.world(), handle.id) >>> 0;
  for (let at = 0; at < BODY_STATE.size; at += 4) if (getU32(def + at) !== getU32(state + at)) return false;
  return true;
}

function isZero(vector: Pointer): boolean {
  return getF32(vector) === 0 && getF32(vector + 4) === 0 && getF32(vector + 8) === 0;
}

/** The engine refuses to turn a deformable's body, and must do so before any other option has changed. */
function refuseTurn(handle: BodyHandle, def: Pointer, { rotation, angularVelocity }: BodyOptions): void {
  if (rotation !== undefined && !isZero(def + BODY_DEF.rotation))
    succeed('set', wasm.cn_body_set_transform(handle.world(), handle.id, 0, def + BODY_DEF.rotation));
  if (angularVelocity !== undefined && !isZero(def + BODY_DEF.angularVelocity))
    commitVelocity(handle, wasm.cn_body_set_angular_velocity, def + BODY_DEF.angularVelocity);
}

export function changeBody(handle: BodyHandle, options: BodyOptions): void {
  withBlock('set', BODY_DEF.size, (def) => {
    writeBodyDef('set', draftOptions(handle, def), options);
    const { position, rotation, velocity, angularVelocity, userData } = options;

    if (handle.shape.kind === 'deformable') refuseTurn(handle, def, options);
    // Options go first: the engine may still refuse them, and a new motion decides whether velocities apply.
    commitOptions('set', handle, def);
    if (userData !== undefined) handle.body.userData = userData;
    // Giving back what `get` gave must not wake it, as a teleport would.
    if (position && rotation && velocity && angularVelocity && hasPresentState(handle, def)) return;
    if (position !== undefined || rotation !== undefined) {
      const newPosition = position === undefined ? 0 : def + BODY_DEF.position;
      const newRotation = rotation === undefined ? 0 : def + BODY_DEF.rotation;
      succeed('set', wasm.cn_body_set_transform(handle.world(), handle.id, newPosition, newRotation));
    }
    if (velocity !== undefined) commitVelocity(handle, wasm.cn_body_set_velocity, def + BODY_DEF.velocity);
    if (angularVelocity !== undefined) {
      commitVelocity(handle, wasm.cn_body_set_angular_velocity, def + BODY_DEF.angularVelocity);
    }
  });
}
