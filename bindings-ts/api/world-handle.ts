import type { Body } from './body.js';
import { writeBodyDef } from './body-fields.js';
import { BodyHandle } from './body-handle.js';
import type { BodyOptions } from './body-options.js';
import { PhysicsError } from './error.js';
import { getU32, RETURNED, reserve, wasm, withBlock } from './heap.js';
import { Joints } from './joints.js';
import { BODY_DEF, RESULT, WORLD_DEF } from './layout.js';
import type { Pointer, Result } from './native.js';
import { PreSolveCursor } from './pre-solve.js';
import type { PreSolveFunction } from './pre-solve-contact.js';
import { Registry } from './registry.js';
import { Reports } from './reports.js';
import { failure, succeed } from './result.js';
import { type Shape, shapeHandle } from './shape.js';
import { LastStates, States } from './states.js';
import type { World } from './world.js';
import { writeWorldDef } from './world-fields.js';
import type { WorldOptions } from './world-options.js';

const BODY_DRAFT: Pointer = reserve('import', BODY_DEF.size);
let drafting = false;

function removeBody(handle: BodyHandle): void {
  succeed('destroy', wasm.cn_body_destroy(handle.world(), handle.id));
}

/** Owns a cn_World, and keeps the objects that stand for its contents in step with it. */
export class WorldHandle {
  readonly world: World;
  readonly threads: number;
  readonly states = new States();
  readonly lastStates = new LastStates();
  readonly bodies = new Registry<BodyHandle>();
  readonly joints = new Joints(this);
  readonly reports = new Reports(this);
  onPreSolve: PreSolveFunction | null = null;
  readonly #preSolve = new PreSolveCursor(this);
  #paused = false;
  #pointer: Pointer;
  #lastTick = 0;
  #liveBodies: readonly Body[] | null = null;

  constructor(world: World, options: WorldOptions) {
    const threads = withBlock('new World', WORLD_DEF.size, (def) => {
      writeWorldDef(def, options);
      const result = wasm.cn_world_create(def, RETURNED);
      succeed('new World', result, 'lengthUnit scales a default beyond its limit; choose a unit nearer to the metre');
      return getU32(def + WORLD_DEF.threads);
    });
    this.#pointer = getU32(RETURNED);
    this.world = world;
    this.threads = Math.min(threads, 1 + wasm.cn_workers_started());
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
    const result = wasm.cn_world_step(this.unlocked('step'), dt, collisionSteps);
    if (result === RESULT.preSolve) this.#finishPausedStep();
    else if (dt > 0) this.#endStep(result);
    else succeed('step', result);
  }

  /** Once the function has thrown, the rest of the step goes on without it. */
  #finishPausedStep(): void {
    const visit = this.onPreSolve;
    let thrown: { error: unknown } | null = null;
    let result: Result;
    this.reports.blank();
    this.#paused = true;
    do {
      try {
        if (visit !== null && thrown === null) this.#preSolve.visitAll(visit);
      } catch (error) {
        thrown = { error };
      }
      result = wasm.cn_world_resume(this.#pointer);
    } while (result === RESULT.preSolve);
    this.#paused = false;
    this.#endStep(result);
    if (thrown !== null) throw thrown.error;
  }

  #endStep(result: Result): void {
    if (result === RESULT.ok || result === RESULT.outOfMemory) {
      this.reports.forget();
      this.bodies.noteStep();
      this.joints.registry.noteStep();
    }
    succeed('step', result);
  }

  liveBodies(): readonly Body[] {
    this.#liveBodies ??= this.bodies.live().map((handle) => handle.body);
    return this.#liveBodies;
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
    this.states.follow(wasm.cn_world_states(this.#pointer) >>> 0);
    succeed('body', result);

    const handle = new BodyHandle(this, getU32(RETURNED), shape);
    handle.body.userData = userData;
    this.bodies.add(handle.id, handle);
    this.#liveBodies = null;
    return handle.body;
  }

  destroyBody(handle: BodyHandle): void {
    if (handle.destroyed) return;
    const joints = this.joints.of(handle);
    if (joints.length === 0) handle.retire(removeBody);
    else this.joints.retire(joints, () => handle.retire(removeBody));
    this.bodies.noteDestroyed(handle.id);
    this.#liveBodies = null;
  }

  destroy(): void {
    if (this.destroyed) return;
    this.#lastTick = wasm.cn_world_tick(this.unlocked('destroy'));
    this.reports.keep();
    this.joints.clear();
    for (const handle of this.bodies.live()) handle.retire();
    this.bodies.clear();
    this.#liveBodies = null;
    wasm.cn_world_destroy(this.#pointer);
    this.#pointer = 0;
  }
}
