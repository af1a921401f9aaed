import {
  checkFactor,
  checkInteger,
  checkNumber,
  checkOptions,
  checkZeroOrNumber,
  invalid,
} from '../arguments/check.js';
import { nameOf, rotationField, vectorField } from '../arguments/fields.js';
import { countTriples, Staging } from '../arguments/staging.js';
import { PhysicsError } from '../base/error.js';
import type { Bounds, Quaternion, Vector } from '../base/types.js';
import { SHAPE_LOAD_FIELDS, withFile } from '../files/load-fields.js';
import { OUTPUT, takeFile } from '../files/saved-data.js';
import { getBounds, getU32, RETURNED, wasm } from '../module/heap.js';
import { LIMITS, RESULT, SHAPE_KIND } from '../module/layout.generated.js';
import type { Pointer, Result } from '../module/native.js';
import { failure, type Reasons, succeed } from '../module/result.js';
import { stageChildren } from './child-defs.js';
import {
  editChildren,
  editHeights,
  editVoxels,
  listOf,
  MAX_INDEX,
  makeVoxels,
  stageCell,
  trianglesOf,
} from './edits.js';
import { bakeFunction, bakeMesh } from './sdf-defs.js';
import { ShapeHandle } from './shape-handle.js';
import type {
  ChildChanges,
  CompoundChild,
  DecomposeOptions,
  HeightFieldOptions,
  MeshOptions,
  SdfFunctionOptions,
  SdfOptions,
  ShapeLoadOptions,
} from './shape-options.js';
import { stageHeightField, stageMesh } from './surface-defs.js';

const { minSize, maxSize, maxReserve, maxChildren } = LIMITS;

const DECOMPOSE_KEYS: ReadonlySet<keyof DecomposeOptions> = new Set(['maxHulls', 'tolerance']);

const NO_AREA: Reasons = { [RESULT.degenerateShape]: 'no triangle has an area; check vertices and indices' };

const NOTHING_LEFT: Reasons = { [RESULT.degenerateShape]: 'nothing is left of the shape' };

/** The engine's makers of shapes do not say which argument they refuse. */
const TOO_LARGE = 'the arguments together pass a limit of the engine';

/** The name of the function of `Shape` that made a shape. */
export type ShapeKind =
  | 'sphere'
  | 'box'
  | 'capsule'
  | 'cylinder'
  | 'cone'
  | 'ellipsoid'
  | 'convexHull'
  | 'plane'
  | 'mesh'
  | 'heightField'
  | 'voxels'
  | 'compound'
  | 'decompose'
  | 'sdf'
  | 'deformable'
  | 'scaled';

/** A mesh to draw a shape with. */
export interface Triangles {
  /** Three numbers a vertex, in the shape's own frame. */
  vertices: Float32Array;
  /** Three vertex indices a triangle, counter-clockwise from outside. */
  indices: Uint32Array;
}

/** Voxels in parts. All are in the frame of the whole, so a body of a piece starts at the same pose. */
export interface Split {
  /** The part with the anchor, or else the largest, with all that the edits did not touch. It is a version of the whole. */
  rest: Shape;
  /** Each part that has come loose. */
  pieces: Shape[];
}

function checkSize(name: string, value: unknown): number {
  return checkNumber(name, value, minSize, maxSize);
}

/** @internal */
export let shapeHandle: (name: string, shape: unknown) => ShapeHandle;

/** @internal */
export let wrapShape: (handle: ShapeHandle) => Shape;

function pointerOrNull(name: string, shape: unknown): Pointer {
  return shape === undefined ? 0 : shapeHandle(name, shape).forReading();
}

/** Geometry. A shape never changes, and any number of bodies and worlds may share it. */
export class Shape {
  readonly #handle: ShapeHandle;
  readonly #kind: ShapeKind;

