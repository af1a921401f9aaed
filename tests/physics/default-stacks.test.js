// Stacks by the family, with no solver chosen.
import { Shape, Solver, World } from 'cairn-physics';
import { expect, onTestFinished, test } from 'vitest';
import { addGround, DT, expectNone, makeWorld, run, seededRandom, settle, velocity } from '../api/fixture.js';
import { length, turn } from '../api/maths.js';
import { trace, Y } from './joints.js';
import { range, STATIC } from './levels.js';

function makeFloor(options) {
  const world = makeWorld({ solver: undefined, sleeping: false, ...options });
  addGround(world);
  return world;
}

/** Each is turned a little, and set off by up to `untidiness`, as a hand would leave it. */
function addStack(world, shape, thickness, count, untidiness = 0) {
  const random = seededRandom(count);
  const off = () => untidiness * (2 * random() - 1);
  return range(count).map((i) =>
    world.body(shape, {
      position: [off(), thickness * (i + 0.5), off()],
      rotation: turn(Y, untidiness && 0.2 * random()),
    }),
  );
}

const pairs = (first, second) => first.flatMap((a) => second.map((b) => [a, b].flat()));

test.each(pairs([0.02, 0.035, 0.06, 0.1], [8, 11, 15, 20]))(
  'a tower of %d m cubes, %d high, stands a tap',
  (side, count) => {
    const world = makeFloor();
    const tower = addStack(world, Shape.box(side / 2, side / 2, side / 2), side, count);
    run(world, 1);
    // It would take several times this to tip the tower over.
    tower.at(-1).setVelocity(0.1 * Math.sqrt(side), 0, 0.05 * Math.sqrt(side));
    run(world, 8);
    const top = tower.at(-1);
    expect((top.y + side / 2) / (count * side)).toBeGreaterThan(0.98);
    expect(Math.hypot(top.x, top.z)).toBeLessThan(0.25 * side);
    expect(length(velocity(top))).toBeLessThan(0.01);
  },
);

test.each(pairs([0.02, 0.03, 0.05], [30, 60]))(
  'untidy towers of 20 cubes of %d m stand a tap at %d Hz',
  (side, hertz) => {
    const faults = range(8).flatMap((seed) => {
      const random = seededRandom(seed + 1);
      const world = makeFloor();
      const off = () => 0.1 * side * (random() - 0.5);
      const top = range(20)
        .map((i) => ({ position: [off(), side * (i + 0.5), off()], rotation: turn(Y, random()), friction: 0.5 }))
        .map((options) => world.body(Shape.box(side / 2, side / 2, side / 2), options))
        .at(-1);
      let least = 1;
      for (let step = 0; step < 4 * hertz; step++) {
        if (step === hertz) top.setVelocity(0.5 * Math.sqrt(side), 0, 0);
        world.step(1 / hertz);
        least = Math.min(least, (top.y + side / 2) / (20 * side));
      }
      return least > 0.98 ? [] : `seed ${seed + 1}: ${least}`;
    });
    expectNone(faults);
  },
);

test.each([25, 40, 55])(
  '%d cubes that are made at one point in a narrow bin do not stay jammed in each other',
  (count) => {
    const world = makeFloor({ sleeping: true });
    for (const side of [-0.8, 0.8]) {
      world.body(Shape.box(0.2, 10, 1), { ...STATIC, position: [side, 10, 0] });
      world.body(Shape.box(1, 10, 0.2), { ...STATIC, position: [0, 10, side] });
    }
    const cube = Shape.box(0.25, 0.25, 0.25);
    const cubes = range(count).map(() => world.body(cube, { position: [0, 0.3, 0] }));
    settle(world, 20);
    const points = cubes.flatMap((body) => body.touching().flatMap((contact) => contact.points));
    expect(Math.min(...points.map(({ separation }) => separation))).toBeGreaterThan(-0.02);
  },
);

const THIN = [
  ['coins', () => Shape.cylinder(0.001, 0.012), 0.002, 0.001],
  ['boards', () => Shape.box(1, 0.01, 0.1), 0.02, 0.005],
  ['books', () => Shape.box(0.11, 0.015, 0.075), 0.03, 0.01],
];

