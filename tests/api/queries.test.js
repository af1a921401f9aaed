import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addColumn,
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  ids,
  makeSpace,
  makeWorld,
  position,
  seededRandom,
} from './fixture.js';
import { add, scale, subtract, turn } from './maths.js';
import { MOVABLE } from './solids.js';

const UPRIGHT = [0, 0, 0, 1];
const STATIC = { motion: Motion.Static };
const normal = (hit) => [hit.nx, hit.ny, hit.nz];
const bodiesOf = (hits) => hits.map((hit) => hit.body.id);

/** A square of `size` x `size` cells about the origin, facing up, and its corners. */
function grid(size, heightAt = () => 0) {
  const side = size + 1;
  const points = Array.from({ length: side * side }, (_, k) => {
    const [x, z] = [(k % side) - size / 2, Math.floor(k / side) - size / 2];
    return [x, Math.fround(heightAt(x, z)), z];
  });
  const indices = points.flatMap((_, k) =>
    k % side < size && k < size * side ? [k, k + side, k + 1, k + 1, k + side, k + side + 1] : [],
  );
  const heights = points.map(([, y]) => y);
  return {
    points,
    mesh: Shape.mesh(points.flat(), indices),
    field: Shape.heightField(heights, side, [-size / 2, 0, -size / 2], [1, 1, 1]),
  };
}

/** What each kind of query finds about a point. */
function everyQuery(world, [x, y, z], filter) {
  const first = (hit) => (hit === null ? [] : [hit.body.id]);
  const out = [];
  world.rayCastMany([x, y + 2, z, 0, -4, 0], out, filter);
  return [
    first(world.rayCast(x, y + 2, z, 0, -4, 0, filter)),
    bodiesOf(world.rayCastAll(x, y + 2, z, 0, -4, 0, filter)),
    out[0] === 0 ? [] : [out[0]],
    first(world.shapeCast(BALL, [x, y + 2, z], UPRIGHT, 0, -4, 0, filter)),
    bodiesOf(world.shapeCastAll(CUBE, { x, y: y + 2, z }, UPRIGHT, 0, -4, 0, filter)),
    ids(world.overlapShape(BALL, [x, y, z], UPRIGHT, filter)),
    ids(world.overlapBounds([x, y, z], [x, y, z], filter)),
    ids(world.overlapPoint(x, y, z, filter)),
    first(world.closestPoint(x, y, z, 1, filter)),
  ];
}

function expectFound(world, point, body, filter) {
  expect(everyQuery(world, point, filter)).toEqual(Array(9).fill(body === null ? [] : [body.id]));
}

