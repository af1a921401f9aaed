// Liquids, grains, emitters and drains. Their bodies are left out of other calls, as those of deformables are.
import assert from 'node:assert/strict';
import { Motion } from 'cairn-physics';
import { list } from '../../api/levels.js';
import { command, maker, partOptions } from './parts.js';
import { factsOf } from './shapes.js';

const MOST = 40;

const shared = (roll) => ({ density: roll.or(800, 1e-18, 1e30), lifetime: roll.or(0.2, 1e9) });

const CHANGES = {
  liquid: (roll) => roll.some({ ...shared(roll), viscosity: roll.or(1, 0, 1e9), surfaceTension: roll.or(0.5, 0, 1e9) }),
  grains: (roll) => roll.some({ ...shared(roll), angleOfRepose: roll.between(0.36, 0.69) }),
  emitter: (roll) => roll.some({ position: roll.point(), velocity: roll.rate(9), radius: roll.pick([0, 0.5]) }),
  drain: (roll) => ({ ...roll.some({ position: roll.point(), rotation: roll.turn() }), halfExtents: [1, 0.5, 1] }),
};

function addBody(world, { layer }) {
  const { shape } = world.real.bodyById(world.facts.lastIds.Body + 1);
  const { id } = world.addBody({ ...factsOf(shape, Motion.Dynamic), deformable: true }, { layer });
  return { host: id, bodies: [id] };
}

const MAKERS = ['liquid', 'grains'].map((kind) =>
  maker(kind, addBody, {
    weight: 1,
    args: ({ roll }) => [
      { spacing: 0.5, maxCount: MOST, ...CHANGES[kind](roll), layer: roll.whole(3), ...partOptions(roll) },
    ],
  }),
);

const flow = (kind) =>
  command(
    ({ roll, scene, world }) => [
      { ...CHANGES[kind](roll), body: roll.chance(0.4) ? scene.pick(roll, 'Body', world) : null, ...partOptions(roll) },
    ],
    {
      needs: 'Body',
      after({ it, world }, real, { body, tag = 0, enabled = true, userData }) {
        const hosts = { host: it.facts.host, secondHost: body?.id };
        const facts = { kind, tag, enabled, bodies: [], constraints: [], fields: {}, ...hosts };
        assert.ok(world.add('Part', facts, userData).real === real);
      },
    },
  );

const settings = (kind) =>
  command(({ roll }) => [CHANGES[kind](roll)], {
    after({ it }, _, changes) {
      const got = it.real.get();
      for (const [key, value] of Object.entries(changes))
        if (typeof value === 'number') assert.equal(Math.fround(got[key]), Math.fround(value), key);
    },
  });

/** A call that gives by how many the count has risen, or with a `sign` of -1 fallen. */
const counted = (sign, args, more) =>
  command(args, {
    around({ it }, call) {
      const before = it.real.count;
      const change = call();
      assert.ok(change >= 0 && it.real.count === before + sign * change && it.real.count <= MOST);
      return change;
    },
    ...more,
  });

const region = ({ roll, scene }) => [scene.pick(roll, 'Shape'), roll.point(), roll.turn()];
const WITH_SHAPE = { needs: 'Shape', borrows: true };
// They may be too many, or too far from the rest.
const mayNotFit = () => 'INVALID_ARGUMENT';

export const PARTICLE_CALLS = {
  ...Object.fromEntries(MAKERS),
  'Particles#readPositions': { args: ({ roll, it }) => [roll.output(3 * it.real.count), roll.between(0, 1)] },
  'Particles#readVelocities': { args: ({ roll, it }) => [roll.output(3 * it.real.count)] },
  'Particles#fill': counted(1, (context) => [...region(context), { velocity: context.roll.rate(3) }], {
    ...WITH_SHAPE,
    doubts: mayNotFit,
  }),
  'Particles#add': counted(1, ({ roll }) => [list(3, () => roll.place()).flat()], { doubts: mayNotFit }),
  'Particles#remove': counted(-1, region, WITH_SHAPE),
  'Particles#measure': {
    ...WITH_SHAPE,
    args: region,
    after: ({ it }, { count }) => assert.ok(count <= it.real.count && it.real.measure().count === it.real.count),
  },
  'Particles#emitter': flow('emitter'),
  'Particles#drain': flow('drain'),
  ...Object.fromEntries(
    Object.keys(CHANGES).flatMap((kind) => {
      const name = kind[0].toUpperCase() + kind.slice(1);
      return [
        [`${name}#get`, {}],
        [`${name}#set`, settings(kind)],
      ];
    }),
  ),
};
