import { Motion, Runner, Shape } from 'cairn-physics';
import { SkinnedRagdoll } from 'cairn-physics/three';
import { AnimationClip, AnimationMixer, Bone, Group, QuaternionKeyframeTrack, Vector3 } from 'three';
import { clone } from 'three/examples/jsm/utils/SkeletonUtils.js';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  DT,
  expectNear,
  expectRefusal,
  makeSpace,
  makeWorld,
  position,
  spin,
  velocity,
} from '../api/fixture.js';
import { place } from './fixture.js';
import { bend, makeModel, RIGS, skinOf } from './rigs.js';

const MIXAMO = RIGS['Mixamo from glTF'];
const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const LIMBS = { UpperArm: 'arm', LowerArm: 'elbow', Hand: 'wrist', UpperLeg: 'hip', LowerLeg: 'knee', Foot: 'ankle' };

const pointOf = (object) => object.getWorldPosition(new Vector3());
const farthest = (first, second) => Math.max(...first.map((point, i) => point.distanceTo(second[i])));
const heightsOf = (model) => skinOf(model).map(({ y }) => y);

function stage(rig = MIXAMO, transform, options) {
  const world = makeWorld();
  addGround(world);
  const figure = makeModel(rig);
  place(figure.model, transform);
  return { world, ...figure, doll: new SkinnedRagdoll(world, figure.model, options) };
}

function play({ world, doll }, seconds, animate, check) {
  for (let tick = 1; tick <= Math.round(seconds / DT); tick++) {
    animate?.(tick * DT);
    world.step(DT);
    doll.update(DT);
    check?.();
  }
}

/** How far the skin is, at most, from the nearest capsule. */
function skinGap({ world, model }) {
  return Math.max(...skinOf(model).map((point) => world.closestPoint(...point, 9, { mask: 2 }).distance));
}

/** A mixer that swings the thighs and arms, and has a track that never changes for a shin. */
function running(figure) {
  const swings = [
    ['hip', 1, 0.6],
    ['hip', -1, -0.6],
    ['arm', 1, -0.5],
    ['arm', -1, 0.5],
    ['knee', 1, 0],
  ];
  const times = Array.from({ length: 17 }, (_, i) => i / 24);
  const tracks = swings.map(([joint, sign, reach]) => {
    const bone = figure.joints[joint + sign];
    const rest = bone.quaternion.clone();
    const values = times.flatMap((time) => {
      bend(figure, joint, sign, joint === 'arm' ? Y : X, reach * Math.sin(3 * Math.PI * time));
      const value = bone.quaternion.toArray();
      bone.quaternion.copy(rest);
      return value;
    });
    return new QuaternionKeyframeTrack(`${bone.name}.quaternion`, times, values);
  });
  const mixer = new AnimationMixer(figure.model);
  mixer.clipAction(new AnimationClip('run', -1, tracks)).play();
  return mixer;
}

