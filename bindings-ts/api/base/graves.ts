const FIRST_SWEEP = 256;

/** Destroyed objects that a restore may ask for again, by a number. It keeps none of them alive. */
export class Graves<Item extends object> {
  readonly #items = new Map<number, WeakRef<Item>>();
  #sweepAt = FIRST_SWEEP;

  add(key: number, item: WeakRef<Item>): void {
    if (this.#items.size >= this.#sweepAt) this.#sweep();
    this.#items.set(key, item);
  }

  find(key: number): Item | undefined {
    return this.#items.get(key)?.deref();
  }

  #sweep(): void {
    for (const [key, item] of this.#items) if (item.deref() === undefined) this.#items.delete(key);
    this.#sweepAt = Math.max(FIRST_SWEEP, 2 * this.#items.size);
  }
}
