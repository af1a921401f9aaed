// How the arguments of a world's makers become a cn_JointDef.

import { directionField, type Field, nameOf, positionField, rotationField, writeRecord } from '../arguments/fields.js';
import { PhysicsError } from '../base/error.js';
import type { Body } from '../bodies/body.js';
import { getU8, getU32, RETURNED, setU32, wasm, withBlock } from '../module/heap.js';
import { JOINT_DEF, JOINT_KIND, JOINT_STATE } from '../module/layout.generated.js';
import { succeed } from '../module/result.js';
import type { WorldHandle } from '../world/world-handle.js';
import { freeAxis } from './axis-fields.js';
import type { Constraint } from './constraint.js';
import type { BallOptions, ConstraintKind, ConstraintOptions } from './constraint-options.js';
import { DISTANCE, HINGE, SIX_DOF, SLIDER, WHEEL } from './joint-axial-kinds.js';
import { axisOffset } from './joint-fields.js';
import { JointHandle } from './joint-handle.js';
import type { JointKind } from './joint-kind.js';
import { BALL, BALL_WITH_AXIS, DRIVE, FIXED } from './joint-pulling-kinds.js';
import { GEAR, PATH, PULLEY } from './transmission-kinds.js';

interface Maker {
  readonly kind: JointKind<unknown>;
  /** Its arguments between the bodies and the options. */
  readonly places: Readonly<Record<string, Field>>;
  /** For an engine's refusal that names arguments otherwise than this maker does. */
  readonly refusal?: string;
}

function frameField(position: number, rotation: number): Field {
  const fields = new Map([
    ['position', positionField(position)],
    ['rotation', rotationField(rotation)],
  ]);
  return (draft, frame, name) => writeRecord(name, draft, fields, frame);
}

const point = positionField(JOINT_DEF.pointA);
const axis = directionField(JOINT_DEF.axis);

const MAKERS: Readonly<Record<ConstraintKind, Maker>> = {
  hinge: { kind: HINGE, places: { point, axis } },
  slider: { kind: SLIDER, places: { point, axis } },
  fixed: { kind: FIXED, places: {} },
  ball: { kind: BALL, places: { point } },
  distance: {
    kind: DISTANCE,
    places: { pointA: point, pointB: positionField(JOINT_DEF.pointB) },
  },
  wheel: {
    kind: WHEEL,
    places: { point, suspensionAxis: directionField(JOINT_DEF.suspensionAxis), spinAxis: axis },
    refusal: 'suspensionAxis and spinAxis must not be parallel',
  },
  sixDof: {
    kind: SIX_DOF,
    places: {
      frameA: frameField(JOINT_DEF.pointA, JOINT_DEF.rotationA),
      frameB: frameField(JOINT_DEF.pointB, JOINT_DEF.rotationB),
    },
  },
  drive: { kind: DRIVE, places: {} },
  gear: { kind: GEAR, places: {} },
  pulley: { kind: PULLEY, places: {} },
  path: { kind: PATH, places: {} },
};

/** A handle for a joint that the engine has and no call of a maker gave it. Its bodies must have theirs. */
export function describeJoint(owner: WorldHandle, id: number): JointHandle {
  wasm.cn_joint_state(owner.pointer(), id, RETURNED);
  const { kind } = MAKERS[nameOf(getU32(RETURNED + JOINT_STATE.kind), JOINT_KIND)];
  const hasAxis = kind === BALL && getU8(RETURNED + JOINT_STATE.hasAxes) !== 0;
  const a = owner.bodies.named(getU32(RETURNED + JOINT_STATE.a)).body;
  const b = owner.bodies.find(getU32(RETURNED + JOINT_STATE.b))?.body ?? null;
  return new JointHandle(owner, id, hasAxis ? BALL_WITH_AXIS : kind, a, b);
}

/** The second is zero for the world. */
export function bodyIds(owner: WorldHandle, call: string, a: Body, b: Body | null): [number, number] {
  const first = owner.bodyId(`${call}: a`, a);
  const second = b === null ? 0 : owner.bodyId(`${call}: b`, b, 'a Body, or null for the world');
  if (a === b) throw new PhysicsError('INVALID_ARGUMENT', `${call}: a and b must be different bodies`);
  return [first, second];
}

export function makeJoint(
  owner: WorldHandle,
  call: ConstraintKind,
  a: Body,
  b: Body | null,
  options: ConstraintOptions,
  ...placeValues: unknown[]
): Constraint {
  const { kind: usual, places, refusal } = MAKERS[call];
  const kind = usual === BALL && (options as BallOptions | null)?.axis !== undefined ? BALL_WITH_AXIS : usual;
  const [first, second] = bodyIds(owner, call, a, b);

  return withBlock(call, axisOffset(kind.axes.length), (draft) => {
    succeed(call, wasm.cn_joint_defaults(owner.pointer(), JOINT_KIND[call], first, second, draft));
    setU32(draft + JOINT_DEF.axisCount, kind.axes.length);
    setU32(draft + JOINT_DEF.axes, draft + axisOffset(0));
    for (const [place, axis] of kind.axes.entries()) freeAxis(draft + axisOffset(place), axis);
    for (const [i, [name, field]] of Object.entries(places).entries()) field(draft, placeValues[i], `${call}: ${name}`);
    kind.writeNew(draft, options);
    const { userData } = options;

    succeed(call, wasm.cn_joint_create(owner.pointer(), draft, RETURNED), refusal);
    const constraint = owner.joints.add(getU32(RETURNED), kind, a, b);
    constraint.userData = userData;
    return constraint;
  });
}
