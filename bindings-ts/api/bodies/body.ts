import { checkNumber, checkOutput, checkXyz } from '../arguments/check.js';
import { stagePosition, stageRotation } from '../arguments/vectors.js';
import type { Motion } from '../base/enums.js';
import { PhysicsError } from '../base/error.js';
import type { Bounds, Output, Quaternion, Vector } from '../base/types.js';
import type { Constraint } from '../constraints/constraint.js';
import type { TouchingContact } from '../contacts/contact.js';
import { readTouching } from '../contacts/touching.js';
import { floats, getBounds, getHash, RETURNED, wasm } from '../module/heap.js';
import { BODY_STATE, LIMITS } from '../module/layout.generated.js';
import { succeed } from '../module/result.js';
import type { Deformable } from '../parts/deformable.js';
import { castAtBody } from '../queries/queries.js';
import { PlacedShape, stagePath } from '../queries/query-arguments.js';
import type { Hit, QueryFilter } from '../queries/query-types.js';
import { BodyRayFan, type RayFan } from '../queries/ray-fan.js';
import type { Shape } from '../shapes/shape.js';
import type { ThingStateOptions } from '../state/thing-options.js';
import type { World } from '../world/world.js';
import { changeBody, changeOption, commitOptions, draftOptions, readBody } from './body-changes.js';
import { BODY_FIELDS } from './body-fields.js';
import type { BodyHandle } from './body-handle.js';
import type { BodyOptions } from './body-options.js';
import { fractureBody } from './fracture.js';
import type { FractureOptions } from './fracture-options.js';
import { readContactForce, readPose } from './poses.js';

const { maxRate, maxLoad } = LIMITS;

// Where each vector starts in a state, counted in its own kind of number.
const POSITION = BODY_STATE.position / 8;
const ROTATION = BODY_STATE.rotation / 4;
const VELOCITY = BODY_STATE.velocity / 4;
const SPIN = BODY_STATE.angularVelocity / 4;

const PERMIT: unique symbol = Symbol();

/** @internal */
export let wrapBody: (handle: BodyHandle) => Body;

/** @internal The engine goes by the handle's id, since nothing stops a script from assigning `body.id`. */
export let findBodyHandle: (body: unknown) => BodyHandle | undefined;

/**
 * A rigid body, made by `world.body`. Its fields are always current, and its vectors are in world axes. Once it or its
 * world is destroyed, fields keep their last values and methods throw.
 */
export class Body {
  /** 1 for a world's first body, 2 for its second, and so on. Only a restore can make an id come again. */
  readonly id: number;

  /** Your own value, which the engine never looks at. */
  userData: unknown;

  readonly #handle: BodyHandle;

  static {
    wrapBody = (handle) => new Body(PERMIT, handle);
    findBodyHandle = (body) =>
      typeof body === 'object' && body !== null && #handle in body ? body.#handle : undefined;
  }

  private constructor(permit: typeof PERMIT, handle: BodyHandle) {
    if (permit !== PERMIT) throw new PhysicsError('INVALID_ARGUMENT', 'make a Body with world.body, not new');
    this.id = handle.id;
    this.#handle = handle;
  }

  /** The x of the shape's origin, which need not be the centre of mass. */
  get x(): number {
    return this.#handle.double(POSITION);
  }

  /** The y of the shape's origin, which need not be the centre of mass. */
  get y(): number {
    return this.#handle.double(POSITION + 1);
  }

  /** The z of the shape's origin, which need not be the centre of mass. */
  get z(): number {
    return this.#handle.double(POSITION + 2);
  }

  /** The x of the rotation, a unit quaternion. */
  get qx(): number {
    return this.#handle.float(ROTATION);
  }

  /** The y of the rotation, a unit quaternion. */
  get qy(): number {
    return this.#handle.float(ROTATION + 1);
  }

  /** The z of the rotation, a unit quaternion. */
  get qz(): number {
    return this.#handle.float(ROTATION + 2);
  }

  /** The w of the rotation, a unit quaternion. */
  get qw(): number {
    return this.#handle.float(ROTATION + 3);
  }

  /** The velocity of the centre of mass along x. */
  get vx(): number {
    return this.#handle.float(VELOCITY);
  }

  /** The velocity of the centre of mass along y. */
  get vy(): number {
    return this.#handle.float(VELOCITY + 1);
  }

  /** The velocity of the centre of mass along z. */
  get vz(): number {
    return this.#handle.float(VELOCITY + 2);
  }

  /** The angular velocity about x, in radians a second. */
  get wx(): number {
    return this.#handle.float(SPIN);
  }

  /** The angular velocity about y, in radians a second. */
  get wy(): number {
    return this.#handle.float(SPIN + 1);
  }

