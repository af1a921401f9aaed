// How AxisOptions become a cn_AxisDef.

import { checkNumber, invalid, isRecord } from '../arguments/check.js';
import { type Field, type Fields, floatField, writeRecord } from '../arguments/fields.js';
import { PhysicsError } from '../base/error.js';
import { floats, getU32, setF32, setU32, words } from '../module/heap.js';
import { AXIS, AXIS_DEF, LIMITS, SPRING_MODE } from '../module/layout.js';
import type { Pointer } from '../module/native.js';
import type { AxisOptions, MotorOptions } from './axis-options.js';
import { setSpring, springField, springMode } from './spring-fields.js';

const { maxSize, maxRate, maxLoad } = LIMITS;

export const MOTOR_FREQUENCY = 2;

/** A force for which zero means no bound, so a tiny one must not be rounded into that. */
export function boundField(offset: number): Field {
  return (struct, value, name) => {
    const bound = checkNumber(name, value, 0, maxLoad);
    const at = struct + offset;
    floats(at + 4)[at >>> 2] = bound === 0 ? 0 : Math.max(bound, 1 / maxLoad);
  };
}

function limitField(offset: number, open: number): Field {
  const expected = `${open} or a number from -1e9 to 1e9`;
  return (def, value, name) => {
    if (typeof value !== 'number' || !(value === open || Math.abs(value) <= maxSize)) {
      throw invalid(name, expected, value);
    }
    setF32(def + offset, value);
  };
}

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
  words(def + AXIS_DEF.size).fill(0, (def + AXIS_DEF.motor) >>> 2, (def + AXIS_DEF.size) >>> 2);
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

export const MOTOR_FIELDS: Fields<MotorOptions> = {
  target: floatField(AXIS_DEF.target, -maxSize, maxSize),
  speed: floatField(AXIS_DEF.targetSpeed, -maxRate, maxRate),
  maxForce: boundField(AXIS_DEF.maxForce),
  spring: springField(AXIS_DEF.motor),
};

const MOTOR_FIELDS_BY_KEY: ReadonlyMap<string, Field> = new Map(Object.entries(MOTOR_FIELDS));

const motorField: Field = (def, motor, name) => {
  clearMotor(def);
  if (motor === null) return;
  writeRecord(name, def, MOTOR_FIELDS_BY_KEY, motor);
  if (springMode(def + AXIS_DEF.motor) !== SPRING_MODE.none) return;
  if ((motor as MotorOptions).target === undefined) setSpring(def + AXIS_DEF.motor, SPRING_MODE.rigid);
  else setSpring(def + AXIS_DEF.motor, SPRING_MODE.frequency, MOTOR_FREQUENCY, 1);
};

export const AXIS_FIELDS: Fields<AxisOptions> = {
  min: limitField(AXIS_DEF.min, -Infinity),
  max: limitField(AXIS_DEF.max, Infinity),
  limitSpring: springField(AXIS_DEF.limitSpring, [null, SPRING_MODE.none]),
  friction: floatField(AXIS_DEF.friction, 0, maxLoad),
  spring: springField(AXIS_DEF.spring, [null, SPRING_MODE.none]),
  rest: floatField(AXIS_DEF.rest, -maxSize, maxSize),
  motor: motorField,
};

const AXIS_FIELDS_BY_KEY: ReadonlyMap<string, Field> = new Map(Object.entries(AXIS_FIELDS));

/** Takes an AxisSetting. */
export const settingField: Field = (def, setting, name) => {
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
