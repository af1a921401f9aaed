import type { World } from 'cairn-physics';

/** What a page keeps beside its world, as a function that puts it back. */
export type Memory = () => void;

interface Moment {
  tick: number;
  state: Uint8Array;
  recall: Memory;
}

const MAX_MOMENTS = 2000;

/** Saved moments of one world, within a budget of bytes. The start is always kept, and the further past thins out. */
export class History {
  readonly #world: World;
  readonly #budget: number;
  readonly #moments: Moment[] = [];
  #bytes = 0;

  constructor(world: World, budget: number) {
    this.#world = world;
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
    const { tick } = this.#world;
    while (this.#moments.length > 0 && this.end >= tick) this.#drop(this.#moments.length - 1);
    const state = this.#world.saveState();
    this.#moments.push({ tick, state, recall });
    this.#bytes += state.length;
    while (this.#moments.length > 2 && (this.#bytes > this.#budget || this.#moments.length > MAX_MOMENTS)) {
      this.#drop(this.#leastMissed());
    }
  }

  /** Goes to the moment that is nearest to a tick. */
  visit(tick: number): void {
    const { state, recall } = this.#moments.reduce((best, moment) =>
      Math.abs(moment.tick - tick) < Math.abs(best.tick - tick) ? moment : best,
    );
    this.#world.restoreState(state);
    recall();
  }

  #drop(index: number): void {
    this.#bytes -= this.#moments.splice(index, 1)[0].state.length;
  }

  /** The moment that leaves the shortest gap for its age. The root keeps the far end of the slider of use. */
  #leastMissed(): number {
    const ticks = this.#moments.map(({ tick }) => tick);
    const losses = ticks.slice(1, -1).map((tick, i) => (ticks[i + 2] - ticks[i]) / Math.sqrt(this.end - tick));
    return 1 + losses.indexOf(Math.min(...losses));
  }
}
