import { Body, Motion, Runner, Shape, World } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  goodArguments,
  NOT_COUNTS,
  NOT_FLAGS,
  NOT_MASSES,
  NOT_NUMBERS,
  NOT_RATES,
  NOT_ROTATIONS,
  NOT_SIZES,
  notVectors,
  refuseEachArgument,
} from './bad-values.js';
import { BALL, CUBE, DT, expectRefusal, makeWorld } from './fixture.js';
import { addStatic, gridField, gridMesh } from './levels.js';
import { expectNoTrace } from './no-trace.js';

describe('a bad option', () => {
  test.each(
    Object.entries({
      motion: [...NOT_COUNTS, 3, 'static'],
      position: [null, ...notVectors(2e12)],
      rotation: NOT_ROTATIONS,
      velocity: notVectors(2e9),
      angularVelocity: notVectors(1e39),
      layer: [...NOT_COUNTS, 32, 256],
      friction: [null, ...NOT_RATES],
      staticFriction: NOT_RATES,
      restitution: [...NOT_RATES, 1.01],
      rollingResistance: NOT_RATES,
      surfaceVelocity: notVectors(2e9),
      frictionCombine: ['mean', 'default', 'toString', 1],
      restitutionCombine: ['max', 2],
      id: NOT_COUNTS,
      linearDamping: NOT_RATES,
      angularDamping: NOT_RATES,
      gravityFactor: [...NOT_NUMBERS, -2e9, 1e39],
      maxSpeed: NOT_RATES,
      maxAngularSpeed: NOT_RATES,
      density: NOT_MASSES,
      mass: NOT_MASSES,
      centerOfMass: notVectors(2e9),
      inertia: [...notVectors(1e31), [1, -1, 1], [1, 1, 1e-50]],
      inertiaRotation: [...NOT_ROTATIONS, [0, 1, 0, 1]],
      lockPosition: [true, [true], [2, 0, 0], ['x', 'y', 'z']],
      lockRotation: [7, { x: true }],
      enabled: NOT_FLAGS,
      sleeping: NOT_FLAGS,
      sleepSpeed: NOT_RATES,
      events: NOT_FLAGS,
      persistedEvents: NOT_FLAGS,
      sensor: NOT_FLAGS,
      continuous: NOT_FLAGS,
      smoothEdges: NOT_FLAGS,
      oneWay: [true, false, ...notVectors(Infinity)],
      preSolve: NOT_FLAGS,
      tag: [null, ...NOT_NUMBERS],
    }),
  )('%s stops a body from being made or changed', (key, values) => {
    const good = { position: [0, 9, 0], velocity: [1, 1, 1], density: 5, tag: 1, userData: 'changed' };
    expectNoTrace((world) => {
      for (const value of values) {
        const options = { ...good, [key]: value };
        expectRefusal(() => world.body(CUBE, options), 'INVALID_ARGUMENT', key);
        for (const body of world.bodies) expectRefusal(() => body.set(options), 'INVALID_ARGUMENT', key);
      }
    });
  });

  test.each(
    Object.entries({
      gravity: [null, ...notVectors(2e9)],
      lengthUnit: NOT_SIZES,
      sleeping: NOT_FLAGS,
      sleepSpeed: NOT_RATES,
      sleepTime: NOT_RATES,
      minRestitutionSpeed: NOT_RATES,
      penetrationSlop: NOT_RATES,
      speculativeDistance: NOT_RATES,
      subSteps: [...NOT_COUNTS, 0, 257],
      contactHertz: [...NOT_RATES, 0, 1e-50],
      jointHertz: [...NOT_RATES, 0, 1e-50],
      threads: [...NOT_COUNTS, 33],
      profile: NOT_FLAGS,
      maxBodies: [...NOT_COUNTS, 2 ** 24 + 1],
      maxBodyPairs: NOT_COUNTS,
      maxContacts: NOT_COUNTS,
      velocitySteps: NOT_COUNTS,
      positionSteps: NOT_COUNTS,
    }),
  )('%s stops a world from being made', (key, values) => {
    for (const value of values) expectRefusal(() => new World({ [key]: value }), 'INVALID_ARGUMENT', key);
  });

  test('that is unknown is named, with those that exist', () => {
    expectNoTrace((world) => {
      for (const call of [(options) => world.body(CUBE, options), (options) => world.bodies[1].set(options)]) {
        expectRefusal(() => call({ tag: 1, fricton: 1 }), 'UNKNOWN_OPTION', '"fricton"');
        expectRefusal(() => call({ constructor: 1 }), 'UNKNOWN_OPTION', 'friction');
        for (const options of [null, 1, 'a', [0, 1, 0]])
          expectRefusal(() => call(options), 'INVALID_ARGUMENT', 'options');
      }
    });
    expectRefusal(() => new World({ gravty: [0, 0, 0] }), 'UNKNOWN_OPTION', '"gravty"');
    expectRefusal(() => new World(null), 'INVALID_ARGUMENT', 'options');
  });

  test('gets a message with what would be right', () => {
    const message = 'position.y must be a number from -1e12 to 1e12, not NaN';
    expectRefusal(() => makeWorld().body(CUBE, { position: [0, Number.NaN, 0] }), 'INVALID_ARGUMENT', message);
  });

  const hinge = (world, options) => world.hinge(world.body(CUBE), null, [0, 0, 0], [0, 1, 0], options);

  test.each([
    ['from 0.6 to 1e9, not 0.2', (world) => world.character({ height: 0.2 })],
    ['from 0.6 to 1e9, not 0.3', (world) => world.character().setHeight(0.3)],
    ['null or a number above 0 and at most 1e9, not 0', () => new World({ contactHertz: 0 })],
    ['from 1.1754944e-38 to 1e9, not 1e-50', () => new World({ contactHertz: 1e-50 })],
    ['Solver.Soft, Solver.Coupled or Solver.Auto, not "Soft"', () => new World({ solver: 'Soft' })],
    ['sleepSpeed must be null or a number from 0 to 1e9', (world) => world.body(CUBE, { sleepSpeed: -1 })],
    ['inertia must be null, [x, y, z] or', (world) => world.body(CUBE, { inertia: 1 })],
    ['oneWay must be null, [x, y, z] or', (world) => world.body(CUBE, { oneWay: false })],
    ['frictionCombine must be null, "average"', (world) => world.body(CUBE, { frictionCombine: 1 })],
    ['region must be null or an object', (world) => world.force({ type: 'drag', region: 1 })],
    ['anchor must be a Body or null', (world) => world.force({ type: 'drag', anchor: 1 })],
    ['motor must be null or an object', (world) => hinge(world, { motor: 1 })],
    ['lockRotation must be booleans, as [x, y, z] or', (world) => world.body(CUBE, { lockRotation: true })],
  ])('is told: %s', (message, call) => {
    expectRefusal(() => call(makeWorld()), 'INVALID_ARGUMENT', message);
  });
});

