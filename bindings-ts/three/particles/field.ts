// How full of liquid space is, at the nodes of a sparse grid whose cells are one spacing wide. A node's number is
// 64 block + 16 z + 4 y + x, for blocks of 4 × 4 × 4 that exist only around particles.
import { withRoom } from './form.js';

/**
 * The fullness at the surface. At 0.5 it would bound the liquid's own volume, and its ripples would leave gaps at walls.
 * This puts it a quarter of a spacing further out.
 * Test: three/particles "reaches the walls".
 */
export const SURFACE = 0.3;

const NODES = 64;

/** For each axis, of the three nodes that a particle reaches: the weight, and the part of the node's number. */
const weights = new Float64Array(9);
const places = new Int32Array(9);
/** The same for their blocks, as a corner of the particle's eight. */
const corners = new Int32Array(9);
/** The coordinates of the first of those eight. */
const home = new Int32Array(3);

export class Field {
  values = new Float32Array(0);
  nodeCount = 0;
  /** The nodes that are under the surface. */
  inside = new Int32Array(0);
  insideCount = 0;
  /** For each particle, the lowest node of the cell that it is in. */
  cells = new Int32Array(0);

  #blockCount = 0;
  /** For each block: its x, y and z, in blocks. */
  #coordinates = new Int32Array(0);
  /** The first nodes of the 2 × 2 × 2 blocks that start with it, or -1 until a particle needs them. */
  #octets = new Int32Array(0);
  /** The first nodes of the blocks before and after it along each axis. */
  #links = new Int32Array(0);
  /** Open addressing, with each block's number plus 1. */
  #table = new Int32Array(256);

  /** Spreads each particle over 27 nodes by a quadratic B-spline, so that a liquid at rest has a fullness of 1. */
  fill(points: Float64Array, count: number): void {
    this.values.fill(0, 0, this.nodeCount);
    this.#table.fill(0);
    this.#blockCount = this.insideCount = 0;
    this.cells = withRoom(this.cells, count);
    // The values add up to the count.
    this.inside = withRoom(this.inside, Math.ceil(count / SURFACE) + 1);
    for (let i = 0; i < count; i++) this.#spread(points, i);
    this.nodeCount = NODES * this.#blockCount;
    this.#link();
  }

