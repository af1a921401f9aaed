import { Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Scene, shade, toGeometry } from '../src/scene.ts';

const N = 65;
const CELL = 0.75;
const HALF = ((N - 1) * CELL) / 2;

/** A peak with gullies and foothills, which meets the floor at its edge. */
function height(x: number, z: number): number {
  const r = Math.hypot(x, z);
  const peak =
    11 * Math.exp(-((r / 8) ** 1.4)) * (1 + 0.03 * Math.min(r, 8) * Math.sin(5 * Math.atan2(z, x) + 0.2 * r));
  const hills = 1.3 + Math.sin(0.45 * x + 1) * Math.cos(0.4 * z) + 0.25 * Math.sin(1.1 * x + 0.9 * z);
  return (peak + hills) * THREE.MathUtils.smoothstep(HALF - r, 0, 7) - 0.02;
}

export default {
  title: 'Terrain',
  group: 'Shapes',
  order: 2,
  about: 'A height field of 8,192 triangles, whose seams catch nothing. Click or tap it to drop more there.',
  view: { eye: [16, 25, 50], target: [0, 3, 0] },
  check: { tap: true },
  build(demo) {
    const heights = Float32Array.from({ length: N * N }, (_, k) =>
      height((k % N) * CELL - HALF, Math.floor(k / N) * CELL - HALF),
    );
    const terrain = Shape.heightField(heights, N, [-HALF, 0, -HALF], [CELL, 1, CELL]);
    const land = demo.add(terrain, { motion: Motion.Static, friction: 0.7, hidden: true });
    demo.ground();

    // The same triangles, coloured by height.
    const geometry = toGeometry(terrain);
    const { position, color } = geometry.attributes;
    const bands = [0xdedbd5, 0x8fbf8a, 0x4f9a7d, 0x7d8a80, 0x9a9590, 0xffffff].map((hex) => new THREE.Color(hex));
    for (let i = 0; i < position.count; i++) {
      const level = Math.min(4.99, 1.65 * Math.sqrt(Math.max(0, position.getY(i))));
      const { r, g, b } = bands[Math.floor(level)].clone().lerp(bands[Math.floor(level) + 1], level % 1);
      color.setXYZ(i, r, g, b);
    }
    demo.attach(
      land,
      new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ vertexColors: true, flatShading: true })),
    );

    const shapes = [Shape.sphere(0.45), Shape.capsule(0.15, 0.3), Shape.box(0.3, 0.3, 0.3)];
    function drop(count: number, x: number, y: number, z: number) {
      for (let i = 0; i < count; i++) {
        demo.add(shapes[i % 3], {
          position: [x + (i % 4) - demo.random(1.4, 1.6), y + Math.floor(i / 16), z + ((i >> 2) % 4) - 1.5],
          friction: 0.5,
          rollingResistance: 0.12,
          color: i % 7 ? shade(demo.random(0.65, 1)) : COLORS.blue,
        });
      }
    }
    drop(240, 0, 13.5, 0);
    demo.onTap(({ origin, direction }) => {
      const hit = demo.world.rayCast(...origin.toArray(), ...direction.multiplyScalar(200).toArray());
      if (hit) drop(32, hit.x, hit.y + 5, hit.z);
    });
  },
} satisfies Scene;
