import type { World } from 'cairn-physics';

/** What a page keeps beside its world, as a function that puts it back. */
export type Memory = () => void;

interface Moment {
  tick: number;
  states: Uint8Array[];
  recall: Memory;
}

const MAX_MOMENTS = 2000;

const sizeOf = (states: Uint8Array[]) => states.reduce((sum, { length }) => sum + length, 0);

/** Saved moments of worlds that step together, within a budget of bytes. The start stays, and the far past thins out. */
export class History {
  readonly #worlds: World[];
  readonly #budget: number;
  readonly #moments: Moment[] = [];
  #bytes = 0;

  constructor(worlds: World[], budget: number) {
    this.#worlds = worlds;
    this.#budget = budget;
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** The tick of the latest moment. */
  get end(): number {
    return this.#moments.at(-1)?.tick ?? 0;
  }

  /** Keeps the present, in place of whatever was kept of it or after it. */
  keep(recall: Memory): void {
    const { tick } = this.#worlds[0];
    while (this.#moments.length > 0 && this.end >= tick) this.#drop(this.#moments.length - 1);
    const states = this.#worlds.map((world) => world.saveState());
    this.#moments.push({ tick, states, recall });
    this.#bytes += sizeOf(states);
    while (this.#moments.length > 2 && (this.#bytes > this.#budget || this.#moments.length > MAX_MOMENTS)) {
      this.#drop(this.#leastMissed());
    }
  }

  /** Goes to the moment that is nearest to a tick. */
  visit(tick: number): void {
    const { states, recall } = this.#moments.reduce((best, moment) =>
      Math.abs(moment.tick - tick) < Math.abs(best.tick - tick) ? moment : best,
    );
    for (const [i, world] of this.#worlds.entries()) world.restoreState(states[i]);
    recall();
  }

  #drop(index: number): void {
    this.#bytes -= sizeOf(this.#moments.splice(index, 1)[0].states);
  }

  /** The moment that leaves the shortest gap for its age. The root keeps the far end of the slider of use. */
  #leastMissed(): number {
    const ticks = this.#moments.map(({ tick }) => tick);
    const losses = ticks.slice(1, -1).map((tick, i) => (ticks[i + 2] - ticks[i]) / Math.sqrt(this.end - tick));
    return 1 + losses.indexOf(Math.min(...losses));
  }
}
