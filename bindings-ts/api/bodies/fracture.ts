// Breaks bodies, and gives objects to their pieces.

import { fractureDefFields } from '../arguments/fields.generated.js';
import { tableOf, writeOptions } from '../arguments/fields.js';
import { NONE } from '../base/registry.js';
import { getF32, getF64, getU32, RETURNED, reserve, setF64, wasm, withBlock } from '../module/heap.js';
import { BOUNDS, FRACTURE, FRACTURE_DEF, LIMITS, RESULT } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import type { WorldHandle } from '../world/world-handle.js';
import type { Body } from './body.js';
import type { BodyHandle } from './body-handle.js';
import type { Fracture, FractureOptions } from './fracture-options.js';

const FIELDS = tableOf<FractureOptions>()(fractureDefFields(0));

const MADE: Pointer = reserve('import', FRACTURE.size);

export const UNBREAKABLE = { [RESULT.wrongShape]: 'only a convex shape, or a compound of convex shapes, can break' };

function admitPieces(owner: WorldHandle, fracture: Pointer): Body[] {
  return owner.reconciler
    .admitPieces(getU32(fracture + FRACTURE.firstPiece), getU32(fracture + FRACTURE.pieceCount))
    .map(({ body }) => body);
}

function writeMiddle(handle: BodyHandle, point: Pointer): void {
  const { maxCoordinate } = LIMITS;
  wasm.cn_body_bounds(handle.world(), handle.id, RETURNED);
  for (let at = 0; at < 24; at += 8) {
    const middle = (getF64(RETURNED + BOUNDS.min + at) + getF64(RETURNED + BOUNDS.max + at)) / 2;
    setF64(point + at, Math.max(-maxCoordinate, Math.min(middle, maxCoordinate)));
  }
}

export function fractureBody(handle: BodyHandle, options: FractureOptions): Body[] {
  const { owner } = handle;
  return withBlock('fracture', FRACTURE_DEF.size, (def) => {
    wasm.cn_fracture_defaults(def);
    writeMiddle(handle, def + FRACTURE_DEF.point);
    writeOptions('fracture', def, FIELDS, options);
    const world = handle.world();
    const perform = (): void => {
      const result = wasm.cn_body_fracture(world, handle.id, def, MADE);
      owner.followStates();
      succeed('fracture', result, UNBREAKABLE);
    };
    if (getF32(def + FRACTURE_DEF.radius) < 0) owner.parts.destroyAll(NONE, [handle], perform);
    else {
      perform();
      owner.reconciler.matchBody(handle.id);
      owner.watchers.edited(handle.id);
    }
    return admitPieces(owner, MADE);
  });
}

function followFracture(owner: WorldHandle, at: Pointer): Fracture {
  const id = getU32(at + FRACTURE.body);
  owner.reconciler.matchBody(id);
  owner.watchers.edited(id);
  const pieces = admitPieces(owner, at);
  for (let i = 0; i < getU32(at + FRACTURE.partCount); i++) owner.parts.follow(getU32(at + FRACTURE.firstPart) + i);
  const other = getU32(at + FRACTURE.other);
  const point = at + FRACTURE.point;
  return {
    body: owner.reportedBody(id),
    other: other === 0 ? null : owner.reportedBody(other),
    pieces,
    point: [getF64(point), getF64(point + 8), getF64(point + 16)],
    impulse: getF32(at + FRACTURE.impulse),
  };
}

/** For just after a step. */
export function followFractures(owner: WorldHandle): readonly Fracture[] {
  const start = wasm.cn_world_fractures(owner.pointer(), RETURNED) >>> 0;
  const count = getU32(RETURNED);
  if (count === 0) return NONE;
  owner.followStates();
  const fractures: Fracture[] = [];
  for (let i = 0; i < count; i++) fractures.push(followFracture(owner, start + i * FRACTURE.size));
  return fractures;
}
