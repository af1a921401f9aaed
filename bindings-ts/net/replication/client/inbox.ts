// Puts assets together from their fragments, within a limit of bytes.

import type { Engine, Shape } from '../../../api/index.js';
import type { BitReader } from '../wire/bits.js';
import { readShapeAsset } from '../wire/differences.js';
import { AssetKind, chunksIn, type Fragment } from '../wire/fragments.js';
import { CHUNK_BYTES, MOST_SMALL_ASSET_BYTES } from '../wire/limits.js';
import { type Content, openAsset } from './contents.js';
import { Lineage } from './lineage.js';

/** What an asset counts for besides its bytes, so that the limit bounds their number too. */
const OVERHEAD = 512;

export class Stored {
  readonly kind: AssetKind;
  readonly size: number;
  /** The inbox while the server may name it, and each copy that is made of it. */
  holders = 1;
  content: Content | undefined;
  /** For a whole shape, what its bytes are counted in. */
  lineage: Lineage | undefined;
  /** The bytes, and a flag for each chunk that has come. Null once it is whole. */
  partial: { readonly bytes: Uint8Array; readonly has: Uint8Array; missing: number } | null;

  constructor({ kind, size }: Fragment) {
    this.kind = kind;
    this.size = size;
    this.partial = { bytes: new Uint8Array(size), has: new Uint8Array(chunksIn(size)), missing: chunksIn(size) };
  }
}

/** What one packet adds to an asset. */
export interface Progress {
  readonly stored: Stored;
  readonly chunks: Set<number>;
  /** Set if that completes it. */
  content?: Content;
  /** Set if that completes a difference: what it is from. */
  base?: Stored;
}

export type Delivery = Map<number, Progress>;

export class Inbox {
  readonly #engine: Engine;
  readonly #limit: number;
  readonly #assets = new Map<number, Stored>();
  #charged = 0;

  constructor(engine: Engine, limit: number) {
    this.#engine = engine;
    this.#limit = limit;
  }

  /** What a whole asset holds. */
  contentOf(id: number): Content | undefined {
    return this.#assets.get(id)?.content;
  }

  /** Keeps an asset, and counts it against the limit, until `letGo`. */
  hold(id: number): Stored {
    const stored = this.#assets.get(id) as Stored;
    stored.holders++;
    return stored;
  }

  /** Fills in `delivery`. It writes only over chunks that have not come, so nothing has changed until `accept`. */
  stage(reader: BitReader, fragments: readonly Fragment[], delivery: Delivery): void {
    let charged = this.#charged;
    for (const fragment of fragments) {
      const { id, kind, size, firstChunk, bytes } = fragment;
      let stored = delivery.get(id)?.stored ?? this.#assets.get(id);
      if (stored === undefined) {
        charged += size + OVERHEAD;
        reader.require(kind === AssetKind.Shape || size <= MOST_SMALL_ASSET_BYTES, 'an asset is too long');
        if (charged > this.#limit) {
          throw reader.checks.error('DATA_OVER_LIMIT', `read: shapes and options pass limits.bytes, ${this.#limit}`);
        }
        stored = new Stored(fragment);
      }
      reader.require(stored.kind === kind && stored.size === size, 'the fragments of an asset disagree');
      if (stored.partial === null) continue;
      const progress = delivery.get(id) ?? { stored, chunks: new Set() };
      delivery.set(id, progress);
      for (let at = 0, chunk = firstChunk; at < bytes.length; at += CHUNK_BYTES, chunk++) {
        if (stored.partial.has[chunk]) continue;
        stored.partial.bytes.set(bytes.subarray(at, at + CHUNK_BYTES), chunk * CHUNK_BYTES);
        progress.chunks.add(chunk);
      }
    }
    for (const progress of delivery.values()) {
      const { kind, partial } = progress.stored;
      if (partial?.missing !== progress.chunks.size) continue;
      const { baseId, file } =
        kind === AssetKind.Shape ? readShapeAsset(partial.bytes) : { baseId: null, file: partial.bytes };
      if (baseId !== null) progress.base = this.#baseOf(reader, baseId);
      progress.content = this.#open(reader, kind, file, progress.base?.content);
    }
  }

  refuse(delivery: Delivery): void {
    for (const { content } of delivery.values()) if (content?.kind === 'shape') content.shape.release();
  }

  accept(delivery: Delivery): void {
    for (const [id, { stored, chunks, content, base }] of delivery) {
      if (!this.#assets.has(id)) this.#charged += stored.size + OVERHEAD;
      this.#assets.set(id, stored);
      if (content !== undefined) {
        stored.content = content;
        stored.partial = null;
        if (content.kind === 'shape') this.#descend(stored, content.shape, base);
      } else if (stored.partial !== null) {
        for (const chunk of chunks) stored.partial.has[chunk] = 1;
        stored.partial.missing -= chunks.size;
      }
    }
  }

  forget(ids: Iterable<number> = [...this.#assets.keys()]): void {
    for (const id of ids) {
      const stored = this.#assets.get(id);
      this.#assets.delete(id);
      if (stored !== undefined) this.letGo(stored);
    }
  }

  letGo(stored: Stored): void {
    if (--stored.holders > 0) return;
    const { content, lineage, size } = stored;
    this.#charged -= OVERHEAD + (lineage ? 0 : size);
    if (content?.kind !== 'shape' || lineage === undefined) return;
    lineage.versions.delete(content.shape);
    content.shape.release();
    this.#charged -= lineage.versions.size === 0 ? lineage.bytes : lineage.measure();
  }

  #descend(stored: Stored, shape: Shape, base: Stored | undefined): void {
    stored.lineage = base?.lineage ?? new Lineage(stored.size);
    stored.lineage.versions.add(shape);
    stored.lineage.bytes += stored.size;
  }

  /** A server sends a difference only from a shape that it knows to have come, and that it has not let go of. */
  #baseOf(reader: BitReader, id: number): Stored {
    const base = this.#assets.get(id);
    reader.require(base?.lineage !== undefined, 'a difference is from no shape that has come');
    return base as Stored;
  }

  #open(reader: BitReader, kind: AssetKind, bytes: Uint8Array, base: Content | undefined): Content {
    try {
      return openAsset(this.#engine, kind, bytes, base?.kind === 'shape' ? base.shape : undefined);
    } catch (error) {
      throw reader.checks.refusal('a shape or options', error);
    }
  }
}
