// How RagdollOptions become a cn_RagdollDef and what follows it, and how they are read back.
import { checkInteger, checkNumber, invalid, isList, isRecord } from '../arguments/check.js';
import { boneDefFields, ragdollDefFields } from '../arguments/fields.generated.js';
import { directionField, type Field, readOptions, tableOf, writeOptions, writeRecord } from '../arguments/fields.js';
import type { Staging } from '../arguments/staging.js';
import { writeRotation } from '../arguments/vectors.js';
import { PhysicsError } from '../base/error.js';
import type { Body } from '../bodies/body.js';
import { POSE_LENGTH } from '../bodies/poses.js';
import { doubles, floats, getF32, getF64, setF32, setU32, wasm, withBlock } from '../module/heap.js';
import { BONE as BONE_DATA, BONE_DEF, BONE_POSE, LIMITS, RAGDOLL, RAGDOLL_DEF } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { gravityAt } from './gravity.js';
import { partFields } from './part-fields.js';
import type { PartHandle } from './part-handle.js';
import type { Bone, RagdollOptions } from './ragdoll-options.js';

const { PI } = Math;
const { maxCoordinate, maxLoad, maxBones, humanBones } = LIMITS;

const readElsewhere: Field = () => undefined;

const { axis: givenAxis, ...BONE } = boneDefFields(0);
const axisField = directionField(BONE_DEF.axis);

const BONE_FIELDS = tableOf<Bone>()({
  ...BONE,
  parent: readElsewhere,
  hinge: axisField,
  swingAxis: axisField,
  twistMin: BONE.min,
  twistMax: BONE.max,
});

const { boneCount, hasPose, ...OWN } = ragdollDefFields(0);

const FIELDS = tableOf<RagdollOptions>()({ ...OWN, bones: readElsewhere, pose: readElsewhere, ...partFields() });

const refuse = (message: string): PhysicsError => new PhysicsError('INVALID_ARGUMENT', message);

function writeBone(at: Pointer, bone: Bone, index: number): void {
  const name = `ragdoll: bones[${index}]`;
  if (!isRecord(bone)) throw invalid(name, 'an object', bone);
  const hinged = bone.hinge !== undefined;
  const range = hinged ? PI / 2 : PI / 8;
  setF32(at + BONE_DEF.rotation + 12, 1);
  floats(at + BONE_DEF.size).set([PI / 4, -range, range], (at + BONE_DEF.swing) / 4);
  setU32(at + BONE_DEF.hinge, hinged ? 1 : 0);
  writeRecord(name, at, BONE_FIELDS, bone);

  for (const key of ['from', 'to', 'radius'] as const)
    if (bone[key] === undefined) throw refuse(`${name} needs ${key}`);
  for (const key of hinged ? (['swing', 'swingAxis', 'twistMin', 'twistMax'] as const) : (['min', 'max'] as const)) {
    if (bone[key] !== undefined)
      throw refuse(`${name}.${key} is only for a bone ${hinged ? 'without' : 'with'} a hinge`);
  }
  if (getF32(at + BONE_DEF.min) > getF32(at + BONE_DEF.max)) {
    throw refuse(`${name}.${hinged ? 'min must be at most max' : 'twistMin must be at most twistMax'}`);
  }
  if (bone.pivot === undefined) floats(at + BONE_DEF.size).copyWithin((at + BONE_DEF.pivot) / 4, at / 4, at / 4 + 3);
  if (index === 0 && bone.parent !== undefined) throw refuse(`${name} is the root, and can have no parent`);
  setU32(at + BONE_DEF.parent, index === 0 ? -1 : checkInteger(`${name}.parent`, bone.parent, 0, index - 1));
}

/** Writes `count` cn_BonePose. `name` is what an error calls the pose. */
export function writePose(at: Pointer, name: string, pose: unknown, count: number): void {
  const length = POSE_LENGTH * count;
  if (!isList(pose) || pose.length !== length) {
    throw invalid(name, `a flat array of ${length}: x, y, z, qx, qy, qz, qw for each bone`, pose);
  }
  let turn = 0;
  for (let i = 0; i < length; i++) {
    const value = pose[i] as number;
    const place = i % POSE_LENGTH;
    const limit = place < 3 ? maxCoordinate : maxLoad;
    if (!(typeof value === 'number' && Math.abs(value) <= limit)) checkNumber(`${name}[${i}]`, value, -limit, limit);
    turn = place < 3 ? 0 : turn + Math.abs(value);
    if (place === 6 && turn < 1 / maxLoad)
      throw refuse(`${name}[${i - 3}] to [${i}] are a rotation, and must not all be 0`);
    doubles(at + 8 * length)[(at >>> 3) + i] = value;
  }
}

