import { type Body, Motion, type Shape, type World } from 'cairn-physics/threads';
import * as THREE from 'three';
import { toGeometry } from '../geometry.ts';
import { shade } from '../layout.ts';

/** Any world is scaled to fit a stage of this radius. */
export const RADIUS = 10;

/** A static body this many times larger than all that moves is a backdrop, and need not fit. */
const BACKDROP = 6;
const STONE = new THREE.Color(0xcfc8bd);
const SOLID = new THREE.MeshStandardMaterial({ roughness: 0.75, flatShading: true, side: THREE.DoubleSide });

function boxOf(body: Body): THREE.Box3 {
  const { min, max } = body.bounds();
  return new THREE.Box3(new THREE.Vector3(...min), new THREE.Vector3(...max));
}

const union = (boxes: THREE.Box3[]) => boxes.reduce((all, box) => all.union(box), new THREE.Box3());
const sizeOf = (box: THREE.Box3) => box.getSize(new THREE.Vector3()).length();

/** Draws a world of which nothing is known, from the triangles of its shapes. */
export class Portrait {
  readonly group = new THREE.Group();
  readonly #meshes = new Map<Shape, THREE.InstancedMesh>();
  /** The middle of the bottom of what matters. */
  readonly #origin = new THREE.Vector3();
  /** The ids of roofs, which would hide the rest. */
  readonly #roofs = new Set<number>();

  constructor(world: World) {
    const fixed = world.bodies.filter((body) => body.motion === Motion.Static);
    const action = union(world.bodies.filter((body) => body.motion !== Motion.Static).map(boxOf));
    if (action.isEmpty()) action.setFromCenterAndSize(this.#origin, new THREE.Vector3().setScalar(RADIUS));
    const frame = union([action, ...fixed.map(boxOf).filter((box) => sizeOf(box) < BACKDROP * sizeOf(action))]);
    frame.getCenter(this.#origin).setY(frame.min.y);
    this.group.scale.setScalar((2.1 * RADIUS) / sizeOf(frame));
    for (const body of fixed) {
      const box = boxOf(body);
      if (box.min.y > action.max.y && sizeOf(box) > sizeOf(frame) / 2) this.#roofs.add(body.id);
    }
  }

  sync(world: World): void {
    const byShape = new Map<Shape, Body[]>();
    for (const body of world.bodies) {
      if (!body.enabled || this.#roofs.has(body.id)) continue;
      if (!byShape.get(body.shape)?.push(body)) byShape.set(body.shape, [body]);
    }
    for (const [shape, { instanceMatrix }] of this.#meshes) {
      const count = byShape.get(shape)?.length;
      if (!count || count > instanceMatrix.count) this.#drop(shape);
    }
    for (const [shape, bodies] of byShape) {
      const mesh = this.#meshes.get(shape) ?? this.#add(shape, 2 * bodies.length);
      mesh.count = bodies.length;
      world.batch(bodies).readMatrices(mesh.instanceMatrix.array as Float32Array, 1, this.#origin);
      for (const [i, { id, motion }] of bodies.entries()) {
        mesh.setColorAt(i, motion === Motion.Static ? STONE : shade((0.618 * id) % 1));
      }
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const shape of this.#meshes.keys()) this.#drop(shape);
  }

  #add(shape: Shape, capacity: number): THREE.InstancedMesh {
    const geometry = toGeometry(shape.triangles());
    geometry.computeVertexNormals();
    const mesh = new THREE.InstancedMesh(geometry, SOLID, capacity);
    Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
    this.#meshes.set(shape, mesh);
    this.group.add(mesh);
    return mesh;
  }

  #drop(shape: Shape): void {
    const mesh = this.#meshes.get(shape);
    mesh?.removeFromParent().dispose();
    mesh?.geometry.dispose();
    this.#meshes.delete(shape);
  }
}
