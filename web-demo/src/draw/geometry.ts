import { type CompoundChild, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { mergeGeometries, toCreasedNormals } from 'three/addons/utils/BufferGeometryUtils.js';

/** A child of a compound, and its colour. */
export interface Part extends CompoundChild {
  color: THREE.ColorRepresentation;
  position?: THREE.Vector3 | [number, number, number];
  rotation?: THREE.Quaternion | [number, number, number, number];
}

/** Faces that meet at less than this many radians are shaded as one curve. */
const CREASE = 0.55;
/** Of a box's least half extent. An edge that catches the light tells a box from its neighbours. */
const BEVEL = 0.1;
const MAX_BEVEL = 0.04;

const partsOf = new WeakMap<Shape, Part[]>();

/** `Shape.compound`, with each child drawn in its own colour. */
export function compound(parts: Part[]): Shape {
  const shape = Shape.compound(parts.map(({ color: _, ...child }) => child));
  partsOf.set(shape, parts);
  return shape;
}

export const hasOwnColors = (shape: Shape): boolean => partsOf.has(shape);

/** A square bar between two points. */
export function bar(from: THREE.Vector3, to: THREE.Vector3, half: number, color: THREE.ColorRepresentation): Part {
  const span = to.clone().sub(from);
  return {
    shape: Shape.box(half, span.length() / 2, half),
    color,
    position: from.clone().lerp(to, 0.5),
    rotation: new THREE.Quaternion().setFromUnitVectors(THREE.Object3D.DEFAULT_UP, span.normalize()),
  };
}

/** A shape's triangles, with normals and colours. */
export function toGeometry(shape: Shape, color: THREE.ColorRepresentation = 0xffffff): THREE.BufferGeometry {
  const parts = partsOf.get(shape);
  if (parts) return mergeGeometries(parts.map(place));

  return dye(surfaceOf(shape), color);
}

/** Gives every vertex one colour. */
export function dye(geometry: THREE.BufferGeometry, color: THREE.ColorRepresentation): THREE.BufferGeometry {
  const { count } = geometry.attributes.position;
  const colors = geometry.attributes.color ?? new THREE.BufferAttribute(new Float32Array(3 * count), 3);
  const tint = new THREE.Color(color);
  for (let i = 0; i < count; i++) colors.setXYZ(i, tint.r, tint.g, tint.b);
  colors.needsUpdate = true;
  return geometry.setAttribute('color', colors);
}

/** A copy in which each triangle has the colour of its middle, so that a pattern has sharp edges. */
export function pattern(
  geometry: THREE.BufferGeometry,
  colorAt: (middle: THREE.Vector3) => THREE.ColorRepresentation,
): THREE.BufferGeometry {
  const copy = dye(geometry.toNonIndexed(), 0);
  const { position, color } = copy.attributes;
  const triangle = new THREE.Triangle();
  for (let i = 0; i < position.count; i += 3) {
    const middle = triangle.setFromAttributeAndIndices(position, i, i + 1, i + 2).getMidpoint(new THREE.Vector3());
    const { r, g, b } = new THREE.Color(colorAt(middle));
    for (let corner = i; corner < i + 3; corner++) color.setXYZ(corner, r, g, b);
  }
  return copy;
}

function place({ shape, color, position = [0, 0, 0], rotation = [0, 0, 0, 1] }: Part): THREE.BufferGeometry {
  const [x, y, z] = position;
  const turn = new THREE.Quaternion().fromArray([...rotation]).normalize();
  return toGeometry(shape, color).applyQuaternion(turn).translate(x, y, z);
}

function surfaceOf(shape: Shape): THREE.BufferGeometry {
  const { vertices, indices } = shape.triangles();
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(vertices, 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));
  geometry.computeBoundingBox();
  const bounds = geometry.boundingBox as THREE.Box3;

  const half = bounds.max.toArray();
  if (indices.length === 36 && vertices.every((value, i) => Math.abs(value) === half[i % 3])) {
    const bevel = Math.min(MAX_BEVEL, BEVEL * Math.min(...half));
    return new RoundedBoxGeometry(2 * half[0], 2 * half[1], 2 * half[2], 1, bevel).deleteAttribute('uv');
  }
  // three.js takes vertices within 0.01 of each other for the same, whatever the size of the thing.
  const zoom = 1000 / bounds.min.distanceTo(bounds.max);
  return toCreasedNormals(geometry.scale(zoom, zoom, zoom), CREASE).scale(1 / zoom, 1 / zoom, 1 / zoom);
}
