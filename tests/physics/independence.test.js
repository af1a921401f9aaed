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
