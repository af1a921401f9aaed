import { checkFlag, checkOutput } from '../arguments/check.js';
import { writePosition, writeRotation, writeVector } from '../arguments/vectors.js';
import type { Motor } from '../base/enums.js';
import { PhysicsError } from '../base/error.js';
import type { Output } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import { doubles, floats, getF64, setU8 } from '../module/heap.js';
import { JOINT_OPTIONS, JOINT_STATE, LIMITS, PULL } from '../module/layout.generated.js';
import type { World } from '../world/world.js';
import { applyEffort, changeLimits, changeMotor, changeSteering } from './axis-changes.js';
import { MOTOR_FREQUENCY } from './axis-fields.js';
import type { AxisName } from './axis-options.js';
import { type ConstraintAxis, JointAxis, measure } from './constraint-axis.js';
import type { ConstraintChanges, ConstraintKind } from './constraint-options.js';
import { changeJoint, commitJointOptions, draftTargets, readJoint } from './joint-changes.js';
import type { JointHandle } from './joint-handle.js';

const PERMIT: unique symbol = Symbol();

/** @internal */
export let wrapJoint: (handle: JointHandle, a: Body, b: Body | null) => Constraint;

/** @internal */
export let findJointHandle: (constraint: unknown) => JointHandle | undefined;

/**
 * A joint between two bodies, or a body and the world, made by `world.hinge` and its kin. Every change wakes its
 * bodies, unless it changes nothing. Once it is destroyed, fields keep their last values and methods throw.
 */
export class Constraint {
  /** 1 for a world's first constraint, 2 for its second, and so on. Only a restore can make an id come again. */
  readonly id: number;

  /** The body whose motion it measures. */
  readonly a: Body;

  /** The body that it measures against, or null for the world. */
  readonly b: Body | null;

  /** Your own value, which the engine never looks at. */
  userData: unknown;

  readonly #handle: JointHandle;
  #axes: Map<AxisName, ConstraintAxis> | null = null;

  static {
    wrapJoint = (handle, a, b) => new Constraint(PERMIT, handle, a, b);
    findJointHandle = (value) =>
      typeof value === 'object' && value !== null && #handle in value ? value.#handle : undefined;
  }

  private constructor(permit: typeof PERMIT, handle: JointHandle, a: Body, b: Body | null) {
    if (permit !== PERMIT) {
      throw new PhysicsError('INVALID_ARGUMENT', 'make a Constraint with world.hinge or another maker, not new');
    }
    this.id = handle.id;
    this.a = a;
    this.b = b;
    this.#handle = handle;
  }

  /** The name of its maker. */
  get kind(): ConstraintKind {
    return this.#handle.kind.name;
  }

  /** The world that made it. */
  get world(): World {
    return this.#handle.owner.world;
  }

  /** False while it is disabled or broken. */
  get enabled(): boolean {
    return this.#handle.enabled();
  }

  /** True from when it breaks until it is enabled again. */
  get broken(): boolean {
    return this.#handle.broken();
  }

  /** True once it, either of its bodies or its world has been destroyed. */
  get destroyed(): boolean {
    return this.#handle.destroyed;
  }

