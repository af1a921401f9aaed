import type { Body, Character, Cloth, Output, Rope, SoftBody, Vehicle, World } from '../../../api/index.js';
import { Checks } from '../../checks.js';
import type { Controls, Owned } from '../controls.js';
import { InputLayout } from '../input-layout.js';
import { encodeReply, SEEN_STEPS } from '../wire/reply.js';
import { Clock, MOST_DELAY } from './clock.js';
import type { Copy } from './copy.js';
import { Prediction } from './prediction.js';
import { Receiver } from './receiver.js';
import { Smoothing } from './smoothing.js';

/** Bounds on what a server can make a client hold. A packet that would pass one is refused. */
export interface SubscriberLimits {
  /** Of the shapes and options that have been sent, whole or in part, with 512 more for each. Default 64 MiB. */
  bytes?: number | undefined;
  /** Each wheel of a vehicle counts as one more, as do each four points and elements of a deformable. Default 262,144. */
  bodies?: number | undefined;
}

/** What `new Subscriber` takes. An option that is `undefined` counts as left out. */
export interface SubscriberOptions<Name extends string = string> {
  /** Those of the server's link. Without them, what the client owns is drawn as any other body is. */
  controls?: Controls<Name> | undefined;
  /** Seconds by which `update` draws behind the packets, up to 1. By default two packets' time, and more if they jitter. */
  delay?: number | undefined;
  /** Bounds on what the server can make it hold. */
  limits?: SubscriberLimits | undefined;
}

const MOST_SEEN = 2 ** 50;

/** Keeps copies of a server's bodies in a client's world, from the packets of one link. */
export class Subscriber<Name extends string = string> {
  /** The client's world. */
  readonly world: World;

  readonly #checks: Checks;
  readonly #clock: Clock;
  readonly #prediction: Prediction<Name> | null;
  readonly #receiver: Receiver<Name>;
  readonly #smoothing: Smoothing;
  #destroyed = false;

  /** The world may have bodies of its own, which are left alone. */
  constructor(world: World, options: SubscriberOptions<Name> = {}) {
    const checks = new Checks('new Subscriber', world);
    checks.options('new Subscriber: options', options, ['controls', 'delay', 'limits']);
    const { controls, delay, limits = {} } = options;
    checks.options('new Subscriber: limits', limits, ['bytes', 'bodies']);
    const { bytes = 2 ** 26, bodies = 2 ** 18 } = limits;
    checks.integer('new Subscriber: limits.bytes', bytes, 1, 2 ** 31 - 1);
    checks.integer('new Subscriber: limits.bodies', bodies, 1, 2 ** 24 - 1);
    if (delay !== undefined) checks.number('new Subscriber: delay', delay, 0, MOST_DELAY);
    this.world = world;
    this.#checks = checks;
    this.#clock = new Clock(delay);
    this.#prediction = controls === undefined ? null : new Prediction(new InputLayout(checks, controls));
    this.#receiver = new Receiver(world, checks, this.#clock, this.#prediction, { bytes, bodies });
    this.#smoothing = new Smoothing(world.get().lengthUnit as number);
  }

  /** The server's tick that the copies show, with a fraction if `update` is in use. */
  get tick(): number {
    return this.#clock.drawn - (this.#receiver.settings?.rewound ?? 0);
  }

  /** The copy of what the server lets this client control, or null. */
  get owned(): Owned | null {
    const copy = this.#ownedCopy();
    return copy && (copy.part ?? copy.body);
  }

  /** The copies that the last `read` made. */
  get added(): readonly Body[] {
    return this.#receiver.replicas.changes.added;
  }

  /** The copies that it destroyed. */
  get removed(): readonly Body[] {
    return this.#receiver.replicas.changes.removed;
  }

  /** The copies whose shape, options or tag it changed. */
  get changed(): readonly Body[] {
    return this.#receiver.replicas.changes.changed;
  }

  /** True once it has been destroyed. */
  get destroyed(): boolean {
    return this.#destroyed;
  }

  /** The copy of the server's body of this id, or null. */
  bodyOf(id: number): Body | null {
    const copy = this.#receiver.replicas.byId.get(this.#checks.number('bodyOf: id', id))?.copy;
    return copy?.body.destroyed === false ? copy.body : null;
  }

