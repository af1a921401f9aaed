// Each edited shape is held against one that is made from nothing with the same contents.
import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { BALL, CUBE, expectNear, expectRefusal, makeWorld, seededRandom } from './fixture.js';
import { triples } from './maths.js';

const UNTURNED = [0, 0, 0, 1];
const list = (length, make) => Array.from({ length }, (_, i) => make(i));
const cellOf = (i, [nx, ny]) => [i % nx, Math.floor(i / nx) % ny, Math.floor(i / nx / ny)];
const indexOf = ([x, y, z], [nx, ny]) => (z * ny + y) * nx + x;

function facesOf({ vertices, indices }) {
  const points = triples(vertices);
  return triples(indices).map((corners) => corners.map((i) => points[i]).join(' '));
}

/** A drawing that only ever takes the patches that it is told of. */
function drawingOf(first) {
  const patches = new Map();
  let shown;
  const show = (shape) => {
    for (const patch of shape.patches(shown)) patches.set(patch, facesOf(shape.triangles(patch)));
    shown = shape;
    return [...patches.values()].flat().sort();
  };
  show(first);
  return show;
}

/** Rays, casts, nearest points and overlaps about a box, as numbers. */
function answersOf(shape, { min, max }, seed) {
  const world = makeWorld();
  world.body(shape, { motion: Motion.Static });
  const random = seededRandom(seed);
  const point = () => min.map((low, axis) => low - 1 + (max[axis] - low + 2) * random());
  return list(40, () => {
    const [from, to] = [point(), point()];
    const travel = to.map((value, axis) => value - from[axis]);
    return [
      world.rayCast(...from, ...travel)?.fraction ?? -1,
      world.shapeCast(BALL, from, UNTURNED, ...travel)?.fraction ?? -1,
      world.closestPoint(...from, 100).distance,
      world.overlapShape(CUBE, from, UNTURNED).length,
    ];
  }).flat();
}

function expectAlike(edited, whole, seed) {
  const bounds = whole.bounds();
  for (const shape of [edited, Shape.deserialize(edited.serialize())]) {
    expectNear([...shape.bounds().min, ...shape.bounds().max], [...bounds.min, ...bounds.max], 1e-5);
    expectNear(answersOf(shape, bounds, seed), answersOf(whole, bounds, seed), 1e-4);
    expect(shape.serialize()).toEqual(edited.serialize());
  }
}

/** The mass, and the velocities that an impulse off the centre gives, which show the centre and the inertia. */
function responseOf(shape) {
  const body = makeWorld().body(shape, { density: 10 });
  const mass = body.mass();
  body.applyImpulseAt(mass, 2 * mass, -mass, 0.3, -0.2, 0.5);
  return [Math.log(mass), body.vx, body.vy, body.vz, body.wx, body.wy, body.wz];
}

describe('a height field', () => {
  test.each([
    [2, 2, 1],
    [9, 17, 1],
    [10, 4, -1],
    [27, 20, 1],
  ])('of %i by %i samples, with an x scale of %i, is as if made with its new heights', (n, rows, sx) => {
    const random = seededRandom(n);
    const heights = list(n * rows, random);
    const holes = list((n - 1) * (rows - 1), (i) => i > 0 && random() < 0.1);
    const make = () => Shape.heightField(heights, n, [1, -2, 3], [sx, 1.5, 0.5], { holes });
    let field = Shape.deserialize(make().serialize());
    const show = drawingOf(field);
    for (let round = 0; round < 6; round++) {
      const [i, j] = round === 0 ? [n - 1, rows - 1] : [n, rows].map((count) => Math.floor(count * random()));
      const [width, depth] = [n - i, rows - j].map((room) => Math.ceil(Math.min(room, 11) * random()));
      const patch = list(width * depth, () => 4 * random() - 2);
      for (const [k, height] of patch.entries()) heights[(j + Math.floor(k / width)) * n + i + (k % width)] = height;
      field = field.withHeights(i, j, width, patch);
      expect(show(field)).toEqual(facesOf(make().triangles()).sort());
    }
    expect(field.kind).toBe('heightField');
    expect(field.triangles()).toEqual(make().triangles());
    expectAlike(field, make(), n);
    expectAlike(Shape.scaled(field, 2, -1, 0.7), Shape.scaled(make(), 2, -1, 0.7), n);
  });

  test('leaves the earlier version as it was, and is that again once an edit is undone', () => {
    const flat = Shape.heightField(new Float32Array(65 * 65), 65, [0, 0, 0], [1, 1, 1]);
    const bytes = flat.serialize();
    const raised = flat.withHeights(20, 12, 1, [3]);
    expect(raised.patches(flat)).toEqual([1 * 8 + 2]);
    expect(flat.serialize()).toEqual(bytes);
    expect(raised.withHeights(20, 12, 1, [0]).serialize()).toEqual(bytes);
  });
});

