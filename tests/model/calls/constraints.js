// A constraint's facts are its kind, the ids of its bodies, the axes that it can set and the options that all kinds
// have. Whether one that a part made is enabled or broken is up to that part.
import assert from 'node:assert/strict';
import { Motor } from 'cairn-physics';
import { KINDS, placesAt } from '../../api/joint-kinds.js';
import { mayPassLimit } from '../arguments.js';

const SIX_DOF_AXES = ['x', 'y', 'angleX', 'angleZ', 'coneX', 'radiusY', 'distance', 'angle'];
const AXES = [...SIX_DOF_AXES, 'steering', 'spin'];
const SETTABLE = {
  hinge: ['angleX'],
  slider: ['x'],
  distance: ['distance'],
  wheel: ['spin', 'y', 'steering'],
  sixDof: SIX_DOF_AXES,
  gear: ['x'],
  pulley: ['distance', 'x', 'y'],
  path: ['x', 'angle'],
};

export function addConstraint(world, kind, a, b, { enabled, userData, axes = SETTABLE[kind] ?? [], ...options }) {
  return world.add('Constraint', { kind, a, b, axes, enabled, broken: false, options }, userData);
}

const spring = (roll) =>
  roll.chance(0.5) ? { frequency: roll.or(3, 1e-9, 1e9) } : { stiffness: roll.or(5e3, 1e30), damping: 10 };

const limits = (roll) => [roll.pick([0, -Infinity]), roll.pick([0, 0.5, roll.or(Infinity, 1e9)])];

function axisOptions(roll) {
  const [min, max] = limits(roll);
  const motor = { speed: roll.rate(2)[0], maxForce: roll.or(500, 0, 1e30) };
  return { min, max, ...roll.some({ friction: roll.or(20, 1e30), spring: spring(roll), motor }) };
}

const OWN_OPTIONS = {
  hinge: axisOptions,
  slider: axisOptions,
  distance: axisOptions,
  fixed: (roll) => roll.some({ spring: spring(roll) }),
  ball: (roll) => roll.some({ friction: 5, targetRotation: roll.turn(), spring: spring(roll) }),
  wheel: (roll) => roll.some({ suspension: axisOptions(roll), steering: 'free' }),
  sixDof: (roll) => roll.some({ x: 'locked', y: 'locked', angleX: axisOptions(roll), coneX: axisOptions(roll) }),
  drive: (roll) => roll.some({ targetPosition: roll.place(), maxForce: roll.or(1e4, 0), angular: 'free' }),
  gear: (roll) => roll.some({ backlash: roll.or(0.1, 0, 1e9) }),
  pulley: axisOptions,
  path: (roll) => ({ ...axisOptions(roll), follow: roll.chance(0.5) }),
};

const commonOptions = (roll) =>
  roll.some({ collide: roll.chance(0.5), breakForce: roll.pick([0, 50, 5e4]), enabled: roll.chance(0.8), userData: 7 });

const commonOf = (options) =>
  Object.fromEntries(Object.entries(options).filter(([key]) => ['collide', 'breakForce'].includes(key)));

function setEnabled({ facts }, on) {
  if (facts.enabled !== undefined) facts.enabled = on;
  facts.broken &&= !on;
}

const makers = KINDS.map((kind) => [
  `World#${kind}`,
  {
    weight: 3,
    needs: 'Body',
    changes: true,
    args({ roll, scene, it }) {
      const [a, b] = [scene.pick(roll, 'Body', it), roll.chance(0.2) ? null : scene.pick(roll, 'Body', it)];
      const axis = kind === 'ball' && roll.chance(0.5) && { axis: [0, 1, 0], swing: 0.5 };
      const options = { ...commonOptions(roll), ...(roll.chance(0.6) && OWN_OPTIONS[kind](roll)), ...axis };
      return [a, b, ...Object.values(placesAt(roll.place())[kind]), options];
    },
    refusals: (_, a, b) => a === b && 'INVALID_ARGUMENT',
    doubts: mayPassLimit,
    after({ it }, real, a, b, ...rest) {
      const { enabled = true, userData, axis, ...options } = rest.at(-1);
      const axes = axis && ['angleX', 'coneX'];
      const made = addConstraint(it, kind, a.id, b?.id, { enabled, userData, axes, ...commonOf(options) });
      assert.ok(made.real === real);
    },
  },
]);

function addTransmission(kind) {
  return ({ it }, real, ...args) => {
    const { enabled = true, userData, ...options } = args.at(-1);
    const made = addConstraint(it, kind, real.a.id, real.b?.id, { enabled, userData, ...commonOf(options) });
    assert.ok(made.real === real);
  };
}

const allOptions = (kind, roll) => ({ ...commonOptions(roll), ...(roll.chance(0.6) && OWN_OPTIONS[kind](roll)) });

const betweenBodies = (kind, places, own) => ({
  needs: 'Body',
  changes: true,
  args({ roll, scene, it }) {
    const [a, b] = [scene.pick(roll, 'Body', it), roll.chance(0.2) ? null : scene.pick(roll, 'Body', it)];
    return [a, b, ...places(roll), { ...allOptions(kind, roll), ...roll.some(own) }];
  },
  refusals: (_, a, b) => a === b && 'INVALID_ARGUMENT',
  doubts: mayPassLimit,
  after: addTransmission(kind),
});

const spread = (roll, count) =>
  Array.from({ length: count }, (_, i) => [i + roll.between(0, 0.5), roll.between(0, 5), 0]);

