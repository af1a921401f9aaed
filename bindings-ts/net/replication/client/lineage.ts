import type { Shape } from '../../../api/index.js';

/** Differences of fewer bytes than this in all are not worth measuring. */
const LEAST_GROWTH = 2 ** 16;

/**
 * A shape that came whole, and the versions that came from it as differences. A version holds on to the data of those
 * before it, so their bytes count against the limit for as long as any is kept.
 */
export class Lineage {
  readonly versions = new Set<Shape>();
  bytes = 0;
  #measured: number;

  constructor(size: number) {
    this.#measured = size;
  }

  /**
   * Edits write over each other, so the sum of their bytes would reach any limit in the end. Whenever it has doubled,
   * this lowers it to what it would take to send the versions that are kept, and gives by how much.
   */
  measure(): number {
    const before = this.bytes;
    if (before < 2 * this.#measured + LEAST_GROWTH) return 0;
    let bytes = 0;
    let previous: Shape | undefined;
    for (const version of this.versions) {
      if (bytes < before) bytes += version.serialize(previous).length;
      previous = version;
    }
    this.bytes = this.#measured = Math.min(bytes, before);
    return before - this.bytes;
  }
}
