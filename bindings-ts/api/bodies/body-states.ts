import { native } from '#native';
import { BODY_STATE } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';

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
}

// A buffer costs more than destroying a body does, so the last states of this many share one.
const KEPT_TOGETHER = 128;

/** Copies of destroyed bodies' states, outside the module. */
export class LastStates {
  /** Holds the latest copy. */
  states = new States();
  #end = 0;

  /** Copies the state at `offset` in `source`, and gives its offset in `states`. */
  keep(source: States, offset: number): number {
    if (this.#end === this.states.doubles.byteLength) {
      const buffer = new ArrayBuffer(KEPT_TOGETHER * BODY_STATE.size);
      this.states = new States(new Float64Array(buffer), new Float32Array(buffer));
      this.#end = 0;
    }
    if (source.doubles.length === 0) source.renew();
    const start = this.#end;
    const { doubles, floats } = this.states;
    const rotation: number = BODY_STATE.rotation;
    const size: number = BODY_STATE.size;
    for (let at = 0; at < rotation; at += 8)
      doubles[(start + at) >>> 3] = source.doubles[(offset + at) >>> 3] as number;
    for (let at = rotation; at < size; at += 4)
      floats[(start + at) >>> 2] = source.floats[(offset + at) >>> 2] as number;
    this.#end += size;
    return start;
  }
}
