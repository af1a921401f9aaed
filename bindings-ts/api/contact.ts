import type { Body } from './body.js';
import { invalid } from './check.js';
import type { ContactKind } from './enums.js';
import { PhysicsError } from './error.js';
import { getF32, getF64, getU32 } from './heap.js';
import { CONTACT_EVENT } from './layout.js';
import type { Pointer } from './native.js';

const PERMIT: unique symbol = Symbol();

/** @internal */
export let readContact: (event: Pointer, a: Body, b: Body) => Contact;

/**
 * An event between two bodies, from `world.contacts`. It is a copy, so it stays valid after later steps. A Removed
 * event has zero for its point, normal, speed and impulse.
 */
export class Contact {
  /** Whether the bodies began to touch, still touch, or no longer do. */
  readonly kind: ContactKind;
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
  /** The material `id` of `a`. */
  readonly materialA: number;
  /** The material `id` of `b`. */
  readonly materialB: number;

  static {
    readContact = (event, a, b) => new Contact(PERMIT, event, a, b);
  }

  private constructor(permit: typeof PERMIT, event: Pointer, a: Body, b: Body) {
    if (permit !== PERMIT) throw new PhysicsError('INVALID_ARGUMENT', 'a Contact comes from world.contacts, not new');
    this.kind = getU32(event + CONTACT_EVENT.kind) as ContactKind;
    this.a = a;
    this.b = b;
    this.x = getF64(event + CONTACT_EVENT.point);
    this.y = getF64(event + CONTACT_EVENT.point + 8);
    this.z = getF64(event + CONTACT_EVENT.point + 16);
    this.nx = getF32(event + CONTACT_EVENT.normal);
    this.ny = getF32(event + CONTACT_EVENT.normal + 4);
    this.nz = getF32(event + CONTACT_EVENT.normal + 8);
    this.speed = getF32(event + CONTACT_EVENT.speed);
    this.impulse = getF32(event + CONTACT_EVENT.impulse);
    this.materialA = getU32(event + CONTACT_EVENT.materialA);
    this.materialB = getU32(event + CONTACT_EVENT.materialB);
  }

  /** Given one of the two bodies, the other. */
  other(body: Body): Body {
    if (body === this.a) return this.b;
    if (body === this.b) return this.a;
    throw invalid('other: body', "this contact's a or b", body);
  }
}
