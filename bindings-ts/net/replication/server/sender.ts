// Lays out one client's packets, and learns from its replies what became of each.

import type { Body } from '../../../api/index.js';
import { BitWriter } from '../wire/bits.js';
import type { Correction } from '../wire/corrections.js';
import { ENVELOPE_BYTES, seal } from '../wire/envelope.js';
import { writeFragments } from '../wire/fragments.js';
import { type Settings, writeHeader } from '../wire/header.js';
import { ACK_WINDOW } from '../wire/limits.js';
import { writePieces } from '../wire/pieces.js';
import type { Frame } from '../wire/records.js';
import type { Reply } from '../wire/reply.js';
import type { Catalogue } from './catalogue.js';
import { Corrector } from './corrector.js';
import type { InputQueue } from './input-queue.js';
import { Interest } from './interest.js';
import { Outbox, type Shipment } from './outbox.js';
import type { Region } from './region.js';
import { type Choice, Selection, writeChoices } from './selection.js';
import type { SentPiece } from './stream.js';
import { Streams } from './streams.js';

/** A packet of which nothing is heard while so many more are sent counts as lost. */
const MOST_IN_FLIGHT = 128;

// Shares of the budget: the most for each list of ids, and the least for assets while any wait.
const LIST_SHARE = 1 / 8;
const ASSET_SHARE = 1 / 3;

/** The least for points while any wait, of what assets leave. */
const POINT_SHARE = 1 / 3;

/** The most that its length, one id of each list and the ends of the other fields take. */
const BYTES_AFTER_A_CORRECTION = 24;

interface Sent {
  readonly sequence: number;
  readonly choices: readonly Choice[];
  readonly shipments: readonly Shipment[];
  readonly pieces: readonly SentPiece[];
  readonly removals: readonly number[];
  readonly forgotten: readonly number[];
  readonly correction: Correction | undefined;
}

export interface SenderOptions {
  readonly budget: number;
  readonly filter: (body: Body) => boolean;
  readonly importance: ((body: Body) => number) | undefined;
}

const writer = new BitWriter();

export class Sender {
  readonly interest: Interest;
  sequence = 0;
  acknowledged = 0;
  readonly #catalogue: Catalogue;
  readonly #budget: number;
  readonly #outbox: Outbox;
  readonly #selection: Selection;
  readonly #streams: Streams;
  readonly #corrector: Corrector;
  readonly #inFlight: Sent[] = [];
  #settings = '';
  /** The first packet that had the present settings. */
  #settingsFrom = 0;

  constructor(catalogue: Catalogue, region: Region, { budget, filter, importance }: SenderOptions) {
    this.#catalogue = catalogue;
    this.#budget = budget;
    this.#outbox = new Outbox(budget);
    this.interest = new Interest(catalogue, region, this.#outbox, filter, budget);
    this.#selection = new Selection(catalogue, this.interest, region, this.#outbox, importance, budget);
    this.#streams = new Streams(this.interest.streams, region, catalogue.precision, importance);
    this.#corrector = new Corrector(this.#outbox, budget);
  }

  get loading(): boolean {
    return this.sequence === 0 || this.interest.unsent > 0 || this.#outbox.busy || this.#streams.loading;
  }

  /** `inputs` is null if the client predicts nothing. */
  write(inputs: InputQueue | null): Uint8Array<ArrayBuffer> {
    // These three may throw, as may the user's functions that they call, so they come before anything is counted as sent.
    this.interest.update();
    const ranked = this.#selection.rank(this.sequence);
    const wanted = this.#streams.assess();

    const { acknowledged } = this;
    const sequence = ++this.sequence;
    const frame: Frame = { sequence, clock: this.#catalogue.clock, acknowledged, anchor: null };
    writeHeader(writer.rewind(), { ...frame, received: inputs?.received ?? 0, settings: this.#newSettings() });
    const room = this.#budget - ENVELOPE_BYTES - writer.length / 8 - BYTES_AFTER_A_CORRECTION;
    const [correction, corrected] = (inputs && this.#corrector.next(this.interest.owned, inputs.applied, room)) ?? [];
    writer.unsigned(corrected?.length ?? 0, 0);
    if (corrected) writer.bytes(corrected);

    // The last bit ends the list of fragments.
    const bits = 8 * (this.#budget - ENVELOPE_BYTES) - 1;
    const removals = this.interest.removals.take(LIST_SHARE * (bits - writer.length));
    const forgotten = this.#outbox.forgotten.take(LIST_SHARE * (bits - writer.length));
    writer.ids(removals);
    writer.ids(forgotten);
    const reserved = this.#outbox.backlogged ? ASSET_SHARE * bits : 0;
    const forPoints = Math.min(wanted, POINT_SHARE * Math.max(bits - writer.length - reserved, 0));
    const choices = this.#selection.choose(frame, ranked, bits - writer.length, reserved + forPoints);
    writeChoices(writer, frame, choices);
    const left = bits - writer.length;
    const shipments = this.#outbox.take(left - Math.min(forPoints, left / 2));
    writeFragments(writer, shipments);
    const pieces = this.#streams.take(frame, bits + 1 - writer.length);
    writePieces(writer, frame, pieces);

    this.#inFlight.push({ sequence, choices, shipments, pieces, removals, forgotten, correction });
    if (this.#inFlight.length > MOST_IN_FLIGHT) this.#settle(this.#inFlight.shift() as Sent, false);
    return seal('packet', writer);
  }

  /** A client reads no packet that is older than one it has read, so a reply settles all up to its newest. */
  acknowledge({ newest, earlier }: Reply): void {
    this.acknowledged = Math.max(this.acknowledged, newest);
    while ((this.#inFlight[0]?.sequence ?? Infinity) <= newest) {
      const sent = this.#inFlight.shift() as Sent;
      const age = newest - sent.sequence;
      this.#settle(sent, age === 0 || (age <= ACK_WINDOW && ((earlier >>> (age - 1)) & 1) === 1));
    }
  }

  #newSettings(): Settings | null {
    const { precision, timeStep, collisionSteps, rewound } = this.#catalogue;
    const settings = { precision, timeStep, collisionSteps, rewound, owned: this.interest.owned?.body.id ?? 0 };
    const text = Object.values(settings).join();
    if (text !== this.#settings) [this.#settings, this.#settingsFrom] = [text, this.sequence];
    return this.acknowledged < this.#settingsFrom ? settings : null;
  }

  /** A packet that counts as lost may have arrived all the same, so all that is sent again is harmless twice. */
  #settle({ choices, shipments, pieces, removals, forgotten, correction }: Sent, arrived: boolean): void {
    for (const shipment of shipments) this.#outbox.settle(shipment, arrived);
    for (const { view, snapshot, sends, wheels } of choices) {
      if (!arrived && wheels !== null) view.wheels?.noteLost(wheels);
      if (arrived) view.acknowledge(snapshot, sends);
      else this.interest.noteLost(view, snapshot);
    }
    for (const piece of pieces) this.#streams.settle(piece, arrived);
    if (arrived) {
      if (correction) this.#corrector.acknowledge(correction);
      return;
    }
    for (const id of removals) this.interest.removeAgain(id);
    for (const id of forgotten) this.#outbox.forgotten.waiting.add(id);
  }
}
