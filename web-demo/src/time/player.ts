import type { Placed } from '../input/hand.ts';

/** What the time bar works: a scene that is being simulated, or a recording. */
export interface Player {
  readonly placed: Placed[];
  readonly playing: boolean;
  /** `tick` is where the slider's handle stands, and `seconds` the time of what is shown. */
  readonly place: { tick: number; end: number; seconds: number };
  toggle(): void;
  step(): void;
  seek(tick: number): void;
  /** Lets a frame's time pass, and brings all that is drawn up to date. */
  update(seconds: number): void;
  /** Brings its text up to date. */
  refresh(): void;
  recording(): Uint8Array;
  destroy(): void;
}