// For each parameter: a good value, and bad ones besides those that are no numbers.
const vector = (prefix, beyond) =>
  Object.fromEntries([...'xyz'].map((axis) => [prefix + axis, [1, [beyond, -beyond]]]));
const QUATERNION = { qx: [1, []], qy: [0, []], qz: [0, []], qw: [1, []] };
const LAYER = [1, [-1, 32, 0.5]];
const FLAG = [false, NOT_FLAGS];

const BODY_METHODS = {
  setPosition: vector('', 2e12),
  setRotation: QUATERNION,
  setTransform: { ...vector('', 2e12), ...QUATERNION },
  setVelocity: vector('', 2e9),
  setAngularVelocity: vector('', 2e9),
  moveTo: { ...vector('', 2e12), ...QUATERNION, dt: [1, [0, -1, 1e-10, 3601]] },
  applyImpulse: vector('', 1e31),
  applyImpulseAt: { ...vector('', 1e39), ...vector('p', 2e12) },
  applyAngularImpulse: vector('', 1e31),
  applyForce: vector('', 1e31),
  applyForceAt: { ...vector('', 1e31), ...vector('p', 2e12) },
  applyTorque: vector('', 1e31),
  setMaterial: { friction: [1, [-1, 2e9]], restitution: [1, [-0.1, 1.1]] },
  setLayer: { layer: LAYER },
  setMotion: { motion: [Motion.Static, [3, -1]] },
  setGravityFactor: { factor: [2, [2e9]] },
  setEnabled: { on: FLAG },
  velocityAt: vector('', 2e12),
};

const WORLD_METHODS = {
  step: { dt: [DT, [-DT, 1e-10, 1e-50, 3601]] },
  setGravity: vector('', 2e9),
  setLayersCollide: { a: LAYER, b: LAYER, collide: FLAG },
  bodyById: { id: [1, []] },
};

