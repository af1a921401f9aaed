// Follows a world's bodies, once for all links. It looks only at those that the world says have moved or been edited.

import type { Body, Character, Vehicle, World } from '../../../api/index.js';
import type { Watcher, Watchers } from '../../../api/world/watchers.js';
import { watchersOf } from '../../watchers.js';
import { areEqual, distanceBetween, newPose, riseOf } from '../pose.js';
import { quantize, type Steps, turnBitsFor } from '../wire/grid.js';
import { quantizeWheels } from '../wire/wheels.js';
import { Entry, radiusOf } from './entry.js';
import type { History } from './history.js';
import { Points } from './points.js';

/** In metres. A call that moves a body farther is a teleport. Games also animate by small ones, which should glide. */
const CUT_DISTANCE = 0.5;

export interface Audience {
  changed(entry: Entry): void;
  removed(entry: Entry): void;
}

const NOW = newPose();
const BEFORE: Steps = [0.5, 0, 0, 0, 0, 0];

/** The body of a liquid or of grains has nothing that a client could show. */
function replicated(body: Body | null): Body | null {
  return body?.shape.kind === 'deformable' && body.deformable === null ? null : body;
}

export class Catalogue implements Watcher {
  readonly world: World;
  readonly precision: number;
  readonly entries = new Map<number, Entry>();
  /** No query finds these. */
  readonly disabled = new Set<Entry>();
  /** The bodies that calls may have moved since the last step or capture. */
  readonly placedIds = new Set<number>();
  readonly audiences = new Set<Audience>();
  /** Counts the captures. */
  captures = 0;
  /** The tick at the last capture, plus all that restores have taken back. */
  clock: number;
  rewound = 0;
  readonly #watchers: Watchers;
  readonly #history: History;
  readonly #cutDistance: number;
  readonly #edited = new Set<number>();
  /** What the next capture must look at, and of those, what it must announce even if it has not moved. */
  readonly #stirred = new Set<Entry>();
  readonly #redrawn = new Set<Entry>();
  #restores = 0;
  /** After a restore, any body may have been edited, and any may have moved. */
  #allEdited = true;
  #allPlaced = true;

  constructor(world: World, precision: number, history: History) {
    this.world = world;
    this.precision = precision;
    this.clock = world.tick;
    this.#history = history;
    this.#cutDistance = CUT_DISTANCE * (world.get().lengthUnit as number);
    this.#watchers = watchersOf(world);
    this.#watchers.all.add(this);
    this.#refresh();
    for (const entry of this.entries.values()) entry.bornAt = 0;
  }

  get timeStep(): number {
    return this.#watchers.stepLength;
  }

  get collisionSteps(): number {
    return this.#watchers.collisionSteps;
  }

  placed(id: number): void {
    this.placedIds.add(id);
  }

  edited(id: number): void {
    this.#edited.add(id);
  }

  restored(): void {
    this.#restores++;
    this.#allEdited = this.#allPlaced = true;
    this.#history.rewind(this.world.tick);
  }

  stepped(dt: number): void {
    this.#refresh(dt);
    for (const body of this.world.moved) {
      const entry = this.entries.get(body.id);
      if (entry?.body !== body) continue;
      this.#follow(entry, Infinity);
      if (entry.points !== null) this.#stirred.add(entry);
    }
  }

