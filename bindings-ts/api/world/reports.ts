import { NONE } from '../base/registry.js';
import type { Body } from '../bodies/body.js';
import type { Fracture } from '../bodies/fracture-options.js';
import type { Constraint } from '../constraints/constraint.js';
import { type Contact, contactAt } from '../contacts/contact.js';
import { getU32, RETURNED, wasm } from '../module/heap.js';
import { CONTACT_EVENT } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { WorldHandle } from './world-handle.js';

type List = (world: Pointer, count: Pointer) => Pointer;
type Reader<Item> = (owner: WorldHandle, at: Pointer) => Item;

function bodyAt(owner: WorldHandle, at: Pointer): Body {
  return owner.reportedBody(getU32(at));
}

function constraintAt(owner: WorldHandle, at: Pointer): Constraint {
  return owner.joints.registry.named(getU32(at)).constraint;
}

function collect<Item>(owner: WorldHandle, list: List, stride: number, read: Reader<Item>): readonly Item[] {
  const start = list(owner.pointer(), RETURNED) >>> 0;
  const count = getU32(RETURNED);
  if (count === 0) return NONE;
  const items: Item[] = [];
  for (let i = 0; i < count; i++) items.push(read(owner, start + i * stride));
  return items;
}

/** What the last step did. Each list is built when it is first read, so that a step makes no garbage. */
export class Reports {
  /** This one is built by the step, since its pieces need objects at once. */
  fractures: readonly Fracture[] = NONE;
  readonly #owner: WorldHandle;
  #contacts: readonly Contact[] | null = null;
  #moved: readonly Body[] | null = null;
  #slept: readonly Body[] | null = null;
  #broken: readonly Constraint[] | null = null;

  constructor(owner: WorldHandle) {
    this.#owner = owner;
  }

  contacts(): readonly Contact[] {
    this.#contacts ??= collect(this.#owner, wasm.cn_world_contact_events, CONTACT_EVENT.size, contactAt);
    return this.#contacts;
  }

  moved(): readonly Body[] {
    this.#moved ??= collect(this.#owner, wasm.cn_world_moved, 4, bodyAt);
    return this.#moved;
  }

  slept(): readonly Body[] {
    this.#slept ??= collect(this.#owner, wasm.cn_world_slept, 4, bodyAt);
    return this.#slept;
  }

  broken(): readonly Constraint[] {
    this.#broken ??= collect(this.#owner, wasm.cn_world_broken, 4, constraintAt);
    return this.#broken;
  }

  /** Builds every list while the engine still has them. */
  keep(): void {
    this.contacts();
    this.moved();
    this.slept();
    this.broken();
  }

  /** Makes every list empty, for while a step is writing them. */
  blank(): void {
    this.fractures = NONE;
    this.#contacts = NONE;
    this.#moved = NONE;
    this.#slept = NONE;
    this.#broken = NONE;
  }

  forget(): void {
    this.fractures = NONE;
    this.#contacts = null;
    this.#moved = null;
    this.#slept = null;
    this.#broken = null;
  }
}
