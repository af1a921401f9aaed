import type { Quaternion, Vector } from '../base/types.js';
import type { Shape } from '../shapes/shape.js';
import type { PartOptions } from './part.js';

/** What the makers of ropes, cloth and soft bodies share. These go to its `body`, whose `set` changes them. */
export interface DeformableOptions extends PartOptions {
  /** By default, a body's. */
  friction?: number | undefined;
  /** Default 0. */
  layer?: number | undefined;
  /** Whether its touches are in `world.contacts`. Default false. */
  events?: boolean | undefined;
  /** Of all its points. Default [0, 0, 0]. */
  velocity?: Vector | undefined;
}

/** What `rope.set` takes. Null derives a value from the others, as leaving it out of the maker does. */
export interface RopeChanges {
  /** Unstretched. By default, that of its line. A change is paid out or hauled in over the next step. */
  length?: number | null | undefined;
  /** Default 0.01, or less for a short rope. */
  radius?: number | null | undefined;
  /** Default 0.1. */
  massPerLength?: number | null | undefined;
  /** EA, in newtons: tension over strain. By default, the weight of 1,000 km of it. */
  stretchStiffness?: number | null | undefined;
  /** EI, in N m²: moment over curvature. By default it droops over about eight radii. */
  bendStiffness?: number | null | undefined;
  /** GJ, in N m²: torque over twist per length, between two clamps. By default, `bendStiffness`. */
  twistStiffness?: number | null | undefined;
  /** It parts where its tension passes this. Default 0, for never. */
  breakTension?: number | undefined;
  /** Per second: how fast its own waving dies. Default 0.5. */
  damping?: number | undefined;
}

/** The options of `world.rope`. Give `from` and `to`, or `points`. */
export interface RopeOptions extends RopeChanges, DeformableOptions {
  /** Where point 0 is. If `length` is more than the distance to `to`, the rope starts as it would hang between them. */
  from?: Vector | undefined;
  /** Where the last point is. */
  to?: Vector | undefined;
  /** A line for it to lie along, as flat x, y, z. */
  points?: ArrayLike<number> | undefined;
  /** By default each is five radii long, and there are from 8 to 256. */
  segments?: number | null | undefined;
}

/** What `cloth.set` takes. Null derives a value from the others, as leaving it out of the maker does. */
export interface ClothChanges {
  /** Default 0.2. */
  massPerArea?: number | null | undefined;
  /** Default 0.01, or a quarter of an edge if that is less. */
  thickness?: number | null | undefined;
  /** In N/m: tension per width, over strain. By default, the weight of 1,000 km of it. */
  stretchStiffness?: number | null | undefined;
  /** In N/m: the same for the angle between the sides of the mesh's quadrilaterals. By default, the weight of 10 m. */
  shearStiffness?: number | null | undefined;
  /** In N m: moment per width, over curvature. By default it droops over 2 cm. */
  bendStiffness?: number | null | undefined;
  /** In N/m. It tears where its tension per width passes this. Default 0, for never. */
  tearTension?: number | undefined;
  /** In pascals, behind its triangles. In a closed mesh it is that at the mesh's own volume. Default 0. */
  pressure?: number | undefined;
  /** Per second: how fast its own waving dies. Default 1. */
  damping?: number | undefined;
  /** Whether it collides with itself, which makes a draped cloth cost about five times as much. Default false. */
  selfCollision?: boolean | undefined;
}

/** Where a mesh is put. */
export interface MeshPlacement {
  /** Of the mesh's origin. Default [0, 0, 0]. */
  position?: Vector | undefined;
  /** Default none. */
  rotation?: Quaternion | undefined;
}

/** The options of `world.cloth`. */
export interface ClothOptions extends ClothChanges, MeshPlacement, DeformableOptions {
  /** Flat x, y, z. Those at one place are welded. */
  vertices: ArrayLike<number>;
  /** Three for each triangle. Without them, each three vertices are one. */
  indices?: ArrayLike<number> | null | undefined;
}

/** What `softBody.set` takes. */
export interface SoftBodyChanges {
  /** Default 1000. */
  density?: number | undefined;
  /** In pascals. By default, or with null, the weight of a column of it 40 m high. */
  youngsModulus?: number | null | undefined;
  /** From 0 to 0.5, where it keeps its volume. Default 0.45. */
  poissonRatio?: number | undefined;
  /** In pascals. A greater stress leaves a dent. Default 0, for never, which only the maker can change. */
  yieldStress?: number | undefined;
  /** Per second: how fast its wobbling dies. By default, or with null, within a few wobbles. */
  damping?: number | null | undefined;
}

/** The options of `world.softBody`. Give a `shape`, or `vertices`. */
export interface SoftBodyOptions extends SoftBodyChanges, MeshPlacement, DeformableOptions {
  /** Any shape but a plane. Its `triangles()` are the mesh. */
  shape?: Shape | undefined;
  /** Of a mesh around its volume, as flat x, y, z. */
  vertices?: ArrayLike<number> | undefined;
  /** Three for each triangle. Without them, each three vertices are one. */
  indices?: ArrayLike<number> | null | undefined;
  /** The spacing of its points. By default, or with null, it has about 150 cells. */
  cell?: number | null | undefined;
}

/** The options of `pin` and `attach`. */
export interface PinOptions extends PartOptions {
  /** How far each point may stray from its target. Default 0. */
  distance?: number | undefined;
  /** The most force on all of its points together. Default 0, for no bound. */
  maxForce?: number | undefined;
  /** For one point of a rope: also holds the rope's direction and twist there. Default false. */
  clamp?: boolean | undefined;
}
