import { BackSide, type BufferGeometry, FrontSide, type Mesh } from 'three';
import type { Engine, Shape } from '../api/index.js';
import { type Affine, IDENTITY } from '../scene/affine.js';
import { primitiveOf } from './primitives.js';

/** What a geometry becomes. */
export interface Recipe {
  /** Whether it may be a primitive, if it is one. */
  readonly primitive: boolean;
  readonly otherwise: 'hull' | 'surface' | 'pieces';
}

/** The shape of a geometry, which lives for as long as it has users. */
export interface SharedShape {
  readonly shape: Shape;
  readonly map: Affine;
  users: number;
}

const identities = new WeakMap<object, number>();
let identityCount = 0;

/** Changes when an attribute is replaced, or is marked with `needsUpdate`. */
function stamp(attribute: ReturnType<BufferGeometry['getAttribute']> | null): string {
  if (!attribute) return '';
  if (!identities.has(attribute)) identities.set(attribute, identityCount++);
  return `${identities.get(attribute)}.${('data' in attribute ? attribute.data : attribute).version}`;
}

/** Through the getters, which undo interleaving and quantisation. */
function verticesOf(geometry: BufferGeometry): Float32Array {
  const position = geometry.getAttribute('position');
  const vertices = new Float32Array(3 * position.count);
  for (let i = 0; i < position.count; i++) {
    vertices[3 * i] = position.getX(i);
    vertices[3 * i + 1] = position.getY(i);
    vertices[3 * i + 2] = position.getZ(i);
  }
  return vertices;
}

/** Those that are drawn. */
function indicesOf(geometry: BufferGeometry): Uint32Array {
  const { index, drawRange } = geometry;
  const count = Math.min(drawRange.count, (index ?? geometry.getAttribute('position')).count - drawRange.start);
  const at = (_: unknown, i: number) => index?.getX(drawRange.start + i) ?? drawRange.start + i;
  return Uint32Array.from({ length: count - (count % 3) }, at);
}

/** A hull must not take in vertices that no triangle uses, as when geometries share a buffer. */
function usedVertices(vertices: Float32Array, indices: Uint32Array): number[] {
  return [...new Set(indices)].flatMap((index) => [...vertices.subarray(3 * index, 3 * index + 3)]);
}

/** One shape for each geometry and recipe, however many meshes have it. */
export class GeometryShapes {
  readonly #engine: Engine;
  readonly #known = new WeakMap<BufferGeometry, Map<string, SharedShape>>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Each call must be matched by a `giveBack`. */
  take({ geometry, material }: Mesh, { primitive, otherwise }: Recipe): SharedShape {
    const position = geometry.getAttribute('position');
    const sides = otherwise === 'surface' ? [material].flat().map(({ side }) => side) : [];
    const doubleSided = sides.some((side) => side !== FrontSide);
    // A box that is drawn from within is a room.
    const recipe = { primitive: primitive && !sides.includes(BackSide), otherwise };

    const { start, count } = geometry.drawRange;
    const key = [recipe.primitive, otherwise, doubleSided, stamp(position), stamp(geometry.index), start, count].join();
    const known = this.#known.get(geometry) ?? new Map<string, SharedShape>();
    for (const [other, { users }] of known) if (users === 0) known.delete(other);
    const shared = known.get(key) ?? { ...this.#make(geometry, recipe, doubleSided), users: 0 };
    this.#known.set(geometry, known.set(key, shared));
    shared.users++;
    return shared;
  }

  giveBack(shared: SharedShape): void {
    if (--shared.users === 0) shared.shape.release();
  }

  #make(geometry: BufferGeometry, recipe: Recipe, doubleSided: boolean): { shape: Shape; map: Affine } {
    const { Shape } = this.#engine;
    const vertices = verticesOf(geometry);
    const whole = geometry.drawRange.start === 0 && geometry.drawRange.count === Number.POSITIVE_INFINITY;
    const primitive = recipe.primitive && whole && primitiveOf(this.#engine, geometry, vertices);
    if (primitive) return primitive;
    const indices = indicesOf(geometry);
    if (recipe.otherwise === 'surface') return { shape: Shape.mesh(vertices, indices, { doubleSided }), map: IDENTITY };
    if (recipe.otherwise === 'pieces') return { shape: Shape.decompose(vertices, indices), map: IDENTITY };
    return { shape: Shape.convexHull(usedVertices(vertices, indices)), map: IDENTITY };
  }
}
