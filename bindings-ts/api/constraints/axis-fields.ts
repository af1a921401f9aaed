// How AxisOptions become a cn_AxisDef.

import { invalid, isRecord } from '../arguments/check.js';
import { axisDefFields } from '../arguments/fields.generated.js';
import { type Field, readable, readOptions, tableOf, writeRecord } from '../arguments/fields.js';
import { PhysicsError } from '../base/error.js';
import { floats, getU32, setF32, setU32, words } from '../module/heap.js';
import { AXIS, AXIS_DEF, SPRING_MODE } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { AxisOptions, MotorOptions } from './axis-options.js';
import { setSpring, springField, springMode } from './spring-fields.js';

export const MOTOR_FREQUENCY = 2;

const { axis: _, target, targetSpeed, maxForce, ...OWN } = axisDefFields(0);

export function setLimits(def: Pointer, min: number, max: number): void {
  setF32(def + AXIS_DEF.min, min);
  setF32(def + AXIS_DEF.max, max);
}

export function freeAxis(def: Pointer, axis: number = getU32(def + AXIS_DEF.axis)): void {
  words(def + AXIS_DEF.size).fill(0, def >>> 2, (def + AXIS_DEF.size) >>> 2);
  setU32(def + AXIS_DEF.axis, axis);
  setLimits(def, -Infinity, Infinity);
}

export function clearMotor(def: Pointer): void {
  words(def + AXIS_DEF.size).fill(0, (def + AXIS_DEF.motor) >>> 2, ((def + AXIS_DEF.maxForce) >>> 2) + 1);
}

/** Checks the two limits together, once both are written. `minName` and `maxName` are what an error calls them. */
export function checkLimits(def: Pointer, minName: string, maxName: string): void {
  const axis = getU32(def + AXIS_DEF.axis);
  // Read in place: a getter would box what it returns wherever it is not inlined.
  const memory = floats(def + AXIS_DEF.size);
  const min = memory[(def + AXIS_DEF.min) >>> 2] as number;
  const max = memory[(def + AXIS_DEF.max) >>> 2] as number;
  if (axis >= AXIS.radiusX && axis <= AXIS.angle && max < 0) {
    throw new PhysicsError('INVALID_ARGUMENT', `${maxName} must be at least 0, as this axis is never negative`);
  }
  if (min > max)
    throw invalid(minName, `at most the upper limit, ${Number(max.toPrecision(7))}`, Number(min.toPrecision(7)));
}

export const MOTOR_FIELDS = { target, speed: targetSpeed, maxForce, spring: springField(AXIS_DEF.motor) };

const MOTOR_FIELDS_BY_KEY = tableOf<MotorOptions>()(MOTOR_FIELDS);

const writeMotor: Field = (def, motor, name) => {
  clearMotor(def);
  if (motor === null) return;
  writeRecord(name, def, MOTOR_FIELDS_BY_KEY, motor, 'null or an object');
  if (springMode(def + AXIS_DEF.motor) !== SPRING_MODE.none) return;
  if ((motor as MotorOptions).target === undefined) setSpring(def + AXIS_DEF.motor, SPRING_MODE.rigid);
  else setSpring(def + AXIS_DEF.motor, SPRING_MODE.frequency, MOTOR_FREQUENCY, 1);
};

function readMotor(def: Pointer): MotorOptions | null {
  const mode = springMode(def + AXIS_DEF.motor);
  if (mode === SPRING_MODE.none) return null;
  const motor = readOptions<MotorOptions>(def, MOTOR_FIELDS_BY_KEY);
  // A target would ask for a spring.
  if (mode === SPRING_MODE.rigid) delete motor.target;
  return motor;
}

export const AXIS_FIELDS = {
  ...OWN,
  limitSpring: springField(AXIS_DEF.limitSpring, [null, SPRING_MODE.none]),
  spring: springField(AXIS_DEF.spring, [null, SPRING_MODE.none]),
  motor: readable(writeMotor, readMotor),
};

const AXIS_FIELDS_BY_KEY = tableOf<AxisOptions>()(AXIS_FIELDS);

const writeSetting: Field = (def, setting, name) => {
  if (setting === 'free' || setting === 'locked') {
    freeAxis(def);
    if (setting === 'locked') setLimits(def, 0, 0);
  } else if (isRecord(setting)) {
    writeRecord(name, def, AXIS_FIELDS_BY_KEY, setting);
    checkLimits(def, `${name}.min`, `${name}.max`);
  } else {
    throw invalid(name, '"free", "locked" or an object of axis options', setting);
  }
};

/** Takes an AxisSetting. */
export const settingField: Field = readable(writeSetting, (def) => readOptions(def, AXIS_FIELDS_BY_KEY));
