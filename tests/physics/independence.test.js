import { Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { BALL, CUBE, DT, makeWorld, seededRandom } from '../api/fixture.js';
import { cellCentres, gridField, gridMesh, range, STATIC } from './levels.js';

const HAMMER = Shape.compound([
  { shape: Shape.cylinder(0.4, 0.1) },
  { shape: Shape.box(0.3, 0.12, 0.12), position: [0, 0.4, 0] },
]);
const PROPS = [BALL, CUBE, HAMMER, Shape.capsule(0.3, 0.2), Shape.cone(0.4, 0.4)];
const TILES = cellCentres(10, -0.5);

test.each([
  ['a mesh', [[gridMesh(10), [0, 0, 0]]]],
  ['a height field', [[gridField(10, {}, (x, z) => 0.05 * (x * x + z * z)), [0, 0, 0]]]],
  ['a compound', [[Shape.compound(TILES.map((position) => ({ shape: CUBE, position }))), [0, 0, 0]]]],
  ['flush boxes', TILES.map((position) => [CUBE, position])],
])('bodies that come and go far away change no bits of those on %s', (_name, floor) => {
  /** The hashes of a heap after each step. `meddle` is called before each body is made and each step is taken. */
  function history(meddle) {
    const random = seededRandom(2);
    const world = makeWorld();
    const make = (shape, options) => {
      meddle(world);
      return world.body(shape, options);
    };
    for (const [shape, position] of floor) make(shape, { ...STATIC, position });
    const heap = range(30).map((i) =>
      make(PROPS[i % PROPS.length], {
        position: [2 * random() - 1, 1 + 0.8 * i, 2 * random() - 1],
        rotation: range(4).map(() => random() - 0.5),
        velocity: [0, -15 * random(), 0],
        continuous: i % 4 === 0,
        friction: 0.6,
      }),
    );
    return range(240).map(() => {
      meddle(world);
      world.step(DT);
      return heap.map((body) => body.hash()).join();
    });
  }

  const random = seededRandom(9);
  const strangers = [];
  let mostContacts = 0;
  const crowded = history((world) => {
    if (strangers.length === 0) world.body(gridMesh(20), { ...STATIC, position: [500, 0, 0] });
    const position = [494 + 12 * random(), 0.6, 12 * random() - 6];
    strangers.push(world.body(PROPS[strangers.length % PROPS.length], { position }));
    if (random() < 0.6) strangers[Math.floor(random() * strangers.length)].destroy();
    mostContacts = Math.max(mostContacts, world.stats().contacts);
  });
  const alone = history(() => {});
  expect(mostContacts).toBeGreaterThan(100);
  expect(
    alone.findIndex((hashes, i) => hashes !== crowded[i]),
    'the first step that differs',
  ).toBe(-1);
});

/** Makes one body or joint at each turn, so that sites can be built in among each other. */
function* buildSite(world, site, count, bodies) {
  const random = seededRandom(site + 1);
  const x = 500 * site;
  const width = Math.ceil(Math.sqrt(count / 4));
  yield world.body(gridMesh(40), { ...STATIC, position: [x, 0, 0] });
  for (let i = 0; i < count; i++) {
    const cell = Math.floor(i / 4);
    const position = [x + 1.1 * (cell % width) - 8, 0.7 + 1.2 * (i % 4), 1.1 * Math.floor(cell / width) - 8];
    const rotation = range(4).map(() => random() - 0.5);
    yield bodies.push(world.body(PROPS[i % PROPS.length], { position, rotation, events: true }));
    if (i % 8 === 1) yield world.ball(bodies[i], bodies[i - 1], position);
    if (i % 8 === 6) yield world.hinge(bodies[i], bodies[i - 1], position, [1, 0, 0]).set({ breakForce: 2e4 });
  }
}

/** The hashes and events of site 0 after each step. `turns` lists sites; each of `leaving` is removed midway. */
function historyAmong(turns, { strangers = 40, leaving = [] } = {}) {
  const world = makeWorld();
  const bodies = [[], [], []];
  const sites = bodies.map((list, site) => buildSite(world, site, site === 0 ? 40 : strangers, list));
  for (const site of turns) sites[site].next();
  const place = (body) => bodies[0].indexOf(body);
  return range(120).map((tick) => {
    if (tick === 45) for (const body of leaving.flatMap((site) => bodies[site])) body.destroy();
    world.step(DT);
    const events = world.contacts.filter(({ b }) => b.x < 250).map((c) => [c.kind, place(c.a), place(c.b), c.impulse]);
    return `${bodies[0].map((body) => body.hash())} ${events}`;
  });
}

const inOrder = (...sites) => sites.flatMap((site) => new Array(1000).fill(site));
const shuffled = (seed) => {
  const random = seededRandom(seed);
  return range(3000).map(() => Math.floor(3 * random()));
};

test.each([
  ['made before', inOrder(1, 2, 0)],
  ['made before, in the other order', inOrder(2, 1, 0)],
  ['made after', inOrder(0, 2, 1)],
  ['made in among them', shuffled(1)],
  ['made in among them in another order, and removed', shuffled(2), { leaving: [1, 2] }],
  ['so many that the solver deals them into batches', inOrder(1, 0, 2), { strangers: 700, leaving: [1] }],
])('jointed heaps far away change no bits or events of a heap: %s', (_name, turns, options) => {
  const alone = historyAmong(inOrder(0));
  expect(new Set(alone).size).toBe(120);
  expect(historyAmong(turns, options)).toEqual(alone);
});
