import { Motor } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  goodArguments,
  NOT_FLAGS,
  NOT_NUMBERS,
  NOT_RATES,
  NOT_ROTATIONS,
  notVectors,
  refuseEachArgument,
} from './bad-values.js';
import { BALL, DT, expectRefusal, makeWorld } from './fixture.js';
import { join, KINDS, placesAt } from './joint-kinds.js';
import { expectNoTrace } from './no-trace.js';

const INVALID = 'INVALID_ARGUMENT';
const X = [1, 0, 0];

const NOT_LOADS = [...NOT_NUMBERS, null, -1, 1e31];
const NOT_VALUES = [...NOT_NUMBERS, null, 2e9, -2e9];
const NOT_MINIMA = NOT_VALUES.filter((value) => value !== -Infinity);
const NOT_MAXIMA = NOT_VALUES.filter((value) => value !== Infinity);
const NOT_POINTS = [null, ...notVectors(2e12)];
const NOT_AXES = [null, [0, 0, 0], { x: 0, y: -0, z: 0 }, ...notVectors(Infinity)];
const each = (key, values, rest) => values.map((value) => ({ ...rest, [key]: value }));
const NOT_SPRINGS = [
  2,
  'soft',
  [2, 1],
  {},
  { damping: 1 },
  { frequency: 1, stiffness: 1 },
  { frequency: 1, acceleration: true },
  ...each('frequency', [...NOT_RATES, null, 0, 1e-50]),
  ...each('damping', [...NOT_RATES, null], { frequency: 1 }),
  ...each('stiffness', NOT_LOADS),
  ...each('damping', NOT_LOADS, { stiffness: 1 }),
  ...each('stiffness', NOT_RATES, { acceleration: true }),
  ...each('acceleration', NOT_FLAGS, { stiffness: 1 }),
];

const COMMON = { collide: NOT_FLAGS, enabled: NOT_FLAGS, breakForce: NOT_LOADS, breakTorque: NOT_LOADS };
const AXIS = {
  min: NOT_MINIMA,
  max: NOT_MAXIMA,
  limitSpring: NOT_SPRINGS,
  friction: NOT_LOADS,
  spring: [...NOT_SPRINGS, 'velocity'],
  rest: NOT_VALUES,
  motor: [
    1,
    'off',
    ...each('target', NOT_VALUES),
    ...each('speed', NOT_VALUES),
    ...each('maxForce', NOT_LOADS),
    ...each('spring', NOT_SPRINGS),
  ],
};
const NOT_SETTINGS = [
  null,
  true,
  'open',
  [0, 1],
  { min: 2, max: 1 },
  ...Object.entries(AXIS).flatMap(([key, values]) => each(key, values)),
];
const NOT_PULLS = [...NOT_SPRINGS, null, 'locked'];
const NOT_FLEXES = [...NOT_SPRINGS, null, 'free', 'velocity'];
const SHORTHAND = { frequency: [...NOT_RATES, 0], damping: [...NOT_RATES, 1] };
const ANGULAR = { targetRotation: NOT_ROTATIONS, targetAngularVelocity: notVectors(2e9), maxTorque: NOT_LOADS };

const BAD_OPTIONS = {
  hinge: AXIS,
  slider: AXIS,
  fixed: { ...SHORTHAND, spring: NOT_FLEXES, linear: NOT_FLEXES, angular: NOT_FLEXES },
  ball: { ...ANGULAR, friction: NOT_LOADS, spring: NOT_PULLS, swing: [1], twistMin: [-1], twistMax: [1] },
  distance: { ...AXIS, ...SHORTHAND, max: [...NOT_MAXIMA, -1], length: [...NOT_VALUES, -1] },
  wheel: { suspension: NOT_SETTINGS, steering: NOT_SETTINGS, spin: NOT_SETTINGS },
  sixDof: { x: NOT_SETTINGS, angleZ: NOT_SETTINGS, radiusX: [{ max: -1 }], coneY: [{ max: -1 }], angle: [{ max: -1 }] },
  drive: {
    ...ANGULAR,
    targetPosition: NOT_POINTS,
    targetVelocity: notVectors(2e9),
    maxForce: NOT_LOADS,
    spring: NOT_PULLS,
    linear: NOT_PULLS,
    angular: NOT_PULLS,
  },
};

