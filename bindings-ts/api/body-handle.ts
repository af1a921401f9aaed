import { type Body, wrapBody } from './body.js';
import type { Motion } from './enums.js';
import { PhysicsError } from './error.js';
import { getF64, getU8, RETURNED, wasm } from './heap.js';
import { BODY_OPTIONS } from './layout.js';
import type { Pointer } from './native.js';
import { succeed } from './result.js';
import { type Shape, shapeHandle } from './shape.js';
import type { States } from './states.js';
import type { WorldHandle } from './world-handle.js';

interface LastValues {
  readonly tag: number;
  readonly motion: Motion;
  readonly enabled: boolean;
  readonly awake: boolean;
}

/** Ties a Body to the engine's body while that lives, and keeps its last values afterwards. */
export class BodyHandle {
  readonly owner: WorldHandle;
  readonly id: number;
  shape: Shape;
  readonly body: Body;
  private states: States;
  /** Where the state starts in each view. */
  private doubleIndex: number;
  private floatIndex: number;
  private last: LastValues | null = null;

  constructor(owner: WorldHandle, id: number, shape: Shape) {
    this.owner = owner;
    this.id = id;
    this.shape = shape;
    this.states = owner.states;
    const offset = owner.states.include(wasm.cn_body_state(owner.pointer(), id) >>> 0);
    this.doubleIndex = offset >>> 3;
    this.floatIndex = offset >>> 2;
    this.body = wrapBody(this);
    shapeHandle('shape', shape).addBody();
  }

  get destroyed(): boolean {
    return this.last !== null;
  }

  /** The cn_World to pass with `id`. It throws if the body is gone. */
  world(): Pointer {
    if (this.last !== null) throw new PhysicsError('DESTROYED', `body ${this.id} has been destroyed`);
    return this.owner.pointer();
  }

  // These two are kept short so that V8 inlines all thirteen fields into one loop. A call would box its result.

  double(place: number): number {
    const states = this.states;
    if (!states.doubles.length) states.renew();
    return states.doubles[this.doubleIndex + place] as number;
  }

  float(place: number): number {
    const states = this.states;
    if (!states.floats.length) states.renew();
    return states.floats[this.floatIndex + place] as number;
  }

  tag(): number {
    return this.last === null ? getF64(this.options() + BODY_OPTIONS.tag) : this.last.tag;
  }

  motion(): Motion {
    return this.last === null ? (getU8(this.options() + BODY_OPTIONS.motion) as Motion) : this.last.motion;
  }

  enabled(): boolean {
    return this.last === null ? getU8(this.options() + BODY_OPTIONS.enabled) !== 0 : this.last.enabled;
  }

  awake(): boolean {
    return this.last === null ? wasm.cn_body_awake(this.world(), this.id) !== 0 : this.last.awake;
  }

  setShape(shape: Shape): void {
    const geometry = shapeHandle('setShape: shape', shape);
    succeed('setShape', wasm.cn_body_set_shape(this.world(), this.id, geometry.forNewUse('setShape: shape')));
    geometry.addBody();
    shapeHandle('shape', this.shape).removeBody();
    this.shape = shape;
  }

  /** Copies the last values, lets `remove` take the body out of the engine, and cuts the tie unless that throws. */
  retire(remove?: (handle: BodyHandle) => void): void {
    const options = this.options();
    const last = {
      tag: getF64(options + BODY_OPTIONS.tag),
      motion: getU8(options + BODY_OPTIONS.motion) as Motion,
      enabled: getU8(options + BODY_OPTIONS.enabled) !== 0,
      awake: this.awake(),
    };
    const { lastStates } = this.owner;
    const offset = lastStates.keep(this.states, 8 * this.doubleIndex);
    remove?.(this);
    this.last = last;
    this.states = lastStates.states;
    this.doubleIndex = offset >>> 3;
    this.floatIndex = offset >>> 2;
    shapeHandle('shape', this.shape).removeBody();
  }

  private options(): Pointer {
    wasm.cn_body_options(this.world(), this.id, RETURNED);
    return RETURNED;
  }
}
