// The triangles of a file's meshes.
import { type Affine, compose, determinant, mapPoint, type Quat, type Vec3 } from '../scene/affine.js';
import { from, type Loader, type PlainAccessor, planAccessor, type Reading, valuesOf } from './accessors.js';
import type { Entry } from './entry.js';
import type { SceneNode } from './nodes.js';

export const DRACO = 'KHR_draco_mesh_compression';
const INSTANCING = 'EXT_mesh_gpu_instancing';

const MODE = { triangles: 4, strip: 5, fan: 6 };

/** A primitive's vertices, and its triangles: none if it is points or lines. */
export interface Patch {
  readonly vertices: Float64Array;
  readonly indices: Uint32Array;
  /** The vertices that it draws. Primitives may share an accessor. */
  readonly used: ReadonlySet<number>;
}

/** A mesh, and its transform into the space of a collider. */
export interface PlacedMesh {
  readonly mesh: number;
  readonly map: Affine;
}

function triangulate(mode: number, corners: Float64Array): Uint32Array {
  if (mode === MODE.triangles) return Uint32Array.from(corners.subarray(0, corners.length - (corners.length % 3)));
  const indices = new Uint32Array(mode > MODE.triangles ? 3 * Math.max(0, corners.length - 2) : 0);
  for (let i = 0; 3 * i < indices.length; i++) {
    const order = mode === MODE.fan ? [i + 1, i + 2, 0] : [i, i + 1 + (i % 2), i + 2 - (i % 2)];
    indices.set(
      order.map((corner) => corners[corner] as number),
      3 * i,
    );
  }
  return indices;
}

function planOptional(file: Entry, user: Entry, key: string, type: PlainAccessor['type']): Reading | undefined {
  return user.has(key) ? planAccessor(file, user.follow(key, file, 'accessors'), type) : undefined;
}

function planPatch(file: Entry, primitive: Entry): (loader: Loader) => Promise<Patch> {
  const mode = primitive.has('mode') ? primitive.choice('mode', [0, 1, 2, 3, 4, 5, 6]) : MODE.triangles;
  const positions = primitive.child('attributes').follow('POSITION', file, 'accessors');
  const readVertices = planAccessor(file, positions, 'VEC3');
  const readCorners = planOptional(file, primitive, 'indices', 'SCALAR');

  const read = async (loader: Loader): Promise<[Float64Array, Float64Array | undefined]> => {
    if (!primitive.child('extensions').has(DRACO)) return Promise.all([readVertices(loader), readCorners?.(loader)]);
    const [vertices, corners] = await from(primitive, () => loader.decode(primitive.json));
    return [valuesOf(positions, vertices), corners && Float64Array.from(corners)];
  };

  return async (loader) => {
    const [vertices, given] = await read(loader);
    const count = vertices.length / 3;
    const corners = given ?? Float64Array.from({ length: count }, (_, i) => i);
    const stray = corners.find((corner) => !(Number.isInteger(corner) && corner >= 0 && corner < count));
    if (stray !== undefined) primitive.complain(`has an index of ${stray}, and ${count} vertices`);
    return { vertices, indices: triangulate(mode, corners), used: new Set(corners) };
  };
}

/** The meshes that colliders use. `want` notes them, `load` reads them, and the rest then give their geometry. */
export class Meshes {
  readonly #file: Entry;
  readonly #jobs: ((loader: Loader) => Promise<unknown>)[] = [];
  readonly #patches = new Map<number, readonly Patch[]>();
  readonly #instances = new Map<SceneNode, readonly Affine[]>();

  constructor(file: Entry) {
    this.#file = file;
  }

  /** Of the mesh that `user` names, which gives its index. */
  want(user: Entry): number {
    const index = user.index('mesh', this.#file, 'meshes');
    if (this.#patches.has(index)) return index;
    this.#patches.set(index, []);
    const readers = user
      .follow('mesh', this.#file, 'meshes')
      .children('primitives')
      .filter((primitive) => primitive.child('attributes').has('POSITION'))
      .map((primitive) => planPatch(this.#file, primitive));
    this.#jobs.push(async (loader) => this.#patches.set(index, await Promise.all(readers.map((read) => read(loader)))));
    return index;
  }

  wantInstances(node: SceneNode): void {
    const attributes = node.entry.extension(INSTANCING).child('attributes');
    const plan = (key: string, type: 'VEC3' | 'VEC4') => planOptional(this.#file, attributes, key, type);
    const readers = [plan('TRANSLATION', 'VEC3'), plan('ROTATION', 'VEC4'), plan('SCALE', 'VEC3')];
    if (!readers.some(Boolean)) return;
    this.#jobs.push(async (loader) => {
      const lists = await Promise.all(readers.map((read) => read?.(loader)));
      const counts = new Set(lists.flatMap((list, k) => (list ? [list.length / (k === 1 ? 4 : 3)] : [])));
      if (counts.size > 1) attributes.complain('differ in count');
      const part = (k: number, i: number, otherwise: number[]) =>
        otherwise.map((value, j) => lists[k]?.[otherwise.length * i + j] ?? value);
      const map = (_: unknown, i: number) =>
        compose(part(0, i, [0, 0, 0]) as Vec3, part(1, i, [0, 0, 0, 1]) as Quat, part(2, i, [1, 1, 1]) as Vec3);
      this.#instances.set(node, Array.from({ length: Math.max(...counts) }, map));
    });
  }

  /** Whichever fails first in time, the error is that of the first in the file. */
  async load(loader: Loader): Promise<void> {
    for (const result of await Promise.allSettled(this.#jobs.map((job) => job(loader)))) {
      if (result.status === 'rejected') throw result.reason;
    }
  }

  /** Undefined for a node that draws its mesh once. */
  instances(node: SceneNode): readonly Affine[] | undefined {
    return this.#instances.get(node);
  }

  /** All in one, without the vertices that nothing draws. */
  merge(placed: readonly PlacedMesh[]): { vertices: number[]; indices: number[] } {
    const merged = { vertices: [] as number[], indices: [] as number[] };
    for (const { mesh, map } of placed) {
      const order = determinant(map) < 0 ? [0, 2, 1] : [0, 1, 2];
      for (const { vertices, indices, used } of this.#patches.get(mesh) ?? []) {
        const places = new Map<number, number>();
        for (const index of used) {
          places.set(index, merged.vertices.length / 3);
          merged.vertices.push(...mapPoint(map, [...vertices.subarray(3 * index, 3 * index + 3)] as Vec3));
        }
        for (let i = 0; i < indices.length; i += 3) {
          for (const corner of order) merged.indices.push(places.get(indices[i + corner] as number) as number);
        }
      }
    }
    return merged;
  }
}