const TRANSMISSION_CALLS = {
  'World#gear': {
    needs: 'Constraint',
    changes: true,
    args({ roll, scene, it }) {
      const pair = [0, 1].map(() => scene.pick(roll, 'Constraint', it));
      return [...pair, roll.or(-2, 1e-4, 1e4), allOptions('gear', roll)];
    },
    refusals(_, ...pair) {
      const facts = pair.slice(0, 2).map((each) => each.facts);
      if (!facts.every(hasMainAxis)) return 'WRONG_CONSTRAINT';
      return (pair[0] === pair[1] || facts.some(({ kind }) => !KINDS.includes(kind))) && 'INVALID_ARGUMENT';
    },
    after: addTransmission('gear'),
  },
  'World#pulley': betweenBodies('pulley', (roll) => spread(roll, 4), { ratio: 2 }),
  'World#path': betweenBodies('path', (roll) => [spread(roll, 3).flat()], { closed: true }),
};

const only = (suits, args) => ({
  changes: true,
  doubts: mayPassLimit,
  args,
  refusals: ({ it }) => !suits(it.facts) && 'WRONG_CONSTRAINT',
});

const ofKind = (kinds, args) => only(({ kind }) => kinds.includes(kind), args);

const AXIS_ARGUMENTS = {
  setLimits: ({ roll }) => limits(roll),
  motor: ({ roll }) => [roll.pick(Object.values(Motor)), roll.rate(2)[0], roll.or(3000, 0, 1e30), roll.or(2, 1e9), 1],
  applyEffort: ({ roll }) => [roll.load(500)[0]],
};

const hasMainAxis = ({ kind, axes }) => axes.length > 0 && kind !== 'sixDof';

const axisCalls = Object.entries(AXIS_ARGUMENTS).flatMap(([method, args]) => {
  const traits = { unbounded: method === 'setLimits', participates: method === 'applyEffort' };
  return [
    [`Constraint#${method}`, { ...only(hasMainAxis, args), ...traits }],
    [`ConstraintAxis#${method}`, { ...only(({ settable }) => settable, args), ...traits }],
  ];
});

const vectorReader = { args: ({ roll }) => [roll.output(3)] };

const batchReader = (method) => ({
  args: ({ it }) => [new Float64Array(it.facts.constraints.length).fill(-7)],
  after: ({ it }, numbers) =>
    assert.deepEqual(
      [...numbers],
      it.facts.constraints.map((each) => (each.destroyed ? -7 : each.real[method]())),
    ),
});

export const CONSTRAINT_CALLS = {
  ...Object.fromEntries(makers),
  ...TRANSMISSION_CALLS,
  'Constraint#axis': {
    weight: 4,
    args: ({ roll, it }) => [roll.pick(it.facts.axes.length > 0 && roll.chance(0.7) ? it.facts.axes : AXES)],
    after({ scene, it }, real, name) {
      assert.ok(it.real.axis(name) === real);
      scene.add('ConstraintAxis', real, it, { settable: it.facts.axes.includes(name) });
    },
  },
  ...Object.fromEntries(axisCalls),
  'ConstraintAxis#set': only(
    ({ settable }) => settable,
    ({ roll }) => [roll.pick(['free', 'locked', axisOptions(roll)])],
  ),
  'ConstraintAxis#value': {},
  'ConstraintAxis#speed': {},
  'Constraint#value': {},
  'Constraint#speed': {},
  'ConstraintBatch#readValues': batchReader('value'),
  'ConstraintBatch#readSpeeds': batchReader('speed'),
  'ConstraintBatch#applyEfforts': {
    ...only(
      ({ constraints }) => constraints.every(({ facts }) => hasMainAxis(facts)),
      ({ roll, it }) => [Float32Array.from(it.facts.constraints, () => roll.between(-500, 500))],
    ),
    participates: true,
  },
  'Constraint#force': vectorReader,
  'Constraint#torque': vectorReader,
  'Constraint#anchorA': vectorReader,
  'Constraint#anchorB': vectorReader,
  'Constraint#steer': ofKind(['wheel'], ({ roll }) => [roll.rate(0.5)[0]]),
  'Constraint#setTargetPosition': ofKind(['drive'], ({ roll }) => roll.point()),
  'Constraint#setTargetVelocity': ofKind(['drive'], ({ roll }) => roll.rate(2)),
  'Constraint#setTargetRotation': ofKind(['drive', 'ball'], ({ roll }) => roll.turn()),
  'Constraint#setTargetAngularVelocity': ofKind(['drive', 'ball'], ({ roll }) => roll.rate(2)),
  'Constraint#set': {
    weight: 6,
    changes: true,
    args: ({ roll, it }) => [{ ...commonOptions(roll), ...OWN_OPTIONS[it.facts.kind](roll) }],
    after({ it }, _, options) {
      it.facts.options = { ...it.facts.options, ...commonOf(options) };
      it.userData = options.userData ?? it.userData;
      if (options.enabled !== undefined) setEnabled(it, options.enabled);
    },
  },
  'Constraint#get': {
    unbounded: true,
    after: ({ it }, { enabled, userData }) => assert.deepEqual([enabled, userData], [it.real.enabled, it.userData]),
  },
  'Constraint#setEnabled': {
    weight: 4,
    changes: true,
    args: ({ roll }) => [roll.chance(0.6)],
    after: ({ it }, _, on) => setEnabled(it, on),
  },
  'Constraint#destroy': {
    weight: 6,
    changes: true,
    lasting: true,
    after: ({ it }) => it.destroyed || it.world.remove('Constraint', it.id),
  },
};
