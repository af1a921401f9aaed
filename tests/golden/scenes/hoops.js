// Hoops that were decomposed from a slanting mesh with a hole in it fall on each other.
import { body, randoms, run, scene, shape, times } from '../commands.js';
import { ground } from './props.js';

// Points of the unit circle that need no trigonometry.
const ROUND = [
  [1, 0],
  [0.6, 0.8],
  [-0.6, 0.8],
  [-1, 0],
  [-0.6, -0.8],
  [0.6, -0.8],
];

/** The triangles between the rows of an outline that is turned about a slanting axis, but for one. */
export function turned(outline) {
  function corner(row, step) {
    const [[radius, y], [x, z]] = [outline[row], ROUND[step % ROUND.length]];
    return [0.8 * radius * x - 0.6 * y, 0.6 * radius * x + 0.8 * y, radius * z];
  }
  const cell = (row, step) => [0, 1, 2, 2, 1, 3].flatMap((k) => corner(row + (k >> 1), step + (k & 1)));
  return times(6 * (outline.length - 1), (i) => cell(Math.floor(i / 6), i % 6))
    .flat()
    .slice(9);
}

export const hoops = scene({}, () => {
  const hoop = shape(
    'decompose',
    6,
    ...turned([
      [0.6, 0],
      [0.5, 0.04],
      [0.5, -0.04],
      [0.6, 0],
    ]),
  );
  ground();
  for (let i = 0; i < 12; i++) body(hoop, { position: [0.1 * i, 0.7 + 0.5 * i, 0], angularVelocity: randoms(3, 1) });
  run(70);
});