  /** The angular velocity about z, in radians a second. */
  get wz(): number {
    return this.#handle.float(SPIN + 2);
  }

  /** Your own number, any finite one. Assigning it wakes nothing. */
  get tag(): number {
    return this.#handle.tag();
  }

  set tag(tag: number) {
    changeOption('tag', this.#handle, BODY_FIELDS.tag, tag);
  }

  /** The world that made it. */
  get world(): World {
    return this.#handle.owner.world;
  }

  /** The rope, cloth or soft body that it stands for. It is null for a rigid body, and for that of a liquid or grains. */
  get deformable(): Deformable | null {
    for (const { kind, part } of this.#handle.owner.parts.hostedBy(this.id)) {
      if (kind === 'rope' || kind === 'cloth' || kind === 'softBody') return part as Deformable;
    }
    return null;
  }

  /** Its shape, which can be read while the body lives even if it was released. */
  get shape(): Shape {
    return this.#handle.shape;
  }

  /** Whether it is static, kinematic or dynamic. */
  get motion(): Motion {
    return this.#handle.motion();
  }

  /** Whether steps move it. False when it is asleep, static or disabled. */
  get awake(): boolean {
    return this.#handle.awake();
  }

  /** False while it is taken out of the simulation. */
  get enabled(): boolean {
    return this.#handle.enabled();
  }

  /** Its live constraints, oldest first. */
  get constraints(): readonly Constraint[] {
    return this.#handle.owner.joints.of(this.#handle).map((joint) => joint.constraint);
  }

  /** True once it or its world has been destroyed. */
  get destroyed(): boolean {
    return this.#handle.destroyed;
  }

  /** Teleports it, keeping its rotation and velocities. This wakes it and what it touched. */
  setPosition(x: number, y: number, z: number): void {
    const handle = this.#handle;
    const position = stagePosition('setPosition: ', x, y, z);
    succeed('setPosition', wasm.cn_body_set_transform(handle.world(), handle.id, position, 0));
    handle.owner.watchers.placed(handle.id);
  }

  /** Turns it at once about the shape's origin. This wakes it and what it touched. */
  setRotation(qx: number, qy: number, qz: number, qw: number): void {
    const handle = this.#handle;
    const rotation = stageRotation('setRotation: q', qx, qy, qz, qw);
    succeed('setRotation', wasm.cn_body_set_transform(handle.world(), handle.id, 0, rotation));
    handle.owner.watchers.placed(handle.id);
  }

  /** `setPosition` and `setRotation` in one. */
  setTransform(x: number, y: number, z: number, qx: number, qy: number, qz: number, qw: number): void {
    const handle = this.#handle;
    const position = stagePosition('setTransform: ', x, y, z);
    const rotation = stageRotation('setTransform: q', qx, qy, qz, qw);
    succeed('setTransform', wasm.cn_body_set_transform(handle.world(), handle.id, position, rotation));
    handle.owner.watchers.placed(handle.id);
  }

  /** Sets the velocity of the centre of mass, and wakes the body unless it is zero. A static body ignores it. */
  setVelocity(x: number, y: number, z: number): void {
    const handle = this.#handle;
    checkXyz('setVelocity: ', x, y, z, maxRate);
    succeed('setVelocity', wasm.cn_body_set_velocity(handle.world(), handle.id, x, y, z));
  }

  /** Sets the angular velocity, and wakes the body unless it is zero. A static body ignores it. */
  setAngularVelocity(x: number, y: number, z: number): void {
    const handle = this.#handle;
    checkXyz('setAngularVelocity: ', x, y, z, maxRate);
    succeed('setAngularVelocity', wasm.cn_body_set_angular_velocity(handle.world(), handle.id, x, y, z));
  }

  /**
   * Sets the velocities that take a kinematic body to a pose in `dt` seconds, carrying and pushing what it meets. They
   * persist, so it goes on past the pose unless it is told otherwise. A static body throws.
   */
  moveTo(x: number, y: number, z: number, qx: number, qy: number, qz: number, qw: number, dt: number): void {
    const handle = this.#handle;
    const position = stagePosition('moveTo: ', x, y, z);
    const rotation = stageRotation('moveTo: q', qx, qy, qz, qw);
    checkNumber('moveTo: dt', dt, LIMITS.minTimeStep, LIMITS.maxTimeStep);
    const result = wasm.cn_body_move_to(handle.world(), handle.id, position, rotation, dt);
    succeed('moveTo', result);
  }

  /** Changes the momentum of a dynamic body at once, through its centre of mass. */
  applyImpulse(x: number, y: number, z: number): void {
    const handle = this.#handle;
    checkXyz('applyImpulse: ', x, y, z, maxLoad);
    succeed('applyImpulse', wasm.cn_body_apply_impulse(handle.world(), handle.id, x, y, z, 0));
  }

  /** Changes the momentum of a dynamic body at once, through the point `px, py, pz` of the world. */
  applyImpulseAt(x: number, y: number, z: number, px: number, py: number, pz: number): void {
    const handle = this.#handle;
    checkXyz('applyImpulseAt: ', x, y, z, maxLoad);
    const point = stagePosition('applyImpulseAt: p', px, py, pz);
    succeed('applyImpulseAt', wasm.cn_body_apply_impulse(handle.world(), handle.id, x, y, z, point));
  }

  /** Changes the angular momentum of a dynamic body at once. */
  applyAngularImpulse(x: number, y: number, z: number): void {
    const handle = this.#handle;
    checkXyz('applyAngularImpulse: ', x, y, z, maxLoad);
    succeed('applyAngularImpulse', wasm.cn_body_apply_angular_impulse(handle.world(), handle.id, x, y, z));
  }

  /** Pushes a dynamic body through its centre of mass, for the whole of the next `step` call. Forces add up. */
  applyForce(x: number, y: number, z: number): void {
    const handle = this.#handle;
    checkXyz('applyForce: ', x, y, z, maxLoad);
    succeed('applyForce', wasm.cn_body_apply_force(handle.world(), handle.id, x, y, z, 0));
  }

  /** Pushes a dynamic body through the point `px, py, pz` of the world, for the whole of the next `step` call. */
  applyForceAt(x: number, y: number, z: number, px: number, py: number, pz: number): void {
    const handle = this.#handle;
    checkXyz('applyForceAt: ', x, y, z, maxLoad);
    const point = stagePosition('applyForceAt: p', px, py, pz);
    succeed('applyForceAt', wasm.cn_body_apply_force(handle.world(), handle.id, x, y, z, point));
  }

  /** Twists a dynamic body for the whole of the next `step` call. Torques add up. */
  applyTorque(x: number, y: number, z: number): void {
    const handle = this.#handle;
    checkXyz('applyTorque: ', x, y, z, maxLoad);
    succeed('applyTorque', wasm.cn_body_apply_torque(handle.world(), handle.id, x, y, z));
  }

  /** Changes its friction and restitution, for the contacts that it has now too. */
  setMaterial(friction: number, restitution: number): void {
    const def = draftOptions(this.#handle);
    BODY_FIELDS.friction(def, friction, 'setMaterial: friction');
    BODY_FIELDS.restitution(def, restitution, 'setMaterial: restitution');
    commitOptions('setMaterial', this.#handle, def);
  }

  /** Moves it to a collision layer, from 0 to 31. */
  setLayer(layer: number): void {
    changeOption('setLayer: layer', this.#handle, BODY_FIELDS.layer, layer);
  }

  /** Makes it static, kinematic or dynamic. */
  setMotion(motion: Motion): void {
    changeOption('setMotion: motion', this.#handle, BODY_FIELDS.motion, motion);
  }

  /** Scales gravity for this body. */
  setGravityFactor(factor: number): void {
    changeOption('setGravityFactor: factor', this.#handle, BODY_FIELDS.gravityFactor, factor);
  }

  /** Takes it out of the simulation, or puts it back. Meanwhile it keeps its state, and neither moves nor collides. */
  setEnabled(on: boolean): void {
    changeOption('setEnabled: on', this.#handle, BODY_FIELDS.enabled, on);
  }

  /**
   * Gives it another shape, and the mass that follows. Its origin stays put. This wakes it and what it touched. If it is
   * not dynamic and the shape is an edit of its own, only what is near the change wakes, and what that buries is lifted.
   */
  setShape(shape: Shape): void {
    this.#handle.setShape(shape);
  }

  /**
   * Replaces it by its pieces, and gives them: dynamic bodies with its options, and between them its mass and momentum.
   * With `radius`, it lives on as what does not come loose. Its shape must be convex, or a compound of those.
   */
  fracture(options: FractureOptions = {}): Body[] {
    return fractureBody(this.#handle, options);
  }

  /** A new object of all its options, with its present pose and velocities. Giving that to `set` changes nothing. */
  get(): BodyOptions {
    return readBody(this.#handle);
  }

  /** Changes the options that are given, pose and velocities included, and keeps the rest. One bad value stops all. */
  set(options: BodyOptions): void {
    changeBody(this.#handle, options);
  }

  /** Wakes it, and every dynamic body that it touches or is joined to, directly or through others. */
  wake(): void {
    const handle = this.#handle;
    succeed('wake', wasm.cn_body_wake(handle.world(), handle.id));
  }

  /** Stops it and puts it to sleep, with every dynamic body that `wake` would wake. */
  sleep(): void {
    const handle = this.#handle;
    succeed('sleep', wasm.cn_body_sleep(handle.world(), handle.id));
  }

  /** Its mass, or 0 when it is static. */
  mass(): number {
    const handle = this.#handle;
    return wasm.cn_body_mass(handle.world(), handle.id);
  }

  /** The velocity that it has at a point of the world, as a new array. */
  velocityAt(x: number, y: number, z: number): [number, number, number];
  /** The velocity that it has at a point of the world, written into `out`. */
  velocityAt<Out extends Output>(x: number, y: number, z: number, out: Out): Out;
  velocityAt(x: number, y: number, z: number, out: Output = []): Output {
    const handle = this.#handle;
    checkOutput('velocityAt: out', out, 3);
    const point = stagePosition('velocityAt: ', x, y, z);
    succeed('velocityAt', wasm.cn_body_velocity_at(handle.world(), handle.id, point, RETURNED));
    const memory = floats(RETURNED + 12);
    for (let axis = 0; axis < 3; axis++) out[axis] = memory[(RETURNED >>> 2) + axis] as number;
    return out;
  }

  /**
   * Its contacts and sensor overlaps as the last step left them, whether or not it has `events`, ordered by `a`, then
   * `b`. Another body is listed more than once if they touch in places that face different ways.
   */
  touching(): TouchingContact[] {
    return readTouching(this.#handle);
  }

  /** The sum of its contacts' forces on it, with friction, in the last collision step that solved them, as a new array. */
  contactForce(): [number, number, number];
  /** The sum of its contacts' forces on it, with friction, in the last collision step that solved them, in `out`. */
  contactForce<Out extends Output>(out: Out): Out;
  contactForce(out: Output = []): Output {
    readContactForce(this.#handle, out);
    return out;
  }

  /** The box around it, in the world: tight if it is convex, perhaps loose for a turned mesh, terrain or compound. */
  bounds(): Bounds {
    const handle = this.#handle;
    succeed('bounds', wasm.cn_body_bounds(handle.world(), handle.id, RETURNED));
    return getBounds(RETURNED);
  }

  /** Where the ray from o to o + d first hits this body, or null. It may be a sensor, or disabled. */
  rayCast(ox: number, oy: number, oz: number, dx: number, dy: number, dz: number): Hit | null {
    stagePath('rayCast', 'o', ox, oy, oz, dx, dy, dz);
    return castAtBody(this.#handle, 'rayCast', null);
  }

  /** Where a shape that moves by d first hits this body, or null. It may be a sensor, or disabled. */
  shapeCast(shape: Shape, position: Vector, rotation: Quaternion, dx: number, dy: number, dz: number): Hit | null {
    const placed = new PlacedShape('shapeCast', shape, position, rotation);
    placed.stagePath(dx, dy, dz);
    return castAtBody(this.#handle, 'shapeCast', placed);
  }

  /** Rays that ride on it and pass through it, as a range finder's do. `rays` has a local ox, oy, oz, dx, dy, dz for each. */
  rayFan(rays: ArrayLike<number>, filter?: QueryFilter): RayFan {
    return new BodyRayFan(this.#handle, rays, filter);
  }

  /**
   * All that its motion depends on, with its options, contacts and constraints. `into` is reused, with no garbage, if it
   * is large enough, and the result may then have spare room at its end. Always keep the result.
   */
  saveState(into?: Uint8Array, options?: ThingStateOptions): Uint8Array {
    return this.#handle.owner.things.save(this.#handle, false, into, options);
  }

  /** Takes the state of a like body, of any world. Its shape, tag, `userData` and options for events stay as they are. */
  restoreState(state: Uint8Array | ArrayBuffer): void {
    this.#handle.owner.things.restore(this.#handle, false, state);
  }

  /** 16 hex digits over its pose and velocities. */
  hash(): string {
    const handle = this.#handle;
    succeed('hash', wasm.cn_body_hash(handle.world(), handle.id, RETURNED));
    return getHash(RETURNED);
  }

  /**
   * Writes x, y, z, qx, qy, qz, qw into `out`, and returns it. `alpha` blends from the pose before the last step, at 0,
   * to the present one, at 1. A teleport is not blended.
   */
  readPose<Out extends Output>(out: Out, alpha = 1): Out {
    readPose(this.#handle, out, alpha);
    return out;
  }

  /** For zinc programs. Fields are always current, so there is nothing to fetch. */
  refresh(): void {
    this.#handle.world();
  }

  /** Removes it and its constraints, and wakes what it touched. Its Removed events come with the next step. */
  destroy(): void {
    this.#handle.owner.destroyBody(this.#handle);
  }
}
