import type { Body } from '../../../api/index.js';
import type { Checks } from '../../checks.js';
import type { AppliedInput, Controls, Owned } from '../controls.js';
import { InputLayout } from '../input-layout.js';
import { LEAST_BUDGET, MOST_PACKET_BYTES, MOST_POSITION } from '../wire/limits.js';
import { decodeReply, SEEN_STEPS } from '../wire/reply.js';
import type { Catalogue } from './catalogue.js';
import { InputQueue } from './input-queue.js';
import { Region } from './region.js';
import { Sender } from './sender.js';

/** What `publisher.connect` takes. An option that is `undefined` counts as left out. */
export interface LinkOptions<Name extends string = string> {
  /** The most bytes in a packet, from 128 to 65,536. Default 1,200, which no network splits. */
  budget?: number | undefined;
  /** The client has the bodies within this distance of what it owns, or of `setCenter`. Default `Infinity`. */
  radius?: number | undefined;
  /** Whether the client is to have a body. It is asked again when the body moves or changes. By default it has all. */
  filter?: ((body: Body) => boolean) | undefined;
  /** Weighs a body's claim on a full packet, from 0.01 to 100. Default 4 for characters and vehicles, and else 1. */
  importance?: ((body: Body) => number) | undefined;
  /** What the client controls at first. Default null. */
  owned?: Owned | null | undefined;
  /** How it does so. Without them the client sends no inputs and predicts nothing. */
  controls?: Controls<Name> | undefined;
}

const KEYS = ['budget', 'radius', 'filter', 'importance', 'owned', 'controls'];

/** The server's end of the connection to one client, made by `publisher.connect`. */
export class Link<Name extends string = string> {
  readonly #checks: Checks;
  readonly #catalogue: Catalogue;
  readonly #region: Region;
  readonly #sender: Sender;
  readonly #fields: InputLayout<Name> | null;
  readonly #inputs = new InputQueue();
  #follows = true;
  #seen = 0;

