import { Box3, DynamicDrawUsage, type InstancedMesh, Matrix4, Sphere, Vector3 } from 'three';
import type { Batch } from '../api/index.js';
import { IDENTITY, ROUNDING, toElements } from '../scene/affine.js';
import type { Place } from './objects.js';
import { renewWorldMatrix } from './world-matrix.js';

const UNCHANGED = toElements(IDENTITY);

const [unturn, matrix, stretch] = [new Matrix4(), new Matrix4(), new Matrix4()];
const [origin, point] = [new Vector3(), new Vector3()];
const box = new Box3();

function reachOf({ geometry }: InstancedMesh): number {
  geometry.computeBoundingSphere();
  const { center, radius } = geometry.boundingSphere ?? new Sphere();
  return center.length() + radius;
}

/** Puts every instance of a mesh where its body is. */
export class InstanceWriter {
  readonly object: InstancedMesh;
  /** The meshes that share its `instanceMatrix`. */
  readonly #twins: readonly InstancedMesh[];
  readonly #batch: Batch;
  /** A matrix for each instance, or null if none is scaled. */
  readonly #stretches: Float32Array | null;
  /** How far the geometry reaches from an instance's origin, in the world. */
  readonly #reach: number;
  /** The instances that had a scale of 0. */
  readonly #hidden: readonly number[];
  #rigid: Float32Array | undefined;

  constructor(mesh: InstancedMesh, twins: readonly InstancedMesh[], batch: Batch, places: readonly Place[]) {
    this.object = mesh;
    this.#twins = twins;
    this.#batch = batch;
    this.#hidden = places.flatMap(({ hidden }, i) => (hidden ? [i] : []));
    const elements = Float32Array.from(places.flatMap((place) => toElements(place.stretch)));
    const scaled = elements.some((value, i) => Math.abs(value - (UNCHANGED[i % 16] as number)) > ROUNDING);
    this.#stretches = scaled ? elements : null;

    const scale = places.reduce(
      (most, _, i) => Math.max(most, stretch.fromArray(elements, 16 * i).getMaxScaleOnAxis()),
      0,
    );
    this.#reach = scale * Math.max(...[mesh, ...twins].map(reachOf));
    mesh.instanceMatrix.setUsage(DynamicDrawUsage);
  }

  write(alpha: number): void {
    const mesh = this.object;
    const out = mesh.instanceMatrix.array as Float32Array;
    renewWorldMatrix(mesh);
    origin.setFromMatrixPosition(mesh.matrixWorld);
    unturn.copy(mesh.matrixWorld).setPosition(0, 0, 0).invert();
    if (this.#stretches || !unturn.equals(matrix.identity())) this.#writeMapped(out, alpha);
    else this.#batch.readMatrices(out, alpha, origin);
    for (const i of this.#hidden) {
      const body = this.#batch.bodies[i];
      if (body && !body.destroyed && !body.enabled) out.fill(0, 16 * i, 16 * i + 12);
    }
    mesh.instanceMatrix.needsUpdate = true;
    this.#renewBounds(out);
  }

  /** instance = mesh⁻¹ × body × stretch */
  #writeMapped(out: Float32Array, alpha: number): void {
    const { bodies } = this.#batch;
    this.#rigid ??= new Float32Array(16 * bodies.length);
    const rigid = this.#batch.readMatrices(this.#rigid, alpha, origin);
    for (let i = 0; i < bodies.length; i++) {
      if (bodies[i]?.destroyed) continue;
      matrix.fromArray(rigid, 16 * i).premultiply(unturn);
      if (this.#stretches) matrix.multiply(stretch.fromArray(this.#stretches, 16 * i));
      matrix.toArray(out, 16 * i);
    }
  }

  /** three.js works the bounds out once, and would then cull instances that leave them, and miss them with rays. */
  #renewBounds(out: Float32Array): void {
    const mesh = this.object;
    box.makeEmpty();
    for (let i = 0; i < mesh.count; i++) box.expandByPoint(point.fromArray(out, 16 * i + 12));
    mesh.boundingSphere = box.getBoundingSphere(mesh.boundingSphere ?? new Sphere());
    mesh.boundingSphere.radius += this.#reach * unturn.getMaxScaleOnAxis();
    mesh.boundingBox = null;
    for (let i = 0; i < this.#twins.length; i++) {
      const twin = this.#twins[i] as InstancedMesh;
      twin.boundingSphere = (twin.boundingSphere ?? new Sphere()).copy(mesh.boundingSphere);
      twin.boundingBox = null;
    }
  }
}
