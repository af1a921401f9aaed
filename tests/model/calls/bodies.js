// A body's facts are those of its `shape`, and the `options` that it has been given.
import assert from 'node:assert/strict';
import { Motion } from 'cairn-physics';
import { expectNear, position, rotation, spin, state, velocity } from '../../api/fixture.js';
import { list } from '../../api/levels.js';
import { someOptions } from '../../api/random-calls.js';
import { assertFinite, assertSameObjects } from '../agreement.js';
import { mayPassLimit } from '../arguments.js';
import { factsOf, misfit, unbreakable } from './shapes.js';

function drawOptions(roll) {
  const limits = { mass: [1e-18, 1e30], density: [1e-18, 1e30], maxSpeed: [0, 1e9], maxAngularSpeed: [0, 1e9] };
  const extremes = Object.entries(limits).map(([key, values]) => [key, roll.or(undefined, ...values)]);
  const often = {
    events: true,
    preSolve: true,
    position: roll.point(),
    velocity: roll.rate(3),
    userData: roll.whole(99),
  };
  return {
    ...someOptions(roll),
    ...Object.fromEntries(extremes.filter(([, value]) => value !== undefined)),
    ...roll.some(often),
    ...(roll.chance(0.1) && { enabled: roll.chance(0.6), rotation: roll.turn(), angularVelocity: roll.rate(3) }),
  };
}

/** Those that stay as they were given. */
function settingsOf({ position, rotation, velocity, angularVelocity, userData, ...settings }) {
  return settings;
}

const inSingles = (value) =>
  Array.isArray(value) ? value.map(inSingles) : typeof value === 'number' ? Math.fround(value) : value;

export function change(body, options) {
  body.facts.options = { ...body.facts.options, ...settingsOf(options) };
  body.userData = options.userData ?? body.userData;
  if (options.position) assert.deepEqual(position(body.real), options.position);
}

/** A call whose arguments are the options of these keys. */
const setter = (keys, args, more) => ({
  changes: true,
  args,
  after: ({ it }, _, ...values) => change(it, Object.fromEntries(keys.map((key, i) => [key, values[i]]))),
  ...more,
});

const push = (args) => ({ changes: true, args });
const load = { ...push(({ roll }) => roll.load(500)), participates: true };
const loadAt = { ...load, args: ({ roll }) => [...roll.load(500), ...roll.point()] };

const velocitySetter = (read) => ({
  ...push(({ roll }) => roll.rate(6)),
  after({ it }, _, ...given) {
    const { motion } = it.facts.options;
    if (motion === Motion.Static) expectNear(read(it.real), [0, 0, 0], 0);
    if (motion === Motion.Kinematic) expectNear(read(it.real), given, 1e-6 * Math.hypot(...given) + 1e-30);
  },
});

function checkRotation({ it }, _, ...given) {
  const unit = given.map((part) => part / Math.hypot(...given));
  expectNear(rotation(it.real), unit, 1e-6);
}

