/** The mesh of a level square of `cells` × `cells`, about the origin. */
export function sheet(cells, size = 1) {
  const [vertices, indices] = [[], []];
  for (let row = 0, at = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++, at++) {
      vertices.push(size * (column / cells - 0.5), 0, size * (row / cells - 0.5));
      const below = at + cells + 1;
      if (row < cells && column < cells) indices.push(at, below, at + 1, at + 1, below, below + 1);
    }
  }
  return { vertices, indices };
}
