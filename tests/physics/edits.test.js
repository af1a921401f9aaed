import { Motion, Replay, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BALL, CUBE, DT, expectNear, makeWorld, run, seededRandom, settle, state, UNDAMPED } from '../api/fixture.js';

const SIDE = 32;
const list = (length, make) => Array.from({ length }, (_, i) => make(i));
const square = (x, z, width, make) => list(width * width, (k) => make(x + (k % width), z + Math.floor(k / width)));

// Each is 32 m square, with its top at y = 1. `level` gives a square of it another height, in steps of 0.2 m.
const GROUNDS = Object.entries({
  'a height field': {
    make: () => Shape.heightField(new Float32Array((SIDE + 1) ** 2).fill(1), SIDE + 1, [0, 0, 0], [1, 1, 1]),
    level: (shape, x, z, width, y) => shape.withHeights(x, z, width + 1, new Float32Array((width + 1) ** 2).fill(y)),
  },
  voxels: {
    make() {
      const cells = new Uint8Array(160 * 24 * 160);
      for (let z = 0; z < 160; z++) cells.fill(1, z * 24 * 160, (z * 24 + 5) * 160);
      return Shape.voxels(cells, [160, 24, 160], 0.2);
    },
    level(shape, x, z, width, y) {
      const at = [x + width / 2, y, z + width / 2];
      const [above, below] = [5, -5].map((dy) => at.with(1, y + dy));
      const tool = Shape.box(width / 2, 5, width / 2);
      return shape.carved(tool, above).joined(tool, below);
    },
  },
  'a compound': {
    make: () => Shape.compound(square(0, 0, SIDE, (x, z) => ({ shape: CUBE, position: [x + 0.5, 0.5, z + 0.5] }))),
    level(shape, x, z, width, y) {
      const present = new Set(shape.patches());
      const remove = square(x, z, width, (i, j) => j * SIDE + i).filter((index) => present.has(index));
      const column = Shape.box(0.5, y / 2, 0.5);
      const add = square(x, z, width, (i, j) => ({ shape: column, position: [i + 0.5, y / 2, j + 0.5] }));
      return shape.withChildren({ add, remove });
    },
  },
}).map(([name, { make, level }]) => [name, make(), level]);