test.each(pairs(THIN, [5, 12, 30]))(
  '%s keep their height within a fiftieth (%#)',
  (_name, make, thickness, untidiness, count) => {
    const world = makeFloor();
    const top = addStack(world, make(), thickness, count, untidiness).at(-1);
    const heights = trace(world, 5, () => (top.y + thickness / 2) / (count * thickness));
    expect(Math.min(...heights)).toBeGreaterThan(0.98);
    expect(Math.max(...heights)).toBeLessThan(1.01);
  },
);

test.each([0.05, 0.3, 1, 3])(
  'cubes of %d m keep their height within a fiftieth under loads up to 1,000 times theirs',
  (side) => {
    const faults = pairs([1, 2, 5], [3, 12, 100, 1000]).flatMap(([count, load]) => {
      const world = makeFloor();
      const cube = Shape.box(side / 2, side / 2, side / 2);
      addStack(world, cube, side, count);
      const top = world.body(cube, { position: [0, side * (count + 0.5), 0], density: 1000 * load });
      const least = Math.min(...trace(world, 4, () => (top.y - side / 2) / (count * side)));
      return least > 0.98 ? [] : `${count} under ${load}: ${least}`;
    });
    expectNone(faults);
  },
);

function addJenga(world, layers, unit) {
  const block = Shape.box(2.5 * unit, 0.5 * unit, 0.82 * unit);
  return range(3 * layers).map((i) => {
    const [layer, side] = [Math.floor(i / 3), ((i % 3) - 1) * 1.68 * unit];
    const position = layer % 2 ? [side, (layer + 0.5) * unit, 0] : [0, (layer + 0.5) * unit, side];
    return world.body(block, { position, rotation: turn(Y, ((layer % 2) * Math.PI) / 2) });
  });
}

test.each(pairs([6, 18, 30], [0.015, 0.1]))(
  '%d layers of crossed blocks %d m thick stand, and sleep',
  (layers, unit) => {
    const world = makeFloor({ sleeping: true });
    const top = addJenga(world, layers, unit).at(-1);
    run(world, 3);
    expect((top.y + unit / 2) / (layers * unit)).toBeGreaterThan(0.98);
    expect(world.activeCount()).toBe(0);
  },
);

test('the choice is made for each island, and leaves the others the bits of the soft solver', () => {
  const [auto, soft] = [undefined, Solver.Soft].map((solver) => {
    const world = makeFloor({ solver });
    const crates = range(3).map((i) => world.body(Shape.box(0.5, 0.5, 0.5), { position: [10, 0.5 + i, 0] }));
    addJenga(world, 10, 0.015);
    run(world, 1);
    return { taken: world.stats().coupledIslands, hashes: crates.map((crate) => crate.hash()) };
  });
  expect([auto.taken, soft.taken]).toEqual([1, 0]);
  expect(auto.hashes).toEqual(soft.hashes);
});

test('a tower that is knocked down gives the same bits on threads, after a restore and from a file', async () => {
  async function begin(threads) {
    const world = makeFloor({ threads, sleeping: true });
    await world.ready;
    addJenga(world, 12, 0.02);
    world.body(Shape.sphere(0.02), { position: [-1, 0.02, 0.01], velocity: [1.5, 0, 0], mass: 0.5 });
    return world;
  }
  const [alone, threaded] = [await begin(1), await begin(3)];
  const taken = new Set();
  for (let round = 0; round < 25; round++) {
    const [state, copy] = [alone.saveState(), World.deserialize(alone.serialize())];
    onTestFinished(() => copy.destroy());
    run(alone, 3 * DT);
    alone.restoreState(state);
    for (const world of [alone, threaded, copy]) run(world, 7 * DT);
    expect([threaded.hash(), copy.hash()]).toEqual([alone.hash(), alone.hash()]);
    taken.add(alone.stats().coupledIslands > 0);
  }
  expect([...taken].sort()).toEqual([false, true]);
});
