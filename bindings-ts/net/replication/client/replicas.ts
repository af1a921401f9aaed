// All that a client knows of the server's bodies, and the copies that it has made of them.

import type { Body, Character, Vehicle, World } from '../../../api/index.js';
import type { Watcher } from '../../../api/world/watchers.js';
import { watchersOf } from '../../watchers.js';
import type { Description } from '../wire/description.js';
import { dequantize } from '../wire/grid.js';
import { KEPT_BASELINES } from '../wire/limits.js';
import { RESTING, type Snapshot } from '../wire/records.js';
import { type WheelRun, withRun } from '../wire/wheels.js';
import type { Clock } from './clock.js';
import { Copy, outfitFor } from './copy.js';
import type { AnyDeformable } from './deformable-copy.js';
import type { FrameStore, StagedFrames } from './frame-store.js';
import type { Inbox, Stored } from './inbox.js';
import { type Sample, Track } from './track.js';

export interface BodyRecord {
  readonly id: number;
  readonly snapshot: Snapshot;
  readonly baseline: Snapshot | undefined;
  readonly run: WheelRun | null;
  /** For a deformable: where its frames go from now on. */
  readonly frames: FrameStore | null;
}

export interface Replica {
  readonly id: number;
  /** What the server may still build on, oldest first. */
  readonly kept: Snapshot[];
  description: Description;
  readonly track: Track;
  frames: FrameStore | null;
  /** Null until its shape has come, and for a deformable its first frame. */
  copy: Copy | null;
  held: Stored[];
  /** The clock at which it was last shown. */
  shownAt: number;
}

/** So many points and elements of a deformable take about the memory of a body. */
const POINTS_OF_A_BODY = 4;

/** What a body counts for against `limits.bodies`. */
export function weightOf(description: Description | undefined): number {
  if (description === undefined) return 0;
  const { wheels = 0, mesh = null } = description.part ?? {};
  return 1 + wheels + (mesh === null ? 0 : Math.ceil((mesh.points + mesh.elements) / POINTS_OF_A_BODY));
}

/** What one packet did to the copies. */
export class Changes {
  readonly added: Body[] = [];
  readonly removed: Body[] = [];
  readonly changed: Body[] = [];
}

