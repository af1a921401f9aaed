// Shapes of every kind, each with a description of its own in double precision, to check queries against. A solid is a
// list of convex parts, and a part is the function that gives its nearest point to any other.
import { Shape } from 'cairn-physics';
import { add, cross, dot, inverse, length, rotate, scale, subtract, triples, turn } from './maths.js';

const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
export const distance = (a, b) => length(subtract(a, b));
const nearestOf = (p, points) => points.reduce((a, b) => (distance(a, p) <= distance(b, p) ? a : b));

function onSegment(a, b, p) {
  const span = subtract(b, a);
  return add(a, scale(span, clamp(dot(subtract(p, a), span) / (dot(span, span) || 1), 0, 1)));
}

const normalOf = ([a, b, c]) => cross(subtract(b, a), subtract(c, a));

function triangle(corners) {
  const normal = normalOf(corners);
  const edges = corners.map((corner, i) => [corner, corners[(i + 1) % 3]]);
  return (p) => {
    if (edges.every(([a, b]) => dot(cross(subtract(b, a), subtract(p, a)), normal) >= 0)) {
      return subtract(p, scale(normal, dot(subtract(p, corners[0]), normal) / dot(normal, normal)));
    }
    const candidates = edges.map(([a, b]) => onSegment(a, b, p));
    return nearestOf(p, candidates);
  };
}

const box = (half) => (p) => p.map((x, i) => clamp(x, -half[i], half[i]));

const rounded = (core, radius) => (p) => {
  const inner = core(p);
  const away = distance(p, inner);
  return away <= radius ? p : add(inner, scale(subtract(p, inner), radius / away));
};

const cone = (half, bottom, top) => (p) => {
  const flat = [Math.hypot(p[0], p[2]), p[1]];
  if (Math.abs(p[1]) <= half && flat[0] <= bottom + ((top - bottom) * (p[1] + half)) / (2 * half)) return p;
  const [r, y] = nearestOf(flat, [
    onSegment([0, -half], [bottom, -half], flat),
    onSegment([bottom, -half], [top, half], flat),
    onSegment([top, half], [0, half], flat),
  ]);
  return [(p[0] * r) / (flat[0] || 1), y, (p[2] * r) / (flat[0] || 1)];
};

// The nearest point is p a² / (a² + t), for the t that puts it on the surface.
const ellipsoid = (axes) => (p) => {
  const at = (t) => p.map((x, i) => (x * axes[i] ** 2) / (axes[i] ** 2 + t));
  const inside = (t) => length(at(t).map((x, i) => x / axes[i])) <= 1;
  return inside(0) ? p : at(bisect(inside, 0, length(p) * Math.max(...axes)));
};

/** The least t for which `holds`, given that it does at `high`. */
function bisect(holds, low, high) {
  let [below, above] = [low, high];
  for (let i = 0; i < 40; i++) {
    const middle = (below + above) / 2;
    if (holds(middle)) above = middle;
    else below = middle;
  }
  return above;
}

function tetrahedron([a, b, c, d]) {
  const faces = [
    [a, b, c, d],
    [a, b, d, c],
    [a, c, d, b],
    [b, c, d, a],
  ];
  const side = (face, p) => dot(normalOf(face), subtract(p, face[0]));
  const surfaces = faces.map((face) => triangle(face.slice(0, 3)));
  return (p) => {
    if (faces.every((face) => side(face, p) * side(face, face[3]) >= 0)) return p;
    const candidates = surfaces.map((nearest) => nearest(p));
    return nearestOf(p, candidates);
  };
}

const convex = (shape, nearest) => ({ shape, parts: [{ nearest, child: -1, triangle: -1 }] });

function surface(shape, vertices, indices) {
  const points = triples(vertices);
  const parts = triples(indices).map((three, i) => ({
    nearest: triangle(three.map((index) => points[index])),
    child: -1,
    triangle: i,
  }));
  return { shape, parts };
}

/** The parts of a solid at a pose. */
export function placeParts(parts, position, rotation) {
  const back = inverse(rotation);
  return parts.map((part) => ({
    ...part,
    nearest: (p) => add(position, rotate(rotation, part.nearest(rotate(back, subtract(p, position))))),
  }));
}

function compound(children) {
  return {
    shape: Shape.compound(children.map(({ solid, ...pose }) => ({ shape: solid.shape, ...pose }))),
    parts: children.flatMap(({ solid, position, rotation }, child) =>
      placeParts(solid.parts, position, rotation).map((part) => ({ ...part, child })),
    ),
  };
}

