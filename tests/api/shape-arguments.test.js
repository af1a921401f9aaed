import { Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  NOT_COUNTS,
  NOT_FLAGS,
  NOT_MASSES,
  NOT_NUMBERS,
  NOT_ROTATIONS,
  NOT_SIZES,
  notVectors,
  refuseEachArgument,
} from './bad-values.js';
import { BALL, CUBE, expectRefusal } from './fixture.js';
import { grid, gridField, gridMesh, list } from './levels.js';
import { corners } from './maths.js';

const { vertices, indices } = grid(2, 1);
const HEIGHTS = [0, 0, 0, 0, 0, 0];
const field = (heights, n = 3, offset = [0, 0, 0], scale = [1, 1, 1]) => Shape.heightField(heights, n, offset, scale);
const NOT_LISTS = [9, 'abcdefghi', {}, { length: 9 }, new DataView(new ArrayBuffer(36)), []];

function refuseAll(values, call, naming) {
  for (const value of values) expectRefusal(() => call(value), 'INVALID_ARGUMENT', naming);
}

test('sizes are checked', () => {
  const size = [1, NOT_SIZES];
  refuseEachArgument(Shape, 'sphere', { radius: size });
  refuseEachArgument(Shape, 'box', { hx: size, hy: size, hz: size });
  refuseEachArgument(Shape, 'capsule', { half: [1, [-1, 2e9]], radius: size });
  refuseEachArgument(Shape, 'cylinder', { half: size, radius: size });
  refuseEachArgument(Shape, 'ellipsoid', { rx: size, ry: size, rz: size });
  refuseEachArgument(Shape, 'cone', { half: size, radius: size });
  refuseAll([...NOT_NUMBERS, null, -1, 1e-7, 2e9], (top) => Shape.cone(1, 1, top), 'topRadius');
});

test('a rounding must fit', () => {
  const bad = [...NOT_NUMBERS, null, -0.1, 2e9];
  refuseAll([...bad, 1.01], (round) => Shape.box(3, 1, 2, round), 'round must be a number from 0 to 1,');
  refuseAll([...bad, 1.01], (round) => Shape.cylinder(1, 2, round), 'round');
  refuseAll([1.01], (round) => Shape.cylinder(2, 1, round), 'round');
  refuseAll(bad, (round) => Shape.convexHull(corners(1, 1, 1), round), 'round');
  expect(Shape.box(0.1, 0.3, 0.2, 0.1).volume()).toBeGreaterThan(0);
  expect(Shape.convexHull(corners(1, 1, 1), 5).bounds().max[0]).toBeCloseTo(1, 4);
});

describe.each([
  ['points', corners(1, 1, 1), (values) => Shape.convexHull(values)],
  ['vertices', vertices, (values) => Shape.mesh(values, indices)],
  ['heights', HEIGHTS, (values) => field(values)],
])('%s', (name, good, make) => {
  test('must be a flat array of the right length', () => {
    refuseAll([undefined, null, ...NOT_LISTS, good.slice(1), [0, 0, 0]], make, `: ${name} must be`);
  });

  test('have their first bad element named, in any kind of array', () => {
    const spoil = (value) => good.with(4, value).with(5, value);
    refuseAll([...NOT_NUMBERS, undefined, null, 2e9], (value) => make(spoil(value)), `${name}[4]`);
    for (const Type of [Float32Array, Float64Array]) {
      refuseAll([Number.NaN, -Infinity, 2e9, 1e39], (value) => make(Type.from(spoil(value))), `${name}[4]`);
    }
    refuseAll([Int32Array.from(spoil(-2e9))], make, `${name}[4] must be a number from -1e9 to 1e9, not -2e9`);
    refuseAll([new BigInt64Array(good.length)], make, `${name}[0]`);
  });
});

test('a hull needs a width, and more than a line', () => {
  refuseAll([corners(1e-8, 1e-8, 1e-8)], (points) => Shape.convexHull(points), 'points');
  expectRefusal(() => Shape.convexHull([0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]), 'DEGENERATE_SHAPE', 'line');
});

test('the indices of a mesh must name its vertices', () => {
  const make = (values) => Shape.mesh(vertices, values);
  refuseAll([...NOT_LISTS, indices.slice(1)], make, ': indices must be');
  refuseAll([...NOT_COUNTS, 9], (value) => make(indices.with(7, value)), 'indices[7] must be an integer from 0 to 8');
  const typed = [
    [Uint16Array, 9],
    [Uint32Array, 2 ** 32 - 1],
    [Int16Array, -1],
    [Float32Array, 0.5],
    [Float64Array, 2 ** 32],
  ];
  for (const [Type, value] of typed) refuseAll([Type.from(indices.with(23, value))], make, 'indices[23]');
  refuseAll([vertices.slice(3)], (values) => Shape.mesh(values), 'no indices');
});

test('a mesh needs a triangle with an area', () => {
  expectRefusal(() => Shape.mesh(vertices, [0, 1, 2, 4, 4, 5]), 'DEGENERATE_SHAPE', 'no triangle');
  expectRefusal(() => Shape.mesh(new Float32Array(9)), 'DEGENERATE_SHAPE', 'no triangle');
});