describe('rays', () => {
  test('a hit has the body, the fraction, the point, the normal and the material', () => {
    const world = makeWorld();
    const body = addGround(world, { id: 7 });
    expect({ ...world.rayCast(1, 2, 3, 0, -8, 0) }).toEqual({
      body,
      fraction: 0.25,
      x: 1,
      y: 0,
      z: 3,
      nx: 0,
      ny: 1,
      nz: 0,
      child: -1,
      triangle: -1,
      material: 7,
    });
    expect(world.rayCast(1, 2, 3, 0, -2, 0).fraction).toBe(1);
    expect(world.rayCast(1, 2, 3, 0, -1.999, 0)).toBeNull();
    expect(world.rayCast(1, 2, 3, 0, 8, 0)).toBeNull();
    expect(world.rayCast(1, 2, 3, 0, 0, 0)).toBeNull();
  });

  test.each(Object.keys(MOVABLE))('one that starts inside a %s hits at 0, facing back', (name) => {
    const world = makeSpace();
    world.body(MOVABLE[name].shape);
    const inside = { hull: [0.6, 0.4, 0.4], compound: [0.8, 0, 0] }[name] ?? [0.05, 0, 0.02];
    const hit = world.rayCast(...inside, 3, 0, 4);
    expect([hit.fraction, ...position(hit)]).toEqual([0, ...inside]);
    expectNear(normal(hit), [-0.6, 0, -0.8], 1e-6);
    expect(world.rayCast(...inside, 0, 0, 0).fraction).toBe(0);
  });

  test.each(Object.keys(MOVABLE))('a ray of 1e9 hits a %s where a short one does', (name) => {
    const world = makeSpace();
    world.body(MOVABLE[name].shape, { rotation: turn([1, 1, 1], 1) });
    const aim = name === 'compound' ? [0.5, 0.4, -0.2] : [0.2, 0.2, 0.2];
    const direction = [-0.48, -0.6, -0.64];
    const from = (away) => world.rayCast(...subtract(aim, scale(direction, away)), ...scale(direction, 2 * away));
    expectNear(position(from(1e9)), position(from(5)), 1e-5);
    expectNear(normal(from(1e9)), normal(from(5)), 1e-3);
  });

  test('rays along the axis and the surface of a cone, a cylinder and a capsule', () => {
    const world = makeSpace();
    for (const [shape, top] of [
      [Shape.cone(1, 1), 1],
      [Shape.cylinder(1, 1), 1],
      [Shape.capsule(1, 1), 2],
    ]) {
      const body = world.body(shape);
      expectNear(body.rayCast(0, 5, 0, 0, -10, 0).y, top, 1e-6);
      expectNear(body.rayCast(0, -5, 0, 0, 10, 0).y, -top, 1e-6);
      expect(body.rayCast(1.001, 5, 0, 0, -10, 0)).toBeNull();
    }
    // Parallel to the far side of the cone, where its quadratic has one root.
    expectNear(position(world.bodies[0].rayCast(2, 3, 0, -3, -6, 0)), [0.5, 0, 0], 1e-6);
  });

  test('rays along the faces and edges of a box hit it, and those just beside it miss', () => {
    const world = makeSpace();
    world.body(CUBE);
    for (let axis = 0; axis < 3; axis++) {
      const shift = (v) => v.map((_, i) => v[(i + axis) % 3]);
      for (const [u, v] of [
        [0.5, 0],
        [0, -0.5],
        [-0.5, 0.5],
      ]) {
        const hit = world.rayCast(...shift([2, u, v]), ...shift([-3, 0, -0]));
        expect([hit.fraction, ...normal(hit)]).toEqual([0.5, ...shift([1, 0, 0])]);
        expect(world.rayCast(...shift([2, 1.000001 * u, 1.000001 * v]), ...shift([-3, 0, 0]))).toBeNull();
      }
    }
    expect(world.overlapPoint(0.5, -0.5, 0.5)).toHaveLength(1);
    expect(world.overlapPoint(0.5, -0.500001, 0.5)).toHaveLength(0);
  });

  test.each([0, 1e7])('none slips between the triangles of a surface at x = %d', (x) => {
    const random = seededRandom(3);
    const { points, mesh, field } = grid(6, () => 0.3 * random());
    for (const shape of [mesh, field]) {
      const world = makeSpace();
      world.body(shape, { ...STATIC, position: [x, 0, 0] });
      for (const [k, point] of points.entries()) {
        if (Math.max(Math.abs(point[0]), Math.abs(point[2])) > 2) continue;
        for (const other of [k, k + 1, k + 6, k + 7, k + 8]) {
          const aim = add([x, 0, 0], scale(add(point, points[other]), 0.5));
          for (const slant of [0, 0.7]) {
            const travel = [slant * (random() - 0.5), -2, slant * (random() - 0.5)];
            const hit = world.rayCast(...subtract(aim, travel), ...scale(travel, 2));
            expectNear(hit.fraction, 0.5, other === k + 6 || other === k + 8 ? 0.1 : 1e-5);
          }
        }
      }
    }
  });

  test('equal hits go to the older body, whichever tree holds it', () => {
    const world = makeSpace();
    const bodies = Array.from({ length: 60 }, (_, i) => world.body(CUBE, { motion: (i + 1) % 3 }));
    expect(world.rayCast(0, 2, 0, 0, -4, 0).body).toBe(bodies[0]);
    expect(world.shapeCast(BALL, [0, 2, 0], UPRIGHT, 0, -4, 0).body).toBe(bodies[0]);
    expect(world.closestPoint(0, 2, 0).body).toBe(bodies[0]);
    expect(bodiesOf(world.rayCastAll(0, 2, 0, 0, -4, 0))).toEqual(ids(bodies));
    expect(ids(world.overlapPoint(0, 0, 0))).toEqual(ids(bodies));
  });
});

