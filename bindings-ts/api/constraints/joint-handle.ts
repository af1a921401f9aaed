import { PhysicsError } from '../base/error.js';
import type { Body } from '../bodies/body.js';
import { getU8, RETURNED, wasm } from '../module/heap.js';
import { JOINT_OPTIONS, JOINT_STATE } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { WorldHandle } from '../world/world-handle.js';
import { type Constraint, wrapJoint } from './constraint.js';
import type { JointKind } from './joint-kind.js';

export interface LastJointValues {
  readonly enabled: boolean;
  readonly broken: boolean;
  /** Zero unless a state may hold the joint. */
  readonly token: number;
}

/** Ties a Constraint to the engine's joint while that lives, and keeps its last values afterwards. */
export class JointHandle {
  readonly owner: WorldHandle;
  readonly id: number;
  readonly kind: JointKind<unknown>;
  readonly constraint: Constraint;
  #last: LastJointValues | null = null;
  /** How many times the world had been saved when it was made. */
  #madeAt = 0;

  constructor(owner: WorldHandle, id: number, kind: JointKind<unknown>, a: Body, b: Body | null) {
    this.owner = owner;
    this.id = id;
    this.kind = kind;
    this.constraint = wrapJoint(this, a, b);
  }

  /** Ties it to the engine's live joint of its id. */
  tie(saves: number): this {
    this.#last = null;
    this.#madeAt = saves;
    return this;
  }

  get destroyed(): boolean {
    return this.#last !== null;
  }

  /** The cn_World to pass with `id`. It throws if the joint is gone. */
  world(): Pointer {
    if (this.#last !== null) throw new PhysicsError('DESTROYED', `constraint ${this.id} has been destroyed`);
    return this.owner.pointer();
  }

  /** Its cn_JointState, to be read at once. */
  state(): Pointer {
    wasm.cn_joint_state(this.world(), this.id, RETURNED);
    return RETURNED;
  }

  /** Its cn_JointOptions, to be read, or changed and handed back, at once. */
  options(): Pointer {
    wasm.cn_joint_options(this.world(), this.id, RETURNED);
    return RETURNED;
  }

  enabled(): boolean {
    return this.#last?.enabled ?? getU8(this.options() + JOINT_OPTIONS.enabled) !== 0;
  }

  broken(): boolean {
    return this.#last?.broken ?? getU8(this.state() + JOINT_STATE.broken) !== 0;
  }

  lastValues(): LastJointValues {
    const token = this.#madeAt < this.owner.reconciler.saves ? wasm.cn_joint_token(this.world(), this.id) : 0;
    return { enabled: this.enabled(), broken: this.broken(), token };
  }

  retire(last: LastJointValues): void {
    this.#last = last;
  }
}
