import { checkInteger, checkNumber, checkOutput } from '../arguments/check.js';
import { Staging } from '../arguments/staging.js';
import { stageRotation, writePosition } from '../arguments/vectors.js';
import { shortestDecimal } from '../base/numbers.js';
import type { Output } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import { copyRecords, markRecords, POSE_LENGTH } from '../bodies/poses.js';
import type { Constraint } from '../constraints/constraint.js';
import { doubles, getF32, reserve, setF32, setF64, setU32, wasm } from '../module/heap.js';
import { BONE_POSE, LIMITS, RAGDOLL, RAGDOLL_COMMAND } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { WorldHandle } from '../world/world-handle.js';
import { ARGUMENTS, type PartHandle } from './part-handle.js';
import { readRagdoll, shareLeft, stageRagdoll, writePose } from './ragdoll-fields.js';
import type { RagdollOptions } from './ragdoll-options.js';
import { ThingPart } from './thing-part.js';

const { maxBones, maxStrength } = LIMITS;

type Triple = [number, number, number];

const POSE: Pointer = reserve('import', maxBones * BONE_POSE.size);

/** @internal */
export function makeRagdoll(owner: WorldHandle, options: RagdollOptions): Ragdoll {
  return Staging.during('ragdoll', (staging) => {
    const [def, size] = stageRagdoll(staging, owner.pointer(), options);
    return owner.parts.create('ragdoll', def, size, options) as Ragdoll;
  });
}

/**
 * Capsules on limited joints, made by `world.ragdoll`: limp, or driven toward a target. A pose is x, y, z, qx, qy, qz,
 * qw for each bone: its pivot and its rotation, in the world. Disabling a ragdoll disables its bodies.
 */
