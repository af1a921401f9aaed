// A *frame* is all the points of a rope, a cloth or a soft body at one tick, from its body. It builds on no other, so
// links can share it and any may be lost. Each point is sent as its difference from what those before it lead to expect.

import type { Checks } from '../../checks.js';
import { clamp } from '../pose.js';
import { BitReader, BitWriter, bitLength, signedBits } from './bits.js';
import type { MeshCounts } from './description.js';

export interface Form {
  /** Flat x, y, z. */
  readonly positions: Float32Array;
  /** A bit for each element that is torn or cut, or null if none is. */
  readonly broken: Uint32Array | null;
  /** A rope's, or 0. */
  readonly length: number;
}

export interface PointFrame extends Form {
  readonly resting: boolean;
}

export const MOST_STRIDE = 1024;

/** So many points share a predictor and an order. */
const GROUP = 16;
const PREDICTORS = 4;
/** The order of a group whose differences are all zero, and are left out. */
const FLAT = -1;

/** A float has no more digits. */
const CELL_BITS = 24;
const MOST_ORDER = CELL_BITS + 2;
const MOST_COARSENESS = 64;

// The engine's bounds on a size.
const [LEAST_SIZE, MOST_SIZE] = [1e-6, 1e9];

export function mostFrameBytes({ points, elements }: MeshCounts): number {
  return 32 + 24 * points + Math.ceil(elements / 2);
}

/** Zeros come before the first point, as far back as a predictor looks. */
function leadOf(stride: number): number {
  return 6 * stride;
}

/** In a grid, `stride` is the points of a row. */
function expected(cells: Int32Array, at: number, predictor: number, stride: number): number {
  const before = cells[at - 3] as number;
  if (predictor < 2) return predictor === 0 ? before : 2 * before - (cells[at - 6] as number);
  const above = cells[at - 3 * stride] as number;
  if (predictor === 2) return before + above - (cells[at - 3 * stride - 3] as number);
  return 2 * above - (cells[at - 6 * stride] as number);
}

const writer = new BitWriter();
const DIFFERENCES = new Int32Array(3 * GROUP);

function bitsOf(count: number, order: number): number {
  let bits = 0;
  for (let i = 0; i < count; i++) bits += signedBits(DIFFERENCES[i] as number, order);
  return bits;
}

/** Gives the group's order. */
function writeGroup(cells: Int32Array, start: number, stride: number, lastOrder: number): number {
  const count = Math.min(3 * GROUP, cells.length - start);
  let [best, least] = [0, Infinity];
  for (let predictor = 0; predictor < PREDICTORS && least > 0; predictor++) {
    let digits = 0;
    for (let at = start; at < start + count; at++)
      digits += bitLength(Math.abs((cells[at] as number) - expected(cells, at, predictor, stride)));
    if (digits < least) [best, least] = [predictor, digits];
  }
  for (let i = 0; i < count; i++)
    DIFFERENCES[i] = (cells[start + i] as number) - expected(cells, start + i, best, stride);
  let order = least === 0 ? FLAT : Math.floor(least / count);
  if (order > 0 && bitsOf(count, order - 1) < bitsOf(count, order)) order--;
  writer.bits(best, 2);
  writer.signed(order - lastOrder, 0);
  for (let i = 0; order !== FLAT && i < count; i++) writer.signed(DIFFERENCES[i] as number, order);
  return order;
}

function writeBroken(broken: Uint32Array, elements: number): void {
  for (let at = 0, wanted = 0; at < elements; wanted ^= 1) {
    const start = at;
    while (at < elements && (((broken[at >>> 5] as number) >>> (at & 31)) & 1) === wanted) at++;
    writer.unsigned(at - start, wanted ? 1 : 2);
  }
}

function readBroken(reader: BitReader, elements: number): Uint32Array {
  const broken = new Uint32Array(Math.ceil(elements / 32));
  for (let at = 0, wanted = 0; at < elements; wanted ^= 1) {
    const end = at + reader.unsigned(wanted ? 1 : 2, elements - at);
    for (; wanted && at < end; at++) broken[at >>> 5] = (broken[at >>> 5] as number) | (1 << (at & 31));
    at = end;
  }
  return broken;
}

/** A cell is `precision` times 2 to the power of the coarseness, which is raised if the points reach too far for it. */
export function encodeFrame(
  { positions, broken, length, resting }: PointFrame,
  elements: number,
  stride: number,
  precision: number,
  leastCoarseness: number,
): Uint8Array {
  const reach = positions.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
  let coarseness = leastCoarseness;
  while (reach / precision >= 2 ** (CELL_BITS + coarseness)) coarseness++;
  writer.rewind().flag(resting);
  writer.unsigned(coarseness, 1);
  writer.unsigned(stride - 2, 2);
  if (writer.flag(length > 0)) writer.float(length);
  if (writer.flag(broken !== null) && broken !== null) writeBroken(broken, elements);

  const lead = leadOf(stride);
  const cells = new Int32Array(lead + positions.length);
  const cell = precision * 2 ** coarseness;
  for (let i = 0; i < positions.length; i++) cells[lead + i] = Math.round((positions[i] as number) / cell);
  for (let start = lead, order = 0; start < cells.length; start += 3 * GROUP)
    order = writeGroup(cells, start, stride, order);
  return writer.written.slice();
}

/** What it gives is within the engine's ranges. */
export function decodeFrame(checks: Checks, bytes: Uint8Array, counts: MeshCounts, precision: number): PointFrame {
  const reader = new BitReader(checks, bytes);
  const resting = reader.flag();
  const cell = precision * 2 ** reader.unsigned(1, MOST_COARSENESS);
  const stride = 2 + reader.unsigned(2, MOST_STRIDE - 2);
  const length = reader.flag() ? clamp(reader.float(), LEAST_SIZE, MOST_SIZE) : 0;
  const broken = reader.flag() ? readBroken(reader, counts.elements) : null;

  const lead = leadOf(stride);
  const positions = new Float32Array(3 * counts.points);
  const cells = new Int32Array(lead + positions.length);
  for (let start = lead, order = 0; start < cells.length; start += 3 * GROUP) {
    const predictor = reader.bits(2);
    order += reader.signed(0);
    reader.require(order >= FLAT && order <= MOST_ORDER, 'a number is out of range');
    for (let at = start; at < Math.min(start + 3 * GROUP, cells.length); at++) {
      const count = expected(cells, at, predictor, stride) + (order === FLAT ? 0 : reader.signed(order));
      reader.require(Math.abs(count) <= 2 ** CELL_BITS, 'a point is out of range');
      cells[at] = count;
      positions[at - lead] = clamp(count * cell, -MOST_SIZE, MOST_SIZE);
    }
  }
  reader.finish();
  return { positions, broken, length, resting };
}
