import type { Vector } from '../base/types.js';
import type { Contact } from './contact.js';

/**
 * A contact that is about to be solved. One object stands for each contact in turn, and works only inside
 * `world.onPreSolve`. What is assigned holds for this collision step.
 */
export interface PreSolveContact extends Omit<Contact, 'kind' | 'sensor' | 'impulse'> {
  /** The gap between the shapes, negative in overlap. Contacts exist a little ahead of touching. */
  readonly separation: number;
  /** Assign false to let the bodies pass through each other here. */
  enabled: boolean;
  /** The combined friction while sliding. Assigning it sets the friction while sticking too. */
  friction: number;
  /** The combined restitution, from 0 to 1. */
  restitution: number;
  /** The velocity of the surface of `b` against that of `a`, besides the bodies' own, in world axes. Assign it whole. */
  get surfaceVelocity(): readonly [number, number, number];
  set surfaceVelocity(velocity: Vector);
}

/** What `world.onPreSolve` holds. */
export type PreSolveFunction = (contact: PreSolveContact) => void;
