// Brings one client the versions of one body's shape. Each goes as its difference from the latest that the client is
// known to have, as the snapshots of Quake III do, so none depends on another that may be lost.

import type { Shape, ShapeKind, World } from '../../../api/index.js';
import { watchersOf } from '../../watchers.js';
import { differenceAsset, shapeAsset } from './assets.js';
import type { Outbox, Parcel } from './outbox.js';

/** Enough for a version in every packet, at 60 a second and with a round trip of a quarter of a second. */
const MOST_VERSIONS = 16;

/** The kinds that have versions, each with the kind of those. */
const EDITED_KINDS: Partial<Record<ShapeKind, ShapeKind>> = {
  heightField: 'heightField',
  voxels: 'voxels',
  sdf: 'sdf',
  compound: 'compound',
  decompose: 'compound',
};

export class ShapeFeed {
  /** Oldest first. The last is the one that the client is told of. */
  readonly #parcels: Parcel[] = [];

  /** Whether it has that shape and no earlier one. */
  restsAt(key: string): boolean {
    return this.#parcels.length === 1 && this.#parcels[0]?.asset.key === key;
  }

  /**
   * Whether a shape has to wait until the last has arrived. If edits could overtake a large parcel, a shape that is
   * edited in every frame would never come.
   */
  holdsBack(outbox: Outbox, shape: Shape): boolean {
    const last = this.#parcels.at(-1);
    if (last === undefined || last.missing === 0 || !this.#continuesWith(shape)) return false;
    return !outbox.isSmall(last) || last.unsent.length > 0 || this.#parcels.length === MOST_VERSIONS;
  }

  /** Goes on to a shape if it may, and gives the parcel that the client is to be told of. */
  advance(outbox: Outbox, world: World, key: string, shape: Shape): Parcel {
    const last = this.#parcels.at(-1);
    if (last !== undefined && (last.asset.key === key || this.holdsBack(outbox, shape))) return last;
    const continues = this.#continuesWith(shape);
    const [first] = this.#parcels;
    const base = continues && first?.missing === 0 ? first : null;
    const asset = outbox.find(key)?.asset ?? (base ? differenceAsset(key, shape, base) : shapeAsset(key, shape));
    const parcel = outbox.acquire(asset, base);
    if (shape.kind in EDITED_KINDS) parcel.version ??= watchersOf(world).keep(shape);
    if (!continues) this.close(outbox);
    this.#parcels.push(parcel);
    return parcel;
  }

  /** Lets go of the versions before the latest that has arrived. */
  trim(outbox: Outbox): void {
    let arrived = this.#parcels.length - 1;
    while (arrived > 0 && (this.#parcels[arrived] as Parcel).missing > 0) arrived--;
    for (const parcel of this.#parcels.splice(0, arrived)) {
      parcel.superseded = true;
      outbox.release(parcel);
    }
  }

  close(outbox: Outbox): void {
    for (const parcel of this.#parcels.splice(0)) outbox.release(parcel);
  }

  #continuesWith(shape: Shape): boolean {
    const version = this.#parcels.at(-1)?.version;
    return version != null && version.kind === EDITED_KINDS[shape.kind];
  }
}
