// One constraint of each kind, for tests that hold for all.

const X = [1, 0, 0];
const Y = [0, 1, 0];
const LOCKED = { x: 'locked', y: 'locked', z: 'locked' };

/** The arguments of each maker between the bodies and the options. Each holds up a body `a` that is at `point`. */
export const placesAt = (point) => ({
  hinge: { point, axis: X },
  slider: { point, axis: X },
  fixed: {},
  ball: { point },
  distance: { pointA: point, pointB: [point[0], point[1] + 2, point[2]] },
  wheel: { point, suspensionAxis: Y, spinAxis: X },
  sixDof: { frameA: {}, frameB: { position: point } },
  drive: {},
});

export const KINDS = Object.keys(placesAt(X));

/** Joins `a`, where it stands, to the world or to an unturned body at the origin. */
export function join(kind, a, b, options) {
  const places = Object.values(placesAt([a.x, a.y, a.z])[kind]);
  return a.world[kind](a, b, ...places, kind === 'sixDof' ? { ...LOCKED, ...options } : options);
}
