// Chooses the bodies of a packet, by Glenn Fiedler's priority accumulator: a body's priority grows while it waits and
// starts again when it is sent, so the important ones go often and none waits for ever.

import type { Body } from '../../../api/index.js';
import { clamp } from '../pose.js';
import { BitWriter, bitLength, unsignedBits } from '../wire/bits.js';
import { reachOf } from '../wire/grid.js';
import { MOST_POSITION } from '../wire/limits.js';
import {
  cellSize,
  type Frame,
  MOST_COARSENESS,
  RESTING,
  type Snapshot,
  writeAnchor,
  writeDifference,
  writeWhole,
} from '../wire/records.js';
import { runWithin, type WheelRun, writeWheels } from '../wire/wheels.js';
import type { Catalogue } from './catalogue.js';
import type { Interest } from './interest.js';
import type { Outbox } from './outbox.js';
import type { Region } from './region.js';
import { SentWheels } from './sent-wheels.js';
import type { View } from './view.js';

// In steps of precision, which are half a millimetre by default. An error counts up to half a metre, as does a body that
// the client lacks. At twenty metres from the client it counts half.
const MOST_ERROR = 1000;
const LEAST_ERROR = 10;
const HALVING_DISTANCE = 40000;

/** Characters and vehicles are what players watch. */
const PART_IMPORTANCE = 4;

/** The most that a packet needs besides the wheels of its first record. */
const BYTES_BESIDES_WHEELS = 100;

// A moving body is rounded by what cannot be seen: less than it moves in a tick, up to 16 steps, or a 1,024th of its
// distance from the client, which makes an error of under a pixel.
const MOST_COARSENESS_BY_PACE = 4;
const LEAST_SEEN_ANGLE = 1 / 1024;

/** A body that takes so many ticks to go that far is sent only once it has. */
const CREEPING_TICKS = 4;

/** In steps, which makes 16 metres. A farther body is in every other packet, which a client's delay can still bridge. */
const NEAR = 32000;

/** A body in a packet. */
export interface Choice {
  readonly view: View;
  readonly id: number;
  readonly snapshot: Snapshot;
  readonly wheels: WheelRun | null;
  /** How often the view has been sent, with this time. */
  readonly sends: number;
  /** Where its record lies in `records`. */
  readonly start: number;
  readonly end: number;
}

/** The records of the packet at hand, in the order of their priorities. */
const records = new BitWriter();

function gapBits(id: number, before: number): number {
  return unsignedBits(id - before - 1, 0);
}

function log2Within(value: number, most: number): number {
  return clamp(bitLength(Math.min(value, 2 ** most)) - 1, 0, most);
}

/** Of what the user's `importance` gave. */
export function weightWithin(given: number): number {
  return clamp(given || 0, 0.01, 100);
}

// Distances are in steps of precision.

export function unseenCoarseness(distance: number, importance: number): number {
  return log2Within((LEAST_SEEN_ANGLE * distance) / importance, MOST_COARSENESS);
}

export function nearnessAt(distance: number): number {
  return Math.max(1 / (1 + distance / HALVING_DISTANCE), 1 / 8);
}

/** Call it straight after `choose`. */
export function writeChoices(writer: BitWriter, frame: Frame, choices: readonly Choice[]): void {
  writeAnchor(writer, frame.anchor);
  writer.ids(choices.map(({ id }) => id));
  for (const { start, end } of choices) writer.copy(records, start, end);
}

export class Selection {
  readonly #catalogue: Catalogue;
  readonly #interest: Interest;
  readonly #region: Region;
  readonly #outbox: Outbox;
  readonly #importance: ((body: Body) => number) | undefined;
  readonly #mostWheelBits: number;
  /** The capture that the last packet was made from. */
  #lastCapture = 0;

  constructor(
    catalogue: Catalogue,
    interest: Interest,
    region: Region,
    outbox: Outbox,
    importance: ((body: Body) => number) | undefined,
    budget: number,
  ) {
    this.#catalogue = catalogue;
    this.#interest = interest;
    this.#region = region;
    this.#outbox = outbox;
    this.#importance = importance;
    this.#mostWheelBits = 8 * (budget - BYTES_BESIDES_WHEELS);
  }