const TETRAHEDRON = [0.2, 0.1, 0, 1.6, 0, 0.3, 0.4, 1.4, 0.1, 0.3, 0.2, 1.5];
const TENT = [-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1, 0.2, 1, 0.1];
const TENT_INDICES = [0, 4, 1, 1, 4, 2, 2, 4, 3, 3, 4, 0];
const stretch = (flat, factors) => flat.map((x, i) => x * factors[i % 3]);

const CONVEX = {
  sphere: convex(Shape.sphere(0.7), rounded(box([0, 0, 0]), 0.7)),
  capsule: convex(Shape.capsule(0.8, 0.4), rounded(box([0, 0.8, 0]), 0.4)),
  box: convex(Shape.box(0.9, 0.5, 0.3), box([0.9, 0.5, 0.3])),
  roundedBox: convex(Shape.box(0.9, 0.5, 0.6, 0.2), rounded(box([0.7, 0.3, 0.4]), 0.2)),
  hull: convex(Shape.convexHull(TETRAHEDRON), tetrahedron(triples(TETRAHEDRON))),
  cylinder: convex(Shape.cylinder(0.6, 0.7), cone(0.6, 0.7, 0.7)),
  roundedCylinder: convex(Shape.cylinder(0.6, 0.7, 0.2), rounded(cone(0.4, 0.5, 0.5), 0.2)),
  cone: convex(Shape.cone(0.8, 0.8), cone(0.8, 0.8, 0)),
  funnel: convex(Shape.cone(0.5, 0.3, 0.9), cone(0.5, 0.3, 0.9)),
  ellipsoid: convex(Shape.ellipsoid(0.4, 0.9, 0.6), ellipsoid([0.4, 0.9, 0.6])),
  stretchedBall: convex(Shape.scaled(Shape.sphere(0.5), 2, -1, 1.5), ellipsoid([1, 0.5, 0.75])),
};

/** The solids that can be cast. */
export const MOVABLE = {
  ...CONVEX,
  compound: compound([
    { solid: CONVEX.box, position: [0.8, 0, 0], rotation: turn([1, 2, 3], 1) },
    { solid: CONVEX.cone, position: [-0.8, 0.3, 0], rotation: turn([1, 0, 0], 2) },
    { solid: CONVEX.hull, position: [0, -1, 0.5], rotation: turn([0, 1, 0], 3) },
  ]),
};

const mesh = surface(Shape.mesh(TENT, TENT_INDICES, { doubleSided: true }), TENT, TENT_INDICES);

/** Every solid that has bounds and is the same from all sides. */
export const SOLIDS = {
  ...MOVABLE,
  mesh,
  mirroredMesh: surface(Shape.scaled(mesh.shape, -1.5, 0.7, 1), stretch(TENT, [-1.5, 0.7, 1]), TENT_INDICES),
  level: compound([
    { solid: mesh, position: [0.5, 0, 0], rotation: turn([3, 1, 2], 2) },
    { solid: CONVEX.capsule, position: [-1, 0, 0.5], rotation: turn([0, 0, 1], 1) },
  ]),
};

export const PLANE = convex(Shape.plane(), ([x, y, z]) => [x, Math.min(y, 0), z]);

const hills = Shape.heightField([0, 0.5, 0.1, 0.8, 0, 0.6, 0.2, 0.9, 0.3], 3, [-8, 0, -8], [8, 1, 8]);
export const HILLS = surface(hills, hills.triangles().vertices, hills.triangles().indices);

export const distanceTo = (part, p) => distance(p, part.nearest(p));

/**
 * The first fraction at which a path comes within `radius` of a convex part, or Infinity. The distance is convex along
 * the path, so it falls until its least.
 */
export function firstWithin(part, origin, travel, radius) {
  const at = (t) => distanceTo(part, add(origin, scale(travel, t)));
  if (at(0) <= radius) return 0;
  if (at(0) + at(1) > length(travel) + 2 * radius + 1e-6) return Number.POSITIVE_INFINITY;
  const first = bisect((t) => at(t) <= radius || at(t + 1e-10) > at(t), 0, 1);
  return at(first) <= radius + 1e-8 ? first : Number.POSITIVE_INFINITY;
}

/** No less than the distance between two convex parts, and near it: each in turn gives its nearest to the other's. */
export function partsApart(a, b, from) {
  let onA = a.nearest(from);
  let apart = Number.POSITIVE_INFINITY;
  for (let i = 0; i < 2000; i++) {
    const onB = b.nearest(onA);
    onA = a.nearest(onB);
    const next = distance(onA, onB);
    if (next < 1e-6 || next > apart * (1 - 1e-4)) return next;
    apart = next;
  }
  return apart;
}
