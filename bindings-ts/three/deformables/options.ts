import type { Material, Object3D, Vector3 } from 'three';
import type { ClothOptions, RopeOptions, SoftBodyOptions } from '../../api/index.js';

/**
 * Points of a rope, a cloth or a soft body: their numbers, of which a negative one counts from the end, or a test of
 * where each is in the frame of the mesh's geometry.
 */
export type PointChoice = ArrayLike<number> | ((point: Vector3, index: number) => boolean);

/** What `physics.cloth` takes: the options of a cloth, which starts where its mesh is. */
export interface MeshClothOptions extends Omit<ClothOptions, 'vertices' | 'indices' | 'position' | 'rotation'> {
  /** The vertices to hold where they are. By default none. */
  pin?: PointChoice | undefined;
}

/** What `physics.cape` takes. */
export interface CapeOptions extends Omit<MeshClothOptions, 'pin'> {
  /** The vertices that stay on the skin. By default, those in the top twentieth of its height. */
  pin?: PointChoice | undefined;
  /**
   * How far each other vertex may stray from where the skin would put it, in the world's units. `Infinity` frees it. By
   * default, as far as it is from the nearest pinned one.
   */
  distance?: number | ((vertex: Vector3, index: number) => number) | undefined;
}

/** What `physics.softBody` takes: the options of a soft body, which starts where its mesh is. */
export interface MeshSoftBodyOptions
  extends Omit<SoftBodyOptions, 'shape' | 'vertices' | 'indices' | 'position' | 'rotation'> {
  /** The points of its lattice to hold where they are. By default none. */
  pin?: PointChoice | undefined;
}

/** What `physics.rope` takes with a mesh. `from` and `to`, or `points`, are in the world, and replace the mesh's line. */
export interface MeshRopeOptions extends RopeOptions {
  /** The points to hold where they are, such as `[0, -1]` for both ends. By default none. */
  pin?: PointChoice | undefined;
  /** Of the tube, from 3 to 64. By default those of the mesh's own, or 8. */
  sides?: number | undefined;
}

/** What `physics.rope` takes with a curve, for which it makes a mesh. */
export interface CurveRopeOptions extends Omit<MeshRopeOptions, 'from' | 'to' | 'points'> {
  /** What the mesh is added to. The curve is in its frame. By default none. */
  parent?: Object3D | undefined;
  /** By default, a `MeshStandardMaterial` of its own. */
  material?: Material | undefined;
}
