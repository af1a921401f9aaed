// Queries against brute force, on seeded scenes with every kind of shape.
import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, expectNear, ids, makeSpace, position, rotation, seededRandom } from './fixture.js';
import { add, dot, length, scale, subtract, turn } from './maths.js';
import { distance, distanceTo, firstWithin, HILLS, MOVABLE, PLANE, partsApart, placeParts, SOLIDS } from './solids.js';

const NEAR = 2e-5;
const MISS = Number.POSITIVE_INFINITY;
const normal = (hit) => [hit.nx, hit.ny, hit.nz];

/** Parts are placed about `centre`, so that the oracle itself loses nothing far from the origin. */
function makeScene(seed, centre) {
  const random = seededRandom(seed);
  const vector = (size) => [0, 0, 0].map(() => (2 * random() - 1) * size);
  const anyTurn = () => turn(vector(1), 6 * random());
  const world = makeSpace();
  const items = [];
  const place = (solid, at, turned, motion) => {
    const body = world.body(solid.shape, { position: add(centre, at), rotation: turned, motion });
    items.push({ body, parts: placeParts(solid.parts, at, turned) });
  };
  for (const [name, solid] of Object.entries(SOLIDS)) {
    place(solid, vector(3), anyTurn(), Math.floor(random() * (name in MOVABLE ? 3 : 2)));
  }
  // Queries start above the hills and within their rim, so they meet them only from the front.
  place(HILLS, [0, -7.5, 0], turn([0, 1, 0], 0.1), Motion.Static);
  place(PLANE, [5, 0, 0], turn([0, 0.2, 1], 1.5), Motion.Static);
  const local = (hit) => subtract(position(hit), centre);
  const partOf = (hit) =>
    items
      .find((item) => item.body === hit.body)
      .parts.find((p) => p.child === hit.child && p.triangle === hit.triangle);
  return { world, items, vector, anyTurn, local, partOf };
}

/** A point is on a convex part, with that normal, if it is the part's nearest to a point out along the normal. */
function expectOnSurface(scene, hit, tolerance) {
  const point = scene.local(hit);
  const part = scene.partOf(hit);
  expectNear(length(normal(hit)), 1, 1e-5);
  expectNear(distanceTo(part, point), 0, 10 * NEAR);
  expectNear(part.nearest(add(point, normal(hit))), point, tolerance);
}

/** Each body's hit must lie between those of a slightly fatter and a slightly thinner ball, or ray. */
function expectHitsOfBall(scene, hits, origin, travel, radius) {
  const slack = NEAR / length(travel);
  for (const { body, parts } of scene.items) {
    const first = (r) => Math.min(...parts.map((part) => firstWithin(part, origin, travel, r)));
    const fraction = hits.find((hit) => hit.body === body)?.fraction ?? MISS;
    const early = first(radius + NEAR);
    expect(fraction, `body ${body.id}`).toBeGreaterThanOrEqual(early - slack);
    if (early < MISS)
      expect(fraction, `body ${body.id}`).toBeLessThanOrEqual(first(Math.max(radius - NEAR, 1e-8)) + 5 * slack);
  }
  expect(hits).toEqual(hits.toSorted((a, b) => a.fraction - b.fraction || a.body.id - b.body.id));
}

