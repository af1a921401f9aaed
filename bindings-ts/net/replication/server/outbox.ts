// Delivers assets to one client, each once, and sends again the fragments that are lost.

import type { Shape } from '../../../api/index.js';
import { AssetKind, chunksIn, type Fragment, fragmentOverhead } from '../wire/fragments.js';
import { CHUNK_BYTES } from '../wire/limits.js';
import type { Asset } from './assets.js';
import { IdList } from './id-list.js';

// What no body uses is kept up to these bounds, since bullets and bodies that leave a region tend to come back.
const MOST_IDLE = 1024;
const MOST_IDLE_BYTES = 2 ** 23;

/** An asset on its way to a client, or there. */
export class Parcel {
  readonly id: number;
  readonly asset: Asset;
  uses = 0;
  /** Ranges of chunks, each from the first to past the last. */
  readonly unsent: [number, number][];
  /** How many chunks have not been acknowledged. */
  missing: number;
  /** For a shape that can be edited, the outbox's own object, from which to find what differs in later versions. */
  version: Shape | null = null;
  /** For a difference, the version that the client must keep until this has come. */
  base: Parcel | null;
  /** Whether a body has gone on to a later version. */
  superseded = false;
  /** In bytes: about what it takes of the client's memory. */
  readonly weight: number;

  constructor(id: number, asset: Asset, base: Parcel | null) {
    this.id = id;
    this.asset = asset;
    this.base = base;
    this.weight = Math.max(asset.bytes.length, base?.weight ?? 0);
    this.missing = chunksIn(asset.bytes.length);
    this.unsent = [[0, this.missing]];
  }

  get overhead(): number {
    return fragmentOverhead(this.id, this.asset.bytes.length);
  }

  /** To send it in one fragment. */
  get bits(): number {
    return this.overhead + 8 * CHUNK_BYTES * chunksIn(this.asset.bytes.length);
  }
}

export interface Shipment extends Fragment {
  readonly parcel: Parcel;
}

export class Outbox {
  /** The assets that the client is to forget. */
  readonly forgotten = new IdList();
  /** What the new, small assets need, which go in the same packet as the first body that has them. */
  urgentBits = 0;
  readonly #smallBits: number;
  readonly #parcels = new Map<string, Parcel>();
  readonly #urgent = new Set<Parcel>();
  readonly #queue = new Set<Parcel>();
  readonly #idle = new Set<Parcel>();
  #idleBytes = 0;
  #lastId = 0;

  constructor(budget: number) {
    this.#smallBits = (8 * budget) / 2;
  }

  /** Whether anything waits for a share of the budget. */
  get backlogged(): boolean {
    return this.#queue.size > 0;
  }

  /** Whether anything has still to be sent. */
  get busy(): boolean {
    return this.#queue.size + this.#urgent.size > 0;
  }

  /** Whether it goes in the same packet as the first body that has it. */
  isSmall(parcel: Parcel): boolean {
    return parcel.bits <= this.#smallBits;
  }

  find(key: string): Parcel | undefined {
    return this.#parcels.get(key);
  }

  /** `base` is the version that a new asset is a difference from. */
  acquire(asset: Asset, base: Parcel | null = null): Parcel {
    let parcel = this.#parcels.get(asset.key);
    if (parcel === undefined) {
      parcel = new Parcel(++this.#lastId, asset, base);
      if (base !== null) this.acquire(base.asset);
      this.#parcels.set(asset.key, parcel);
      (this.isSmall(parcel) ? this.#urgent : this.#queue).add(parcel);
      if (this.#urgent.has(parcel)) this.urgentBits += parcel.bits;
    }
    if (this.#idle.delete(parcel)) this.#idleBytes -= parcel.weight;
    parcel.uses++;
    return parcel;
  }

  release(parcel: Parcel): void {
    if (--parcel.uses > 0) return;
    // Few edits are undone, and a small one is cheap to send again.
    const outdated = parcel.superseded && 2 * parcel.asset.bytes.length < parcel.weight;
    if (parcel.unsent.length > 0 || parcel.asset.kind === AssetKind.Correction || outdated) {
      this.#forget(parcel);
      return;
    }
    this.#idle.add(parcel);
    this.#idleBytes += parcel.weight;
    for (const oldest of this.#idle) {
      if (this.#idle.size <= MOST_IDLE && this.#idleBytes <= MOST_IDLE_BYTES) break;
      this.#idle.delete(oldest);
      this.#idleBytes -= oldest.weight;
      this.#forget(oldest);
    }
  }

  /** Cuts fragments to fill so many bits. Parcels take turns, so that a level does not hold up a car. */
  take(bits: number): Shipment[] {
    const shipments: Shipment[] = [];
    let room = bits;
    for (const waiting of [this.#urgent, this.#queue]) {
      for (const parcel of waiting) {
        const before = room;
        room = this.#cut(parcel, room, shipments);
        if (room === before) break;
        waiting.delete(parcel);
        if (parcel.unsent.length > 0) this.#queue.add(parcel);
      }
    }
    for (const parcel of this.#urgent) this.#queue.add(parcel);
    this.#urgent.clear();
    this.urgentBits = 0;
    return shipments;
  }

  settle({ parcel, firstChunk, bytes }: Shipment, arrived: boolean): void {
    if (arrived) {
      parcel.missing -= chunksIn(bytes.length);
      if (parcel.missing === 0) this.#releaseBase(parcel);
    } else if (this.#parcels.get(parcel.asset.key) === parcel) {
      parcel.unsent.push([firstChunk, firstChunk + chunksIn(bytes.length)]);
      this.#queue.add(parcel);
    }
  }

  close(): void {
    for (const { version } of this.#parcels.values()) version?.release();
  }

  /** Gives the bits that are left. */
  #cut(parcel: Parcel, bits: number, shipments: Shipment[]): number {
    const { id, asset, unsent, overhead } = parcel;
    let room = bits;
    for (let range = unsent.at(-1); range !== undefined; range = unsent.at(-1)) {
      const [firstChunk, end] = range;
      const chunks = Math.min(end - firstChunk, Math.floor((room - overhead) / (8 * CHUNK_BYTES)));
      if (chunks <= 0) break;
      const bytes = asset.bytes.subarray(CHUNK_BYTES * firstChunk, CHUNK_BYTES * (firstChunk + chunks));
      shipments.push({ parcel, id, kind: asset.kind, size: asset.bytes.length, firstChunk, bytes });
      room -= overhead + 8 * bytes.length;
      range[0] += chunks;
      if (range[0] === end) unsent.pop();
    }
    return room;
  }

  #forget(parcel: Parcel): void {
    this.#parcels.delete(parcel.asset.key);
    this.#queue.delete(parcel);
    if (this.#urgent.delete(parcel)) this.urgentBits -= parcel.bits;
    this.forgotten.waiting.add(parcel.id);
    parcel.version?.release();
    this.#releaseBase(parcel);
  }

  #releaseBase(parcel: Parcel): void {
    const { base } = parcel;
    parcel.base = null;
    if (base !== null) this.release(base);
  }
}