describe.each(GROUNDS)('an edit of %s', (_, flat, level) => {
  function setUp(options, motion = Motion.Static) {
    const world = makeWorld(options);
    const ground = world.body(flat, { motion, friction: 0.8 });
    return { world, ground, edit: (...where) => ground.setShape(level(ground.shape, ...where)) };
  }

  test.each([Motion.Static, Motion.Kinematic])('wakes only what is near, with motion %i', (motion) => {
    const { world, edit } = setUp({}, motion);
    const crates = list(4, (i) => world.body(CUBE, { position: [4 + 7 * i, 1.5, 4] }));
    settle(world);
    const before = crates.map(state);
    edit(2, 2, 4, 0.4);
    expect(world.activeCount()).toBe(1);
    settle(world);
    expectNear(crates[0].y, 0.9, 0.01);
    expect(crates.slice(1).map(state)).toEqual(before.slice(1));
  });

  test.each([0.2, 0.4, 1, 3])('lifts what a rise of %f m buries, and throws nothing', (rise) => {
    const { world, edit } = setUp();
    const dumbbell = Shape.compound([-0.5, 0.5].map((x) => ({ shape: BALL, position: [x, 0, 0] })));
    const shapes = [CUBE, Shape.sphere(0.1), Shape.cylinder(0.3, 0.3), dumbbell];
    const heights = shapes.map((shape) => 1 - shape.bounds().min[1]);
    const bodies = shapes.map((shape, i) =>
      world.body(shape, { position: [10.5 + 3 * (i % 2), heights[i], 10.5 + 2 * (i >> 1)] }),
    );
    const walker = world.character({ position: [12, 1, 14] });
    run(world, 1);
    const stood = walker.y;
    edit(9, 9, 6, 1 + rise);
    run(world, 0.5, () => {
      expectNear(
        bodies.map((body) => body.y - rise),
        heights,
        0.02,
      );
    });
    expectNear(walker.y - rise, stood, 0.02);
  });

  test('lifts a whole stack', () => {
    const { world, edit } = setUp();
    const stack = list(4, (i) => world.body(CUBE, { position: [11, 1.5 + i, 11] }));
    settle(world);
    edit(9, 9, 4, 1.6);
    run(world, 0.5, () =>
      expectNear(
        stack.map((crate) => crate.y),
        [2.1, 3.1, 4.1, 5.1],
        0.02,
      ),
    );
  });

  test('lifts a stack that has never been stepped, and what hovers over it only as far as it must', () => {
    const { world, edit } = setUp();
    const stack = [1.5, 2.5, 3.5, 5, 9].map((y) => world.body(CUBE, { position: [11, y, 11] }));
    edit(9, 9, 4, 2);
    expectNear(
      stack.map((crate) => crate.y),
      [2.5, 3.5, 4.5, 5.5, 9],
      0.01,
    );
  });

  test.each([0, 0.4])('lifts a car by its wheels, on a deck %f m thick, and does not kick it', (deck) => {
    const { world, edit } = setUp();
    if (deck > 0) world.body(Shape.box(1.5, deck / 2, 2.5), { position: [8, 1 + deck / 2, 8] });
    const chassis = world.body(Shape.box(0.9, 0.3, 2), { position: [8, 1.8 + deck, 8], mass: 1200 });
    world.vehicle(chassis);
    settle(world, 10);
    const parked = chassis.y;
    for (const y of [1.2, 3]) {
      edit(4, 4, 8, y);
      run(world, 0.2, () => expectNear(chassis.y, parked + y - 1, 0.01));
    }
  });

  test('lifts along a taut rope but not a slack one, and tears nothing off the world', () => {
    const { world, edit } = setUp();
    const at = (x, z) => world.body(CUBE, { position: [x, 1.5, z] });
    const [buried, taut, slack, hinged, welded, piston] = [
      at(9, 9),
      at(3, 9),
      at(9, 3),
      at(11, 11),
      at(20, 11),
      at(9, 11),
    ];
    world.distance(buried, taut, buried, taut, { min: 0, max: 6 });
    world.distance(buried, slack, buried, slack, { min: 0, max: 20 });
    world.hinge(hinged, null, hinged, [0, 1, 0]);
    world.fixed(hinged, welded);
    world.slider(piston, null, piston, [0, 1, 0]);
    edit(8, 8, 4, 2);
    expectNear(
      [buried, taut, slack, hinged, welded, piston].map(({ y }) => y),
      [2.5, 2.5, 1.5, 1.5, 1.5, 2.5],
      0.01,
    );
  });

  test('wakes a parked car only if it is under the car', () => {
    const { world, edit } = setUp();
    const chassis = world.body(Shape.box(0.9, 0.3, 2), { position: [8, 1.8, 8], mass: 1200 });
    world.vehicle(chassis);
    settle(world, 10);
    const parked = chassis.y;
    edit(24, 24, 2, 0.4);
    world.step(DT);
    expect(world.activeCount()).toBe(0);
    for (const y of [0.6, 1, 2]) {
      edit(4, 4, 8, y);
      run(world, 2);
      expectNear(chassis.y, parked + y - 1, 0.03);
    }
  });

  test.each([Solver.Auto, Solver.Soft, Solver.Coupled])(
    'rolls back, is saved and is recorded under solver %s',
    (solver) => {
      const { world, ground } = setUp({ solver });
      for (let i = 0; i < 16; i++)
        world.body(i % 2 ? CUBE : BALL, { position: [3 + 3.3 * (i % 4), 1.5, 3 + 3.3 * (i >> 2)] });
      settle(world);
      function play(each, from, to) {
        const body = each.bodyById(ground.id);
        for (let round = from; round < to; round++) {
          const random = seededRandom(round + 1);
          const [x, z] = list(2, () => 1 + Math.floor(12 * random()));
          body.setShape(level(body.shape, x, z, 2, 0.2 * Math.ceil(9 * random())));
          run(each, 0.1);
        }
        return each.hash();
      }
      const recording = world.record({ keyFrameInterval: 0 });
      play(world, 0, 3);
      const saved = world.saveState();
      const copy = World.deserialize(world.serialize(), { threads: 2 });
      onTestFinished(() => copy.destroy());
      const hash = play(world, 3, 7);
      expect(play(copy, 3, 7)).toBe(hash);
      world.restoreState(saved);
      expect(play(world, 3, 7)).toBe(hash);
      const replay = new Replay(recording.finish());
      onTestFinished(() => replay.destroy());
      expect(replay.verify()).toBe(-1);
      replay.seek(replay.length);
      expect(replay.world.hash()).toBe(hash);
    },
  );

  test('adds only its difference to a recording', () => {
    const sizes = [1, 11].map((count) => {
      const { world, edit } = setUp();
      const recording = world.record();
      for (let i = 0; i < count; i++) edit(2 * i, 5, 1, 0.8);
      return recording.finish().length;
    });
    expect((sizes[1] - sizes[0]) / 10).toBeLessThan(300);
  });
});

describe.each(GROUNDS.slice(1))('in %s', (_, flat, level) => {
  test('a rise lifts a crate that leans on the wall of a pit', () => {
    const world = makeWorld();
    const ground = world.body(level(flat, 6, 8, 2, 4), { motion: Motion.Static });
    const crate = world.body(CUBE, { position: [8.498, 1.5, 9] });
    world.step(DT);
    ground.setShape(level(ground.shape, 8, 8, 2, 1.6));
    expectNear(crate.y, 2.1, 0.02);
  });

  test('a wall that grazes a crate pushes it aside', () => {
    const world = makeWorld();
    const ground = world.body(flat, { motion: Motion.Static });
    const crate = world.body(CUBE, { position: [8.35, 1.5, 9] });
    settle(world);
    ground.setShape(level(flat, 6, 8, 2, 4));
    run(world, 1);
    expectNear(crate.y, 1.5, 0.02);
    expect(crate.x).toBeGreaterThan(8.49);
  });
});