  /**
   * The value of its main axis: a hinge's angle, a slider's travel, a distance, a wheel's spin, the twist of a ball with
   * an axis, a gear's slip, a pulley's length, or the distance along a path. Any other ball gives its whole angle, and other kinds the distance between their anchors.
   */
  value(): number {
    return getF64(measure(this.#handle, this.#handle.kind.measure));
  }

  /** How fast `value()` changes. */
  speed(): number {
    return getF64(measure(this.#handle, this.#handle.kind.measure) + 8);
  }

  /** Sets the limits of its main axis. Either may be infinite, and equal ones lock it. */
  setLimits(min: number, max: number): void {
    changeLimits(this.#handle, this.#handle.kind.main, min, max);
  }

  /**
   * Sets the motor of its main axis. `target` is a speed or a value, as `mode` says, and `limit` the most force or
   * torque, where 0 is unbounded. `frequency` and `damping` are the spring of `Motor.Position`; 0 means the default.
   */
  motor(mode: Motor, target: number, limit = 0, frequency: number = MOTOR_FREQUENCY, damping = 1): void {
    changeMotor(this.#handle, this.#handle.kind.main, mode, target, limit, frequency, damping);
  }

  /**
   * A torque or force along its main axis, on both bodies, for the whole of the next `step` call. Positive raises
   * `value()`. Efforts add up, and zero does nothing.
   */
  applyEffort(value: number): void {
    applyEffort(this.#handle, this.#handle.kind.main, value);
  }

  /** One of its axes, to read or change. The same name gives the same object. */
  axis(name: AxisName): ConstraintAxis {
    this.#handle.world();
    this.#axes ??= new Map();
    if (!this.#axes.has(name)) this.#axes.set(name, new JointAxis(this.#handle, name));
    return this.#axes.get(name) as ConstraintAxis;
  }

  /** Locks a wheel's steering at an angle about its suspension axis. */
  steer(angle: number): void {
    changeSteering(this.#handle, angle);
  }

  /** Sets where a drive pulls its point of `a`, local to `b`. */
  setTargetPosition(x: number, y: number, z: number): void {
    const options = draftTargets('setTargetPosition', this.#handle, 'position');
    writePosition(options + JOINT_OPTIONS.targetPosition, 'setTargetPosition: ', x, y, z);
    commitJointOptions('setTargetPosition', this.#handle, options);
  }

  /** Sets the rotation that a drive or a ball turns `a` toward, local to `b`. */
  setTargetRotation(qx: number, qy: number, qz: number, qw: number): void {
    const options = draftTargets('setTargetRotation', this.#handle, 'rotation');
    writeRotation(options + JOINT_OPTIONS.targetRotation, 'setTargetRotation: q', qx, qy, qz, qw);
    commitJointOptions('setTargetRotation', this.#handle, options);
  }

  /** Sets the velocity that a drive gives `a` against `b`, local to `b`. */
  setTargetVelocity(x: number, y: number, z: number): void {
    const options = draftTargets('setTargetVelocity', this.#handle, 'position');
    writeVector(options + JOINT_OPTIONS.linear + PULL.velocity, 'setTargetVelocity: ', x, y, z, LIMITS.maxRate);
    commitJointOptions('setTargetVelocity', this.#handle, options);
  }

  /** Sets the angular velocity that a drive or a ball gives `a` against `b`, local to `b`. */
  setTargetAngularVelocity(x: number, y: number, z: number): void {
    const options = draftTargets('setTargetAngularVelocity', this.#handle, 'rotation');
    writeVector(options + JOINT_OPTIONS.angular + PULL.velocity, 'setTargetAngularVelocity: ', x, y, z, LIMITS.maxRate);
    commitJointOptions('setTargetAngularVelocity', this.#handle, options);
  }

  /** The mean force on `a` over the last collision step in which it was awake, as a new array. */
  force(): [number, number, number];
  /** The mean force on `a` over the last collision step in which it was awake, written into `out`. */
  force<Out extends Output>(out: Out): Out;
  force(out: Output = []): Output {
    return this.#readVector('force: out', JOINT_STATE.force, out);
  }

  /** The mean torque on `a`, about `anchorA`, over the same time as `force`, as a new array. */
  torque(): [number, number, number];
  /** The mean torque on `a`, about `anchorA`, over the same time as `force`, written into `out`. */
  torque<Out extends Output>(out: Out): Out;
  torque(out: Output = []): Output {
    return this.#readVector('torque: out', JOINT_STATE.torque, out);
  }

  /** Where its point on `a` is now, in the world, as a new array. */
  anchorA(): [number, number, number];
  /** Where its point on `a` is now, in the world, written into `out`. */
  anchorA<Out extends Output>(out: Out): Out;
  anchorA(out: Output = []): Output {
    return this.#readPoint('anchorA: out', JOINT_STATE.pointA, out);
  }

  /** Where its point on `b` is now, in the world, as a new array. */
  anchorB(): [number, number, number];
  /** Where its point on `b` is now, in the world, written into `out`. */
  anchorB<Out extends Output>(out: Out): Out;
  anchorB(out: Output = []): Output {
    return this.#readPoint('anchorB: out', JOINT_STATE.pointB, out);
  }

  /** A new object of all the options that `set` takes for its kind. Giving that to `set` changes nothing. */
  get(): ConstraintChanges {
    return readJoint(this.#handle);
  }

  /** Changes the options that are given, any of its maker's but those that place it. One bad value stops all. */
  set(options: ConstraintChanges): void {
    changeJoint(this.#handle, options);
  }

  /** Turns it off or on. While it is off its bodies collide as any do. Turning it on mends a broken one. */
  setEnabled(on: boolean): void {
    const options = this.#handle.options();
    setU8(options + JOINT_OPTIONS.enabled, checkFlag('setEnabled: on', on));
    commitJointOptions('setEnabled', this.#handle, options);
  }

  /** Removes it and wakes its bodies. Twice is harmless. */
  destroy(): void {
    this.#handle.owner.joints.destroy(this.#handle);
  }

  #readVector(name: string, offset: number, out: Output): Output {
    checkOutput(name, out, 3);
    const at = this.#handle.state() + offset;
    const memory = floats(at + 12);
    for (let axis = 0; axis < 3; axis++) out[axis] = memory[(at >>> 2) + axis] as number;
    return out;
  }

  #readPoint(name: string, offset: number, out: Output): Output {
    checkOutput(name, out, 3);
    const at = this.#handle.state() + offset;
    const memory = doubles(at + 24);
    for (let axis = 0; axis < 3; axis++) out[axis] = memory[(at >>> 3) + axis] as number;
    return out;
  }
}