describe('shape casts', () => {
  const floors = {
    box: () => [Shape.box(4, 0.5, 4), [0, -0.5, 0]],
    plane: () => [Shape.plane(), [-1e7, 0, 0]],
    mesh: () => [grid(8).mesh, [0, 0, 0]],
    field: () => [grid(8).field, [0, 0, 0]],
  };

  test.each(Object.keys(floors))('every shape lands on a %s, and can slide or leave from there', (floor) => {
    const world = makeSpace();
    const [ground, at] = floors[floor]();
    world.body(ground, { ...STATIC, position: at });
    for (const [name, { shape }] of Object.entries(MOVABLE)) {
      const low = shape.bounds().min[1];
      for (const height of [4, 1e6]) {
        const hit = world.shapeCast(shape, [0.3, height, 0.2], UPRIGHT, 0, -2 * height, 0);
        expectNear(height - 2 * height * hit.fraction, -low, 1e-5);
        expectNear(hit.y, 0, 1e-5);
        expect(normal(hit).map(Math.abs), name).toEqual([0, 1, 0]);
      }
      const from = (...travel) => world.shapeCast(shape, [0.3, -low, 0.2], UPRIGHT, ...travel);
      expect(from(2, 0, 1), name).toBeNull();
      expect(from(0, 1, 0), name).toBeNull();
      expectNear(from(1, -1, 0).fraction, 0, 1e-5);
    }
  });

  test('one can leave from where the last ended, even far out on a large surface or compound', () => {
    const random = seededRandom(5);
    const vector = (size) => [0, 0, 0].map(() => (2 * random() - 1) * size);
    const tilt = turn([1, 0, 2], 0.3);
    for (const ground of [Shape.plane(), Shape.box(9, 0.1, 9), grid(18).mesh]) {
      for (const away of [0, 1000]) {
        const world = makeSpace();
        const children = [
          { shape: ground, position: [away, 0, 0], rotation: tilt },
          { shape: CUBE, position: [-away, -50, 0] },
        ];
        world.body(Shape.compound(children), STATIC);
        for (const [name, { shape }] of Object.entries(MOVABLE)) {
          for (let i = 0; i < 10; i++) {
            const turned = turn(vector(1), 6 * random());
            const travel = add([0, -100, 0], vector(4));
            const from = add([away, 50, 0], vector(2));
            const hit = world.shapeCast(shape, from, turned, ...travel);
            const end = add(from, scale(travel, hit.fraction));
            expect(world.shapeCast(shape, end, turned, ...normal(hit))?.fraction, name).toBeUndefined();
          }
        }
      }
    }
  });

  test('one that starts in overlap hits at 0, with the way out', () => {
    const world = makeSpace();
    addGround(world);
    for (const shape of [BALL, CUBE, Shape.cylinder(0.5, 0.5)]) {
      const hit = world.shapeCast(shape, [0, 0.3, 0], UPRIGHT, 1, 1, 0);
      expect(hit.fraction).toBe(0);
      expectNear([hit.y, ...normal(hit)], [0, 0, 1, 0], 1e-4);
    }
  });

  test('casts pass through a one-sided mesh from behind, though overlaps see it', () => {
    const world = makeSpace();
    const body = world.body(grid(4).mesh, STATIC);
    expect(world.rayCast(0.2, -2, 0.1, 0, 4, 0)).toBeNull();
    expect(world.shapeCast(BALL, [0, -2, 0], UPRIGHT, 1, 4, 0)).toBeNull();
    expect(world.shapeCast(CUBE, [0, -0.2, 0], UPRIGHT, 0, 4, 0)).toBeNull();
    expect(world.shapeCast(CUBE, [0, 0.2, 0], UPRIGHT, 0, 4, 0).fraction).toBe(0);
    expect(world.overlapShape(CUBE, [0, -0.2, 0], UPRIGHT)).toEqual([body]);
    expect(world.overlapPoint(0.2, -0.1, 0.1)).toEqual([]);
  });

  test.each([1e-3, 1, 1e4])('are as precise for shapes of size %d', (size) => {
    const world = makeSpace();
    world.body(Shape.cylinder(size, size));
    const hit = world.shapeCast(
      Shape.box(size, size, size),
      [5 * size, 0, 0],
      turn([0, 1, 0], Math.PI / 4),
      -5 * size,
      0,
      0,
    );
    expectNear(hit.fraction, (4 - Math.SQRT2) / 5, 1e-5);
    expectNear(normal(hit), [1, 0, 0], 1e-3);
  });
});