  static {
    wrapShape = (handle) => new Shape(handle);
    shapeHandle = (name, shape) => {
      if (typeof shape === 'object' && shape !== null && #handle in shape) return shape.#handle;
      throw invalid(name, 'a Shape from the same entry point as the world', shape);
    };
  }

  private constructor(handle: ShapeHandle, call?: string) {
    if (!(handle instanceof ShapeHandle)) {
      throw new PhysicsError('INVALID_ARGUMENT', 'make a Shape with Shape.box, Shape.sphere and the like, not new');
    }
    this.#handle = handle;
    const maker = call?.slice('Shape.'.length) ?? 'deserialize';
    this.#kind =
      maker === 'deserialize' ? nameOf(wasm.cn_shape_kind(handle.pointer), SHAPE_KIND) : (maker as ShapeKind);
  }

  /** Wraps the shape that a maker has just returned. */
  static #made(call: string, result: Result, reasons: Reasons = TOO_LARGE): Shape {
    if (result !== RESULT.ok) {
      throw failure(
        call,
        result,
        typeof reasons === 'string' ? reasons : { [RESULT.invalidArgument]: TOO_LARGE, ...reasons },
      );
    }
    return new Shape(new ShapeHandle(getU32(RETURNED)), call);
  }

  /** A ball centred on the origin. */
  static sphere(radius: number): Shape {
    return Shape.#made('Shape.sphere', wasm.cn_shape_sphere(checkSize('Shape.sphere: radius', radius), RETURNED));
  }

  /**
   * A box centred on the origin, from half its size along each axis. `round` is the radius of its edges, within the
   * same outer size, and at most the smallest of the three.
   */
  static box(hx: number, hy: number, hz: number, round = 0): Shape {
    checkSize('Shape.box: hx', hx);
    checkSize('Shape.box: hy', hy);
    checkSize('Shape.box: hz', hz);
    checkNumber('Shape.box: round', round, 0, Math.min(hx, hy, hz));
    return Shape.#made('Shape.box', wasm.cn_shape_box(hx, hy, hz, round, RETURNED));
  }

  /** A capsule along y, whose caps are centred at `half` above and below the origin. `half` may be 0. */
  static capsule(half: number, radius: number): Shape {
    checkNumber('Shape.capsule: half', half, 0, maxSize);
    checkSize('Shape.capsule: radius', radius);
    return Shape.#made('Shape.capsule', wasm.cn_shape_capsule(half, radius, RETURNED));
  }

  /**
   * A truly round cylinder along y, from `-half` to `half`. `round` is the radius of its rims, within the same outer
   * size, and at most the smaller of the two.
   */
  static cylinder(half: number, radius: number, round = 0): Shape {
    checkSize('Shape.cylinder: half', half);
    checkSize('Shape.cylinder: radius', radius);
    checkNumber('Shape.cylinder: round', round, 0, Math.min(half, radius));
    return Shape.#made('Shape.cylinder', wasm.cn_shape_cylinder(half, radius, round, RETURNED));
  }

  /** A cone along y, with `radius` at `-half` and `topRadius` at `half`. One of the two may be 0. */
  static cone(half: number, radius: number, topRadius = 0): Shape {
    checkSize('Shape.cone: half', half);
    checkZeroOrNumber('Shape.cone: topRadius', topRadius, minSize, maxSize);
    (topRadius === 0 ? checkNumber : checkZeroOrNumber)('Shape.cone: radius', radius, minSize, maxSize);
    return Shape.#made('Shape.cone', wasm.cn_shape_cone(half, radius, topRadius, RETURNED));
  }

  /** An ellipsoid centred on the origin, from its radius along each axis. */
  static ellipsoid(rx: number, ry: number, rz: number): Shape {
    checkSize('Shape.ellipsoid: rx', rx);
    checkSize('Shape.ellipsoid: ry', ry);
    checkSize('Shape.ellipsoid: rz', rz);
    return Shape.#made('Shape.ellipsoid', wasm.cn_shape_ellipsoid(rx, ry, rz, RETURNED));
  }

  /**
   * The convex hull of points given as x, y, z, x, y, z and so on. Repeated, interior and nearly coplanar points are
   * fine. A hull of more than 256 vertices is simplified, and a flat cloud becomes a thin sheet. `round` is the radius
   * of its edges, within the same outer size, and is reduced if there is no room for it.
   */
  static convexHull(points: ArrayLike<number>, round = 0): Shape {
    const count = countTriples('Shape.convexHull: points', points, 3, maxReserve, 'points');
    checkNumber('Shape.convexHull: round', round, 0, maxSize);
    return Staging.during('Shape.convexHull', (staging) => {
      const result = wasm.cn_shape_hull(staging.coordinates('points', points, 3 * count), count, round, RETURNED);
      return Shape.#made(staging.call, result, 'points must span a width of at least 1e-6');
    });
  }

