// Meshes to decompose, as { vertices, indices }, counter-clockwise from outside.

/** Turns an outline of [radius, y] points about y. Going up on the outside makes it face outward. */
export function lathe(outline, segments = 32) {
  const vertices = outline.flatMap(([radius, y]) =>
    Array.from({ length: segments }, (_, i) => {
      const angle = (2 * Math.PI * i) / segments;
      return [radius * Math.cos(angle), y, -radius * Math.sin(angle)];
    }).flat(),
  );
  const indices = [];
  for (let row = 0; row + 1 < outline.length; row++) {
    for (let i = 0; i < segments; i++) {
      const [a, b] = [row * segments + i, row * segments + ((i + 1) % segments)];
      indices.push(a, b, b + segments, a, b + segments, a + segments);
    }
  }
  return { vertices, indices };
}

const arc = (count, from, to, point) =>
  Array.from({ length: count + 1 }, (_, i) => point(from + ((to - from) * i) / count));

export const ring = (radius, tube, segments = 32, sides = 12) =>
  lathe(
    arc(sides, 0, 2 * Math.PI, (angle) => [radius + tube * Math.cos(angle), tube * Math.sin(angle)]),
    segments,
  );

/** A sphere, or the part of one below a latitude. */
export const globe = (radius, latitude = Math.PI / 2, segments = 24) =>
  lathe(
    arc(segments / 2, -Math.PI / 2, latitude, (angle) => [radius * Math.cos(angle), radius * Math.sin(angle)]),
    segments,
  );

export function mapped({ vertices, indices }, map) {
  const points = Array.from({ length: vertices.length / 3 }, (_, i) => map(...vertices.slice(3 * i, 3 * i + 3)));
  return { vertices: points.flat(), indices };
}

export function together(...meshes) {
  let count = 0;
  const indices = meshes.flatMap((mesh) => {
    const first = count;
    count += mesh.vertices.length / 3;
    return mesh.indices.map((index) => first + index);
  });
  return { vertices: meshes.flatMap((mesh) => mesh.vertices), indices };
}

/** From its least corner to its greatest. The last two triangles are the top. */
export function block(low, high) {
  const vertices = Array.from({ length: 8 }, (_, i) => [0, 1, 2].map((axis) => ((i >> axis) & 1 ? high : low)[axis]));
  const faces = [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
  ];
  return { vertices: vertices.flat(), indices: faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]) };
}

/** Of radius 0.5 and height 1, with a wall and floor of 0.08. Its handle is a ring that runs into the wall. */
export function mug(segments = 32, sides = 8) {
  const cup = lathe(
    [
      [0, 0],
      [0.5, 0],
      [0.5, 1],
      [0.42, 1],
      [0.42, 0.08],
      [0, 0.08],
    ],
    segments,
  );
  return together(
    cup,
    mapped(ring(0.22, 0.05, segments, sides), (x, y, z) => [0.7 + x, 0.5 - z, y]),
  );
}

/** A top of 2 by 1 by 0.1, on legs 0.1 square that run into it. Its volume is 0.236. */
export function table() {
  const legs = [-0.9, 0.8].flatMap((x) => [-0.4, 0.3].map((z) => block([x, 0, z], [x + 0.1, 0.95, z + 0.1])));
  return together(block([-1, 0.9, -0.5], [1, 1, 0.5]), ...legs);
}

/** What a closed mesh encloses, by the divergence theorem. */
export function volumeOf({ vertices, indices }) {
  let sum = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => vertices.slice(3 * indices[i + k], 3 * indices[i + k] + 3));
    for (let k = 0; k < 3; k++) sum += a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]);
  }
  return sum / 6;
}

/** The hulls of a compound share no vertices, and each has two more than half as many as it has triangles. */
export function hullCount(shape) {
  const { vertices, indices } = shape.triangles();
  return (vertices.length / 3 - indices.length / 6) / 2;
}