describe.each(Object.entries(RIGS))('a rig of %s', (_, rig) => {
  test.each([
    ['as it is', (name) => name],
    ['numbered as by Sketchfab', (name, i) => `${name}_0${i}`],
  ])('is recognised %s', (_, rename) => {
    const { doll, joints } = stage({ ...rig, rename });
    const expected = { hips: joints.hips, spine: joints.s1, chest: joints.s3, head: joints.head };
    for (const [limb, joint] of Object.entries(LIMBS))
      Object.assign(expected, { [`left${limb}`]: joints[`${joint}1`], [`right${limb}`]: joints[`${joint}-1`] });
    const idsOf = (bones) =>
      Object.fromEntries(Object.entries(bones).map(([key, bone]) => [key, `${bone.name} ${bone.id}`]));
    expect(idsOf(doll.bones)).toEqual(idsOf(expected));
  });

  test('falls with its skin on its capsules, sleeps, and gets up whole where it lies', () => {
    const scene = stage(rig, { position: [3, 0, -2], turn: [0, 2, 0] }, { layer: 1 });
    const { world, model, doll, joints } = scene;
    const standing = skinOf(model).map((point) => model.worldToLocal(point));
    doll.goLimp();
    expect(
      farthest(
        skinOf(model).map((point) => model.worldToLocal(point)),
        standing,
      ),
    ).toBeLessThan(1e-5);
    doll.bodyOf('chest').applyImpulse(60, 0, 20);
    for (let second = 0; second < 8 && world.activeCount() > 0; second++) play(scene, 1);
    expect(world.activeCount()).toBe(0);
    expect(skinGap(scene)).toBeLessThan(0.09);
    expectNear(Math.min(...heightsOf(model)), 0, 0.06);
    expect(Math.max(...heightsOf(model))).toBeLessThan(0.7);

    const [hips, lying] = [pointOf(joints.hips), skinOf(model)];
    expectNear(doll.getUp(0.5), [hips.x, 0, hips.z], 1e-4);
    expect(farthest(skinOf(model), lying)).toBeLessThan(1e-5);
    const reach = () => pointOf(joints.hip1).distanceTo(pointOf(joints.hips));
    play(scene, 0.55, null, () => expectNear(reach(), Math.hypot(0.1, 0.06), 0.002));
    expect([doll.state, doll.blending]).toEqual(['animated', false]);
    expect(
      farthest(
        skinOf(model).map((point) => model.worldToLocal(point)),
        standing,
      ),
    ).toBeLessThan(1e-5);
  });

  test('bends its knees back and its elbows forward, and neither past straight', () => {
    for (const push of [1, -1]) {
      const figure = makeModel(rig);
      const world = makeSpace();
      const doll = new SkinnedRagdoll(world, figure.model);
      doll.goLimp();
      for (const body of doll.ragdoll.bodies) body.setMotion(Motion.Static);
      for (const side of ['left', 'right'])
        for (const limb of ['LowerArm', 'LowerLeg', 'Foot']) doll.bodyOf(side + limb).set({ motion: Motion.Dynamic });
      play({ world, doll }, 0.4, () => {
        for (const body of doll.ragdoll.bodies) body.applyForce(0, 0, 20 * push * (body.y > 1 ? 1 : -1) * body.mass());
      });
      for (const sign of [1, -1]) {
        const [wrist, ankle] = ['wrist', 'ankle'].map((joint) => pointOf(figure.joints[joint + sign]).z);
        if (push > 0) expect(Math.min(wrist, -ankle)).toBeGreaterThan(0.1);
        else expectNear([wrist, ankle], [0, 0], 0.005);
      }
    }
  });
});

describe('the capsules', () => {
  const bonesOf = (model) => new SkinnedRagdoll(makeSpace(), model).ragdoll.get().bones;

  test.each([0.8, 1, 1.3])('are as thick as a skin of girth %d', (girth) => {
    const radii = bonesOf(makeModel(RIGS.Unreal, girth).model).map(({ radius }) => radius / girth);
    expectNear(
      [0, 3, 4, 5, 8, 9].map((i) => radii[i]),
      [0.11, 0.09, 0.05, 0.04, 0.08, 0.055],
      0.002,
    );
  });

  test('are the same whatever the pose when they are made, and for a mesh or a clone', () => {
    const figure = makeModel(RIGS['Mixamo from FBX']);
    const numbersOf = (model) => bonesOf(model).flatMap((bone) => Object.values(bone).flat());
    const expected = numbersOf(figure.model);
    bend(figure, 'arm', 1, Z, -1);
    bend(figure, 'knee', -1, X, 2);
    expectNear(numbersOf(figure.model), expected, 1e-5);
    expectNear(numbersOf(clone(figure.model)), expected, 1e-5);
    expect(bonesOf(figure.meshes[1])).toHaveLength(14);
  });

  test.each([
    { scale: [0.5, 0.5, 0.5] },
    { scale: [-2, 2, 2], turn: [0, 1, 0] },
    { position: [1e6, 0, -1e6], scale: [1, 1.05, 1] },
  ])('hold the skin of a model placed at %o', (transform) => {
    const scene = stage(RIGS.Biped, transform, { layer: 1 });
    const size = transform.scale[1];
    scene.doll.goLimp();
    const forward = new Vector3(...Z).applyQuaternion(scene.model.quaternion);
    const toes = new Vector3(...position(scene.doll.bodyOf('leftFoot'))).sub(pointOf(scene.joints.ankle1));
    expect(toes.dot(forward)).toBeGreaterThan(0.02 * size);
    scene.doll.bodyOf('head').setVelocity(5, 0, 5);
    play(scene, 1.5);
    expect(skinGap(scene)).toBeLessThan(0.1 * size);
    expect(pointOf(scene.joints.head).y).toBeLessThan(0.7 * size);
  });
});

