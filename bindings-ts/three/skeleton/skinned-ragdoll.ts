import { MathUtils, Matrix4, type Object3D, Quaternion, type SkinnedMesh, Vector3 } from 'three';
import type { Body, Engine, Ragdoll, World } from '../../api/index.js';
import { engineOf, Fault, isRecord, naming, renamed } from '../../scene/faults.js';
import { describe } from '../objects.js';
import { renewWorldMatrix } from '../world-matrix.js';
import { type Figure, fitFigure, HUMAN_SIZE, type Segment } from './figure.js';
import { findHumanoid, type Humanoid, PLACES } from './humanoid.js';
import { extrapolate, LimbVelocities } from './limb-velocities.js';
import type { HumanoidBone, SkinnedRagdollOptions } from './options.js';
import { POSE_LENGTH, Poser } from './poser.js';
import { Rig } from './rig.js';

const OPTIONS = ['bones', 'mass', 'jointFriction', 'friction', 'layer', 'events', 'tag', 'userData'];

/** The seconds in which a pose that the ragdoll's joints cannot take gives way to the nearest that they can. */
const HANDOVER = 0.2;

/** In seconds. A frame that seems to have had longer steps was one in which the runner dropped time. */
const LONGEST_STEP = 0.05;

const MOST_STRENGTH = 10;

/** In radians. A knee that is straighter than this is locked, and a limp figure could stand on it for ever. */
const LOCKED_KNEE = 0.02;

/** In radians a second, for the thigh and for the shin. It takes a locked knee past what its friction would hold. */
const BUCKLING_SPIN = 1;

/** In its own sizes a second. A figure that moves faster topples by itself. */
const STILL_RATE = 0.2;

const velocity = new Vector3();

/**
 * A ragdoll for a humanoid `SkinnedMesh`. It starts animated, with its bodies disabled. Call `update` in every frame,
 * after the animation and the world have advanced.
 */
export class SkinnedRagdoll {
  /** The part in the world, with a body for each bone but the hands. */
  readonly ragdoll: Ragdoll;
  /** The bones of the model that were recognised or named. */
  readonly bones: Readonly<Partial<Record<HumanoidBone, Object3D>>>;

  readonly #engine: Engine;
  readonly #figure: Figure;
  readonly #poser: Poser;
  readonly #velocities: LimbVelocities;
  /** What `getUp` moves. */
  readonly #carrier: Object3D;
  readonly #friction: number | undefined;
  readonly #meshes: readonly SkinnedMesh[];
  /** The meshes whose culling is turned off for now. */
  #unculled: SkinnedMesh[] | null = null;
  readonly #animated: Float64Array;
  readonly #physical: Float64Array;
  readonly #shown: Float64Array;
  readonly #lastAnimated: Float64Array;
  /** The world's time at the last update, in steps. */
  #lastTime = Number.NaN;
  #shownState: SkinnedRagdoll['state'] = 'animated';
  /** The seconds that the present blend takes, and those that it has left. */
  #blendTime = 0;
  #blendLeft = 0;
  /** The seconds of a blend that is to start at the next update. */
  #nextBlend: number | null = null;