/** Refuses calls in a world whose falling ball has a constraint of this kind. */
function refusing(kind, refuse, options) {
  expectNoTrace(
    (_, joint) => {
      refuse(joint);
      expect(joint.world.constraintById(2)).toBeNull();
    },
    (world) => join(kind, world.bodies.at(-1), null, options),
  );
}

function refuseOptions(joint, options, code, naming, base) {
  const all = { breakForce: 1, userData: 'changed', ...options };
  expectRefusal(() => join(joint.kind, joint.a, null, { ...base, ...all }), code, naming);
  expectRefusal(() => joint.set(all), code, naming);
}

describe.each(KINDS)('a %s', (kind) => {
  const places = placesAt([0, 3, 0])[kind];
  const make = (world, a, b, ...options) => world[kind](a, b, ...Object.values(places), ...options);

  test('refuses each bad option, in its maker and in set', () => {
    refusing(kind, (joint) => {
      for (const [key, values] of Object.entries({ ...COMMON, ...BAD_OPTIONS[kind] })) {
        for (const value of values) refuseOptions(joint, { [key]: value }, INVALID, key);
      }
    });
  });

  test('refuses options that do not exist, or are no object', () => {
    refusing(kind, (joint) => {
      refuseOptions(joint, { colide: true }, 'UNKNOWN_OPTION', '"colide"');
      for (const key of ['point', 'axis', 'upright'])
        expectRefusal(() => joint.set({ [key]: X }), 'UNKNOWN_OPTION', key);
      for (const options of [null, 1, 'free', X]) {
        expectRefusal(() => make(joint.world, joint.a, null, options), INVALID, `${kind}: options`);
        expectRefusal(() => joint.set(options), INVALID, 'set: options');
      }
    });
  });

  test('needs two different, live bodies of its world', () => {
    const stranger = makeWorld().body(BALL);
    const prepare = (world) => {
      const body = world.body(BALL);
      body.destroy();
      return body;
    };
    expectNoTrace((world, gone) => {
      const [, body] = world.bodies;
      expectRefusal(() => make(world, body, body), INVALID, 'different bodies');
      expectRefusal(() => make(world, null, body), INVALID, `${kind}: a`);
      for (const [bad, code] of [
        [undefined, INVALID],
        [1, INVALID],
        [{ id: 1 }, INVALID],
        [stranger, 'WRONG_WORLD'],
        [gone, 'DESTROYED'],
      ]) {
        expectRefusal(() => make(world, bad, body), code, `${kind}: a`);
        expectRefusal(() => make(world, body, bad), code, `${kind}: b`);
      }
    }, prepare);
    stranger.world.destroy();
    expectRefusal(() => make(stranger.world, stranger, null), 'DESTROYED', 'world');
  });

  test.each(Object.keys(places).map((name, i) => [name, i]))('refuses a bad %s', (name, i) => {
    const frames = [null, X, ...each('position', NOT_POINTS), ...each('rotation', NOT_ROTATIONS)];
    const values = /^frame/.test(name) ? frames : /^point/.test(name) ? NOT_POINTS : NOT_AXES;
    refusing(kind, ({ world, a }) => {
      for (const value of [undefined, ...values]) {
        expectRefusal(() => world[kind](a, null, ...Object.values(places).with(i, value)), INVALID, `${kind}: ${name}`);
      }
    });
  });

  test('survives a getter that destroys its body, itself or its world', () => {
    const world = makeWorld();
    const destroying = (victim) => ({
      get collide() {
        victim.destroy();
        return true;
      },
    });
    const [a, b] = [world.body(BALL), world.body(BALL)];
    const joint = make(world, a, null);
    expectRefusal(() => joint.set(destroying(joint)), 'DESTROYED');
    expectRefusal(() => make(world, a, b, destroying(b)), 'DESTROYED');
    expect(world.constraints).toEqual([]);
    expectRefusal(() => make(world, a, null, destroying(world)), 'DESTROYED');
  });
});

