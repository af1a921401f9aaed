// What a collider or a trigger is made of.
import type { Combine, Material } from '../api/index.js';
import { type Affine, each, IDENTITY, product, scaling } from '../scene/affine.js';
import { type Entry, IMPLICIT_SHAPES, RIGID_BODIES } from './entry.js';
import { type Filter, NO_FILTER, readFilter } from './filters.js';
import { readImplicitShape, type ShapeMaker } from './implicit-shapes.js';
import type { Meshes } from './meshes.js';
import { descendants, type SceneNode } from './nodes.js';

/** A mesh in the space of a collider. One that a node draws is there once for each of the node's instances. */
export interface MeshUse {
  readonly mesh: number;
  readonly map: Affine;
  readonly drawnBy?: SceneNode;
}

export type Geometry =
  | { readonly kind: 'implicit'; readonly index: number; readonly make: ShapeMaker; readonly map: Affine }
  /** `scenery` is triangles that the file did not ask for, so it may turn out to have none. */
  | { readonly kind: 'hull' | 'triangles' | 'scenery'; readonly meshes: readonly MeshUse[] };

export interface Collider {
  readonly node: SceneNode;
  readonly geometry: Geometry;
  readonly material: Material;
  readonly filter: Filter;
}

/** What colliders are read from. */
export interface Source {
  readonly file: Entry;
  readonly nodes: readonly SceneNode[];
  readonly meshes: Meshes;
}

const COMBINES: readonly Combine[] = ['average', 'minimum', 'maximum', 'multiply'];

function readMaterial(file: Entry, collider: Entry): Material {
  const key = 'physicsMaterial';
  const entry = collider.has(key)
    ? collider.follow(key, file.extension(RIGID_BODIES), 'physicsMaterials')
    : collider.child(key);
  const combine = (name: string) => (entry.has(name) ? entry.choice(name, COMBINES) : 'weakAverage');
  return {
    friction: entry.number('dynamicFriction', 0) ?? 0.6,
    staticFriction: entry.number('staticFriction', 0) ?? 0.6,
    restitution: Math.min(entry.number('restitution', 0) ?? 0, 1),
    frictionCombine: combine('frictionCombine'),
    restitutionCombine: combine('restitutionCombine'),
    id: (collider.number(key) ?? -1) + 1,
  };
}

function drawnMesh({ meshes }: Source, node: SceneNode, map: Affine): MeshUse {
  meshes.wantInstances(node);
  return { mesh: meshes.want(node.entry), map, drawnBy: node };
}

function readGeometry(source: Source, node: SceneNode, geometry: Entry): Geometry {
  const { file, nodes, meshes } = source;
  const key = geometry.oneOf('shape', 'node', 'mesh');
  const kind = geometry.flag('convexHull') ? 'hull' : 'triangles';
  if (key === 'mesh') return { kind, meshes: [{ mesh: meshes.want(geometry), map: IDENTITY }] };
  if (key === 'shape') {
    const make = readImplicitShape(geometry.follow(key, file.extension(IMPLICIT_SHAPES), 'shapes'));
    // Its node's scale counts by absolute value.
    const map = scaling(each((i) => (node.scale[i] < 0 ? -1 : 1)));
    return { kind: 'implicit', index: geometry.count(key), make, map };
  }
  const top = nodes[geometry.index(key, file, 'nodes')] as SceneNode;
  const drawn = descendants([top]).filter(({ entry }) => entry.has('mesh'));
  if (drawn.length === 0) geometry.complain(`names ${top.label}, which has no mesh at or below it`);
  // Within the collider's own branch, meshes stay where they are drawn. Any other node is taken as its child.
  const base = top.mapIn(node) ?? top.local;
  return { kind, meshes: drawn.map((part) => drawnMesh(source, part, product(base, part.mapIn(top) as Affine))) };
}

/** `entry` is the node's collider or its trigger. */
export function readCollider(source: Source, node: SceneNode, entry: Entry): Collider {
  const { file } = source;
  if (!entry.has('geometry')) entry.refuse('geometry', 'an object');
  return {
    node,
    geometry: readGeometry(source, node, entry.child('geometry')),
    material: readMaterial(file, entry),
    filter: entry.has('collisionFilter')
      ? readFilter(entry.follow('collisionFilter', file.extension(RIGID_BODIES), 'collisionFilters'))
      : NO_FILTER,
  };
}

/** The mesh of a node that has no physics. */
export function readScenery(source: Source, node: SceneNode): Collider {
  const geometry = { kind: 'scenery', meshes: [drawnMesh(source, node, IDENTITY)] } as const;
  return { node, geometry, material: {}, filter: NO_FILTER };
}
