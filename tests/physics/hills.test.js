import { Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, makeWorld, position, rotation, seededRandom } from '../api/fixture.js';
import { add, rotate, turn } from '../api/maths.js';
import { gridField, meshOfRows, range, STATIC } from './levels.js';

const CELLS = 24;
const LINE = range(CELLS + 1).map((i) => i - CELLS / 2);

// A bowl with hummocks, whose triangles meet in gentle valleys and on ridges both blunt and sharp.
const sample = (x, z) => 0.02 * (x * x + z * z) + 0.15 * Math.sin(0.9 * x) * Math.cos(0.7 * z);
const rows = (side) => LINE.map((z) => LINE.map((x) => [side * x, sample(side * x, z), z]));

/** The height of the triangles, whose diagonals run along +x +z. */
function groundAt(x, z) {
  const [i, j] = [Math.floor(x), Math.floor(z)];
  const [u, v] = [x - i, z - j];
  const [first, last] = [sample(i, j), sample(i + 1, j + 1)];
  const middle = u > v ? sample(i + 1, j) : sample(i, j + 1);
  return first + Math.max(u, v) * (middle - first) + Math.min(u, v) * (last - middle);
}

const GROUNDS = Object.entries({
  'a height field': () => gridField(CELLS, {}, sample),
  'a mirrored height field': () =>
    Shape.scaled(
      gridField(CELLS, {}, (x, z) => sample(-x, -z)),
      -1,
      1,
      -1,
    ),
  'the back of a mesh': () => meshOfRows(rows(-1), { doubleSided: true }),
});

// Points along each edge or axis, and how far above the ground they must stay.
const STATIONS = range(9).map((i) => i / 4 - 1);
const PLANK_EDGES = STATIONS.flatMap((t) => [-1, 1].flatMap((y) => [-1, 1].map((z) => [0.9 * t, 0.2 * y, 0.3 * z])));
const BODIES = [
  ['ball', Shape.sphere(0.3), [[0, 0, 0]], 0.3],
  ['capsule', Shape.capsule(0.9, 0.2), STATIONS.map((t) => [0, 0.9 * t, 0]), 0.2],
  ['plank', Shape.box(0.9, 0.2, 0.3), PLANK_EDGES, 0],
];

describe.each(GROUNDS)('on %s', (_groundName, ground) => {
  test.each(BODIES)('no part of a %s sinks in as it slides and rolls', (_name, shape, points, clearance) => {
    const random = seededRandom(1);
    const world = makeWorld();
    world.setLayersCollide(1, 1, false);
    world.body(ground(), STATIC);
    const bodies = range(30).map(() => {
      const [x, z] = range(2).map(() => 12 * (random() - 0.5));
      const tilt = turn(
        range(3).map(() => random() - 0.5),
        6 * random(),
      );
      return world.body(shape, { position: [x, groundAt(x, z) + 1.1, z], rotation: tilt, friction: 0.1, layer: 1 });
    });
    let deepest = 0;
    for (let step = 0; step < 300; step++) {
      world.step(DT);
      for (const body of step < 90 ? [] : bodies) {
        for (const point of points) {
          const [x, y, z] = add(position(body), rotate(rotation(body), point));
          deepest = Math.max(deepest, groundAt(x, z) + clearance - y);
        }
      }
    }
    expect(deepest).toBeLessThan(0.005);
  });
});
