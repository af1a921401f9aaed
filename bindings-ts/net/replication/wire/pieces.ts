// A frame of points travels in *pieces*, which end a packet.

import { type BitReader, type BitWriter, unsignedBits } from './bits.js';
import { chunksIn } from './fragments.js';
import { CHUNK_BYTES, MOST_ID } from './limits.js';

/** What all the pieces of a frame share. */
export interface FrameLabel {
  /** Those of the deformable's body. */
  readonly id: number;
  readonly life: number;
  /** The packet that had the frame's first piece, and that packet's clock. */
  readonly sequence: number;
  readonly clock: number;
  /** In bytes. */
  readonly size: number;
}

export interface Piece {
  readonly label: FrameLabel;
  readonly firstChunk: number;
  readonly bytes: Uint8Array;
}

/** Of the packet at hand. */
export interface Stamp {
  readonly sequence: number;
  readonly clock: number;
}

/** The most that a piece takes besides its bytes. */
export function pieceOverhead(now: Stamp, { id, life, sequence, clock, size }: FrameLabel): number {
  const age = unsignedBits(now.sequence - sequence, 0) + unsignedBits(now.clock - clock, 0);
  const place = 1 + 2 * unsignedBits(chunksIn(size), 2);
  return unsignedBits(id, 4) + unsignedBits(life, 0) + age + unsignedBits(size, 6) + place;
}

export function writePieces(writer: BitWriter, now: Stamp, pieces: readonly Piece[]): void {
  for (const { label, firstChunk, bytes } of pieces) {
    writer.unsigned(label.id, 4);
    for (const count of [label.life, now.sequence - label.sequence, now.clock - label.clock]) writer.unsigned(count, 0);
    writer.unsigned(label.size, 6);
    if (!writer.flag(bytes.length === label.size)) {
      writer.unsigned(firstChunk, 2);
      writer.unsigned(chunksIn(bytes.length), 2);
    }
    writer.bytes(bytes);
  }
}

/** A piece is longer than a byte, so it cannot be taken for the zeros that end a packet. */
export function readPieces(reader: BitReader, now: Stamp): Piece[] {
  const pieces: Piece[] = [];
  while (reader.left >= 8) {
    const label = {
      id: reader.unsigned(4, MOST_ID),
      life: reader.unsigned(0, MOST_ID),
      sequence: now.sequence - reader.unsigned(0, now.sequence - 1),
      clock: now.clock - reader.unsigned(0, now.clock),
      size: reader.unsigned(6, MOST_ID),
    };
    const all = chunksIn(label.size);
    const [firstChunk, chunks] = reader.flag() ? [0, all] : [reader.unsigned(2), reader.unsigned(2)];
    reader.require(chunks > 0 && firstChunk + chunks <= all, 'a piece lies outside its frame');
    const bytes = reader.bytes(Math.min(chunks * CHUNK_BYTES, label.size - firstChunk * CHUNK_BYTES));
    pieces.push({ label, firstChunk, bytes });
  }
  return pieces;
}
