// Bodies that lie on hundreds of triangles or children at once.
import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  expectNear,
  expectNone,
  G,
  makeWorld,
  run,
  seededRandom,
  settle,
  UNDAMPED,
} from '../api/fixture.js';
import { gridField, gridMesh, gridTiles, list } from '../api/levels.js';
import { turn } from '../api/maths.js';

const STATIC = { motion: Motion.Static };
const ON_ITS_SIDE = turn([0, 0, 1], Math.PI / 2);

/** Four metres square, of the height that a function gives. */
function fieldOf(cell, heightAt) {
  const n = Math.round(4 / cell) + 1;
  const heights = list(n * n, (k) => heightAt(cell * (k % n) - 2, cell * Math.floor(k / n) - 2));
  return Shape.heightField(heights, n, [-2, 0, -2], [cell, 1, cell]);
}

describe.each([0.04, 0.1, 0.25])('on cells of %d m', (cell) => {
  test.each([gridField, gridMesh].flatMap((make) => [0, 0.05].map((round) => [make.name, round, make])))(
    'a cylinder rolls down a %s at two thirds of the pull, with a rounding of %d',
    (_, round, make) => {
      const slope = 0.15;
      const world = makeWorld({ gravity: [0, -G * Math.cos(slope), G * Math.sin(slope)] });
      world.body(make(Math.round(4 / cell), 2), { ...STATIC, friction: 1 });
      const solid = { mass: 1, inertia: [0.1, 0.08, 0.1], friction: 1, ...UNDAMPED };
      const drum = world.body(Shape.cylinder(0.3, 0.4, round), {
        ...solid,
        position: [0.01, 0.4, -1],
        rotation: ON_ITS_SIDE,
      });
      run(world, 2, () => expectNear(drum.y, 0.4, 0.002));
      expectNear(drum.vz / ((2 / 3) * G * Math.sin(slope) * 2), 1, 0.01);
    },
  );

  test.each([
    ['cylinder', Shape.cylinder(0.2, 0.6)],
    ['cone', Shape.cone(0.2, 0.6, 0.3)],
  ])('a %s stands on the three peaks under it', (_, shape) => {
    const peaks = [0, 1, 2].map((i) =>
      [Math.cos(2.1 * i), Math.sin(2.1 * i)].map((x) => cell * Math.round((0.4 * x) / cell)),
    );
    const isPeak = (x, z) => peaks.some(([px, pz]) => Math.hypot(x - px, z - pz) < cell / 2);
    const world = makeWorld();
    world.body(
      fieldOf(cell, (x, z) => (isPeak(x, z) ? 0.015 : 0)),
      STATIC,
    );
    const body = world.body(shape, { position: [0, 0.25, 0] });
    settle(world, 3);
    expectNear([body.y, body.qx, body.qz], [0.215, 0, 0], 0.002);
  });

  test('cones that tumble onto it sink by no more than 2 cm', () => {
    const random = seededRandom(3);
    const about = (count, most) => list(count, () => most * (2 * random() - 1));
    const [ground, cone] = [fieldOf(cell, () => 0), Shape.cone(0.2, 0.15)];
    for (let drop = 0; drop < 20; drop++) {
      const world = makeWorld();
      world.body(ground, { ...STATIC, friction: 0.6 });
      const thrown = { position: [random(), 1, random()], rotation: about(4, 1), angularVelocity: about(3, 5) };
      const body = world.body(cone, { ...thrown, friction: 0.6 });
      run(world, 1, () => expect(body.bounds().min[1]).toBeGreaterThan(-0.02));
    }
  });

  test('a cylinder that rolls in a trough never climbs higher, and keeps most of its swing', () => {
    const world = makeWorld({ sleeping: false });
    world.body(
      fieldOf(cell, (_, z) => 3 - Math.sqrt(9 - z * z)),
      { ...STATIC, friction: 1 },
    );
    const start = 3 - 2.6 * Math.cos(0.3);
    const place = { position: [0, start, 2.6 * Math.sin(0.3)], rotation: ON_ITS_SIDE };
    const drum = world.body(Shape.cylinder(0.3, 0.4), { ...place, ...UNDAMPED, friction: 1 });
    let farthest = 0;
    run(world, 2.5, () => {
      expect(drum.y).toBeLessThan(start + 0.004);
      farthest = Math.min(farthest, drum.z);
    });
    expect(-farthest / place.position[2]).toBeGreaterThan(0.9);
  });
});