test('the grid of a height field is checked', () => {
  refuseAll([...NOT_COUNTS, 0, 1], (n) => field(HEIGHTS, n), ': n must be');
  refuseAll([4, 6], (n) => field(HEIGHTS, n), 'two or more rows');
  refuseAll([null, ...notVectors(2e9)], (offset) => field(HEIGHTS, 3, offset), 'offset');
  refuseAll([[1e9, 0, 0]], (offset) => field(HEIGHTS, 3, offset), 'single precision');
  expectRefusal(() => gridField(1, 1, { holes: [true] }), 'DEGENERATE_SHAPE', 'holes');
  const scales = [null, ...notVectors(2e9), [0, 1, 1], [1, 1, -1e-7], [1e9, 1, 1]];
  refuseAll(scales, (scale) => field(HEIGHTS, 3, [0, 0, 0], scale), 'scale');
  refuseAll(
    [null, ...NOT_LISTS, list(9, () => 0)],
    (holes) => gridField(2, 1, { holes }),
    'holes must be an array of 4',
  );
});

describe.each([
  ['mesh', gridMesh, 8],
  ['height field', gridField, 4],
])('the options of a %s', (_name, maker, count) => {
  const make = (options) => maker(2, 1, options);
  const zeros = list(count, () => 0);

  test('must be known', () => {
    refuseAll([null, true, []], make, 'options');
    expectRefusal(() => make({ material: {} }), 'UNKNOWN_OPTION', 'materialIndices');
  });

  test('have each material checked', () => {
    const second = (material) => make({ materials: [{}, material], materialIndices: zeros });
    refuseAll([null, {}, 1, list(65536, () => ({}))], (materials) => make({ materials }), ': materials must be');
    refuseAll([null, undefined, 0.5, []], second, 'materials[1] must be an object');
    refuseAll([{ restitution: 2 }], second, 'materials[1].restitution');
    refuseAll([{ surfaceVelocity: [0, Number.NaN, 0] }], second, 'materials[1].surfaceVelocity.y');
    expectRefusal(() => second({ density: 1 }), 'UNKNOWN_OPTION', 'materials[1]: there is no option "density"');
  });

  test('need an index for each part, within the materials', () => {
    const indexed = (materialIndices) => make({ materials: [{}, {}], materialIndices });
    refuseAll([undefined, ...NOT_LISTS, [...zeros, 0]], indexed, `materialIndices must be an array of ${count}`);
    refuseAll(
      [zeros.with(3, 2), Uint8Array.from(zeros.with(3, 2)), Uint32Array.from(zeros.with(3, 65536))],
      indexed,
      'materialIndices[3]',
    );
    refuseAll([{ materialIndices: zeros }], make, 'give those too');
  });
});

test('doubleSided is a flag', () => {
  refuseAll(NOT_FLAGS, (doubleSided) => gridMesh(1, 1, { doubleSided }), 'doubleSided');
});

describe('a compound', () => {
  const second = (child) => Shape.compound([{ shape: CUBE }, child]);

  test('needs an array of children', () => {
    refuseAll([undefined, null, ...NOT_LISTS, CUBE], (children) => Shape.compound(children), ': children must be');
    refuseAll([undefined, null, 1, []], second, 'children[1] must be an object');
    refuseAll([BALL, {}], second, 'children[1].shape');
    expectRefusal(() => second({ shape: BALL, friction: 1 }), 'UNKNOWN_OPTION', 'children[1]: there is no option');
  });

  test.each(
    Object.entries({
      shape: [null, 1, {}],
      position: [null, ...notVectors(2e9)],
      rotation: NOT_ROTATIONS,
      material: [null, 1, { friction: -1 }],
      layer: [...NOT_COUNTS, 32],
      density: NOT_MASSES,
    }),
  )('names the child with a bad %s', (key, values) => {
    refuseAll(values, (value) => second({ shape: BALL, [key]: value }), `children[1].${key}`);
  });

  test('cannot double its children past the limit', () => {
    const wide = Shape.compound(list(1024, (i) => ({ shape: BALL, position: [i, 0, 0] })));
    refuseAll([list(1025, () => ({ shape: wide }))], (children) => Shape.compound(children), '1048576');
  });

  test('notices a shape that a getter on a later child releases', () => {
    const shape = Shape.sphere(1);
    const releasing = {
      get shape() {
        shape.release();
        return BALL;
      },
    };
    expectRefusal(() => Shape.compound([{ shape }, releasing]), 'DESTROYED', 'children[0].shape');
  });
});

test('scaling is checked', () => {
  refuseAll([undefined, null, {}], (shape) => Shape.scaled(shape, 1, 1, 1), 'shape');
  ['sx', 'sy', 'sz'].forEach((name, axis) => {
    const scale = (factor) => Shape.scaled(CUBE, ...[1, 1, 1].with(axis, factor));
    refuseAll([...NOT_NUMBERS, undefined, 0, -1e-7, -2e9], scale, `${name} must be`);
  });
  refuseAll([Shape.box(1e6, 1, 1)], (shape) => Shape.scaled(shape, 1e6, 1, 1), 'sizes');
  const released = Shape.sphere(1);
  released.release();
  expectRefusal(() => Shape.scaled(released, 1, 1, 1), 'DESTROYED', 'released');
});
