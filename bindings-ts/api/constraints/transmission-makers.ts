// The engine makes a transmission with its default options. The caller's are checked before that, and set after it.

import { checkNumber, invalid } from '../arguments/check.js';
import { positionField } from '../arguments/fields.js';
import { countTriples } from '../arguments/staging.js';
import { writePosition } from '../arguments/vectors.js';
import { PhysicsError } from '../base/error.js';
import type { Vector } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import { getF32, getU32, RETURNED, setF32, wasm, withBlock } from '../module/heap.js';
import { AXIS_DEF, JOINT_DEF, JOINT_KIND, JOINT_STATE, LIMITS } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import type { WorldHandle } from '../world/world-handle.js';
import { freeAxis, setLimits } from './axis-fields.js';
import type { Constraint } from './constraint.js';
import type { ConstraintAxis } from './constraint-axis.js';
import { findAxis } from './constraint-batch.js';
import type { ConstraintOptions } from './constraint-options.js';
import { axisOffset } from './joint-fields.js';
import type { JointKind } from './joint-kind.js';
import { bodyIds } from './joint-makers.js';
import { GEAR, PATH, PULLEY } from './transmission-kinds.js';
import type { GearOptions, PathOptions, PulleyOptions } from './transmission-options.js';

const POSITION_BYTES = 24;

/** An end that the caller left out is the engine's, as far as the other end allows. */
function keepOwnLimits(world: Pointer, id: number, def: Pointer, given: { min?: unknown; max?: unknown }): void {
  wasm.cn_joint_axis(world, id, getU32(def + AXIS_DEF.axis), RETURNED);
  const [min, max] = [getF32(def + AXIS_DEF.min), getF32(def + AXIS_DEF.max)];
  setLimits(
    def,
    given.min === undefined ? Math.min(getF32(RETURNED + AXIS_DEF.min), max) : min,
    given.max === undefined ? Math.max(getF32(RETURNED + AXIS_DEF.max), min) : max,
  );
}

/** The engine leaves one end of a gear open if it winds a rope. */
function keepOpenEnd(world: Pointer, id: number, def: Pointer): void {
  wasm.cn_joint_axis(world, id, getU32(def + AXIS_DEF.axis), RETURNED);
  for (const end of [AXIS_DEF.min, AXIS_DEF.max])
    if (getF32(RETURNED + end) !== 0) setF32(def + end, getF32(RETURNED + end));
}

interface Making {
  readonly kind: JointKind<unknown>;
  /** The id of a body from which the draft takes its defaults. */
  readonly body: number;
  /** The bytes that `create` needs. */
  readonly room: number;
  /** Gives the draft other defaults. */
  start?(draft: Pointer): void;
  /** Calls the engine, which writes the id to RETURNED. */
  create(world: Pointer, draft: Pointer, room: Pointer): number;
}

function make(owner: WorldHandle, { kind, body, room, start, create }: Making, options: ConstraintOptions): Constraint {
  const call = kind.name;
  const end = 8 * Math.ceil(axisOffset(kind.axes.length) / 8);
  return withBlock(call, end + room, (draft) => {
    succeed(call, wasm.cn_joint_defaults(owner.pointer(), JOINT_KIND.ball, body, 0, draft));
    for (const [place, axis] of kind.axes.entries()) freeAxis(draft + axisOffset(place), axis);
    start?.(draft);
    kind.writeNew(draft, options);
    const { userData, min, max } = options as PathOptions;

    succeed(call, create(owner.pointer(), draft, draft + end));
    const [world, id] = [owner.pointer(), getU32(RETURNED)];
    wasm.cn_joint_state(world, id, RETURNED);
    const a = owner.bodies.named(getU32(RETURNED + JOINT_STATE.a)).body;
    const constraint = owner.joints.add(id, kind, a, owner.bodies.find(getU32(RETURNED + JOINT_STATE.b))?.body ?? null);
    constraint.userData = userData;
    if (kind === GEAR) keepOpenEnd(world, id, draft + axisOffset(0));
    else keepOwnLimits(world, id, draft + axisOffset(0), { min, max });
    succeed(call, wasm.cn_joint_set_options(world, id, draft + JOINT_DEF.options));
    // No option sets the axes of a pulley's parts.
    for (const place of kind === PULLEY ? [0] : kind.axes.keys())
      succeed(call, wasm.cn_joint_set_axis(world, id, draft + axisOffset(place)));
    return constraint;
  });
}