export class Ragdoll extends ThingPart {
  readonly #handle: PartHandle;
  #bodies: readonly Body[] = [];
  #bodiesAt = -1;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** A body for each bone, in their order. Each has its origin in the middle of its capsule, which lies along y. */
  get bodies(): readonly Body[] {
    const handle = this.#handle;
    const { changes } = handle.owner.bodies;
    if (changes !== this.#bodiesAt) this.#bodies = Object.freeze(handle.bodyIds.map((id) => handle.body(id)));
    this.#bodiesAt = changes;
    return this.#bodies;
  }

  /** The strength of its joints: 0 when it is limp. */
  get strength(): number {
    return this.#handle.float(RAGDOLL.strength);
  }

  /**
   * A new object of the options of `world.ragdoll`, with its present `pose`, `mass` and `strength`. The velocities,
   * `friction`, `layer` and `events` are those of the first bone that it still has. `mass` counts lost bones too, so that
   * the others keep theirs.
   */
  override get(): RagdollOptions {
    const options = { ...readRagdoll(this.#handle), ...super.get() };
    // A lost bone keeps these values, which make a valid pose.
    const pose = this.readPose(this.bodies.flatMap(() => [0, 0, 0, 0, 0, 0, 1]));
    const bodies = this.bodies.filter((body) => !body.destroyed);
    const [first] = bodies;
    if (first === undefined) return { ...options, pose };
    const { friction, layer, events, angularVelocity } = first.get();
    // The maker's velocity is that of the pivot, which is not the body's origin.
    const at = POSE_LENGTH * this.bodies.indexOf(first);
    const [x, y, z] = [first.x, first.y, first.z].map((origin, i) => (pose[at + i] as number) - origin) as Triple;
    const { vx, vy, vz, wx, wy, wz } = first;
    const velocity: Triple = [vx + wy * z - wz * y, vy + wz * x - wx * z, vz + wx * y - wy * x];
    const left = bodies.reduce((sum, body) => sum + body.mass(), 0);
    const mass = shortestDecimal(Math.fround(left / shareLeft(this.#handle, this.bodies))) || null;
    return { ...options, pose, velocity, angularVelocity, mass, friction, layer, events };
  }

  /** What joins a bone to its parent, or null once that is destroyed. The first bone's is a drive to the world. */
  constraint(bone: number): Constraint | null {
    const handle = this.#handle;
    handle.world();
    const id = handle.jointIds[checkInteger('constraint: bone', bone, 0, handle.bodyIds.length - 1)] as number;
    return handle.owner.joints.registry.find(id)?.constraint ?? null;
  }

  /** Writes its pose, and returns `out`. `alpha` blends from the pose before the last step, at 0, to the present one. */
  readPose<Out extends Output>(out: Out, alpha = 1): Out {
    const count = this.#handle.bodyIds.length;
    checkOutput('readPose: out', out, POSE_LENGTH * count);
    checkNumber('readPose: alpha', alpha, 0, 1);
    const memory = doubles(POSE + count * BONE_POSE.size);
    markRecords(memory, count, POSE_LENGTH, POSE);
    wasm.cn_ragdoll_read_pose(this.#handle.world(), this.#handle.id, alpha, POSE);
    copyRecords(memory, count, POSE_LENGTH, out, 0, POSE);
    return out;
  }

  /**
   * Teleports it into a pose, at rest, and makes that the target. Only the first bone's position counts, and joints are
   * held within their limits, so it is always in one piece.
   */
  setPose(pose: ArrayLike<number>): void {
    this.#givePose('setPose', 'setPose: pose', RAGDOLL_COMMAND.setPose, pose);
  }

  /** Sets the pose that its strength drives it toward, which counts as for `setPose`. */
  setTargetPose(pose: ArrayLike<number>): void {
    this.#givePose('setTargetPose', 'setTargetPose: pose', RAGDOLL_COMMAND.setTargetPose, pose);
  }

  /** Moves and turns the target as a whole, by giving the first bone's pivot and rotation. */
  setTargetRoot(x: number, y: number, z: number, qx: number, qy: number, qz: number, qw: number): void {
    writePosition(ARGUMENTS, 'setTargetRoot: ', x, y, z);
    const rotation = stageRotation('setTargetRoot: q', qx, qy, qz, qw);
    for (let i = 0; i < 4; i++) setF64(ARGUMENTS + 24 + 8 * i, getF32(rotation + 4 * i));
    this.#handle.command('setTargetRoot', RAGDOLL_COMMAND.setTargetRoot, ARGUMENTS, BONE_POSE.size);
  }

  /**
   * Sets how hard it is driven toward its target: 0 is limp, 1 firm, and 10 the most. `joints` are its own muscles.
   * `upright` turns the first bone and `follow` moves it, as a puppeteer would.
   */
  setStrength(joints: number, upright: number = joints, follow: number = upright): void {
    setF32(ARGUMENTS, checkNumber('setStrength: joints', joints, 0, maxStrength));
    setF32(ARGUMENTS + 4, checkNumber('setStrength: upright', upright, 0, maxStrength));
    setF32(ARGUMENTS + 8, checkNumber('setStrength: follow', follow, 0, maxStrength));
    this.#handle.command('setStrength', RAGDOLL_COMMAND.setStrength, ARGUMENTS, 12);
  }

  /** Multiplies the strength at one bone's joint, by 1 at first: 0 for a limp arm, say. */
  setBoneStrength(bone: number, share: number): void {
    setU32(ARGUMENTS, checkInteger('setBoneStrength: bone', bone, 0, this.#handle.bodyIds.length - 1));
    setF32(ARGUMENTS + 4, checkNumber('setBoneStrength: share', share, 0, maxStrength));
    this.#handle.command('setBoneStrength', RAGDOLL_COMMAND.setBoneStrength, ARGUMENTS, 8);
  }

  #givePose(call: string, name: string, command: number, pose: unknown): void {
    const count = this.#handle.bodyIds.length;
    writePose(POSE, name, pose, count);
    this.#handle.command(call, command, POSE, count * BONE_POSE.size);
  }
}
