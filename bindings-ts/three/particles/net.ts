// The surface of a liquid, by Gibson's surface nets: a vertex in each cell that the surface passes through, and a quad
// across each edge of the grid that it cuts. Particles that are too thinly spread to raise a surface become drops.
import { Field, SURFACE } from './field.js';
import { withRoom } from './form.js';

/** In spacings. */
const DROP_RADIUS = 0.4;
/**
 * A drop shrinks to nothing as the greatest fullness of its cell goes from one to the other, so it does not pop. A lone
 * particle gives at most 0.75³.
 * Test: three/particles "draws every particle".
 */
const LONE = 0.43;
const MERGED = 0.55;

const GOLDEN = (1 + Math.sqrt(5)) / 2;
/** An icosahedron. */
const DROP_VERTICES = Float64Array.from({ length: 36 }, (_, i) => {
  const vertex = Math.floor(i / 3);
  const corner = [0, vertex & 1 ? -1 : 1, vertex & 2 ? -GOLDEN : GOLDEN];
  return (corner[(i + (vertex >> 2)) % 3] as number) / Math.hypot(1, GOLDEN);
});
// biome-ignore format: five triangles to a line
const DROP_INDICES = Uint8Array.of(
  0, 1, 8, 0, 10, 1, 0, 4, 5, 0, 8, 4, 0, 5, 10,
  1, 7, 6, 1, 6, 8, 1, 10, 7, 2, 9, 3, 2, 3, 11,
  2, 5, 4, 2, 4, 9, 2, 11, 5, 3, 6, 7, 3, 9, 6,
  3, 7, 11, 4, 8, 9, 5, 11, 10, 6, 9, 8, 7, 10, 11,
);

const cell = new Float32Array(8);
const crossing = new Float64Array(3);

/** Closed triangles around particles. Its arrays are replaced when they grow. */
export class Net {
  positions = new Float32Array(0);
  normals = new Float32Array(0);
  indices = new Uint32Array(0);
  vertexCount = 0;
  indexCount = 0;

  readonly #spacing: number;
  readonly #field = new Field();
  /** For each cell, by its lowest node: its vertex's number plus 1, or 0. */
  #vertices = new Int32Array(0);
  /** For each vertex: how many crossings its position is the sum of. */
  #shares = new Int32Array(0);
  #sums = new Float32Array(0);

  constructor(spacing: number) {
    this.#spacing = spacing;
  }

  /** `points` are in spacings. */
  build(points: Float64Array, count: number): void {
    const field = this.#field;
    field.fill(points, count);
    this.#vertices = withRoom(this.#vertices, field.nodeCount).fill(0, 0, field.nodeCount);
    this.vertexCount = this.indexCount = 0;
    const { values, inside } = field;
    for (let i = 0; i < field.insideCount; i++) {
      const node = inside[i] as number;
      for (let axis = 0; axis < 3; axis++) {
        const before = field.before(node, axis);
        const after = field.after(node, axis);
        if ((values[before] as number) < SURFACE) this.#addQuad(before, node, axis);
        if ((values[after] as number) < SURFACE) this.#addQuad(node, after, axis);
      }
    }
    this.#placeVertices();
    this.#normalize(this.normals);
    this.#smooth();
    this.#smooth();
    for (let i = 0; i < count; i++) {
      if ((values[field.cells[i] as number] as number) < MERGED) this.#addDrop(points, i);
    }
  }

  #reserve(vertices: number, indices: number): void {
    if (this.indices.length < this.indexCount + indices)
      this.indices = withRoom(this.indices, this.indexCount + indices);
    const count = this.vertexCount + vertices;
    if (this.#shares.length >= count) return;
    this.#shares = withRoom(this.#shares, count);
    this.#sums = withRoom(this.#sums, 3 * count);
    this.positions = withRoom(this.positions, 3 * count);
    this.normals = withRoom(this.normals, 3 * count);
  }

