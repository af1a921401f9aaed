/** The array for a list with nothing in it, so that reading one makes no garbage. */
export const NONE: readonly never[] = Object.freeze([]);

/**
 * A world's objects of one kind, by id. What a step reports is looked up only when it is read, so a destroyed object
 * stays here through the next step, which reports its end, and is dropped by the one after.
 */
export class Registry<Item extends { readonly destroyed: boolean }> {
  readonly #items = new Map<number, Item>();
  #destroyedSinceStep: number[] = [];
  #destroyedBeforeStep: number[] = [];

  add(id: number, item: Item): void {
    this.#items.set(id, item);
  }

  /** An object that the engine has named, live or lately destroyed. */
  named(id: number): Item {
    return this.#items.get(id) as Item;
  }

  find(id: number): Item | undefined {
    const item = this.#items.get(id);
    return item?.destroyed ? undefined : item;
  }

  /** Oldest first. */
  live(): Item[] {
    return [...this.#items.values()].filter((item) => !item.destroyed);
  }

  noteDestroyed(id: number): void {
    this.#destroyedSinceStep.push(id);
  }

  noteStep(): void {
    const expired = this.#destroyedBeforeStep;
    while (expired.length > 0) this.#items.delete(expired.pop() as number);
    this.#destroyedBeforeStep = this.#destroyedSinceStep;
    this.#destroyedSinceStep = expired;
  }

  clear(): void {
    this.#items.clear();
  }
}