test.each([
  ['hinge', { min: 1, max: 0.5 }, 'min must be at most the upper limit, 0.5, not 1'],
  ['slider', { min: 0.1, max: -0.1 }, 'min must be at most'],
  ['distance', { min: 2, max: 1 }, 'min must be at most'],
  ['distance', { length: 1, max: 2 }, 'either length or max'],
  ['distance', { length: 1, rest: 2, frequency: 1 }, 'either length or rest'],
  ['distance', { spring: { frequency: 1 }, frequency: 1 }, 'either spring or frequency'],
  ['fixed', { spring: { frequency: 1 }, damping: 1 }, 'either spring or damping'],
  ['ball', { twistMin: 1, twistMax: 0 }, 'twistMin must be at most', { axis: X }],
  ['ball', { swing: -1 }, 'swing must be at least 0', { axis: X }],
  ['ball', { swing: Number.NaN }, 'swing must be', { axis: X }],
])('a %s refuses %j', (kind, options, message, base) => {
  refusing(kind, (joint) => refuseOptions(joint, options, INVALID, message, base), base);
});

test('a new limit is checked against the one that stays', () => {
  const refuse = (joint) => expectRefusal(() => joint.set({ min: 2 }), INVALID, 'at most the upper limit, 1');
  refusing('hinge', refuse, { max: 1 });
});

test('the options that place a constraint are checked', () => {
  refusing('fixed', ({ world, a }) => {
    const cases = [
      ['fixed', 'point', NOT_POINTS],
      ['drive', 'point', NOT_POINTS],
      ['drive', 'upright', NOT_AXES],
      ['ball', 'axis', NOT_AXES],
    ];
    for (const [kind, key, values] of cases) {
      for (const value of values) expectRefusal(() => join(kind, a, null, { [key]: value }), INVALID, key);
    }
    expectRefusal(() => world.wheel(a, null, X, [1, 2, 3], [-2, -4, -6]), INVALID, 'must not be parallel');
    expectRefusal(() => world.distance(a, null, X, [1e11, 0, 0]), INVALID, 'within 1e9');
    expectRefusal(() => world.sixDof(a, null, { positon: X }, {}), 'UNKNOWN_OPTION', 'frameA');
  });
});

test('unknown keys are found at any depth', () => {
  refusing('wheel', (joint) => {
    for (const spin of [{ mx: 1 }, { motor: { mx: 1 } }, { motor: { spring: { frequency: 1, mx: 1 } } }]) {
      refuseOptions(joint, { spin }, 'UNKNOWN_OPTION', '"mx"');
    }
  });
});

const vector = (beyond) => Object.fromEntries([...'xyz'].map((axis) => [axis, [1, [beyond, -beyond]]]));
const AXIS_METHODS = {
  setLimits: [-1, 1],
  motor: [Motor.Velocity, 1],
};
const TARGET_METHODS = {
  setTargetPosition: vector(2e12),
  setTargetVelocity: vector(2e9),
  setTargetAngularVelocity: vector(2e9),
  setTargetRotation: { qx: [0, []], qy: [0, []], qz: [0, []], qw: [1, []] },
};
const CHANGES = {
  ...AXIS_METHODS,
  ...Object.fromEntries(Object.entries(TARGET_METHODS).map(([name, parameters]) => [name, goodArguments(parameters)])),
  steer: [1],
  set: [{ collide: true }],
  setEnabled: [false],
};
const READERS = ['value', 'speed', 'force', 'torque', 'anchorA', 'anchorB'];

