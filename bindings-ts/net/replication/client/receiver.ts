// Reads packets in two passes. The first decodes and checks all of one and changes nothing; the second cannot fail.

import type { World } from '../../../api/index.js';
import type { Checks } from '../../checks.js';
import { newPose } from '../pose.js';
import type { BitReader } from '../wire/bits.js';
import { type Correction, decodeCorrection } from '../wire/corrections.js';
import type { Description } from '../wire/description.js';
import { unseal } from '../wire/envelope.js';
import { readFragments } from '../wire/fragments.js';
import { type Header, readHeader, type Settings } from '../wire/header.js';
import { ACK_WINDOW } from '../wire/limits.js';
import { type Piece, readPieces } from '../wire/pieces.js';
import { readAnchor, readRecord } from '../wire/records.js';
import { readWheels } from '../wire/wheels.js';
import { Workshop } from '../workshop.js';
import type { Clock } from './clock.js';
import { Copy, outfitFor } from './copy.js';
import { FrameStore, type StagedFrames } from './frame-store.js';
import { type Delivery, Inbox } from './inbox.js';
import { type Prediction, restore } from './prediction.js';
import { type BodyRecord, Changes, Replicas, weightOf } from './replicas.js';

interface Packet {
  readonly header: Header;
  readonly settings: Settings;
  readonly removals: ReadonlySet<number>;
  readonly forgotten: readonly number[];
  readonly records: readonly BodyRecord[];
  readonly pieces: readonly Piece[];
  readonly delivery: Delivery;
  readonly corrections: Correction[];
}

export class Receiver<Name extends string> {
  readonly replicas: Replicas;
  settings: Settings | null = null;
  /** The newest packet that has been read, and a bit for each of those before it. */
  newest = 0;
  earlier = 0;
  readonly #world: World;
  readonly #checks: Checks;
  readonly #clock: Clock;
  readonly #prediction: Prediction<Name> | null;
  readonly #inbox: Inbox;
  readonly #mostBodies: number;

