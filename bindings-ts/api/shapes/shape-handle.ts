import { PhysicsError } from '../base/error.js';
import { getHash, reserve, wasm } from '../module/heap.js';
import { SHAPE_KIND } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';

const forgotten = new FinalizationRegistry<Pointer>((pointer) => wasm.cn_shape_release(pointer));

const HASH: Pointer = reserve('import', 8);

/** The same text for shapes of the same content. */
export function contentOf(shape: Pointer): string {
  wasm.cn_shape_hash(shape, HASH);
  return getHash(HASH);
}

/** Owns a reference to a cn_Shape. It outlives `release()` while bodies use it or states hold it. */
export class ShapeHandle {
  #pointer: Pointer;
  #content: string | undefined;
  #bodies = 0;
  #holds = 0;
  #released = false;

  constructor(pointer: Pointer) {
    this.#pointer = pointer;
    forgotten.register(this, pointer, this);
  }

  /** Zero once it has been freed. */
  get pointer(): Pointer {
    return this.#pointer;
  }

  forReading(): Pointer {
    return this.#bodies > 0 ? this.#pointer : this.#unreleased('the shape');
  }

  /** For a new body or a shape made from this one. `name` is what an error calls it. */
  forNewUse(name: string): Pointer {
    if (wasm.cn_shape_kind(this.#unreleased(name)) !== SHAPE_KIND.deformable) return this.#pointer;
    throw new PhysicsError(
      'WRONG_SHAPE',
      `${name} belongs to a rope, a cloth, a soft body, a liquid or grains, and is of no use to another`,
    );
  }

  #unreleased(name: string): Pointer {
    if (this.#released) throw new PhysicsError('DESTROYED', `${name} has been released; make a new one`);
    return this.#pointer;
  }

  /** It can be read after the shape is freed only if it was read before. */
  content(): string | undefined {
    if (this.#pointer !== 0) this.#content ??= contentOf(this.#pointer);
    return this.#content;
  }

  /** Makes it readable again, for a restored body that has a shape of its content. */
  recover(pointer: Pointer): void {
    if (this.#pointer !== 0) return;
    wasm.cn_shape_retain(pointer);
    this.#pointer = pointer;
    forgotten.register(this, pointer, this);
  }

  addBody(): void {
    this.#bodies++;
  }

  removeBody(): void {
    this.#bodies--;
    this.#freeIfUnused();
  }

  addHolds(count: number): void {
    this.#holds += count;
    this.#freeIfUnused();
  }

  release(): void {
    if (this.#released) return;
    this.#released = true;
    this.#freeIfUnused();
  }

  #freeIfUnused(): void {
    if (!this.#released || this.#bodies + this.#holds > 0) return;
    forgotten.unregister(this);
    wasm.cn_shape_release(this.#pointer);
    this.#pointer = 0;
  }
}
