// The fields that the kinds of constraint share. They write a draft: a cn_JointDef, then a cn_AxisDef for each axis
// that the kind can set.

import { invalid } from '../arguments/check.js';
import { type Field, type Fields, flagField, positionField, rotationField, vectorField } from '../arguments/fields.js';
import { unpack, writeDirection } from '../arguments/vectors.js';
import { PhysicsError } from '../base/error.js';
import { AXIS_DEF, JOINT_DEF, JOINT_OPTIONS, LIMITS, PULL } from '../module/layout.js';
import { boundField } from './axis-fields.js';
import type { ConstraintOptions } from './constraint-options.js';

function inDef(key: keyof typeof JOINT_OPTIONS): number {
  return JOINT_DEF.options + JOINT_OPTIONS[key];
}

export const LINEAR = inDef('linear');
export const ANGULAR = inDef('angular');
export const UPRIGHT = inDef('upright');

/** Where a draft has the kind's axis with this place in its list. */
export function axisOffset(place: number): number {
  return JOINT_DEF.size + place * AXIS_DEF.size;
}

/** A field of a cn_AxisDef, as one of a draft. */
export function onAxis(place: number, field: Field): Field {
  return (draft, value, name) => field(draft + axisOffset(place), value, name);
}

/** A field that writes both pulls. */
export function onPulls(fieldAt: (offset: number) => Field): Field {
  const fields = [fieldAt(LINEAR + PULL.spring), fieldAt(ANGULAR + PULL.spring)];
  return (draft, value, name) => {
    for (const field of fields) field(draft, value, name);
  };
}

export function axisField(offset: number): Field {
  return (draft, value, name) =>
    unpack(draft + offset, name, value, 3, (at, x, y, z) => {
      if (x === 0 && y === 0 && z === 0) throw invalid(`${name}'s length`, 'more than 0', 0);
      writeDirection(at, `${name}.`, x, y, z);
    });
}

/** Refuses options that say the same thing twice. */
export function refuseTogether<Options>(options: Options, key: keyof Options, ...others: (keyof Options)[]): void {
  const other = others.find((name) => options[name] !== undefined);
  if (options[key] === undefined || other === undefined) return;
  throw new PhysicsError('INVALID_ARGUMENT', `give either ${String(key)} or ${String(other)}, not both`);
}

export const COMMON_FIELDS: Fields<ConstraintOptions> = {
  collide: flagField(inDef('collide')),
  breakForce: boundField(inDef('breakForce')),
  breakTorque: boundField(inDef('breakTorque')),
  enabled: flagField(inDef('enabled')),
  userData: () => {
    // It stays on the Constraint.
  },
};

export const LINEAR_FIELDS = {
  targetPosition: positionField(inDef('targetPosition')),
  targetVelocity: vectorField(LINEAR + PULL.velocity, LIMITS.maxRate),
  maxForce: boundField(LINEAR + PULL.maxForce),
} as const;

export const ANGULAR_FIELDS = {
  targetRotation: rotationField(inDef('targetRotation')),
  targetAngularVelocity: vectorField(ANGULAR + PULL.velocity, LIMITS.maxRate),
  maxTorque: boundField(ANGULAR + PULL.maxForce),
} as const;