  /** Joins the four cells around the edge from `low` to `high`. */
  #addQuad(low: number, high: number, axis: number): void {
    this.#reserve(4, 6);
    const field = this.#field;
    const from = field.values[low] as number;
    const share = (SURFACE - from) / ((field.values[high] as number) - from);
    for (let k = 0; k < 3; k++) crossing[k] = field.coordinate(low, k) + (k === axis ? share : 0);
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    const beside = field.before(low, u);
    const a = this.#addCrossing(low);
    const b = this.#addCrossing(beside);
    const c = this.#addCrossing(field.before(beside, v));
    const d = this.#addCrossing(field.before(low, v));
    const { indices, indexCount: at } = this;
    indices[at] = indices[at + 3] = a;
    indices[at + 1] = from < SURFACE ? d : b;
    indices[at + 2] = indices[at + 4] = c;
    indices[at + 5] = from < SURFACE ? b : d;
    this.indexCount += 6;
  }

  /** Gives the cell's vertex. */
  #addCrossing(node: number): number {
    const known = this.#vertices[node] as number;
    const vertex = known > 0 ? known - 1 : this.#addVertex(node);
    const { positions } = this;
    for (let k = 0; k < 3; k++) (positions[3 * vertex + k] as number) += crossing[k] as number;
    (this.#shares[vertex] as number)++;
    return vertex;
  }

  /** Its normal is down the field's gradient, at the middle of the cell. */
  #addVertex(node: number): number {
    const vertex = this.vertexCount++;
    this.#vertices[node] = vertex + 1;
    this.#shares[vertex] = 0;
    this.#field.readCell(node, cell);
    for (let k = 0; k < 3; k++) {
      let slope = 0;
      for (let corner = 0; corner < 8; corner++) slope += (1 - 2 * ((corner >> k) & 1)) * (cell[corner] as number);
      this.normals[3 * vertex + k] = slope;
      this.positions[3 * vertex + k] = 0;
    }
    return vertex;
  }

  #placeVertices(): void {
    const { positions } = this;
    for (let i = 0; i < this.vertexCount; i++) {
      const scale = this.#spacing / (this.#shares[i] as number);
      for (let k = 3 * i; k < 3 * i + 3; k++) (positions[k] as number) *= scale;
    }
  }

  /** One that has cancelled out points along y. */
  #normalize(vectors: Float32Array): void {
    const { normals } = this;
    for (let i = 0; i < 3 * this.vertexCount; i += 3) {
      const x = vectors[i] as number;
      const y = (vectors[i + 1] as number) + 1e-20;
      const z = vectors[i + 2] as number;
      const scale = 1 / Math.sqrt(x * x + y * y + z * z);
      normals[i] = scale * x;
      normals[i + 1] = scale * y;
      normals[i + 2] = scale * z;
    }
  }

  /** Gives each vertex the mean normal of its quads, which takes out the marks of single particles. */
  #smooth(): void {
    const { indices, normals } = this;
    const sums = this.#sums.fill(0, 0, 3 * this.vertexCount);
    for (let i = 0; i < this.indexCount; i += 6) {
      const a = 3 * (indices[i] as number);
      const b = 3 * (indices[i + 1] as number);
      const c = 3 * (indices[i + 2] as number);
      const d = 3 * (indices[i + 5] as number);
      for (let k = 0; k < 3; k++) {
        const sum =
          (normals[a + k] as number) +
          (normals[b + k] as number) +
          (normals[c + k] as number) +
          (normals[d + k] as number);
        (sums[a + k] as number) += sum;
        (sums[b + k] as number) += sum;
        (sums[c + k] as number) += sum;
        (sums[d + k] as number) += sum;
      }
    }
    this.#normalize(sums);
  }

  #addDrop(points: Float64Array, particle: number): void {
    this.#field.readCell(this.#field.cells[particle] as number, cell);
    let fullest = LONE;
    for (let corner = 0; corner < 8; corner++) fullest = Math.max(fullest, cell[corner] as number);
    if (fullest >= MERGED) return;
    const radius = DROP_RADIUS * Math.sqrt((MERGED - fullest) / (MERGED - LONE));
    this.#reserve(DROP_VERTICES.length / 3, DROP_INDICES.length);
    const { positions, normals, indices, vertexCount, indexCount } = this;
    for (let i = 0; i < DROP_VERTICES.length; i++) {
      const normal = DROP_VERTICES[i] as number;
      normals[3 * vertexCount + i] = normal;
      positions[3 * vertexCount + i] = this.#spacing * ((points[3 * particle + (i % 3)] as number) + radius * normal);
    }
    for (let i = 0; i < DROP_INDICES.length; i++) indices[indexCount + i] = vertexCount + (DROP_INDICES[i] as number);
    this.vertexCount += DROP_VERTICES.length / 3;
    this.indexCount += DROP_INDICES.length;
  }
}
