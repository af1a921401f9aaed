// Runs what a client owns ahead of the server. A correction puts it back to the server's state, and the inputs that the
// server had not yet applied are played again.

import type { InputLayout } from '../input-layout.js';
import type { Correction } from '../wire/corrections.js';
import type { Settings } from '../wire/header.js';
import { KEPT_BASELINES, MOST_WAITING_INPUTS } from '../wire/limits.js';
import type { TimedInput } from '../wire/reply.js';
import type { Copy } from './copy.js';

/** A car's correction can take seconds to come in small packets that are often lost, and needs all the inputs since. */
const KEPT_INPUTS = 4 * MOST_WAITING_INPUTS;

export function restore({ part, body }: Copy, { words }: Correction): void {
  (part ?? body).restoreState(new Uint8Array(words.buffer));
}

export class Prediction<Name extends string> {
  readonly fields: InputLayout<Name>;
  /** What the server may still build on, oldest first. */
  readonly corrections: Correction[] = [];
  /** How many inputs there have been, and how many of them the server has. */
  made = 0;
  received = 0;
  readonly #latest: TimedInput[] = [];

  constructor(fields: InputLayout<Name>) {
    this.fields = fields;
  }

  /** The inputs after the first so many, as far as they are still kept. */
  after(count: number): TimedInput[] {
    return this.#latest.slice(Math.max(this.#latest.length - (this.made - count), 0));
  }

  /** False, with nothing done, while the server is too far behind. */
  add(input: TimedInput, copy: Copy | null): boolean {
    if (this.made - this.received >= MOST_WAITING_INPUTS) return false;
    if (copy?.predicted) this.#apply(copy, input);
    this.made++;
    if (this.#latest.push(input) > KEPT_INPUTS) this.#latest.shift();
    return true;
  }

  keep(correction: Correction): void {
    if (this.corrections.push(correction) > KEPT_BASELINES) this.corrections.shift();
  }

  correct(copy: Copy, correction: Correction, { timeStep, collisionSteps }: Settings): void {
    // Without all the inputs since, it would only drag the prediction into the past.
    if (copy.predicted && this.made - correction.applied > this.#latest.length) return;
    const things = [copy.part ?? copy.body];
    restore(copy, correction);
    copy.predicted = true;
    for (const input of this.after(correction.applied)) {
      this.#apply(copy, input);
      copy.body.world.stepOnly(things, timeStep, collisionSteps);
    }
  }

  #apply({ part, body }: Copy, { numbers }: TimedInput): void {
    this.fields.controls.apply(part ?? body, this.fields.unpack(numbers));
  }
}
