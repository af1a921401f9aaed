// What the pictures of liquids and of grains share.
import type { Box3, BufferAttribute, Mesh, Sphere } from 'three';

/** A mesh that takes the shape of particles. */
export interface ParticleForm {
  readonly mesh: Mesh;
  /** The first `count` of `points` are flat x, y, z in spacings, from a point of the world's grid of spacings. */
  draw(points: Float64Array, count: number, origin: Float64Array): void;
  /** Frees what the graphics card holds for it. It can still be drawn again. */
  dispose(): void;
}

type Numbers = Float64Array | Float32Array | Int32Array | Uint32Array;

/** The array itself if it has `length` entries, and otherwise a copy with room to spare. */
export function withRoom<Kind extends Numbers>(array: Kind, length: number): Kind {
  if (array.length >= length) return array;
  const grown = new (array.constructor as new (length: number) => Kind)(2 * length);
  grown.set(array);
  return grown;
}

const ranges = new WeakMap<BufferAttribute, { start: number; count: number }>();

/** Has the first `length` numbers sent to the graphics card. `addUpdateRange` would make an object each time. */
export function upload(attribute: BufferAttribute, length: number): void {
  if (length === 0) return;
  let range = ranges.get(attribute);
  if (!range) {
    range = { start: 0, count: 0 };
    ranges.set(attribute, range);
  }
  range.count = length;
  attribute.updateRanges[0] = range;
  attribute.needsUpdate = true;
}

const limits = new Float64Array(6);

/** Bounds particles that each reach `reach` spacings, since three.js would keep the bounds that it first found. */
export function bound(points: Float64Array, count: number, reach: number, spacing: number, box: Box3, ball: Sphere) {
  for (let k = 0; k < 3; k++) {
    let low = Number.POSITIVE_INFINITY;
    let high = Number.NEGATIVE_INFINITY;
    for (let i = k; i < 3 * count; i += 3) {
      const value = points[i] as number;
      if (value < low) low = value;
      if (value > high) high = value;
    }
    limits[k] = spacing * (low - reach);
    limits[3 + k] = spacing * (high + reach);
  }
  box.min.fromArray(limits, 0);
  box.max.fromArray(limits, 3);
  box.getBoundingSphere(ball);
}
