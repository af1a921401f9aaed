import type { Batch, Body, BodyOptions, World } from 'cairn-physics/threads';
import * as THREE from 'three';
import type { Piece } from './pieces.ts';
import type { Memory } from './time/history.ts';

/** Bodies of one shape, drawn in one call. */
export class Flock {
  readonly mesh: THREE.InstancedMesh;
  readonly #world: World;
  readonly #piece: Piece;
  readonly #capacity: number;
  #bodies: Body[] = [];
  #added = 0;
  #batch: Batch | undefined;

  constructor(world: World, piece: Piece, capacity: number) {
    this.#world = world;
    this.#piece = piece;
    this.#capacity = capacity;
    this.mesh = new THREE.InstancedMesh(piece.geometry, piece.material, capacity);
    this.mesh.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
    this.mesh.instanceColor = new THREE.InstancedBufferAttribute(new Float32Array(3 * capacity), 3);
    this.mesh.count = 0;
    this.mesh.castShadow = true;
    this.mesh.receiveShadow = true;
    // three.js would cull by the bounds of the first frame.
    this.mesh.frustumCulled = false;
  }

  /** When the flock is full, the new body replaces the oldest. */
  add(options: BodyOptions, color: THREE.Color): void {
    const slot = this.#added++ % this.#capacity;
    this.#bodies[slot]?.destroy();
    this.#bodies[slot] = this.#world.body(this.#piece.shape, options);
    this.#batch = undefined;
    this.mesh.count = this.#bodies.length;
    this.mesh.setColorAt(slot, color);
    if (this.mesh.instanceColor) this.mesh.instanceColor.needsUpdate = true;
  }

  /** Restoring a state revives the same `Body` objects, so the list is all that has to be put back. */
  remember(): Memory {
    const [bodies, added] = [[...this.#bodies], this.#added];
    return () => {
      this.#bodies = [...bodies];
      this.#added = added;
      this.#batch = undefined;
      this.mesh.count = bodies.length;
    };
  }

  /** Has the engine write every pose straight into the mesh, blended between the last two steps. */
  sync(alpha: number): void {
    this.#batch ??= this.#world.batch(this.#bodies);
    this.#batch.readMatrices(this.mesh.instanceMatrix.array as Float32Array, alpha);
    this.mesh.instanceMatrix.needsUpdate = true;
  }
}
