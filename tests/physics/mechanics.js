// Textbook quantities of a rigid body whose centre of mass is its origin.
import { G, rotation, spin } from '../api/fixture.js';
import { dot, inverse, rotate } from '../api/maths.js';

/** The principal moments of a box, from its half extents. */
export function boxMoments(mass, hx, hy, hz) {
  return [hy * hy + hz * hz, hx * hx + hz * hz, hx * hx + hy * hy].map((sum) => (mass * sum) / 3);
}

// L = R I Rᵀ w
export function spinMomentum(body, moments) {
  const local = rotate(inverse(rotation(body)), spin(body)).map((rate, axis) => rate * moments[axis]);
  return rotate(rotation(body), local);
}

export function rotationalEnergy(body, moments) {
  return dot(spin(body), spinMomentum(body, moments)) / 2;
}

/** How far the contact springs let a cube's face sink, into an equal cube or a static body, under N of its weights. */
export function cubeSag(weights, onStatic, subSteps) {
  const omega = 2 * Math.PI * 9 * subSteps;
  return onStatic ? (weights * G) / (2 * omega) ** 2 : (2 * weights * G) / omega ** 2;
}
