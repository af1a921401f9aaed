import { Ragdoll, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { addGround, DT, expectNear, expectRefusal, makeWorld, record, run, velocity } from './fixture.js';
import { expectNoTrace } from './no-trace.js';

const ROOT = { from: [0, 0, 0], to: [0, 1, 0], radius: 0.1 };
const withBone = (bone) => ({ bones: [ROOT, { ...ROOT, parent: 0, ...bone }] });
const restPose = (changes) => Object.assign(makeWorld().ragdoll().readPose([]), changes);

test('a ragdoll is a part, whose bodies have its options and go with it', () => {
  const world = makeWorld();
  const doll = world.ragdoll({ layer: 3, events: true, strength: 0.5, tag: 7, userData: 'guard' });
  const { bodies } = doll;
  expect(doll).toBeInstanceOf(Ragdoll);
  expect([doll.kind, doll.tag, doll.userData, doll.strength]).toEqual(['ragdoll', 7, 'guard', 0.5]);
  expect(bodies.map((body) => body.id)).toEqual(world.bodies.map((body) => body.id));
  expect([doll.constraint(5).kind, doll.constraint(5).a, doll.constraint(5).b]).toEqual([
    'hinge',
    bodies[5],
    bodies[4],
  ]);
  addGround(world);
  expect(record(world, 0.2)).not.toEqual([]);
  expect([1 << 3, 1].map((mask) => world.rayCast(0, 3, 0, 0, -2, 0, mask)?.body)).toEqual([bodies[3], undefined]);
  doll.destroy();
  expect([world.bodies.length, world.constraints.length, doll.bodies[0].destroyed]).toEqual([1, 0, true]);
  expectRefusal(() => doll.setStrength(1), 'DESTROYED', 'ragdoll 1');
  expectRefusal(() => doll.readPose([]), 'DESTROYED', 'ragdoll 1');
});

test('a disabled one neither moves nor is hit, and can be brought back elsewhere, at rest', () => {
  const world = makeWorld();
  const doll = world.ragdoll({ enabled: false, strength: 1, velocity: [5, 0, 0] });
  run(world, 0.2);
  expectNear(doll.readPose([]), restPose(), 0);
  expect(world.rayCast(0, 3, 0, 0, -3, 0)).toBeNull();
  doll.setPose(restPose({ 0: 10 }));
  doll.setEnabled(true);
  expect(world.rayCast(10, 3, 0, 0, -3, 0).body).toBe(doll.bodies[3]);
  expect(doll.bodies.flatMap(velocity)).toEqual(Array(36).fill(0));
});

test('its pose is blended between steps', () => {
  const world = makeWorld({ gravity: [0, 0, 0] });
  const doll = world.ragdoll({ velocity: [6, 0, 0] });
  world.step(DT);
  expectNear(
    [0, 0.5, 1].map((alpha) => doll.readPose(new Float32Array(84), alpha)[0]),
    [0, 0.05, 0.1],
    1e-3,
  );
});

test('it goes on without a limb, a joint or its root, and has them again after a restore', () => {
  const world = makeWorld();
  addGround(world);
  const doll = world.ragdoll({ strength: 1 });
  const [{ bodies }, state] = [doll, world.saveState()];
  bodies[7].destroy();
  bodies[3].setShape(Shape.box(0.1, 0.1, 0.1));
  doll.constraint(5).destroy();
  doll.setTargetPose(restPose({ 2: 0.5 }));
  run(world, 1);
  expect([doll.constraint(5), doll.constraint(7), doll.readPose(Array(84).fill(9))[49]]).toEqual([null, null, 9]);
  expectNear([bodies[3].y, bodies[3].z], [1.665, 0.5], 0.03);
  expect(bodies[5].y).toBeLessThan(0.4);
  bodies[0].destroy();
  doll.setPose(restPose());
  run(world, 1.5);
  expect(bodies[3].y).toBeLessThan(1);
  world.restoreState(state);
  expect(doll.bodies.every((body, i) => body === bodies[i] && !body.destroyed)).toBe(true);
  expectNear(doll.readPose([]), restPose(), 0);
});

test('bad options are refused by name, and leave no trace', () => {
  const cases = [
    [null, 'options'],
    [{ height: 0 }, 'height'],
    [{ mass: -1 }, 'mass'],
    [{ mass: 1e-18 }, 'mass'],
    [{ strength: 11 }, 'strength'],
    [{ position: [0, Number.NaN, 0] }, 'position.y'],
    [{ position: [0, 1e12, 0] }, 'position'],
    [{ velocity: [1e9, 0, 0], angularVelocity: [0, 0, 1e9] }, 'velocity'],
    [{ pose: [0, 0, 0, 0, 0, 0, 1] }, 'a flat array of 84'],
    [{ pose: restPose({ 9: '1' }) }, 'pose[9]'],
    [{ pose: restPose().fill(0, 10, 14) }, 'pose[10] to [13]'],
    [{ bones: [] }, 'bones'],
    [{ bones: Array(257).fill(ROOT) }, '256'],
    [{ bones: [ROOT], height: 2 }, 'height'],
    [{ bones: [{ ...ROOT, parent: 0 }] }, 'root'],
    [{ bones: [ROOT, null] }, 'bones[1]'],
    [withBone({ parent: 1 }), 'bones[1].parent'],
    [withBone({ parent: undefined }), 'bones[1].parent'],
    [withBone({ to: undefined }), 'needs to'],
    [withBone({ radius: 0 }), 'bones[1].radius'],
    [withBone({ hinge: [0, 0, 0] }), 'bones[1].hinge'],
    [withBone({ hinge: [1, 0, 0], swing: 1 }), 'bones[1].swing'],
    [withBone({ min: 0 }), 'bones[1].min'],
    [withBone({ twistMin: 1 }), 'twistMax'],
    [withBone({ swing: 4 }), 'bones[1].swing'],
  ];
  expectNoTrace((world) => {
    for (const [options, naming] of cases) expectRefusal(() => world.ragdoll(options), 'INVALID_ARGUMENT', naming);
    expectRefusal(() => world.ragdoll(withBone({ length: 1 })), 'UNKNOWN_OPTION', 'length');
  });
});

test('bad arguments are refused by name, and leave no trace', () => {
  expectNoTrace(
    (_, doll) => {
      const cases = [
        [() => doll.setStrength(), 'joints'],
        [() => doll.setStrength(1, 1, -1), 'follow'],
        [() => doll.setBoneStrength(12, 1), 'bone'],
        [() => doll.setBoneStrength(1, Number.NaN), 'share'],
        [() => doll.setTargetRoot(0, 0, 0), 'qx'],
        [() => doll.setTargetPose(restPose({ 80: Infinity })), 'pose[80]'],
        [() => doll.setPose(restPose({ 1: 1e12 })), 'position'],
        [() => doll.readPose(new Float32Array(7)), '84'],
        [() => doll.constraint(-1), 'bone'],
      ];
      for (const [call, naming] of cases) expectRefusal(call, 'INVALID_ARGUMENT', naming);
    },
    (world) => world.ragdoll({ position: [5, 0, 0], strength: 1 }),
  );
});
