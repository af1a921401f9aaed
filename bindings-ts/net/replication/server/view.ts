import type { Shape } from '../../../api/index.js';
import type { Description } from '../wire/description.js';
import { KEPT_BASELINES } from '../wire/limits.js';
import type { Snapshot } from '../wire/records.js';
import type { Entry, Portrait } from './entry.js';
import type { Outbox, Parcel } from './outbox.js';
import type { SentWheels } from './sent-wheels.js';
import { ShapeFeed } from './shape-feed.js';
import { Stream } from './stream.js';

/** What one client knows of one body. */
export class View {
  readonly entry: Entry;
  readonly id: number;
  /** The last snapshot that was sent, the body's pace then, and whether it has been lost. */
  last: Snapshot | null = null;
  lastPace = 0;
  lost = false;
  /** For the packet at hand. */
  coarseness = 0;
  sends = 0;
  /** It grows in each packet that leaves the body out. */
  priority = 0;
  closed = false;
  /** Null until it is sent as a vehicle. */
  wheels: SentWheels | null = null;
  readonly stream: Stream | null;
  #baseline: Snapshot | null = null;
  #sendsAtBaseline = 0;
  #shipped = false;
  #portrait: Portrait | null = null;
  #description: Description | null = null;
  #parcels: Parcel[] = [];
  readonly #feed = new ShapeFeed();
  #shape: Parcel | null = null;

  constructor(entry: Entry) {
    this.entry = entry;
    this.id = entry.body.id;
    this.stream = entry.points && new Stream(this, entry.points);
  }

  /** Whether it has been sent, and so has all of its shape. */
  get shipped(): boolean {
    this.#shipped ||= this.sends > 0 && this.#shape?.unsent.length === 0;
    return this.#shipped;
  }

  /** Whether the client has acknowledged any record of it. */
  get known(): boolean {
    return this.#baseline !== null;
  }

  /** Whether the last snapshot had the present description, and is not known to be lost. */
  get current(): boolean {
    return !this.lost && this.last?.description === this.#description && this.entry.portrait === this.#portrait;
  }

  /** Whether some of its wheels wait for their turn in a packet. */
  get owesWheels(): boolean {
    return this.entry.wheels !== null && this.wheels?.owes(this.entry.wheels) === true;
  }

  /** The present description, whose assets are then on their way. */
  describe(outbox: Outbox): Description {
    const { portrait, life, turnBits, body } = this.entry;
    const shape = this.#feed.advance(outbox, body.world, portrait.shape, this.entry.shape as Shape);
    if (portrait !== this.#portrait || shape !== this.#shape) {
      const old = this.#parcels;
      const { cuts, options, tag, part } = portrait;
      this.#parcels = [options, ...(part ? [part.options] : [])].map((asset) => outbox.acquire(asset));
      for (const parcel of old) outbox.release(parcel);
      const [optionsId, partId] = this.#parcels.map(({ id }) => id) as [number, number];
      const numbered = { shape: shape.id, options: optionsId, part: part && { ...part, options: partId } };
      this.#portrait = portrait;
      this.#shape = shape;
      this.#description = { life, cuts, tag, turnBits, ...numbered };
    }
    return this.#description as Description;
  }

  /** Whether the client has been told of the present shape, and no earlier version is kept for it. */
  get hasShape(): boolean {
    return this.#feed.restsAt(this.entry.portrait.shape);
  }

  /** Takes in which versions of its shape have arrived, and gives whether it has a later one that may now go. */
  followVersions(outbox: Outbox): boolean {
    const { portrait, shape } = this.entry;
    this.#feed.trim(outbox);
    return this.#shape?.asset.key !== portrait.shape && !this.#feed.holdsBack(outbox, shape as Shape);
  }

  /** A snapshot of the present description that the client is sure to have. */
  get baseline(): Snapshot | null {
    const kept = this.sends - this.#sendsAtBaseline < KEPT_BASELINES;
    return kept && this.#baseline?.description === this.#description ? this.#baseline : null;
  }

  acknowledge(snapshot: Snapshot, sends: number): void {
    this.#baseline = snapshot;
    this.#sendsAtBaseline = sends;
  }

  close(outbox: Outbox): void {
    this.closed = true;
    this.#feed.close(outbox);
    for (const parcel of this.#parcels.splice(0)) outbox.release(parcel);
  }
}