describe('on uneven ground', () => {
  const GROUNDS = {
    hills: (x, z) => 0.15 * Math.sin(0.9 * x + 0.5) * Math.cos(0.7 * z),
    waves: (x, z) => 0.05 * Math.sin(3.1 * x) * Math.cos(2.7 * z),
    gravel: (x, z) => 0.01 * Math.sin(37 * x) * Math.cos(41 * z),
  };
  const rolls = { rotation: ON_ITS_SIDE, angularDamping: 3 };
  const THINGS = {
    barrel: [Shape.cylinder(0.45, 0.3), 0.45],
    drum: [Shape.cylinder(0.5, 0.5), 0.5],
    'rounded drum': [Shape.cylinder(0.5, 0.5, 0.04), 0.5],
    oval: [Shape.scaled(Shape.cylinder(0.5, 0.5), 1, 1, 0.7), 0.5],
    cone: [Shape.cone(0.5, 0.5), 0.5],
    'rounded crate': [Shape.box(0.5, 0.5, 0.5, 0.04), 0.5],
    log: [Shape.cylinder(0.8, 0.2), 0.2, rolls],
    capsule: [Shape.capsule(0.6, 0.2), 0.2, rolls],
  };

  // A contact that is missed for one step lets a body fall at g dt, which is 0.16 m/s.
  test.each(Object.keys(THINGS))('a %s that has settled never falls or is kicked, and nine in ten sleep', (name) => {
    const [shape, height, options] = THINGS[name];
    const faults = [];
    let [drops, awake] = [0, 0];
    for (const [kind, heightAt] of Object.entries(GROUNDS)) {
      // These would roll down a hill.
      if (options === rolls && kind === 'hills') continue;
      for (const cell of [1, 0.4, 0.2, 0.08]) {
        const ground = fieldOf(cell, heightAt);
        for (let place = 0; place < 5; place++, drops++) {
          const [x, z] = [0.5 * Math.sin(2 * place), 0.5 * Math.sin(5 * place)];
          const world = makeWorld();
          world.body(ground, { ...STATIC, friction: 0.6 });
          const body = world.body(shape, {
            position: [x, heightAt(x, z) + height + 0.08, z],
            friction: 0.6,
            ...options,
          });
          run(world, 8);
          let [last, jolt] = [body.vy, 0];
          run(world, 2, () => {
            jolt = Math.max(jolt, Math.abs(body.vy - last));
            last = body.vy;
          });
          if (jolt > 0.04) faults.push(`${kind} of ${cell} m, place ${place}: ${jolt} m/s`);
          awake += world.activeCount();
          world.destroy();
        }
      }
    }
    expectNone(faults);
    if (options !== rolls) expect(awake / drops).toBeLessThan(0.1);
  });
});

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  const FLOORS = {
    box: (world) => addGround(world, { friction: 0.5 }),
    tiles: (world) => world.body(gridTiles(24, 3), { ...STATIC, friction: 0.5 }),
  };

  test.each([4, 7, 20].flatMap((cells) => Object.keys(FLOORS).map((floor) => [cells, floor])))(
    'a compound of %d bricks a side slides its closed-form distance on %s, and sleeps',
    (cells, floor) => {
      const world = makeWorld({ solver });
      FLOORS[floor](world);
      const slab = world.body(gridTiles(cells, 1), {
        ...UNDAMPED,
        position: [-1, 0.5, 0],
        friction: 0.5,
        velocity: [3, 0, 0],
      });
      settle(world, 2);
      expectNear([slab.x, slab.y, slab.z], [-1 + 9 / G, 0.5, 0], 0.02);
      expectNear(slab.y, 0.5, 0.002);
    },
  );

  test.each([8, 30])('a plank slides over the seams of %d tiles a side without a hop', (cells) => {
    const world = makeWorld({ solver });
    world.body(gridTiles(cells, 2), { ...STATIC, friction: 0 });
    const plank = world.body(Shape.box(1.2, 0.1, 1.5), { ...UNDAMPED, position: [-0.6, 0.1, 0], velocity: [2, 0, 0] });
    run(world, 0.6, () => expectNear([plank.vx, plank.vy], [2, 0], 0.02));
  });
});