  /**
   * Takes in what calls have made, changed and destroyed, but not where they have put it. A move belongs to the present
   * tick only if a packet shows it before the next step.
   */
  takeEdits(): void {
    if (this.#allEdited) for (const body of this.world.bodies) this.#edited.add(body.id);
    for (const id of this.#edited) {
      if (this.#examine(id, replicated(this.world.bodyById(id))) === undefined) this.placedIds.delete(id);
      else this.placedIds.add(id);
    }
    this.#edited.clear();
    this.#allEdited = false;
  }

  /** Quantises what has moved, and tells the audiences of all that a client would notice. */
  capture(): void {
    this.#refresh();
    const { tick } = this.world;
    if (tick + this.rewound < this.clock) this.rewound = this.clock + 1 - tick;
    const last = this.clock;
    this.clock = tick + this.rewound;
    if (this.clock === last && this.#stirred.size === 0) return;
    this.captures++;
    for (const entry of this.#stirred) {
      const moved = this.#quantize(entry, Math.max(1, this.clock - last));
      const turned = entry.wheels !== null && this.#quantizeWheels(entry);
      const deformed = entry.points?.update();
      entry.radius = entry.points?.radius ?? entry.radius;
      entry.awake = entry.body.awake;
      // Wheels can turn and steer under a chassis that stands still, and points can move about their centre.
      if ((entry.wheels ?? entry.points) === null || !entry.awake) this.#stirred.delete(entry);
      if (!this.#redrawn.delete(entry) && !moved && !turned && !deformed) continue;
      entry.changedAt = this.captures;
      for (const audience of this.audiences) audience.changed(entry);
    }
  }

  close(): void {
    this.#watchers.all.delete(this);
    this.entries.clear();
  }

  #quantize(entry: Entry, ticks: number): boolean {
    const { steps } = entry;
    for (let i = 0; i < 6; i++) BEFORE[i] = steps[i] as number;
    const moved = quantize(entry.pose, this.precision, entry.turnBits, steps);
    let farthest = 0;
    for (let i = 0; i < 6; i++) farthest = Math.max(farthest, Math.abs((steps[i] as number) - (BEFORE[i] as number)));
    entry.pace = farthest / ticks;
    return moved;
  }

  #quantizeWheels(entry: Entry): boolean {
    const before = entry.wheels;
    entry.wheels = quantizeWheels(entry.part as Vehicle);
    return entry.wheels.some((count, i) => count !== before?.[i]);
  }

  #follow(entry: Entry, cutDistance: number): void {
    const { pose } = entry;
    entry.readPose(NOW);
    if (areEqual(pose, NOW)) return;
    const cut = distanceBetween(pose, NOW) > cutDistance;
    this.#history.note(entry, cut);
    for (let i = 0; i < 7; i++) pose[i] = NOW[i] as number;
    this.#stirred.add(entry);
    if (cut) entry.cut();
  }

  /** Takes in all that calls have done. `dt` is the length of a step that has been taken since. */
  #refresh(dt = 0): void {
    const { tick } = this.world;
    this.#history.advance(tick);
    this.takeEdits();
    for (const id of this.placedIds) {
      const entry = this.entries.get(id);
      if (entry === undefined) continue;
      if (entry.bornAt === Infinity) entry.readPose(entry.pose);
      entry.bornAt = Math.min(entry.bornAt, tick);
      const { vx, vy, vz } = entry.body;
      this.#follow(entry, this.#allPlaced ? Infinity : this.#cutDistance + dt * Math.hypot(vx, vy, vz));
      if ((entry.wheels ?? entry.points) !== null || this.#allPlaced) this.#stirred.add(entry);
    }
    this.placedIds.clear();
    this.#allPlaced = false;
  }

  #examine(id: number, body: Body | null): Entry | undefined {
    let entry = this.entries.get(id);
    const deformable = body?.deformable ?? null;
    if (entry !== undefined && (entry.body !== body || (entry.points?.deformable ?? null) !== deformable)) {
      this.#remove(entry);
      entry = undefined;
    }
    if (body === null) return undefined;
    const part = this.#watchers.partOn(body) as Character | Vehicle | null;
    if (entry === undefined) {
      entry = new Entry(body, part, deformable && new Points(deformable, this.precision), this.#restores);
      this.entries.set(id, entry);
    }
    const fingerprint = this.#watchers.fingerprint(body);
    const plain = (part ?? entry.part ?? deformable) === null;
    if (fingerprint === entry.fingerprint && body.shape === entry.shape && plain) return entry;
    entry.fingerprint = fingerprint;
    entry.shape = body.shape;
    entry.radius = entry.points?.radius ?? radiusOf(body.shape) + riseOf(part);
    entry.turnBits = turnBitsFor(deformable ? 0 : entry.radius, this.precision);
    entry.part = part;
    entry.wheels = part?.kind === 'vehicle' ? (entry.wheels ?? []) : null;
    if (body.enabled) this.disabled.delete(entry);
    else this.disabled.add(entry);
    if (entry.redraw()) this.#redrawn.add(entry);
    this.#stirred.add(entry);
    return entry;
  }

  #remove(entry: Entry): void {
    this.entries.delete(entry.body.id);
    this.#history.forget(entry);
    for (const set of [this.disabled, this.#stirred, this.#redrawn]) set.delete(entry);
    for (const audience of this.audiences) audience.removed(entry);
  }
}