  constructor(
    world: World,
    checks: Checks,
    clock: Clock,
    prediction: Prediction<Name> | null,
    limits: { readonly bytes: number; readonly bodies: number },
  ) {
    this.#world = world;
    this.#checks = checks;
    this.#clock = clock;
    this.#prediction = prediction;
    this.#inbox = new Inbox(world.engine, limits.bytes);
    this.#mostBodies = limits.bodies;
    this.replicas = new Replicas(world, this.#inbox, clock);
  }

  /** Takes in a packet, and gives its correction if that fits the copy of what the client owns. */
  read(bytes: unknown): Correction | null {
    const reader = unseal('packet', this.#checks, bytes);
    const header = readHeader(reader);
    if (header.sequence <= this.newest) {
      // The server sends again whatever an overtaken packet had that still matters.
      this.replicas.changes = new Changes();
      return null;
    }
    const delivery: Delivery = new Map();
    let packet: Packet;
    let frames: Map<number, StagedFrames>;
    let correction: Correction | null;
    try {
      packet = this.#decode(reader, header, delivery);
      this.#checkWeight(packet);
      frames = this.#stageFrames(reader, packet);
      correction = this.#tryCorrection(packet);
    } catch (error) {
      this.#inbox.refuse(delivery);
      throw error;
    }
    this.#apply(packet, frames);
    return correction;
  }

  close(): void {
    this.replicas.changes = new Changes();
    this.replicas.close();
    this.#inbox.forget();
  }

  #decode(reader: BitReader, header: Header, delivery: Delivery): Packet {
    const settings = header.settings ?? (this.settings as Settings);
    const made = this.#prediction?.made ?? 0;
    const follows = settings !== null && header.acknowledged <= this.newest && header.clock >= this.#clock.newest;
    reader.require(follows && header.received <= made, 'it does not follow the packets that this subscriber has read');
    const corrected = reader.bytes(reader.unsigned(0));
    const [removals, forgotten] = [new Set(reader.ids()), reader.ids()];
    const { sequence, clock, acknowledged } = header;
    const frame = { sequence, clock, acknowledged, anchor: readAnchor(reader) };
    const records = reader.ids().map((id) => {
      const known = removals.has(id) ? undefined : this.replicas.byId.get(id);
      const { snapshot, baseline } = readRecord(reader, frame, known?.kept ?? []);
      const { life, part } = snapshot.description;
      const run = part?.wheels ? readWheels(reader, part.wheels) : null;
      const frames =
        part?.mesh && (known?.frames?.suits(life, part.mesh) ? known.frames : new FrameStore(life, part.mesh));
      return { id, snapshot, baseline, run, frames: frames ?? null };
    });
    const fragments = readFragments(reader);
    const pieces = readPieces(reader, header);
    reader.finish();
    this.#inbox.stage(reader, fragments, delivery);

    const shipped = [...delivery.values()].map(({ content }) => (content?.kind === 'correction' ? content.bytes : []));
    const encoded = [...shipped, corrected].filter(({ length }) => length > 0) as Uint8Array[];
    // A link has one correction under way as an asset, and sends no other until that has been acknowledged.
    reader.require(encoded.length <= 1, 'it has two corrections');
    const kept = this.#prediction?.corrections;
    const corrections = encoded.flatMap((bytes) => (kept && decodeCorrection(this.#checks, bytes, kept)) ?? []);
    reader.require(
      corrections.every(({ applied }) => applied <= made),
      'it corrects an input that was never made',
    );
    return { header, settings, removals, forgotten, records, pieces, delivery, corrections };
  }

  #descriptionBefore({ removals }: Packet, id: number): Description | undefined {
    return removals.has(id) ? undefined : this.replicas.byId.get(id)?.description;
  }

  #checkWeight(packet: Packet): void {
    let { weight } = this.replicas;
    for (const id of packet.removals) weight -= weightOf(this.replicas.byId.get(id)?.description);
    for (const { id, snapshot } of packet.records) {
      weight += weightOf(snapshot.description) - weightOf(this.#descriptionBefore(packet, id));
    }
    if (weight <= this.#mostBodies) return;
    throw this.#checks.error('DATA_OVER_LIMIT', `read: the bodies pass limits.bodies, ${this.#mostBodies}`);
  }

  /** It passes over the pieces of a body whose record has been lost, and the server sends them again. */
  #stageFrames(reader: BitReader, { pieces, records, removals, settings }: Packet): Map<number, StagedFrames> {
    const staged = new Map<number, StagedFrames>();
    if (pieces.length === 0) return staged;
    const recorded = new Map(records.map((record) => [record.id, record]));
    const byId = new Map<number, { frames: FrameStore; own: Piece[] }>();
    for (const piece of pieces) {
      const { id, life } = piece.label;
      const frames = (recorded.get(id) ?? (removals.has(id) ? undefined : this.replicas.byId.get(id)))?.frames;
      if (frames?.life !== life) continue;
      if (!byId.has(id)) byId.set(id, { frames, own: [] });
      byId.get(id)?.own.push(piece);
    }
    for (const [id, { frames, own }] of byId) staged.set(id, frames.stage(reader, own, settings.precision));
    return staged;
  }

  /** Restores it into a twin of the copy, which is the only way to learn whether the copy would take it. */
  #tryCorrection(packet: Packet): Correction | null {
    const { corrections, settings, records, delivery } = packet;
    const [correction] = corrections;
    const { owned } = settings;
    const record = records.find(({ id }) => id === owned);
    const description = record?.snapshot.description ?? this.#descriptionBefore(packet, owned);
    if (correction?.body !== owned || description?.life !== correction.life) return null;
    const outfit = outfitFor(description, (id) => delivery.get(id)?.content ?? this.#inbox.contentOf(id));
    if (outfit === null || outfit.deformable || (description.part?.id ?? 0) !== correction.part) return null;
    try {
      Workshop.of(this.#world.engine).attempt((world) => restore(new Copy(world, outfit, newPose()), correction));
    } catch (error) {
      throw this.#checks.refusal('a correction', error);
    }
    return correction;
  }

  #apply(
    { header, settings, removals, forgotten, records, delivery, corrections }: Packet,
    frames: Map<number, StagedFrames>,
  ): void {
    const { replicas } = this;
    const lastHeard = this.#clock.newest;
    const packets = this.newest === 0 ? 0 : header.sequence - this.newest;
    const shifted = packets < ACK_WINDOW ? this.earlier << packets : 0;
    this.earlier = (packets > 0 && packets <= ACK_WINDOW ? shifted | (1 << (packets - 1)) : 0) >>> 0;
    this.newest = header.sequence;
    this.#clock.timeStep = settings.timeStep;
    this.#clock.hear(header.clock, packets);
    if (this.#prediction !== null) this.#prediction.received = Math.max(this.#prediction.received, header.received);
    for (const correction of corrections) this.#prediction?.keep(correction);

    const formerlyOwned = settings.owned === this.settings?.owned ? undefined : this.settings?.owned;
    this.settings = settings;
    replicas.changes = new Changes();
    this.#inbox.accept(delivery);
    for (const id of removals) replicas.remove(id);
    const given = replicas.byId.get(formerlyOwned ?? 0);
    if (given !== undefined) replicas.stopPredicting(given);
    for (const record of records) replicas.take(record, settings.precision, lastHeard);
    for (const [id, staged] of frames) replicas.takeFrames(id, staged, lastHeard);
    if ([...delivery.values()].some(({ content }) => content !== undefined)) replicas.dressWaiting();
    replicas.replaceDestroyed();
    this.#inbox.forget(forgotten);
    if (!this.#clock.running) replicas.show();
  }
}
