// An asset is bytes that a client needs whole and only once, whatever their length. They travel in fragments.

import { type BitReader, type BitWriter, unsignedBits } from './bits.js';
import { CHUNK_BYTES, MOST_ID } from './limits.js';

export const AssetKind = { Shape: 0, BodyOptions: 1, PartOptions: 2, Correction: 3 } as const;
export type AssetKind = (typeof AssetKind)[keyof typeof AssetKind];

export interface Fragment {
  readonly id: number;
  readonly kind: AssetKind;
  /** Of the whole asset, in bytes. */
  readonly size: number;
  readonly firstChunk: number;
  readonly bytes: Uint8Array;
}

export function chunksIn(size: number): number {
  return Math.ceil(size / CHUNK_BYTES);
}

/** The most that a fragment of this asset takes besides its bytes. */
export function fragmentOverhead(id: number, size: number): number {
  return 3 + unsignedBits(id, 0) + unsignedBits(size, 6) + 2 * unsignedBits(chunksIn(size), 2);
}

export function writeFragments(writer: BitWriter, fragments: readonly Fragment[]): void {
  for (const { id, kind, size, firstChunk, bytes } of fragments) {
    writer.flag(true);
    writer.unsigned(id, 0);
    writer.bits(kind, 2);
    writer.unsigned(size, 6);
    writer.unsigned(firstChunk, 2);
    writer.unsigned(chunksIn(bytes.length), 2);
    writer.bytes(bytes);
  }
  writer.flag(false);
}

export function readFragments(reader: BitReader): Fragment[] {
  const fragments: Fragment[] = [];
  while (reader.flag()) {
    const [id, kind, size] = [reader.unsigned(0, MOST_ID), reader.bits(2) as AssetKind, reader.unsigned(6, MOST_ID)];
    const [firstChunk, chunks] = [reader.unsigned(2), reader.unsigned(2)];
    reader.require(chunks > 0 && firstChunk + chunks <= chunksIn(size), 'a fragment lies outside its asset');
    const bytes = reader.bytes(Math.min(chunks * CHUNK_BYTES, size - firstChunk * CHUNK_BYTES));
    fragments.push({ id, kind, size, firstChunk, bytes });
  }
  return fragments;
}
