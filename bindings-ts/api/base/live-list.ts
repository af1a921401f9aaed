import { at, type Branch, forEach, NO_BRANCH, withItem } from './id-tree.js';
import type { Registry } from './registry.js';

// Between two steps, a list is copied afresh this many times. A caller who asks for more is changing it in a loop.
const FREE_COPIES = 4;

// Between two steps, a copy is compared item by item this many times. More would make `world.bodies[i]` slow in a loop.
const FREE_COMPARISONS = 4;

// A view turns into a plain array once it has been read this many times, and once for so many of its items.
const FREE_READS = 16;
const ITEMS_PER_READ = 32;

const IN_PLACE = ['copyWithin', 'fill', 'pop', 'push', 'reverse', 'shift', 'sort', 'splice', 'unshift'] as const;
const INSPECT = Symbol.for('nodejs.util.inspect.custom');

function isIndex(key: string | symbol): boolean {
  return typeof key === 'string' && `${Number(key) >>> 0}` === key;
}

/** A plain array that knows when a caller has edited it. A proxy would see more, but is far slower to read. */
class Copy<Face> {
  readonly array: readonly Face[];
  readonly #original: readonly Face[];
  #edited = false;

  constructor(original: readonly Face[]) {
    this.#original = original;
    this.array = original.slice();
    const copy = this;
    for (const name of IN_PLACE) {
      function value(this: Face[], ...args: unknown[]): unknown {
        copy.#edited = true;
        return Reflect.apply(Array.prototype[name], this, args);
      }
      Reflect.defineProperty(this.array, name, { value, configurable: true, writable: true });
    }
  }

  get edited(): boolean {
    return this.#edited || this.array.length !== this.#original.length;
  }

  /** Only this finds an assignment to an item. */
  compare(): void {
    const { array } = this;
    const original = this.#original;
    for (let i = 0; i < original.length; i++) if (array[i] !== original[i]) this.#edited = true;
  }
}

/** An array that takes its length and single items from a tree, and is filled only when more is asked of it. */
class View<Face extends object> implements ProxyHandler<Face[]> {
  readonly #items: Face[] = [];
  readonly array: readonly Face[] = new Proxy(this.#items, this);
  edited = false;
  #tree: Branch<Face> | null;
  /** The run of the tree's items that `shift` and `pop` have left. */
  #first = 0;
  #length: number;
  #reads = 0;

  constructor(tree: Branch<Face>) {
    this.#tree = tree;
    this.#length = tree.count;
    // Node prints the target of a proxy, and passes by its traps.
    Reflect.defineProperty(this.#items, INSPECT, { value: () => this.#filled(), configurable: true });
  }

  /** A copy, which is faster to read, once the view has had to be filled anyway. */
  best(): View<Face> | Copy<Face> {
    return this.#tree === null ? new Copy(this.#items.slice()) : this;
  }

  get(_: Face[], key: string | symbol): unknown {
    const tree = this.#tree;
    if (tree !== null && this.#reads++ < FREE_READS + tree.count / ITEMS_PER_READ) {
      if (key === 'length') return this.#length;
      if (key === 'pop' || key === 'shift') return () => this.#take(key);
      // A method of arrays reads through the proxy, and may stop early.
      if (!isIndex(key)) return Reflect.get(this.#items, key);
      return Number(key) < this.#length ? at(tree, this.#first + Number(key)) : undefined;
    }
    const items = this.#filled();
    return key === Symbol.iterator ? () => items.values() : Reflect.get(items, key);
  }

  has(_: Face[], key: string | symbol): boolean {
    return this.#tree !== null && isIndex(key) ? Number(key) < this.#length : Reflect.has(this.#filled(), key);
  }

  set(_: Face[], key: string | symbol, value: unknown): boolean {
    return Reflect.set(this.#editable(), key, value);
  }

  defineProperty(_: Face[], key: string | symbol, property: PropertyDescriptor): boolean {
    return Reflect.defineProperty(this.#editable(), key, property);
  }

  deleteProperty(_: Face[], key: string | symbol): boolean {
    return Reflect.deleteProperty(this.#editable(), key);
  }

  ownKeys(): (string | symbol)[] {
    return Reflect.ownKeys(this.#filled());
  }

  getOwnPropertyDescriptor(_: Face[], key: string | symbol): PropertyDescriptor | undefined {
    return Reflect.getOwnPropertyDescriptor(this.#filled(), key);
  }

  preventExtensions(): boolean {
    return Reflect.preventExtensions(this.#filled());
  }

  /** To fill the array for this would make a loop of `world.bodies.pop().destroy()` quadratic. */
  #take(end: 'pop' | 'shift'): Face | undefined {
    if (this.#tree === null || this.#length === 0) return this.#editable()[end]();
    this.edited = true;
    this.#length--;
    return at(this.#tree, end === 'pop' ? this.#first + this.#length : this.#first++);
  }

  #editable(): Face[] {
    this.edited = true;
    return this.#filled();
  }

  #filled(): Face[] {
    const items = this.#items;
    if (this.#tree !== null) {
      forEach(this.#tree, (face) => items.push(face));
      items.splice(0, this.#first);
      items.length = this.#length;
      Reflect.deleteProperty(items, INSPECT);
      this.#tree = null;
    }
    return items;
  }
}

/**
 * The public objects of a registry, oldest first. The world never changes a list that it has given out, so a loop may
 * destroy what it walks, and one that a caller has edited is not given out again. To copy it for every change would make
 * `while (world.bodies.length < n)` quadratic, so such a loop gets views of a tree whose versions share all but one path.
 */
export class LiveList<Item extends { readonly id: number; readonly destroyed: boolean }, Face extends object> {
  readonly #registry: Registry<Item>;
  readonly #faceOf: (item: Item) => Face;
  #given: Copy<Face> | View<Face> | null = null;
  #changes = 0;
  #copies = 0;
  #comparisons = 0;
  #steps = 0;
  #tree: Branch<Face> = NO_BRANCH;

  constructor(registry: Registry<Item>, faceOf: (item: Item) => Face) {
    this.#registry = registry;
    this.#faceOf = faceOf;
  }

  read(): readonly Face[] {
    const registry = this.#registry;
    if (this.#steps !== registry.steps) {
      this.#steps = registry.steps;
      this.#copies = 0;
      this.#comparisons = 0;
      this.#tree = NO_BRANCH;
      if (this.#given instanceof View) this.#given = null;
    }
    let given = this.#changes === registry.changes ? this.#given : null;
    if (given instanceof Copy && this.#comparisons++ < FREE_COMPARISONS) given.compare();
    if (given === null || given.edited) given = this.#renewed();
    else if (given instanceof View) given = given.best();
    if (given !== this.#given) this.#comparisons = 0;
    this.#given = given;
    return given.array;
  }

  #renewed(): Copy<Face> | View<Face> {
    this.#changes = this.#registry.changes;
    if (++this.#copies > FREE_COPIES) return new View(this.#updatedTree());
    return new Copy(this.#registry.live().map(this.#faceOf));
  }

  #updatedTree(): Branch<Face> {
    const registry = this.#registry;
    let ids = registry.takeChangedIds();
    if (ids === null) {
      this.#tree = NO_BRANCH;
      ids = registry.live().map(({ id }) => id);
    }
    for (const id of ids) {
      const item = registry.find(id);
      this.#tree = withItem(this.#tree, id, item && this.#faceOf(item));
    }
    return this.#tree;
  }
}