describe('a bad argument', () => {
  test.each(Object.entries(BODY_METHODS))('of body.%s', (method, parameters) => {
    expectNoTrace((world) => {
      for (const body of world.bodies) refuseEachArgument(body, method, parameters);
    });
  });

  test.each(Object.entries(WORLD_METHODS))('of world.%s', (method, parameters) => {
    expectNoTrace((world) => refuseEachArgument(world, method, parameters));
  });

  test('of the other calls', () => {
    expectNoTrace((world) => {
      const [ground, box, , ball] = world.bodies;
      for (const count of [...NOT_COUNTS, 0, 257]) {
        expectRefusal(() => world.step(DT, count), 'INVALID_ARGUMENT', 'collisionSteps');
      }
      for (const shape of [undefined, null, 1, {}, box, Object.create(Shape.prototype)]) {
        expectRefusal(() => world.body(shape), 'INVALID_ARGUMENT', 'shape');
        expectRefusal(() => box.setShape(shape), 'INVALID_ARGUMENT', 'setShape: shape');
      }
      for (const body of [undefined, null, 2, {}, CUBE, Object.create(Body.prototype)]) {
        expectRefusal(() => world.setBodiesCollide(body, box, false), 'INVALID_ARGUMENT', 'setBodiesCollide: a');
        expectRefusal(() => world.setBodiesCollide(box, body, false), 'INVALID_ARGUMENT', 'setBodiesCollide: b');
      }
      for (const flag of [undefined, ...NOT_FLAGS]) {
        expectRefusal(() => world.setBodiesCollide(ground, box, flag), 'INVALID_ARGUMENT', ': collide');
      }
      expectRefusal(() => world.setBodiesCollide(box, box, false), 'INVALID_ARGUMENT', 'different');
      expectRefusal(() => world.setBodiesCollide(box, makeWorld().body(BALL), false), 'WRONG_WORLD', ': b');
      for (const onPreSolve of [1, true, 'f', {}]) {
        expectRefusal(() => Object.assign(world, { onPreSolve }), 'INVALID_ARGUMENT', 'onPreSolve');
      }
      expectRefusal(() => box.setTransform(5, 5, 5, 0, 0, 0, 0), 'INVALID_ARGUMENT', 'must not all be 0');
      expectRefusal(() => Object.assign(box, { tag: 'a' }), 'INVALID_ARGUMENT', 'tag');
      expectRefusal(() => box.velocityAt(0, 0, 0, new Float32Array(2)), 'INVALID_ARGUMENT', 'out');
      expectRefusal(() => ground.moveTo(0, 1, 0, 0, 0, 0, 1, DT), 'WRONG_MOTION', 'static');
      expectRefusal(() => ball.moveTo(1e12, 0, 0, 0, 0, 0, 1, 1e-9), 'INVALID_ARGUMENT', 'dt');
    });
  });
});

describe.each([
  ['a mesh', () => gridMesh(2, 1)],
  ['a height field', () => gridField(2, 1)],
  ['a scaled mesh', () => Shape.scaled(gridMesh(2, 1), 2, 1, -1)],
  ['a compound with a mesh in it', () => Shape.compound([{ shape: CUBE }, { shape: gridMesh(2, 1) }])],
])('%s on a dynamic body', (_name, make) => {
  test.each([
    ['creation', (world) => world.body(make())],
    ['setShape', (world) => world.bodies[1].setShape(make())],
    ['setMotion', (_world, level) => level.setMotion(Motion.Dynamic)],
    ['set', (_world, level) => level.set({ motion: Motion.Dynamic, position: [0, 9, 0], mass: 1, userData: 1 })],
  ])('is refused by %s, with what to use', (_way, call) => {
    expectNoTrace(
      (world, level) => {
        for (const advice of ['convexHull', 'compound of convex', 'kinematic or static']) {
          expectRefusal(() => call(world, level), 'WRONG_SHAPE', advice);
        }
        expect([world.bodies[1].shape === CUBE, level.motion]).toEqual([true, Motion.Kinematic]);
      },
      (world) => world.body(make(), { motion: Motion.Kinematic, position: [9, 9, 9] }),
    );
  });
});

test.each([Motion.Kinematic, Motion.Dynamic])('a plane is refused on a body of motion %i', (motion) => {
  expectNoTrace(
    (world, floor) => {
      expectRefusal(() => world.body(Shape.plane(), { motion }), 'WRONG_SHAPE', 'plane must be static');
      expectRefusal(() => floor.setMotion(motion), 'WRONG_SHAPE', 'plane must be static');
    },
    (world) => addStatic(world, Shape.plane(), { position: [0, -9, 0] }),
  );
});

