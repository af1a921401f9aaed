// The fields that the kinds of constraint share. They write a draft: a cn_JointDef, then a cn_AxisDef for each axis
// that the kind can set.

import { jointOptionsFields, pullFields } from '../arguments/fields.generated.js';
import { type Field, readable, tableOf } from '../arguments/fields.js';
import { PhysicsError } from '../base/error.js';
import { AXIS_DEF, JOINT_DEF, JOINT_OPTIONS, PULL } from '../module/layout.generated.js';
import type { ConstraintOptions } from './constraint-options.js';

export const LINEAR = JOINT_DEF.options + JOINT_OPTIONS.linear;
export const ANGULAR = JOINT_DEF.options + JOINT_OPTIONS.angular;
export const UPRIGHT = JOINT_DEF.options + JOINT_OPTIONS.upright;

/** Where a draft has the kind's axis with this place in its list. */
export function axisOffset(place: number): number {
  return JOINT_DEF.size + place * AXIS_DEF.size;
}

/** A field of a cn_AxisDef, as one of a draft. */
export function onAxis(place: number, field: Field): Field {
  return readable(
    (draft, value, name) => field(draft + axisOffset(place), value, name),
    (draft) => field.read?.(draft + axisOffset(place)),
  );
}

/** A field that writes both pulls. */
export function onPulls(fieldAt: (offset: number) => Field): Field {
  const fields = [fieldAt(LINEAR + PULL.spring), fieldAt(ANGULAR + PULL.spring)];
  return (draft, value, name) => {
    for (const field of fields) field(draft, value, name);
  };
}

/** Refuses options that say the same thing twice. */
export function refuseTogether<Options>(options: Options, key: keyof Options, ...others: (keyof Options)[]): void {
  const other = others.find((name) => options[name] !== undefined);
  if (options[key] === undefined || other === undefined) return;
  throw new PhysicsError('INVALID_ARGUMENT', `give either ${String(key)} or ${String(other)}, not both`);
}

const { targetPosition, targetRotation, upright, ...OWN } = jointOptionsFields(JOINT_DEF.options);
const linear = pullFields(LINEAR);
const angular = pullFields(ANGULAR);

export const COMMON_FIELDS = tableOf<ConstraintOptions>()({
  ...OWN,
  userData: () => {
    // It stays on the Constraint.
  },
});

export const LINEAR_FIELDS = { targetPosition, targetVelocity: linear.velocity, maxForce: linear.maxForce };
export const ANGULAR_FIELDS = { targetRotation, targetAngularVelocity: angular.velocity, maxTorque: angular.maxForce };
export const ANGULAR_FRICTION = angular.friction;
