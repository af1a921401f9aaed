// Meshes and readings for the tests of what acts on ropes, cloth and soft bodies.

/** A square of `n` by `n` cells and this size, about the origin. It is level, or `upright` in the plane z = 0. */
export function sheet(n, size, upright = false) {
  const vertices = [];
  const indices = [];
  for (let j = 0; j <= n; j++) {
    for (let i = 0; i <= n; i++) {
      const [u, v] = [size * (i / n - 0.5), size * (j / n - 0.5)];
      vertices.push(u, upright ? v : 0, upright ? 0 : v);
      const at = j * (n + 1) + i;
      if (i < n && j < n) indices.push(at, at + n + 1, at + 1, at + 1, at + n + 1, at + n + 2);
    }
  }
  return { vertices, indices };
}

/** The points of such a sheet whose column and row pass a test. */
export const pointsWhere = (n, passes) =>
  [...Array((n + 1) ** 2).keys()].filter((k) => passes(k % (n + 1), Math.floor(k / (n + 1))));

export const rim = (n) => pointsWhere(n, (i, j) => i % n === 0 || j % n === 0);

const triples = (flat) => Array.from({ length: flat.length / 3 }, (_, i) => flat.slice(3 * i, 3 * i + 3));

export const places = (deformable) => triples(deformable.readPositions(new Array(3 * deformable.count).fill(0)));
export const velocities = (deformable) => triples(deformable.readVelocities(new Array(3 * deformable.count).fill(0)));
