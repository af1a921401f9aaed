import { Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Scene } from '../src/scene.ts';

const [NX, NY, NZ] = [64, 32, 48];
const CELL = 0.25;
const CORNER = new THREE.Vector3((-NX * CELL) / 2, 0, (-NZ * CELL) / 2);
const BRUSH = Shape.sphere(0.9);

/** By a cell's value: what the brush adds, then rock, earth, grass and sandstone. */
const TINTS = [0, 0xe3c98a, 0x8d8a86, 0x9c7653, 0x7fb069, 0xd98e5f].map((hex) => new THREE.Color(hex));

/** A knoll, and two columns with wide caps. */
function cellAt(x: number, y: number, z: number): number {
  const depth = 5 + 8 * Math.exp(-((x - 32) ** 2 + (z - 24) ** 2) / 150) - y;
  if (depth > 0) return depth <= 1 ? 4 : depth < 5 ? 3 : 2;
  const away = Math.hypot(Math.abs(x - 31.5) - 20, z - 20);
  return y < 25 && away < (y < 21 ? 2 : 6) ? 5 : 0;
}

/** Each face has the colour of the cell behind it. */
function meshOf(shape: Shape, patch: number, material: THREE.Material): THREE.Mesh {
  const { vertices, indices } = shape.triangles(patch);
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(vertices, 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));
  geometry.computeVertexNormals();
  const normals = geometry.attributes.normal.array;
  const colors = new Float32Array(vertices.length);
  for (let at = 0; at < vertices.length; at += 12) {
    const [x, y, z] = [at, at + 1, at + 2].map((i) =>
      Math.floor(((vertices[i] + vertices[i + 6]) / CELL - normals[i]) / 2),
    );
    for (let corner = 0; corner < 4; corner++) TINTS[shape.voxel(x, y, z)].toArray(colors, at + 3 * corner);
  }
  geometry.setAttribute('color', new THREE.BufferAttribute(colors, 3));
  return Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, receiveShadow: true });
}

export default {
  title: 'Digging',
  group: 'Shapes',
  order: 2.5,
  about: 'Click or tap the voxels to dig, or to fill. What you cut off falls, and what you bury is lifted.',
  view: { eye: [4, 11, 19], target: [0, 0.9, 0] },
  check: { tap: true, frames: 60 },
  build(demo) {
    const { world } = demo;
    const cells = Uint8Array.from({ length: NX * NY * NZ }, (_, i) =>
      cellAt(i % NX, Math.floor(i / NX) % NY, Math.floor(i / NX / NY)),
    );
    const voxels = Shape.voxels(cells, [NX, NY, NZ], CELL);
    const land = demo.add(voxels, { motion: Motion.Static, position: CORNER, friction: 0.7, hidden: true });
    demo.ground();

    const crate = Shape.box(0.3, 0.3, 0.3);
    for (const [x, y, z, count] of [
      [0.2, 3.25, 0.6, 4],
      [-5, 6.25, -1, 2],
      [5, 6.25, -1, 2],
      [-4, 1.5, 4, 3],
      [4, 1.5, 4, 3],
    ]) {
      for (let i = 0; i < count; i++) demo.add(crate, { position: [x, y + 0.3 + 0.6 * i, z], color: COLORS.blue });
    }

    const mode = demo.state({ fills: false });
    demo.button(
      'Dig',
      () => Object.assign(mode, { fills: false }),
      'KeyD',
      () => mode.fills,
    );
    demo.button(
      'Fill',
      () => Object.assign(mode, { fills: true }),
      'KeyF',
      () => !mode.fills,
    );
    demo.readout('Awake', () => `${world.activeCount()}`);
    demo.onTap(({ origin, direction }) => {
      const hit = land.rayCast(...origin.toArray(), ...direction.multiplyScalar(200).toArray());
      if (!hit) return;
      const before = land.shape;
      const at = new THREE.Vector3(hit.x, hit.y, hit.z).sub(CORNER);
      // The lowest layer stays, so something is always left.
      at.y = Math.max(at.y, 1.1);
      const { rest, pieces } = (mode.fills ? before.joined(BRUSH, at) : before.carved(BRUSH, at)).split(before);
      land.setShape(rest);
      for (const piece of pieces) demo.add(piece, { position: CORNER, friction: 0.7, color: TINTS[5].getHex() });
    });

    // Only the patches that differ are drawn anew, whether after an edit or a rewind.
    const material = new THREE.MeshLambertMaterial({ vertexColors: true });
    const drawing = demo.attach(land, new THREE.Group());
    const meshes = new Map<number, THREE.Mesh>();
    let shown: Shape | undefined;
    demo.onFrame(() => {
      if (land.shape === shown) return;
      for (const patch of land.shape.patches(shown)) {
        meshes.get(patch)?.removeFromParent().geometry.dispose();
        const mesh = meshOf(land.shape, patch, material);
        meshes.set(patch, mesh);
        drawing.add(mesh);
      }
      shown = land.shape;
    });
  },
} satisfies Scene;
