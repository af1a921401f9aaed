// A shape's facts are the freest `motion` that it suits, whether children have layers, and what tells it from others.
import assert from 'node:assert/strict';
import { Motion, Shape } from 'cairn-physics';
import { grid, list } from '../../api/levels.js';

export function factsOf(real, motion, layered = false) {
  return { motion, layered, content: Buffer.from(real.serialize()).toString('latin1'), volume: real.volume() };
}

export function addShape(scene, real, motion, layered, hasField = real.kind === 'sdf') {
  scene.add('Shape', real, null, { ...factsOf(real, motion, layered), hasField });
}

export const misfit = (shape, motion) => motion > (shape?.motion ?? Motion.Dynamic) && 'WRONG_SHAPE';

/** Only what is made of convex shapes can break. */
export const unbreakable = (shape) => misfit(shape, Motion.Dynamic) || (shape?.hasField === true && 'WRONG_SHAPE');

const maker = (motion, args, more) => ({ args, after: ({ scene }, real) => addShape(scene, real, motion), ...more });
const solid = (args, more) => maker(Motion.Dynamic, args, more);

function derivative(args, sourcesOf, more) {
  return {
    needs: 'Shape',
    args,
    doubts: ({ scene }) => scene.wild && ['INVALID_ARGUMENT', 'DEGENERATE_SHAPE'],
    after({ scene }, real, first) {
      const sources = sourcesOf(first);
      const layered = sources.some(({ shape, layer }) => shape.facts.layered || layer !== undefined);
      const hasField = sources.some(({ shape }) => shape.facts.hasField);
      addShape(scene, real, Math.min(...sources.map(({ shape }) => shape.facts.motion)), layered, hasField);
    },
    ...more,
  };
}

const rounded = (roll, ...sizes) => [...sizes, roll.pick([0, 0, 0.3, 1]) * Math.min(...sizes)];

function surfaceOptions(roll, count) {
  const materials = [{ id: 1, friction: 0.8 }, { restitution: 0.5 }];
  return roll.chance(0.5) ? {} : { materials, materialIndices: list(count, () => roll.whole(2)) };
}

/** An edit of any shape. One of another kind is refused, and so is one that misses or leaves nothing. */
function edit(kind, args, sourcesOf = () => []) {
  return {
    prefers: (shape) => shape.kind === kind,
    borrows: true,
    args,
    refusals: (_, first) => (first.add?.[0].shape ?? first).destroyed && 'DESTROYED',
    doubts: () => ['INVALID_ARGUMENT', 'DEGENERATE_SHAPE'],
    after({ scene, it }, real, first) {
      const sources = [it, ...sourcesOf(first)];
      const layered = sources.some(({ facts }) => facts.layered);
      const hasField = sources.some(({ facts }) => facts.hasField);
      addShape(scene, real, Math.min(...sources.map(({ facts }) => facts.motion)), layered, hasField);
    },
  };
}

const BLOCK = Shape.box(0.5, 0.2, 0.3).triangles();

