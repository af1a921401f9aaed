// Where things start, and in which colour.
import * as THREE from 'three';
import { PIECE_RADIUS } from './pieces.ts';

export interface Placement {
  position: THREE.Vector3;
  rotation: THREE.Quaternion;
  color: THREE.Color;
}

const PALETTE = [0x2b6a8f, 0x2a9d8f, 0x9ed3bd, 0xf7ecd0, 0xf5c662, 0xf09a4a, 0xe0553a].map(
  (hex) => new THREE.Color(hex),
);
const KERB_COLOR = new THREE.Color(0xcfc8bd);

/** Half extents of a stone of the kerb. */
export const KERB_STONE = [0.9, 0.7, 0.45] as const;

/** Just wide enough to hold the foot of the pile. */
export function arenaRadius(bodies: number): number {
  return Math.max(4, 0.92 * Math.cbrt(bodies));
}

/** A ring of stones around the arena. */
export function placeKerb(radius: number): Placement[] {
  const [halfLength, halfHeight, halfDepth] = KERB_STONE;
  const count = Math.round((Math.PI * radius) / halfLength);
  // At this distance the stones' inner corners meet.
  const distance = halfLength / Math.tan(Math.PI / count) + halfDepth;
  return Array.from({ length: count }, (_, i) => {
    const angle = (2 * Math.PI * i) / count;
    return {
      position: new THREE.Vector3().setFromCylindricalCoords(distance, angle, halfHeight),
      rotation: new THREE.Quaternion().setFromAxisAngle(THREE.Object3D.DEFAULT_UP, angle),
      color: KERB_COLOR.clone().multiplyScalar(THREE.MathUtils.randFloat(0.85, 1)),
    };
  });
}

/** A round column of tumbled bodies in the air, shaded from one side to the other, so that mixing shows. */
export function placeColumn(count: number, radius: number): Placement[] {
  const pitch = 2 * PIECE_RADIUS;
  const cells = Math.floor(radius / pitch);
  const layer: THREE.Vector3[] = [];
  for (let x = -cells; x <= cells; x++) {
    for (let z = -cells; z <= cells; z++) {
      if (Math.hypot(x, z) * pitch <= radius) layer.push(new THREE.Vector3(x * pitch, 0, z * pitch));
    }
  }
  return Array.from({ length: count }, (_, i) => {
    const level = Math.floor(i / layer.length);
    // Each level is turned, or the bodies would land on one another in neat towers.
    const position = layer[i % layer.length].clone().applyAxisAngle(THREE.Object3D.DEFAULT_UP, level);
    return {
      position: position.setY((level + 1) * pitch),
      rotation: new THREE.Quaternion().random(),
      color: shade(0.5 + (0.55 * position.x) / radius + THREE.MathUtils.randFloatSpread(0.2)),
    };
  });
}

/** A colour of the palette, from 0 to 1. */
export function shade(fraction: number): THREE.Color {
  const place = THREE.MathUtils.clamp(fraction, 0, 1) * (PALETTE.length - 1);
  return PALETTE[Math.floor(place)].clone().lerp(PALETTE[Math.ceil(place)], place % 1);
}
