import { GroundState, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, expectNear, expectNone, G, position, run, seededRandom, velocity } from '../api/fixture.js';
import { aboutY, aboutZ, BUILDS, block, COURSES, DEGREE, depthIn, FLOOR, ramp, stairs, UPS } from './course.js';
import { gridField, range, STATIC } from './levels.js';

const { OnGround, OnSteepSlope, InAir } = GroundState;
const RADIUS = 0.3;
const normal = (walker) => [walker.nx, walker.ny, walker.nz];

describe.each(COURSES)('on a course of %s with %s', (build, up) => {
  /** `walk` gives what the character was like after each step, and fails if it was ever in the level. */
  function enter(blocks, start, options) {
    const world = UPS[up]();
    BUILDS[build](world, blocks);
    const walker = world.character({ position: start, layer: 1, ...options });
    function walk(vx, vz, seconds) {
      const track = [];
      walker.move(vx, vz);
      run(world, seconds, () => {
        const { x, y, z, vx, vy, vz, groundState, ny } = walker;
        track.push({ x, y, z, vx, vy, vz, groundState, ny, depth: depthIn(world, walker) });
      });
      expect(Math.max(...track.map(({ depth }) => depth)), 'depth in the level').toBeLessThan(1e-3);
      return track;
    }
    return { world, walker, walk };
  }
  const states = (track) => [...new Set(track.map(({ groundState }) => groundState))];
  const column = (track, key) => track.map((sample) => sample[key]);
  const expectAll = (track, key, value, tolerance) =>
    expectNear(column(track, key), Array(track.length).fill(value), tolerance);

  test('it crosses the seams of a tiled floor without feeling them', () => {
    const tiles = range(64).map((i) => block([i % 8, (i % 8) + 1], [-1, 0], [i >> 3, (i >> 3) + 1]));
    const { walk } = enter(tiles, [0.5, 0, 0.5]);
    const track = walk(4, 3, 1.5).slice(5);
    expect(states(track)).toEqual([OnGround]);
    expectAll(track, 'y', 0, 1e-6);
    expectAll(track, 'vx', 4, 1e-5);
    expectNear(track.at(-1).z - track[0].z, 3 * DT * (track.length - 1), 1e-4);
  });

  test.each([
    [0, 4, 4],
    [23, 1, 6],
    [-61, 9, 2],
  ])('it slides along a wall of bricks at %d° at its full tangential speed', (degrees, along, into) => {
    const [cos, sin] = [Math.cos(degrees * DEGREE), Math.sin(degrees * DEGREE)];
    const bricks = range(100).map((i) =>
      block(
        [i >> 2, (i >> 2) + 1],
        [0.25 * (i % 4) ** 2, 0.25 * ((i % 4) + 1) ** 2],
        [0.3, 1],
        aboutY(degrees * DEGREE),
      ),
    );
    const { walk } = enter([FLOOR, ...bricks], [cos, 0, -sin]);
    const track = walk(along * cos + into * sin, into * cos - along * sin, 2).slice(60);
    const gone = track.map(({ x, z }) => x * cos - z * sin);
    for (let i = 1; i < gone.length; i++) expectNear((gone[i] - gone[i - 1]) / DT, along, 0.01);
    expectAll(track, 'y', 0, 1e-4);
    expectAll(track, 'vx', along * cos, 0.01);
  });

  test.each([10, 30, 90, 140])('it comes to rest in a corner of %d°, and walks out again', (degrees) => {
    const half = (degrees * DEGREE) / 2;
    const walls = [block([-9, 1], [0, 3], [0, 1], aboutY(half)), block([-9, 1], [0, 3], [-1, 0], aboutY(-half))];
    const { walker, walk } = enter([FLOOR, ...walls], [-6, 0, 0.1]);
    const track = walk(5, 0, 2.5).slice(-20);
    expectAll(track, 'x', -RADIUS / Math.sin(half), 2e-3);
    expectAll(track, 'z', track[0].z, 1e-4);
    expectNear(velocity(walker), [0, 0, 0], 1e-3);
    expect(walk(-5, 0, 0.5).at(-1).x).toBeLessThan(track[0].x - 2);
  });

  test('it rounds a sharp outer corner', () => {
    const { walker, walk } = enter([FLOOR, block([0, 1], [0, 3], [0, 1], aboutY(45 * DEGREE))], [-2, 0, 0.02]);
    walk(3, 0, 2.5);
    expect(walker.x).toBeGreaterThan(3);
  });

  test.each([
    [0.18, 0.28, 0, 3],
    [0.18, 0.28, 45, 3],
    [0.18, 0.28, 80, 4],
    [0.18, 0.28, 0, 0.5],
    [0.18, 0.28, 20, 12],
    [0.4, 0.5, 30, 2],
    [0.3, 0.2, 0, 2],
  ])(
    'it takes stairs of %d by %d at %d° and %d m/s, up and down, on its feet and in stride',
    (rise, tread, a, speed) => {
      const [vx, vz] = [speed * Math.cos(a * DEGREE), speed * Math.sin(a * DEGREE)];
      const lead = 0.5 + 0.15 * vx;
      const { walker, walk } = enter([FLOOR, ...stairs(5, rise, tread)], [-lead, 0, -10]);
      const seconds = (lead + 5 * tread + 0.5) / vx + 0.2;
      const up = walk(vx, vz, seconds);
      expectNear(walker.y, 5 * rise, 1e-3);
      expectAll(up.slice(12), 'vx', vx, 1e-3);
      expectNear(walker.x - up[12].x, vx * DT * (up.length - 13), 0.01);
      const down = walk(-vx, -vz, seconds + 0.4);
      expectNear(walker.y, 0, 1e-3);
      expect(states([...up, ...down])).toEqual([OnGround]);
      expectAll([...up, ...down], 'ny', 1, 1e-4);
    },
  );

  test.each([0, 12])('it takes stairs while pressing into a wall that leans back by %d°', (degrees) => {
    const lean = [Math.sin((degrees * DEGREE) / 2), 0, 0, Math.cos((degrees * DEGREE) / 2)];
    const wall = block([-5, 20], [-1, 5], [0.5, 1], lean);
    const { walker, walk } = enter([FLOOR, wall, ...stairs(5, 0.2, 0.3)], [-1, 0, 0]);
    walk(2, 2, 2);
    expectNear(walker.y, 1, 1e-3);
  });

  test('it stands still on the edge of a stair, and sleeps there', () => {
    const { walker, walk } = enter([FLOOR, ...stairs(3, 0.35, 0.6)], [-0.5, 0, 0]);
    for (let i = 0; i < 600 && walker.y < 0.1; i++) walk(0.3, 0, DT);
    expect(walker.y).toBeGreaterThanOrEqual(0.1);
    const track = walk(0, 0, 1);
    expect(walker.y).toBeLessThan(0.24);
    expectAll(track, 'y', track[0].y, 1e-4);
    expect([walker.groundState, walker.body.awake]).toEqual([OnGround, false]);
  });

  test.each([
    [0.4, 0.39, true],
    [0.4, 0.42, false],
    [0.15, 0.14, true],
    [0.15, 0.2, false],
    [0.7, 0.68, true],
  ])('with a step height of %d, whether it gets onto %d is %s', (stepHeight, rise, climbs) => {
    for (const speed of [0.2, 3, 8]) {
      const { walker, walk } = enter([FLOOR, ...stairs(1, rise, 1)], [-0.35 - 0.1 * speed, 0, 0], { stepHeight });
      walk(speed, 0, 0.4 + 0.5 / speed);
      expectNear(walker.y, climbs ? rise : 0, 1e-3);
    }
  });

  test('it gets onto a kerb whose face is slanted', () => {
    const face = block([-0.1, 0.3 / Math.sin(65 * DEGREE)], [-0.1, 0], [-20, 20], aboutZ(65 * DEGREE));
    const { walker, walk } = enter([FLOOR, face, block([0.3 / Math.tan(65 * DEGREE), 9], [0, 0.3])], [-0.5, 0, 0]);
    walk(0.5, 0, 2);
    expectNear(walker.y, 0.3, 1e-3);
  });

  test('it steps up into a doorway that has only just room', () => {
    const { walker, walk } = enter([FLOOR, block([0, 9], [0, 0.2]), block([0, 9], [2.02, 4])], [-1, 0, 0]);
    walk(2, 0, 1.5);
    expect(walker.x).toBeGreaterThan(1.8);
  });

  test('a low ceiling stops it until it crouches, and then keeps it from standing', () => {
    const { walker, walk } = enter([FLOOR, block([0, 3], [1.2, 4])], [-1, 0, 0]);
    walk(3, 0, 1);
    expectNear(position(walker), [-RADIUS, 0, 0], 1e-3);
    expect(walker.setHeight(1.1)).toBe(true);
    walk(3, 0, 0.5);
    expect([walker.setHeight(1.8), walker.setHeight(1.21), walker.setHeight(1.19)]).toEqual([false, false, true]);
    walk(3, 0, 1);
    expect(walker.setHeight(1.8)).toBe(true);
    expectNear(walker.y, 0, 1e-6);
  });

  test('it stops without shaking where a ceiling comes down to its head', () => {
    const angle = 8 * DEGREE;
    const { walk } = enter([FLOOR, block([-9, 9], [0, 1], [-9, 9], aboutZ(-angle), [0, 1.8, 0])], [-3, 0, 0]);
    const track = walk(4, 0, 1.5).slice(-20);
    expectAll(track, 'x', (RADIUS * (Math.cos(angle) - 1)) / Math.sin(angle), 2e-3);
    expectAll(track, 'y', 0, 1e-4);
    expect(states(track)).toEqual([OnGround]);
  });

  test('a jump ends at the ceiling', () => {
    const { walker, walk } = enter([FLOOR, block([-5, 5], [2.1, 3])], [0, 0, 0]);
    walker.jump(8);
    const track = walk(0, 0, 0.35);
    expectNear(Math.max(...column(track, 'y')), 0.3, 1e-3);
    expect(walker.groundState).toBe(OnGround);
  });

  test.each([20, 49])('it walks up, stands on and runs down a slope of %d°', (degrees) => {
    const angle = degrees * DEGREE;
    const { walker, walk } = enter([FLOOR, ramp(angle)], [-1, 0, 0]);
    const up = walk(3, 0, 1.5).slice(5);
    expectNear(walker.x - up[0].x, 3 * DT * (up.length - 1), 1e-3);
    expectNear(walker.vy, 3 * Math.tan(angle), 1e-3);
    expectNear(normal(walker), [-Math.sin(angle), Math.cos(angle), 0], 1e-4);
    const still = walk(0, 0, 1).slice(5);
    expectAll(still, 'x', still[0].x, 0);
    expect(walker.body.awake).toBe(false);
    expect(states([...up, ...still, ...walk(-9, 0, 0.7)])).toEqual([OnGround]);
  });

  test.each([52, 75])('it cannot walk or hop up a slope of %d°, but walks along its foot', (degrees) => {
    const { walker, walk } = enter([FLOOR, ramp(degrees * DEGREE)], [-1, 0, -10]);
    const track = walk(5, 2, 1).slice(30);
    expectAll(track, 'y', 0, 1e-3);
    expectAll(track, 'vz', 2, 0.01);
    expect(states(track)).toEqual([OnGround]);
    for (let i = 0; i < 150; i++) {
      walker.jump(3);
      expect(walk(5, 0, DT)[0].y).toBeLessThan(3 ** 2 / (2 * G) + 0.01);
    }
  });

  test('it slides down a steep slope at g sin θ, however it tries to climb', () => {
    const angle = 55 * DEGREE;
    const lift = RADIUS / Math.cos(angle) - RADIUS;
    const { walker, walk } = enter([FLOOR, ramp(angle)], [4, 4 * Math.tan(angle) + lift, 0]);
    expect(walker.jump(5)).toBe(false);
    expect(states(walk(5, 0, 1))).toEqual([OnSteepSlope]);
    expectNear(Math.hypot(walker.vx, walker.vy), G * Math.sin(angle), 0.01);
    expectNear(normal(walker), [-Math.sin(angle), Math.cos(angle), 0], 1e-4);
    walk(0, 0, 1);
    expect(walker.groundState).toBe(OnGround);
  });

  test('it can jump out of a groove between two steep slopes', () => {
    const { walker, walk } = enter([ramp(65 * DEGREE), ramp(-65 * DEGREE)], [0.2, 2, 0]);
    walk(0, 0, 1.5);
    expect(walker.jump(4)).toBe(true);
  });

  test('it follows a drop within its snap distance, and falls off a higher one', () => {
    const over = (drop, options) => {
      const { walker, walk } = enter([FLOOR, block([-9, 0], [0, drop])], [-1, drop, 0], options);
      const track = walk(3, 0, 1.5);
      expectNear(walker.y, 0, 1e-4);
      return states(track);
    };
    expect(over(0.35)).toEqual([OnGround]);
    expect(over(1.5)).toContain(InAir);
    expect(over(0.35, { snapDistance: 0 })).toContain(InAir);
  });

  test.each([
    ['partly inside a wall', [-0.1, 0, 0], [-0.3, 0, 0]],
    ['inside a wall', [0.3, 0, 0], [-0.3, 0, 0]],
    ['inside a wall, nearer its far side', [1.6, 0, 0], [2.3, 0, 0]],
    ['in the floor up to its knees', [-3, -0.5, 0], [-3, 0, 0]],
    ['in the floor up to its chest', [-3, -1.2, 0], [-3, 0, 0]],
  ])('one that starts %s comes out the near way, and is not thrown', (_, start, end) => {
    const { walker, walk } = enter([block([-9, 9], [-9, 0]), block([0, 2], [0, 4])], start);
    const track = walk(0, 0, 0.5);
    expectNear(position(walker), end, 0.02);
    expectAll(track, 'vx', 0, 1e-4);
    expect(walker.groundState).toBe(OnGround);
  });

  test('one that starts where there is no room for it is moved to where there is', () => {
    const { walker, walk } = enter([FLOOR, block([-1, 1], [1.5, 6])], [0.5, 0, 0]);
    walk(0, 0, 0.2);
    expectNear(position(walker), [1.4, 0, 0], 0.11);
  });

  test('it passes through no thin wall or floor at 200 m/s', () => {
    const { walker, walk } = enter([block([-30, 30], [-0.01, 0]), block([9, 9.01], [0, 30])], [0, 20, 0]);
    walker.setVelocity(200, -200, 0);
    walk(0, 0, 0.3);
    expectNear(position(walker), [9 - RADIUS, 0, 0], 1e-3);
  });

  test.each([1, 2, 3])('in random rubble %d it is never inside anything, nor thrown, nor trapped', (seed) => {
    const random = seededRandom(seed);
    const spread = (size) => size * (2 * random() - 1);
    const rubble = range(40).map(() => {
      const turn = [spread(0.4), spread(1), spread(0.4), 1];
      const sides = range(3).map(() => [0, 0.1 + 1.5 * random()]);
      const rotation = turn.map((part) => part / Math.hypot(...turn));
      return block(...sides, rotation, [spread(5), 2.5 * random() ** 3 - 0.7, spread(5)]);
    });
    const { walker, walk } = enter([FLOOR, ...rubble], [0, 5, 0]);
    const track = range(24).flatMap(() => {
      if (random() < 0.3) walker.jump(5);
      return walk(spread(5) - walker.x / 2, spread(5) - walker.z / 2, 0.5);
    });
    const strides = track.slice(1).map(({ x, z }, i) => Math.hypot(x - track[i].x, z - track[i].z));
    expectNone(strides.flatMap((stride, i) => (stride > 14 * DT ? `${stride} m in step ${i}` : [])));
    expect(strides.slice(-240).reduce((sum, stride) => sum + stride)).toBeGreaterThan(3);
  });
});

