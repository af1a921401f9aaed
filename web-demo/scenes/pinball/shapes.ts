// Shapes that rise from an outline on the table.
import { Shape } from 'cairn-physics';
import { leftOf, type Point } from './plan.ts';

const CAP_SEGMENTS = 6;
const CIRCLE_SEGMENTS = 20;

/** A mesh wall along a path, with round ends and no underside. */
export function rail(path: readonly Point[], width: number, height: number): Shape {
  // Each rib is a point of the path, and how far the wall reaches to its left and ahead of it, in half widths.
  const last = path.length - 1;
  const cap = Array.from({ length: CAP_SEGMENTS }, (_, i) => (Math.PI / 2) * ((i + 0.5) / CAP_SEGMENTS));
  const ribs = [
    ...cap.map((angle) => [0, Math.sin(angle), -Math.cos(angle)]),
    ...path.map((_, i) => [i, 1, 0]),
    ...cap.map((angle) => [last, Math.cos(angle), Math.sin(angle)]),
  ];
  const vertices = ribs.flatMap(([i, across, ahead]) => {
    const [x, z] = path[i];
    const [before, after] = [Math.max(i, 1), Math.min(i + 1, last)].map((k) => leftOf(path[k - 1], path[k]));
    // The mitre (a + b) / (1 + a · b) keeps both segments at their full width.
    const scale = width / 2 / (1 + before[0] * after[0] + before[1] * after[1]);
    const [lx, lz] = [scale * (before[0] + after[0]), scale * (before[1] + after[1])];
    const corner = (side: number, y: number) => [x + side * lx - ahead * lz, y, z + side * lz + ahead * lx];
    return [corner(across, 0), corner(across, height), corner(-across, height), corner(-across, 0)].flat();
  });

  const quad = (a: number, b: number, c: number, d: number) => [a, b, c, a, c, d];
  const end = 4 * (ribs.length - 1);
  const indices = [...quad(3, 2, 1, 0), ...quad(end, end + 1, end + 2, end + 3)];
  for (let at = 0; at < end; at += 4) {
    for (let k = at; k < at + 3; k++) indices.push(...quad(k, k + 1, k + 5, k + 4));
  }
  return Shape.mesh(vertices, indices);
}

/** The hull of upright discs: the shape of a rubber band around posts. */
export function band(discs: readonly (readonly [x: number, z: number, radius: number])[], height: number): Shape {
  const points: number[] = [];
  for (const [x, z, radius] of discs) {
    for (let i = 0; i < CIRCLE_SEGMENTS; i++) {
      const angle = (2 * Math.PI * i) / CIRCLE_SEGMENTS;
      for (const y of [0, height]) points.push(x + radius * Math.cos(angle), y, z + radius * Math.sin(angle));
    }
  }
  return Shape.convexHull(points);
}
