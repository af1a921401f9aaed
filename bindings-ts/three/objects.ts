// Reading the scene graph.
import type { InstancedMesh, Mesh, Object3D } from 'three';
import { type Affine, fromElements, isCollapsed, isFiniteMap, product, type Split, split } from '../scene/affine.js';
import { Fault } from '../scene/faults.js';

/** A mesh, or one instance of it, and its transform within the object that it is part of. */
export interface Part {
  readonly mesh: Mesh;
  readonly map: Affine;
}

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

/** Not from `matrixWorld`, which may be out of date. */
function worldMap(object: Object3D): Affine {
  return object.parent ? product(worldMap(object.parent), localMap(object)) : localMap(object);
}

function instanceMaps(mesh: InstancedMesh, map: Affine): Affine[] {
  const { array, count } = mesh.instanceMatrix;
  if (mesh.count > count) throw new Fault(`its count is ${mesh.count}, and it has room for ${count} instances`);
  return Array.from({ length: mesh.count }, (_, i) => product(map, fromElements(array, 16 * i)));
}

export function placeOf(object: Object3D): Split {
  return split(checked(worldMap(object)), object.scale.toArray());
}

export function placesOfInstances(mesh: InstancedMesh): Split[] {
  return instanceMaps(mesh, checked(worldMap(mesh))).map((instance, i) => {
    if (isFiniteMap(instance) && !isCollapsed(instance)) return split(instance);
    throw new Fault(`the matrix of instance ${i} must be finite, with a scale that is not 0`);
  });
}

/** The meshes at and below `object`, but for branches that are `taken` or have a scale of 0. */
export function partsOf(object: Object3D, map: Affine, taken: (object: Object3D) => boolean): Part[] {
  if (!isFiniteMap(map)) throw new Fault(`the transform of ${describe(object)} is not finite`);
  if ('isBatchedMesh' in object) throw new Fault(`${describe(object)} is a BatchedMesh; give it a Shape`);
  const mesh = object as Mesh;
  const maps = isInstanced(object) ? instanceMaps(object, map) : mesh.isMesh ? [map] : [];
  const below = object.children
    .filter((child) => !taken(child))
    .flatMap((child) => partsOf(child, product(map, localMap(child)), taken));
  return [...maps.filter((own) => !isCollapsed(own)).map((own) => ({ mesh, map: own })), ...below];
}
