// Puts one deformable's frames together from their pieces.

import type { BitReader } from '../wire/bits.js';
import type { MeshCounts } from '../wire/description.js';
import { chunksIn } from '../wire/fragments.js';
import { decodeFrame, mostFrameBytes, type PointFrame } from '../wire/frames.js';
import { CHUNK_BYTES, MOST_PARTIAL_FRAMES } from '../wire/limits.js';
import type { FrameLabel, Piece } from '../wire/pieces.js';
import { PointTrack } from './point-track.js';

interface Assembly {
  readonly label: FrameLabel;
  readonly bytes: Uint8Array;
  /** A flag for each chunk that has come. */
  readonly has: Uint8Array;
}

/** What a store will hold if the packet at hand counts. */
export interface StagedFrames {
  readonly partial: readonly Assembly[];
  /** The newest frame that the packet completes. */
  readonly whole: { readonly label: FrameLabel; readonly frame: PointFrame } | null;
}

export class FrameStore {
  readonly life: number;
  readonly counts: MeshCounts;
  readonly track = new PointTrack();
  /** The sequence of the newest whole frame. */
  #newest = 0;
  #partial: readonly Assembly[] = [];

  constructor(life: number, counts: MeshCounts) {
    this.life = life;
    this.counts = counts;
  }

  suits(life: number, { points, elements }: MeshCounts): boolean {
    return life === this.life && points === this.counts.points && elements === this.counts.elements;
  }

  /** It writes only over chunks that have not come, so nothing has changed until `accept`. */
  stage(reader: BitReader, pieces: readonly Piece[], precision: number): StagedFrames {
    const frames = new Map(this.#partial.map((old) => [old.label.sequence, { ...old, has: old.has.slice() }]));
    for (const { label, firstChunk, bytes } of pieces) {
      const { sequence, clock, size } = label;
      if (sequence <= this.#newest) continue;
      let assembly = frames.get(sequence);
      if (assembly === undefined) {
        reader.require(size <= mostFrameBytes(this.counts), 'a frame of points is too long');
        reader.require(frames.size < this.#partial.length + MOST_PARTIAL_FRAMES, 'it begins too many frames');
        assembly = { label, bytes: new Uint8Array(size), has: new Uint8Array(chunksIn(size)) };
        frames.set(sequence, assembly);
      }
      reader.require(assembly.label.size === size && assembly.label.clock === clock, "a frame's pieces disagree");
      for (let at = 0, chunk = firstChunk; at < bytes.length; at += CHUNK_BYTES, chunk++) {
        if (!assembly.has[chunk]) assembly.bytes.set(bytes.subarray(at, at + CHUNK_BYTES), chunk * CHUNK_BYTES);
        assembly.has[chunk] = 1;
      }
    }
    const ordered = [...frames.values()].sort((a, b) => a.label.sequence - b.label.sequence);
    const place = ordered.map(({ has }) => has.includes(0)).lastIndexOf(false);
    const done = ordered[place];
    return {
      partial: ordered.slice(place + 1).slice(-MOST_PARTIAL_FRAMES),
      whole: done ? { label: done.label, frame: decodeFrame(reader.checks, done.bytes, this.counts, precision) } : null,
    };
  }

  accept({ partial, whole }: StagedFrames): void {
    this.#partial = partial;
    this.#newest = whole?.label.sequence ?? this.#newest;
  }
}