describe.each([
  ['T', MIXAMO, 0],
  ['A', RIGS.Unreal, 45],
])('bound as a %s, the joints allow', (_, rig, lowered) => {
  // Each turns the left limb by degrees, and the right one as its mirror image. The arms start at the sides.
  test.each([
    [
      'a sprint, behind',
      [
        ['elbow', X, -40],
        ['arm', X, 55],
        ['knee', X, 120],
        ['hip', X, 30],
      ],
    ],
    [
      'a sprint, ahead',
      [
        ['elbow', X, -70],
        ['arm', X, -60],
        ['knee', X, 90],
        ['hip', X, -80],
      ],
    ],
    [
      'a reach overhead and a squat',
      [
        ['arm', X, -160],
        ['knee', X, 135],
        ['hip', X, -105],
        ['ankle', X, -30],
      ],
    ],
    [
      'a star jump',
      [
        ['arm', Z, 130],
        ['hip', Z, 40],
        ['ankle', X, 40],
      ],
    ],
  ])('%s', (_, turns) => {
    const figure = makeModel(rig);
    const world = makeSpace();
    const doll = new SkinnedRagdoll(world, figure.model);
    for (const [joint, axis, degrees] of [['arm', Z, lowered - 90], ...turns]) {
      for (const sign of [1, -1]) bend(figure, joint, sign, axis, ((axis === X ? 1 : sign) * degrees * Math.PI) / 180);
    }
    const posed = skinOf(figure.model);
    doll.goLimp();
    doll.update(1);
    expect(farthest(skinOf(figure.model), posed)).toBeLessThan(1e-4);
  });
});

describe('going limp', () => {
  test('gives each limb its velocity', () => {
    const scene = stage(RIGS['Rigify without them'], { position: [0, 1, 0] });
    const { doll, model, joints } = scene;
    play(scene, 3 * DT, (time) => {
      model.position.x = 5 * time;
      bend(scene, 'hip', 1, X, -4 * DT);
    });
    doll.goLimp();
    const shin = doll.bodyOf('leftLowerLeg');
    const swing = new Vector3(-4, 0, 0).cross(new Vector3(...position(shin)).sub(pointOf(joints.hip1)));
    expectNear(velocity(shin), [5, swing.y, swing.z], 0.06);
    expectNear(spin(shin), [-4, 0, 0], 1e-3);
    expectNear([...velocity(doll.bodyOf('head')), ...spin(doll.bodyOf('head'))], [5, 0, 0, 0, 0, 0], 1e-3);
  });

  test('takes no speed from a teleport', () => {
    const scene = stage();
    play(scene, 2 * DT);
    scene.model.position.x = 50;
    scene.doll.update(0);
    play(scene, DT);
    scene.model.position.z = 50;
    scene.doll.goLimp();
    const head = scene.doll.bodyOf('head');
    expectNear([head.x, head.z, ...velocity(head)], [50, 50, 0, 0, 0], 1e-3);
  });

  test('from a pose past its limits does not jump, and an animation that plays on moves nothing', () => {
    const world = makeSpace();
    const figure = makeModel(MIXAMO);
    const doll = new SkinnedRagdoll(world, figure.model);
    bend(figure, 'knee', 1, X, -0.8);
    let last = skinOf(figure.model);
    doll.goLimp();
    play(
      { world, doll },
      0.3,
      (time) => (figure.joints.wrist1.rotation.x = 9 * time),
      () => {
        const now = skinOf(figure.model);
        expect(farthest(now, last)).toBeLessThan(0.06);
        last = now;
      },
    );
    expect(farthest(last, skinOf(makeModel(MIXAMO).model))).toBeLessThan(1e-3);
  });

  test('keeps the skin from being culled, and follows a restore', () => {
    const scene = stage();
    const { world, doll, meshes, model } = scene;
    const [state, standing] = [world.saveState(), skinOf(model)];
    meshes[0].frustumCulled = false;
    doll.goLimp();
    doll.bodyOf('head').setVelocity(9, 0, 0);
    play(scene, 0.5);
    expect([doll.state, meshes[1].frustumCulled]).toEqual(['limp', false]);
    world.restoreState(state);
    play(scene, 0.25);
    expect([doll.state, ...meshes.map((mesh) => mesh.frustumCulled)]).toEqual(['animated', false, true]);
    expect(farthest(skinOf(model), standing)).toBeLessThan(1e-9);
  });
});

