import { native } from '#native';
import { BODY_STATE } from './layout.js';
import type { Pointer } from './native.js';

/** Views of an array of cn_BodyState, from which a body's fields are read without a call into the module. */
export class States {
  #start: Pointer = 0;
  #doubles: Float64Array;
  #floats: Float32Array;

  constructor(doubles: Float64Array = new Float64Array(0), floats: Float32Array = new Float32Array(0)) {
    this.#doubles = doubles;
    this.#floats = floats;
  }

  // Growth of a plain memory empties the views, whichever world or shape caused it.

  doubles(): Float64Array {
    if (this.#doubles.length === 0) this.#renew();
    return this.#doubles;
  }

  floats(): Float32Array {
    if (this.#floats.length === 0) this.#renew();
    return this.#floats;
  }

  /** Follows the array to where it now starts. */
  follow(start: Pointer): void {
    if (start === this.#start) return;
    this.#start = start;
    this.#renew();
  }

  /** Takes in a new body's state, which may lie past the end of a shared memory's old views, and gives its index. */
  include(state: Pointer): number {
    const offset = state - this.#start;
    if (offset + BODY_STATE.size > this.#doubles.byteLength) this.#renew();
    return offset >>> 3;
  }

  /** A copy, outside the module, of the state that starts at `index` of the doubles. There it has index 0. */
  copy(index: number): States {
    const end = index + BODY_STATE.size / 8;
    return new States(this.doubles().slice(index, end), this.floats().slice(2 * index, 2 * end));
  }

  #renew(): void {
    this.#doubles = new Float64Array(native.memory.buffer, this.#start);
    this.#floats = new Float32Array(native.memory.buffer, this.#start);
  }
}
