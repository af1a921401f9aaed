// Distance functions, and the fields that the tests make from them.
import { Shape } from 'cairn-physics';

const { abs, max, min, sqrt, atan2, floor, PI } = Math;

export const ballDistance = (radius) => (x, y, z) => sqrt(x * x + y * y + z * z) - radius;

/** About y. */
export const ringDistance = (radius, tube) => (x, y, z) => sqrt((sqrt(x * x + z * z) - radius) ** 2 + y * y) - tube;

export const boxDistance = (hx, hy, hz) => (x, y, z) => {
  const [a, b, c] = [abs(x) - hx, abs(y) - hy, abs(z) - hz];
  return sqrt(max(a, 0) ** 2 + max(b, 0) ** 2 + max(c, 0) ** 2) + min(max(a, b, c), 0);
};

/** The field of a solid that is within these half extents. */
export function fieldOf(distance, half, cell) {
  const high = half.map((size) => size + 1.3 * cell);
  return Shape.sdf(distance, { min: high.map((size) => -size), max: high, cell });
}

export const ringField = (radius, tube, cell) =>
  fieldOf(ringDistance(radius, tube), [radius + tube, tube, radius + tube], cell);

export const boxField = (hx, hy, hz, cell) => fieldOf(boxDistance(hx, hy, hz), [hx, hy, hz], cell);

export const PITCH = 0.002;

/** From the flanks of an M16 thread about y, which meet at 60 degrees. */
function threadDistance(x, y, z) {
  const radius = sqrt(x * x + z * z);
  const turns = y / PITCH + atan2(z, x) / (2 * PI);
  const along = PITCH * abs(turns - floor(turns) - 0.5);
  return (radius - 0.00735) / 2 + (along - PITCH / 4) * (sqrt(3) / 2);
}

export const boltField = (half, cell) =>
  fieldOf(
    (x, y, z) => max(threadDistance(x, y, z), sqrt(x * x + z * z) - 0.0079, abs(y) - half),
    [0.008, half, 0.008],
    cell,
  );

/** 24 mm across its flats, with 0.06 mm of play on each flank. */
export function nutField(half, cell) {
  const hexagon = (x, z) => max(abs(z), (abs(z) + sqrt(3) * abs(x)) / 2) - 0.012;
  const distance = (x, y, z) =>
    max(6e-5 - threadDistance(x, y, z), 0.007 - sqrt(x * x + z * z), hexagon(x, z), abs(y) - half);
  return fieldOf(distance, [0.014, half, 0.012], cell);
}
