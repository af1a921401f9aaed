import { checkNumber, invalid, isList } from './check.js';
import { PhysicsError } from './error.js';
import { floats, getBounds, getU32, RETURNED, setF32, wasm, withBlock, words } from './heap.js';
import { LIMITS } from './layout.js';
import type { Pointer, Result } from './native.js';
import { succeed } from './result.js';
import { ShapeHandle } from './shape-handle.js';
import type { Bounds } from './types.js';

const { minSize, maxSize, maxReserve } = LIMITS;

/** A closed mesh to draw a shape with. */
export interface Triangles {
  /** Three numbers a vertex, in the shape's own frame. */
  vertices: Float32Array;
  /** Three vertex indices a triangle, counter-clockwise from outside. */
  indices: Uint32Array;
}

function checkSize(name: string, value: unknown): number {
  return checkNumber(name, value, minSize, maxSize);
}

function checkSharp(name: string, round: unknown): void {
  if (round !== undefined && round !== 0) throw invalid(name, '0, since edges cannot be rounded', round);
}

function writePoints(block: Pointer, points: ArrayLike<unknown>, length: number): void {
  for (let i = 0; i < length; i++) {
    const value = points[i];
    const valid = typeof value === 'number' && Math.abs(value) <= maxSize;
    setF32(block + 4 * i, valid ? value : checkNumber(`Shape.convexHull: points[${i}]`, value, -maxSize, maxSize));
  }
}

/** @internal */
export let shapeHandle: (name: string, shape: unknown) => ShapeHandle;

/** Geometry. A shape never changes, and any number of bodies and worlds may share it. */
export class Shape {
  readonly #handle: ShapeHandle;

  static {
    shapeHandle = (name, shape) => {
      if (typeof shape === 'object' && shape !== null && #handle in shape) return shape.#handle;
      throw invalid(name, 'a Shape from the same entry point as the world', shape);
    };
  }

  private constructor(handle: ShapeHandle) {
    if (!(handle instanceof ShapeHandle)) {
      throw new PhysicsError('INVALID_ARGUMENT', 'make a Shape with Shape.box, Shape.sphere and the like, not new');
    }
    this.#handle = handle;
  }

  /** Wraps the shape that a maker has just returned. */
  static #made(call: string, result: Result, whyInvalid?: string): Shape {
    succeed(call, result, whyInvalid);
    return new Shape(new ShapeHandle(getU32(RETURNED)));
  }

  /** A ball centred on the origin. */
  static sphere(radius: number): Shape {
    return Shape.#made('Shape.sphere', wasm.cn_shape_sphere(checkSize('Shape.sphere: radius', radius), RETURNED));
  }

  /** A box centred on the origin, from half its size along each axis. */
  static box(hx: number, hy: number, hz: number): Shape;
  static box(hx: number, hy: number, hz: number, round?: unknown): Shape {
    checkSize('Shape.box: hx', hx);
    checkSize('Shape.box: hy', hy);
    checkSize('Shape.box: hz', hz);
    checkSharp('Shape.box: round', round);
    return Shape.#made('Shape.box', wasm.cn_shape_box(hx, hy, hz, 0, RETURNED));
  }

  /** A capsule along y, whose caps are centred at `half` above and below the origin. `half` may be 0. */
  static capsule(half: number, radius: number): Shape {
    checkNumber('Shape.capsule: half', half, 0, maxSize);
    checkSize('Shape.capsule: radius', radius);
    return Shape.#made('Shape.capsule', wasm.cn_shape_capsule(half, radius, RETURNED));
  }

  /**
   * The convex hull of points given as x, y, z, x, y, z and so on. Repeated, interior and nearly coplanar points are
   * fine. A hull of more than 256 vertices is simplified, and a flat cloud becomes a thin sheet.
   */
  static convexHull(points: ArrayLike<number>): Shape;
  static convexHull(points: ArrayLike<number>, round?: unknown): Shape {
    const length = isList(points) ? points.length : 0;
    if (length % 3 !== 0 || length < 9 || length > 3 * maxReserve) {
      throw invalid('Shape.convexHull: points', `a flat array of x, y, z for 3 to ${maxReserve} points`, points);
    }
    checkSharp('Shape.convexHull: round', round);
    return withBlock('Shape.convexHull', 4 * length, (block) => {
      writePoints(block, points, length);
      const result = wasm.cn_shape_hull(block, length / 3, 0, RETURNED);
      return Shape.#made('Shape.convexHull', result, 'points must span a width of at least 1e-6');
    });
  }

  /** The volume that the shape encloses. */
  volume(): number {
    return wasm.cn_shape_volume(this.#handle.forReading());
  }

  /** The tight box around the shape, in its own frame. */
  bounds(): Bounds {
    wasm.cn_shape_bounds(this.#handle.forReading(), RETURNED);
    return getBounds(RETURNED);
  }

  /** A new mesh to draw the shape with. It is exact for boxes and hulls, and approximates curved surfaces. */
  triangles(): Triangles {
    const shape = this.#handle.forReading();
    wasm.cn_shape_triangle_counts(shape, RETURNED, RETURNED + 4);
    const vertexBytes = 12 * getU32(RETURNED);
    const indexBytes = 12 * getU32(RETURNED + 4);
    return withBlock('triangles', vertexBytes + indexBytes, (vertices) => {
      const indices = vertices + vertexBytes;
      const end = indices + indexBytes;
      wasm.cn_shape_triangles(shape, vertices, indices);
      return {
        vertices: floats(end).slice(vertices / 4, indices / 4),
        indices: words(end).slice(indices / 4, end / 4),
      };
    });
  }

  /**
   * Frees the shape as soon as no body uses it, without waiting for the garbage collector. It can make no new bodies
   * afterwards. Calling this is optional, and calling it twice is harmless.
   */
  release(): void {
    this.#handle.release();
  }
}