describe('voxels', () => {
  const cubesOf = (cells, size, side) => {
    const shape = Shape.box(side / 2, side / 2, side / 2);
    const positions = cells.flatMap((value, i) => (value ? [cellOf(i, size).map((at) => (at + 0.5) * side)] : []));
    return Shape.compound(positions.map((position) => ({ shape, position })));
  };

  test.each([
    [[3, 1, 2], 0.5],
    [[8, 8, 8], 0.9],
    [[17, 3, 9], 0.5],
    [[2, 33, 10], 0.2],
  ])('of %j, filled to %f, are as their cubes are, whatever the order of the edits', (size, share) => {
    const random = seededRandom(size[0]);
    const value = () => (random() < share ? 1 + Math.floor(255 * random()) : 0);
    const cells = list(size[0] * size[1] * size[2], (i) => (i === 0 ? 1 : value()));
    let voxels = Shape.voxels(cells, size, 0.3);
    const show = drawingOf(voxels);
    for (let round = 0; round < 8; round++) {
      const changes = list(1 + 3 * round, () => [1 + Math.floor((cells.length - 1) * random()), value()]);
      for (const [i, given] of changes) cells[i] = given;
      voxels = voxels.withVoxels(changes.flatMap(([i, given]) => [...cellOf(i, size), given]));
      if (round % 4 === 3) expect(show(voxels)).toEqual(facesOf(voxels.triangles()).sort());
    }
    expect(voxels.kind).toBe('voxels');
    expect(cells.map((_, i) => voxels.voxel(...cellOf(i, size)))).toEqual(cells);
    expect(voxels.serialize()).toEqual(Shape.voxels(cells, size, 0.3).serialize());
    const cubes = cubesOf(cells, size, 0.3);
    expectAlike(voxels, cubes, size[1]);
    expectNear(responseOf(voxels), responseOf(cubes), 1e-4);
    expectNear(responseOf(Shape.scaled(voxels, 2, 1, 1)), responseOf(Shape.scaled(cubes, 2, 1, 1)), 1e-4);
    expectNear(responseOf(Shape.compound([{ shape: voxels }])), responseOf(cubes), 1e-4);

    // The faces enclose the volume, by the divergence theorem, and none is drawn between two filled cells.
    const { vertices, indices } = voxels.triangles();
    const points = triples(vertices);
    let volume = 0;
    for (const [a, b, c] of triples(indices).map((corners) => corners.map((i) => points[i]))) {
      volume += (a[0] * ((b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1]))) / 2;
    }
    expectNear(volume, cubes.volume(), 1e-3);
    const isBare = (i, face) =>
      !voxels.voxel(...cellOf(i, size).map((at, k) => at + (k === face % 3) * (face < 3 ? 1 : -1)));
    const bare = cells.flatMap((given, i) => (given ? list(6, (face) => isBare(i, face)) : [])).filter(Boolean);
    expect(indices.length).toBe(6 * bare.length);
  });

  test('lose and gain the cells whose centres are in a tool', () => {
    const size = [20, 12, 11];
    const cells = list(20 * 12 * 11, (i) => (cellOf(i, size)[1] < 6 ? 7 : 0));
    const voxels = Shape.voxels(cells, size, 0.5);
    const at = [4.1, 3.2, 0.9];
    const tool = Shape.compound([{ shape: Shape.ellipsoid(2.2, 1.1, 1.6), position: [1, 0, 0] }]);
    const [carved, joined] = ['carved', 'joined'].map((edit) => voxels[edit](tool, at, [0, 0, 1, 1]));
    const inside = cells.map((_, i) => {
      const [x, y, z] = cellOf(i, size).map((cell, axis) => (cell + 0.5) * 0.5 - at[axis]);
      return Math.hypot((y - 1) / 2.2, x / 1.1, z / 1.6) < 1;
    });
    const read = (shape) => cells.map((_, i) => shape.voxel(...cellOf(i, size)));
    expect(read(carved)).toEqual(cells.map((value, i) => (inside[i] ? 0 : value)));
    expect(read(joined)).toEqual(cells.map((value, i) => value || Number(inside[i])));
    expect(carved.volume()).toBeLessThan(voxels.volume() - 1);
  });

  test.each([1, 2, 3, 4])('split into the parts that a flood fill finds, from seed %i', (seed) => {
    const size = [18, 5, 9 + seed];
    const random = seededRandom(seed);
    const cells = list(size[0] * size[1] * size[2], () => Number(random() < 0.1 + 0.08 * seed));
    const whole = Shape.voxels(
      cells.map(() => 1),
      size,
      1,
    );
    const left = whole.withVoxels(cells.flatMap((value, i) => [...cellOf(i, size), value]));
    const unseen = new Set(cells.flatMap((value, i) => (value ? [i] : [])));
    const parts = [];
    for (const first of unseen) {
      const part = [first];
      unseen.delete(first);
      for (const i of part) {
        for (const next of list(6, (face) =>
          cellOf(i, size).map((at, k) => at + (k === face % 3) * (face < 3 ? 1 : -1)),
        )) {
          if (left.voxel(...next) && unseen.delete(indexOf(next, size))) part.push(indexOf(next, size));
        }
      }
      parts.push(part);
    }
    const { rest, pieces } = left.split(whole);
    expect(rest.volume()).toBe(Math.max(...parts.map((part) => part.length)));
    expect(pieces).toHaveLength(parts.length - 1);
    for (const part of parts) {
      const holder = [rest, ...pieces].find((shape) => shape.voxel(...cellOf(part[0], size)));
      expect(holder.volume()).toBe(part.length);
      expect(part.every((i) => holder.voxel(...cellOf(i, size)))).toBe(true);
    }
  });

  test('a ring holds after one cut, and parts after two', () => {
    const size = [12, 1, 12];
    const ring = Shape.voxels(
      list(144, (i) => Number(i % 12 === 0 || i % 12 === 11 || i < 12 || i >= 132)),
      size,
      1,
    );
    const cut = ring.withVoxels([3, 0, 0, 0]);
    expect(cut.split(ring).pieces).toEqual([]);
    const { rest, pieces } = cut.withVoxels([9, 0, 0, 0]).split(cut);
    expect([rest, ...pieces].map((shape) => shape.volume())).toEqual([37, 5]);
    expect(pieces[0].bounds()).toEqual({ min: [4, 0, 0], max: [9, 1, 1] });
  });
});

