// Changes to a joint's options: read them, overwrite some, and hand them back.

import { PhysicsError } from '../base/error.js';
import { wasm, withBlock } from '../module/heap.js';
import { JOINT_DEF } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import type { ConstraintChanges } from './constraint-options.js';
import { axisOffset } from './joint-fields.js';
import type { JointHandle } from './joint-handle.js';

/** The options of a drive, or for a `rotation` those of a ball too. */
export function draftTargets(call: string, handle: JointHandle, half: 'position' | 'rotation'): Pointer {
  const options = handle.options();
  const { name } = handle.kind;
  if (name === 'drive' || (name === 'ball' && half === 'rotation')) return options;
  const kinds = half === 'rotation' ? 'a drive or a ball' : 'a drive';
  throw new PhysicsError(
    'WRONG_CONSTRAINT',
    `${call}: only ${kinds} has this target, and this is a ${name} constraint`,
  );
}

export function commitJointOptions(call: string, handle: JointHandle, options: Pointer): void {
  succeed(call, wasm.cn_joint_set_options(handle.world(), handle.id, options));
}

function draftJoint(handle: JointHandle, draft: Pointer): Pointer {
  wasm.cn_joint_options(handle.world(), handle.id, draft + JOINT_DEF.options);
  for (const [place, axis] of handle.kind.axes.entries())
    wasm.cn_joint_axis(handle.world(), handle.id, axis, draft + axisOffset(place));
  return draft;
}

export function readJoint(handle: JointHandle): ConstraintChanges {
  const { kind, constraint } = handle;
  return withBlock('get', axisOffset(kind.axes.length), (draft) => ({
    ...kind.read<ConstraintChanges>(draftJoint(handle, draft)),
    userData: constraint.userData,
  }));
}

export function changeJoint(handle: JointHandle, options: ConstraintChanges): void {
  const { id, kind } = handle;
  withBlock('set', axisOffset(kind.axes.length), (draft) => {
    kind.writeChanges(draftJoint(handle, draft), options);
    const { userData } = options;

    commitJointOptions('set', handle, draft + JOINT_DEF.options);
    for (const place of kind.axes.keys()) {
      succeed('set', wasm.cn_joint_set_axis(handle.world(), id, draft + axisOffset(place)));
    }
    if (userData !== undefined) handle.constraint.userData = userData;
  });
}
