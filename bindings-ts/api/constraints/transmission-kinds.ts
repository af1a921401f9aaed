// Gears, pulleys and paths. The options that place one are only checked here, in the places of a draft that have room.

import { checkFlag, checkNumber } from '../arguments/check.js';
import { directionField, positionField, readable } from '../arguments/fields.js';
import { getDecimal, getF32 } from '../module/heap.js';
import { AXIS, AXIS_DEF, JOINT_DEF, LIMITS } from '../module/layout.generated.js';
import { checkLimits, freeAxis, setLimits } from './axis-fields.js';
import { MAIN_FIELDS } from './joint-axial-kinds.js';
import { axisOffset } from './joint-fields.js';
import { JointKind } from './joint-kind.js';
import type { GearOptions, PathOptions, PulleyOptions } from './transmission-options.js';

const MAIN = axisOffset(0);
const TURNING = axisOffset(1);

export const GEAR = new JointKind<GearOptions>({
  name: 'gear',
  axes: [AXIS.x],
  advice: 'it has only "x"',
  fields: {
    backlash: readable(
      (draft, value, name) => {
        const half = checkNumber(name, value, 0, LIMITS.maxSize) / 2;
        const [min, max] = [getF32(draft + MAIN + AXIS_DEF.min), getF32(draft + MAIN + AXIS_DEF.max)];
        // A gear that acts only one way, as on a rope, stays so.
        const oneWay = Number.isFinite(min) !== Number.isFinite(max);
        setLimits(draft + MAIN, oneWay && min === -Infinity ? min : 0 - half, oneWay && max === Infinity ? max : half);
      },
      (draft) => {
        const [min, max] = [getDecimal(draft + MAIN + AXIS_DEF.min), getDecimal(draft + MAIN + AXIS_DEF.max)];
        const half = Math.min(0 - min, max);
        // Limits that were set through its axis need not be a backlash.
        return half >= 0 && half < Infinity && (min === -max || max - min === Infinity) ? 2 * half : undefined;
      },
    ),
  },
  start: (draft) => setLimits(draft + MAIN, 0, 0),
});

export const PULLEY = new JointKind<PulleyOptions>({
  name: 'pulley',
  axes: [AXIS.distance, AXIS.x, AXIS.y],
  advice: 'it has "distance", and "x" and "y" for its two parts',
  fields: {
    ...MAIN_FIELDS,
    ratio: (_, value, name) => void checkNumber(name, value, 1 / LIMITS.maxRatio, LIMITS.maxRatio),
  },
  placing: ['ratio'],
  finish: (draft) => checkLimits(draft + MAIN, 'min', 'max'),
});

export const PATH = new JointKind<PathOptions>({
  name: 'path',
  axes: [AXIS.x, AXIS.angle],
  advice: 'it has "x" and "angle"',
  fields: {
    ...MAIN_FIELDS,
    closed: (_, value, name) => void checkFlag(name, value),
    follow: readable(
      (draft, value, name) => {
        if (checkFlag(name, value)) setLimits(draft + TURNING, 0, 0);
        else if (getF32(draft + TURNING + AXIS_DEF.max) === 0) freeAxis(draft + TURNING);
      },
      (draft) => getF32(draft + TURNING + AXIS_DEF.max) === 0,
    ),
    point: positionField(JOINT_DEF.pointA),
    up: directionField(JOINT_DEF.axis),
  },
  placing: ['closed', 'point', 'up'],
  finish: (draft) => checkLimits(draft + MAIN, 'min', 'max'),
});