  /** The copy of the server's character or vehicle of this id, or null. */
  partOf(id: number): Character | Vehicle | null {
    const part = this.#receiver.replicas.partsById.get(this.#checks.number('partOf: id', id));
    return part?.destroyed === false ? part : null;
  }

  /** The character or vehicle whose body a copy is, or null. */
  partOn(body: Body): Character | Vehicle | null {
    const copy = this.#receiver.replicas.byBody.get(body)?.copy;
    return copy?.body === body ? copy.part : null;
  }

  /** The copy of the server's rope, cloth or soft body of this id, or null. */
  deformableOf(id: number): Rope | Cloth | SoftBody | null {
    const copy = this.#receiver.replicas.deformablesById.get(this.#checks.number('deformableOf: id', id));
    return copy?.destroyed === false ? copy : null;
  }

  /** The server's id for a copy, even a destroyed one, or null for any other body. */
  idOf(body: Body): number | null {
    return this.#receiver.replicas.byBody.get(body)?.id ?? null;
  }

  /**
   * Takes in a packet, which makes, moves and destroys copies, and gives the reply to send. Packets may be lost, repeated
   * or out of order. A bad one throws, and changes nothing.
   */
  read(packet: Uint8Array | ArrayBuffer): Uint8Array<ArrayBuffer> {
    this.#live('read');
    const correction = this.#receiver.read(packet);
    const copy = this.#ownedCopy();
    if (!copy?.predicted) this.#smoothing.clear();
    const { settings } = this.#receiver;
    if (correction && copy && settings) {
      this.#smoothing.across(copy.body, () => this.#prediction?.correct(copy, correction, settings));
    }
    return this.write();
  }

  /** A reply with the latest inputs. Send one after each `predict`, and they reach the server sooner than by `read`'s. */
  write(): Uint8Array<ArrayBuffer> {
    this.#live('write');
    const { newest, earlier } = this.#receiver;
    const skipped = this.#prediction?.received ?? 0;
    return encodeReply({
      newest,
      earlier,
      seen: this.#seen(),
      skipped,
      inputs: this.#prediction?.after(skipped) ?? [],
      names: this.#prediction?.fields.checksum ?? null,
    });
  }

  /**
   * Applies one tick's input to what the client owns, and queues it for the server. Call it before each step of the
   * client's world. What is left out is 0, and true is 1. False, with nothing done, while the server lacks 128 inputs.
   */
  predict(input: Partial<Record<Name, number | boolean>>): boolean {
    this.#live('predict');
    if (this.#prediction === null) throw this.#checks.invalid('predict: the subscriber', 'made with controls');
    const numbers = this.#prediction.fields.pack(this.#checks, input);
    return this.#prediction.add({ numbers, seen: this.#seen() }, this.#ownedCopy());
  }

  /**
   * Moves the copies smoothly, a little behind the packets. Call it in each frame, after any steps and before drawing,
   * with the seconds since the last. Without it, each packet puts them at its poses.
   */
  update(seconds: number): void {
    this.#live('update');
    this.#checks.number('update: seconds', seconds, 0, 1e9);
    this.#clock.advance(seconds);
    this.#smoothing.fade(seconds);
    this.#receiver.replicas.show();
  }

  /**
   * Hides corrections in a pose that `readPose` gave for what the client owns, or for one of its wheels. It changes the
   * pose in place, and returns it.
   */
  smooth<Out extends Output>(pose: Out): Out {
    if (!(pose?.length >= 7)) throw this.#checks.invalid('smooth: pose', 'an array of 7 numbers');
    const copy = this.#ownedCopy();
    return copy?.predicted ? this.#smoothing.apply(copy.body, pose) : pose;
  }

  /** Destroys the copies, which are then in `removed`, and leaves the rest of the world. Twice is harmless. */
  destroy(): void {
    this.#destroyed = true;
    this.#receiver.close();
  }

  #seen(): number {
    return Math.min(Math.round(this.#clock.drawn * SEEN_STEPS), MOST_SEEN);
  }

  #ownedCopy(): Copy | null {
    const copy = this.#receiver.replicas.byId.get(this.#receiver.settings?.owned ?? 0)?.copy;
    return copy?.alive ? copy : null;
  }

  #live(call: string): void {
    this.#checks.live(call, 'subscriber', this.#destroyed);
    this.#checks.live(call, 'world', this.world.destroyed);
  }
}
