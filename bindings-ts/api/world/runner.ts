import { checkInteger, checkNumber, checkOptions, invalid } from '../arguments/check.js';
import { PhysicsError } from '../base/error.js';
import { NONE } from '../base/registry.js';
import type { Body } from '../bodies/body.js';
import type { Fracture } from '../bodies/fracture-options.js';
import type { Constraint } from '../constraints/constraint.js';
import type { Contact } from '../contacts/contact.js';
import { LIMITS } from '../module/layout.generated.js';
import type { World } from './world.js';
import { type WorldHandle, worldHandle } from './world-handle.js';

/** What `new Runner` takes. An option that is `undefined` counts as left out. */
export interface RunnerOptions {
  /** The seconds of each step. Default 1/60. */
  timeStep?: number | undefined;
  /** The most steps in one update. Time beyond them is dropped, so that slow frames do not pile up. Default 5. */
  maxSteps?: number | undefined;
  /** Called before each step with its length: the place to apply forces and move kinematic bodies. */
  beforeStep?: ((dt: number) => void) | undefined;
  /** Called after each step with its length, while `world.contacts` holds that step's events. */
  afterStep?: ((dt: number) => void) | undefined;
}

/** Whether a Runner's `update` takes steps: only while it is playing. */
export type RunnerState = 'playing' | 'paused' | 'stopped';

const OPTION_KEYS: ReadonlySet<keyof RunnerOptions> = new Set(['timeStep', 'maxSteps', 'beforeStep', 'afterStep']);

// In steps. Frame times that add up to a whole step must give one, though their rounded sum falls just short.
const ROUNDING = 1e-9;

function checkCallback(name: string, callback: RunnerOptions['beforeStep']): RunnerOptions['beforeStep'] {
  if (callback === undefined || typeof callback === 'function') return callback;
  throw invalid(name, 'a function', callback);
}

/** Turns the uneven time of frames into steps of one length. It starts out playing. */
export class Runner {
  readonly #world: World;
  readonly #handle: WorldHandle;
  /** How many of the world's restores it has seen. */
  #restores: number;
  readonly #timeStep: number;
  readonly #maxSteps: number;
  readonly #beforeStep: RunnerOptions['beforeStep'];
  readonly #afterStep: RunnerOptions['afterStep'];
  #state: RunnerState = 'playing';
  /** Time that has passed and has not been stepped, as a fraction of a step. */
  #owed = 0;
  #alpha = 1;
  #contacts: readonly Contact[] = NONE;
  #broken: readonly Constraint[] = NONE;
  #fractures: readonly Fracture[] = NONE;
  /** Each step's list. They are merged only when they are read. */
  #moved: (readonly Body[])[] = [];

  /** Makes a runner for a world. It steps only within `update` and `stepOnce`, and has no timer. */
  constructor(world: World, options: RunnerOptions = {}) {
    this.#handle = worldHandle('new Runner: world', world);
    this.#restores = this.#handle.reconciler.restores;
    if (world.destroyed) throw new PhysicsError('DESTROYED', 'new Runner: the world has been destroyed');
    checkOptions('new Runner', options, OPTION_KEYS);
    const { timeStep = 1 / 60, maxSteps = 5, beforeStep, afterStep }: RunnerOptions = options;
    this.#world = world;
    this.#timeStep = checkNumber('timeStep', timeStep, LIMITS.minTimeStep, LIMITS.maxTimeStep);
    this.#maxSteps = checkInteger('maxSteps', maxSteps, 1, LIMITS.maxRate);
    this.#beforeStep = checkCallback('beforeStep', beforeStep);
    this.#afterStep = checkCallback('afterStep', afterStep);
  }

  /** Whether it is playing, paused or stopped. */
  get state(): RunnerState {
    return this.#state;
  }

  /** How far the frame lies between the last two steps, from 0 to 1. Pass it to the pose readers for smooth motion. */
  get alpha(): number {
    return this.#alpha;
  }

  /** The events of all the steps of the last update, in order. */
  get contacts(): readonly Contact[] {
    return this.#contacts;
  }

  /** The constraints that broke in any step of the last update, in order. */
  get broken(): readonly Constraint[] {
    return this.#broken;
  }

  /** The fractures of all the steps of the last update, in order. */
  get fractures(): readonly Fracture[] {
    return this.#fractures;
  }

  /** The bodies that moved in any step of the last update, or in a restore just before one, each once. */
  get moved(): readonly Body[] {
    if (this.#moved.length > 1) this.#moved = [[...new Set(this.#moved.flat())]];
    return this.#moved[0] ?? NONE;
  }

  /** Lets `seconds` pass, takes the steps that fall due, and returns how many. Unless playing, it takes none. */
  update(seconds: number): number {
    checkNumber('update: seconds', seconds, 0, LIMITS.maxRate);
    this.#beginUpdate('update');
    if (this.#state !== 'playing') return 0;

    const owed = this.#owed + seconds / this.#timeStep;
    const due = Math.floor(owed + ROUNDING);
    this.#owed = Math.max(0, owed - due);
    this.#alpha = this.#owed;

    // A callback may pause or stop it.
    let taken = 0;
    for (; taken < Math.min(due, this.#maxSteps) && this.#state === 'playing'; taken++) this.#step();
    return taken;
  }

  /** Lets updates take steps again. */
  play(): void {
    this.#state = 'playing';
  }

  /** Makes updates take no steps. `alpha` stays as it is, so the picture holds still. */
  pause(): void {
    this.#state = 'paused';
  }

  /** Pauses, and takes exactly one step as an update of its own. `alpha` becomes 1, to show the result. */
  stepOnce(): void {
    this.#beginUpdate('stepOnce');
    this.#halt('paused');
    this.#step();
  }

  /** Makes updates take no steps, and drops the time left over. `alpha` becomes 1. The world stays as it is. */
  stop(): void {
    this.#halt('stopped');
  }

  #halt(state: RunnerState): void {
    this.#state = state;
    this.#owed = 0;
    this.#alpha = 1;
  }

  #beginUpdate(call: string): void {
    if (this.#world.destroyed) throw new PhysicsError('DESTROYED', "the runner's world has been destroyed");
    this.#handle.unlocked(call);
    this.#contacts = NONE;
    this.#broken = NONE;
    this.#fractures = NONE;
    this.#moved.length = 0;
    this.#gatherRestore();
  }

  /** A body that a restore put elsewhere may be asleep there, so that no step lists it. */
  #gatherRestore(): void {
    if (this.#restores === this.#handle.reconciler.restores) return;
    this.#restores = this.#handle.reconciler.restores;
    this.#moved.push(this.#world.moved);
  }

  #step(): void {
    this.#beforeStep?.(this.#timeStep);
    this.#gatherRestore();
    const { tick } = this.#world;
    try {
      this.#world.step(this.#timeStep);
    } finally {
      // A step whose onPreSolve threw has been taken, and its events must not be lost.
      if (this.#world.tick !== tick) this.#gather();
    }
    this.#afterStep?.(this.#timeStep);
    this.#gatherRestore();
  }

  #gather(): void {
    const { contacts, broken, fractures, moved } = this.#world;
    if (contacts.length > 0) this.#contacts = this.#contacts.concat(contacts);
    if (broken.length > 0) this.#broken = this.#broken.concat(broken);
    if (fractures.length > 0) this.#fractures = this.#fractures.concat(fractures);
    this.#moved.push(moved);
  }
}
