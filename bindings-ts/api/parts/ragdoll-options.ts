import type { Quaternion, Vector } from '../base/types.js';
import type { PartOptions } from './part.js';

/** A capsule of a ragdoll and its joint to its parent, as they are in the rest pose. Angles count from that pose. */
export interface Bone {
  /** The index of an earlier bone. Only the first has none. */
  parent?: number | undefined;
  /** The centre of the cap at its joint. */
  from: Vector;
  /** The centre of its other cap. */
  to: Vector;
  /** Of the capsule. */
  radius: number;
  /** Where its joint is, and its position in poses. Default `from`. */
  pivot?: Vector | undefined;
  /** Its rotation in poses while at rest, such as that of a rig's bone. Default [0, 0, 0, 1]. */
  rotation?: Quaternion | undefined;
  /** By default, or with null, it is as dense as water. */
  mass?: number | null | undefined;
  /** The axis of a hinge. With none, it has a ball joint. */
  hinge?: Vector | undefined;
  /** The least angle of a hinge, from -π. Default -π / 2. */
  min?: number | undefined;
  /** The greatest angle of a hinge, up to π. Default π / 2. */
  max?: number | undefined;
  /** The half angle of the cone that holds the bone's direction, from its pivot to its centre. Default π / 4. */
  swing?: number | undefined;
  /** The middle of that cone. By default the bone's direction. */
  swingAxis?: Vector | undefined;
  /** The least twist about its direction, from -π. Default -π / 8. */
  twistMin?: number | undefined;
  /** The greatest twist, up to π. Default π / 8. */
  twistMax?: number | undefined;
}

/** The options of `world.ragdoll`. */
export interface RagdollOptions extends PartOptions {
  /** Up to 256, parents first. By default a human of twelve, who stands on the origin and faces +z. */
  bones?: readonly Bone[] | undefined;
  /** Of the human. Default 1.8. */
  height?: number | undefined;
  /** Of all the bones, which keep their shares of it. By default, or with null, their sum: 76 for a human of 1.8. */
  mass?: number | null | undefined;
  /** The pose to start in, as for `setPose`. By default the rest pose. */
  pose?: ArrayLike<number> | undefined;
  /** Where the origin of that pose is put. Default [0, 0, 0]. */
  position?: Vector | undefined;
  /** Turns the pose about its origin. Default [0, 0, 0, 1], but the human at rest stands against gravity. */
  rotation?: Quaternion | undefined;
  /** Of the whole. Default [0, 0, 0]. */
  velocity?: Vector | undefined;
  /** Of the whole, about the first bone's pivot. Default [0, 0, 0]. */
  angularVelocity?: Vector | undefined;
  /** As for `setStrength`, with the starting pose for a target. Default 0: limp. */
  strength?: number | undefined;
  /** What resists each joint's turning, as a share of the torque that would hold its limb out level. Default 0.05. */
  jointFriction?: number | undefined;
  /** Of its bodies. Default 0.6. */
  friction?: number | undefined;
  /** Of its bodies. Default 0. */
  layer?: number | undefined;
  /** Whether its bodies report contacts. Default false. */
  events?: boolean | undefined;
}
