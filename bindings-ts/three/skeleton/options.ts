import type { Object3D } from 'three';
import type { RagdollOptions } from '../../api/index.js';

/** The place of a bone in a humanoid, as VRM names it. A rig may lack `spine` and `chest`. */
export type HumanoidBone =
  | 'hips'
  | 'spine'
  | 'chest'
  | 'head'
  | 'leftUpperArm'
  | 'leftLowerArm'
  | 'leftHand'
  | 'rightUpperArm'
  | 'rightLowerArm'
  | 'rightHand'
  | 'leftUpperLeg'
  | 'leftLowerLeg'
  | 'leftFoot'
  | 'rightUpperLeg'
  | 'rightLowerLeg'
  | 'rightFoot';

/** The options of `new SkinnedRagdoll`. All but `bones` are those of `world.ragdoll`. */
export interface SkinnedRagdollOptions
  extends Pick<RagdollOptions, 'mass' | 'jointFriction' | 'friction' | 'layer' | 'events' | 'tag' | 'userData'> {
  /** Bones, or their names, for any places that are not to be found by the usual names. */
  bones?: { readonly [Place in HumanoidBone]?: Object3D | string | null | undefined } | undefined;
}
