import type { Quaternion, Vector } from '../base/types.js';
import type { LoadLimits } from '../files/load-options.js';
import type { Material } from '../materials/material.js';
import type { Shape } from './shape.js';

/** What `Shape.mesh` takes. An option that is `undefined` counts as left out. */
export interface MeshOptions {
  /** Whether triangles are solid from behind too. Otherwise bodies and casts pass through from there. Default false. */
  doubleSided?: boolean | undefined;
  /** Materials that go over the body's own. What one leaves out comes from the body. */
  materials?: readonly Material[] | undefined;
  /** For each triangle, its index in `materials`. Needed when there is more than one. */
  materialIndices?: ArrayLike<number> | undefined;
}

/** What `Shape.heightField` takes. Cell (i, j) has the index `j * (n - 1) + i`. */
export interface HeightFieldOptions {
  /** For each cell, a truthy value if it is a hole. Default none. */
  holes?: ArrayLike<boolean | number> | undefined;
  /** Materials that go over the body's own. What one leaves out comes from the body. */
  materials?: readonly Material[] | undefined;
  /** For each cell, its index in `materials`. Needed when there is more than one. */
  materialIndices?: ArrayLike<number> | undefined;
}

/** One part of a `Shape.compound`. */
export interface CompoundChild {
  /** The compound keeps it, even if it is released. */
  shape: Shape;
  /** Of its origin, in the compound's frame. Default [0, 0, 0]. */
  position?: Vector | undefined;
  /** Default [0, 0, 0, 1]. */
  rotation?: Quaternion | undefined;
  /** What it leaves out comes from the body. */
  material?: Material | undefined;
  /** The collision layer, from 0 to 31. By default the body's. */
  layer?: number | undefined;
  /** By default the body's. */
  density?: number | undefined;
}

/** What `withChildren` takes. */
export interface ChildChanges {
  /** They take the indices after the highest that the compound has ever had. */
  add?: readonly CompoundChild[] | undefined;
  /** Indices of children. The others keep theirs. */
  remove?: ArrayLike<number> | undefined;
}

/** What `Shape.decompose` takes. An option that is `undefined` counts as left out. */
export interface DecomposeOptions {
  /** The most hulls to use, from 1 to 256. Default 32. */
  maxHulls?: number | undefined;
  /**
   * How far hulls may stand out from the mesh, where they bridge a hollow. No more hulls are used than that takes.
   * Default 1% of the diagonal of the mesh's box; under about 0.5% makes no difference.
   */
  tolerance?: number | undefined;
}

/** What `Shape.sdf` takes with a mesh. An option that is `undefined` counts as left out. */
export interface SdfOptions {
  /** The spacing of the samples. By default a 48th of the mesh's longest side, or less if a wall needs that. */
  cell?: number | undefined;
}

/** What `Shape.sdf` takes with a function. */
export interface SdfFunctionOptions {
  /** The low corner of the box that is sampled. */
  min: Vector;
  /** Its high corner. */
  max: Vector;
  /** The spacing of the samples. Walls must be two cells thick. */
  cell: number;
}

/** What `Shape.deserialize` takes. */
export interface ShapeLoadOptions {
  /** A file of more `bytes` than this is refused. By default there is no limit. */
  limits?: Pick<LoadLimits, 'bytes'> | undefined;
  /** The version that was given to `serialize`, or a copy of it. */
  since?: Shape | undefined;
}