test('a hit names the material of the triangle, else the child, else the body', () => {
  const world = makeSpace();
  const vertices = [0, 0, 0, 0, 0, 1, 1, 0, 0, 2, 0, 0, 2, 0, 1, 3, 0, 0];
  const painted = Shape.mesh(vertices, undefined, { materials: [{ id: 11 }, { id: 12 }], materialIndices: [0, 1] });
  const shape = Shape.compound([
    { shape: CUBE, position: [-2, 0, 0] },
    { shape: CUBE, position: [-4, 0, 0], material: { id: 5 } },
    { shape: painted, material: { id: 6 } },
  ]);
  world.body(shape, { ...STATIC, id: 9 });
  const tiny = Shape.sphere(0.05);
  for (const [x, ...expected] of [
    [-2, 0, -1, 9],
    [-4, 1, -1, 5],
    [0.2, 2, 0, 11],
    [2.2, 2, 1, 12],
  ]) {
    const found = [
      world.rayCast(x, 1, 0.2, 0, -2, 0),
      world.shapeCast(tiny, [x, 1, 0.2], UPRIGHT, 0, -2, 0),
      world.closestPoint(x, 0.6, 0.2),
    ];
    for (const hit of found) expect([hit.child, hit.triangle, hit.material]).toEqual(expected);
  }
});

describe('filters', () => {
  test('a mask, an ignore list and sensors', () => {
    const world = makeSpace();
    const body = world.body(CUBE, { layer: 31 });
    const sensor = world.body(CUBE, { sensor: true, layer: 2 });
    const here = [0, 0, 0];
    for (const filter of [undefined, {}, 1 << 31, 2 ** 31, ~4, { mask: -1, ignore: [sensor], sensors: true }]) {
      expectFound(world, here, body, filter);
    }
    for (const filter of [0, 4, ~(1 << 31), { ignore: [body] }, { mask: 1, sensors: true }]) {
      expectFound(world, here, null, filter);
    }
    expectFound(world, here, sensor, { mask: 4, sensors: true });
    expect(sensor.rayCast(0, 2, 0, 0, -4, 0).body).toBe(sensor);
  });

  test('a child with a layer of its own goes by that', () => {
    const world = makeSpace();
    const shape = Shape.compound([{ shape: CUBE, position: [0, 1, 0], layer: 3 }, { shape: CUBE }]);
    const body = world.body(shape, { layer: 1 });
    const children = (mask) => [
      world.rayCast(0, 5, 0, 0, -9, 0, mask)?.child,
      world.shapeCast(BALL, [0, 5, 0], UPRIGHT, 0, -9, 0, mask)?.child,
      world.closestPoint(0, 5, 0, undefined, mask)?.child,
    ];
    expect([8, 2, 10, 1].map(children)).toEqual([0, 1, 0, undefined].map((child) => [child, child, child]));
    expect([8, 2].map((mask) => world.overlapPoint(0, 1.2, 0, mask))).toEqual([[body], []]);
    expect([8, 2].map((mask) => world.overlapShape(BALL, [0, -0.5, 0], UPRIGHT, mask))).toEqual([[], [body]]);
  });

  test('a getter that makes a query of its own disturbs nothing', () => {
    const world = makeSpace();
    const body = world.body(CUBE);
    const filter = {
      get mask() {
        everyQuery(world, [9, 9, 9], { ignore: [body] });
        return 1;
      },
    };
    expectFound(world, [0, 0, 0], body, filter);
  });
});

describe('changes', () => {
  test.each([Motion.Static, Motion.Kinematic, Motion.Dynamic])('are seen at once, for motion %d', (motion) => {
    const world = makeSpace();
    const [here, there] = [
      [0, 0, 0],
      [40, 0, 0],
    ];
    expectFound(world, here, null);
    const body = world.body(CUBE, { motion });
    expectFound(world, here, body);
    body.setPosition(...there);
    expectFound(world, here, null);
    expectFound(world, there, body);
    body.setEnabled(false);
    expectFound(world, there, null);
    expect(body.rayCast(40, 2, 0, 0, -4, 0).body).toBe(body);
    body.setPosition(...here);
    body.setEnabled(true);
    expectFound(world, here, body);
    body.setShape(Shape.box(50, 0.5, 0.5));
    expectFound(world, there, body);
    body.setRotation(...turn([0, 1, 0], Math.PI / 2));
    expectFound(world, there, null);
    body.setMotion((motion + 1) % 3);
    expectFound(world, [0, 0, 40], body);
    body.destroy();
    expectFound(world, here, null);
  });

  test('queries work inside onPreSolve, and never change the simulation', () => {
    const simulate = (asking) => {
      const world = makeWorld();
      addGround(world);
      const [lowest] = addColumn(world, 3, { preSolve: true });
      for (let i = 0; i < 80; i++) world.body(BALL, { position: [3 + (i % 4) * 0.9, 1 + i / 2, (i % 3) * 0.4] });
      let asked = 0;
      const ask = () => {
        if (!asking) return;
        asked++;
        expect(world.rayCast(-5, 0.5, 0, 10, 0, 0).body).toBe(lowest);
        everyQuery(world, [4, 2, 0]);
        world.debugLines({ contacts: true });
      };
      world.onPreSolve = ask;
      for (let i = 0; i < 40; i++) {
        ask();
        world.step(DT);
      }
      expect(asked > 40).toBe(asking);
      return world.hash();
    };
    expect(simulate(true)).toBe(simulate(false));
  });
});

