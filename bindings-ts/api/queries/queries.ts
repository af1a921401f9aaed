// The queries of World and Body. Each takes a PlacedShape, or null for a ray or a point.

import { checkNumber } from '../arguments/check.js';
import { stagePosition, writePosition } from '../arguments/vectors.js';
import type { Body } from '../bodies/body.js';
import type { BodyHandle } from '../bodies/body-handle.js';
import { doubles, floats, getU32, RETURNED, reserve, wasm, words } from '../module/heap.js';
import { BOUNDS, HIT, RESULT } from '../module/layout.generated.js';
import type { Pointer, Result } from '../module/native.js';
import { succeed } from '../module/result.js';
import type { WorldHandle } from '../world/world-handle.js';
import { components, PATH, type PlacedShape } from './query-arguments.js';
import { stageFilter } from './query-filter.js';
import type { ClosestPoint, Hit } from './query-types.js';

const FOUND: Pointer = reserve('import', HIT.size);
const BOX: Pointer = reserve('import', BOUNDS.size);
const LIST: Pointer = RETURNED;
const COUNT: Pointer = RETURNED + 4;

const REASONS = {
  [RESULT.invalidArgument]: 'min must not be greater than max on any axis',
  [RESULT.wrongShape]:
    'shape must be convex, a distance field or a compound of those, with no mesh, height field or plane, and not that of a rope, a cloth, a soft body, a liquid or grains',
};

function readHit(owner: WorldHandle, at: Pointer): Hit {
  const f64 = doubles(at + HIT.size);
  const f32 = floats(at + HIT.size);
  const u32 = words(at + HIT.size);
  const point = (at + HIT.point) >>> 3;
  const normal = (at + HIT.normal) >>> 2;
  return {
    body: owner.bodies.named(u32[(at + HIT.body) >>> 2] as number).body,
    fraction: f64[(at + HIT.fraction) >>> 3] as number,
    x: f64[point] as number,
    y: f64[point + 1] as number,
    z: f64[point + 2] as number,
    nx: f32[normal] as number,
    ny: f32[normal + 1] as number,
    nz: f32[normal + 2] as number,
    child: (u32[(at + HIT.child) >>> 2] as number) | 0,
    triangle: (u32[(at + HIT.triangle) >>> 2] as number) | 0,
    material: u32[(at + HIT.material) >>> 2] as number,
  };
}

function oneHit(owner: WorldHandle, call: string, result: Result): Hit | null {
  succeed(call, result, REASONS);
  return getU32(FOUND + HIT.body) === 0 ? null : readHit(owner, FOUND);
}

function listed<Item>(call: string, result: Result, size: number, read: (at: Pointer) => Item): Item[] {
  succeed(call, result, REASONS);
  const items: Item[] = [];
  const first = getU32(LIST);
  for (let i = 0, count = getU32(COUNT); i < count; i++) items.push(read(first + i * size));
  return items;
}

function listedBodies(owner: WorldHandle, call: string, result: Result): Body[] {
  return listed(call, result, 4, (at) => owner.bodies.named(getU32(at)).body);
}

// These four follow the path that was staged last.

export function castFirst(owner: WorldHandle, call: string, placed: PlacedShape | null, filter: Pointer): Hit | null {
  const result = wasm.cn_world_cast(
    owner.pointer(),
    PATH,
    placed?.shape() ?? 0,
    placed?.rotation() ?? 0,
    filter,
    FOUND,
  );
  return oneHit(owner, call, result);
}

export function castAll(owner: WorldHandle, call: string, placed: PlacedShape | null, filter: Pointer): Hit[] {
  const shape = placed?.shape() ?? 0;
  const result = wasm.cn_world_cast_all(owner.pointer(), PATH, shape, placed?.rotation() ?? 0, filter, LIST, COUNT);
  return listed(call, result, HIT.size, (at) => readHit(owner, at));
}

export function castAtBody(body: BodyHandle, call: string, placed: PlacedShape | null): Hit | null {
  const result = wasm.cn_body_cast(body.world(), body.id, PATH, placed?.shape() ?? 0, placed?.rotation() ?? 0, FOUND);
  return oneHit(body.owner, call, result);
}

export function overlap(owner: WorldHandle, call: string, placed: PlacedShape | null, filter: Pointer): Body[] {
  const shape = placed?.shape() ?? 0;
  const result = wasm.cn_world_overlap(owner.pointer(), PATH, shape, placed?.rotation() ?? 0, filter, LIST, COUNT);
  return listedBodies(owner, call, result);
}

export function overlapBounds(owner: WorldHandle, min: unknown, max: unknown, filter: unknown): Body[] {
  const low = components('overlapBounds: min', min, 3);
  const high = components('overlapBounds: max', max, 3);
  const staged = stageFilter(owner, 'overlapBounds', filter);
  writePosition(BOX + BOUNDS.min, 'overlapBounds: min.', low[0], low[1], low[2]);
  writePosition(BOX + BOUNDS.max, 'overlapBounds: max.', high[0], high[1], high[2]);
  return listedBodies(owner, 'overlapBounds', wasm.cn_world_overlap_bounds(owner.pointer(), BOX, staged, LIST, COUNT));
}

export function closestPoint(
  owner: WorldHandle,
  x: number,
  y: number,
  z: number,
  maxDistance: number,
  filter: unknown,
): ClosestPoint | null {
  checkNumber('closestPoint: maxDistance', maxDistance, 0, Number.POSITIVE_INFINITY);
  const staged = stageFilter(owner, 'closestPoint', filter);
  const point = stagePosition('closestPoint: ', x, y, z);
  const hit = oneHit(
    owner,
    'closestPoint',
    wasm.cn_world_closest_point(owner.pointer(), point, maxDistance, staged, FOUND),
  );
  if (hit === null) return null;
  const { fraction: distance, ...place } = hit;
  return { ...place, distance };
}