  /** @internal */
  constructor(checks: Checks, catalogue: Catalogue, options: LinkOptions<Name>) {
    checks.options('connect: options', options, KEYS);
    const { budget = 1200, radius = Infinity, filter = () => true, importance, owned = null, controls } = options;
    this.#checks = checks;
    this.#catalogue = catalogue;
    this.#fields = controls === undefined ? null : new InputLayout(checks, controls);
    this.#region = new Region(checks.number('connect: radius', radius, 0, Infinity));
    this.#bodyOf('connect: owned', owned);
    this.#sender = new Sender(catalogue, this.#region, {
      budget: checks.integer('connect: budget', budget, LEAST_BUDGET, MOST_PACKET_BYTES),
      filter: checks.callback('connect: filter', filter),
      importance: importance === undefined ? undefined : checks.callback('connect: importance', importance),
    });
    this.owned = owned;
  }

  /**
   * What the client controls and predicts, or null. Assign it to hand over another. The body of a character or vehicle
   * stands for the whole, and one that is destroyed leaves null.
   */
  get owned(): Owned | null {
    const entry = this.#sender.interest.owned;
    if (entry === null || entry.body.destroyed) return null;
    return entry.part?.destroyed === false ? entry.part : entry.body;
  }

  set owned(owned: Owned | null) {
    this.#live('owned');
    const body = this.#bodyOf('owned', owned);
    const { interest } = this.#sender;
    this.#catalogue.takeEdits();
    const entry = body && this.#catalogue.entries.get(body.id);
    for (const changed of [interest.owned, entry]) if (changed) interest.changed(changed);
    interest.owned = entry ?? null;
    this.#follows ||= body !== null;
  }

  /**
   * The `seenTick` of the last input that was applied, or without inputs the tick that the client was drawing at its
   * last reply. To act on an input, use that input's own.
   */
  get seenTick(): number {
    return Math.max(Math.min(this.#seen / SEEN_STEPS, this.#catalogue.clock) - this.#catalogue.rewound, 0);
  }

  /** Whether bodies at rest, shapes or the points of deformables still wait for their first turn in a packet. */
  get loading(): boolean {
    return this.#sender.loading;
  }

  /** True once it or its publisher has been destroyed. */
  get destroyed(): boolean {
    return !this.#catalogue.audiences.has(this.#sender.interest);
  }

  /** Centres the client's region on a point, in place of what it owns, until `owned` is next assigned. */
  setCenter(x: number, y: number, z: number): void {
    this.#live('setCenter');
    const check = (name: string, value: number): number =>
      this.#checks.number(`setCenter: ${name}`, value, -MOST_POSITION, MOST_POSITION);
    this.#region.center = [check('x', x), check('y', y), check('z', z)];
    this.#follows = false;
  }

  /** The next packet for the client. Call it after a step, as often as you want to send. */
  write(): Uint8Array<ArrayBuffer> {
    this.#live('write');
    this.#catalogue.capture();
    const { owned } = this.#sender.interest;
    if (owned !== null && this.#follows) this.#region.center = [owned.pose[0], owned.pose[1], owned.pose[2]];
    return this.#sender.write(this.#fields && this.#inputs);
  }

  /** Takes in a client's reply, in any order and any number of times. A bad one throws, and changes nothing. */
  read(reply: Uint8Array | ArrayBuffer): void {
    this.#live('read');
    const decoded = decodeReply(this.#checks, reply);
    const { newest, skipped, inputs, seen, names } = decoded;
    if (newest > this.#sender.sequence || skipped > this.#inputs.received) {
      throw this.#checks.error('DATA_CORRUPT', 'read: the reply answers what this link has not sent');
    }
    if (inputs.length > 0) this.#checkControls(inputs[0]?.numbers.length, names);
    if (this.#inputs.received === 0) this.#seen = Math.max(this.#seen, seen);
    this.#sender.acknowledge(decoded);
    this.#inputs.add(decoded);
  }

  /**
   * Applies the client's next input to what it owns. Call it before each step. It gives the inputs that it applied, for
   * what only the server does, such as shooting: usually one, none while they are late, and two while it catches up.
   */
  applyInputs(): AppliedInput<Name>[] {
    this.#live('applyInputs');
    const fields = this.#fields;
    if (fields === null) throw this.#checks.invalid('applyInputs: the link', 'made with controls');
    return this.#inputs.take().map(({ numbers, seen }) => {
      const { owned } = this;
      const input = fields.unpack(numbers);
      this.#seen = seen;
      if (owned !== null) fields.controls.apply(owned, input);
      return { ...input, seenTick: this.seenTick };
    });
  }

  /** Ends the connection, and leaves the world as it is. Twice is harmless. */
  destroy(): void {
    this.#sender.interest.close();
  }

  #live(call: string): void {
    this.#checks.live(call, 'link', this.destroyed);
    this.#checks.live(call, 'world', this.#catalogue.world.destroyed);
  }

  #checkControls(count: number | undefined, names: number | null): void {
    const fields = this.#fields;
    if (fields !== null && count === fields.names.length && (names ?? fields.checksum) === fields.checksum) return;
    const own = fields === null ? 'it has none' : `their ranges must be named ${fields.names.join(', ')}`;
    throw this.#checks.error('DATA_CORRUPT', `read: the client's controls are not this link's: ${own}`);
  }

  #bodyOf(name: string, owned: unknown): Body | null {
    if (owned === null) return null;
    const { world } = this.#catalogue;
    const { Body, Character, Vehicle } = world.engine;
    if (!(owned instanceof Body || owned instanceof Character || owned instanceof Vehicle)) {
      throw this.#checks.invalid(name, 'a Body, a Character, a Vehicle or null');
    }
    if (owned.world !== world) throw this.#checks.error('WRONG_WORLD', `${name} belongs to another world`);
    if (owned.destroyed) throw this.#checks.error('DESTROYED', `${name} has been destroyed`);
    if (owned instanceof Body && owned.shape.kind === 'deformable') {
      throw this.#checks.invalid(name, 'rigid, and not the body of a rope, a cloth, a soft body, a liquid or grains');
    }
    if (owned instanceof Character) return owned.body;
    return owned instanceof Vehicle ? owned.chassis : owned;
  }
}
