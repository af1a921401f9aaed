// Level geometry for the tests.
import { Motion, Shape } from 'cairn-physics';

export const list = (length, make) => Array.from({ length }, (_, i) => make(i));

/** A flat square at y = 0 that faces up, from -half to half, of `cells` cells a side and two triangles a cell. */
export function grid(cells, half) {
  const n = cells + 1;
  const at = (i) => half * ((2 * i) / cells - 1);
  const vertices = list(n * n, (k) => [at(k % n), 0, at(Math.floor(k / n))]).flat();
  const indices = list(cells * cells, (cell) => {
    const k = cell + Math.floor(cell / cells);
    return [k, k + n, k + 1, k + 1, k + n, k + n + 1];
  }).flat();
  return { vertices, indices };
}

export function gridMesh(cells, half, options) {
  const { vertices, indices } = grid(cells, half);
  return Shape.mesh(vertices, indices, options);
}

/** The same square, with the same order of cells. */
export function gridField(cells, half, options) {
  const size = (2 * half) / cells;
  return Shape.heightField(new Float32Array((cells + 1) ** 2), cells + 1, [-half, 0, -half], [size, 1, size], options);
}

/** The same square as flush boxes. `extra` gives more keys for the child of each cell. */
export function gridTiles(cells, half, extra) {
  const reach = half / cells;
  const shape = Shape.box(reach, 0.25, reach);
  const at = (i) => (2 * i + 1) * reach - half;
  return Shape.compound(
    list(cells * cells, (k) => ({ shape, position: [at(k % cells), -0.25, at(Math.floor(k / cells))], ...extra?.(k) })),
  );
}

export const FLOORS = [
  ['mesh', gridMesh],
  ['height field', gridField],
  ['compound', (cells, half) => gridTiles(cells, half)],
];

/** A closed cube that faces outwards. */
export function cubeMesh(half, options) {
  const { vertices, indices } = Shape.box(half, half, half).triangles();
  return Shape.mesh(vertices, indices, options);
}

/** Two unit cubes, centred at -reach and reach along x. */
export function dumbbell(reach, left, right) {
  const shape = Shape.box(0.5, 0.5, 0.5);
  return Shape.compound([
    { shape, position: [-reach, 0, 0], ...left },
    { shape, position: [reach, 0, 0], ...right },
  ]);
}

export function addStatic(world, shape, options) {
  return world.body(shape, { motion: Motion.Static, ...options });
}
