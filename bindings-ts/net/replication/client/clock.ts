// The time at which a client draws others. It follows the server's clock, late enough to have a packet on either side.

import { clamp } from '../pose.js';

/** How much one packet counts in the averages. */
const WEIGHT = 0.1;

/** In seconds: how soon the drawn clock makes up an error, and the error that it jumps over instead. */
const EASING = 0.5;
const MOST_ERROR = 0.5;

export const MOST_DELAY = 1;

/** After so many packets with no update, as in a hidden tab, bodies are put at their newest poses again. */
const MOST_UNSEEN_PACKETS = 30;

/** All its times are in the server's ticks. */
export class Clock {
  timeStep = 1 / 60;
  newest = 0;
  drawn = 0;
  /** False while nobody calls `advance`. */
  running = false;
  readonly #fixedDelay: number | undefined;
  /** What a packet of usual lateness would say now. */
  #expected = 0;
  #interval = 0;
  #jitter = 0;
  #unseen = 0;
  #stoodFor = 0;

  constructor(delay: number | undefined) {
    this.#fixedDelay = delay;
  }

  /** Two intervals ride out a lost packet. */
  get delay(): number {
    if (this.#fixedDelay !== undefined) return this.#fixedDelay / this.timeStep;
    return Math.min(2 * this.#interval + 2 * this.#jitter, MOST_DELAY / this.timeStep);
  }

  /** Whether the drawn clock has long stood at the newest packet, as it does when the server pauses. */
  get stalled(): boolean {
    return this.#stoodFor > MOST_ERROR;
  }

  /** `packets` is how many were sent since the last that was read, or 0 for the first. */
  hear(clock: number, packets: number): void {
    if (packets > 0) {
      const interval = Math.min((clock - this.newest) / packets, MOST_DELAY / this.timeStep);
      this.#interval += (this.#interval === 0 ? 1 : WEIGHT) * (interval - this.#interval);
    }
    this.newest = clock;
    if (++this.#unseen > MOST_UNSEEN_PACKETS || packets === 0) this.running = false;
    const error = clock - this.#expected;
    if (!this.running || Math.abs(error) * this.timeStep > MOST_ERROR) {
      this.#expected = clock;
    } else {
      this.#expected += WEIGHT * error;
      this.#jitter += WEIGHT * (Math.abs(error) - this.#jitter);
    }
    if (!this.running) this.drawn = clock;
  }

  /** The drawn clock runs a little fast or slow, but never back, and never past the newest packet. */
  advance(seconds: number): void {
    const ticks = seconds / this.timeStep;
    this.running = true;
    this.#unseen = 0;
    this.#expected += ticks;
    const error = this.#expected - this.delay - (this.drawn + ticks);
    const eased = clamp(error * Math.min(seconds / EASING, 1), -ticks / 2, ticks / 2);
    this.#stoodFor = this.drawn === this.newest ? this.#stoodFor + seconds : 0;
    this.drawn = Math.min(this.drawn + ticks + (error * this.timeStep > MOST_ERROR ? error : eased), this.newest);
  }
}
