import { exact, type Force, Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { COLORS, type Demo } from '../../src/scene.ts';

/** Of the sea. */
export const RADIUS = 9;

/** How far the land is from the middle, in a direction of unit length. */
export function heightOf({ x, y, z }: THREE.Vector3Like): number {
  return RADIUS + 0.55 * exact.cos(4 * x + 2 * z) * exact.cos(4 * (y - 1) + z) + 0.25 * exact.sin(5 * z + 3 * y - 2);
}

function globe(detail: number): THREE.BufferGeometry {
  return mergeVertices(new THREE.IcosahedronGeometry(1, detail).deleteAttribute('uv').deleteAttribute('normal'));
}

/** Hills, with trees on them and a flight of stairs at each side. */
export function addLand(demo: Demo): void {
  const { attributes, index } = globe(14);
  const ups = Array.from({ length: attributes.position.count }, (_, i) =>
    new THREE.Vector3().fromBufferAttribute(attributes.position, i),
  );
  const vertices = ups.flatMap((up) => up.clone().multiplyScalar(heightOf(up)).toArray());
  demo.add(Shape.mesh(vertices, index?.array ?? []), { motion: Motion.Static, friction: 0.8, color: COLORS.mint });

  function stand(shape: Shape, up: THREE.Vector3, offset: THREE.Vector3, color: number): void {
    const rotation = new THREE.Quaternion().setFromUnitVectors(THREE.Object3D.DEFAULT_UP, up);
    const position = offset.applyQuaternion(rotation).addScaledVector(up, heightOf(up));
    demo.add(shape, { motion: Motion.Static, position, rotation, color });
  }

  const hills = ups.filter((up) => heightOf(up) > RADIUS + 0.3 && up.y < 0.93);
  const [trunk, crown] = [Shape.cylinder(0.5, 0.1), Shape.cone(0.7, 0.5)];
  for (let i = 0; i < 30; i++) {
    const up = hills[Math.floor(demo.random(0, hills.length))];
    stand(trunk, up, new THREE.Vector3(0, 0.3, 0), COLORS.wood);
    stand(crown, up, new THREE.Vector3(0, 1.3, 0), COLORS.teal);
  }
  for (const side of [-1, 1]) {
    const up = new THREE.Vector3(0.45 * side, side, 0.1).normalize();
    for (let i = 0; i < 5; i++)
      stand(Shape.box(0.6, 0.65 + 0.12 * i, 0.25), up, new THREE.Vector3(0, 0.12 * i - 0.5, -0.5 * i), COLORS.stone);
  }
}

/** A ball whose every vertex is moved up by the height of the water over it. */
export function drawSea(demo: Demo, sea: Force<'water'>): void {
  const geometry = globe(20).scale(RADIUS, RADIUS, RADIUS);
  const { position } = geometry.attributes;
  const still = position.array.slice();
  const heights = new Float32Array(position.count);
  const look = new THREE.MeshStandardMaterial({ color: 0x2f9be0, transparent: true, opacity: 0.7, roughness: 0.3 });
  demo.group.add(Object.assign(new THREE.Mesh(geometry, look), { receiveShadow: true }));
  demo.onFrame((alpha) => {
    sea.readHeights(still, heights, alpha);
    for (let i = 0; i < still.length; i++) position.array[i] = still[i] * (1 + heights[Math.floor(i / 3)] / RADIUS);
    position.needsUpdate = true;
    geometry.computeVertexNormals();
  });
}
