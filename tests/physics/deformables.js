// Meshes and measures for the tests of ropes, cloth and soft bodies.
import { Motion, Shape } from 'cairn-physics';

/** Each resolution is tried at another time step, so that a family covers both. */
export const acrossSteps = (resolutions) => resolutions.map((resolution, i) => [resolution, [240, 30, 60][i % 3]]);

export function advance(world, seconds, hertz = 60, afterStep = () => {}) {
  for (let i = 0; i < Math.round(seconds * hertz); i++) {
    world.step(1 / hertz);
    afterStep((i + 1) / hertz);
  }
}

/** Steps until everything sleeps, and gives whether it did. */
export function fallsAsleep(world, seconds, hertz = 60) {
  for (let i = 0; i < seconds * hertz && world.activeCount() > 0; i++) world.step(1 / hertz);
  return world.activeCount() === 0;
}

export const addFloor = (world, options) => world.body(Shape.plane(), { motion: Motion.Static, ...options });

export function pointsOf(deformable) {
  const flat = deformable.readPositions([]);
  return Array.from({ length: deformable.count }, (_, i) => flat.slice(3 * i, 3 * i + 3));
}

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

/** The least and the greatest coordinate along an axis. */
export function extent(deformable, axis = 1) {
  const values = pointsOf(deformable).map((point) => point[axis]);
  return [Math.min(...values), Math.max(...values)];
}

export function ropeLength(rope) {
  const points = pointsOf(rope);
  return points.slice(1).reduce((sum, point, i) => sum + distance(point, points[i]), 0);
}

/** A level sheet about the origin, with point (i, j) at j × columns + i. */
export function sheet(columns, rows = columns, width = 2, depth = width) {
  const [vertices, indices, edges] = [[], [], []];
  for (let j = 0; j < rows; j++) {
    for (let i = 0; i < columns; i++) {
      const a = j * columns + i;
      vertices.push(width * (i / (columns - 1) - 0.5), 0, depth * (j / (rows - 1) - 0.5));
      if (i + 1 < columns) edges.push([a, a + 1, width / (columns - 1)]);
      if (j + 1 < rows) edges.push([a, a + columns, depth / (rows - 1)]);
      if (i + 1 < columns && j + 1 < rows) indices.push(a, a + columns, a + 1, a + 1, a + columns, a + columns + 1);
    }
  }
  const where = (test) => [...Array(columns * rows).keys()].filter((a) => test(a % columns, Math.floor(a / columns)));
  /** Of the worst edge of warp or weft. */
  function stretch(cloth) {
    const points = pointsOf(cloth);
    return Math.max(...edges.map(([a, b, length]) => distance(points[a], points[b]) / length - 1));
  }
  const rim = where((i, j) => i === 0 || j === 0 || i === columns - 1 || j === rows - 1);
  return { mesh: { vertices, indices }, where, rim, stretch };
}

function signedVolume(a, b, c, d) {
  const [u, v, w] = [b, c, d].map((point) => point.map((x, k) => x - a[k]));
  const volume =
    (u[1] * v[2] - u[2] * v[1]) * w[0] + (u[2] * v[0] - u[0] * v[2]) * w[1] + (u[0] * v[1] - u[1] * v[0]) * w[2];
  return Math.abs(volume) < 1e-10 ? 0 : volume;
}

/** How often an edge of a cloth passes through one of its triangles. */
export function crossings(cloth) {
  const points = pointsOf(cloth);
  const indices = cloth.indices();
  const triangles = Array.from({ length: indices.length / 3 }, (_, i) => [...indices.slice(3 * i, 3 * i + 3)]);
  const reach = 2 * Math.max(...triangles.flatMap(([a, b, c]) => [b, c].map((k) => distance(points[a], points[k]))));
  let count = 0;
  for (const first of triangles) {
    for (const second of triangles) {
      if (distance(points[first[0]], points[second[0]]) > reach || first.some((k) => second.includes(k))) continue;
      const [a, b, c] = second.map((k) => points[k]);
      for (let k = 0; k < 3; k++) {
        const [u, v] = [points[first[k]], points[first[(k + 1) % 3]]];
        const sides = [signedVolume(u, v, a, b), signedVolume(u, v, b, c), signedVolume(u, v, c, a)];
        const through = sides[0] * sides[1] > 0 && sides[1] * sides[2] > 0;
        if (through && signedVolume(a, b, c, u) * signedVolume(a, b, c, v) < 0) count++;
      }
    }
  }
  return count;
}
