// Vectors and quaternions as arrays, written apart from the engine's.

export const add = (a, b) => a.map((value, i) => value + b[i]);
export const subtract = (a, b) => a.map((value, i) => value - b[i]);
export const scale = (a, factor) => a.map((value) => value * factor);
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
export const length = (a) => Math.sqrt(dot(a, a));
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const radians = (degrees) => (degrees * Math.PI) / 180;
export const inverse = ([x, y, z, w]) => [-x, -y, -z, w];

export function turn(axis, angle) {
  return [...scale(axis, Math.sin(angle / 2) / length(axis)), Math.cos(angle / 2)];
}

// v + 2 u × (u × v + w v)
export function rotate([x, y, z, w], v) {
  return add(v, scale(cross([x, y, z], add(cross([x, y, z], v), scale(v, w))), 2));
}

/** The angle between two rotations. */
export function angleBetween(a, b) {
  return 4 * Math.asin(Math.min(length(subtract(a, b)), length(add(a, b))) / 2);
}

/** Splits a flat list into points. */
export function triples(flat) {
  return Array.from({ length: flat.length / 3 }, (_, i) => [...flat.slice(3 * i, 3 * i + 3)]);
}

/** The corners of a box about `centre`, as a flat list. */
export function corners(hx, hy, hz, centre = [0, 0, 0]) {
  return [-hx, hx].flatMap((x) => [-hy, hy].flatMap((y) => [-hz, hz].flatMap((z) => add([x, y, z], centre))));
}

/** The rotation b, and then a. */
export function compose(a, b) {
  const [u, v] = [a.slice(0, 3), b.slice(0, 3)];
  return [...add(add(scale(v, a[3]), scale(u, b[3])), cross(u, v)), a[3] * b[3] - dot(u, v)];
}
