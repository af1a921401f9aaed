// Meshes and readings for the tests of what acts on ropes, cloth and soft bodies.

export { sheet } from '../support/sheet.js';

/** The points of a sheet of `n` by `n` cells whose column and row pass a test. */
export const pointsWhere = (n, passes) =>
  [...Array((n + 1) ** 2).keys()].filter((k) => passes(k % (n + 1), Math.floor(k / (n + 1))));

export const rim = (n) => pointsWhere(n, (i, j) => i % n === 0 || j % n === 0);

const triples = (flat) => Array.from({ length: flat.length / 3 }, (_, i) => flat.slice(3 * i, 3 * i + 3));

export const places = (deformable) => triples(deformable.readPositions(new Array(3 * deformable.count).fill(0)));
export const velocities = (deformable) => triples(deformable.readVelocities(new Array(3 * deformable.count).fill(0)));
