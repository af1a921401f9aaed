// The lists of a world, and its tables of parts and exclusions, while things come and go by the hundred.
import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { BALL, CUBE, DT, ids, makeSpace, seededRandom } from './fixture.js';
import { list } from './levels.js';

const far = (world) => world.body(CUBE, { position: [3 * (world.bodies.at(-1)?.id ?? 0), 0, 0] });

const MAKERS = {
  bodies: far,
  constraints: (world) => world.ball(world.bodies[0], null, [0, 0, 0]),
  parts: (world) => world.force({ type: 'drag' }),
};

/** Ways to read a whole array. */
const READERS = [
  (array) => [...array],
  (array) => list(array.length, (i) => array[i]),
  (array) => array.filter(() => true),
  (array) => array.slice(0, 1).concat(array.slice(1)),
  (array) => array.toReversed().toReversed(),
  (array) => Object.values(array),
  (array) => [].concat(array),
  (array) => Object.freeze(array).slice(),
];

test.each(Object.keys(MAKERS).flatMap((name) => [1, 2, 3].map((seed) => [name, seed])))(
  'every array that world.%s has given stays as it was, seed %d',
  (name, seed) => {
    const random = seededRandom(seed);
    const pick = (array) => array[Math.floor(random() * array.length)];
    const world = makeSpace();
    if (name === 'constraints') far(world);
    const given = [];
    let [model, saved] = [[], null];
    for (let turn = 0; turn < 1500; turn++) {
      const roll = random();
      if (roll < 0.55 || model.length === 0) model = [...model, MAKERS[name](world)];
      else if (roll < 0.97) pick(world[name]).destroy();
      else if (roll < 0.98) world.step(DT);
      else if (roll < 0.99 || saved === null) saved = { state: world.saveState(), model };
      else {
        world.restoreState(saved.state);
        model = saved.model;
      }
      model = model.filter((each) => !each.destroyed);
      const array = world[name];
      const index = Math.floor(random() * (model.length + 1));
      expect([Array.isArray(array), array.length, array[index] === model[index]]).toEqual([true, model.length, true]);
      if (random() < 0.1) given.push([array, model]);
    }
    for (const [array, wanted] of given) {
      const read = pick(READERS)(array);
      expect(read.length === wanted.length && read.every((each, i) => each === wanted[i])).toBe(true);
    }
  },
);

/** Ways to edit an array in place. */
const EDITS = {
  reverse: (array) => array.reverse()[0],
  sort: (array) => array.sort((first, second) => second.id - first.id)[0],
  pop: (array) => array.pop(),
  shift: (array) => array.shift(),
  'shift, pop and read': (array) => [array.shift(), array.pop(), array[0], array.at(-1), array[array.length]],
  splice: (array) => array.splice(1, 2, null, null),
  push: (array) => array.push(null),
  unshift: (array) => array.unshift(null),
  fill: (array) => array.fill(null)[0],
  copyWithin: (array) => array.copyWithin(0, 1)[0],
  'a new length': (array) => Reflect.set(array, 'length', 1),
};

/** Each leaves a list in another of its inner forms. */
const HISTORIES = {
  'after a step': (world) => world.step(DT),
  'after a loop that changed it': () => {},
  'after that loop and a walk': (world, name) => [...world[name]],
  'after a step and many reads': (world, name) => [world.step(DT), list(100, () => world[name])],
};

const idsIn = (value) => [value].flat().map((each) => each?.id ?? each);

describe.each(Object.keys(MAKERS))('world.%s is whole and in order', (name) => {
  function makeList(history) {
    const world = makeSpace();
    if (name === 'constraints') far(world);
    const made = [];
    while (world[name].length < 12) made.push(MAKERS[name](world));
    HISTORIES[history](world, name);
    return { world, made };
  }

  test.each(Object.keys(HISTORIES))('though its array is edited in place %s', (history) => {
    for (const [how, edit] of Object.entries(EDITS)) {
      const { world, made } = makeList(history);
      for (let round = 0; round < 7; round++) {
        const [array, plain] = [world[name], [...made]];
        expect(idsIn(edit(array)), how).toEqual(idsIn(edit(plain)));
        expect([world[name].length, world[name][0].id, world[name].at(-1).id], how).toEqual([
          12,
          made[0].id,
          made[11].id,
        ]);
        expect(idsIn(array), how).toEqual(idsIn(plain));
      }
      expect(ids(world[name]), how).toEqual(ids(made));
    }
  });

  test.each(Object.keys(HISTORIES))('by the next step, though two of its items are swapped %s', (history) => {
    const { world, made } = makeList(history);
    const array = world[name];
    [array[3], array[4]] = [array[4], array[3]];
    if (history.includes('many reads')) world.step(DT);
    expect(ids(world[name])).toEqual(ids(made));
  });

  test.each(['pop', 'shift'])('while a loop destroys what %s takes from it', (end) => {
    const { world, made } = makeList('after a step');
    const taken = [];
    for (let item = world[name][end](); item; item = world[name][end]()) {
      taken.push(item);
      item.destroy();
    }
    expect(ids(end === 'pop' ? taken.reverse() : taken)).toEqual(ids(made));
  });
});

