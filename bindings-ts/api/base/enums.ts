/** How a body moves. */
export const Motion = Object.freeze({
  /** Stays where it is put. */
  Static: 0,
  /** Follows the velocity that it is given, and pushes dynamic bodies without yielding. */
  Kinematic: 1,
  /** Moves under gravity, forces and contacts. */
  Dynamic: 2,
} as const);
export type Motion = (typeof Motion)[keyof typeof Motion];

/** What a contact event says about its pair of bodies. */
export const ContactKind = Object.freeze({
  /** They began to touch. */
  Added: 0,
  /** They still touch. Reported only for a body with `persistedEvents`. */
  Persisted: 1,
  /** They no longer touch, whatever the cause. */
  Removed: 2,
} as const);
export type ContactKind = (typeof ContactKind)[keyof typeof ContactKind];

/** What a constraint's motor aims for. */
export const Motor = Object.freeze({
  /** Nothing. */
  Off: 0,
  /** A speed. */
  Velocity: 1,
  /** A value, on a spring. */
  Position: 2,
} as const);
export type Motor = (typeof Motor)[keyof typeof Motor];

/** How a world solves its contacts and constraints. */
export const Solver = Object.freeze({
  /** Contacts are stiff springs, solved in sub-steps. Its cost is the least, and even from step to step. */
  Soft: 0,
  /** Rigidly, a whole island at once, so that piles rest exactly. Soft still carries large or violent islands. */
  Coupled: 1,
  /** Soft, and Coupled for an island that springs would let sag by over 1% of a body. It is the default. */
  Auto: 2,
} as const);
export type Solver = (typeof Solver)[keyof typeof Solver];
