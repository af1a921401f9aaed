import { native } from '#native';
import { BODY_STATE } from './layout.js';
import type { Pointer } from './native.js';

/**
 * Views of an array of cn_BodyState, from which a body's fields are read without a call into the module. Growth of a
 * plain memory empties them, whichever world or shape caused it, so a reader that finds one empty renews them.
 */
export class States {
  doubles: Float64Array;
  floats: Float32Array;
  #start: Pointer = 0;

  constructor(doubles: Float64Array = new Float64Array(0), floats: Float32Array = new Float32Array(0)) {
    this.doubles = doubles;
    this.floats = floats;
  }

  renew(): void {
    this.doubles = new Float64Array(native.memory.buffer, this.#start);
    this.floats = new Float32Array(native.memory.buffer, this.#start);
  }

  /** Follows the array to where it now starts. */
  follow(start: Pointer): void {
    if (start === this.#start) return;
    this.#start = start;
    this.renew();
  }

  /** Takes in a new body's state, which may lie past the end of a shared memory's old views, and gives its offset. */
  include(state: Pointer): number {
    const offset = state - this.#start;
    if (offset + BODY_STATE.size > this.doubles.byteLength) this.renew();
    return offset;
  }

  /** A copy, outside the module, of one state. There it has offset 0. */
  copy(offset: number): States {
    if (this.doubles.length === 0) this.renew();
    const end = offset + BODY_STATE.size;
    return new States(this.doubles.slice(offset / 8, end / 8), this.floats.slice(offset / 4, end / 4));
  }
}
