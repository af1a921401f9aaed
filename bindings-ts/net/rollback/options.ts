import type { Constraint, Contact, Difference, Fracture, LoadLimits, World } from '../../api/index.js';
import type { InputFields, InputOf } from './input-types.js';

/** What a game's `step` is told of its tick, besides the inputs. The object is reused. */
export interface TickContext<Event = unknown> {
  /** By player, whether the host has stopped waiting for that one, whose input is then all zeros and false. */
  readonly silent: readonly boolean[];
  /** Notes an event for `onConfirm`. It is forgotten if the tick is taken again. */
  emit(event: Event): void;
}

/** A tick that is final, and the same on every peer. The object, its lists and its inputs are reused. */
export interface ConfirmedTick<Fields extends InputFields = InputFields, Event = unknown> {
  /** `world.tick` as its step began. */
  readonly tick: number;
  /** By player, with null where there was none. */
  readonly inputs: readonly (InputOf<Fields> | null)[];
  /** By player, whether the host had stopped waiting for that one. */
  readonly silent: readonly boolean[];
  /** `world.contacts` after its step. Their bodies have moved on since, and may have been destroyed. */
  readonly contacts: readonly Contact[];
  /** `world.broken` after its step. */
  readonly broken: readonly Constraint[];
  /** `world.fractures` after its step. Their pieces too have moved on, and may have been destroyed. */
  readonly fractures: readonly Fracture[];
  /** What the game gave to `emit`, in order. */
  readonly events: readonly Event[];
  /** `world.hash()` after its step. */
  readonly hash: string;
}

/** How a guest's simulation parted from the host's. */
export interface Desync {
  /** The first tick whose step ended differently. */
  readonly tick: number;
  /** The lowest id of a body that then differed. It is null if none did, or if `differences` is null. */
  readonly body: number | null;
  /** The guest's `world.diff` with the host's world after that step, or null if that had left the host's `history`. */
  readonly differences: readonly Difference[] | null;
  /** Whether the game's own `state` then differed. It is null if `differences` is. */
  readonly stateDiffers: boolean | null;
}

/** The part of a game's state that is not in its world. It is rolled back, hashed and sent to those who join. */
export interface GameState {
  /** Gives the state, with equal bytes for equal states. They are copied, so one array may serve every time. */
  save(): Uint8Array;
  /** Goes to a state that `save` gave on any peer, just after the world has. Copy the bytes if you keep them. */
  restore(bytes: Uint8Array): void;
}

/** The options of a `RollbackSession`. One object can serve the host and the guests. */
export interface RollbackOptions<Fields extends InputFields = InputFields, Event = unknown> {
  /** The name and type of each field of a player's input, in at most 32 bytes. Peers must agree on it. */
  input: Fields;
  /**
   * Takes one tick: applies the inputs, which are by player with null where there is none, and calls `world.step` once.
   * It may run several times for a tick, and the inputs are reused.
   */
  step(world: World, inputs: readonly (InputOf<Fields> | null)[], context: TickContext<Event>): void;
  /** The game's own state, if it has any outside the world. */
  state?: GameState;
  /** Names the game's code and level, such as `'arena 1.4'`. Peers must agree on it. Empty by default. */
  version?: string;
  /** The most players, from 1 to 16. Peers must agree on it. 8 by default. */
  maxPlayers?: number;
  /** The ticks from giving an input to its taking effect, from 0 to 32. More make rollbacks shorter. 2 by default. */
  inputDelay?: number;
  /** The most ticks that this peer runs past the inputs that it has, from 1 to 64. 16 by default. */
  maxLead?: number;
  /** How many states are kept besides those of the lead, for finding what differs, from 0 to 600. 60 by default. */
  history?: number;
  /** For the host: it has no player of its own, and its world takes only steps that are final. False by default. */
  dedicated?: boolean;
  /** For the host: the players that must be ready before the first tick, with its own. 0 by default. */
  quorum?: number;
  /** For the host: the calls of `advance` for which it waits on a player before going on without. 30 by default. */
  patience?: number;
  /** For a guest: limits on the host's world. `bytes` includes the game's state, and is 32 MiB by default. */
  limits?: LoadLimits;
  /** Called once for each tick that becomes final, in order. */
  onConfirm?(confirmed: ConfirmedTick<Fields, Event>): void;
  /**
   * For a guest: called when its world has been given the host's state, on joining and after a desync or a very long
   * silence. `onConfirm` goes on from `world.tick`. Give participants that were made during the match their `step` here.
   */
  onLoad?(world: World): void;
  /** For a guest: called when it has parted from the host, whose state it has now taken. Without it, `advance` throws. */
  onDesync?(desync: Desync): void;
}

/** Counts since a session began. */
export interface RollbackStats {
  /** The times that a guess proved wrong. */
  readonly rollbacks: number;
  /** The steps that those took again. */
  readonly stepsRedone: number;
  /** The calls of `advance` that gave false. */
  readonly waits: number;
  /** On a guest, the recent time to the host and back, in ticks. 0 on the host. */
  readonly roundTrip: number;
}
