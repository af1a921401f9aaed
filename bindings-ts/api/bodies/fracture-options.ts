import type { Vector } from '../base/types.js';
import type { Body } from './body.js';

/** The options of `body.fracture`. */
export interface FractureOptions {
  /** Where it breaks, in the world. By default, the middle of its bounds. */
  point?: Vector | undefined;
  /** How many cells to cut it into, up to 1024. With 0 it is not cut, and a compound's children are its cells. Default 12. */
  pieces?: number | undefined;
  /** An integer from 0 to 2³² - 1. The same one gives the same cells. Default 0. */
  seed?: number | undefined;
  /** From 0 for cells of even size, to 1 for far smaller ones at the point. Default 0.5. */
  focus?: number | undefined;
  /**
   * Only the nearest cell and those within this distance of the point come loose. The rest stay bonded, and the body
   * lives on as them. By default, or with null, all come loose and the body is destroyed.
   */
  radius?: number | null | undefined;
}

/** A `breakable` body that a step broke. */
export interface Fracture {
  /** It lives on with a new shape: as one of its pieces, or as what is still bonded. */
  readonly body: Body;
  /** What struck it, or pulled it by a constraint. Null for an explosion, its own weight or a constraint to the world. */
  readonly other: Body | null;
  /** The new bodies. */
  readonly pieces: readonly Body[];
  /** Where it was struck, or where it gave way, in the world. */
  readonly point: readonly [number, number, number];
  /** The impulse that would have stopped the blow. It is 0 if the body broke under its own weight. */
  readonly impulse: number;
}
