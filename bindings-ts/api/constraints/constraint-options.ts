import type { Quaternion, Vector } from '../base/types.js';
import type { AxisOptions, AxisSetting, Spring } from './axis-options.js';
import type { GearOptions, PathOptions, PulleyOptions } from './transmission-options.js';

/** The name of the method of `World` that made a constraint. */
export type ConstraintKind =
  'hinge' | 'slider' | 'fixed' | 'ball' | 'distance' | 'wheel' | 'sixDof' | 'drive' | 'gear' | 'pulley' | 'path';

/** What every kind of constraint takes. An option that is `undefined` counts as left out. */
export interface ConstraintOptions {
  /** Whether its two bodies collide with each other. Default false. */
  collide?: boolean | undefined;
  /** It breaks under a greater force. Default 0, for never. */
  breakForce?: number | undefined;
  /** It breaks under a greater torque. Default 0, for never. */
  breakTorque?: number | undefined;
  /** A disabled constraint does nothing, and its bodies collide. Default true. */
  enabled?: boolean | undefined;
  /** Your own value, which the engine never looks at. */
  userData?: unknown;
}

/** What `world.hinge` takes. The axis options are those of its angle. */
export interface HingeOptions extends ConstraintOptions, AxisOptions {}

/** What `world.slider` takes. The axis options are those of its travel. */
export interface SliderOptions extends ConstraintOptions, AxisOptions {}

/** What `world.fixed` takes. */
export interface FixedOptions extends ConstraintOptions {
  /** Where it flexes. By default the centre of mass of `a`, or of `b` if only that is dynamic. */
  point?: Vector | undefined;
  /** Holds both position and rotation. Default `'locked'`. */
  spring?: Spring | 'locked' | undefined;
  /** Short for `spring: { frequency }`. */
  frequency?: number | undefined;
  /** The damping ratio that goes with `frequency`. Default 1. */
  damping?: number | undefined;
  /** Takes the place of `spring` for position. */
  linear?: Spring | 'locked' | undefined;
  /** Takes the place of `spring` for rotation. */
  angular?: Spring | 'locked' | undefined;
}

/** How targets act: through a spring, by keeping to the target velocity alone, or not at all. */
export type Pull = Spring | 'velocity' | 'free';

/** What `world.ball` takes. */
export interface BallOptions extends ConstraintOptions {
  /** The direction, in the world, that swing and twist are measured from. */
  axis?: Vector | undefined;
  /** The most that `axis` may tilt. Default Infinity. */
  swing?: number | undefined;
  /** The lower limit of turning about `axis`. Default -Infinity. */
  twistMin?: number | undefined;
  /** The upper limit of turning about `axis`. Default Infinity. */
  twistMax?: number | undefined;
  /** The most torque that resists turning. Default 0. */
  friction?: number | undefined;
  /** The rotation that `a` should have, local to `b`. By default the present one. */
  targetRotation?: Quaternion | undefined;
  /** The angular velocity that `a` should have against `b`, local to `b`. Default 0. */
  targetAngularVelocity?: Vector | undefined;
  /** The most torque toward the targets. Default 0, which is unbounded. */
  maxTorque?: number | undefined;
  /** By default 5 Hz with a `targetRotation`, `'velocity'` with only a `targetAngularVelocity`, and else `'free'`. */
  spring?: Pull | undefined;
}

/** What `world.distance` takes. It is a rod unless it is made with a limit, a spring or a motor. */
export interface DistanceOptions extends ConstraintOptions, AxisOptions {
  /** Of the rod, or of the spring at rest. By default the present distance. */
  length?: number | undefined;
  /** Short for `spring: { frequency }`. */
  frequency?: number | undefined;
  /** The damping ratio that goes with `frequency`. Default 1. */
  damping?: number | undefined;
}

/** What `world.wheel` takes. */
export interface WheelOptions extends ConstraintOptions {
  /** Its travel, positive as the wheel rises. Options add to a spring of 2 Hz with a damping of 0.7. */
  suspension?: AxisSetting | undefined;
  /** Its angle about the suspension. Default `'locked'`; options start from a free axis. */
  steering?: AxisSetting | undefined;
  /** Its angle about the axle. Default `'free'`. */
  spin?: AxisSetting | undefined;
}

/** A place and axes on a body, local to it. */
export interface Frame {
  /** By default the body's origin. */
  position?: Vector | undefined;
  /** By default the body's own axes. */
  rotation?: Quaternion | undefined;
}

/** What `world.sixDof` takes. Every axis starts free. */
export interface SixDofOptions extends ConstraintOptions {
  /** The offset along x of frame `b`. */
  x?: AxisSetting | undefined;
  /** The offset along y of frame `b`. */
  y?: AxisSetting | undefined;
  /** The offset along z of frame `b`. */
  z?: AxisSetting | undefined;
  /** The twist about x. */
  angleX?: AxisSetting | undefined;
  /** The twist about y. */
  angleY?: AxisSetting | undefined;
  /** The twist about z. */
  angleZ?: AxisSetting | undefined;
  /** The distance from the x axis of frame `b`. */
  radiusX?: AxisSetting | undefined;
  /** The distance from the y axis of frame `b`. */
  radiusY?: AxisSetting | undefined;
  /** The distance from the z axis of frame `b`. */
  radiusZ?: AxisSetting | undefined;
  /** The angle between the two x axes. */
  coneX?: AxisSetting | undefined;
  /** The angle between the two y axes. */
  coneY?: AxisSetting | undefined;
  /** The angle between the two z axes. */
  coneZ?: AxisSetting | undefined;
  /** The distance between the frames. */
  distance?: AxisSetting | undefined;
  /** The whole angle between the frames. */
  angle?: AxisSetting | undefined;
}

/** What `world.drive` takes. Targets are local to `b`, or in the world if that is null. */
export interface DriveOptions extends ConstraintOptions {
  /** The point of `a` that it pulls, given in the world. By default the origin of `a`. */
  point?: Vector | undefined;
  /** Where `point` should be. By default where it is. */
  targetPosition?: Vector | undefined;
  /** The rotation that `a` should have. By default the present one. */
  targetRotation?: Quaternion | undefined;
  /** The velocity that `a` should have against `b`. Default 0. */
  targetVelocity?: Vector | undefined;
  /** The angular velocity that `a` should have against `b`. Default 0. */
  targetAngularVelocity?: Vector | undefined;
  /** Default 0, which is unbounded. */
  maxForce?: number | undefined;
  /** Default 0, which is unbounded. */
  maxTorque?: number | undefined;
  /** For both position and rotation. By default 5 Hz, but `'velocity'` for one that is given only a target velocity. */
  spring?: Pull | undefined;
  /** Takes the place of `spring` for position. */
  linear?: Pull | undefined;
  /** Takes the place of `spring` for rotation. */
  angular?: Pull | undefined;
  /** An axis of `a`, given in the world. The drive turns only that into place, and lets `a` spin about it. */
  upright?: Vector | undefined;
}

/** What `constraint.set` takes: the options of its own maker, but for those that place it. */
export type ConstraintChanges =
  | Omit<FixedOptions, 'point'>
  | Omit<BallOptions, 'axis'>
  | Omit<DriveOptions, 'point' | 'upright'>
  | DistanceOptions
  | WheelOptions
  | SixDofOptions
  | GearOptions
  | Omit<PulleyOptions, 'ratio'>
  | Omit<PathOptions, 'closed' | 'point' | 'up'>;
