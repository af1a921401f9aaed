import type { Tombstones } from '../base/tombstones.js';
import { wasm } from '../module/heap.js';
import type { Pointer } from '../module/native.js';
import { type Shape, shapeHandle, wrapShape } from '../shapes/shape.js';
import { contentOf, ShapeHandle } from '../shapes/shape-handle.js';

type Holders = () => readonly { readonly shape: Shape }[];

/** Finds Shape objects for the shapes that one restore gives to bodies. The engine tells them apart only by content. */
export class ShapeFinder {
  readonly #saved: Tombstones<Shape, string>;
  readonly #holders: Holders;
  #others: Map<string | undefined, Shape> | null = null;

  /** `holders` is asked only for a shape that is not among the `saved`. */
  constructor(saved: Tombstones<Shape, string>, holders: Holders) {
    this.#saved = saved;
    this.#holders = holders;
  }

  /** `usual` is the one to take if it fits. A body must use the result at once. */
  find(pointer: Pointer, usual?: Shape): Shape {
    const content = contentOf(pointer);
    const fits = usual !== undefined && shapeHandle('shape', usual).content() === content;
    const shape = fits ? usual : (this.#saved.find(content) ?? this.#other(pointer, content));
    shapeHandle('shape', shape).recover(pointer);
    return shape;
  }

  #other(pointer: Pointer, content: string): Shape {
    this.#others ??= new Map(this.#holders().map(({ shape }) => [shapeHandle('shape', shape).content(), shape]));
    let shape = this.#others.get(content);
    if (shape === undefined) {
      wasm.cn_shape_retain(pointer);
      shape = wrapShape(new ShapeHandle(pointer));
      this.#others.set(content, shape);
    }
    return shape;
  }
}
