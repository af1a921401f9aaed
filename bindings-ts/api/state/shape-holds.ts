// A state only names its shapes, so its array holds them for as long as it is that state.
import { getF64, RETURNED, setU32, wasm, withBlock } from '../module/heap.js';
import { succeed } from '../module/result.js';
import { type Shape, shapeHandle } from '../shapes/shape.js';

/** The distinct shapes of a world at a save. */
class ShapeList {
  readonly shapes: readonly Shape[];
  /** Whether it keeps them from being freed. */
  holding = false;
  /** The world's latest list is kept when no state has it, since the next is likely to. */
  latest = true;
  readonly #all: Set<ShapeList>;

  constructor(shapes: readonly Shape[], all: Set<ShapeList>) {
    this.shapes = shapes;
    this.#all = all.add(this);
  }

  setHolding(holding: boolean): void {
    for (let i = 0; holding !== this.holding && i < this.shapes.length; i++)
      shapeHandle('shape', this.shapes[i]).addHolds(holding ? 1 : -1);
    this.holding = holding;
    if (!holding && !this.latest) this.#all.delete(this);
  }

  abandon(): void {
    this.latest = false;
    this.setHolding(false);
  }
}

/** What the arrays of states share. Nothing else refers to it, so it goes when they do. */
export interface Hold {
  readonly list: ShapeList;
  states: number;
}

export interface ShapeCount {
  readonly shapes: number;
  readonly shapeBytes: number;
}

const abandoned = new FinalizationRegistry<ShapeList>((list) => list.abandon());

/** For a state that has been written over. */
export function dropHold(hold: Hold): void {
  if (--hold.states > 0) return;
  hold.list.setHolding(false);
  if (!hold.list.latest) abandoned.unregister(hold);
}

/** The shapes that one world's states hold. */
export class ShapeHolds {
  /** How many live bodies have each shape. */
  readonly #uses = new Map<Shape, number>();
  /** Counts the changes to which shapes those are. */
  #changes = 0;
  readonly #lists = new Set<ShapeList>();
  #latest: WeakRef<Hold> | undefined;
  #latestAt = -1;
  #listsMade = 0;
  #counted: (ShapeCount & { readonly at: string }) | undefined;

  addUses(shape: Shape, change: number): void {
    const before = this.#uses.get(shape) ?? 0;
    if (before + change === 0) this.#uses.delete(shape);
    else this.#uses.set(shape, before + change);
    if (before === 0 || before + change === 0) this.#changes++;
  }

  /** For a state that has just been saved. */
  take(): Hold {
    let hold = this.#latest?.deref();
    if (hold === undefined || (this.#latestAt !== this.#changes && !this.#areInUse(hold.list.shapes)))
      hold = this.#make([...this.#uses.keys()]);
    this.#latestAt = this.#changes;
    hold.states++;
    hold.list.setHolding(true);
    return hold;
  }

  /** With repeats. */
  all(): Shape[] {
    return this.#holding().flatMap(({ shapes }) => shapes);
  }

  clear(): void {
    for (const list of this.#lists) list.abandon();
    this.#latest = undefined;
  }

  /** Of the shapes that bodies have and states hold. */
  count(): ShapeCount {
    const at = `${this.#changes} ${this.#listsMade} ${this.#lists.size} ${this.#holding().length}`;
    if (this.#counted?.at === at) return this.#counted;
    const shapes = [...new Set([...this.#uses.keys(), ...this.all()])];
    withBlock('stats', 4 * shapes.length, (list) => {
      for (const [i, shape] of shapes.entries()) setU32(list + 4 * i, shapeHandle('shape', shape).pointer);
      succeed('stats', wasm.cn_shapes_bytes(list, shapes.length, RETURNED));
    });
    this.#counted = { at, shapes: shapes.length, shapeBytes: getF64(RETURNED) };
    return this.#counted;
  }

  /** Whether bodies have these and no others. */
  #areInUse(shapes: readonly Shape[]): boolean {
    for (let i = 0; i < shapes.length; i++) if (!this.#uses.has(shapes[i] as Shape)) return false;
    return shapes.length === this.#uses.size;
  }

  #holding(): ShapeList[] {
    return [...this.#lists].filter(({ holding }) => holding);
  }

  #make(shapes: Shape[]): Hold {
    const former = this.#latest?.deref();
    if (former !== undefined) {
      former.list.latest = false;
      if (former.states === 0) dropHold(former);
    }
    const hold = { list: new ShapeList(shapes, this.#lists), states: 0 };
    this.#listsMade++;
    abandoned.register(hold, hold.list, hold);
    this.#latest = new WeakRef(hold);
    return hold;
  }
}