describe.each([
  ['at the origin', [0, 0, 0], 1],
  ['at x = 1e7', [1e7, -2e5, 3e6], 2],
])('%s', (_, centre, seed) => {
  test('rays', () => {
    const scene = makeScene(seed, centre);
    const { world } = scene;
    const met = new Set();
    for (let i = 0; i < 250; i++) {
      const origin = scene.vector(4.5);
      const travel = scale(subtract(scene.vector(3), origin), 2.5);
      const ray = [...add(centre, origin), ...travel];
      const hits = world.rayCastAll(...ray);
      expectHitsOfBall(scene, hits, origin, travel, 0);
      expect(world.rayCast(...ray)).toEqual(hits[0] ?? null);
      for (const hit of hits) {
        met.add(hit.body);
        expect(hit.body.rayCast(...ray)).toEqual(hit);
        expectNear(scene.local(hit), add(origin, scale(travel, hit.fraction)), 1e-8);
        if (hit.fraction > 0) expectOnSurface(scene, hit, 1e-3);
        expect(dot(normal(hit), travel)).toBeLessThan(0);
      }
    }
    expect(met.size).toBe(scene.items.length);
  });

  test('sphere casts', () => {
    const scene = makeScene(seed + 10, centre);
    const ball = Shape.sphere(0.3);
    let count = 0;
    for (let i = 0; i < 100; i++) {
      const origin = scene.vector(4.5);
      const travel = scale(subtract(scene.vector(3), origin), 2.5);
      const hits = scene.world.shapeCastAll(ball, add(centre, origin), scene.anyTurn(), ...travel);
      expectHitsOfBall(scene, hits, origin, travel, 0.3);
      for (const hit of hits.filter(({ fraction }) => fraction > 0)) {
        count++;
        expectOnSurface(scene, hit, 1e-3);
        expectNear(add(scene.local(hit), scale(normal(hit), 0.3)), add(origin, scale(travel, hit.fraction)), 1e-3);
      }
    }
    expect(count).toBeGreaterThan(100);
  });

  test.each(Object.keys(MOVABLE))('casts of a %s end at the first touch', (name) => {
    const scene = makeScene(seed + 20 + name.length, centre);
    const { shape, parts } = MOVABLE[name];
    let count = 0;
    for (let i = 0; i < 12; i++) {
      const origin = scene.vector(4);
      const turned = scene.anyTurn();
      const travel = scale(subtract(scene.vector(2), origin), 2.5);
      const cast = [shape, add(centre, origin), turned, ...travel];
      const hits = scene.world.shapeCastAll(...cast);
      expect(scene.world.shapeCast(...cast)).toEqual(hits[0] ?? null);
      const at = (fraction) => add(origin, scale(travel, fraction));
      for (const item of scene.items) {
        const hit = hits.find(({ body }) => body === item.body) ?? null;
        expect(item.body.shapeCast(...cast)).toEqual(hit);
        const apart = (fraction) => {
          const moving = placeParts(parts, at(fraction), turned);
          return Math.min(...moving.flatMap((a) => item.parts.map((b) => partsApart(a, b, at(fraction)))));
        };
        if (hit?.fraction === 0) {
          expect(apart(0)).toBeLessThan(1e-3);
          continue;
        }
        const free = hit === null ? 1 : hit.fraction - 0.01;
        for (let fraction = free; fraction > 0; fraction -= 0.15) expect(apart(fraction)).toBeGreaterThan(1e-6);
        if (hit === null) continue;

        // The point is on both shapes, and the normal parts them.
        count++;
        expectOnSurface(scene, hit, 5e-3);
        const point = scene.local(hit);
        const behind = subtract(point, normal(hit));
        const moving = placeParts(parts, at(hit.fraction), turned);
        const toucher = moving.reduce((a, b) => (distanceTo(a, point) < distanceTo(b, point) ? a : b));
        expectNear(distanceTo(toucher, point), 0, 3e-4);
        expectNear(distanceTo(toucher, behind), 1, 3e-4);
      }
    }
    expect(count).toBeGreaterThan(10);
  });

  test('overlaps of shapes', () => {
    const scene = makeScene(seed + 40, centre);
    let count = 0;
    for (const { shape, parts } of Object.values(MOVABLE)) {
      for (let i = 0; i < 18; i++) {
        const at = scene.vector(2.5);
        const turned = scene.anyTurn();
        const found = scene.world.overlapShape(shape, add(centre, at), turned);
        const placed = placeParts(parts, at, turned);
        for (const item of scene.items) {
          const apart = Math.min(...placed.flatMap((a) => item.parts.map((b) => partsApart(a, b, at))));
          if (found.includes(item.body)) expect(apart).toBeLessThan(1e-3);
          else expect(apart).toBeGreaterThan(1e-6);
        }
        expect(ids(found)).toEqual(ids(found).toSorted((a, b) => a - b));
        count += found.length;
      }
    }
    expect(count).toBeGreaterThan(100);
  });

  test('points, bounds and closest points', () => {
    const scene = makeScene(seed + 50, centre);
    const { world, items } = scene;
    let inside = 0;
    for (let i = 0; i < 600; i++) {
      const at = scene.vector(i % 4 === 0 ? 9 : 3.5);
      const point = add(centre, at);
      const away = items.map(({ parts }) => Math.min(...parts.map((part) => distanceTo(part, at))));
      const containing = items.filter((_, index) => away[index] < 1e-9).map(({ body }) => body);
      expect(ids(world.overlapPoint(...point))).toEqual(ids(containing));
      inside += containing.length;

      const least = Math.min(...away);
      const closest = world.closestPoint(...point);
      expectNear(closest.distance, containing.length > 0 ? 0 : least, NEAR);
      expectNear(distance(scene.local(closest), at), least, NEAR);
      if (containing.length > 0) {
        expect(closest.body).toBe(containing[0]);
      } else {
        expectOnSurface(scene, closest, 1e-3);
        expect(world.closestPoint(...point, 0.99 * least)).toBeNull();
        expect(world.closestPoint(...point, 1.01 * least)).toEqual(closest);
      }

      const corner = add(point, scene.vector(2).map(Math.abs));
      const boxed = world.bodies.filter((body) => {
        const { min, max } = body.bounds();
        return [0, 1, 2].every((axis) => min[axis] <= corner[axis] && max[axis] >= point[axis]);
      });
      expect(ids(world.overlapBounds(point, corner))).toEqual(ids(boxed));
    }
    expect(inside).toBeGreaterThan(20);
  });
});

