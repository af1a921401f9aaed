/** The mesh of a square of `cells` × `cells` about the origin. It is level, or `upright` in the plane z = 0. */
export function sheet(cells, size = 1, upright = false) {
  const [vertices, indices] = [[], []];
  for (let row = 0, at = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++, at++) {
      const [u, v] = [size * (column / cells - 0.5), size * (row / cells - 0.5)];
      vertices.push(u, upright ? v : 0, upright ? 0 : v);
      const below = at + cells + 1;
      if (row < cells && column < cells) indices.push(at, below, at + 1, at + 1, below, below + 1);
    }
  }
  return { vertices, indices };
}
