import { Shape } from 'cairn-physics/threads';
import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { toGeometry } from './geometry.ts';

/** A shape, and what it is drawn with. */
export interface Piece {
  shape: Shape;
  geometry: THREE.BufferGeometry;
  material: THREE.Material;
}

/** Every piece of the pile fits in a sphere of this radius. */
export const PIECE_RADIUS = 0.62;

const MATT = new THREE.MeshStandardMaterial({ roughness: 0.75 });
const GLOSSY = new THREE.MeshStandardMaterial({ roughness: 0.3 });
const FACETED = new THREE.MeshStandardMaterial({ roughness: 0.85, flatShading: true });

export function box(hx: number, hy: number, hz: number): Piece {
  const geometry = new RoundedBoxGeometry(2 * hx, 2 * hy, 2 * hz, 1, 0.04);
  return { shape: Shape.box(hx, hy, hz), geometry, material: MATT };
}

export function sphere(radius: number, segments: number): Piece {
  const geometry = new THREE.SphereGeometry(radius, segments, 0.75 * segments);
  return { shape: Shape.sphere(radius), geometry, material: GLOSSY };
}

function capsule(half: number, radius: number): Piece {
  const geometry = new THREE.CapsuleGeometry(radius, 2 * half, 4, 12);
  return { shape: Shape.capsule(half, radius), geometry, material: GLOSSY };
}

/** The hull of points scattered evenly over a squashed sphere, drawn with the engine's own triangles. */
function rock(count: number, squash: number): Piece {
  const goldenAngle = Math.PI * (3 - Math.sqrt(5));
  const points = Array.from({ length: count }, (_, i) => {
    const radius = PIECE_RADIUS * THREE.MathUtils.randFloat(0.8, 1);
    const point = new THREE.Vector3().setFromSphericalCoords(
      radius,
      Math.acos(1 - (2 * i + 1) / count),
      i * goldenAngle,
    );
    return [point.x, squash * point.y, point.z];
  });
  const shape = Shape.convexHull(points.flat());
  const geometry = toGeometry(shape.triangles());
  geometry.computeVertexNormals();
  return { shape, geometry, material: FACETED };
}

/** The kinds of body that the pile is made of. */
export function createPieces(): Piece[] {
  return [
    box(0.35, 0.35, 0.35),
    box(0.5, 0.2, 0.3),
    sphere(0.4, 16),
    capsule(0.34, 0.26),
    rock(14, 0.7),
    rock(18, 0.85),
  ];
}