  /**
   * `model` is a `SkinnedMesh`, or better the object above it that your game moves, such as `gltf.scene`. It may be in
   * any pose. Its size in the world is fixed from now on.
   */
  constructor(world: World, model: Object3D, options: SkinnedRagdollOptions = {}) {
    const call = 'new SkinnedRagdoll';
    this.#engine = engineOf(call, world);
    if (!model?.isObject3D) throw this.#refusal(`${call}: model must be an Object3D`);
    try {
      if (!isRecord(options as unknown)) throw new Fault('options must be an object');
      const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
      if (unknown) throw new Fault(`${unknown} is not one of the options ${OPTIONS.join(', ')}`);
      const rig = new Rig(model);
      const humanoid = findHumanoid(rig, options.bones);
      this.#figure = fitFigure(rig, humanoid);
      this.#poser = new Poser(rig.nodes, this.#figure);
      this.#meshes = rig.meshes;
      this.#carrier = carrierOf(model, rig);
      this.bones = Object.freeze(humanoid);
      const bones = this.#figure.segments.map(({ bone }) => bone);
      this.#animated = new Float64Array(POSE_LENGTH * bones.length);
      this.#poser.readAnimation(this.#animated);
      this.ragdoll = world.ragdoll({ ...options, bones, pose: this.#animated, enabled: false });
    } catch (error) {
      throw renamed(this.#engine, `${call}: ${describe(model)}`, error);
    }
    this.#friction = this.ragdoll.bodies[0]?.get().friction;
    this.#physical = this.#animated.slice();
    this.#lastAnimated = this.#animated.slice();
    this.#shown = this.#animated.slice();
    this.#poser.takeAnimation();
    this.#poser.blend(0, this.#shown);
    this.#velocities = new LimbVelocities(this.#figure.segments.length);
  }

  /** What moves the model. It is read from the ragdoll, so it follows a restore of the world. */
  get state(): 'animated' | 'driven' | 'limp' {
    const { ragdoll } = this;
    if (ragdoll.destroyed || !ragdoll.enabled) return 'animated';
    return ragdoll.strength > 0 ? 'driven' : 'limp';
  }

  /** True until the last change of state has faded in. */
  get blending(): boolean {
    return this.#blendLeft > 0 || this.#nextBlend !== null;
  }

  /** The body that moves a bone, such as `'head'`. A hand's is the forearm's. Null for a bone that the rig lacks. */
  bodyOf(bone: HumanoidBone): Body | null {
    if (!PLACES.includes(bone)) throw this.#refusal(`bodyOf: ${String(bone)} is not one of ${PLACES.join(', ')}`);
    const place = bone.replace('Hand', 'LowerArm');
    return this.ragdoll.bodies[this.#figure.segments.findIndex((segment) => segment.place === place)] ?? null;
  }

  /**
   * Reads the animation from the bones, and poses them as the state calls for. `dt` is the frame's seconds: pass 0 after
   * you teleport the model, so that the jump is not taken for a speed, and a driven ragdoll goes with it.
   * `alpha` is a Runner's.
   */
  update(dt: number, alpha = 1): void {
    this.#checkNumber('update: dt', dt, 3600);
    this.#checkNumber('update: alpha', alpha, 1);
    this.#pose(dt, alpha);
    if (this.state === 'driven' && dt === 0 && this.#hasLeapt()) this.#putInPose(this.#animated);
    if (this.state === 'driven') this.#aim(dt, alpha);
    this.#lastAnimated.set(this.#animated);
    this.#lastTime = this.ragdoll.destroyed ? Number.NaN : this.ragdoll.world.tick + alpha;
  }

  /** Lets it fall, from the pose that it has and with the velocity of each limb. */
  goLimp(): void {
    naming(this.#engine, 'goLimp', () => this.#becomePhysical(0));
  }

  /** Has the ragdoll follow the animation by its muscles, so that it gives way to what hits it. As `setStrength`. */
  drive(strength = 1): void {
    this.#checkNumber('drive: strength', strength, MOST_STRENGTH);
    // Muscles are sized by weight, and to swing at a clip's rate a limb takes more of that the longer it is.
    const scale = Math.max(1, this.#figure.size / (HUMAN_SIZE * (this.ragdoll.world.get().lengthUnit ?? 1)));
    naming(this.#engine, 'drive', () => this.#becomePhysical(Math.min(strength * scale, MOST_STRENGTH)));
  }

  /** Disables the ragdoll, and blends from its pose to the animation, wherever the model stands. */
  animate(seconds = 0.3): void {
    this.#checkNumber('animate: seconds', seconds, 3600);
    if (this.state === 'animated') return;
    this.ragdoll.setEnabled(false);
    this.#nextBlend = seconds;
  }

  /** Whether it lies on its back rather than its front, by which to choose a clip. `up` is as for `getUp`. */
  facesUp(up?: Vector3): boolean {
    const { hips, leftUpperLeg, rightUpperLeg, head } = this.bones as Humanoid;
    const pose = this.state === 'animated' ? this.#shown : this.ragdoll.readPose(this.#physical);
    const [base, left, right, top] = [hips, leftUpperLeg, rightUpperLeg, head].map((bone) =>
      new Vector3().fromArray(pose, POSE_LENGTH * this.#figure.segments.findIndex(({ node }) => node === bone)),
    ) as [Vector3, Vector3, Vector3, Vector3];
    const forward = left.sub(right).cross(top.sub(base));
    return forward.dot(this.#up('facesUp', up)) * hips.matrixWorld.determinant() > 0;
  }

  /**
   * As `animate`, but first moves the model to the ground where the ragdoll lies, and turns it about `up` so that the
   * animation's present pose lines up with the ragdoll. `up` is by default against gravity. Returns where in the world
   * the model's origin now is.
   */
  getUp(seconds = 0.5, up?: Vector3): Vector3 {
    this.#checkNumber('getUp: seconds', seconds, 3600);
    const upward = this.#up('getUp', up);
    if (this.state !== 'animated') {
      this.#pose(0, 1);
      this.animate(seconds);
      this.#moveCarrier(upward);
      this.#pose(0, 1);
    }
    return new Vector3().setFromMatrixPosition(renewWorldMatrix(this.#carrier));
  }

  /** Destroys the ragdoll, and gives the bones back to the animation. */
  dispose(): void {
    if (!this.ragdoll.destroyed) this.ragdoll.destroy();
    this.#poser.restore();
    this.#shownState = 'animated';
    this.#blendLeft = 0;
    this.#nextBlend = null;
    this.#setCulling(true);
  }

  #becomePhysical(strength: number): void {
    const { ragdoll, state } = this;
    ragdoll.setStrength(strength);
    // No clip plants its feet exactly on the ground, and feet that gripped it would trip.
    const friction = strength > 0 ? 0 : this.#friction;
    for (const foot of ragdoll.bodies.slice(-2)) if (!foot.destroyed) foot.set({ friction });
    if (state === 'animated') {
      this.#pose(0, 1);
      ragdoll.setEnabled(true);
      this.#putInPose(this.#shown);
    } else if (this.#shownState === 'limp' && strength > 0) {
      this.#poser.readAnimation(this.#animated);
      this.#poser.write();
      ragdoll.setTargetPose(this.#animated);
    }
    if (strength === 0 && state !== 'limp') this.#buckleKnees();
  }

  #putInPose(pose: Float64Array): void {
    const { ragdoll } = this;
    ragdoll.setPose(pose);
    this.#velocities.giveTo(ragdoll.bodies, ragdoll.readPose(this.#physical));
    this.#pose(0, 1);
  }

  /** Whether the animation's hips have moved farther since the last update than a change of clip could take them. */
  #hasLeapt(): boolean {
    const [before, after] = [this.#lastAnimated, this.#animated].map((pose) => new Vector3().fromArray(pose));
    return (before as Vector3).distanceTo(after as Vector3) > this.#figure.size;
  }

  /** Only of a figure that stands still on both. Each knee starts forward, and its hip and ankle keep their velocities. */
  #buckleKnees(): void {
    const { ragdoll } = this;
    const { segments, size } = this.#figure;
    const pose = ragdoll.readPose(this.#physical);
    const pivotOf = (index: number) => new Vector3().fromArray(pose, POSE_LENGTH * index);
    const shins = segments.slice(-2).map(({ parent }) => parent);
    const isLocked = (shin: number) => {
      const knee = ragdoll.constraint(shin);
      if (!knee || knee.destroyed) return false;
      return knee.value() - (segments[shin]?.bone.min ?? 0) < LOCKED_KNEE && Math.abs(knee.speed()) < BUCKLING_SPIN;
    };
    const isStill = this.#velocities.linear(0, velocity).length() < STILL_RATE * size;
    if (!isStill || this.#gravity().length() === 0 || !shins.every(isLocked)) return;
    for (const [i, shin] of shins.entries()) {
      const { bone, parent: thigh } = segments[shin] as Segment;
      const axis = new Vector3().fromArray(bone.hinge as number[]);
      axis.applyQuaternion(new Quaternion().fromArray(bone.rotation as number[]).conjugate());
      axis.applyQuaternion(new Quaternion().fromArray(pose, POSE_LENGTH * shin + 3));
      addSpin(ragdoll.bodies[thigh] as Body, axis.clone().multiplyScalar(-BUCKLING_SPIN), pivotOf(thigh));
      addSpin(ragdoll.bodies[shin] as Body, axis.multiplyScalar(BUCKLING_SPIN), pivotOf(segments.length - 2 + i));
    }
  }

  #pose(dt: number, alpha: number): void {
    const { state } = this;
    const poser = this.#poser;
    const changed = state !== this.#shownState || this.#nextBlend !== null;
    poser.readAnimation(this.#animated);
    // The fingers and toes of a limp figure stay as they were, though the animation may play on.
    if (state !== 'limp') poser.takeAnimation();
    else if (changed) poser.takeShown();
    if (state !== 'animated') poser.takeRagdoll(this.ragdoll.readPose(this.#physical, alpha));

    if (changed) {
      poser.hips.position.addScaledVector(this.#velocities.linear(0, velocity), dt);
      poser.noteOffsets();
      this.#blendTime = this.#blendLeft = this.#nextBlend ?? HANDOVER;
    }
    this.#blendLeft = Math.max(0, this.#blendLeft - dt);
    this.#nextBlend = null;
    this.#shownState = state;

    const share = this.#blendLeft > 0 ? MathUtils.smoothstep(this.#blendLeft, 0, this.#blendTime) : 0;
    poser.blend(share, this.#shown);
    this.#velocities.note(this.#shown, dt);
    const overridden = state !== 'animated' || share > 0;
    if (overridden) poser.write();
    this.#setCulling(!overridden);
  }

  /**
   * What is drawn lags the world by 1 - alpha of a step, so the target is put ahead by as much. Otherwise it would move
   * unevenly from step to step, whenever frames and steps come at different rates.
   */
  #aim(dt: number, alpha: number): void {
    const steps = this.ragdoll.world.tick + alpha - this.#lastTime;
    const ahead = dt > 0 && steps > dt / LONGEST_STEP ? (1 - alpha) / steps : 0;
    this.ragdoll.setTargetPose(extrapolate(this.#lastAnimated, this.#animated, ahead, this.#physical));
  }

  /** three.js culls a skin by where it was bound, which a ragdoll may leave far behind. */
  #setCulling(on: boolean): void {
    if (on === (this.#unculled === null)) return;
    const meshes = this.#unculled ?? this.#meshes.filter((mesh) => mesh.frustumCulled);
    for (const mesh of meshes) mesh.frustumCulled = on;
    this.#unculled = on ? null : meshes;
  }

  #moveCarrier(up: Vector3): void {
    const carrier = this.#carrier;
    const lying = this.#poser.hips;
    const posed = new Vector3().fromArray(this.#animated);
    // The best turn about `up` is the twist in the rotation from the animation's hips to the ragdoll's.
    const whole = new Quaternion().fromArray(this.#animated, 3).conjugate().premultiply(lying.rotation);
    const angle = 2 * Math.atan2(up.dot(new Vector3(whole.x, whole.y, whole.z)), whole.w);
    const world = new Matrix4().makeRotationAxis(up, angle).multiply(renewWorldMatrix(carrier));
    const origin = new Vector3().setFromMatrixPosition(carrier.matrixWorld).sub(posed).applyAxisAngle(up, angle);
    origin.projectOnPlane(up).add(lying.position).addScaledVector(up, -this.#heightOverGround(up));
    world.setPosition(origin);
    if (carrier.parent) world.premultiply(carrier.parent.matrixWorld.clone().invert());
    world.decompose(carrier.position, carrier.quaternion, carrier.scale);
    carrier.updateMatrix();
  }

  /** Of the hips. With no ground in reach, as over a gap, they are taken to lie on it. */
  #heightOverGround(up: Vector3): number {
    const { size, segments } = this.#figure;
    const { x, y, z } = this.#poser.hips.position;
    const hit = this.ragdoll.world.rayCast(x, y, z, -up.x * size, -up.y * size, -up.z * size);
    return hit ? hit.fraction * size : (segments[0]?.bone.radius as number);
  }

  #up(call: string, given: Vector3 | undefined): Vector3 {
    if (given !== undefined && !(given?.isVector3 && given.length() > 0 && Number.isFinite(given.length())))
      throw this.#refusal(`${call}: up must be a Vector3 that is finite and not zero`);
    if (given) return given.clone().normalize();
    const up = this.#gravity().negate();
    return (up.length() > 0 ? up : up.copy(this.#carrier.up)).normalize();
  }

  #gravity(): Vector3 {
    const { x, y, z } = this.#poser.hips.position;
    return new Vector3().fromArray(this.ragdoll.world.gravityAt(x, y, z));
  }

  #checkNumber(name: string, value: number, most: number): void {
    if (!(typeof value === 'number' && value >= 0 && value <= most))
      throw this.#refusal(`${name} must be a number from 0 to ${most}, not ${String(value)}`);
  }

  #refusal(message: string): Error {
    return new this.#engine.PhysicsError('INVALID_ARGUMENT', message);
  }
}

function addSpin(body: Body, spin: Vector3, pivot: Vector3): void {
  const gain = pivot.sub(body).cross(spin);
  body.setVelocity(body.vx + gain.x, body.vy + gain.y, body.vz + gain.z);
  body.setAngularVelocity(body.wx + spin.x, body.wy + spin.y, body.wz + spin.z);
}

/** The model if its bones go with it. A skin that only stands beside its bones is moved by what holds those. */
function carrierOf(model: Object3D, { nodes }: Rig): Object3D {
  const top = nodes[0] as Object3D;
  for (let above = top.parent; above; above = above.parent) if (above === model) return model;
  return top.parent ?? top;
}
