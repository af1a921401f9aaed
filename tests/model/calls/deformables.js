// Ropes, cloth, soft bodies and pins. Their bodies refuse so much that the other calls leave them out: see Scene.
import assert from 'node:assert/strict';
import { Motion } from 'cairn-physics';
import { expectNear } from '../../api/fixture.js';
import { list } from '../../api/levels.js';
import { corners } from '../../api/maths.js';
import { sheet } from '../../support/sheet.js';
import { mayPassLimit } from '../arguments.js';
import { assignment, command, maker, partOptions } from './parts.js';
import { factsOf } from './shapes.js';

const BOX_FACES = [
  0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3,
];

const stiffness = (roll, usual) => roll.or(usual, 1e-18, 1e30);

const CHANGES = {
  rope: (roll) =>
    roll.some({
      radius: roll.or(0.02, 1e-6, 1e3),
      massPerLength: roll.or(1, 1e-18, 1e30),
      stretchStiffness: stiffness(roll, 1e4),
      bendStiffness: stiffness(roll, 0.1),
      breakTension: 50,
      damping: roll.or(1, 0, 1e9),
    }),
  cloth: (roll) =>
    roll.some({
      massPerArea: roll.or(1, 1e-18, 1e30),
      thickness: roll.or(0.02, 1e-6, 1e3),
      shearStiffness: stiffness(roll, 10),
      tearTension: 100,
      pressure: roll.or(5, -1e30, 1e30),
      selfCollision: roll.chance(0.5),
    }),
  softBody: (roll) =>
    roll.some({
      density: roll.or(300, 1e-18, 1e30),
      youngsModulus: stiffness(roll, 1e5),
      poissonRatio: roll.or(0.3, 0, 0.5),
    }),
};

const PLACES = {
  rope: (roll) => ({ from: roll.place(), to: roll.place(), segments: 1 + roll.whole(6) }),
  cloth: (roll) => ({ ...sheet(1 + roll.whole(2)), position: roll.point(), rotation: roll.turn() }),
  softBody: (roll) => ({
    vertices: corners(0.3, 0.2, 0.2),
    indices: [...BOX_FACES],
    cell: 0.3,
    position: roll.point(),
  }),
};

function addBody(world, { layer, events }) {
  const { shape } = world.real.bodyById(world.facts.lastIds.Body + 1);
  const { id } = world.addBody({ ...factsOf(shape, Motion.Dynamic), deformable: true }, { layer, events });
  return { host: id, bodies: [id] };
}

const MAKERS = Object.keys(CHANGES).map((kind) =>
  maker(kind, addBody, {
    weight: 1,
    args: ({ roll }) => [
      {
        ...PLACES[kind](roll),
        ...CHANGES[kind](roll),
        layer: roll.whole(3),
        events: roll.chance(0.7),
        ...partOptions(roll),
      },
    ],
  }),
);

const point = ({ roll, it }) => roll.whole(it.real.count);
const places = ({ roll, it }) => [list(it.real.count, () => roll.place()).flat()];
const reader = (count) => ({ args: ({ roll, it }) => [roll.output(3 * count(it.real)), roll.between(0, 1)] });
const pinOptions = (roll) => ({ ...roll.some({ distance: roll.or(0.1, 1e9), maxForce: 40 }), ...partOptions(roll) });

function addPin({ it, world }, real, ...args) {
  const { tag = 0, enabled = true, userData } = args.at(-1);
  const hosts = { host: it.facts.host, secondHost: args.length > 2 ? args[1].id : undefined };
  const facts = { kind: 'pin', tag, enabled, bodies: [], constraints: [], fields: { count: 1 }, ...hosts };
  assert.ok(world.add('Part', facts, userData).real === real);
}

const settings = (kind) =>
  command(({ roll }) => [CHANGES[kind](roll)], {
    after({ it }, _, changes) {
      const got = it.real.get();
      for (const [key, value] of Object.entries(changes)) assert.equal(Math.fround(got[key]), Math.fround(value), key);
    },
  });

export const DEFORMABLE_CALLS = {
  ...Object.fromEntries(MAKERS),
  'Deformable#readPositions': reader(({ count }) => count),
  'Deformable#readVelocities': { args: ({ roll, it }) => [roll.output(3 * it.real.count)] },
  'Deformable#setPositions': command(places, {
    doubts: mayPassLimit,
    after: ({ it }, _, positions) => expectNear(it.real.readPositions([]), positions, 1e-5),
  }),
  'Deformable#indices': {},
  'Deformable#nearest': {
    args: ({ roll }) => roll.place(),
    after: ({ it }, index) => assert.ok(Number.isInteger(index) && index >= 0 && index < it.real.count),
  },
  'Deformable#pin': command((context) => [point(context), pinOptions(context.roll)], { after: addPin }),
  'Deformable#attach': command(
    (context) => [point(context), context.scene.pick(context.roll, 'Body', context.world), pinOptions(context.roll)],
    { needs: 'Body', after: addPin },
  ),
  'Rope#length=': assignment('length', (roll) => roll.or(roll.pick([2, 4]), 2 ** -19, 1e9)),
  'Rope#tension': { args: ({ roll, it }) => [roll.whole(it.real.segments)] },
  'Rope#cut': command(({ roll, it }) => [roll.whole(it.real.segments)], {
    after: ({ it }) => assert.equal(it.real.indices().length, 2 * (it.real.segments - it.real.cuts)),
  }),
  'Rope#get': {},
  'Rope#set': settings('rope'),
  'Cloth#volume': { after: (_, volume) => assert.equal(volume, 0) },
  'Cloth#tear': command(({ roll }) => [roll.whole(2)], { after: ({ it }) => assert.ok(it.real.tears > 0) }),
  'Cloth#get': {},
  'Cloth#set': settings('cloth'),
  'SoftBody#volume': {},
  'SoftBody#readVertices': reader(({ vertexCount }) => vertexCount),
  'SoftBody#get': {},
  'SoftBody#set': settings('softBody'),
  'Pin#setTargets': command(places),
  'Pin#get': {},
};
