// One person, 1.8 m tall and facing +z, rigged as each of the usual tools and three's loaders would leave it.
import {
  Bone,
  BufferGeometry,
  Float32BufferAttribute,
  Group,
  Matrix4,
  PropertyBinding,
  Quaternion,
  Skeleton,
  SkinnedMesh,
  Uint16BufferAttribute,
  Vector3,
} from 'three';

const TRUNK = { floor: 0, hips: 0.98, s1: 1.07, s2: 1.17, s3: 1.29, s4: 1.4, neck: 1.5, n2: 1.55, head: 1.6, top: 1.8 };

/** A joint of the left side, or of the trunk. The arms are out in a T, or down and bent in an A. */
function jointAt(joint, pose) {
  if (joint in TRUNK) return new Vector3(0, TRUNK[joint], 0);
  const [upper, lower] = (
    pose === 'T'
      ? [
          [1, 0, 0],
          [1, 0, 0],
        ]
      : [
          [1, -1, 0],
          [1, -1, 0.8],
        ]
  ).map((way) => new Vector3(...way).normalize());
  const arm = (above, below = 0) =>
    new Vector3(0.2, 1.45, 0).addScaledVector(upper, above).addScaledVector(lower, below);
  const arms = {
    arm: arm(0),
    midArm: arm(0.14),
    elbow: arm(0.28),
    midFore: arm(0.28, 0.13),
    wrist: arm(0.28, 0.26),
    finger: arm(0.28, 0.35),
  };
  const others = {
    collar: [0.03, 1.44, 0.02],
    hip: [0.1, 0.92, 0],
    midThigh: [0.1, 0.71, 0],
    knee: [0.1, 0.5, 0],
    ankle: [0.1, 0.08, 0],
    toe: [0.1, 0.03, 0.13],
    eye: [0.03, 1.68, 0.08],
  };
  return arms[joint] ?? new Vector3(...others[joint]);
}

/** Tubes of skin, from the joint that moves each to another, with their radii across and forward. */
const FLESH = {
  hips: ['s1', 0.16, 0.11],
  s1: ['s2', 0.15, 0.1],
  s2: ['s3', 0.15, 0.1],
  s3: ['neck', 0.16, 0.11],
  head: ['top', 0.09, 0.09],
  collar: ['arm', 0.03, 0.03],
  arm: ['midArm', 0.05, 0.05],
  midArm: ['elbow', 0.05, 0.05],
  elbow: ['wrist', 0.04, 0.04],
  wrist: ['finger', 0.03, 0.03],
  hip: ['midThigh', 0.08, 0.08],
  midThigh: ['knee', 0.08, 0.08],
  knee: ['ankle', 0.055, 0.055],
  ankle: ['toe', 0.03, 0.03],
};

const RIGIFY_DEFORM = (hips, chest, collar) => `
  root, DEF-spine@hips, DEF-spine.001@s1, DEF-spine.002@s2, DEF-spine.003@s3, DEF-spine.004@neck, DEF-spine.005@n2, DEF-spine.006@head
  ${hips}, DEF-pelvis.#@hips
  ${hips}, DEF-thigh.#@hip, DEF-thigh.#.001@midThigh, DEF-shin.#@knee, DEF-foot.#@ankle, DEF-toe.#@toe
  ${chest}, DEF-shoulder.#@collar
  ${collar}, DEF-upper_arm.#@arm, DEF-upper_arm.#.001@midArm, DEF-forearm.#@elbow, DEF-forearm.#.001@midFore, DEF-hand.#@wrist, DEF-f_index.01.#@finger`;
const mixamo = (prefix) =>
  `~Hips@hips, ~Spine@s1, ~Spine1@s2, ~Spine2@s3, ~Neck@neck, ~Head@head, ~HeadTop_End@top!
  ~Spine2, ~#Shoulder@collar, ~#Arm@arm, ~#ForeArm@elbow, ~#Hand@wrist, ~#HandIndex1@finger
  ~Hips, ~#UpLeg@hip, ~#Leg@knee, ~#Foot@ankle, ~#ToeBase@toe`.replaceAll('~', prefix);
const WORDS = ['Left', 'Right'];

/**
 * Each line is a chain of `name@joint`, whose first is an earlier bone or new at the top. `#` is the side. A `!` marks a
 * bone that moves no skin. `armature` has the scale and the turn about x of the object that holds the bones.
 */
