import { invalid } from '../arguments/check.js';
import { PhysicsError } from '../base/error.js';
import { LiveList } from '../base/live-list.js';
import { NONE, Registry } from '../base/registry.js';
import { type Body, findBodyHandle } from '../bodies/body.js';
import { writeBodyDef } from '../bodies/body-fields.js';
import { BodyHandle, type LastValues } from '../bodies/body-handle.js';
import type { BodyOptions } from '../bodies/body-options.js';
import { LastStates, States } from '../bodies/body-states.js';
import { followFractures } from '../bodies/fracture.js';
import { Joints } from '../constraints/joints.js';
import type { PreSolveFunction } from '../contacts/pre-solve-contact.js';
import { PreSolveCursor } from '../contacts/pre-solve-cursor.js';
import { getU32, RETURNED, reserve, wasm, withBlock } from '../module/heap.js';
import { BODY_DEF, RESULT, WORLD_DEF } from '../module/layout.generated.js';
import type { Pointer, Result } from '../module/native.js';
import { failure, succeed } from '../module/result.js';
import type { Thrown } from '../parts/participants.js';
import { Parts } from '../parts/parts.js';
import { type Shape, shapeHandle } from '../shapes/shape.js';
import { Reconciler } from '../state/reconciler.js';
import { Saves } from '../state/saves.js';
import { Things } from '../state/things.js';
import { Reports } from './reports.js';
import { Watchers } from './watchers.js';
import type { World } from './world.js';
import { writeWorldDef } from './world-fields.js';
import type { WorldOptions } from './world-options.js';

const BODY_DRAFT: Pointer = reserve('import', BODY_DEF.size);
let drafting = false;

function removeBody(handle: BodyHandle): void {
  succeed('destroy', wasm.cn_body_destroy(handle.world(), handle.id));
}

function isPause(result: Result): boolean {
  return result === RESULT.preSolve || result === RESULT.participate;
}

const HANDLES = new WeakMap<object, WorldHandle>();

export function worldHandle(name: string, world: unknown): WorldHandle {
  const handle = HANDLES.get(world as object);
  if (handle === undefined) throw invalid(name, 'a World of the same entry point', world);
  return handle;
}

/** A cn_World that has just been made, and how to free it. */
export class NewWorld {
  readonly pointer: Pointer;
  readonly free: (world: Pointer) => void;

  constructor(pointer: Pointer, free: (world: Pointer) => void = wasm.cn_world_destroy) {
    this.pointer = pointer;
    this.free = free;
  }
}

export function createWorld(options: WorldOptions): NewWorld {
  return withBlock('new World', WORLD_DEF.size, (def) => {
    writeWorldDef(def, options);
    succeed('new World', wasm.cn_world_create(def, RETURNED));
    return new NewWorld(getU32(RETURNED));
  });
}

/** Owns a cn_World, and keeps the objects that stand for its contents in step with it. */
export class WorldHandle {
  readonly world: World;
  readonly threads: number;
  readonly states = new States();
  readonly lastStates = new LastStates();
  readonly bodies = new Registry<BodyHandle>();
  readonly bodyList = new LiveList(this.bodies, (handle) => handle.body);
  readonly joints = new Joints(this);
  readonly parts = new Parts(this);
  readonly reports = new Reports(this);
  readonly reconciler = new Reconciler(this);
  readonly saves = new Saves(this);
  readonly watchers = new Watchers(this);
  readonly things = new Things(this);
  onPreSolve: PreSolveFunction | null = null;
  /** What moves bodies before each step, given its length. */
  readonly drivers = new Set<(dt: number) => void>();
  /** Counts the calls that may have moved the parts' data. */
  moves = 0;
  readonly #preSolve = new PreSolveCursor(this);
  #paused = false;
  /** The first thing that a user's function threw in the step that is under way. */
  #thrown: Thrown | null = null;
  #pointer: Pointer;
  #lastTick = 0;
  readonly #free: NewWorld['free'];

  constructor(world: World, { pointer, free }: NewWorld) {
    this.#pointer = pointer;
    this.#free = free;
    this.world = world;
    wasm.cn_world_settings(pointer, RETURNED);
    this.threads = Math.min(getU32(RETURNED + WORLD_DEF.threads), 1 + wasm.cn_workers_started());
    HANDLES.set(world, this);
  }

  get destroyed(): boolean {
    return this.#pointer === 0;
  }