export const SHAPE_CALLS = {
  'Shape.sphere': solid(({ roll }) => [roll.size()]),
  'Shape.box': solid(({ roll }) => rounded(roll, roll.size(), roll.size(), roll.size())),
  'Shape.capsule': solid(({ roll }) => [roll.chance(0.1) ? 0 : roll.size(), roll.size()]),
  'Shape.cylinder': solid(({ roll }) => rounded(roll, roll.size(), roll.size())),
  'Shape.cone': solid(({ roll }) => [roll.size(), roll.size(), roll.chance(0.5) ? 0 : roll.size()]),
  'Shape.ellipsoid': solid(({ roll }) => [roll.size(), roll.size(), roll.size()]),
  'Shape.convexHull': solid(
    ({ roll }) => {
      const point = roll.careless ? (i) => [i, 0, 0] : () => roll.vector(0.6);
      return [list(3 + roll.whole(12), point).flat(), roll.pick([0, 0.05])];
    },
    { refusals: (_, points) => points[1] === 0 && 'DEGENERATE_SHAPE' },
  ),
  'Shape.decompose': solid(({ roll }) => [BLOCK.vertices, BLOCK.indices, { maxHulls: 1 + roll.whole(2) }], {
    weight: 1,
  }),
  'Shape.sdf': solid(({ roll }) => [BLOCK.vertices, BLOCK.indices, { cell: roll.between(0.12, 0.2) }], { weight: 1 }),
  'Shape.plane': maker(Motion.Static),
  'Shape.mesh': maker(Motion.Kinematic, ({ roll }) => {
    const { vertices, indices } = grid(3, 4);
    const bumpy = vertices.map((value) => value + roll.between(-0.2, 0.2));
    return [bumpy, indices, { doubleSided: roll.chance(0.3), ...surfaceOptions(roll, 18) }];
  }),
  'Shape.heightField': maker(Motion.Kinematic, ({ roll }) => {
    const holes = list(16, (i) => i > 0 && roll.chance(0.1));
    return [list(25, () => roll.between(0, 0.3)), 5, [-4, 0, -4], [2, 1, 2], { holes, ...surfaceOptions(roll, 16) }];
  }),
  'Shape.compound': derivative(
    ({ roll, scene }) => {
      const own = () => ({ rotation: roll.turn(), layer: roll.whole(3), density: 300, material: { friction: 1 } });
      const child = () => ({ shape: scene.pick(roll, 'Shape'), position: roll.vector(0.6), ...roll.some(own()) });
      return [list(1 + roll.whole(3), child)];
    },
    (children) => children,
    { weight: 4 },
  ),
  'Shape.scaled': derivative(
    ({ roll, scene }) => [
      scene.pick(roll, 'Shape'),
      ...list(3, () => roll.pick([1, 1.5, -0.8, roll.or(2, 1e-6, 1e9)])),
    ],
    (shape) => [{ shape }],
  ),
  'Shape.voxels': solid(({ roll }) => [list(18, (i) => (i === 0 ? 1 : roll.whole(3))), [3, 2, 3], 0.4], { weight: 4 }),
  'Shape#withHeights': edit('heightField', ({ roll }) => [
    roll.whole(4),
    roll.whole(4),
    2,
    list(4, () => roll.between(0, 0.6)),
  ]),
  'Shape#withVoxels': edit('voxels', ({ roll }) => [
    list(2, () => [roll.whole(3), roll.whole(2), roll.whole(3), roll.whole(2)]).flat(),
  ]),
  'Shape#withChildren': edit(
    'compound',
    ({ roll, scene }) => [{ add: [{ shape: scene.pick(roll, 'Shape'), position: roll.vector(0.6) }] }],
    ({ add }) => add.map(({ shape }) => shape),
  ),
  'Shape#carved': edit('voxels', ({ roll, scene }) => [scene.pick(roll, 'Shape'), roll.vector(0.6), roll.turn()]),
  'Shape#joined': edit('voxels', ({ roll, scene }) => [scene.pick(roll, 'Shape'), roll.vector(0.6), roll.turn()]),
  'Shape#voxel': {
    prefers: (shape) => shape.kind === 'voxels',
    borrows: true,
    args: ({ roll }) => list(3, () => roll.whole(4)),
    refusals: ({ it }) => it.real.kind !== 'voxels' && 'INVALID_ARGUMENT',
    after: (_, value) => assert.ok(value >= 0 && value < 3),
  },
  'Shape#patches': {
    borrows: true,
    doubts: () => 'INVALID_ARGUMENT',
    after: ({ it }, patches) => {
      const drawn = patches.reduce((sum, patch) => sum + it.real.triangles(patch).indices.length, 0);
      assert.equal(drawn, it.real.triangles().indices.length);
    },
  },
  'Shape#split': {
    prefers: (shape) => shape.kind === 'voxels',
    borrows: true,
    args: ({ it }) => [it],
    refusals: ({ it }) => it.real.kind !== 'voxels' && 'INVALID_ARGUMENT',
    after: ({ it }, { rest, pieces }) => assert.deepEqual([rest.volume(), pieces], [it.facts.volume, []]),
  },
  'Shape#volume': { borrows: true, after: ({ it }, volume) => assert.equal(volume, it.facts.volume) },
  'Shape#bounds': {
    borrows: true,
    after: (_, { min, max }) => assert.ok(min.every((low, axis) => low <= max[axis])),
  },
  'Shape#triangles': {
    borrows: true,
    after: (_, { vertices, indices }) => assert.ok(indices.every((index) => 3 * index < vertices.length)),
  },
  'Shape#release': {
    lasting: true,
    after({ it }) {
      it.ended = true;
    },
  },
};
