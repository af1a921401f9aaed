import type { Vector } from '../base/types.js';
import type { PartOptions } from './part.js';

/** What `wing.set` can change. Places and directions are local to the body. */
export interface WingChanges {
  /** Where its force acts, which on a real wing is a quarter of the way back. Default [0, 0, 0]. */
  position?: Vector | undefined;
  /** Its normal. Default [0, 1, 0]; a fin has [1, 0, 0]. */
  up?: Vector | undefined;
  /** The way that its leading edge faces, at right angles to `up`. Default [0, 0, 1]. */
  forward?: Vector | undefined;
  /** By which its leading edge is raised toward `up`, within a half turn. Default 0. */
  angle?: number | undefined;
  /** Seen from above. Default 1. */
  area?: number | undefined;
  /** Span² over area, from 0.1 to 1000. A greater one lifts more and drags less. Default 6. */
  aspectRatio?: number | undefined;
  /** The angle of attack at which it begins to stall, from 0.01 to 1. Default 0.27. */
  stallAngle?: number | undefined;
  /** Its coefficient of drag with no lift. Default 0.02. */
  dragCoefficient?: number | undefined;
  /** Oswald's factor, from 0.1 to 1, which divides the drag that lift brings. Default 0.9. */
  efficiency?: number | undefined;
  /** Of the air. Default 1.225 kg/m³. */
  density?: number | undefined;
}

/** The options of `world.wing`. */
export interface WingOptions extends WingChanges, PartOptions {}

/** What `rotor.set` can change. Places and directions are local to the body. */
export interface RotorChanges {
  /** Of its hub. Default [0, 0, 0]. */
  position?: Vector | undefined;
  /** The way that it pushes. Default [0, 1, 0]. */
  axis?: Vector | undefined;
  /** Its force in still air, of either sign. Default 0. */
  thrust?: number | undefined;
  /** A smaller one needs more power, and keeps its thrust to a higher speed. Default 1 m. */
  radius?: number | undefined;
  /** The torque on the body about `axis`, over `thrust`: about a tenth of `radius`, of either sign. Default 0. */
  torqueRatio?: number | undefined;
  /** Of the air. Default 1.225 kg/m³. */
  density?: number | undefined;
}

/** The options of `world.rotor`. */
export interface RotorOptions extends RotorChanges, PartOptions {}
