import type { BodyHandle } from '../bodies/body-handle.js';
import { getF32, getF64, getU32, RETURNED, wasm } from '../module/heap.js';
import { TOUCH, TOUCH_POINT } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import { type ContactPoint, contactAt, type TouchingContact } from './contact.js';

function readArray<Item>(start: Pointer, count: number, stride: number, read: (at: Pointer) => Item): Item[] {
  return Array.from({ length: count }, (_, i) => read(start + i * stride));
}

function pointAt(at: Pointer): ContactPoint {
  return {
    x: getF64(at + TOUCH_POINT.point),
    y: getF64(at + TOUCH_POINT.point + 8),
    z: getF64(at + TOUCH_POINT.point + 16),
    separation: getF32(at + TOUCH_POINT.separation),
    impulse: getF32(at + TOUCH_POINT.impulse),
  };
}

export function readTouching(handle: BodyHandle): TouchingContact[] {
  succeed('touching', wasm.cn_body_touching(handle.world(), handle.id, RETURNED, RETURNED + 4));
  return readArray(getU32(RETURNED), getU32(RETURNED + 4), TOUCH.size, (at) => {
    const points = readArray(at + TOUCH.points, getU32(at + TOUCH.pointCount), TOUCH_POINT.size, pointAt);
    return Object.assign(contactAt(handle.owner, at + TOUCH.contact), { points });
  });
}
