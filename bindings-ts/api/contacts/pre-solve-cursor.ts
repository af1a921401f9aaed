import { checkFlag, checkNumber } from '../arguments/check.js';
import { vectorField } from '../arguments/fields.js';
import { PhysicsError } from '../base/error.js';
import type { Vector } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import { getF32, getF64, getI32, getU8, getU32, RETURNED, setF32, setU8, wasm } from '../module/heap.js';
import { LIMITS, PRE_SOLVE_CONTACT as RECORD } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { WorldHandle } from '../world/world-handle.js';
import { otherBody } from './contact.js';
import type { PreSolveContact, PreSolveFunction } from './pre-solve-contact.js';

const writeSurfaceVelocity = vectorField(RECORD.surfaceVelocity, LIMITS.maxRate);

/** Shows the contacts of a paused step to a function, through one object. */
export class PreSolveCursor {
  readonly #owner: WorldHandle;
  readonly #view: PreSolveContact = new View(this);
  #record: Pointer = 0;

  constructor(owner: WorldHandle) {
    this.#owner = owner;
  }

  visitAll(visit: PreSolveFunction): void {
    const start = wasm.cn_world_pre_solve_contacts(this.#owner.pointer(), RETURNED) >>> 0;
    const count = getU32(RETURNED);
    try {
      for (let i = 0; i < count; i++) {
        this.#record = start + i * RECORD.size;
        visit(this.#view);
      }
    } finally {
      this.#record = 0;
    }
  }

  /** Where a field of the present cn_PreSolveContact is. */
  at(offset: number): Pointer {
    if (this.#record === 0) {
      throw new PhysicsError('DESTROYED', 'the contact can only be used inside onPreSolve; copy what you need from it');
    }
    return this.#record + offset;
  }

  body(offset: number): Body {
    return this.#owner.bodies.named(getU32(this.at(offset))).body;
  }
}

class View implements PreSolveContact {
  readonly #cursor: PreSolveCursor;

  constructor(cursor: PreSolveCursor) {
    this.#cursor = cursor;
    // A misspelt assignment would otherwise do nothing, in silence.
    Object.freeze(this);
  }

  get a(): Body {
    return this.#cursor.body(RECORD.a);
  }

  get b(): Body {
    return this.#cursor.body(RECORD.b);
  }

  get x(): number {
    return getF64(this.#cursor.at(RECORD.point));
  }

  get y(): number {
    return getF64(this.#cursor.at(RECORD.point + 8));
  }

  get z(): number {
    return getF64(this.#cursor.at(RECORD.point + 16));
  }

  get nx(): number {
    return getF32(this.#cursor.at(RECORD.normal));
  }

  get ny(): number {
    return getF32(this.#cursor.at(RECORD.normal + 4));
  }

  get nz(): number {
    return getF32(this.#cursor.at(RECORD.normal + 8));
  }

  get separation(): number {
    return getF32(this.#cursor.at(RECORD.separation));
  }

  get speed(): number {
    return getF32(this.#cursor.at(RECORD.speed));
  }

  get childA(): number {
    return getI32(this.#cursor.at(RECORD.childA));
  }

  get childB(): number {
    return getI32(this.#cursor.at(RECORD.childB));
  }

  get materialA(): number {
    return getU32(this.#cursor.at(RECORD.materialA));
  }

  get materialB(): number {
    return getU32(this.#cursor.at(RECORD.materialB));
  }

  get enabled(): boolean {
    return getU8(this.#cursor.at(RECORD.enabled)) !== 0;
  }

  set enabled(enabled: boolean) {
    setU8(this.#cursor.at(RECORD.enabled), checkFlag('onPreSolve: enabled', enabled));
  }

  get friction(): number {
    return getF32(this.#cursor.at(RECORD.friction));
  }

  set friction(friction: number) {
    checkNumber('onPreSolve: friction', friction, 0, LIMITS.maxRate);
    setF32(this.#cursor.at(RECORD.friction), friction);
    setF32(this.#cursor.at(RECORD.staticFriction), friction);
  }

  get restitution(): number {
    return getF32(this.#cursor.at(RECORD.restitution));
  }

  set restitution(restitution: number) {
    setF32(this.#cursor.at(RECORD.restitution), checkNumber('onPreSolve: restitution', restitution, 0, 1));
  }

  get surfaceVelocity(): readonly [number, number, number] {
    const at = this.#cursor.at(RECORD.surfaceVelocity);
    return Object.freeze([getF32(at), getF32(at + 4), getF32(at + 8)] as const);
  }

  set surfaceVelocity(velocity: Vector) {
    writeSurfaceVelocity(this.#cursor.at(0), velocity, 'onPreSolve: surfaceVelocity');
  }

  other(body: Body): Body {
    return otherBody(this, body);
  }
}