test('in a moving crowd the trees find what testing each body does, whatever their shape', () => {
  const random = seededRandom(7);
  const vector = (size) => [0, 0, 0].map(() => (2 * random() - 1) * size);
  const world = makeSpace({ threads: 3 });
  const solids = Object.values(MOVABLE);
  for (let i = 0; i < 300; i++) {
    world.body(solids[i % solids.length].shape, {
      position: vector(15),
      velocity: vector(8),
      angularVelocity: vector(9),
    });
  }
  let count = 0;
  for (let round = 0; round < 6; round++) {
    for (let i = 0; i < 4; i++) world.step(DT);
    const { bodies } = world;
    bodies[round].destroy();
    bodies[round + 20].setTransform(...vector(15), ...rotation(bodies[50]));
    const rays = Array.from({ length: 250 }, () => [...vector(15), ...vector(30)]);
    const expected = rays.map((ray) =>
      world.bodies
        .map((body) => body.rayCast(...ray))
        .reduce((best, hit) => (hit !== null && (best === null || hit.fraction < best.fraction) ? hit : best)),
    );
    expect(rays.map((ray) => world.rayCast(...ray))).toEqual(expected);
    world.optimize();
    const out = new Float64Array(11 * rays.length);
    const hits = world.rayCastMany(new Float64Array(rays.flat()), out);
    expect(hits).toBe(expected.filter(Boolean).length);
    expect([...out]).toEqual(
      expected.flatMap((hit, i) =>
        hit === null
          ? [0, 1, ...add(rays[i].slice(0, 3), rays[i].slice(3)), 0, 0, 0, -1, -1, 0]
          : [hit.body.id, hit.fraction, ...position(hit), ...normal(hit), hit.child, hit.triangle, hit.material],
      ),
    );
    count += hits;
  }
  expect(count).toBeGreaterThan(200);
});
