import { Body, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  G,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  spin,
  state,
  UNDAMPED,
  velocity,
} from './fixture.js';
import { corners, turn } from './maths.js';

const MOVING = {
  position: [1, 2, 3],
  rotation: [0.5, -0.5, 0.5, 0.5],
  velocity: [4, 5, 6],
  angularVelocity: [7, 8, 9],
};
const MOVING_STATE = Object.values(MOVING).flat();

describe('a new body', () => {
  test('is dynamic and at rest at the origin', () => {
    const world = makeWorld();
    const body = world.body(CUBE);
    expect(body).toBeInstanceOf(Body);
    expect(state(body)).toEqual([0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
    expect([body.motion, body.awake, body.enabled, body.destroyed]).toEqual([Motion.Dynamic, true, true, false]);
    expect([body.id, body.tag, body.userData, body.mass()]).toEqual([1, 0, undefined, 1000]);
    expect(body.world).toBe(world);
    expect(body.shape).toBe(CUBE);
  });

  test('has the documented defaults, for which undefined stands too', () => {
    const defaults = { motion: Motion.Dynamic, layer: 0, friction: 0.2, restitution: 0, linearDamping: 0.05 };
    Object.assign(defaults, { angularDamping: 0.05, gravityFactor: 1, density: 1000, maxSpeed: 500, tag: 0 });
    Object.assign(defaults, { maxAngularSpeed: 1e9, enabled: true, sleeping: true, rollingResistance: 0 });
    const slide = (options) => {
      const world = makeWorld();
      addGround(world, { friction: 1 });
      world.body(CUBE, { position: [0, 1, 0], ...MOVING, ...options });
      world.body(BALL, { position: [0, 50, 0], velocity: [900, 0, 0], angularVelocity: [90, 0, 0], ...options });
      run(world, 3);
      return world.bodies.map(state);
    };
    expect(slide(defaults)).toEqual(slide({}));
    expect(slide(Object.fromEntries(Object.keys(defaults).map((key) => [key, undefined])))).toEqual(slide({}));
  });

  test.each([
    ['arrays', (list) => list],
    ['Float32Arrays', (list) => Float32Array.from(list)],
    ['Float64Arrays', (list) => Float64Array.from(list)],
    ['objects', ([x, y, z, w]) => ({ x, y, z, w })],
  ])('takes vectors as %s', (_name, convert) => {
    const options = Object.fromEntries(Object.entries(MOVING).map(([key, list]) => [key, convert(list)]));
    expect(state(makeWorld().body(CUBE, options))).toEqual(MOVING_STATE);
  });

  test('takes options from getters, even ones that use the world', () => {
    const world = makeWorld();
    class Spawn {
      velocity = [4, 5, 6];
      get position() {
        return world.body(BALL, { position: [1, 2, 3], velocity: [9, 9, 9], tag: 9 });
      }
    }
    const body = world.body(CUBE, new Spawn());
    expect([...position(body), ...velocity(body), body.tag]).toEqual([1, 2, 3, 4, 5, 6, 0]);
  });

  test('keeps a position in double precision', () => {
    const far = [1e7 + 1e-6, -1e12, 0.1];
    expect(position(makeWorld().body(CUBE, { position: far }))).toEqual(far);
  });

  test.each([2, 1e-60, 1e300])('normalises a rotation of length %d', (size) => {
    const body = makeWorld().body(CUBE, { rotation: [0.6 * size, 0, 0, 0.8 * size] });
    expectNear(rotation(body), [0.6, 0, 0, 0.8], 1e-7);
    body.setRotation(0, 0.8 * size, 0.6 * size, 0);
    expectNear(rotation(body), [0, 0.8, 0.6, 0], 1e-7);
  });

  test('has the mass of its volume unless one is given, and none when static', () => {
    const world = makeWorld();
    expectNear(world.body(BALL, { density: 6 }).mass(), Math.PI, 1e-6);
    expect(world.body(BALL, { density: 6, mass: 2.5 }).mass()).toBe(2.5);
    expect(world.body(BALL, { mass: 2.5, motion: Motion.Static }).mass()).toBe(0);
  });

  test("is placed by its shape's origin, wherever its centre of mass is", () => {
    const world = makeSpace();
    const body = world.body(Shape.convexHull(corners(1, 1, 1, [5, 0, 0])), { rotation: turn([0, 0, 1], Math.PI / 2) });
    run(world, 0.1);
    expectNear(position(body), [0, 0, 0], 1e-6);
    expectNear([...body.bounds().min, ...body.bounds().max], [-1, 4, -1, 1, 6, 1], 1e-5);
  });
});

describe('setters', () => {
  test('show in the fields at once, and change nothing else', () => {
    const body = makeWorld().body(CUBE, MOVING);
    body.setPosition(-1, -2, -3);
    expect(state(body)).toEqual([-1, -2, -3, ...MOVING_STATE.slice(3)]);
    body.setRotation(1, 0, 0, 0);
    body.setVelocity(0.5, 0.25, 0);
    expect(state(body)).toEqual([-1, -2, -3, 1, 0, 0, 0, 0.5, 0.25, 0, 7, 8, 9]);
    body.setTransform(3, 2, 1, 0, 1, 0, 0);
    body.setAngularVelocity(-1, 0, 1);
    body.refresh();
    expect(state(body)).toEqual([3, 2, 1, 0, 1, 0, 0, 0.5, 0.25, 0, -1, 0, 1]);
  });

  test('take a velocity that has decayed below single precision as zero', () => {
    const body = makeWorld().body(CUBE, MOVING);
    body.setVelocity(1e-60, 1, 0);
    expect(velocity(body)).toEqual([0, 1, 0]);
  });

  test('give a static body no velocity', () => {
    const body = makeWorld().body(CUBE, { ...MOVING, motion: Motion.Static });
    body.setVelocity(1, 1, 1);
    body.setAngularVelocity(1, 1, 1);
    body.applyImpulse(1, 1, 1);
    expect([...velocity(body), ...spin(body), body.awake]).toEqual([0, 0, 0, 0, 0, 0, false]);
  });

  test('setMotion stops a fall, and starts it again', () => {
    const world = makeWorld();
    const body = world.body(CUBE, UNDAMPED);
    run(world, 0.5);
    body.setMotion(Motion.Kinematic);
    run(world, 0.5);
    expectNear(body.vy, -G / 2, 1e-3);

    body.setMotion(Motion.Static);
    const height = body.y;
    run(world, 0.5);
    expect([body.motion, body.y, body.vy, body.mass()]).toEqual([Motion.Static, height, 0, 0]);

    body.setMotion(Motion.Dynamic);
    run(world, 1);
    expectNear([body.vy, body.mass()], [-G, 1000], 1e-3);
  });

  test('setEnabled freezes a body and lets others through, then resumes', () => {
    const world = makeSpace();
    const body = world.body(CUBE, { ...UNDAMPED, velocity: [0, 1, 0] });
    const passer = world.body(BALL, { ...UNDAMPED, position: [-2, 0, 0], velocity: [4, 0, 0] });
    body.setEnabled(false);
    run(world, 1);
    expect([body.enabled, body.awake, body.y, body.vy, passer.vx]).toEqual([false, false, 0, 1, 4]);
    body.setEnabled(true);
    run(world, 1);
    expectNear(body.y, 1, 1e-4);
  });

  test('setGravityFactor scales gravity', () => {
    const world = makeWorld();
    const body = world.body(CUBE, UNDAMPED);
    body.setGravityFactor(-0.5);
    run(world, 1);
    expectNear(body.vy, G / 2, 1e-3);
  });

  test('setMaterial reaches a contact that already exists', () => {
    const world = makeWorld();
    addGround(world, { friction: 1 });
    const body = world.body(CUBE, { ...UNDAMPED, position: [0, 0.5, 0], friction: 0, velocity: [0.5, 0, 0] });
    run(world, 0.5);
    expectNear(body.vx, 0.5, 1e-3);
    body.setMaterial(0.04, 0);
    run(world, 0.2);
    expectNear(body.vx, 0.5 - 0.2 * Math.sqrt(0.04) * G, 0.005);
  });

  test('tag holds any finite number, and userData anything', () => {
    const userData = { name: 'crate' };
    const body = makeWorld().body(CUBE, { tag: 2 ** 53 - 1, userData });
    expect(body.tag).toBe(2 ** 53 - 1);
    expect(body.userData).toBe(userData);
    body.sleep();
    body.tag = -0.1;
    expect([body.tag, body.awake]).toEqual([-0.1, false]);
  });
});

describe('set', () => {
  test('gives the body that would have been made with the same options', () => {
    const options = { ...MOVING, friction: 0.7, staticFriction: 0.9, restitution: 0.4, rollingResistance: 0.1 };
    Object.assign(options, { mass: 3, centerOfMass: [0.1, 0, 0], inertia: [1, 2, 2.5], gravityFactor: 2, tag: 5 });
    Object.assign(options, { inertiaRotation: [0, 1, 0, 1], lockPosition: [false, false, true], maxSpeed: 8 });
    Object.assign(options, { linearDamping: 0.3, angularDamping: 0.1, frictionCombine: 'minimum', userData: 'u' });
    const [made, changed] = [options, {}].map((initial) => {
      const world = makeWorld();
      addGround(world);
      return world.body(CUBE, initial);
    });
    changed.set(options);
    for (const body of [made, changed]) run(body.world, 2);
    expect([changed.hash(), changed.tag, changed.userData]).toEqual([made.hash(), 5, 'u']);
  });

  test('keeps what is left out or undefined', () => {
    const body = makeWorld().body(CUBE, { ...MOVING, mass: 3, tag: 5, userData: 'u' });
    body.set({ friction: 1, position: undefined, mass: undefined, userData: undefined });
    expect([...state(body), body.mass(), body.tag, body.userData]).toEqual([...MOVING_STATE, 3, 5, 'u']);
    body.set({ rotation: [0, 0, 0, 1] });
    expect(position(body)).toEqual(MOVING.position);
  });

  test('wakes nothing when nothing changes', () => {
    const body = makeWorld().body(CUBE, { friction: 0.5, inertia: [1, 2, 2], inertiaRotation: [1, 2, 3, 4] });
    body.sleep();
    body.set({});
    body.set({ friction: 0.5, userData: 1 });
    expect(body.awake).toBe(false);
  });

  test('goes back to derived mass properties with null', () => {
    const body = makeSpace().body(CUBE, { mass: 3, centerOfMass: [0, 1, 0], inertia: [1, 1, 1] });
    body.set({ mass: null, centerOfMass: null, inertia: null, density: 6 });
    body.applyImpulseAt(6, 0, 0, 0, 1, 0);
    expectNear([body.mass(), body.vx, body.wz], [6, 1, -6], 1e-5);
  });

  test('gives a static body its new motion before its velocity', () => {
    const body = makeWorld().body(CUBE, { motion: Motion.Static });
    body.set({ velocity: [1, 2, 3], motion: Motion.Kinematic });
    expect(velocity(body)).toEqual([1, 2, 3]);
  });
});

test('velocityAt adds the spin about the centre of mass', () => {
  const options = { position: [10, 0, 0], centerOfMass: [0, 1, 0], velocity: [1, 0, 0], angularVelocity: [0, 0, 2] };
  const body = makeWorld().body(CUBE, options);
  expectNear(body.velocityAt(13, 1, 0), [1, 6, 0], 1e-6);
  const out = new Float32Array(3);
  expect(body.velocityAt(10, 0, 0, out)).toBe(out);
  expectNear(out, [3, 0, 0], 1e-6);
});

test('bounds are tight around a turned body', () => {
  const { min, max } = makeWorld()
    .body(CUBE, { position: [1e7, 0, 0], rotation: turn([0, 1, 0], Math.PI / 4) })
    .bounds();
  expectNear(min, [1e7 - Math.SQRT1_2, -0.5, -Math.SQRT1_2], 1e-6);
  expectNear(max, [1e7 + Math.SQRT1_2, 0.5, Math.SQRT1_2], 1e-6);
});

test('hash follows pose and velocities, and not the id', () => {
  const world = makeWorld();
  const hashes = [MOVING, MOVING, ...Object.keys(MOVING).map((key) => ({ ...MOVING, [key]: undefined }))].map(
    (options) => world.body(CUBE, options).hash(),
  );
  expect(hashes[0]).toMatch(/^[0-9a-f]{16}$/);
  expect(hashes[1]).toBe(hashes[0]);
  expect(new Set(hashes).size).toBe(5);
});

test('a destroyed body keeps its last fields when another takes its place', () => {
  const world = makeWorld();
  const body = world.body(CUBE, { ...MOVING, motion: Motion.Kinematic, tag: 7, userData: 'u' });
  world.step(DT);
  const fields = () => [...state(body), body.id, body.tag, body.userData, body.motion, body.enabled, body.awake];
  const last = fields();
  body.destroy();
  const heir = world.body(BALL, { tag: 8 });
  run(world, 0.1);
  body.destroy();
  expect(fields()).toEqual(last);
  expect([body.destroyed, heir.destroyed, world.stats().bodies]).toEqual([true, false, 1]);
});

test('hundreds of bodies come and go, and each keeps its own id and last values', () => {
  const world = makeSpace();
  const make = (i) => world.body(BALL, { position: [3 * i, 0.1, 0], angularVelocity: [0, 0, i / 16], tag: i });
  const bodies = Array.from({ length: 200 }, (_, i) => make(i));
  const before = bodies.map((body) => state(body));
  const gone = bodies.filter((body) => body.id % 70 !== 0);
  for (const body of gone) body.destroy();
  run(world, 0.1);
  const heir = make(0);

  for (const body of gone) expect([state(body), body.tag]).toEqual([before[body.id - 1], body.id - 1]);
  expect(world.bodies.map((body) => body.id)).toEqual([70, 140, 201]);
  expect([140, 201].map((id) => world.bodyById(id))).toEqual([bodies[139], heir]);
  for (const id of [0, 1, 69, 70.5, -70, 200, 202, 2 ** 32 + 70]) expect(world.bodyById(id)).toBeNull();
});
