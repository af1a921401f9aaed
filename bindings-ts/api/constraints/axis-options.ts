/** A spring that moves the same whatever the masses. */
export interface FrequencySpring {
  /** In hertz. */
  frequency: number;
  /** A ratio: 1 is the least that does not overshoot. Default 1. */
  damping?: number | undefined;
}

/** A spring whose force is `stiffness` times the error, plus `damping` times the error in speed. */
export interface StiffnessSpring {
  /** Force for each unit of error. */
  stiffness: number;
  /** Force for each unit of error in speed. Default 0. */
  damping?: number | undefined;
  /** Whether both are multiplied by the mass that the spring moves. Default false. */
  acceleration?: boolean | undefined;
}

/** Either way to write a spring. */
export type Spring = FrequencySpring | StiffnessSpring;

/** The motor of an axis. With neither `target` nor `spring`, it keeps to `speed` with any force allowed. */
export interface MotorOptions {
  /** The value that its spring pulls toward. Default 0. */
  target?: number | undefined;
  /** The speed that it aims for. The bodies stay awake unless it is 0. Default 0. */
  speed?: number | undefined;
  /** The most force or torque. Default 0, which is unbounded. */
  maxForce?: number | undefined;
  /** How it pulls. With a `target`, the default is `{ frequency: 2 }`. */
  spring?: Spring | undefined;
}

/** What one axis of a constraint does. On an angle, forces are torques. */
export interface AxisOptions {
  /** The lower limit. Default -Infinity. */
  min?: number | undefined;
  /** The upper limit. If it equals `min`, the axis is locked. Default Infinity. */
  max?: number | undefined;
  /** Makes the limits soft. Default null, for hard ones. */
  limitSpring?: Spring | null | undefined;
  /** The most force that resists motion. Default 0. */
  friction?: number | undefined;
  /** Pulls toward `rest`. Default null. */
  spring?: Spring | null | undefined;
  /** The value at which `spring` does nothing. Default 0. */
  rest?: number | undefined;
  /** Replaces the whole motor. Default null. */
  motor?: MotorOptions | null | undefined;
}

/** An axis's options, or `'free'` for none at all, or `'locked'` to hold it at 0. */
export type AxisSetting = AxisOptions | 'free' | 'locked';

/** A measure of a constraint's frame on `a` against its frame on `b`. */
export type AxisName =
  | 'x'
  | 'y'
  | 'z'
  | 'angleX'
  | 'angleY'
  | 'angleZ'
  | 'radiusX'
  | 'radiusY'
  | 'radiusZ'
  | 'coneX'
  | 'coneY'
  | 'coneZ'
  | 'distance'
  | 'angle'
  | 'swing'
  | 'twist'
  | 'suspension'
  | 'steering'
  | 'spin';