/** Turns the human the shortest way, so that it stands against the gravity where it is put. */
function standUp(world: Pointer, def: Pointer): void {
  const at = def + RAGDOLL_DEF.position;
  const [x, y, z] = gravityAt(world, getF64(at), getF64(at + 8), getF64(at + 16), []) as [number, number, number];
  if (x === 0 && z === 0 && y <= 0) return;
  const w = Math.sqrt(x * x + y * y + z * z) - y;
  writeRotation(def + RAGDOLL_DEF.rotation, 'ragdoll: rotation', x === 0 && z === 0 ? 1 : -z, 0, x, w);
}

/** Gives the def and its whole size. */
export function stageRagdoll(staging: Staging, world: Pointer, options: RagdollOptions): [Pointer, number] {
  const { bones, pose, height } = isRecord(options) ? options : ({} as RagdollOptions);
  if (bones !== undefined) {
    if (!Array.isArray(bones) || bones.length < 1 || bones.length > maxBones) {
      throw invalid('ragdoll: bones', `an array of 1 to ${maxBones} bones`, bones);
    }
    if (height !== undefined) throw refuse('ragdoll: height is only for the human; scale your own bones instead');
  }
  const given = bones?.length ?? 0;
  const count = given || humanBones;
  const poseAt = RAGDOLL_DEF.size + given * BONE_DEF.size;
  const size = poseAt + (pose === undefined ? 0 : count * BONE_POSE.size);
  const def = staging.structs(size);
  wasm.cn_ragdoll_defaults(world, def);
  writeOptions('ragdoll', def, FIELDS, options);
  if (bones === undefined && pose === undefined && options.rotation === undefined) standUp(world, def);
  for (let i = 0; i < given; i++) writeBone(def + RAGDOLL_DEF.size + i * BONE_DEF.size, bones?.[i] as Bone, i);
  if (pose !== undefined) writePose(def + poseAt, 'ragdoll: pose', pose, count);
  setU32(def + RAGDOLL_DEF.boneCount, given);
  setU32(def + RAGDOLL_DEF.hasPose, pose === undefined ? 0 : 1);
  return [def, size];
}

function readBone(at: Pointer): Bone {
  const { hinge, swing, swingAxis, min, max, twistMin, twistMax, ...bone } = readOptions<Bone>(at, BONE_FIELDS);
  const parent = BONE.parent.read?.(at) as number;
  if (parent >= 0) bone.parent = parent;
  if (BONE.hinge.read?.(at)) return { ...bone, hinge, min, max };
  return { ...bone, swing, ...(givenAxis.read?.(at) === null ? {} : { swingAxis }), twistMin, twistMax };
}

/** The options that a ragdoll keeps of its def, and the defaults of the others. */
export function readRagdoll(handle: PartHandle): RagdollOptions {
  return withBlock('get', Math.max(RAGDOLL_DEF.size, BONE_DEF.size), (block) => {
    wasm.cn_ragdoll_defaults(handle.world(), block);
    setU32(block + RAGDOLL_DEF.height, handle.word(RAGDOLL.height));
    setU32(block + RAGDOLL_DEF.jointFriction, handle.word(RAGDOLL.jointFriction));
    setU32(block + RAGDOLL_DEF.strength, handle.word(RAGDOLL.strength));
    const options = readOptions<RagdollOptions>(block, FIELDS);
    if (handle.float(RAGDOLL.height) === 0) delete options.height;
    if (handle.float(RAGDOLL.jointFriction) < 0) delete options.jointFriction;
    const defAt = (bone: number): number => RAGDOLL.size + bone * BONE_DATA.size + BONE_DATA.def;
    if (handle.float(defAt(0) + BONE_DEF.radius) !== 0)
      options.bones = handle.bodyIds.map((_, i) => readBone(handle.copyData(defAt(i), BONE_DEF.size, block)));
    return options;
  });
}

/** The share of a ragdoll's mass that the bones which it still has were made with. */
export function shareLeft(handle: PartHandle, bodies: readonly Body[]): number {
  const at = (bone: number): number => RAGDOLL.size + bone * BONE_DATA.size;
  const lost = (bone: number): number => (bodies[bone]?.destroyed ? 1 : 0);
  const whole = handle.float(at(0) + BONE_DATA.load);
  let left = 0;
  // A bone's load is its own mass and its children's loads, so the terms cancel but where a lost bone meets a kept one.
  for (let bone = 0; bone < bodies.length; bone++) {
    const parentLost = bone === 0 ? 1 : lost(handle.word(at(bone) + BONE_DATA.parent));
    left += (parentLost - lost(bone)) * handle.float(at(bone) + BONE_DATA.load);
  }
  return left > 0 ? left / whole : 1;
}