  /** The next node along an axis. Every node within one of a node that is not empty exists. */
  after(node: number, axis: number): number {
    const stride = 1 << (2 * axis);
    if ((node & (3 * stride)) !== 3 * stride) return node + stride;
    return (this.#links[6 * (node >> 6) + 2 * axis + 1] as number) + (node & 63) - 3 * stride;
  }

  before(node: number, axis: number): number {
    const stride = 1 << (2 * axis);
    if ((node & (3 * stride)) !== 0) return node - stride;
    return (this.#links[6 * (node >> 6) + 2 * axis] as number) + (node & 63) + 3 * stride;
  }

  coordinate(node: number, axis: number): number {
    return 4 * (this.#coordinates[3 * (node >> 6) + axis] as number) + ((node >> (2 * axis)) & 3);
  }

  /** Writes the values at the corners of the cell whose lowest node is given, x fastest. */
  readCell(cell: number, out: Float32Array): void {
    for (let row = 0; row < 4; row++) {
      let node = row & 1 ? this.after(cell, 1) : cell;
      if (row & 2) node = this.after(node, 2);
      out[2 * row] = this.values[node] as number;
      out[2 * row + 1] = this.values[this.after(node, 0)] as number;
    }
  }

  #spread(points: Float64Array, particle: number): void {
    let cellCorner = 0;
    let cellPlace = 0;
    for (let axis = 0; axis < 3; axis++) {
      const at = points[3 * particle + axis] as number;
      const nearest = Math.floor(at + 0.5) | 0;
      const off = at - nearest;
      weights[3 * axis] = 0.5 * (0.5 - off) * (0.5 - off);
      weights[3 * axis + 1] = 0.75 - off * off;
      weights[3 * axis + 2] = 0.5 * (0.5 + off) * (0.5 + off);
      // With one more on each side there are five nodes, which always lie in two blocks.
      const first = ((nearest - 2) & 3) + 1;
      home[axis] = (nearest - 2) >> 2;
      for (let k = 0; k < 3; k++) {
        places[3 * axis + k] = ((first + k) & 3) << (2 * axis);
        corners[3 * axis + k] = ((first + k) >> 2) << axis;
      }
      const low = 3 * axis + (off < 0 ? 0 : 1);
      cellCorner += corners[low] as number;
      cellPlace += places[low] as number;
    }
    const octet = this.#octetAt(home[0] as number, home[1] as number, home[2] as number);
    const { values, inside } = this;
    const octets = this.#octets;
    this.cells[particle] = (octets[octet + cellCorner] as number) + cellPlace;
    for (let z = 6; z < 9; z++) {
      for (let y = 3; y < 6; y++) {
        const corner = octet + (corners[z] as number) + (corners[y] as number);
        const place = (places[z] as number) + (places[y] as number);
        const weight = (weights[z] as number) * (weights[y] as number);
        for (let x = 0; x < 3; x++) {
          const node = (octets[corner + (corners[x] as number)] as number) + place + (places[x] as number);
          const old = values[node] as number;
          const value = Math.fround(old + weight * (weights[x] as number));
          values[node] = value;
          if (old < SURFACE && value >= SURFACE) inside[this.insideCount++] = node;
        }
      }
    }
  }

  #octetAt(x: number, y: number, z: number): number {
    const octet = 8 * this.#blockAt(x, y, z);
    if ((this.#octets[octet] as number) >= 0) return octet;
    for (let k = 0; k < 8; k++) {
      const block = this.#blockAt(x + (k & 1), y + ((k >> 1) & 1), z + (k >> 2));
      this.#octets[octet + k] = NODES * block;
    }
    return octet;
  }

  /** Where a block is in the table, or would be put. */
  #slotOf(x: number, y: number, z: number): number {
    const table = this.#table;
    const coordinates = this.#coordinates;
    const mask = table.length - 1;
    let slot = ((Math.imul(x, 0x9e3779b1) + Math.imul(y, 0x85ebca6b) + Math.imul(z, 0xc2b2ae35)) >>> 8) & mask;
    for (; table[slot] !== 0; slot = (slot + 1) & mask) {
      const at = 3 * (table[slot] as number) - 3;
      if (coordinates[at] === x && coordinates[at + 1] === y && coordinates[at + 2] === z) break;
    }
    return slot;
  }

  /** Makes the block if there is none. */
  #blockAt(x: number, y: number, z: number): number {
    const slot = this.#slotOf(x, y, z);
    if (this.#table[slot] !== 0) return (this.#table[slot] as number) - 1;
    const block = this.#blockCount++;
    this.values = withRoom(this.values, NODES * this.#blockCount);
    this.#octets = withRoom(this.#octets, 8 * this.#blockCount);
    this.#coordinates = withRoom(this.#coordinates, 3 * this.#blockCount);
    this.#octets[8 * block] = -1;
    this.#coordinates[3 * block] = x;
    this.#coordinates[3 * block + 1] = y;
    this.#coordinates[3 * block + 2] = z;
    this.#table[slot] = block + 1;
    if (2 * this.#blockCount > this.#table.length) {
      this.#table = new Int32Array(2 * this.#table.length);
      for (let each = 0; each <= block; each++) this.#table[this.#slotBeside(each, -1)] = each + 1;
    }
    return block;
  }

  /** The slot of the block after this one along an axis, or with -1 its own. */
  #slotBeside(block: number, axis: number): number {
    const coordinates = this.#coordinates;
    return this.#slotOf(
      (coordinates[3 * block] as number) + (axis === 0 ? 1 : 0),
      (coordinates[3 * block + 1] as number) + (axis === 1 ? 1 : 0),
      (coordinates[3 * block + 2] as number) + (axis === 2 ? 1 : 0),
    );
  }

  #link(): void {
    this.#links = withRoom(this.#links, 6 * this.#blockCount);
    for (let block = 0; block < this.#blockCount; block++) {
      for (let axis = 0; axis < 3; axis++) {
        const next = (this.#table[this.#slotBeside(block, axis)] as number) - 1;
        if (next < 0) continue;
        this.#links[6 * block + 2 * axis + 1] = NODES * next;
        this.#links[6 * next + 2 * axis] = NODES * block;
      }
    }
  }
}
