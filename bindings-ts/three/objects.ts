// Reading the scene graph.
import { type InstancedMesh, type LOD, Mesh, type Object3D } from 'three';
import {
  type Affine,
  fromElements,
  isCollapsed,
  isFiniteMap,
  product,
  ROUNDING,
  type Split,
  split,
  within,
} from '../scene/affine.js';
import { Fault } from '../scene/faults.js';
import { spansOf } from './drawing.js';
import { renewWorldMatrix } from './world-matrix.js';

/** A mesh, or one instance of it, and its transform within the frame of its body. */
export interface Part {
  readonly mesh: Mesh;
  /** The mesh whose triangles it has. */
  readonly form: Mesh;
  readonly map: Affine;
}

/** Where a body starts. */
export interface Place extends Split {
  /** An instance with a scale of 0 has the place that it would have with a scale of 1. */
  readonly hidden?: boolean;
}

/** What of an object has bodies already: its own instances or triangles, or the whole branch. */
export type Taken = 'own' | 'branch' | null;

export function isInstanced(object: Object3D): object is InstancedMesh {
  return (object as InstancedMesh).isInstancedMesh === true;
}

export function describe(object: Object3D): string {
  return object.name ? JSON.stringify(object.name) : `${object.type} ${object.id}`;
}

function checked(map: Affine): Affine {
  if (!isFiniteMap(map)) throw new Fault('its transform is not finite');
  if (isCollapsed(map)) throw new Fault('its scale is 0');
  return map;
}

function localMap(object: Object3D): Affine {
  if (object.matrixAutoUpdate) object.updateMatrix();
  return fromElements(object.matrix.elements);
}

function worldMap(object: Object3D): Affine {
  return fromElements(renewWorldMatrix(object).elements);
}

function instanceMaps(mesh: InstancedMesh, map: Affine): Affine[] {
  const { array, count } = mesh.instanceMatrix;
  if (mesh.count > count) throw new Fault(`its count is ${mesh.count}, and it has room for ${count} instances`);
  return Array.from({ length: mesh.count }, (_, i) => product(map, fromElements(array, 16 * i)));
}

export function placeOf(object: Object3D): Split {
  return split(checked(worldMap(object)), object.scale.toArray());
}

export function placesOfInstances(mesh: InstancedMesh): Place[] {
  const map = checked(worldMap(mesh));
  return instanceMaps(mesh, map).map((instance, i) => {
    if (!isFiniteMap(instance)) throw new Fault(`the matrix of instance ${i} must be finite`);
    return isCollapsed(instance) ? { ...split({ ...map, origin: instance.origin }), hidden: true } : split(instance);
  });
}

/** An instance with morphs of its own has the form of a mesh that stands in for it. */
function partOfInstance(mesh: InstancedMesh, instance: number, map: Affine): Part {
  if (!mesh.morphTexture) return { mesh, form: mesh, map };
  const form = new Mesh(mesh.geometry, mesh.material);
  mesh.getMorphAt(instance, form);
  return { mesh, form, map };
}

/** The instanced meshes below one that share its `instanceMatrix`, as outlines do, and so move with its instances. */
export function twinsOf(mesh: InstancedMesh): InstancedMesh[] {
  const below = (object: Object3D): Object3D[] => object.children.flatMap((child) => [child, ...below(child)]);
  return below(mesh)
    .filter(isInstanced)
    .filter((other) => other.instanceMatrix === mesh.instanceMatrix);
}

/** The nearest comes first. */
export function ancestorsOf({ parent }: Object3D): Object3D[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** The descendants that may have colliders, parents first. */
export function descendantsOf(object: Object3D): Object3D[] {
  return childrenOf(object).flatMap((child) => [child, ...descendantsOf(child)]);
}

/** What one instance draws. A twin that is placed otherwise would not stay rigid with it. */
export function partsOfInstance(mesh: InstancedMesh, twins: readonly InstancedMesh[], i: number, map: Affine): Part[] {
  for (const twin of twins) {
    const { elements } = renewWorldMatrix(twin);
    const apart = mesh.matrixWorld.elements.some((value, at) => Math.abs(value - (elements[at] as number)) > ROUNDING);
    if (apart || twin.count !== mesh.count) {
      const subject = `${describe(twin)} shares its instanceMatrix, but not its place and count`;
      throw new Fault(`${subject}; give a Shape as the option shape`);
    }
  }
  return [mesh, ...twins].map((each) => partOfInstance(each, i, map));
}

function ownParts(object: Object3D, map: Affine): Part[] {
  if (isInstanced(object)) return instanceMaps(object, map).map((own, i) => partOfInstance(object, i, own));
  const mesh = object as Mesh;
  // The vertices of wide lines and of text are only a pattern, which a shader repeats and places.
  return mesh.isMesh && !('isInstancedBufferGeometry' in mesh.geometry) ? [{ mesh, form: mesh, map }] : [];
}

/** An LOD draws one level at a time, and the nearest stands for all. */
function childrenOf(object: Object3D): Object3D[] {
  const [nearest, ...levels] = (object as LOD).isLOD ? (object as LOD).levels.map((level) => level.object) : [];
  return object.children.filter((child) => child === nearest || !levels.includes(child));
}

/** The meshes at and below `root`, but for those that are `taken` or have a scale of 0. */
export function partsOf(root: Object3D, { frame, stretch }: Split, taken: (object: Object3D) => Taken): Part[] {
  const visit = (object: Object3D, map: Affine): Part[] => {
    if (!isFiniteMap(map)) throw new Fault(`the transform of ${describe(object)} is not finite`);
    if ('isBatchedMesh' in object) {
      const subject = object === root ? 'it' : describe(object);
      throw new Fault(`${subject} is a BatchedMesh, whose triangles are not read; give a Shape as the option shape`);
    }
    const mapOf = (child: Object3D) =>
      child.matrixWorldAutoUpdate ? product(map, localMap(child)) : within(frame, worldMap(child));
    const below = childrenOf(object).flatMap((child) => (taken(child) === 'branch' ? [] : visit(child, mapOf(child))));
    const own = taken(object) ? [] : ownParts(object, map);
    return [...own.filter((part) => !isCollapsed(part.map)), ...below];
  };
  return visit(root, stretch);
}

/** Whether `add` would find a triangle in it that has no body. Of an `InstancedMesh`, only the instances count. */
export function lacksBodies(object: Object3D, taken: (object: Object3D) => Taken): boolean {
  if (taken(object) || isCollapsed(worldMap(object))) return false;
  if (isInstanced(object)) return object.count > 0 && spansOf(object).length > 0;
  return partsOf(object, placeOf(object), taken).some(({ mesh }) => spansOf(mesh).length > 0);
}