describe('a destroyed object', () => {
  const RAY = [0, 0, 0, 1, 0, 0];
  const PLACED = [BALL, [0, 0, 0], [0, 0, 0, 1]];
  const QUERIES = {
    rayCast: RAY,
    rayCastAll: RAY,
    rayCastMany: [Float64Array.from(RAY), new Float64Array(11)],
    shapeCast: [...PLACED, 1, 0, 0],
    shapeCastAll: [...PLACED, 1, 0, 0],
    overlapShape: PLACED,
    overlapBounds: [RAY.slice(0, 3), RAY.slice(3)],
    overlapPoint: [0, 0, 0],
    closestPoint: [0, 0, 0],
  };

  /** Calls every method of the class but `destroy`, with good arguments, or none where none are listed. */
  function refuseEveryMethod(object, Class, methods, others) {
    const members = Object.entries(Object.getOwnPropertyDescriptors(Class.prototype));
    const names = members.filter(([name, { value }]) => value && name !== 'constructor' && name !== 'destroy');
    expect(names.length).toBeGreaterThan(Object.keys(methods).length);
    for (const [name] of names) {
      const list = others[name] ?? QUERIES[name] ?? goodArguments(methods[name] ?? {});
      expectRefusal(() => object[name](...list), 'DESTROYED', 'destroyed');
    }
  }

  function refuseBody(body) {
    refuseEveryMethod(body, Body, BODY_METHODS, { set: [{ tag: 1 }], setShape: [CUBE], readPose: [[]] });
    expectRefusal(() => Object.assign(body, { tag: 1 }), 'DESTROYED');
  }

  test('body throws from every method, and leaves the one in its place alone', () => {
    expectNoTrace(
      (_world, body) => refuseBody(body),
      (world) => {
        const body = world.body(BALL, { position: [9, 9, 9] });
        body.destroy();
        world.body(BALL, { position: [9, 9, 9] });
        return body;
      },
    );
  });

  test('world throws from every method, as do its bodies, batches and runners', () => {
    const world = makeWorld();
    const body = world.body(BALL);
    const batch = world.batch([body]);
    const runner = new Runner(world);
    world.destroy();
    expectNoTrace(() => {
      refuseEveryMethod(world, World, WORLD_METHODS, { setBodiesCollide: [body, body, false] });
      refuseBody(body);
      body.destroy();
      const calls = [() => batch.readPoses([]), () => batch.readMatrices([]), () => new Runner(world)];
      for (const call of [...calls, () => runner.update(0), () => runner.stepOnce()]) expectRefusal(call, 'DESTROYED');
    });
  });

  test('is noticed when a getter on the options destroys it', () => {
    const world = makeWorld();
    const body = world.body(BALL);
    const destroying = (victim) => ({
      get tag() {
        victim.destroy();
        return 1;
      },
    });
    expectRefusal(() => body.set(destroying(body)), 'DESTROYED', 'body');
    expectRefusal(() => world.body(BALL, destroying(world)), 'DESTROYED', 'world');
  });
});

test('an id that a script has overwritten leads to no other object', () => {
  const world = makeWorld();
  const [first, second] = [world.body(BALL), world.body(BALL, { position: [5, 0, 0] })];
  const [kept, renamed] = [world.force({ type: 'drag' }), world.force({ type: 'drag' })];
  second.id = first.id;
  renamed.id = kept.id;
  renamed.setEnabled(false);
  expect([kept.enabled, renamed.enabled]).toEqual([true, false]);
  expect(world.grab(second, [5, 0, 0]).body).toBe(second);
});

test('a huge argument of the wrong kind is refused before it is copied', () => {
  const huge = new Uint8Array(2 ** 31);
  expectNoTrace((world) => {
    for (const list of [huge, new Array(2 ** 32 - 1)]) {
      expectRefusal(() => world.batch(list), 'INVALID_ARGUMENT', 'bodies[0]');
    }
    for (const open of [World.deserialize, Shape.deserialize, (bytes) => world.restoreState(bytes)]) {
      expectRefusal(() => open(huge), 'DATA_OVER_LIMIT', '2 GiB');
    }
  });
});

test('a reservation beyond memory is refused, and other worlds go on', () => {
  const most = 2 ** 24;
  expectNoTrace(() => {
    expectRefusal(() => new World({ maxBodies: most, maxBodyPairs: most, maxContacts: most }), 'OUT_OF_MEMORY');
  });
});
