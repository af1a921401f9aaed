// The kinds of constraint whose options are those of their axes.

import { type Field, type Fields, floatField, nameOf, writeOnly } from '../arguments/fields.js';
import { getF32, getF64, setF32 } from '../module/heap.js';
import { AXIS, AXIS_DEF, JOINT_DEF, LIMITS, SPRING_MODE } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { AXIS_FIELDS, checkLimits, setLimits, settingField } from './axis-fields.js';
import type { AxisOptions } from './axis-options.js';
import type { DistanceOptions, HingeOptions, SixDofOptions, WheelOptions } from './constraint-options.js';
import { axisOffset, onAxis, refuseTogether } from './joint-fields.js';
import { JointKind } from './joint-kind.js';
import { frequencyField, ratioField, setSpring, springMode } from './spring-fields.js';

const MAIN = axisOffset(0);

export const MAIN_FIELDS = Object.fromEntries(
  Object.entries(AXIS_FIELDS).map(([key, field]) => [key, onAxis(0, field)]),
) as Fields<AxisOptions>;

function oneAxisKind(name: 'hinge' | 'slider', axis: number): JointKind<HingeOptions> {
  return new JointKind<HingeOptions>({
    name,
    axes: [axis],
    advice: `it has only "${nameOf(axis, AXIS)}"`,
    fields: MAIN_FIELDS,
    finish: (draft) => checkLimits(draft + MAIN, 'min', 'max'),
  });
}

export const HINGE = oneAxisKind('hinge', AXIS.angleX);
export const SLIDER = oneAxisKind('slider', AXIS.x);

function presentLength(draft: Pointer): number {
  const along = (offset: number): number =>
    getF64(draft + JOINT_DEF.pointA + offset) - getF64(draft + JOINT_DEF.pointB + offset);
  const [x, y, z] = [along(0), along(8), along(16)];
  // Unlike Math.hypot, this gives the same bits everywhere.
  return Math.sqrt(x * x + y * y + z * z);
}

export const DISTANCE = new JointKind<DistanceOptions>({
  name: 'distance',
  axes: [AXIS.distance],
  advice: 'it has only "distance"',
  fields: {
    ...MAIN_FIELDS,
    length: writeOnly(floatField(MAIN + AXIS_DEF.rest, 0, LIMITS.maxSize)),
    frequency: frequencyField(MAIN + AXIS_DEF.spring),
    damping: ratioField(MAIN + AXIS_DEF.spring),
  },
  start(draft, { min, max, spring, frequency, motor }) {
    const length = presentLength(draft);
    setF32(draft + MAIN + AXIS_DEF.rest, length);
    if ((min ?? max ?? spring ?? frequency ?? motor ?? null) === null) setLimits(draft + MAIN, length, length);
  },
  finish(draft, options) {
    const def = draft + MAIN;
    refuseTogether(options, 'spring', 'frequency', 'damping');
    refuseTogether(options, 'length', 'rest');
    if (options.length !== undefined && springMode(def + AXIS_DEF.spring) === SPRING_MODE.none) {
      refuseTogether(options, 'length', 'min', 'max', 'motor');
      setLimits(def, getF32(def + AXIS_DEF.rest), getF32(def + AXIS_DEF.rest));
    }
    checkLimits(def, 'min', 'max');
  },
});

export const WHEEL = new JointKind<WheelOptions>({
  name: 'wheel',
  axes: [AXIS.spin, AXIS.y, AXIS.steer],
  advice: 'it has "suspension", "steering" and "spin"',
  fields: { spin: onAxis(0, settingField), suspension: onAxis(1, settingField), steering: onAxis(2, settingField) },
  start(draft, { steering }) {
    setSpring(draft + axisOffset(1) + AXIS_DEF.spring, SPRING_MODE.frequency, 2, 0.7);
    if (steering === undefined) setLimits(draft + axisOffset(2), 0, 0);
  },
});

const SIX_DOF_AXES = Object.entries(AXIS).filter(([, axis]) => axis <= AXIS.angle);

export const SIX_DOF = new JointKind<SixDofOptions>({
  name: 'sixDof',
  axes: SIX_DOF_AXES.map(([, axis]) => axis),
  advice: 'choose one from "x" to "angle" with axis(name)',
  measure: AXIS.distance,
  fields: Object.fromEntries<Field>(
    SIX_DOF_AXES.map(([key], place) => [key, onAxis(place, settingField)]),
  ) as Fields<SixDofOptions>,
});
