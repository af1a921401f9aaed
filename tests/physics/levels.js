// Floors of every make, for tests of what rests on them and crosses them.
import { Motion, Shape } from 'cairn-physics';
import { rotate } from '../api/maths.js';

export const STATIC = { motion: Motion.Static };
export const IDENTITY = [0, 0, 0, 1];

export const range = (count) => Array.from({ length: count }, (_, i) => i);

/** The mesh through rows of points, which faces up if each row runs along +x and the rows along +z. */
export function meshOfRows(rows, options) {
  const columns = rows[0].length;
  const indices = range(rows.length - 1).flatMap((j) =>
    range(columns - 1).flatMap((i) => {
      const [near, far] = [j * columns + i, (j + 1) * columns + i];
      return [near, far, near + 1, near + 1, far, far + 1];
    }),
  );
  return Shape.mesh(rows.flat(2), indices, options);
}

/** A square of `cells` unit cells a side, about the origin in the plane y = 0, with its vertices then turned. */
export function gridMesh(cells, options, rotation = IDENTITY) {
  const line = range(cells + 1).map((i) => i - cells / 2);
  const rows = line.map((z) => line.map((x) => rotate(rotation, [x, 0, z])));
  return meshOfRows(rows, options);
}

/** The same square as a height field, with the heights of a function of x and z. */
export function gridField(cells, options, height = () => 0) {
  const line = range(cells + 1).map((i) => i - cells / 2);
  const heights = line.flatMap((z) => line.map((x) => height(x, z)));
  return Shape.heightField(heights, cells + 1, [-cells / 2, 0, -cells / 2], [1, 1, 1], options);
}

/** The centres of that square's cells, at a height. */
export function cellCentres(cells, y) {
  const line = range(cells).map((i) => i + 0.5 - cells / 2);
  return line.flatMap((z) => line.map((x) => [x, y, z]));
}

/** The mesh that a line of [x, y] points sweeps through the given values of z. */
export function extrude(profile, depths) {
  return meshOfRows(depths.map((z) => profile.map(([x, y]) => [x, y, z])));
}