  /** Raises the priorities, and gives the views that are worth sending with the highest first. */
  rank(lastSequence: number): View[] {
    const views: View[] = [];
    for (const view of this.#interest.stale) if (this.#assess(view, lastSequence)) views.push(view);
    return views.sort((a, b) => b.priority - a.priority);
  }

  /** Fills all but `reserved` of so many bits, and gives the choices by id. The first may take the reserve too. */
  choose(frame: Frame, ranked: readonly View[], bits: number, reserved: number): Choice[] {
    const choices: Choice[] = [];
    // The anchor's flag, and then the gaps between ids.
    let used = 1;
    records.rewind();
    for (const view of ranked) {
      const { anchor } = frame;
      const { id } = view;
      view.describe(this.#outbox);
      if (anchor === null && view.baseline === null) {
        frame.anchor = view.entry.steps.slice(0, 3);
        writeAnchor(records, frame.anchor);
      }
      const start = records.length;
      const snapshot = this.#writeRecord(frame, view);
      const wheels = this.#writeWheels(view);
      const place = placeOf(choices, id);
      const before = place > 0 ? (choices[place - 1] as Choice).id : 0;
      used += gapBits(id, before);
      if (place < choices.length) {
        const after = (choices[place] as Choice).id;
        used += gapBits(after, id) - gapBits(after, before);
      }
      const room = choices.length === 0 ? bits : bits - reserved - this.#outbox.urgentBits;
      if (records.length + used + unsignedBits(choices.length + 1, 0) > room) {
        frame.anchor = anchor;
        break;
      }
      if (wheels !== null) view.wheels?.noteSent(wheels, view.entry.wheels as number[]);
      this.#interest.noteSent(view, snapshot);
      const choice = { view, id, snapshot, wheels, sends: view.sends, start, end: records.length };
      for (let i = choices.push(choice) - 1; i > place; i--) choices[i] = choices[i - 1] as Choice;
      choices[place] = choice;
    }
    this.#lastCapture = this.#catalogue.captures;
    return choices;
  }

  /** Sets a view's coarseness and raises its priority. False if the client would not miss it in this packet. */
  #assess(view: View, lastSequence: number): boolean {
    this.#checkReach(view);
    const { entry, last } = view;
    const given = this.#importance?.(entry.body) ?? (entry.part === null ? 1 : PART_IMPORTANCE);
    const importance = weightWithin(given);
    const distance = Math.max(this.#region.distanceTo(entry) - entry.radius, 0) / this.#catalogue.precision;
    const unseen = unseenCoarseness(distance, importance);
    const resting = entry.changedAt <= this.#lastCapture || !entry.awake;
    view.coarseness = resting ? RESTING : Math.max(log2Within(entry.pace, MOST_COARSENESS_BY_PACE), unseen);

    const mayWait = !resting && view.current;
    if (mayWait && last?.sequence === lastSequence && distance > NEAR * importance) return false;
    let error = last === null ? MOST_ERROR : 0;
    let creeps = mayWait && entry.wheels === null;
    for (let i = 0; last !== null && i < 6; i++) {
      const gap = Math.abs((entry.steps[i] as number) - (last.numbers[i] as number));
      const size = cellSize(i, unseen, entry.turnBits);
      error += gap;
      // The client carries a body on at the pace that it last had.
      creeps &&= 2 * gap <= size && view.lastPace * CREEPING_TICKS <= size;
    }
    if (creeps) return false;
    // Every factor is bounded, and so is the longest wait.
    view.priority += importance * nearnessAt(distance) * clamp(error, LEAST_ERROR, MOST_ERROR);
    return true;
  }

  #writeRecord(frame: Frame, view: View): Snapshot {
    const { entry, baseline, coarseness } = view;
    return baseline === null
      ? writeWhole(records, frame, view.describe(this.#outbox), entry.steps, coarseness === RESTING)
      : writeDifference(records, frame, baseline, entry.steps, coarseness);
  }

  #writeWheels(view: View): WheelRun | null {
    const { wheels } = view.entry;
    if (wheels === null) return null;
    view.wheels ??= new SentWheels();
    const run = runWithin(wheels, view.wheels.due(wheels), this.#mostWheelBits);
    writeWheels(records, run, wheels.length / 3);
    return run;
  }

  /** A fine grid ends short of the world's edge, and a body beyond it would arrive in the wrong place. */
  #checkReach({ id, entry: { pose } }: View): void {
    const { world, precision } = this.#catalogue;
    const reach = reachOf(precision);
    if (reach >= MOST_POSITION || Math.max(Math.abs(pose[0]), Math.abs(pose[1]), Math.abs(pose[2])) <= reach) return;
    const message = `write: body ${id} is beyond ±${reach.toPrecision(3)}, which is as far as the precision reaches`;
    throw new world.engine.PhysicsError('DATA_OVER_LIMIT', message);
  }
}

/** Where an id belongs among choices that are in order. */
function placeOf(choices: readonly Choice[], id: number): number {
  let [low, high] = [0, choices.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((choices[middle] as Choice).id < id) low = middle + 1;
    else high = middle;
  }
  return low;
}