test('bad arguments are refused by name', () => {
  const world = makeSpace();
  const body = world.body(CUBE);
  const gone = world.body(CUBE);
  gone.destroy();
  const released = Shape.sphere(1);
  released.release();
  const down = [0, 2, 0, 0, -4, 0];
  const zero = [0, 0, 0];
  const { mesh } = grid(2);
  for (const [call, naming, code = 'INVALID_ARGUMENT'] of [
    [() => world.rayCast(Number.NaN, 0, 0, 1, 0, 0), 'rayCast: ox'],
    [() => world.rayCast(0, 0, 0, 1, 0), 'rayCast: dz'],
    [() => world.rayCastAll(0, 0, 0, Number.POSITIVE_INFINITY, 0, 0), 'rayCastAll: dx'],
    [() => body.rayCast(0, '1', 0, 1, 0, 0), 'oy'],
    [() => world.rayCast(...down, 1.5), 'filter'],
    [() => world.rayCast(...down, null), 'filter'],
    [() => world.rayCast(...down, { mask: 2 ** 32 }), 'mask'],
    [() => world.rayCast(...down, { sensors: 1 }), 'sensors'],
    [() => world.rayCast(...down, { ignore: body }), 'ignore'],
    [() => world.rayCast(...down, { ignore: [body, 1] }), 'ignore[1]'],
    [() => world.rayCast(...down, { ignore: [makeSpace().body(CUBE)] }), 'ignore[0]', 'WRONG_WORLD'],
    [() => world.rayCast(...down, { ignore: [gone] }), 'ignore[0]', 'DESTROYED'],
    [() => world.rayCast(...down, { layers: 1 }), 'layers', 'UNKNOWN_OPTION'],
    [() => world.rayCastMany([1, 2, 3], []), 'rays'],
    [() => world.rayCastMany([0, 0, 0, 1, Number.NaN, 0], []), 'rays[4]'],
    [() => world.rayCastMany(down, new Float32Array(10)), 'out'],
    [() => world.shapeCast({}, zero, UPRIGHT, 1, 0, 0), 'shape'],
    [() => world.shapeCast(BALL, [0, 0], UPRIGHT, 1, 0, 0), 'position'],
    [() => world.shapeCast(BALL, [0, 2e12, 0], UPRIGHT, 1, 0, 0), 'position.y'],
    [() => world.shapeCastAll(BALL, zero, [0, 0, 0, 0], 1, 0, 0), 'rotation'],
    [() => world.shapeCast(released, zero, UPRIGHT, 1, 0, 0), 'released', 'DESTROYED'],
    [() => world.shapeCast(mesh, zero, UPRIGHT, 1, 0, 0), 'convex', 'WRONG_SHAPE'],
    [() => body.shapeCast(Shape.plane(), zero, UPRIGHT, 1, 0, 0), 'convex', 'WRONG_SHAPE'],
    [() => world.overlapShape(Shape.compound([{ shape: mesh }]), zero, UPRIGHT), 'convex', 'WRONG_SHAPE'],
    [() => world.overlapBounds([1, 0, 0], zero), 'min'],
    [() => world.overlapBounds(zero, [0, 0, Number.NaN]), 'max.z'],
    [() => world.overlapPoint(0, 0), 'overlapPoint: z'],
    [() => world.closestPoint(0, 0, 0, -1), 'maxDistance'],
    [() => world.debugLines({ origin: [1] }), 'origin'],
    [() => world.debugLines({ joints: true }), 'joints', 'UNKNOWN_OPTION'],
    [() => gone.rayCast(...down), 'destroyed', 'DESTROYED'],
  ]) {
    expectRefusal(call, code, naming);
  }
  expect(world.rayCastMany([], [])).toBe(0);
  world.destroy();
  expectRefusal(() => world.rayCast(...down), 'DESTROYED');
  expectRefusal(() => world.debugLines(), 'DESTROYED');
});
