import { BufferAttribute, BufferGeometry, type Matrix4, Vector3 } from 'three';
import type { Rope } from '../../api/index.js';
import { addMovingAttribute, type Form, mapPoints } from './form.js';

const [along, across, third] = [new Vector3(), new Vector3(), new Vector3()];

/** A unit vector's squared length, below which what is left of it has no direction. */
const VANISHED = 1e-12;

/** `normalize` hands its factor to another method, which boxes it unless that is inlined. */
function makeUnit(vector: Vector3): Vector3 {
  const length = Math.sqrt(vector.x * vector.x + vector.y * vector.y + vector.z * vector.z) + Number.MIN_VALUE;
  vector.x /= length;
  vector.y /= length;
  vector.z /= length;
  return vector;
}

const hasVanished = ({ x, y, z }: Vector3): boolean => x * x + y * y + z * z < VANISHED;

/**
 * A tube around a rope, with the `uv` of a `TubeGeometry`. Each point has a ring of vertices, whose first is repeated for
 * the texture's seam, and then a tip, which closes the tube if it ends there.
 */
export class Tube implements Form {
  readonly geometry = new BufferGeometry();
  readonly #rope: Rope;
  readonly #radius: number;
  readonly #sides: number;
  readonly #points: Float64Array;
  /** In the world. */
  readonly #vertices: Float64Array;
  readonly #positions: Float32Array;
  readonly #normals: Float32Array;
  /** A cosine and a sine for each vertex of a ring. */
  readonly #circle: Float64Array;
  /** The way from each point to its ring's first vertex, which is kept so that the texture does not spin. */
  readonly #seams: Float64Array;
  /** Entry i is 1 if the segment before point i is whole. */
  readonly #joined: Uint8Array;
  #cuts = -1;

  constructor(rope: Rope, sides: number) {
    const { geometry } = this;
    const { count } = rope;
    const stride = sides + 2;
    this.#rope = rope;
    this.#radius = rope.get().radius as number;
    this.#sides = sides;
    this.#points = new Float64Array(3 * count);
    this.#seams = new Float64Array(3 * count);
    this.#joined = new Uint8Array(count + 1);
    this.#vertices = new Float64Array(3 * count * stride);
    this.#positions = addMovingAttribute(geometry, 'position', count * stride);
    this.#normals = addMovingAttribute(geometry, 'normal', count * stride);
    const angle = (2 * Math.PI) / sides;
    this.#circle = Float64Array.from({ length: 2 * sides + 2 }, (_, i) =>
      (i % 2 ? Math.sin : Math.cos)(angle * ((i >> 1) % sides)),
    );
    const uv = new BufferAttribute(new Float32Array(2 * count * stride), 2);
    for (let i = 0; i < uv.count; i++) {
      uv.setXY(i, Math.floor(i / stride) / (count - 1), i % stride > sides ? 0.5 : (i % stride) / sides);
    }
    geometry.setAttribute('uv', uv).setIndex(new BufferAttribute(new Uint32Array(6 * sides * count), 1));
    geometry.addGroup(0, 6 * sides * count, 0);
  }

  read(alpha: number): Float64Array {
    return this.#rope.readPositions(this.#points, alpha);
  }

  renewIndex(afresh: boolean): void {
    const { cuts } = this.#rope;
    if (cuts === this.#cuts && !(afresh && cuts > 0)) return;
    this.#cuts = cuts;
    const joined = this.#joined.fill(0);
    const ends = this.#rope.indices();
    for (let i = 1; i < ends.length; i += 2) joined[ends[i] as number] = 1;
    this.#writeIndex();
  }

  draw(points: Float64Array, frame: Matrix4, inverse: Matrix4): void {
    const joined = this.#joined;
    const mirrored = frame.determinant() < 0;
    for (let i = 0; i + 1 < joined.length; i++) {
      along.fromArray(points, 3 * (i + (joined[i + 1] as number)));
      makeUnit(along.sub(third.fromArray(points, 3 * (i - (joined[i] as number)))));
      if (hasVanished(along)) along.set(1, 0, 0);
      // Each ring is the one before, turned as little as it can be.
      if (!joined[i]) across.fromArray(this.#seams, 3 * i);
      third.crossVectors(along, across);
      if (hasVanished(third)) third.crossVectors(along, across.set(0, 1, 0));
      if (hasVanished(third)) third.crossVectors(along, across.set(1, 0, 0));
      across.crossVectors(makeUnit(third), along);
      // `toArray` boxes numbers once it has been given a plain array.
      this.#seams[3 * i] = across.x;
      this.#seams[3 * i + 1] = across.y;
      this.#seams[3 * i + 2] = across.z;
      // three.js takes the other side of a mirrored mesh for its front.
      if (mirrored) third.negate();
      this.#writeRing(points, i, frame);
    }
    mapPoints(inverse, this.#vertices, this.#positions);
  }

  /** A normal goes from the world to the geometry by the transpose of `frame`. */
  #writeRing(points: Float64Array, point: number, { elements }: Matrix4): void {
    const sides = this.#sides;
    const vertices = this.#vertices;
    const normals = this.#normals;
    const outward = this.#joined[point] ? 1 : -1;
    for (let side = 0, at = 3 * point * (sides + 2); side < sides + 2; side++, at += 3) {
      const cosine = side > sides ? 0 : (this.#circle[2 * side] as number);
      const sine = side > sides ? 0 : (this.#circle[2 * side + 1] as number);
      const tip = side > sides ? outward : 0;
      const x = cosine * across.x + sine * third.x + tip * along.x;
      const y = cosine * across.y + sine * third.y + tip * along.y;
      const z = cosine * across.z + sine * third.z + tip * along.z;
      vertices[at] = (points[3 * point] as number) + this.#radius * x;
      vertices[at + 1] = (points[3 * point + 1] as number) + this.#radius * y;
      vertices[at + 2] = (points[3 * point + 2] as number) + this.#radius * z;
      const u = (elements[0] as number) * x + (elements[1] as number) * y + (elements[2] as number) * z;
      const v = (elements[4] as number) * x + (elements[5] as number) * y + (elements[6] as number) * z;
      const w = (elements[8] as number) * x + (elements[9] as number) * y + (elements[10] as number) * z;
      const length = Math.sqrt(u * u + v * v + w * w) + Number.MIN_VALUE;
      normals[at] = u / length;
      normals[at + 1] = v / length;
      normals[at + 2] = w / length;
    }
  }

  /** The two tips of a cut take the room of its segment, and what is left over has no area. */
  #writeIndex(): void {
    const sides = this.#sides;
    const joined = this.#joined;
    const index = this.geometry.index as BufferAttribute;
    index.array.fill(0);
    let next = 0;
    const add = (a: number, b: number, c: number): void => {
      index.setXYZ(next, a, b, c);
      next += 3;
    };
    for (let point = 0; point + 1 < joined.length; point++) {
      const [ring, ahead] = [point * (sides + 2), sides + 2];
      const tip = ring + sides + 1;
      for (let at = ring; at < ring + sides; at++) {
        if (joined[point + 1]) {
          add(at, at + 1, at + ahead);
          add(at + 1, at + 1 + ahead, at + ahead);
          if (!joined[point]) add(at + 1, at, tip);
        } else if (joined[point]) add(at, at + 1, tip);
      }
    }
    index.needsUpdate = true;
  }
}
