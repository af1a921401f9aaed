// What a publisher knows of the points of one rope, cloth or soft body, once for all links.

import type { Deformable, Rope } from '../../../api/index.js';
import { watchersOf } from '../../watchers.js';
import type { MeshCounts } from '../wire/description.js';
import { encodeFrame, type Form, MOST_STRIDE } from '../wire/frames.js';

/** In steps of precision. A point that has moved less has not moved. */
const STILL = 0.25;

/** How many points are looked at to find the length of a row. */
const SAMPLES = 32;

/** A cell is at most this share of the distance between points, or a fine cloth would be drawn rough. */
const SPACING_SHARE = 1 / 8;

/** How far back in their order points have a neighbour, other than the one before, and how far away that is. */
function findRows(positions: Float32Array): { stride: number; spacing: number } {
  const half = Math.floor(positions.length / 6);
  let best = { stride: 2, spacing: Infinity };
  for (let stride = 2; stride <= Math.min(half, MOST_STRIDE); stride++) {
    let sum = 0;
    for (let sample = 0; sample < SAMPLES; sample++) {
      // A prime keeps the samples out of step with the rows.
      const at = 3 * (half + ((sample * 7919) % half));
      const gap = (axis: number): number =>
        (positions[at + axis] as number) - (positions[at + axis - 3 * stride] as number);
      sum += Math.sqrt(gap(0) ** 2 + gap(1) ** 2 + gap(2) ** 2);
    }
    if (sum / SAMPLES < best.spacing) best = { stride, spacing: sum / SAMPLES };
  }
  return best;
}

function areAlike(a: Form, b: Form, tolerance: number): boolean {
  if (a.length !== b.length || a.broken?.length !== b.broken?.length) return false;
  for (let i = 0; i < a.positions.length; i++)
    if (Math.abs((a.positions[i] as number) - (b.positions[i] as number)) > tolerance) return false;
  return a.broken?.every((word, i) => word === b.broken?.[i]) ?? true;
}

export class Points {
  readonly deformable: Deformable;
  readonly counts: MeshCounts;
  /** Counts the changes that a client would notice. */
  version = 0;
  /** Of a ball about the body that holds the points. */
  radius = 0;
  readonly #precision: number;
  readonly #stride: number;
  readonly #mostCoarseness: number;
  #form: Form;
  #spare: Float32Array;
  /** The frames of this version, by their coarseness. */
  readonly #frames = new Map<number | null, Uint8Array>();

  constructor(deformable: Deformable, precision: number) {
    this.deformable = deformable;
    this.counts = watchersOf(deformable.world).deformables.counts(deformable);
    this.#precision = precision;
    this.#spare = new Float32Array(3 * this.counts.points);
    this.#form = this.#read(this.#spare.slice());
    this.#measure();
    const { stride, spacing } = findRows(this.#form.positions);
    this.#stride = stride;
    this.#mostCoarseness = Math.max(Math.floor(Math.log2((SPACING_SHARE * spacing) / precision)), 0);
  }

  /** Looks at the deformable, and gives whether it has changed. */
  update(): boolean {
    const form = this.#read(this.#spare);
    if (areAlike(form, this.#form, STILL * this.#precision)) return false;
    this.#spare = this.#form.positions;
    this.#form = form;
    this.#frames.clear();
    this.#measure();
    this.version++;
    return true;
  }

  /** Null asks for the exact frame of a deformable at rest. */
  frame(coarseness: number | null): Uint8Array {
    const key = coarseness && Math.min(coarseness, this.#mostCoarseness);
    let bytes = this.#frames.get(key);
    if (bytes === undefined) {
      const frame = { ...this.#form, resting: key === null };
      bytes = encodeFrame(frame, this.counts.elements, this.#stride, this.#precision, key ?? 0);
      this.#frames.set(key, bytes);
    }
    return bytes;
  }

  #read(positions: Float32Array): Form {
    const { deformable } = this;
    const { deformables } = watchersOf(deformable.world);
    deformables.readPoints(deformable, positions);
    const length = deformable.kind === 'rope' ? (deformable as Rope).length : 0;
    return { positions, broken: deformables.readBroken(deformable), length };
  }

  #measure(): void {
    const { positions } = this.#form;
    let most = 0;
    for (let i = 0; i < positions.length; i += 3) {
      const [x, y, z] = [positions[i] as number, positions[i + 1] as number, positions[i + 2] as number];
      most = Math.max(most, x * x + y * y + z * z);
    }
    this.radius = Math.sqrt(most);
  }
}