describe('a compound', () => {
  test.each([1, 5, 60])('of %i children is as if made with those that it has now', (count) => {
    const random = seededRandom(count);
    const pair = Shape.compound([{ shape: BALL }, { shape: CUBE, position: [0, 1.2, 0] }]);
    const child = () => ({
      shape: [CUBE, BALL, pair][Math.floor(3 * random())],
      position: list(3, () => 10 * random()),
      rotation: list(4, () => random() - 0.5),
      density: random() < 0.3 ? 50 : undefined,
    });
    const children = new Map(list(count, (i) => [i, child()]));
    let compound = Shape.compound([...children.values()]);
    const show = drawingOf(compound);
    for (let round = 0, next = count; round < 6; round++) {
      const remove = [...children.keys()].filter(() => random() < 0.2);
      const add = list(1 + (round % 3), child);
      for (const index of remove) children.delete(index);
      for (const each of add) children.set(next++, each);
      const edited = compound.withChildren({ add, remove });
      expect(edited.patches(compound)).toEqual([...remove, ...list(add.length, (i) => next - add.length + i)]);
      compound = edited;
    }
    expect(compound.patches()).toEqual([...children.keys()]);
    expect(show(compound)).toEqual(facesOf(compound.triangles()).sort());
    const whole = Shape.compound([...children.values()]);
    expectAlike(compound, whole, count);
    expectNear(responseOf(compound), responseOf(whole), 1e-4);
  });

  test('keeps the indices and materials of its children in hits', () => {
    const row = Shape.compound(list(3, (i) => ({ shape: CUBE, position: [2 * i, 0, 0] })));
    const world = makeWorld();
    const add = [{ shape: CUBE, position: [6, 0, 0], material: { id: 9 } }];
    world.body(row.withChildren({ remove: [0, 2, 2] }).withChildren({ add }), { motion: Motion.Static });
    const hits = list(4, (i) => world.rayCast(2 * i, 2, 0, 0, -2, 0));
    expect(hits.map((hit) => hit && [hit.child, hit.material])).toEqual([null, [1, 0], null, [3, 9]]);
  });
});