describe.each([
  ['voxels', Shape.voxels(new Uint8Array(16 ** 3).fill(1), [16, 16, 16], 0.5)],
  ['a distance field', Shape.sdf((_, y) => y - 8, { min: [0, 0, 0], max: [8, 9, 8], cell: 0.25 })],
])('a cave in %s', (_, rock) => {
  const cave = rock.carved(Shape.box(3, 2, 3), [4, 3, 4]);

  test.each([0.1, 0.3])('keeps a body that a new ceiling presses by %f m', (depth) => {
    const world = makeWorld();
    const ground = world.body(cave, { motion: Motion.Static });
    const half = (1.5 + depth) / 2;
    const crates = [3.3, 4.8].map((x) => world.body(Shape.box(0.4, half, 0.4), { position: [x, 1 + half, 4] }));
    ground.setShape(cave.joined(Shape.box(1, 2, 1), [4, 4.5, 4]));
    expect(crates.map(({ y }) => y)).toEqual([1 + half, 1 + half]);
  });

  test('gives up a body that new ground swallows whole, however far that is from a surface', () => {
    const filled = cave.joined(Shape.box(3.5, 1.75, 3.5), [4, 2.25, 4]);
    for (const y of [1.6, 2.2, 3]) {
      const world = makeWorld({ gravity: [0, 0, 0] });
      const ground = world.body(cave, { motion: Motion.Static });
      const crate = world.body(Shape.box(0.2, 0.2, 0.2), { position: [4, y, 4] });
      settle(world);
      ground.setShape(filled);
      expectNear(crate.y, 4.2, 0.02);
    }
  });
});

test('a body in a cave stays there when the field over it rises', () => {
  const [, flat, level] = GROUNDS[0];
  const world = makeWorld({ gravity: [0, 0, 0] });
  const ground = world.body(flat, { motion: Motion.Static });
  const crate = world.body(CUBE, { position: [8, 0.55, 8] });
  ground.setShape(level(flat, 6, 6, 4, 3));
  expect(crate.y).toBe(0.55);
});

describe('voxels', () => {
  // Holes under the surface cut it into boxes of all sizes.
  const random = seededRandom(5);
  const cells = Uint8Array.from({ length: 64 * 3 * 24 }, (_, i) => Math.floor(i / 64) % 3 === 2 || random() < 0.6);
  const floor = Shape.voxels(cells, [64, 3, 24], 0.25);
  const MOVERS = {
    box: Shape.box(0.3, 0.1, 0.2),
    ball: Shape.sphere(0.1),
    barrel: Shape.cylinder(0.1, 0.2),
    voxels: Shape.voxels(
      list(6, () => 1),
      [3, 1, 2],
      0.2,
    ),
  };

  test.each(Object.keys(MOVERS).flatMap((name) => [1, 12].map((speed) => [name, speed])))(
    'have no seam for a %s at %i m/s',
    (name, speed) => {
      const world = makeWorld();
      world.body(floor, { motion: Motion.Static, friction: 0 });
      const y = 0.75 - MOVERS[name].bounds().min[1];
      const velocity = [speed, 0, speed / 4];
      const body = world.body(MOVERS[name], { position: [1, y, 1], velocity, friction: 0, ...UNDAMPED });
      run(world, 1, () => expectNear(body.y, y, 0.003));
      expectNear([body.vx, body.vy, body.vz], velocity, 0.005 * speed);
    },
  );

  test('that are dynamic meet wind and water as a box does', () => {
    const bar = Shape.voxels(new Uint8Array(6).fill(1), [3, 1, 2], 0.5);
    const box = Shape.compound([{ shape: Shape.box(0.75, 0.25, 0.5), position: [0.75, 0.25, 0.5] }]);
    const [ofVoxels, ofBox] = [bar, box].map((shape) => {
      const world = makeWorld();
      world.force({ type: 'wind', velocity: [20, 0, 5] });
      world.force({ type: 'water' });
      const body = world.body(shape, { density: 400 });
      run(world, 0.5);
      return state(body);
    });
    expect(ofBox[0]).toBeGreaterThan(0.01);
    expectNear(ofVoxels, ofBox, 1e-3);
  });

  test('that are dynamic tip over when their foot is carved', () => {
    const world = makeWorld();
    world.body(floor, { motion: Motion.Static });
    const tower = world.body(Shape.voxels(new Uint8Array(4 * 12 * 4).fill(1), [4, 12, 4], 0.25), {
      position: [6, 0.75, 2],
    });
    settle(world);
    const mass = tower.mass();
    tower.setShape(tower.shape.carved(Shape.box(0.75, 0.75, 1), [0, 0, 0.5]));
    expectNear(tower.mass() / mass, 1 - 9 / 48, 1e-6);
    run(world, 2);
    expect(tower.qz).toBeGreaterThan(0.05);
  });
});
