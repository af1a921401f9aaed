import { type Body, wrapBody } from './body.js';
import type { Motion } from './enums.js';
import { PhysicsError } from './error.js';
import { getF64, getU8, RETURNED, wasm } from './heap.js';
import { BODY_OPTIONS } from './layout.js';
import type { Pointer } from './native.js';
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
  readonly shape: Shape;
  readonly body: Body;
  private states: States;
  /** Where the state starts, counted in doubles. */
  private index: number;
  private last: LastValues | null = null;

  constructor(owner: WorldHandle, id: number, shape: Shape) {
    this.owner = owner;
    this.id = id;
    this.shape = shape;
    this.states = owner.states;
    this.index = owner.states.include(wasm.cn_body_state(owner.pointer(), id) >>> 0);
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

  double(place: number): number {
    return this.states.doubles()[this.index + place] as number;
  }

  float(place: number): number {
    return this.states.floats()[2 * this.index + place] as number;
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

  /** Copies the last values, lets `remove` take the body out of the engine, and cuts the tie unless that throws. */
  retire(remove?: () => void): void {
    const last = { tag: this.tag(), motion: this.motion(), enabled: this.enabled(), awake: this.awake() };
    const states = this.states.copy(this.index);
    remove?.();
    this.last = last;
    this.states = states;
    this.index = 0;
    shapeHandle('shape', this.shape).removeBody();
  }

  private options(): Pointer {
    wasm.cn_body_options(this.world(), this.id, RETURNED);
    return RETURNED;
  }
}