test('a list that is only read is the same array from step to step', () => {
  const world = makeSpace();
  far(world);
  const array = world.bodies;
  world.step(DT);
  expect(list(20, () => world.bodies).every((each) => each === array)).toBe(true);
});

test('a list prints its items after a loop that changed it', () => {
  const world = makeSpace();
  while (world.bodies.length < 20) far(world);
  expect(inspect(world.bodies, { depth: 0 })).toBe(inspect([...world.bodies], { depth: 0 }));
});

test.each([1, 2, 3])('exclusions and parts that come and go match a model, and a restore of it, seed %d', (seed) => {
  const random = seededRandom(seed);
  const pick = (array) => array[Math.floor(random() * array.length)];
  const [world, other] = [makeSpace(), makeSpace()];
  const empty = other.saveState();
  far(other);
  const shown = other.saveState();
  let [bodies, forces] = [list(40, () => far(world)), []];
  const excluded = new Map();
  for (let turn = 1; turn <= 2000; turn++) {
    const [a, b, roll] = [pick(bodies), pick(bodies), random()];
    if (roll < 0.02) a.destroy();
    else if (roll < 0.04) bodies.push(far(world));
    else if (roll < 0.25) forces.push(world.force({ type: 'spring', anchor: a, bodies: [b], tag: turn }));
    else if (roll < 0.4) pick(forces)?.destroy();
    else if (a.id < b.id) {
      world.setBodiesCollide(b, a, roll > 0.8);
      excluded[roll > 0.8 ? 'delete' : 'set'](1e4 * a.id + b.id, [a, b]);
    }
    [bodies, forces] = [bodies, forces].map((all) => all.filter((each) => !each.destroyed));
    if (turn % 100 !== 0) continue;

    expect(ids(world.parts)).toEqual(ids(forces));
    expect(forces.filter(({ anchor }) => anchor.destroyed)).toEqual([]);
    const pairs = [...excluded].sort(([first], [second]) => first - second).map(([, pair]) => pair);
    const wanted = ids(pairs.filter((pair) => pair.every((body) => !body.destroyed)).flat());
    other.restoreState(empty);
    expect(world.diff(other).find(({ field }) => field === 'excludedPairs')?.value ?? []).toEqual(wanted);
    other.restoreState(shown);
    other.restoreState(world.saveState());
    expect([other.hash(), other.parts.map(({ tag }) => tag)]).toEqual([world.hash(), forces.map(({ tag }) => tag)]);
    if (turn % 300 === 0) world.restoreState(other.saveState());
  }
});

test.each([1, 2].flatMap((threads) => [0, 1e7].map((x) => [threads, x])))(
  'many force regions act as each would among few, on %d threads at x = %d',
  (threads, x) => {
    const random = seededRandom(4);
    const place = () => [x + 30 * random(), 30 * random(), 30 * random()];
    const balls = list(300, () => ({ position: place(), velocity: list(3, () => 60 * random() - 30) }));
    const regions = list(40, (i) => ({
      type: ['directional', 'drag', 'vortex', 'water'][i % 4],
      position: place(),
      region: i % 3 === 0 ? { radius: 9 * random() } : { halfExtents: list(3, () => 9 * random()) },
    }));
    const idle = list(200, (i) => ({ type: 'drag', position: [x, 1e3 + i, 0], region: { radius: 1 } }));
    const [among, few, none] = [[...regions, ...idle], regions, []].map((forces) => {
      const world = makeSpace({ threads });
      for (const options of balls) world.body(BALL, options);
      for (const options of forces) world.force(options);
      for (let i = 0; i < 20; i++) world.step(DT);
      return world.bodies.map((body) => body.hash());
    });
    expect(among).toEqual(few);
    expect(few.filter((hash, i) => hash !== none[i]).length).toBeGreaterThan(100);
  },
);
