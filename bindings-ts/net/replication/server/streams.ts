// Shares what a packet has left among the deformables of one client, by a priority accumulator as for bodies.

import type { Body } from '../../../api/index.js';
import { CHUNK_BYTES } from '../wire/limits.js';
import type { Stamp } from '../wire/pieces.js';
import type { Region } from './region.js';
import { nearnessAt, unseenCoarseness, weightWithin } from './selection.js';
import type { SentPiece, Stream } from './stream.js';

/** A moving point is rounded to 4 steps of precision, or more if it is too far away for that to be seen. */
const MOVING_COARSENESS = 2;

export class Streams {
  /** Those that may have something to send. */
  readonly #pending: Set<Stream>;
  readonly #region: Region;
  readonly #precision: number;
  readonly #importance: ((body: Body) => number) | undefined;

  constructor(pending: Set<Stream>, region: Region, precision: number, importance?: (body: Body) => number) {
    this.#pending = pending;
    this.#region = region;
    this.#precision = precision;
    this.#importance = importance;
  }

  get loading(): boolean {
    return [...this.#pending].some((stream) => stream.loading);
  }

  /** Raises the priorities, and gives about the bits that all would send. */
  assess(): number {
    let wanted = 0;
    for (const stream of this.#pending) {
      const { entry, shipped } = stream.view;
      if (!stream.busy) this.#pending.delete(stream);
      if (!stream.busy) continue;
      const importance = weightWithin(this.#importance?.(entry.body) ?? 1);
      const distance = Math.max(this.#region.distanceTo(entry) - entry.radius, 0) / this.#precision;
      stream.coarseness = Math.max(unseenCoarseness(distance, importance), MOVING_COARSENESS);
      if (!shipped) continue;
      stream.priority += importance * nearnessAt(distance);
      wanted += stream.wanted;
    }
    return wanted;
  }

  /** Fills so many bits. A small deformable goes more often than a large one, but gets fewer bits. */
  take(now: Stamp, bits: number): SentPiece[] {
    const pieces: SentPiece[] = [];
    if (this.#pending.size === 0) return pieces;
    const claims = [...this.#pending]
      .filter((stream) => stream.view.shipped && stream.wanted > 0)
      .map((stream) => ({ stream, claim: stream.priority / Math.sqrt(Math.min(stream.wanted, bits)) }))
      .sort((a, b) => b.claim - a.claim);
    let room = bits;
    for (const { stream } of claims) {
      if (room < 8 * CHUNK_BYTES) break;
      const before = room;
      room = stream.cut(now, room, bits, pieces);
      if (room === before) break;
      stream.priority = 0;
    }
    return pieces;
  }

  /** Call it after the packet's records have been settled: a client passes over the pieces of a body that it lacks. */
  settle(piece: SentPiece, arrived: boolean): void {
    const { stream } = piece;
    if (stream.view.closed) return;
    stream.settle(piece, arrived && stream.view.known);
    if (stream.busy) this.#pending.add(stream);
  }
}