describe('with a mixer', () => {
  /** A model with a ragdoll, and a twin that only plays the animation. */
  function pair(rig) {
    const scene = stage(rig);
    const twin = makeModel(rig);
    const mixers = [scene, twin].map(running);
    const advance = (dt, speed) => {
      for (const mixer of mixers) mixer.update(dt);
      for (const { model } of [scene, twin]) model.position.z += speed * dt;
    };
    return { ...scene, advance, gap: () => farthest(skinOf(scene.model), skinOf(twin.model)) };
  }

  test.each([30, 50, 60, 144])('a driven ragdoll runs at 5 m/s within 0.1 m at %d frames a second', (rate) => {
    const { world, doll, advance, gap } = pair(RIGS['Rigify with its controls']);
    const runner = new Runner(world);
    for (let frame = 0; frame < 1.5 * rate; frame++) {
      advance(1 / rate, 5);
      runner.update(1 / rate);
      doll.update(1 / rate, runner.alpha);
      if (frame === 3) doll.drive();
      if (frame > 0.4 * rate && frame % 3 === 0) expect(gap()).toBeLessThan(0.1);
    }
    expect(doll.state).toBe('driven');
  });

  test('it reels from a blow and recovers, and blends back to just what the mixer gives', () => {
    const scene = pair(MIXAMO);
    const { doll, advance, gap } = scene;
    const run = (seconds, check) => play(scene, seconds, () => advance(DT, 3), check);
    run(0.1);
    doll.drive(0.5);
    doll.bodyOf('chest').applyImpulse(200, 0, 0);
    run(0.1);
    expect(gap()).toBeGreaterThan(0.2);
    run(1);
    expect(gap()).toBeLessThan(0.2);
    doll.animate(0.3);
    run(0.35, () => expect(gap()).toBeLessThan(0.2));
    expect(gap()).toBeLessThan(1e-9);
    doll.goLimp();
    run(0.3);
    doll.dispose();
    expect(gap()).toBeLessThan(1e-9);
    expect(scene.world.parts).toEqual([]);
  });
});

describe('getting up', () => {
  test.each([
    [-1, true],
    [1, false],
  ])('from a fall of %d along its facing, it stands on a platform and faces as it did', (way, facesUp) => {
    const scene = stage(RIGS.Unreal, { position: [0, 2.3, 0], turn: [0, 0, 0] });
    const { world, model, doll } = scene;
    world.body(Shape.box(9, 1, 9), { motion: Motion.Static, position: [0, 1, 0] });
    place(new Group(), { position: [1, 0, 0], turn: [0, 0.3, 0] }, model);
    model.rotation.set(0, 0.7, 0);
    model.rotateX((way * Math.PI) / 2);
    doll.goLimp();
    model.rotation.set(0, -2, 0);
    play(scene, 1.5);
    expect(doll.facesUp()).toBe(facesUp);
    expectNear(doll.getUp().y, 2, 1e-4);
    expectNear(model.getWorldDirection(new Vector3()), [Math.sin(1), 0, Math.cos(1)], 0.05);
  });

  test('goes by gravity, in a world whose up is z', () => {
    const world = makeWorld({ gravity: [0, 0, -9.81] });
    world.body(Shape.box(9, 9, 1), { motion: Motion.Static, position: [0, 0, -1] });
    const { model, joints } = makeModel(RIGS.VRoid);
    const doll = new SkinnedRagdoll(world, place(model, { turn: [Math.PI / 2, 0, 0] }));
    doll.goLimp();
    doll.bodyOf('chest').applyImpulse(0, 90, 0);
    play({ world, doll }, 2);
    expect(pointOf(joints.head).z).toBeLessThan(0.4);
    doll.getUp(0);
    doll.update(DT);
    expectNear(pointOf(joints.head).z, 1.6, 1e-4);
  });

  test('by its muscles, it rises to where the model stands', () => {
    const scene = stage();
    const standing = skinOf(scene.model);
    scene.doll.goLimp();
    scene.doll.bodyOf('chest').applyImpulse(0, 0, 90);
    play(scene, 1.5);
    scene.doll.drive();
    play(scene, 1.5);
    expect(farthest(skinOf(scene.model), standing)).toBeLessThan(0.05);
  });
});

