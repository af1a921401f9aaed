// Small ropes, cloth and soft bodies for the tests of states, refusals and registries.
import { Shape } from 'cairn-physics';

/** A level square of `cells` × `cells`, about the origin. */
export function sheet(cells, size = 1) {
  const [vertices, indices] = [[], []];
  for (let row = 0, at = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++, at++) {
      vertices.push(size * (column / cells - 0.5), 0, size * (row / cells - 0.5));
      if (row < cells && column < cells)
        indices.push(at, at + cells + 1, at + 1, at + 1, at + cells + 1, at + cells + 2);
    }
  }
  return { vertices, indices };
}

export const DEFORMABLES = {
  rope: (world, options) => world.rope({ from: [-0.5, 1, 0], to: [0.5, 1, 0], segments: 8, ...options }),
  cloth: (world, options) => world.cloth({ ...sheet(3), position: [0, 1, 0], ...options }),
  softBody: (world, options) =>
    world.softBody({ shape: Shape.box(0.2, 0.2, 0.2), cell: 0.2, position: [0, 1, 0], ...options }),
};

export const pointsOf = (deformable) => [...deformable.readPositions(new Float64Array(3 * deformable.count))];