export const BODY_CALLS = {
  'World#body': {
    weight: 30,
    needs: 'Shape',
    changes: true,
    args: ({ roll, scene }) => [scene.pick(roll, 'Shape'), { position: roll.point(), ...drawOptions(roll) }],
    refusals: (_, shape, { motion = Motion.Dynamic }) => misfit(shape.facts, motion),
    after({ it }, real, shape, options) {
      assert.ok(it.addBody(shape.facts, settingsOf(options), options.userData).real === real);
      assert.ok(real.shape === shape.real);
      assert.deepEqual(position(real), options.position);
    },
  },
  'Body#set': {
    weight: 20,
    changes: true,
    args: ({ roll }) => [drawOptions(roll)],
    refusals: ({ it }, { motion }) => misfit(it.facts.shape, motion),
    after: ({ it }, _, options) => change(it, options),
  },
  'Body#get': {
    weight: 4,
    after({ it }, options) {
      for (const [key, given] of Object.entries(it.facts.options)) {
        if (given !== undefined) assert.deepEqual(inSingles(options[key]), inSingles(given), key);
      }
      assert.equal(options.userData, it.userData);
    },
  },
  'Body#setShape': {
    weight: 8,
    changes: true,
    args: ({ roll, scene }) => [scene.pick(roll, 'Shape')],
    refusals: ({ it }, shape) => misfit(shape.facts, it.facts.options.motion),
    after({ it, world }, _, shape) {
      it.facts.shape = shape.facts;
      world.seenShapes.add(shape.facts.content);
      assert.ok(it.real.shape === shape.real);
    },
  },
  'Body#fracture': {
    changes: true,
    args: ({ roll }) => [{ pieces: roll.whole(4), ...roll.some({ point: roll.point(), seed: 5, focus: 1 }) }],
    refusals: ({ it }) => unbreakable(it.facts.shape),
    doubts: mayPassLimit,
    after({ it, world }, pieces) {
      const { mass, inertia, centerOfMass, ...options } = it.facts.options;
      world.remove('Body', it.id);
      for (const piece of pieces) {
        const facts = factsOf(piece.shape, Motion.Dynamic, it.facts.shape?.layered);
        assert.ok(world.addBody(facts, { ...options, motion: Motion.Dynamic }).real === piece);
      }
    },
  },
  'Body#tag=': setter(['tag'], ({ roll }) => [roll.between(-1e300, 1e300)]),
  'Body#setMaterial': setter(['friction', 'restitution'], ({ roll }) => [roll.or(0.5, 0, 1e9), roll.between(0, 1)]),
  'Body#setLayer': setter(['layer'], ({ roll }) => [roll.pick([0, 1, 2, 31])], { weight: 4 }),
  'Body#setGravityFactor': setter(['gravityFactor'], ({ roll }) => [roll.rate(2)[0]]),
  'Body#setEnabled': setter(['enabled'], ({ roll }) => [roll.chance(0.6)], { weight: 6 }),
  'Body#setMotion': setter(['motion'], ({ roll }) => [roll.pick([...Object.values(Motion), Motion.Dynamic])], {
    weight: 6,
    refusals: ({ it }, motion) => misfit(it.facts.shape, motion),
  }),
  'Body#setPosition': {
    ...push(({ roll }) => roll.point()),
    after: ({ it }, _, ...point) => change(it, { position: point }),
  },
  'Body#setRotation': { ...push(({ roll }) => roll.turn()), after: checkRotation },
  'Body#setTransform': {
    ...push(({ roll }) => [...roll.point(), ...roll.turn()]),
    after(context, _, ...pose) {
      change(context.it, { position: pose.slice(0, 3) });
      checkRotation(context, _, ...pose.slice(3));
    },
  },
  'Body#setVelocity': velocitySetter(velocity),
  'Body#setAngularVelocity': velocitySetter(spin),
  'Body#moveTo': {
    ...push(({ roll }) => [...roll.point(), ...roll.turn(), roll.or(1, 1e-9, 3600)]),
    prefers: (body, roll) => roll.careless && body.motion === Motion.Static,
    refusals: ({ it }) => it.facts.options.motion === Motion.Static && 'WRONG_MOTION',
    doubts: mayPassLimit,
  },
  'Body#applyImpulse': load,
  'Body#applyAngularImpulse': load,
  'Body#applyForce': load,
  'Body#applyTorque': load,
  'Body#applyImpulseAt': loadAt,
  'Body#applyForceAt': loadAt,
  'Body#wake': {
    changes: true,
    after: ({ it: { real, facts } }) =>
      assert.equal(real.awake, real.enabled && facts.options.motion !== Motion.Static),
  },
  'Body#sleep': { weight: 6, changes: true, after: ({ it }) => assert.equal(it.real.awake, false) },
  'Body#destroy': {
    weight: 14,
    changes: true,
    lasting: true,
    after: ({ it }) => it.destroyed || it.world.remove('Body', it.id),
  },
  'Body#refresh': {
    after({ it, world }) {
      const joined = [...world.members.Constraint.values()].filter(
        ({ facts }) => facts.a === it.id || facts.b === it.id,
      );
      assertSameObjects(it.real.constraints, joined, 'constraints');
    },
  },
  'Body#mass': {
    after({ it }, mass) {
      const { motion, mass: given } = it.facts.options;
      if (motion === Motion.Static) assert.equal(mass, 0);
      else if (given) expectNear(mass, given, 1e-6 * given);
    },
  },
  'Body#velocityAt': { args: ({ roll }) => [...roll.place(), roll.output(3)] },
  'Body#bounds': {},
  'Body#hash': { after: (_, hash) => assert.match(hash, /^[0-9a-f]{16}$/) },
  'Body#touching': {
    weight: 6,
    after({ it, world }, contacts) {
      for (const contact of contacts) {
        assertFinite({ ...contact });
        const other = contact.other(it.real);
        assert.ok(world.members.Body.get(other.id).real === other && other.enabled && it.real.enabled);
      }
    },
  },
  'Body#contactForce': {
    args: ({ roll }) => [roll.output(3)],
    after: ({ it }, force) => it.real.enabled || assert.deepEqual([...force], [0, 0, 0]),
  },
  'Body#readPose': {
    args: ({ roll }) => [roll.output(7), roll.pick([1, 0, 0.3])],
    after: ({ it }, pose, _, alpha) => alpha === 1 && assert.deepEqual([...pose], state(it.real).slice(0, 7)),
  },
  'World#batch': {
    weight: 4,
    needs: 'Constraint',
    args({ roll, scene, it }) {
      const pool = roll.pick(['Body', 'Constraint']);
      return [list(roll.whole(5), () => scene.pick(roll, pool, it))];
    },
    after({ scene, it }, real, items) {
      if (items.every(({ facts }) => !facts.kind)) scene.add('Batch', real, it, { bodies: items });
      if (items.every(({ facts }) => facts.kind)) scene.add('ConstraintBatch', real, it, { constraints: items });
    },
  },
  'Batch#readContactForces': {
    args: ({ it }) => [new Float64Array(3 * it.facts.bodies.length).fill(-7)],
    after({ it }, forces) {
      const forceOn = (body) => (body.destroyed ? [-7, -7, -7] : body.real.contactForce());
      assert.deepEqual([...forces], it.facts.bodies.flatMap(forceOn));
    },
  },
  'Batch#readPoses': {
    args: ({ it }) => [new Float64Array(7 * it.facts.bodies.length).fill(-7)],
    after({ it }, poses) {
      const poseOf = (body) => (body.destroyed ? list(7, () => -7) : state(body.real).slice(0, 7));
      assert.deepEqual([...poses], it.facts.bodies.flatMap(poseOf));
    },
  },
  'Batch#readMatrices': {
    args: ({ roll, it }) => [new Float32Array(16 * it.facts.bodies.length), roll.between(0, 1), roll.point()],
    after({ it }, matrices) {
      for (const [i, body] of it.facts.bodies.entries()) assert.equal(matrices[16 * i + 15], body.destroyed ? 0 : 1);
    },
  },
};