  /** The half-space y <= 0, for static bodies. */
  static plane(): Shape {
    return Shape.#made('Shape.plane', wasm.cn_shape_plane(RETURNED));
  }

  /**
   * A triangle mesh, for static and kinematic bodies. `vertices` are x, y, z, x, y, z and so on. Each three `indices`,
   * or without them each three vertices, make a triangle, counter-clockwise from the front. Repeated vertices are
   * welded, and triangles without area are dropped. The arrays are copied.
   */
  static mesh(vertices: ArrayLike<number>, indices: ArrayLike<number> | null = null, options: MeshOptions = {}): Shape {
    return Staging.during('Shape.mesh', (staging) =>
      Shape.#made(staging.call, wasm.cn_shape_mesh(stageMesh(staging, vertices, indices, options), RETURNED), NO_AREA),
    );
  }

  /**
   * Terrain, solid from above, for static and kinematic bodies. `heights` holds rows of `n` samples. Sample (i, j) is
   * `heights[j * n + i]`, and lies at `offset + scale * (i, height, j)`. The arrays are copied.
   */
  static heightField(
    heights: ArrayLike<number>,
    n: number,
    offset: Vector,
    scale: Vector,
    options: HeightFieldOptions = {},
  ): Shape {
    return Staging.during('Shape.heightField', (staging) => {
      const def = stageHeightField(staging, heights, n, offset, scale, options);
      return Shape.#made(staging.call, wasm.cn_shape_height_field(def, RETURNED), {
        [RESULT.invalidArgument]: 'offset and scale must keep samples within 1e9, and apart in single precision',
        [RESULT.degenerateShape]: 'holes must leave at least one cell',
      });
    });
  }

  /**
   * A grid of cubes, for any body. `cells` has a byte for each, with x fastest and then y, and 0 is empty. Cell
   * (x, y, z) has its lowest corner at `cellSize * (x, y, z)`. The array is copied.
   */
  static voxels(cells: ArrayLike<number>, size: Vector, cellSize: number): Shape {
    return Staging.during('Shape.voxels', (staging) =>
      Shape.#made(staging.call, makeVoxels(staging, cells, size, cellSize), {
        [RESULT.degenerateShape]: 'cells must have at least one that is not 0',
      }),
    );
  }

  /**
   * Several shapes as one. A child may itself be a compound. One with a mesh or height field in it is for static and
   * kinematic bodies, and one with a plane for static bodies.
   */
  static compound(children: readonly CompoundChild[]): Shape {
    const count = Array.isArray(children) ? children.length : 0;
    if (count < 1 || count > maxChildren) {
      throw invalid('Shape.compound: children', `an array of 1 to ${maxChildren} objects with a shape`, children);
    }
    return Staging.during('Shape.compound', (staging) =>
      Shape.#made(staging.call, wasm.cn_shape_compound(stageChildren(staging, children, count), count, RETURNED), {
        [RESULT.invalidArgument]:
          `children must lie within 1e9 of the origin, and hold at most ${maxChildren} in all, ` +
          `with at most ${LIMITS.maxTriangles} triangles of meshes and height fields`,
      }),
    );
  }

  /**
   * A compound of hulls that approximates a concave mesh, for dynamic bodies. The arrays are as for `Shape.mesh`, but
   * the mesh may be open, cross itself and face either way. This takes up to about a second for 10,000 triangles, so
   * keep the shape, or `serialize` it ahead of time.
   */
  static decompose(
    vertices: ArrayLike<number>,
    indices: ArrayLike<number> | null = null,
    options: DecomposeOptions = {},
  ): Shape {
    const call = 'Shape.decompose';
    checkOptions(call, options, DECOMPOSE_KEYS);
    const { maxHulls = 32, tolerance } = options;
    const budget = checkInteger(`${call}: maxHulls`, maxHulls, 1, LIMITS.maxHulls);
    const allowed = tolerance === undefined ? 0 : checkSize(`${call}: tolerance`, tolerance);
    return Staging.during(call, (staging) => {
      const mesh = stageMesh(staging, vertices, indices, {});
      return Shape.#made(call, wasm.cn_shape_decompose(mesh, budget, allowed, RETURNED), NO_AREA);
    });
  }

  /**
   * A signed distance field of a mesh: a concave solid for any body. The arrays are as for `Shape.mesh`, but the mesh
   * may be open, cross itself and face either way. A wall that is too thin is refused with the `cell` that would do.
   */
  static sdf(vertices: ArrayLike<number>, indices?: ArrayLike<number> | null, options?: SdfOptions): Shape;
  /**
   * A signed distance field of a function, which is negative inside. It is sampled once, at every `cell` from `min` to
   * `max`, and the solid is cut off at that box.
   */
  static sdf(distance: (x: number, y: number, z: number) => number, options: SdfFunctionOptions): Shape;
  static sdf(
    source: ArrayLike<number> | ((x: number, y: number, z: number) => number),
    second: ArrayLike<number> | SdfFunctionOptions | null = null,
    options: SdfOptions = {},
  ): Shape {
    return Staging.during('Shape.sdf', (staging) =>
      typeof source === 'function'
        ? Shape.#made(staging.call, bakeFunction(staging, source, second as SdfFunctionOptions), {
            [RESULT.degenerateShape]: 'distance must be negative at some sample between min and max',
          })
        : Shape.#made(staging.call, bakeMesh(staging, source, second as ArrayLike<number> | null, options), NO_AREA),
    );
  }

  /** A shape stretched along its axes, about its origin. A negative factor mirrors. A mesh shares its geometry. */
  static scaled(shape: Shape, sx: number, sy: number, sz: number): Shape {
    const source = shapeHandle('Shape.scaled: shape', shape).forNewUse('Shape.scaled: shape');
    checkFactor('Shape.scaled: sx', sx);
    checkFactor('Shape.scaled: sy', sy);
    checkFactor('Shape.scaled: sz', sz);
    const result = wasm.cn_shape_scaled(source, sx, sy, sz, RETURNED);
    return Shape.#made('Shape.scaled', result, 'sx, sy and sz must keep the sizes of the shape from 1e-6 to 1e9');
  }

  /**
   * The shape that `serialize` wrote, in this release or an earlier one. The bytes need not be trusted. For a large
   * mesh, this is several times quicker than `Shape.mesh`.
   */
  static deserialize(bytes: Uint8Array | ArrayBuffer, options: ShapeLoadOptions = {}): Shape {
    const call = 'Shape.deserialize';
    const open = (start: Pointer, size: number) => {
      const since = pointerOrNull(`${call}: since`, options.since);
      return Shape.#made(call, wasm.cn_shape_deserialize_since(start, size, since, RETURNED));
    };
    return withFile(call, bytes, options, open, SHAPE_LOAD_FIELDS);
  }

  /**
   * The shape as a file, with its parts and materials. `Shape.deserialize` makes one that behaves just the same. With
   * another version of the shape, the file has only what differs, and opens only with that version as `since`.
   */
  serialize(since?: Shape): Uint8Array<ArrayBuffer> {
    const earlier = pointerOrNull('serialize: since', since);
    return takeFile('serialize', wasm.cn_shape_serialize_since(this.#handle.forReading(), earlier, OUTPUT));
  }

  /**
   * The name of its maker. A shape from saved data has the kind that it is stored as: a scaled box is then a `'box'`,
   * and a decomposition a `'compound'`. That need not be the simplest: an unevenly scaled sphere stays `'scaled'`.
   */
  get kind(): ShapeKind {
    return this.#kind;
  }

  /** The volume that the shape encloses: 0 for a mesh, a height field or a plane. */
  volume(): number {
    return wasm.cn_shape_volume(this.#handle.forReading());
  }

  /** The tight box around the shape, in its own frame. */
  bounds(): Bounds {
    wasm.cn_shape_bounds(this.#handle.forReading(), RETURNED);
    return getBounds(RETURNED);
  }

  /**
   * A new mesh to draw the shape with, or one of its `patches`, which may be empty. It is exact for flat faces, and
   * approximates curved surfaces.
   */
  triangles(patch?: number): Triangles {
    if (patch !== undefined) checkInteger('triangles: patch', patch, 0, MAX_INDEX);
    return trianglesOf(this.#handle.forReading(), patch);
  }

  /**
   * The numbers of the patches that a shape which can be edited is drawn in, in rising order. With another version of
   * the shape, only those whose triangles may differ from that one's.
   */
  patches(since?: Shape): number[] {
    const earlier = pointerOrNull('patches: since', since);
    const shape = this.#handle.forReading();
    return listOf('patches', (list, room) => wasm.cn_shape_patches(shape, earlier, list, room, RETURNED));
  }

  /** Wraps the version that an edit has just returned. */
  static #edited(call: string, edit: (staging: Staging) => Result): Shape {
    succeed(call, Staging.during(call, edit), NOTHING_LEFT);
    return new Shape(new ShapeHandle(getU32(RETURNED)));
  }

  /**
   * A new height field, whose samples from (i, j) on are `heights`, in rows of `width`. They are in the units that the
   * field was made with. It shares all that is unchanged.
   */
  withHeights(i: number, j: number, width: number, heights: ArrayLike<number>): Shape {
    return Shape.#edited('withHeights', (staging) => editHeights(staging, this.#handle, i, j, width, heights));
  }

  /** New voxels, with `changes` given as x, y, z and a value for each cell. They share all that is unchanged. */
  withVoxels(changes: ArrayLike<number>): Shape {
    return Shape.#edited('withVoxels', (staging) => editVoxels(staging, this.#handle, changes));
  }

  /** A new compound, with children added and removed. It shares all that is unchanged. */
  withChildren(changes: ChildChanges): Shape {
    return Shape.#edited('withChildren', (staging) => editChildren(staging, this.#handle, changes));
  }

  /** A new distance field without `tool`, or new voxels without the cells whose centres are in it. It is placed in this shape's frame. */
  carved(tool: Shape, position: Vector, rotation?: Quaternion): Shape {
    return this.#tooled('carved', tool, position, rotation);
  }

  /** A new distance field with `tool`, or new voxels where the empty cells whose centres are in it are 1. It is placed in this shape's frame. */
  joined(tool: Shape, position: Vector, rotation?: Quaternion): Shape {
    return this.#tooled('joined', tool, position, rotation);
  }

  #tooled(call: 'carved' | 'joined', tool: Shape, position: Vector, rotation: Quaternion = [0, 0, 0, 1]): Shape {
    return Shape.#edited(call, (staging) => {
      const pose = staging.structs(28);
      vectorField(0, maxSize)(pose, position, `${call}: position`);
      rotationField(12)(pose, rotation, `${call}: rotation`);
      const used = shapeHandle(`${call}: tool`, tool).forNewUse(`${call}: tool`);
      const edit = call === 'carved' ? wasm.cn_shape_carved : wasm.cn_shape_joined;
      return edit(this.#handle.forReading(), used, pose, pose + 12, RETURNED);
    });
  }

  /** The value of a cell of voxels, which is 0 outside the grid. */
  voxel(x: number, y: number, z: number): number {
    checkInteger('voxel: x', x, -MAX_INDEX, MAX_INDEX);
    checkInteger('voxel: y', y, -MAX_INDEX, MAX_INDEX);
    checkInteger('voxel: z', z, -MAX_INDEX, MAX_INDEX);
    const value = wasm.cn_shape_voxel(this.#handle.forReading(), x, y, z);
    if (value < 0) throw new PhysicsError('INVALID_ARGUMENT', 'voxel: shape must be voxels that are not scaled');
    return value;
  }

  /**
   * Parts the voxels that have come loose since an earlier version. Cells hold together by their faces. The part
   * with the cell `anchor` is the rest, however small it is.
   */
  split(since: Shape, anchor?: Vector): Split {
    const earlier = shapeHandle('split: since', since).forReading();
    const shape = this.#handle.forReading();
    const made = Staging.during('split', (staging) => {
      const cell = anchor === undefined ? 0 : stageCell(staging, 'anchor', anchor);
      return listOf('split', (list, room) => wasm.cn_shape_split(shape, earlier, cell, list, room, RETURNED));
    });
    const pieces = made.map((pointer) => new Shape(new ShapeHandle(pointer)));
    return { rest: pieces.shift() as Shape, pieces };
  }

  /**
   * Frees the shape as soon as no body uses it, without waiting for the garbage collector. It can make no new bodies
   * or shapes afterwards. Calling this is optional, and calling it twice is harmless.
   */
  release(): void {
    this.#handle.release();
  }
}
