import type { Vector } from '../base/types.js';
import type { AxisOptions } from './axis-options.js';
import type { ConstraintOptions } from './constraint-options.js';

/** The options of `world.gear`. */
export interface GearOptions extends ConstraintOptions {
  /** How far the first can move while the second stands still, in the first's unit. Default 0. */
  backlash?: number | undefined;
}

/** The options of `world.pulley`. Those of an axis act on the length of its rope, whose `max` is by default as made. */
export interface PulleyOptions extends ConstraintOptions, AxisOptions {
  /** How many times the part from `b` counts in the length, as in a block and tackle. Default 1. */
  ratio?: number | undefined;
}

/** The options of `world.path`. Those of an axis act on the distance along it, whose limits are by default its ends. */
export interface PathOptions extends ConstraintOptions, AxisOptions {
  /** Whether the curve goes on from its last point to its first. Default false. */
  closed?: boolean | undefined;
  /** Whether `a` turns with the curve, as a wagon does. Otherwise it turns freely, as a bead does. Default false. */
  follow?: boolean | undefined;
  /** The point of `a` that runs along the curve, in the world. By default, its centre of mass. */
  point?: Vector | undefined;
  /** The way in which a body that follows the curve keeps its top, outside loops. By default, against gravity. */
  up?: Vector | undefined;
}
