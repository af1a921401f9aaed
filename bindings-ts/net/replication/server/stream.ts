// The frames of one deformable on their way to one client. A frame that fits in a packet is sent once, since the next
// will do as well. The lost pieces of a longer one are sent again, or under heavy loss none would ever be whole.

import { chunksIn } from '../wire/fragments.js';
import { CHUNK_BYTES, MOST_PARTIAL_FRAMES } from '../wire/limits.js';
import { type FrameLabel, type Piece, pieceOverhead, type Stamp } from '../wire/pieces.js';
import type { Entry } from './entry.js';
import type { Points } from './points.js';

/** What a stream needs of the view of its body. */
interface Subject {
  readonly id: number;
  readonly entry: Entry;
  readonly closed: boolean;
  readonly shipped: boolean;
  readonly known: boolean;
}

interface Transfer {
  readonly label: FrameLabel;
  readonly bytes: Uint8Array;
  /** Ranges of chunks, each from the first to past the last. */
  readonly unsent: [number, number][];
  /** How many chunks have not been acknowledged. */
  missing: number;
}

export interface SentPiece extends Piece {
  readonly stream: Stream;
  readonly transfer: Transfer;
}

export class Stream {
  readonly view: Subject;
  /** It grows in each packet that leaves the deformable out. */
  priority = 0;
  /** For the packet at hand. */
  coarseness = 0;
  readonly #points: Points;
  /** Those in several pieces that the client may still be putting together, oldest first. */
  #partial: Transfer[] = [];
  #newest: Transfer | null = null;
  /** Of the newest. */
  #version = -1;
  #exact = false;
  #lost = false;
  #sentWhole = false;

  constructor(view: Subject, points: Points) {
    this.view = view;
    this.#points = points;
  }

  /** Whether the pieces of its first frame have still to be sent. */
  get loading(): boolean {
    return !this.#sentWhole;
  }

  /** Whether it has anything to send, now or once there is room among the partial frames. */
  get busy(): boolean {
    return this.#due || this.#unfinished !== undefined;
  }

  /** About the bits that it would send now, given room. */
  get wanted(): number {
    const chunks = this.#unfinished?.unsent.reduce((sum, [first, end]) => sum + end - first, 0);
    if (chunks !== undefined) return 8 * CHUNK_BYTES * (chunks + 1);
    // The last frame says enough of the next, which may never need encoding.
    return this.#mayStart ? 8 * (CHUNK_BYTES + (this.#newest?.bytes ?? this.#frame).length) : 0;
  }

  /** Adds pieces within so many bits, and gives those that are left. It splits no new frame of up to `whole` bits. */
  cut(now: Stamp, bits: number, whole: number, pieces: SentPiece[]): number {
    let room = bits;
    for (const transfer of this.#partial) room = this.#cut(now, transfer, room, pieces);
    if (this.#unfinished === undefined && this.#mayStart) room = this.#start(now, room, whole, pieces);
    this.#sentWhole ||= this.#newest?.unsent.length === 0;
    return room;
  }

  settle({ transfer, firstChunk, bytes }: SentPiece, arrived: boolean): void {
    if (arrived) {
      transfer.missing -= chunksIn(bytes.length);
      if (transfer.missing === 0)
        this.#partial = this.#partial.filter(({ label }) => label.sequence > transfer.label.sequence);
    } else if (this.#partial.includes(transfer)) {
      transfer.unsent.push([firstChunk, firstChunk + chunksIn(bytes.length)]);
    } else {
      this.#lost ||= transfer === this.#newest;
    }
  }

  get #resting(): boolean {
    return this.#newest === null ? !this.view.entry.awake : this.#version === this.#points.version;
  }

  get #frame(): Uint8Array {
    return this.#points.frame(this.#resting ? null : this.coarseness);
  }

  get #due(): boolean {
    return this.#version !== this.#points.version || !this.#exact || this.#lost;
  }

  get #mayStart(): boolean {
    return this.#due && this.#partial.length < MOST_PARTIAL_FRAMES;
  }

  get #unfinished(): Transfer | undefined {
    return this.#partial.find(({ unsent }) => unsent.length > 0);
  }

  #start(now: Stamp, bits: number, whole: number, pieces: SentPiece[]): number {
    const bytes = this.#frame;
    const { id, entry } = this.view;
    const label = { id, life: entry.life, sequence: now.sequence, clock: now.clock, size: bytes.length };
    const needed = pieceOverhead(now, label) + 8 * bytes.length;
    if (needed > bits && needed <= whole) return bits;
    const missing = chunksIn(bytes.length);
    const transfer: Transfer = { label, bytes, unsent: [[0, missing]], missing };
    const room = this.#cut(now, transfer, bits, pieces);
    if (room === bits) return bits;
    if (transfer.unsent.length > 0) this.#partial.push(transfer);
    this.#newest = transfer;
    this.#exact = this.#resting;
    this.#version = this.#points.version;
    this.#lost = false;
    return room;
  }

  #cut(now: Stamp, transfer: Transfer, bits: number, pieces: SentPiece[]): number {
    const { label, unsent } = transfer;
    const overhead = pieceOverhead(now, label);
    let room = bits;
    for (let range = unsent.at(-1); range !== undefined; range = unsent.at(-1)) {
      const [firstChunk, end] = range;
      const rest = transfer.bytes.subarray(CHUNK_BYTES * firstChunk, CHUNK_BYTES * end);
      const fits = overhead + 8 * rest.length <= room;
      const chunks = fits ? end - firstChunk : Math.floor((room - overhead) / (8 * CHUNK_BYTES));
      if (chunks <= 0) break;
      const bytes = rest.subarray(0, CHUNK_BYTES * chunks);
      pieces.push({ stream: this, transfer, label, firstChunk, bytes });
      room -= overhead + 8 * bytes.length;
      range[0] += chunks;
      if (fits) unsent.pop();
    }
    return room;
  }
}