test.each(Object.keys(UPS))(
  'it walks over a height field, a plane, a compound and every convex shape, with %s',
  (up) => {
    const world = UPS[up]();
    const low = [
      Shape.sphere(0.3),
      Shape.capsule(0.1, 0.2),
      Shape.cylinder(0.3, 0.6),
      Shape.cone(0.3, 1),
      Shape.box(0.5, 0.3, 0.5, 0.1),
      Shape.scaled(Shape.sphere(1), 1, 0.3, 1),
      Shape.convexHull([-1, 0, -1, -1, 0, 1, 1, 0, 0, 0, 0.3, 0, 0, -1, 0]),
    ];
    const children = low.map((shape, i) => ({ shape, position: [6 + 2.5 * i, 0, 0] }));
    const hill = gridField(8, {}, (x) => Math.max(0, 1 - Math.abs(x) / 3));
    world.body(Shape.compound([{ shape: Shape.plane() }, { shape: hill }, ...children]), STATIC);
    const walker = world.character({ position: [-5, 0, 0], layer: 1 });
    walker.move(4, 0);
    const peaks = range(8).fill(0);
    run(world, 7.2, () => {
      const which = Math.max(0, Math.min(7, Math.round((walker.x - 3.5) / 2.5)));
      peaks[which] = Math.max(peaks[which], walker.y);
      expect(walker.groundState, `at ${walker.x}`).toBe(OnGround);
      expect(depthIn(world, walker)).toBeLessThan(1e-3);
    });
    expectNear(peaks, [1, ...low.map(() => 0.3)], 0.01);
    expectNear(position(walker), [-5 + 4 * 7.2 - 0.1, 0, 0], 0.02);
  },
);
