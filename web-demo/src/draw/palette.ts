import * as THREE from 'three';

export const COLORS = {
  blue: 0x2b6a8f,
  teal: 0x2a9d8f,
  mint: 0x9ed3bd,
  cream: 0xf7ecd0,
  yellow: 0xf5c662,
  orange: 0xf09a4a,
  red: 0xe0553a,
  wood: 0xc08f5a,
  stone: 0xb9b1a4,
  iron: 0x39434f,
};

const RAMP = (['blue', 'teal', 'mint', 'cream', 'yellow', 'orange', 'red'] as const).map(
  (name) => new THREE.Color(COLORS[name]),
);

/** A colour from blue, at 0, through cream to red, at 1. */
export function shade(fraction: number): THREE.Color {
  const place = THREE.MathUtils.clamp(fraction, 0, 1) * (RAMP.length - 1);
  return RAMP[Math.floor(place)].clone().lerp(RAMP[Math.ceil(place)], place % 1);
}

const material = (options: THREE.MeshStandardMaterialParameters) =>
  new THREE.MeshStandardMaterial({ vertexColors: true, ...options });

/** Every scene shares these, so that their shaders are compiled once. */
export const FINISHES = {
  matt: material({ roughness: 0.7 }),
  glossy: material({ roughness: 0.28 }),
  glass: material({ roughness: 0.2, transparent: true, opacity: 0.3, depthWrite: false }),
  /** For sheets that are seen from both sides. */
  sheet: material({ roughness: 0.7, side: THREE.DoubleSide }),
};

export type Finish = keyof typeof FINISHES;
