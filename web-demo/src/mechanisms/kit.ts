import { type Body, type BodyOptions, Motion, Shape, World } from 'cairn-physics/threads';
import * as THREE from 'three';
import { toCreasedNormals } from 'three/addons/utils/BufferGeometryUtils.js';
import { toGeometry } from '../geometry.ts';

export const COLORS = {
  blue: 0x2b6a8f,
  teal: 0x2a9d8f,
  cream: 0xf7ecd0,
  yellow: 0xf5c662,
  orange: 0xf09a4a,
  red: 0xe0553a,
  wood: 0xc08f5a,
  stone: 0xb9b1a4,
  iron: 0x39434f,
};

export const FIXED: BodyOptions = { motion: Motion.Static };
export const vector = (x: number, y: number, z: number): THREE.Vector3 => new THREE.Vector3(x, y, z);
export const X = vector(1, 0, 0);
export const Y = vector(0, 1, 0);
export const Z = vector(0, 0, 1);
export const turn = (axis: THREE.Vector3, angle: number): THREE.Quaternion =>
  new THREE.Quaternion().setFromAxisAngle(axis, angle);

/** Lays a cylinder along z. */
export const AXLE = turn(X, Math.PI / 2);

/** A convex piece of a body, and its colour. */
export interface Part {
  shape: Shape;
  color: number;
  position?: THREE.Vector3;
  rotation?: THREE.Quaternion;
}

/** A square bar between two points. */
export function bar(from: THREE.Vector3, to: THREE.Vector3, half: number, color: number): Part {
  const span = to.clone().sub(from);
  return {
    shape: Shape.box(half, span.length() / 2, half),
    color,
    position: from.clone().lerp(to, 0.5),
    rotation: new THREE.Quaternion().setFromUnitVectors(Y, span.normalize()),
  };
}

/** A world, and a mesh for each part of each body that is made through it. */
export class Kit {
  readonly world = new World({ subSteps: 8 });
  readonly group = new THREE.Group();
  readonly #views = new Map<Body, THREE.Group>();
  readonly #geometries = new Map<Shape, THREE.BufferGeometry>();
  readonly #materials = new Map<number, THREE.Material>();
  readonly #pose = new Float32Array(7);

  /** A body of one part stands where the part does. */
  add({ shape, color, position, rotation }: Part, options?: BodyOptions): Body {
    return this.#show(this.world.body(shape, { friction: 0.7, position, rotation, ...options }), [{ shape, color }]);
  }

  /** The parts are local to the body. */
  assemble(parts: Part[], options?: BodyOptions): Body {
    const shape = Shape.compound(parts.map(({ color: _, ...child }) => child));
    return this.#show(this.world.body(shape, { friction: 0.7, ...options }), parts);
  }

  /** Draws a part on a body, without making it solid. */
  decorate(body: Body, { shape, color, position, rotation }: Part): void {
    const geometry = this.#geometries.get(shape) ?? toCreasedNormals(toGeometry(shape.triangles()), 0.6);
    const material = this.#materials.get(color) ?? new THREE.MeshStandardMaterial({ color, roughness: 0.65 });
    this.#geometries.set(shape, geometry);
    this.#materials.set(color, material);
    const mesh = new THREE.Mesh(geometry, material);
    if (position) mesh.position.copy(position);
    if (rotation) mesh.quaternion.copy(rotation);
    mesh.castShadow = true;
    mesh.receiveShadow = true;
    this.#views.get(body)?.add(mesh);
  }

  sync(alpha: number): void {
    for (const [body, view] of this.#views) {
      body.readPose(this.#pose, alpha);
      view.position.fromArray(this.#pose);
      view.quaternion.fromArray(this.#pose, 3);
    }
  }

  destroy(): void {
    this.group.removeFromParent();
    for (const each of [...this.#geometries.values(), ...this.#materials.values()]) each.dispose();
    this.world.destroy();
  }

  #show(body: Body, parts: Part[]): Body {
    const view = new THREE.Group();
    this.#views.set(body, view);
    this.group.add(view);
    for (const part of parts) this.decorate(body, part);
    return body;
  }
}
