import type { Quaternion, Vector } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import type { PartOptions } from './part.js';

/** What a strength is multiplied by: nothing, each body's mass, or its silhouette as seen along the force. */
export type Per = 'body' | 'mass' | 'area';

/**
 * How a field weakens at a distance d. `'linear'` reaches nothing at `radius`. `'inverse'` and `'inverseSquare'` are at
 * full strength there, and go as 1/d and 1/d² beyond.
 */
export type Falloff = 'none' | 'linear' | 'inverse' | 'inverseSquare';

/** A box or a ball about a force's `position`. With both, it is the box swollen by the radius. */
export interface Region {
  /** Of the box. */
  halfExtents?: Vector | undefined;
  /** Of the ball. */
  radius?: number | undefined;
}

/** Where a force is, and which layers it acts on. */
export interface ForcePlace {
  /** The middle of its field and of its region. Default [0, 0, 0]. */
  position?: Vector | undefined;
  /** It acts only on bodies whose centres are in here. Default null: everywhere. */
  region?: Region | null | undefined;
  /** Of the region. */
  rotation?: Quaternion | undefined;
  /** A bit for each layer that it acts on. Default: all. */
  mask?: number | undefined;
}

/** How strongly a field acts on each body. */
export interface FieldSettings extends ForcePlace {
  /** Default `'area'` for wind and drag, and `'mass'` for the others, whose strengths are then accelerations. */
  per?: Per | undefined;
  /** With the distance from `position`, or from a vortex's axis. Default `'inverseSquare'` for gravity, else `'none'`. */
  falloff?: Falloff | undefined;
  /** Of the falloff. Default 1 m. */
  radius?: number | undefined;
}

/** A pull toward `position`, which each body's `gravityFactor` scales. */
export interface GravitySettings extends FieldSettings {
  /** Default 9.81 m/s². Negative repels. */
  strength?: number | undefined;
}

/** A push one way. */
export interface DirectionalSettings extends FieldSettings {
  /** Default 9.81 m/s². */
  strength?: number | undefined;
  /** Default [0, 1, 0]. */
  direction?: Vector | undefined;
}

/** A push around an axis through `position`. */
export interface VortexSettings extends FieldSettings {
  /** Counter-clockwise, as seen from the tip of the axis. Default 9.81 m/s². */
  strength?: number | undefined;
  /** Default [0, 1, 0]. */
  axis?: Vector | undefined;
  /** Toward the axis. Default 0. */
  pull?: number | undefined;
  /** Along the axis. Default 0. */
  lift?: number | undefined;
}

/** A force of -(linear + quadratic |v|) v. */
export interface DragSettings extends FieldSettings {
  /** Default 0. */
  linear?: number | undefined;
  /** Default 0.6 kg/m³, which is air on a blunt body. */
  quadratic?: number | undefined;
}

/** Drag against moving air. */
export interface WindSettings extends DragSettings {
  /** Of the air. Default [0, 0, 0]. */
  velocity?: Vector | undefined;
}

/** A spring from `position` to each body. */
export interface SpringSettings extends ForcePlace {
  /** Where it holds each body, in that body's own frame. Default [0, 0, 0]. */
  point?: Vector | undefined;
  /** At rest. Default 0. */
  length?: number | undefined;
  /** Force over stretch. Default 100. */
  stiffness?: number | undefined;
  /** Force over speed. Default 0. */
  damping?: number | undefined;
  /** Default `'body'`. */
  per?: Per | undefined;
}

/** Water that fills its region, or without one all that is below `position`. A ball of it about a planet is a sea. */
export interface WaterSettings extends ForcePlace {
  /** Default 1000 kg/m³, as for a body. */
  density?: number | undefined;
  /** Of the current. Default [0, 0, 0]. */
  velocity?: Vector | undefined;
  /** The coefficient of quadratic drag. Default 1. */
  drag?: number | undefined;
  /** How fast a floating body's bobbing and slow drift die away, per second. Default 2. */
  damping?: number | undefined;
  /** The same for its spin. Default 2. */
  angularDamping?: number | undefined;
  /** From the lowest trough to the highest crest. Default 0: still water. */
  waveHeight?: number | undefined;
  /** From crest to crest. It sets their speed too, as in deep water. Default 20 m. */
  waveLength?: number | undefined;
  /** The way that the waves run. Default [1, 0, 0]. */
  waveDirection?: Vector | undefined;
  /** From 0, a regular swell, to 1, where half of the height is in shorter waves that cross it. Default 0. */
  choppiness?: number | undefined;
  /** The waves' clock, in seconds, which each step advances. Set it to bring two worlds into phase. Default 0. */
  waveTime?: number | undefined;
}

/** The settings of each type of force. */
export interface ForceSettings {
  /** A push one way. */
  directional: DirectionalSettings;
  /** A pull toward a point. */
  gravity: GravitySettings;
  /** A push around an axis. */
  vortex: VortexSettings;
  /** A spring to a point. */
  spring: SpringSettings;
  /** Still air. */
  drag: DragSettings;
  /** Moving air. */
  wind: WindSettings;
  /** Buoyancy and drag. */
  water: WaterSettings;
}

/** What a force does. */
export type ForceType = keyof ForceSettings;

/** What is chosen once, when a force is made. */
export interface ForceChoices<Type extends ForceType> extends PartOptions {
  /** What it does. */
  type: Type;
  /** The only bodies that it acts on. Default: every dynamic body. */
  bodies?: Iterable<Body> | undefined;
  /**
   * A body that carries it, and takes it along when destroyed. Its position, rotation and directions are then in that
   * body's frame. The anchor feels only a spring, which then needs `bodies`.
   */
  anchor?: Body | null | undefined;
}

/** The options of `world.force`. */
export type ForceOptions<Type extends ForceType = ForceType> = Type extends ForceType
  ? ForceChoices<Type> & ForceSettings[Type]
  : never;

/** The options of `world.explode`. */
export interface ExplosionOptions {
  /** Its centre. */
  position: Vector;
  /** It reaches the bodies whose nearest points are within this. */
  radius: number;
  /** At its centre. Negative draws bodies in. */
  impulse: number;
  /** Default `'linear'`: to nothing at `radius`. */
  falloff?: 'none' | 'linear' | undefined;
  /** Default `'body'`. With `'mass'`, `impulse` is a speed. */
  per?: Per | undefined;
  /** A bit for each layer that it acts on. Default: all. */
  mask?: number | undefined;
}