describe('a rig that is not recognised', () => {
  const renamed = (from, to) => makeModel({ ...MIXAMO, rename: (name) => name.replace(from, to) });
  const refuses = (model, options, ...words) => {
    const world = makeSpace();
    for (const each of words) expectRefusal(() => new SkinnedRagdoll(world, model, options), 'INVALID_ARGUMENT', each);
    expect(world.bodies).toEqual([]);
  };

  test('is told what it lacks and has, and can name its bones', () => {
    const { model, joints } = renamed('ForeArm', '.Unterarm');
    refuses(model, {}, '"Hero": no bone was recognised as leftLowerArm, rightLowerArm;', '"mixamorigLeftUnterarm"');
    const bones = { leftLowerArm: 'mixamorig:Left.Unterarm', rightLowerArm: joints['elbow-1'], chest: joints.s2 };
    const found = new SkinnedRagdoll(makeSpace(), model, { bones }).bones;
    expect([found.leftLowerArm.id, found.rightLowerArm.id, found.chest.id]).toEqual([
      joints.elbow1.id,
      joints['elbow-1'].id,
      joints.s2.id,
    ]);
  });

  test('needs no spine', () => {
    const doll = new SkinnedRagdoll(makeSpace(), renamed('Spine', 'Back').model);
    expect([doll.ragdoll.bodies.length, doll.bodyOf('chest')]).toEqual([12, null]);
  });

  test('or is wrongly given, is refused with the cause', () => {
    const { model, joints } = makeModel(MIXAMO);
    refuses(null, {}, 'model must be an Object3D');
    refuses(new Group(), {}, 'it has no SkinnedMesh');
    refuses(model, null, 'options must be an object');
    refuses(model, { height: 2 }, 'height is not one of');
    refuses(model, { mass: -1 }, 'mass');
    refuses(model, { bones: [] }, 'bones must be an object');
    refuses(model, { bones: { tail: 'x' } }, 'bones.tail is not one of');
    refuses(model, { bones: { head: 'Kopf' } }, 'no bone is named "Kopf"');
    refuses(model, { bones: { head: new Bone() } }, 'bones.head must be a bone of the model');
    refuses(model, { bones: { head: joints.neck, chest: joints.neck } }, 'is both chest and head');
    refuses(
      makeModel({
        ...MIXAMO,
        chains: MIXAMO.chains.replace('@knee', '@knee, #Calf@knee').replace('Foot@ankle', 'Foot@knee, #Sole@ankle'),
      }).model,
      {},
      'are at one point',
    );
    refuses(place(model, { scale: [0, 0, 0] }), {}, '"Hero"');
  });
});

test('bad arguments change nothing', () => {
  const { doll } = stage();
  expectRefusal(() => doll.update(), 'INVALID_ARGUMENT', 'update: dt');
  expectRefusal(() => doll.update(DT, 2), 'INVALID_ARGUMENT', 'update: alpha');
  expectRefusal(() => doll.drive(11), 'INVALID_ARGUMENT', 'drive: strength');
  expect(doll.state).toBe('animated');
  doll.goLimp();
  expectRefusal(() => doll.animate(-1), 'INVALID_ARGUMENT', 'animate: seconds');
  expectRefusal(() => doll.getUp(1, new Vector3()), 'INVALID_ARGUMENT', 'getUp: up');
  expect(doll.state).toBe('limp');
  doll.dispose();
  expectRefusal(() => doll.goLimp(), 'DESTROYED', 'goLimp');
});

test.each(Object.entries(RIGS))('a rig of %s that goes limp on straight legs falls', (_, rig) => {
  for (const driven of [false, true]) {
    const scene = stage(rig);
    if (driven) scene.doll.drive();
    play(scene, 0.2);
    const hips = scene.doll.bodyOf('hips');
    const { y } = hips;
    scene.doll.goLimp();
    play(scene, 1.5);
    expect(hips.y).toBeLessThan(0.6 * y);
  }
});

test('a driven ragdoll goes with a model that is teleported', () => {
  const scene = stage();
  const { doll, model } = scene;
  doll.drive();
  play(scene, 0.3);
  const [x, y, z] = position(doll.bodyOf('head'));
  model.position.x += 50;
  doll.update(0);
  play(scene, 0.3, null, () => expectNear(position(doll.bodyOf('head')), [x + 50, y, z], 0.03));
  expectRefusal(() => doll.bodyOf('tail'), 'INVALID_ARGUMENT', 'tail is not one of');
});

test.each([2, 4])('a driven model of %d times the size follows a clip as closely for its size', (size) => {
  const [small, large] = [1, size].map((scale) => {
    const [figure, twin] = [makeModel(MIXAMO), makeModel(MIXAMO)];
    const mixers = [figure, twin].map(running);
    for (const { model } of [figure, twin]) model.scale.setScalar(scale);
    const world = makeWorld();
    const doll = new SkinnedRagdoll(world, figure.model);
    doll.drive();
    const gaps = [];
    const animate = () => mixers.map((mixer) => mixer.update(1.25 * DT));
    const ankleOf = ({ joints }) => pointOf(joints.ankle1);
    play({ world, doll }, 1.5, animate, () => gaps.push(ankleOf(figure).distanceTo(ankleOf(twin))));
    return Math.max(...gaps.slice(45)) / scale;
  });
  expect(large).toBeLessThan(1.3 * small);
});
