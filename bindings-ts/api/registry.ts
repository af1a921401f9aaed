/** The array for a list with nothing in it, so that reading one makes no garbage. */
export const NONE: readonly never[] = Object.freeze([]);

// Ids are consecutive, so a map of pages changes far less often than a map of objects would.
const PAGE_SIZE = 32;

interface Page<Item> {
  readonly items: (Item | undefined)[];
  count: number;
}

function pageOf(id: number): number {
  return Math.floor(id / PAGE_SIZE);
}

/**
 * A world's objects of one kind, by id. What a step reports is looked up only when it is read, so a destroyed object
 * stays here through the next step, which reports its end, and is dropped by the one after.
 */
export class Registry<Item extends { readonly destroyed: boolean }> {
  readonly #pages = new Map<number, Page<Item>>();
  #destroyedSinceStep: number[] = [];
  #destroyedBeforeStep: number[] = [];

  add(id: number, item: Item): void {
    let page = this.#pages.get(pageOf(id));
    if (page === undefined) {
      page = { items: new Array(PAGE_SIZE), count: 0 };
      this.#pages.set(pageOf(id), page);
    }
    page.items[id % PAGE_SIZE] = item;
    page.count++;
  }

  /** An object that the engine has named, live or lately destroyed. */
  named(id: number): Item {
    return this.#get(id) as Item;
  }

  find(id: number): Item | undefined {
    const item = this.#get(id);
    return item?.destroyed ? undefined : item;
  }

  /** Oldest first. */
  live(): Item[] {
    return [...this.#pages.values()].flatMap(({ items }) =>
      items.filter((item): item is Item => item?.destroyed === false),
    );
  }

  noteDestroyed(id: number): void {
    this.#destroyedSinceStep.push(id);
  }

  noteStep(): void {
    const expired = this.#destroyedBeforeStep;
    while (expired.length > 0) this.#drop(expired.pop() as number);
    this.#destroyedBeforeStep = this.#destroyedSinceStep;
    this.#destroyedSinceStep = expired;
  }

  clear(): void {
    this.#pages.clear();
  }

  #get(id: number): Item | undefined {
    return this.#pages.get(pageOf(id))?.items[id % PAGE_SIZE];
  }

  #drop(id: number): void {
    const page = this.#pages.get(pageOf(id)) as Page<Item>;
    page.items[id % PAGE_SIZE] = undefined;
    if (--page.count === 0) this.#pages.delete(pageOf(id));
  }
}
