// Steps the game on the best inputs known, and takes steps again when better ones come.
import type { Constraint, Contact, Fracture } from '../../api/index.js';
import { crc32 } from '../wire/checksum.js';
import type { Input } from './input-codec.js';
import { Presence } from './input-log.js';
import type { ConfirmedTick, TickContext } from './options.js';
import type { Settings } from './settings.js';
import type { Snapshot } from './snapshot.js';

/** Fills `row` with a record for each player: the true one for the tick, or else a guess. */
export type InputSource = (tick: number, row: Uint8Array) => void;

const HASH_DIGITS = new Uint8Array(16);

function copyList<Item>(from: readonly Item[], to: Item[]): void {
  for (let i = 0; i < from.length; i++) to[i] = from[i] as Item;
  to.length = from.length;
}

/** One step: what it was taken with, what came of it, and the state after it. */
class Frame {
  tick = Number.NaN;
  readonly row: Uint8Array;
  readonly inputs: readonly (Input | null)[];
  readonly silent: readonly boolean[];
  readonly contacts: Contact[] = [];
  readonly broken: Constraint[] = [];
  readonly fractures: Fracture[] = [];
  readonly events: unknown[] = [];
  hash = '';
  /** Of the hash and the game's state, which is what peers compare. */
  checksum = 0;
  worldState: Uint8Array | undefined;
  gameState = new Uint8Array(0);

  constructor(rowSize: number, inputs: readonly (Input | null)[], silent: readonly boolean[]) {
    this.row = new Uint8Array(rowSize);
    this.inputs = inputs;
    this.silent = silent;
  }
}

export class Timeline {
  /** The first tick that is not final. */
  confirmed = 0;
  rollbacks = 0;
  stepsRedone = 0;
  readonly #settings: Settings;
  readonly #source: InputSource;
  readonly #frames: readonly Frame[];
  readonly #row: Uint8Array;
  /** The objects that the game sees, which hold one frame's row at a time. */
  readonly #objects: readonly Input[];
  readonly #inputs: (Input | null)[];
  readonly #silent: boolean[];
  readonly #context: TickContext;
  /** The tick whose step is under way, or was last. */
  #taking = 0;

  constructor(settings: Settings, source: InputSource) {
    const { maxPlayers, codec, maxLead, history, world } = settings;
    this.#settings = settings;
    this.#source = source;
    this.#row = new Uint8Array(maxPlayers * (1 + codec.size));
    this.#objects = Array.from({ length: maxPlayers }, () => ({}));
    this.#inputs = this.#objects.map(() => null);
    this.#silent = this.#objects.map(() => false);
    const makeFrame = () => new Frame(this.#row.length, this.#inputs, this.#silent);
    this.#frames = Array.from({ length: maxLead + history + 1 }, makeFrame);
    this.#context = { silent: this.#silent, emit: (event) => void this.#frame(this.#taking).events.push(event) };
    this.confirmed = world.tick;
  }

  /** Whether another step would leave a state to roll back to. */
  get hasRoom(): boolean {
    return this.#settings.world.tick - this.confirmed < this.#frames.length - 1;
  }

  /** Begins from the world and the game as they are. */
  reset(): void {
    this.confirmed = this.#settings.world.tick;
    for (const frame of this.#frames) frame.tick = Number.NaN;
    this.#save(this.confirmed - 1);
  }

  /** If the game throws, the world goes back to before the step. */
  step(): void {
    const { world, game, engine } = this.#settings;
    const { tick } = world;
    const frame = this.#frame(tick);
    this.#taking = tick;
    frame.tick = Number.NaN;
    frame.events.length = 0;
    this.#source(tick, frame.row);
    this.#decode(frame);
    try {
      game.step(world, this.#inputs as ConfirmedTick['inputs'], this.#context);
      if (world.tick !== tick + 1) {
        throw new engine.PhysicsError('INVALID_ARGUMENT', 'RollbackSession: step must call world.step exactly once');
      }
      copyList(world.contacts, frame.contacts);
      copyList(world.broken, frame.broken);
      copyList(world.fractures, frame.fractures);
      this.#save(tick);
    } catch (error) {
      this.#restore(tick);
      throw error;
    }
  }

  /** Takes again every step from the first whose inputs are no longer the best known. */
  correct(): void {
    const { world } = this.#settings;
    const present = world.tick;
    let tick = this.confirmed;
    while (tick < present && this.#stands(tick)) tick++;
    if (tick === present) return;
    this.rollbacks++;
    this.stepsRedone += present - tick;
    this.#restore(tick);
    while (world.tick < present) this.step();
  }

  /** Of the state after a tick that is not yet final. */
  checksum(tick: number): number {
    return this.#frame(tick).checksum;
  }

  /** Makes the next tick final. It counts as delivered even if the game throws. */
  confirm(): void {
    const frame = this.#frame(this.confirmed++);
    const { game } = this.#settings;
    if (!game.onConfirm) return;
    this.#decode(frame);
    game.onConfirm(frame as ConfirmedTick);
  }

  /** Whether the state from before a tick is still kept, and final. */
  keeps(tick: number): boolean {
    return tick <= this.confirmed && this.#frame(tick - 1).tick === tick - 1;
  }

  /** The match before a tick whose state is kept. The world is left as it was. */
  snapshot(tick: number): Snapshot {
    const { world } = this.#settings;
    const present = world.tick;
    const { worldState, gameState } = this.#frame(tick - 1);
    world.restoreState(worldState as Uint8Array);
    try {
      return { world: world.serialize(), state: gameState.slice() };
    } finally {
      world.restoreState(this.#frame(present - 1).worldState as Uint8Array);
    }
  }

  #frame(tick: number): Frame {
    const { length } = this.#frames;
    return this.#frames[(tick + length) % length] as Frame;
  }

  #stands(tick: number): boolean {
    const { row } = this.#frame(tick);
    this.#source(tick, this.#row);
    for (let i = 0; i < row.length; i++) if (row[i] !== this.#row[i]) return false;
    return true;
  }

  #decode({ row }: Frame): void {
    const { codec, maxPlayers } = this.#settings;
    for (let player = 0; player < maxPlayers; player++) {
      const at = player * (1 + codec.size);
      const object = this.#objects[player] as Input;
      this.#inputs[player] = row[at] === Presence.Absent ? null : codec.decode(row, at + 1, object);
      this.#silent[player] = row[at] === Presence.Silent;
    }
  }

  /** Keeps the present state as that after `tick`. */
  #save(tick: number): void {
    const { world, game, engine } = this.#settings;
    const frame = this.#frame(tick);
    if (game.state) {
      const bytes = game.state.save();
      if (bytes?.[Symbol.toStringTag] !== 'Uint8Array') {
        throw new engine.PhysicsError('INVALID_ARGUMENT', 'RollbackSession: state.save must give a Uint8Array');
      }
      if (frame.gameState.length !== bytes.length) frame.gameState = new Uint8Array(bytes.length);
      frame.gameState.set(bytes);
    }
    frame.worldState = world.saveState(frame.worldState);
    frame.hash = world.hash();
    for (let i = 0; i < HASH_DIGITS.length; i++) HASH_DIGITS[i] = frame.hash.charCodeAt(i);
    frame.checksum = crc32(frame.gameState, frame.gameState.length, crc32(HASH_DIGITS));
    frame.tick = tick;
  }

  /** Goes to the state before `tick`. */
  #restore(tick: number): void {
    const { worldState, gameState } = this.#frame(tick - 1);
    this.#settings.world.restoreState(worldState as Uint8Array);
    this.#settings.game.state?.restore(gameState);
  }
}
