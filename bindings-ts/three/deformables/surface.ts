import { BufferAttribute, BufferGeometry, type Matrix4, type Mesh } from 'three';
import type { Cloth, SoftBody } from '../../api/index.js';
import { Fault } from '../../scene/faults.js';
import { cornersOf, indicesOf, spansOf } from '../drawing.js';
import { addMovingAttribute, type Form, mapPoints } from './form.js';
import { smoothingOf } from './seams.js';

/** The triangles of a mesh that a deformable was made from, and where each starts in the mesh's index. */
interface Drawn {
  readonly indices: Uint32Array;
  readonly corners: readonly number[];
}

/** Other meshes may share the original. Morphs are in the shape already, and three.js can do without tangents. */
function copyOf(original: BufferGeometry): BufferGeometry {
  const geometry = new BufferGeometry().copy(original).deleteAttribute('tangent');
  geometry.morphAttributes = {};
  const { index } = original;
  const length = (index ?? original.getAttribute('position')).count;
  const indices = Uint32Array.from({ length }, (_, i) => index?.getX(i) ?? i);
  return geometry.setIndex(new BufferAttribute(indices, 1));
}

/** A mirrored mesh gave the engine its triangles the other way round. */
function isSameTriangle(first: Uint32Array, i: number, second: Uint32Array, j: number): boolean {
  const turn = first[i + 1] === second[j + 1] ? 0 : 1;
  return first[i] === second[j] && first[i + 1] === second[j + 1 + turn] && first[i + 2] === second[j + 2 - turn];
}

/** The triangles of a cloth or a soft body. */
export class Surface implements Form {
  readonly geometry: BufferGeometry;
  readonly #cloth: Cloth | null;
  readonly #solid: SoftBody | null;
  readonly #points: Float64Array;
  readonly #positions: Float32Array;
  readonly #normals: Float32Array;
  readonly #smoothing: Uint32Array;
  /** Null if the mesh had none, and takes them from the engine. */
  readonly #drawn: Drawn | null;
  /** Those that are not torn. */
  #triangles: Uint32Array;
  #tears = 0;

  constructor(mesh: Mesh, deformable: Cloth | SoftBody) {
    this.#cloth = 'tears' in deformable ? deformable : null;
    this.#solid = 'tears' in deformable ? null : deformable;
    const count = this.#solid?.vertexCount ?? deformable.count;
    const given = mesh.geometry.getAttribute('position')?.count;
    if (given !== undefined && given !== count)
      throw new Fault(`it has ${given} vertices, and the ${deformable.kind} has ${count}`);
    this.#points = new Float64Array(3 * count);
    this.#triangles = deformable.indices();
    const spans = spansOf(mesh);
    this.#drawn = given ? { indices: indicesOf(mesh.geometry, spans), corners: cornersOf(mesh.geometry, spans) } : null;
    this.geometry = given ? copyOf(mesh.geometry) : new BufferGeometry();
    this.#positions = addMovingAttribute(this.geometry, 'position', count);
    this.#normals = addMovingAttribute(this.geometry, 'normal', count);
    if (!given) this.#positions.set(this.read(1).map((value, i, all) => value - (all[i % 3] as number)));
    this.#smoothing = smoothingOf(given ? mesh.geometry : this.geometry.clone().deleteAttribute('normal'));
    if (!this.#writeIndex()) throw new Fault(`its triangles are not those that the ${deformable.kind} was made from`);
  }

  read(alpha: number): Float64Array {
    if (this.#cloth) return this.#cloth.readPositions(this.#points, alpha);
    return (this.#solid as SoftBody).readVertices(this.#points, alpha);
  }

  renewIndex(afresh: boolean): void {
    const cloth = this.#cloth;
    if (!cloth || (cloth.tears === this.#tears && !(afresh && this.#tears > 0))) return;
    this.#triangles = cloth.indices();
    this.#writeIndex();
  }

  draw(points: Float64Array, _frame: Matrix4, inverse: Matrix4): void {
    mapPoints(inverse, points, this.#positions);
    this.#sumNormals();
    const normals = this.#normals;
    // A vertex comes no earlier than the one whose sum it shares, which is of unit length by then.
    for (let i = 0; i < normals.length; i += 3) {
      const from = 3 * (this.#smoothing[i / 3] as number);
      const x = normals[from] as number;
      const y = normals[from + 1] as number;
      const z = normals[from + 2] as number;
      const length = Math.sqrt(x * x + y * y + z * z);
      // A shader makes NaN of a normal of no length.
      normals[i] = length > 0 ? x / length : 0;
      normals[i + 1] = length > 0 ? y / length : 1;
      normals[i + 2] = length > 0 ? z / length : 0;
    }
  }

  /** Each triangle counts by its area, as in `computeVertexNormals`. */
  #sumNormals(): void {
    const positions = this.#positions;
    const normals = this.#normals.fill(0);
    const triangles = this.#triangles;
    for (let i = 0; i < triangles.length; i += 3) {
      const a = 3 * (triangles[i] as number);
      const b = 3 * (triangles[i + 1] as number);
      const c = 3 * (triangles[i + 2] as number);
      const ux = (positions[b] as number) - (positions[a] as number);
      const uy = (positions[b + 1] as number) - (positions[a + 1] as number);
      const uz = (positions[b + 2] as number) - (positions[a + 2] as number);
      const vx = (positions[c] as number) - (positions[a] as number);
      const vy = (positions[c + 1] as number) - (positions[a + 1] as number);
      const vz = (positions[c + 2] as number) - (positions[a + 2] as number);
      for (let k = i; k < i + 3; k++) {
        const to = 3 * (this.#smoothing[triangles[k] as number] as number);
        normals[to] = (normals[to] as number) + uy * vz - uz * vy;
        normals[to + 1] = (normals[to + 1] as number) + uz * vx - ux * vz;
        normals[to + 2] = (normals[to + 2] as number) + ux * vy - uy * vx;
      }
    }
  }

  /** A torn triangle shrinks to a point, so that groups and `faceIndex` keep their meaning. False if any is strange. */
  #writeIndex(): boolean {
    this.#tears = this.#cloth?.tears ?? 0;
    if (!this.#drawn) return this.#replaceIndex();
    const { indices, corners } = this.#drawn;
    const index = this.geometry.index as BufferAttribute;
    const whole = this.#triangles;
    let next = 0;
    for (let i = 0; i < indices.length; i += 3) {
      const kept = isSameTriangle(indices, i, whole, next);
      for (let k = 0; k < 3; k++) index.setX((corners[i / 3] as number) + k, indices[kept ? i + k : i] as number);
      for (let k = 0; k < 3 && kept; k++) whole[next++] = indices[i + k] as number;
    }
    index.needsUpdate = true;
    return next === whole.length;
  }

  /** A buffer on the GPU cannot grow, and is freed only with its geometry. */
  #replaceIndex(): true {
    const { geometry } = this;
    const whole = this.#triangles;
    if (!geometry.index || geometry.index.count < whole.length) {
      geometry.dispose();
      geometry.setIndex(new BufferAttribute(new Uint32Array(whole.length), 1));
    }
    const index = geometry.index as BufferAttribute;
    index.array.fill(0);
    index.set(whole).needsUpdate = true;
    return true;
  }
}
