import { exact, Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, compound, dye, pattern, type Scene } from '../src/scene.ts';

const PLATE = 0.12;

/** A fluted mould in two tiers. */
function moulded(): THREE.BufferGeometry {
  const radii = [0, 0.4, 0.74, 0.76, 0.73, 0.69, 0.63, 0.53, 0.5, 0.46, 0.39, 0.25, 0];
  const heights = [0, 0, 0, 0.08, 0.25, 0.45, 0.58, 0.64, 0.8, 0.98, 1.1, 1.14, 1.1];
  const geometry = new THREE.LatheGeometry(
    radii.map((radius, i) => new THREE.Vector2(radius, heights[i])),
    60,
  );
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++) {
    const flute = 0.94 + 0.12 * Math.abs(exact.sin((Math.PI / 6) * Math.floor(i / radii.length)));
    position.setXYZ(i, flute * position.getX(i), position.getY(i), flute * position.getZ(i));
  }
  // Without normals, it is shaded smooth all over.
  return geometry.deleteAttribute('normal');
}

/** A rounded cube with vertices all over its faces, so that they can bulge. */
function cube(half: number): THREE.BufferGeometry {
  const geometry = new THREE.BoxGeometry(2 * half, 2 * half, 2 * half, 10, 10, 10);
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++) {
    const vertex = new THREE.Vector3().fromBufferAttribute(position, i);
    const core = vertex.clone().clampScalar(-0.7 * half, 0.7 * half);
    position.setXYZ(
      i,
      ...vertex
        .sub(core)
        .setLength(0.3 * half)
        .add(core)
        .toArray(),
    );
  }
  return geometry.deleteAttribute('normal');
}

export default {
  title: 'Jelly',
  group: 'Deformables',
  order: 4,
  about:
    'Soft bodies made from three meshes. Pull at them, toss them, change how firm they are, or hold the press down.',
  view: { eye: [2.4, 3.6, 7.2], target: [0, 0.9, 0], aspect: 1.2 },
  check: { button: 'Toss' },
  build(demo) {
    demo.ground();
    demo.add(Shape.cylinder(PLATE / 2, 2.3), {
      motion: Motion.Static,
      position: [0, PLATE / 2, 0],
      friction: 0.8,
      hidden: true,
    });
    const profile = [
      [2.2, 0],
      [2.3, PLATE],
      [2.15, PLATE],
      [0, PLATE],
    ].map(([x, y]) => new THREE.Vector2(x, y));
    const plate = pattern(new THREE.LatheGeometry(profile, 64), ({ x, z }) =>
      Math.hypot(x, z) > 2.15 ? COLORS.blue : 0xffffff,
    );
    plate.computeVertexNormals();
    demo.mesh(plate, [0, 0, 0], 'glossy');

    const ring = new THREE.TorusGeometry(0.42, 0.2, 14, 32).rotateX(1.1);
    const jellies = [
      { mesh: demo.mesh(dye(moulded(), 0xd9283c), [0, 0.5, -0.3], 'glossy'), cell: 0.3 },
      { mesh: demo.mesh(dye(cube(0.38), 0x63b83a), [-1.3, 1.4, 0.8], 'glossy').rotateZ(0.5), cell: 0.26 },
      { mesh: demo.mesh(dye(ring, 0xf5a02a), [1.3, 1.7, 0.8], 'glossy'), cell: 0.21 },
    ].map(({ mesh, cell }) => demo.physics.softBody(mesh, { cell, friction: 0.8, poissonRatio: 0.4, damping: 1.5 }));

    const gelatin = demo.slider('Gelatin', { most: 10, step: 1, value: 3, unit: '%' });
    const head = compound([
      { shape: Shape.cylinder(0.06, 0.9), color: COLORS.iron },
      { shape: Shape.cylinder(4, 0.08), position: [0, 4, 0], color: COLORS.stone },
    ]);
    const press = demo.add(head, { motion: Motion.Kinematic, position: [0, 2.1, -0.3], finish: 'glossy' });
    const down = demo.control('Press', 'KeyP');
    demo.beforeStep(() => {
      for (const jelly of jellies) jelly.set({ youngsModulus: 20_000 + 10_000 * gelatin.value });
      const way = (down.held ? 0.6 : 2.1) - press.y;
      press.setVelocity(0, Math.abs(way) < 0.01 ? 0 : THREE.MathUtils.clamp(6 * way, -2.5, 5), 0);
    });
    function toss(): void {
      for (const { body } of jellies) body.setVelocity(demo.random(-0.5, 0.5) - 0.6 * body.x, 4.5, -0.6 * body.z);
    }
    demo.button('Toss', toss, 'Space');
  },
} satisfies Scene;