export class Replicas {
  readonly byId = new Map<number, Replica>();
  readonly byBody = new WeakMap<Body, Replica>();
  readonly partsById = new Map<number, Character | Vehicle>();
  readonly deformablesById = new Map<number, AnyDeformable>();
  changes = new Changes();
  weight = 0;
  readonly #world: World;
  readonly #inbox: Inbox;
  readonly #clock: Clock;
  /** Those whose description waits for an asset. */
  readonly #waiting = new Set<Replica>();
  /** Those that have more to show. */
  readonly #unsettled = new Set<Replica>();
  /** By the ids of their copies, and those whose copies the game may have destroyed. */
  readonly #byCopyId = new Map<number, Replica>();
  readonly #edited = new Set<Replica>();
  readonly #watcher: Watcher = {
    edited: (id) => {
      const replica = this.#byCopyId.get(id);
      if (replica !== undefined) this.#edited.add(replica);
    },
    placed() {},
    restored() {},
    stepped() {},
  };

  constructor(world: World, inbox: Inbox, clock: Clock) {
    this.#world = world;
    this.#inbox = inbox;
    this.#clock = clock;
    watchersOf(world).all.add(this.#watcher);
  }

  /** Destroys the copies, and stops following the world. */
  close(): void {
    watchersOf(this.#world).all.delete(this.#watcher);
    for (const id of this.byId.keys()) this.remove(id);
  }

  remove(id: number): void {
    const replica = this.byId.get(id);
    if (replica === undefined) return;
    this.byId.delete(id);
    this.#waiting.delete(replica);
    this.#unsettled.delete(replica);
    this.weight -= weightOf(replica.description);
    this.#discardCopy(replica);
  }

  /** `lastHeard` is the clock of the packet before this one. */
  take({ id, snapshot, baseline, run, frames }: BodyRecord, precision: number, lastHeard: number): void {
    const { description, clock } = snapshot;
    const resting = snapshot.coarseness === RESTING;
    const pose = dequantize(snapshot.numbers, precision, description.turnBits);
    const known = this.byId.get(id);
    const wheels = run && withRun(known?.track.newest.wheels ?? null, run, description.part?.wheels ?? 0);
    const sample: Sample = { clock, pose, wheels, resting, cuts: description.cuts };
    const replica = known ?? {
      id,
      kept: [],
      description,
      track: new Track(sample),
      frames,
      copy: null,
      held: [],
      shownAt: clock,
    };
    const before = known?.description;
    if (known === undefined) this.byId.set(id, replica);
    this.weight += weightOf(description) - weightOf(before);
    replica.description = description;
    replica.frames = frames;
    const { kept } = replica;
    kept.push(snapshot);
    while (kept.length > KEPT_BASELINES || (kept[0] as Snapshot).sequence < (baseline?.sequence ?? 0)) kept.shift();

    const { running, drawn, timeStep } = this.#clock;
    const glides = running && before?.life === description.life && replica.copy?.predicted === false;
    if (glides) replica.track.add(sample, lastHeard, drawn, timeStep);
    else replica.track.skipTo(sample);
    this.#unsettled.add(replica);
    if (description !== before) this.#dress(replica);
  }

  takeFrames(id: number, staged: StagedFrames, lastHeard: number): void {
    const replica = this.byId.get(id) as Replica;
    const frames = replica.frames as FrameStore;
    frames.accept(staged);
    if (staged.whole === null) return;
    frames.track.add(staged.whole.frame, staged.whole.label.clock, lastHeard, this.#clock);
    this.#unsettled.add(replica);
    if (this.#waiting.has(replica)) this.#dress(replica);
  }

  /** For when an asset has come. */
  dressWaiting(): void {
    for (const replica of this.#waiting) this.#dress(replica);
  }

  /** Makes anew the copies that the game has destroyed, of which the server may never speak again. */
  replaceDestroyed(): void {
    for (const replica of this.#edited) if (replica.copy?.alive === false) this.#dress(replica);
    this.#edited.clear();
  }

  /** Gives a predicted copy back to the server's poses. */
  stopPredicting(replica: Replica): void {
    const { copy } = replica;
    if (!copy?.predicted || !copy.alive) return;
    copy.dress(copy.outfit, true);
    this.#unsettled.add(replica);
  }

  /** Puts the copies where they are at the drawn clock. */
  show(): void {
    const { running, drawn, timeStep } = this.#clock;
    for (const replica of this.#unsettled) {
      const { copy, track } = replica;
      if (!running) track.skipTo(track.newest);
      if (copy?.alive && !copy.predicted) {
        const { pose, velocity, wheels } = track.at(drawn, timeStep);
        copy.show(pose, velocity);
        if (wheels !== null) copy.showWheels(wheels, Math.max(drawn - replica.shownAt, 0) * timeStep);
        replica.shownAt = drawn;
        if (this.#showPoints(replica)) continue;
        // Wheels that spin steadily under a still chassis bring no more records.
        if (wheels?.some((count, i) => i % 3 === 0 && count !== 0) || (running && !track.settled)) continue;
      }
      this.#unsettled.delete(replica);
    }
  }

  /** Gives whether they have more to show. */
  #showPoints(replica: Replica): boolean {
    const { copy, frames } = replica;
    // While it waits for an asset, its frames may be those of another mesh.
    const mesh = copy?.outfit.shape.mesh;
    if (!copy?.points || !mesh || !frames?.suits(frames.life, mesh) || frames.track.empty) return false;
    copy.points.show(frames.track.at(this.#clock));
    return !frames.track.settled;
  }

  #dress(replica: Replica): void {
    const { description } = replica;
    const outfit = outfitFor(description, (id) => this.#inbox.contentOf(id));
    if (outfit === null || replica.frames?.track.empty) {
      this.#waiting.add(replica);
      // The copy of another body that had this id must not stand in for it.
      if (replica.copy?.outfit.description.life !== description.life) this.#discardCopy(replica);
      return;
    }
    this.#waiting.delete(replica);
    this.#unsettled.add(replica);
    if (!replica.copy?.canWear(outfit)) this.#discardCopy(replica);
    const old = replica.held;
    const { shape, options, part } = description;
    replica.held = [shape, options, ...(part ? [part.options] : [])].map((id) => this.#inbox.hold(id));
    if (replica.copy === null) {
      const copy = new Copy(this.#world, outfit, replica.track.newest.pose);
      replica.copy = copy;
      this.byBody.set(copy.body, replica);
      this.#byCopyId.set(copy.body.id, replica);
      if (part && copy.part) this.partsById.set(part.id, copy.part);
      if (part && copy.points) this.deformablesById.set(part.id, copy.points.deformable);
      this.#showPoints(replica);
      this.changes.added.push(copy.body);
    } else if (replica.copy.dress(outfit, false)) {
      this.changes.changed.push(replica.copy.body);
    }
    for (const stored of old) this.#inbox.letGo(stored);
  }

  #discardCopy(replica: Replica): void {
    const { copy } = replica;
    if (copy === null) return;
    const partId = copy.outfit.description.part?.id ?? 0;
    if (this.partsById.get(partId) === copy.part) this.partsById.delete(partId);
    if (this.deformablesById.get(partId) === copy.points?.deformable) this.deformablesById.delete(partId);
    if (this.#byCopyId.get(copy.body.id) === replica) this.#byCopyId.delete(copy.body.id);
    replica.copy = null;
    copy.body.destroy();
    this.changes.removed.push(copy.body);
    for (const stored of replica.held.splice(0)) this.#inbox.letGo(stored);
  }
}