  /** The cn_World. Ask for it after reading the caller's objects, whose getters could destroy it. */
  pointer(): Pointer {
    if (this.#pointer === 0) throw new PhysicsError('DESTROYED', 'the world has been destroyed');
    return this.#pointer;
  }

  /** The same, for a change that must be refused in a paused step before it reaches the engine. */
  unlocked(call: string): Pointer {
    if (this.#paused) throw failure(call, RESULT.worldLocked);
    return this.pointer();
  }

  tick(): number {
    return this.destroyed ? this.#lastTick : wasm.cn_world_tick(this.#pointer);
  }

  step(dt: number, collisionSteps: number): void {
    this.unlocked('step');
    if (dt > 0 && this.drivers.size > 0) for (const drive of this.drivers) drive(dt);
    if (dt > 0) this.watchers.willStep(dt, collisionSteps);
    this.parts.participants.push();
    const result = wasm.cn_world_step(this.pointer(), dt, collisionSteps);
    if (isPause(result)) this.#finishPausedStep(result, dt / collisionSteps);
    else if (dt > 0) this.endStep(result);
    else succeed('step', result);
  }

  stepOnly(things: readonly unknown[], dt: number, collisionSteps: number): void {
    const count = things.length;
    const list = this.things.stageList('stepOnly', things, count);
    this.things.noteMoves(count);
    const result = wasm.cn_world_step_only(this.unlocked('stepOnly'), list, count, dt, collisionSteps);
    succeed('stepOnly', isPause(result) ? this.#servePauses(result, 0) : result);
    this.#rethrow();
  }

  /** Between steps, it takes in what users have written to participants' states. */
  hash(at: Pointer): void {
    if (!this.#paused) this.parts.participants.push();
    wasm.cn_world_hash(this.pointer(), at);
  }

  #finishPausedStep(pause: Result, dt: number): void {
    this.reports.blank();
    this.endStep(this.#servePauses(pause, dt));
    this.#rethrow();
  }

  /** Takes a step to its end. Once `onPreSolve` has thrown, the rest of the step goes on without it. */
  #servePauses(pause: Result, dt: number): Result {
    let visit = this.onPreSolve;
    let result = pause;
    this.#paused = true;
    do {
      try {
        if (result === RESULT.participate) {
          const thrown = this.parts.participants.run(dt);
          this.#thrown ??= thrown;
        } else if (visit !== null) this.#preSolve.visitAll(visit);
      } catch (error) {
        this.#thrown ??= { error };
        if (result === RESULT.preSolve) visit = null;
      }
      result = wasm.cn_world_resume(this.#pointer);
    } while (isPause(result));
    this.#paused = false;
    if (result !== RESULT.ok) this.#thrown = null;
    return result;
  }

  #rethrow(): void {
    const thrown = this.#thrown;
    this.#thrown = null;
    if (thrown !== null) throw thrown.error;
  }

  endStep(result: Result): void {
    if (result === RESULT.ok || result === RESULT.outOfMemory) {
      this.reports.forget();
      this.bodies.noteStep();
      this.joints.registry.noteStep();
      this.parts.registry.noteStep();
      // A fracture that fails may still have moved the bodies' states.
      if (result === RESULT.outOfMemory || this.parts.resizable) this.followStates();
      this.reports.fractures = followFractures(this);
      this.watchers.stepped();
    }
    succeed('step', result);
  }

  /** The id of an argument that must be a live body of this world. */
  bodyId(name: string, body: unknown, expected = 'a Body'): number {
    const handle = findBodyHandle(body);
    if (handle === undefined) throw invalid(name, expected, body);
    if (handle.owner !== this) throw new PhysicsError('WRONG_WORLD', `${name} belongs to another world`);
    if (handle.destroyed) throw new PhysicsError('DESTROYED', `${name} has been destroyed`);
    return handle.id;
  }

  /** The body that the engine has named in a report, which may have been destroyed before a restore. */
  reportedBody(id: number): Body {
    return (this.bodies.get(id) ?? this.reconciler.departedBody(id)).body;
  }

  /** For after a call that may have moved the bodies' states or the parts' data. */
  followStates(): void {
    this.moves++;
    this.states.follow(wasm.cn_world_states(this.#pointer) >>> 0);
  }

  createBody(shape: Shape, options: BodyOptions): Body {
    // A getter on the options may make a body too.
    if (drafting) return withBlock('body', BODY_DEF.size, this.#createBodyIn.bind(this, shape, options));
    drafting = true;
    try {
      return this.#createBodyIn(shape, options, BODY_DRAFT);
    } finally {
      drafting = false;
    }
  }

  #createBodyIn(shape: Shape, options: BodyOptions, def: Pointer): Body {
    const geometry = shapeHandle('body: shape', shape);
    wasm.cn_body_defaults(this.pointer(), def);
    writeBodyDef('body', def, options);
    const { userData } = options;

    const result = wasm.cn_body_create(this.pointer(), geometry.forNewUse('body: shape'), def, RETURNED);
    this.followStates();
    succeed('body', result);

    const handle = new BodyHandle(this, getU32(RETURNED), shape).tie(shape, this.reconciler.saves);
    handle.body.userData = userData;
    this.bodies.add(handle);
    return handle.body;
  }

  destroyBody(handle: BodyHandle): void {
    if (handle.destroyed) return;
    if (this.parts.hostsAny(handle)) this.parts.destroyAll(NONE, [handle], removeBody.bind(null, handle));
    else this.#destroyPlainBody(handle);
  }

  #destroyPlainBody(handle: BodyHandle): void {
    const last = handle.lastValues();
    const joints = this.joints.of(handle);
    if (joints.length === 0) removeBody(handle);
    else this.joints.retire(joints, removeBody.bind(null, handle));
    this.retireBody(handle, last);
  }

  /** Cuts the tie to a body that the engine has lost, or is about to. */
  retireBody(handle: BodyHandle, last: LastValues): void {
    handle.retire(last);
    this.bodies.noteDestroyed(handle);
    if (last.token !== 0) this.reconciler.rememberBody(handle, last.token);
  }

  destroy(): void {
    if (this.destroyed) return;
    this.#lastTick = wasm.cn_world_tick(this.unlocked('destroy'));
    this.reports.keep();
    // No state can bring anything back to this world.
    this.reconciler.saves = 0;
    this.saves.forget();
    this.parts.clear();
    this.joints.clear();
    for (const handle of this.bodies.live()) handle.retire(handle.lastValues());
    this.bodies.clear();
    this.#free(this.#pointer);
    this.#pointer = 0;
  }
}