describe('a method', () => {
  test('of an axis refuses each bad argument', () => {
    refusing('wheel', (joint) => {
      for (const axis of [joint, joint.axis('suspension')]) {
        for (const min of [undefined, 2, ...NOT_MINIMA])
          expectRefusal(() => axis.setLimits(min, 1), INVALID, 'setLimits: min');
        for (const max of [undefined, ...NOT_MAXIMA])
          expectRefusal(() => axis.setLimits(0, max), INVALID, 'setLimits: max');
        const bad = {
          mode: [undefined, 3, ...NOT_NUMBERS],
          target: [undefined, ...NOT_VALUES],
          limit: NOT_LOADS,
          frequency: [...NOT_RATES, 1e-50],
          damping: NOT_RATES,
        };
        for (const mode of Object.values(Motor)) {
          for (const [i, [name, values]] of Object.entries(bad).entries()) {
            for (const value of values)
              expectRefusal(() => axis.motor(...[mode, 1, 1, 1, 1].with(i, value)), INVALID, `motor: ${name}`);
          }
        }
      }
      for (const setting of NOT_SETTINGS) expectRefusal(() => joint.axis('spin').set(setting), INVALID, 'set: options');
      for (const name of [undefined, 0, 'steer', 'toString']) expectRefusal(() => joint.axis(name), INVALID, 'angleX');
      refuseEachArgument(joint, 'steer', { angle: [1, [2e9]] });
    });
  });

  test('of a drive refuses each bad argument', () => {
    refusing('drive', (joint) => {
      for (const [method, parameters] of Object.entries(TARGET_METHODS)) refuseEachArgument(joint, method, parameters);
      expectRefusal(() => joint.setTargetRotation(0, 0, 0, 0), INVALID, 'must not all be 0');
      refuseEachArgument(joint, 'setEnabled', { on: [true, NOT_FLAGS] });
      for (const method of READERS.slice(2))
        expectRefusal(() => joint[method](new Float32Array(2)), INVALID, `${method}: out`);
      expectRefusal(() => joint.world.constraintById('1'), INVALID, 'constraintById: id');
    });
  });

  const AXIAL = ['setLimits', 'motor'];
  test.each(
    Object.entries({
      hinge: AXIAL,
      slider: AXIAL,
      distance: AXIAL,
      fixed: [],
      sixDof: [],
      ball: ['setTargetRotation', 'setTargetAngularVelocity'],
      wheel: [...AXIAL, 'steer'],
      drive: Object.keys(TARGET_METHODS),
    }),
  )('that a %s does not have says so', (kind, own) => {
    refusing(kind, (joint) => {
      for (const [method, values] of Object.entries(CHANGES)) {
        if ([...own, 'set', 'setEnabled'].includes(method)) continue;
        expectRefusal(() => joint[method](...values), 'WRONG_CONSTRAINT', kind);
      }
      const foreign = joint.axis(kind === 'sixDof' ? 'spin' : 'coneZ');
      for (const [method, values] of Object.entries({ ...AXIS_METHODS, set: ['locked'] })) {
        expectRefusal(() => foreign[method](...values), 'WRONG_CONSTRAINT', `${method}: this ${kind}`);
      }
    });
  });

  test('of a destroyed constraint throws', () => {
    const joint = join('wheel', makeWorld().body(BALL), null);
    joint.destroy();
    const calls = { ...CHANGES, ...Object.fromEntries(READERS.map((name) => [name, []])), axis: ['x'] };
    for (const [method, values] of Object.entries(calls)) expectRefusal(() => joint[method](...values), 'DESTROYED');
  });
});

test('inside onPreSolve, constraints can be read but not made, changed or destroyed', () => {
  const prepare = (world) => {
    const [, lower, upper] = world.bodies;
    lower.set({ preSolve: true });
    return [join('wheel', lower, null), join('drive', upper, null)];
  };
  const [plain, meddled] = [false, true].map((meddling) => {
    const world = makeWorld();
    for (const y of [0, 0.99, 1.98]) world.body(BALL, { position: [0, y, 0] });
    const [wheel, drive] = prepare(world);
    let calls = 0;
    world.onPreSolve = () => {
      calls++;
      if (!meddling) return;
      for (const kind of KINDS) expectRefusal(() => join(kind, wheel.a, null), 'WORLD_LOCKED', kind);
      for (const [method, values] of Object.entries({ ...CHANGES, destroy: [] })) {
        expectRefusal(() => (method in TARGET_METHODS ? drive : wheel)[method](...values), 'WORLD_LOCKED', method);
      }
      expectRefusal(() => wheel.a.destroy(), 'WORLD_LOCKED');
      expect(READERS.flatMap((method) => wheel[method]()).every(Number.isFinite)).toBe(true);
      expect([wheel.destroyed, world.constraints.length, world.broken]).toEqual([false, 2, []]);
    };
    for (let i = 0; i < 3; i++) world.step(DT);
    expect(calls).toBeGreaterThan(0);
    return [world.hash(), world.fixed(wheel.a, null).id];
  });
  expect(meddled).toEqual(plain);
});
