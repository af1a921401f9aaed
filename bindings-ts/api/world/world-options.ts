import type { Solver } from '../base/enums.js';
import type { Vector } from '../base/types.js';

/** What `new World` takes. An option that is `undefined` counts as left out, as does null where that is allowed. */
export interface WorldOptions {
  /** Default [0, -9.81, 0] metres a second squared. */
  gravity?: Vector | undefined;
  /** Your units in a metre. It scales every default that has a length in it, and no value that you give. Default 1. */
  lengthUnit?: number | undefined;
  /** Whether quiet bodies fall asleep. Default true. */
  sleeping?: boolean | undefined;
  /** A body is quiet while its farthest point is slower than this, and will stay so. Default 0.03 metres a second. */
  sleepSpeed?: number | undefined;
  /** The seconds for which a body and all that it touches must be quiet before they sleep. Default 0.5. */
  sleepTime?: number | undefined;
  /** Slower impacts do not bounce. By default only those that gravity or another load presses shut do not. */
  minRestitutionSpeed?: number | null | undefined;
  /** The collision tolerance. By default it follows the size of the shapes. */
  penetrationSlop?: number | null | undefined;
  /** The gap below which resting shapes get a contact. By default it follows the size of the shapes. */
  speculativeDistance?: number | null | undefined;
  /** Default `Solver.Auto`. */
  solver?: Solver | undefined;
  /** Soft solver passes in each collision step, from 1 to 256. More make stacks stiffer, at a cost. Default 4. */
  subSteps?: number | undefined;
  /**
   * The stiffness of soft contacts, as a frequency, held to a sixth of the rate of sub-steps. Default 9 a sub-step. If it
   * is given, `Solver.Auto` leaves all contacts soft.
   */
  contactHertz?: number | null | undefined;
  /** Makes the locks and hard limits of constraints springs, if under 3/8 of that rate. By default they are rigid. */
  jointHertz?: number | null | undefined;
  /** Threads to step on, the caller's included, up to 32; 0 is one per core. Results never depend on it. Default 1. */
  threads?: number | undefined;
  /** Whether `stats()` gives the time of each stage. Default false. */
  profile?: boolean | undefined;
  /** Reserves room for bodies. It is no limit: the world grows. */
  maxBodies?: number | undefined;
  /** Reserves room for pairs of nearby bodies. It is no limit. */
  maxBodyPairs?: number | undefined;
  /** Reserves room for contacts. It is no limit. */
  maxContacts?: number | undefined;
  /** Accepted for zinc programs, and has no effect: see `subSteps`. */
  velocitySteps?: number | undefined;
  /** Accepted for zinc programs, and has no effect: see `subSteps`. */
  positionSteps?: number | undefined;
}
