const FIRST_SWEEP = 256;

/** Destroyed objects that a restore may ask for again, by a key. It keeps none of them alive. */
export class Tombstones<Item extends object, Key = number> {
  readonly #items = new Map<Key, WeakRef<Item>>();
  #sweepAt = FIRST_SWEEP;

  add(key: Key, item: WeakRef<Item>): void {
    if (this.#items.size >= this.#sweepAt) this.#sweep();
    this.#items.set(key, item);
  }

  find(key: Key): Item | undefined {
    return this.#items.get(key)?.deref();
  }

  all(): Item[] {
    return [...this.#items.values()].flatMap((item) => item.deref() ?? []);
  }

  clear(): void {
    this.#items.clear();
  }

  #sweep(): void {
    for (const [key, item] of this.#items) if (item.deref() === undefined) this.#items.delete(key);
    this.#sweepAt = Math.max(FIRST_SWEEP, 2 * this.#items.size);
  }
}