function gearedAxis(owner: WorldHandle, name: string, value: unknown): { id: number; axis: number; body: number } {
  const item = findAxis(value);
  if (item === undefined) throw invalid(`gear: ${name}`, 'a Constraint, or an axis of one', value);
  const { handle, driven } = item;
  if (handle.owner !== owner) throw new PhysicsError('WRONG_WORLD', `gear: ${name} belongs to another world`);
  handle.world();
  if (driven === undefined) {
    throw new PhysicsError(
      'WRONG_CONSTRAINT',
      `gear: ${name} is a ${handle.kind.name} constraint, which has no main axis; choose one with axis(name)`,
    );
  }
  return { id: handle.id, axis: driven, body: handle.constraint.a.id };
}

export function makeGear(
  owner: WorldHandle,
  first: Constraint | ConstraintAxis,
  second: Constraint | ConstraintAxis,
  ratio: number,
  options: GearOptions,
): Constraint {
  const [one, other] = [gearedAxis(owner, 'first', first), gearedAxis(owner, 'second', second)];
  checkNumber('gear: ratio', ratio, -LIMITS.maxRatio, LIMITS.maxRatio);
  const create = (world: Pointer): number =>
    wasm.cn_gear_create(world, one.id, one.axis, other.id, other.axis, ratio, RETURNED);
  return make(owner, { kind: GEAR, body: one.body, room: 0, create }, options);
}

export function makePulley(
  owner: WorldHandle,
  a: Body,
  b: Body | null,
  points: Readonly<Record<'pointA' | 'pointB' | 'overA' | 'overB', Vector>>,
  options: PulleyOptions,
): Constraint {
  const [first, second] = bodyIds(owner, 'pulley', a, b);
  function create(world: Pointer, _: Pointer, room: Pointer): number {
    for (const [i, [name, point]] of Object.entries(points).entries())
      positionField(i * POSITION_BYTES)(room, point, `pulley: ${name}`);
    return wasm.cn_pulley_create(world, first, second, room, options.ratio ?? 1, RETURNED);
  }
  return make(owner, { kind: PULLEY, body: first, room: 4 * POSITION_BYTES, create }, options);
}

export function makePath(
  owner: WorldHandle,
  a: Body,
  b: Body | null,
  points: ArrayLike<number>,
  options: PathOptions,
): Constraint {
  const [first, second] = bodyIds(owner, 'path', a, b);
  const count = countTriples('path: points', points, 2, LIMITS.maxPathPoints, 'points');
  function start(draft: Pointer): void {
    const gravity = owner.world.get().gravity as readonly number[];
    const down = gravity.some((part) => part !== 0) ? gravity : [0, -1, 0];
    for (const [i, part] of down.entries()) setF32(draft + JOINT_DEF.axis + 4 * i, -part);
  }
  function create(world: Pointer, draft: Pointer, room: Pointer): number {
    for (let i = 0; i < count; i++)
      writePosition(
        room + i * POSITION_BYTES,
        `path: point ${i}: `,
        points[3 * i],
        points[3 * i + 1],
        points[3 * i + 2],
      );
    const closed = options.closed ? 1 : 0;
    const [point, up] = [draft + JOINT_DEF.pointA, draft + JOINT_DEF.axis];
    return wasm.cn_path_create(world, first, second, point, room, count, closed, up, RETURNED);
  }
  return make(owner, { kind: PATH, body: first, room: count * POSITION_BYTES, start, create }, options);
}