export const RIGS = {
  'Mixamo from glTF': { chains: mixamo('mixamorig:'), sides: WORDS, armature: [0.01, Math.PI / 2] },
  'Mixamo from FBX': { chains: mixamo('mixamorig1:'), sides: WORDS, armature: [0.01, 0], copies: true },
  'Ready Player Me': { chains: mixamo(''), sides: WORDS, pose: 'A', quantised: true },
  VRoid: {
    chains: `Root@floor!, J_Bip_C_Hips@hips, J_Bip_C_Spine@s1, J_Bip_C_Chest@s2, J_Bip_C_UpperChest@s3, J_Bip_C_Neck@neck, J_Bip_C_Head@head, J_Adj_#_FaceEye@eye
      J_Bip_C_UpperChest, J_Bip_#_Shoulder@collar, J_Aim_#_UpperArm@arm!
      J_Bip_#_Shoulder, J_Bip_#_UpperArm@arm, J_Bip_#_LowerArm@elbow, J_Bip_#_Hand@wrist, J_Bip_#_Index1@finger
      J_Bip_#_UpperArm, J_Roll_#_UpperArm@midArm
      J_Bip_C_Hips, J_Bip_#_UpperLeg@hip, J_Bip_#_LowerLeg@knee, J_Bip_#_Foot@ankle, J_Bip_#_ToeBase@toe`,
  },
  Unreal: {
    chains: `root@floor!, ik_foot_root@floor!, ik_foot_#@ankle!
      root, ik_hand_root@floor!, ik_hand_#@wrist!
      root, pelvis@hips, spine_01@s1, spine_02@s2, spine_03@s3, spine_04@s4, neck_01@neck, neck_02@n2, head@head
      spine_04, clavicle_#@collar, upperarm_#@arm, upperarm_twist_01_#@midArm
      upperarm_#, lowerarm_#@elbow, lowerarm_twist_01_#@midFore
      lowerarm_#, hand_#@wrist, index_01_#@finger
      pelvis, thigh_#@hip, thigh_twist_01_#@midThigh
      thigh_#, calf_#@knee, foot_#@ankle, ball_#@toe`,
    sides: ['l', 'r'],
    pose: 'A',
    armature: [0.01, -Math.PI / 2],
  },
  'Rigify with its controls': {
    chains: `root@floor!, torso@s1!, hips@s2!
      torso, chest@s2!, neck@neck!, head@head!
      root, hand_ik.#@wrist!
      torso, MCH-spine@s2!, ORG-spine@hips!, ORG-thigh.#@hip!, thigh_fk.#@hip!
      torso, ORG-spine.003@s3!, ORG-shoulder.#@collar!, ORG-upper_arm.#@arm!
      ${RIGIFY_DEFORM('ORG-spine', 'ORG-spine.003', 'ORG-shoulder.#')}`,
    pose: 'A',
  },
  'Rigify without them': { chains: `root@floor!${RIGIFY_DEFORM('root', 'root', 'root')}`, pose: 'A' },
  Biped: {
    chains: `Bip001@hips!, Bip001 Footsteps@floor!
      Bip001, Bip001 Pelvis@hips, Bip001 Spine@s1, Bip001 Spine1@s2, Bip001 Spine2@s3, Bip001 Neck@neck, Bip001 Head@head, Bip001 HeadNub@top!
      Bip001 Neck, Bip001 # Clavicle@collar, Bip001 # UpperArm@arm, Bip001 # Forearm@elbow, Bip001 # Hand@wrist, Bip001 # Finger0@finger
      Bip001 # UpperArm, Bip001 # ForeTwist@elbow!
      Bip001 Spine, Bip001 # Thigh@hip, Bip001 # Calf@knee, Bip001 # Foot@ankle, Bip001 # Toe0@toe`,
    pose: 'A',
    armature: [0.0254, -Math.PI / 2],
  },
};

