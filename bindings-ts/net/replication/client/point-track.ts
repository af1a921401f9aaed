// The interpolation buffer of one deformable's points. A frame that took many packets comes after its time. It is then
// reached late, at the pace at which frames come, since a cloth that was carried on would stretch apart.

import type { Form, PointFrame } from '../wire/frames.js';
import type { Clock } from './clock.js';

interface Sample {
  /** The clock at which it is drawn. */
  readonly due: number;
  readonly frame: PointFrame;
}

const MOST_SAMPLES = 16;

/** In seconds: the longest that a late frame takes to be reached. */
const MOST_GLIDE = 1;

/** The share of the time to the frame before that a late one takes over. With all of it, a lag would never shrink. */
const CATCH_UP = 0.75;

export class PointTrack {
  /** The first is the latest that the drawn clock has passed, if it has passed any. */
  #samples: Sample[] = [];
  #lastClock = 0;
  #blended = new Float32Array(0);

  get empty(): boolean {
    return this.#samples.length === 0;
  }

  /** Whether there is no more to show. */
  get settled(): boolean {
    return this.#samples.length <= 1;
  }

  /** `lastHeard` is the clock of the packet before this one. */
  add(frame: PointFrame, clock: number, lastHeard: number, time: Clock): void {
    const { drawn, timeStep } = time;
    const last = this.#samples.at(-1);
    const gap = Math.min(Math.max(clock - this.#lastClock, 0), MOST_GLIDE / timeStep);
    this.#lastClock = clock;
    if (last === undefined || !time.running) {
      this.#samples = [{ due: drawn, frame }];
    } else if (last.due >= drawn && clock - last.due > gap / 2 && !last.frame.resting) {
      if (this.#samples.length === MOST_SAMPLES) this.#samples.pop();
      this.#samples.push({ due: clock, frame });
    } else if (last.frame.resting && Math.max(last.due, drawn) < clock) {
      // It lay still until lately, and must not be drawn creeping toward its first move.
      const until = Math.max(Math.min(lastHeard, clock - 1), last.due, drawn);
      const held = [...this.#samples.slice(0, MOST_SAMPLES - 2), { due: until, frame: last.frame }];
      this.#samples = [...held, { due: clock, frame }];
    } else {
      const form = this.at(time);
      const from = { ...form, positions: form.positions.slice(), resting: false };
      // Frames that were held up by a loss come together, and the way to all of them is still to be gone.
      const glide = last.frame.resting ? time.delay : gap + CATCH_UP * Math.max(last.due - drawn, 0);
      this.#samples = [
        { due: drawn, frame: from },
        { due: Math.max(clock, drawn + glide), frame },
      ];
    }
  }

  /** The result is good until the next call. */
  at({ drawn, running, stalled }: Clock): Form {
    const samples = this.#samples;
    while (samples.length > 1 && (!running || stalled || (samples[1] as Sample).due <= drawn)) samples.shift();
    const [from, to] = samples as [Sample, Sample?];
    if (to === undefined || drawn <= from.due) return from.frame;
    const [a, b] = [from.frame.positions, to.frame.positions];
    const share = (drawn - from.due) / (to.due - from.due);
    if (this.#blended.length === 0) this.#blended = new Float32Array(a.length);
    for (let i = 0; i < a.length; i++)
      this.#blended[i] = (a[i] as number) + share * ((b[i] as number) - (a[i] as number));
    // What is about to part is left out at once, so that it is not drawn stretching.
    return { positions: this.#blended, broken: to.frame.broken, length: to.frame.length };
  }
}
