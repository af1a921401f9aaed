// Which bodies one client is to have, and which of them it has not been told the latest about.

import type { Body } from '../../../api/index.js';
import { RESTING, type Snapshot } from '../wire/records.js';
import type { Audience, Catalogue } from './catalogue.js';
import type { Entry } from './entry.js';
import { IdList } from './id-list.js';
import type { Outbox } from './outbox.js';
import type { Region } from './region.js';
import type { Stream } from './stream.js';
import { View } from './view.js';

/** A level joins the bodies that compete for a packet only a few at a time, so that they stay cheap to sort. */
const BYTES_OF_A_NEWCOMER = 8;

export class Interest implements Audience {
  /** The views that have something to tell. */
  readonly stale = new Set<View>();
  /** The deformables that may have points to send. */
  readonly streams = new Set<Stream>();
  readonly removals = new IdList();
  /** It is always of interest. */
  owned: Entry | null = null;
  readonly #catalogue: Catalogue;
  readonly #region: Region;
  readonly #outbox: Outbox;
  readonly #filter: (body: Body) => boolean;
  readonly #mostNewcomers: number;
  readonly #views = new Map<Entry, View>();
  readonly #changed = new Set<Entry>();
  /** Views of resting bodies that have never been sent: those that wait, with the next at the end, and those let in. */
  #backlog: View[] = [];
  #arrivals: View[] = [];
  readonly #newcomers = new Set<View>();
  /** The views that have versions of their shapes on the way, or waiting. */
  readonly #editing = new Set<View>();

  constructor(catalogue: Catalogue, region: Region, outbox: Outbox, filter: (body: Body) => boolean, budget: number) {
    this.#catalogue = catalogue;
    this.#region = region;
    this.#outbox = outbox;
    this.#filter = filter;
    this.#mostNewcomers = budget / BYTES_OF_A_NEWCOMER;
    if (region.radius === Infinity) for (const entry of catalogue.entries.values()) this.#changed.add(entry);
    catalogue.audiences.add(this);
  }

  /** How many bodies the client is to have, and has never been sent. */
  get unsent(): number {
    return this.#backlog.length + this.#arrivals.length + this.#newcomers.size;
  }

  changed(entry: Entry): void {
    this.#changed.add(entry);
  }

  removed(entry: Entry): void {
    this.#changed.delete(entry);
    this.#drop(entry);
    if (entry === this.owned) this.owned = null;
  }

  update(): void {
    const near = this.#region.survey(this.#catalogue);
    if (near !== null) {
      for (const entry of this.#views.keys()) if (!this.#region.holds(entry, true)) this.#changed.add(entry);
      for (const entry of near) if (!this.#views.has(entry)) this.#changed.add(entry);
    }
    for (const entry of this.#changed) this.#judge(entry);
    this.#changed.clear();
    this.#admitNewcomers();
    for (const view of this.#editing) {
      if (view.followVersions(this.#outbox)) this.stale.add(view);
      if (view.hasShape) this.#editing.delete(view);
    }
  }

  noteSent(view: View, snapshot: Snapshot): void {
    // The record replaces whatever the client has under that id, so an older removal must not follow it.
    if (view.sends++ === 0) {
      this.removals.waiting.delete(view.id);
      this.#newcomers.delete(view);
    }
    view.last = snapshot;
    view.lastPace = snapshot.coarseness === RESTING ? 0 : view.entry.pace;
    view.lost = false;
    view.priority = 0;
    if (!view.hasShape) this.#editing.add(view);
    if (snapshot.coarseness === RESTING && !view.owesWheels) this.stale.delete(view);
  }

  noteLost(view: View, snapshot: Snapshot): void {
    if (view.closed || (view.last !== snapshot && !view.owesWheels)) return;
    view.lost = true;
    this.stale.add(view);
  }

  /** For a removal that was lost. */
  removeAgain(id: number): void {
    const entry = this.#catalogue.entries.get(id);
    if (!(entry && this.#views.get(entry)?.sends)) this.removals.waiting.add(id);
  }

  close(): void {
    this.#catalogue.audiences.delete(this);
    this.#outbox.close();
  }

  #judge(entry: Entry): void {
    let view = this.#views.get(entry);
    if (entry !== this.owned && !(this.#region.holds(entry, view !== undefined) && this.#filter(entry.body))) {
      this.#drop(entry);
      return;
    }
    const known = view !== undefined;
    view ??= new View(entry);
    if (!known) this.#views.set(entry, view);
    if (view.stream !== null) this.streams.add(view.stream);
    if (known || entry === this.owned || entry.awake) this.stale.add(view);
    else this.#arrivals.push(view);
  }

  #admitNewcomers(): void {
    while (this.#newcomers.size < this.#mostNewcomers && this.#backlog.length + this.#arrivals.length > 0) {
      if (this.#backlog.length === 0) {
        // The nearest go first, and a level's ground is nearer than anything on it.
        const gap = ({ entry }: View): number => this.#region.distanceTo(entry) - entry.radius;
        const sorted = this.#arrivals.map((view) => [gap(view), view] as const).sort(([a], [b]) => a - b);
        this.#backlog = sorted.map(([, view]) => view).reverse();
        this.#arrivals = [];
      }
      const view = this.#backlog.pop() as View;
      if (view.closed || view.sends > 0) continue;
      this.#newcomers.add(view);
      this.stale.add(view);
    }
  }

  #drop(entry: Entry): void {
    const view = this.#views.get(entry);
    if (view === undefined) return;
    this.#views.delete(entry);
    this.stale.delete(view);
    if (view.stream !== null) this.streams.delete(view.stream);
    this.#newcomers.delete(view);
    this.#editing.delete(view);
    view.close(this.#outbox);
    if (view.sends > 0) this.removals.waiting.add(view.id);
  }
}