test('bad edits are refused by name', () => {
  const field = Shape.heightField([0, 0, 0, 0], 2, [0, 0, 0], [1, 10, 1]);
  const voxels = Shape.voxels([1, 0], [2, 1, 1], 1);
  const compound = Shape.compound([{ shape: CUBE }]);
  for (const [naming, call] of [
    ['cells', () => Shape.voxels([1], [2, 1, 1], 1)],
    ['cells[1]', () => Shape.voxels([1, 256], [2, 1, 1], 1)],
    ['size[2]', () => Shape.voxels([1], [1, 1, 4097], 1)],
    ['size', () => Shape.voxels([1], [4096, 4096, 5], 1)],
    ['cellSize', () => Shape.voxels([1], [1, 1, 1], 0)],
    ['i must', () => field.withHeights(2, 0, 1, [0])],
    ['width', () => field.withHeights(1, 0, 2, [0, 0])],
    ['heights', () => field.withHeights(0, 1, 1, [0, 0])],
    ['heights', () => field.withHeights(0, 0, 2, [0])],
    ['heights[0]', () => field.withHeights(0, 0, 1, [Number.NaN])],
    ['too far', () => field.withHeights(0, 0, 1, [1e9])],
    ['height field', () => Shape.scaled(field, 2, 1, 1).withHeights(0, 0, 1, [0])],
    ['outside', () => voxels.withVoxels([2, 0, 0, 1])],
    ['255', () => voxels.withVoxels([0, 0, 0, 256])],
    ['changes', () => voxels.withVoxels([0, 0, 0])],
    ['voxels', () => compound.withVoxels([])],
    ['voxels', () => CUBE.voxel(0, 0, 0)],
    ['compound', () => voxels.withChildren({ remove: [0] })],
    ['remove', () => compound.withChildren({ remove: [1] })],
    ['add[0].shape', () => compound.withChildren({ add: [{}] })],
    ['since', () => voxels.patches(compound)],
    ['since', () => voxels.split(Shape.voxels([1], [1, 1, 1], 1))],
    ['edited', () => CUBE.patches()],
  ]) {
    expectRefusal(call, 'INVALID_ARGUMENT', naming);
  }
  expectRefusal(() => Shape.voxels([0], [1, 1, 1], 1), 'DEGENERATE_SHAPE', 'cells');
  expectRefusal(() => voxels.withVoxels([0, 0, 0, 0]), 'DEGENERATE_SHAPE', 'nothing is left');
  expectRefusal(() => compound.withChildren({ remove: [0] }), 'DEGENERATE_SHAPE', 'nothing is left');
});

test('the part with the anchor is the rest of a split, however small', () => {
  const tower = Shape.voxels(new Uint8Array(4 * 20 * 4).fill(1), [4, 20, 4], 1);
  const cut = tower.carved(Shape.box(9, 0.4, 9), [0, 2.5, 0]);
  const volumes = (anchor) => {
    const { rest, pieces } = cut.split(tower, anchor);
    return [rest, ...pieces].map((shape) => shape.volume());
  };
  expect([undefined, [0, 19, 0], [0, 2, 0], [3, 0, 3]].map(volumes)).toEqual([
    [272, 32],
    [272, 32],
    [272, 32],
    [32, 272],
  ]);
  expectRefusal(() => volumes([4, 0, 0]), 'INVALID_ARGUMENT', 'anchor');
});

test('a file of a difference opens only with the version that it is from, and either way in time', () => {
  const first = Shape.heightField(new Float32Array(64 * 64), 64, [0, 0, 0], [1, 1, 1]);
  const second = first.withHeights(3, 3, 1, [1]);
  const versions = [first, second, second.withHeights(40, 9, 1, [2])];
  for (const shape of versions) {
    for (const since of versions) {
      const file = shape.serialize(since);
      expect(file.length).toBeLessThan(128);
      const copy = Shape.deserialize(since.serialize());
      expect(Buffer.compare(Shape.deserialize(file, { since: copy }).serialize(), shape.serialize())).toBe(0);
      expectRefusal(() => Shape.deserialize(file), 'DATA_CORRUPT', 'since');
    }
  }
  expect(Buffer.compare(first.serialize(Shape.sphere(1)), first.serialize())).toBe(0);
  expectRefusal(() => first.serialize(1), 'INVALID_ARGUMENT', 'since');
  expectRefusal(() => Shape.deserialize(first.serialize(), { since: {} }), 'INVALID_ARGUMENT', 'since');
});
