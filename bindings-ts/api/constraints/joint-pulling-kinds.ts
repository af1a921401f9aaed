// The kinds of constraint that act on all of position, or all of rotation, as one.

import { directionField, type Field, positionField } from '../arguments/fields.js';
import { PhysicsError } from '../base/error.js';
import { setU8 } from '../module/heap.js';
import { AXIS, JOINT_DEF, PULL, SPRING_MODE } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { AXIS_FIELDS, checkLimits } from './axis-fields.js';
import type { BallOptions, DriveOptions, FixedOptions } from './constraint-options.js';
import {
  ANGULAR,
  ANGULAR_FIELDS,
  ANGULAR_FRICTION,
  axisOffset,
  LINEAR,
  LINEAR_FIELDS,
  onAxis,
  onPulls,
  refuseTogether,
  UPRIGHT,
} from './joint-fields.js';
import { JointKind } from './joint-kind.js';
import { frequencyField, ratioField, setSpring, springField } from './spring-fields.js';

const PULL_FREQUENCY = 5;

const axisField = directionField(JOINT_DEF.axis);

function flexField(offset: number): Field {
  return springField(offset, ['locked', SPRING_MODE.none]);
}

function pullField(offset: number): Field {
  return springField(offset, ['velocity', SPRING_MODE.rigid], ['free', SPRING_MODE.none]);
}

function startPull(pull: Pointer, targetPose: unknown, targetVelocity: unknown): void {
  if (targetPose === undefined && targetVelocity !== undefined) setSpring(pull + PULL.spring, SPRING_MODE.rigid);
  else setSpring(pull + PULL.spring, SPRING_MODE.frequency, PULL_FREQUENCY, 1);
}

export const FIXED = new JointKind<FixedOptions>({
  name: 'fixed',
  advice: 'use a sixDof for limits and motors',
  axes: [],
  measure: AXIS.distance,
  placing: ['point'],
  fields: {
    point: positionField(JOINT_DEF.pointA),
    spring: onPulls(flexField),
    frequency: onPulls(frequencyField),
    damping: onPulls(ratioField),
    linear: flexField(LINEAR + PULL.spring),
    angular: flexField(ANGULAR + PULL.spring),
  },
  finish: (_draft, options) => refuseTogether(options, 'spring', 'frequency', 'damping'),
});

const needsAxis: Field = (_draft, _value, name) => {
  throw new PhysicsError('INVALID_ARGUMENT', `${name} is measured from an axis, so make the ball with the axis option`);
};

const BALL_ADVICE = 'it has "swing" and "twist", if it is made with the axis option';

const BALL_FIELDS = {
  axis: axisField,
  swing: needsAxis,
  twistMin: needsAxis,
  twistMax: needsAxis,
  friction: ANGULAR_FRICTION,
  ...ANGULAR_FIELDS,
  spring: pullField(ANGULAR + PULL.spring),
} as const;

function startBall(draft: Pointer, { targetRotation, targetAngularVelocity }: BallOptions): void {
  if (targetRotation === undefined && targetAngularVelocity === undefined) return;
  startPull(draft + ANGULAR, targetRotation, targetAngularVelocity);
}

export const BALL = new JointKind<BallOptions>({
  name: 'ball',
  advice: BALL_ADVICE,
  axes: [],
  measure: AXIS.angle,
  placing: ['axis'],
  fields: BALL_FIELDS,
  start: startBall,
});

export const BALL_WITH_AXIS = new JointKind<BallOptions>({
  name: 'ball',
  advice: BALL_ADVICE,
  axes: [AXIS.angleX, AXIS.coneX],
  placing: ['axis'],
  fields: {
    ...BALL_FIELDS,
    twistMin: onAxis(0, AXIS_FIELDS.min),
    twistMax: onAxis(0, AXIS_FIELDS.max),
    swing: onAxis(1, AXIS_FIELDS.max),
  },
  start: startBall,
  finish(draft) {
    checkLimits(draft + axisOffset(0), 'twistMin', 'twistMax');
    checkLimits(draft + axisOffset(1), 'the lower limit of swing', 'swing');
  },
});

export const DRIVE = new JointKind<DriveOptions>({
  name: 'drive',
  advice: 'use its targets, or a sixDof',
  axes: [],
  measure: AXIS.distance,
  placing: ['point', 'upright'],
  fields: {
    point: positionField(JOINT_DEF.pointA),
    ...LINEAR_FIELDS,
    ...ANGULAR_FIELDS,
    spring: onPulls(pullField),
    linear: pullField(LINEAR + PULL.spring),
    angular: pullField(ANGULAR + PULL.spring),
    upright: (draft, value, name) => {
      axisField(draft, value, name);
      setU8(draft + UPRIGHT, 1);
    },
  },
  start(draft, options) {
    if (options.targetPosition !== undefined) setU8(draft + JOINT_DEF.hasTargetPosition, 1);
    startPull(draft + LINEAR, options.targetPosition, options.targetVelocity);
    startPull(draft + ANGULAR, options.targetRotation, options.targetAngularVelocity);
  },
});
