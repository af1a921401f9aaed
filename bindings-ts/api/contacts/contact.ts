import { invalid } from '../arguments/check.js';
import type { ContactKind } from '../base/enums.js';
import { PhysicsError } from '../base/error.js';
import type { Body } from '../bodies/body.js';
import { getF32, getF64, getI32, getU32 } from '../module/heap.js';
import { CONTACT_EVENT } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { WorldHandle } from '../world/world-handle.js';

const PERMIT: unique symbol = Symbol();

/** @internal */
export let contactAt: (owner: WorldHandle, event: Pointer) => Contact;

/** @internal */
export function otherBody(pair: Pick<Contact, 'a' | 'b'>, body: Body): Body {
  if (body === pair.a) return pair.b;
  if (body === pair.b) return pair.a;
  throw invalid('other: body', "this contact's a or b", body);
}

/**
 * An event between two bodies, from `world.contacts`. It is a copy, so it stays valid after later steps. Where they
 * touch in several places it tells of the one pressed hardest, with the impulse of all. A Removed event has zero for
 * its point, normal, speed and impulse, no children, and the bodies' own materials.
 */
export class Contact {
  /** Whether the bodies began to touch, still touch, or no longer do. */
  readonly kind: ContactKind;
  /** Whether either body is a sensor, so that they overlap and do not push each other. */
  readonly sensor: boolean;
  /** The older body. It may have been destroyed. */
  readonly a: Body;
  /** The younger body. It may have been destroyed. */
  readonly b: Body;
  /** The x of the point of contact, on the surface of `a`, in the world. */
  readonly x: number;
  /** The y of the point. */
  readonly y: number;
  /** The z of the point. */
  readonly z: number;
  /** The x of the unit normal, which runs from `a` to `b`. */
  readonly nx: number;
  /** The y of the normal. */
  readonly ny: number;
  /** The z of the normal. */
  readonly nz: number;
  /** How fast the bodies approached along the normal, before the solver stopped them. */
  readonly speed: number;
  /** The impulse that the solver applied along the normal, over the step. */
  readonly impulse: number;
  /** Which child of the compound of `a` touches, or -1. */
  readonly childA: number;
  /** Which child of the compound of `b` touches, or -1. */
  readonly childB: number;
  /** The `id` of the material of `a`, where it touches. */
  readonly materialA: number;
  /** The `id` of the material of `b`, where it touches. */
  readonly materialB: number;

  static {
    contactAt = (owner, event) => new Contact(PERMIT, owner, event);
  }

  private constructor(permit: typeof PERMIT, owner: WorldHandle, event: Pointer) {
    if (permit !== PERMIT) throw new PhysicsError('INVALID_ARGUMENT', 'a Contact comes from world.contacts, not new');
    this.kind = getU32(event + CONTACT_EVENT.kind) as ContactKind;
    this.sensor = getU32(event + CONTACT_EVENT.sensor) !== 0;
    this.a = owner.reportedBody(getU32(event + CONTACT_EVENT.a));
    this.b = owner.reportedBody(getU32(event + CONTACT_EVENT.b));
    this.x = getF64(event + CONTACT_EVENT.point);
    this.y = getF64(event + CONTACT_EVENT.point + 8);
    this.z = getF64(event + CONTACT_EVENT.point + 16);
    this.nx = getF32(event + CONTACT_EVENT.normal);
    this.ny = getF32(event + CONTACT_EVENT.normal + 4);
    this.nz = getF32(event + CONTACT_EVENT.normal + 8);
    this.speed = getF32(event + CONTACT_EVENT.speed);
    this.impulse = getF32(event + CONTACT_EVENT.impulse);
    this.childA = getI32(event + CONTACT_EVENT.childA);
    this.childB = getI32(event + CONTACT_EVENT.childB);
    this.materialA = getU32(event + CONTACT_EVENT.materialA);
    this.materialB = getU32(event + CONTACT_EVENT.materialB);
  }

  /** Given one of the two bodies, the other. */
  other(body: Body): Body {
    return otherBody(this, body);
  }
}

/** One of the points at which a contact bears. */
export interface ContactPoint {
  /** The x of the point, on the surface of `a`, in the world. */
  readonly x: number;
  /** The y of the point. */
  readonly y: number;
  /** The z of the point. */
  readonly z: number;
  /** The gap between the shapes there, negative in overlap. */
  readonly separation: number;
  /** Its share of the contact's impulse. */
  readonly impulse: number;
}

/**
 * What `body.touching()` lists. Its `kind` is Persisted, its `impulse` is that of the last collision step, and its
 * `speed` is 0 unless either body has `events`.
 */
export interface TouchingContact extends Contact {
  /** Up to four, and none for a sensor. */
  readonly points: readonly ContactPoint[];
}
