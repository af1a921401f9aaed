import { getF64, getU8, getU32 } from '../module/heap.js';
import { STATS } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { ShapeCount } from '../state/shape-holds.js';

/** What `world.stats()` gives. Times are of the last step, and are 0 unless the world has the `profile` option. */
export interface Stats {
  /** Live bodies. */
  bodies: number;
  /** Those that are awake. */
  awakeBodies: number;
  /** Pairs of bodies whose padded bounds overlap. */
  pairs: number;
  /** Pairs that touch or are about to, asleep or not. */
  contacts: number;
  /** Live constraints. */
  constraints: number;
  /** Groups of touching or joined bodies, which sleep and wake together. */
  islands: number;
  /** Islands that the soft solver took in the last step. */
  softIslands: number;
  /** Islands that the coupled solver took. */
  coupledIslands: number;
  /** Whether every body was quiet in the last step: slower than `sleepSpeed`, or asleep. */
  atRest: boolean;
  /** Groups of contacts that the last step solved one after another. */
  colors: number;
  /** All the memory that the world has allocated, without its shapes. */
  bytes: number;
  /** Shapes that bodies have, or that saved states hold. A compound counts as one. */
  shapes: number;
  /** The memory that those take. Other worlds may share it. */
  shapeBytes: number;
  /** Milliseconds spent finding pairs. */
  pairsMs: number;
  /** Milliseconds spent finding their points of contact. */
  collideMs: number;
  /** Milliseconds spent preparing contacts for the solver. */
  prepareMs: number;
  /** Milliseconds spent in the sub-steps, and in all stages of solving small islands. */
  solveMs: number;
  /** Milliseconds spent on final poses and bounds. */
  finalizeMs: number;
  /** Milliseconds spent on islands and sleep. */
  sleepMs: number;
  /** Milliseconds of the whole step. */
  stepMs: number;
  /** Milliseconds of the step that more threads could not share. */
  serialMs: number;
}

/** @internal */
export function readStats(at: Pointer, { shapes, shapeBytes }: ShapeCount): Stats {
  return {
    bodies: getU32(at + STATS.bodies),
    awakeBodies: getU32(at + STATS.awakeBodies),
    pairs: getU32(at + STATS.pairs),
    contacts: getU32(at + STATS.contacts),
    constraints: getU32(at + STATS.joints),
    islands: getU32(at + STATS.islands),
    softIslands: getU32(at + STATS.softIslands),
    coupledIslands: getU32(at + STATS.coupledIslands),
    atRest: getU8(at + STATS.atRest) !== 0,
    colors: getU32(at + STATS.colors),
    bytes: getF64(at + STATS.bytes),
    shapes,
    shapeBytes,
    pairsMs: getF64(at + STATS.pairsMs),
    collideMs: getF64(at + STATS.collideMs),
    prepareMs: getF64(at + STATS.prepareMs),
    solveMs: getF64(at + STATS.solveMs),
    finalizeMs: getF64(at + STATS.finalizeMs),
    sleepMs: getF64(at + STATS.sleepMs),
    stepMs: getF64(at + STATS.stepMs),
    serialMs: getF64(at + STATS.serialMs),
  };
}
