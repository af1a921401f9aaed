// Counts where a mesh passes through itself, by code that shares nothing with any engine.

/**
 * Six times the signed volume of four points.
 * @type {(p: ArrayLike<number>, a: number, b: number, c: number, d: number) => number}
 */
export function sixVolume(p, a, b, c, d) {
  const [x, y, z] = [p[3 * a], p[3 * a + 1], p[3 * a + 2]];
  const [bx, by, bz] = [p[3 * b] - x, p[3 * b + 1] - y, p[3 * b + 2] - z];
  const [cx, cy, cz] = [p[3 * c] - x, p[3 * c + 1] - y, p[3 * c + 2] - z];
  return (
    (p[3 * d] - x) * (by * cz - bz * cy) +
    (p[3 * d + 1] - y) * (bz * cx - bx * cz) +
    (p[3 * d + 2] - z) * (bx * cy - by * cx)
  );
}

/** @type {(p: ArrayLike<number>, edges: number[], face: number[]) => boolean} */
function pierces(p, edges, [a, b, c]) {
  return edges.some((from, i) => {
    const to = edges[(i + 1) % 3];
    if (!(sixVolume(p, a, b, c, from) * sixVolume(p, a, b, c, to) < 0)) return false;
    const side = sixVolume(p, from, to, a, b);
    return side * sixVolume(p, from, to, b, c) > 0 && side * sixVolume(p, from, to, c, a) > 0;
  });
}

/**
 * The pairs of triangles that cross and share no point.
 * @param {ArrayLike<number>} points
 * @param {number[]} triangles
 */
export function countCrossings(points, triangles) {
  const boxes = Array.from({ length: triangles.length / 3 }, (_, i) => {
    const corners = triangles.slice(3 * i, 3 * i + 3);
    const spans = [0, 1, 2].map((axis) => corners.map((corner) => points[3 * corner + axis]));
    return { corners, low: spans.map((span) => Math.min(...span)), high: spans.map((span) => Math.max(...span)) };
  }).sort((a, b) => a.low[0] - b.low[0]);
  let count = 0;
  for (const [i, a] of boxes.entries()) {
    for (let j = i + 1; j < boxes.length && boxes[j].low[0] <= a.high[0]; j++) {
      const b = boxes[j];
      if (b.low[2] > a.high[2] || a.low[2] > b.high[2] || b.low[1] > a.high[1] || a.low[1] > b.high[1]) continue;
      if (a.corners.some((corner) => b.corners.includes(corner))) continue;
      if (pierces(points, a.corners, b.corners) || pierces(points, b.corners, a.corners)) count++;
    }
  }
  return count;
}
