import { PhysicsError } from './error.js';
import { wasm } from './heap.js';
import type { Pointer } from './native.js';

const forgotten = new FinalizationRegistry<Pointer>((pointer) => wasm.cn_shape_release(pointer));

/** Owns a reference to a cn_Shape. It outlives `release()` while bodies use it, so that `body.shape` can be read. */
export class ShapeHandle {
  readonly #pointer: Pointer;
  #bodies = 0;
  #released = false;

  constructor(pointer: Pointer) {
    this.#pointer = pointer;
    forgotten.register(this, pointer, this);
  }

  forReading(): Pointer {
    return this.#bodies > 0 ? this.#pointer : this.forNewUse();
  }

  /** For a new body or a shape made from this one. `name` is what an error calls it. */
  forNewUse(name = 'the shape'): Pointer {
    if (this.#released) throw new PhysicsError('DESTROYED', `${name} has been released; make a new one`);
    return this.#pointer;
  }

  addBody(): void {
    this.#bodies++;
  }

  removeBody(): void {
    this.#bodies--;
    this.#freeIfUnused();
  }

  release(): void {
    if (this.#released) return;
    this.#released = true;
    this.#freeIfUnused();
  }

  #freeIfUnused(): void {
    if (!this.#released || this.#bodies > 0) return;
    forgotten.unregister(this);
    wasm.cn_shape_release(this.#pointer);
  }
}