/** The bones by name, and those that move skin by joint, such as `knee1` on the left and `knee-1` on the right. */
function makeBones({ chains, sides = ['L', 'R'], pose = 'T', rename = (name) => name }, armature) {
  const [named, joints] = [new Map(), {}];
  for (const line of chains.split('\n').filter((each) => each.trim())) {
    for (const [i, sign] of [1, -1].entries()) {
      let parent = armature;
      for (const entry of line.replaceAll('#', sides[i]).split(',')) {
        const [, name, joint, idle] = entry.trim().match(/^([^@]+)@?(\w*)(!?)$/);
        if (!named.has(name)) {
          const bone = new Bone();
          bone.name = PropertyBinding.sanitizeNodeName(rename(name, named.size));
          // No two tools agree on a bone's axes.
          const rotation = new Quaternion(...[1, 2, 3, 5].map((k) => Math.sin(k * (named.size + 1)))).normalize();
          const world = new Matrix4().compose(
            jointAt(joint, pose).multiply(new Vector3(sign, 1, 1)),
            rotation,
            armature.scale,
          );
          world
            .premultiply(parent.matrixWorld.clone().invert())
            .decompose(bone.position, bone.quaternion, new Vector3());
          parent.add(bone);
          bone.updateMatrixWorld();
          named.set(name, bone);
          if (!idle) joints[joint in TRUNK ? joint : joint + sign] ??= bone;
        }
        parent = named.get(name);
      }
    }
  }
  return { bones: [...named.values()], joints };
}

function makeSkin(bones, joints, pose, parts, girth) {
  const [positions, indices] = [[], []];
  for (const joint of parts) {
    const [next, across, forward] = FLESH[joint];
    for (const sign of joint in TRUNK ? [''] : [1, -1]) {
      const bone = joints[joint + sign] ?? joints[{ midArm: 'arm', midThigh: 'hip' }[joint] + sign];
      const [from, to] = [joint, next].map((each) => jointAt(each, pose).multiply(new Vector3(sign || 1, 1, 1)));
      const side = to
        .clone()
        .sub(from)
        .cross(new Vector3(0, 0, 1))
        .normalize();
      const front = side.clone().cross(to.clone().sub(from)).normalize();
      for (let i = 0; i < 24; i++) {
        const angle = (Math.PI * i) / 4;
        const point = from.clone().lerp(to, Math.floor(i / 8) / 2);
        point
          .addScaledVector(side, girth * across * Math.cos(angle))
          .addScaledVector(front, girth * forward * Math.sin(angle));
        positions.push(...point);
        indices.push(bones.indexOf(bone), 0, 0, 0);
      }
    }
  }
  return new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(positions, 3))
    .setAttribute('skinIndex', new Uint16BufferAttribute(indices, 4))
    .setAttribute(
      'skinWeight',
      new Float32BufferAttribute(
        indices.map((_, i) => (i % 4 === 0 ? 1 : 0)),
        4,
      ),
    );
}

/** The head is a mesh of its own. `copies` gives it bones as FBXLoader does, and `quantised` a space as gltfpack does. */
export function makeModel(rig, girth = 1) {
  const { armature: [scale, turn] = [1, 0], pose = 'T', copies, quantised } = rig;
  const armature = new Group();
  armature.scale.setScalar(scale);
  armature.rotation.x = turn;
  const model = new Group().add(armature);
  model.name = 'Hero';
  model.updateMatrixWorld();
  const { bones, joints } = makeBones(rig, armature);
  const meshes = [['head'], Object.keys(FLESH).filter((joint) => joint !== 'head')].map((parts, i) => {
    const mesh = new SkinnedMesh(makeSkin(bones, joints, pose, parts, girth));
    const own = bones.map((bone) =>
      copies && i === 1 ? bone.add(Object.assign(new Bone(), { name: bone.name })).children.at(-1) : bone,
    );
    armature.add(mesh);
    model.updateMatrixWorld();
    const space = quantised ? new Matrix4().makeScale(2 + i, 2 + i, 2 + i).setPosition(i, 1, 0) : new Matrix4();
    mesh.geometry.applyMatrix4(space.clone().invert());
    mesh.bind(
      new Skeleton(
        own,
        own.map((bone) => bone.matrixWorld.clone().invert().multiply(space)),
      ),
      new Matrix4(),
    );
    return mesh;
  });
  return { model, meshes, joints };
}

/** Every vertex in the world, as three.js would draw it. */
export function skinOf(model) {
  model.updateMatrixWorld(true);
  return model
    .getObjectsByProperty('isSkinnedMesh', true)
    .flatMap((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
        mesh.getVertexPosition(i, new Vector3()).applyMatrix4(mesh.matrixWorld),
      ),
    );
}

/** Turns a limb about an axis of the model through its joint. */
export function bend({ model, joints }, joint, sign, axis, angle) {
  const bone = joints[joint + sign];
  const local = new Vector3(...axis)
    .applyQuaternion(model.quaternion)
    .applyQuaternion(bone.getWorldQuaternion(new Quaternion()).invert());
  bone.rotateOnAxis(local.normalize(), angle);
}
