// How the arguments of Shape.mesh, decompose and heightField become a cn_MeshDef and a cn_HeightFieldDef.
import {
  checkFactor,
  checkFlag,
  checkInteger,
  checkNumber,
  checkOptions,
  invalid,
  isList,
} from '../arguments/check.js';
import { vectorField } from '../arguments/fields.js';
import { checkLength, countTriples, type Staging } from '../arguments/staging.js';
import { unpack } from '../arguments/vectors.js';
import { PhysicsError } from '../base/error.js';
import type { Vector } from '../base/types.js';
import { writeMaterial } from '../materials/material-fields.js';
import { setF32, setU8, setU32 } from '../module/heap.js';
import { HEIGHT_FIELD_DEF, LIMITS, MATERIAL, MESH_DEF, SURFACE_MATERIALS } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { HeightFieldOptions, MeshOptions } from './shape-options.js';

const { maxSize, maxTriangles, maxMaterials } = LIMITS;

const MESH_KEYS: ReadonlySet<keyof MeshOptions> = new Set(['doubleSided', 'materials', 'materialIndices']);
const HEIGHT_FIELD_KEYS: ReadonlySet<keyof HeightFieldOptions> = new Set(['holes', 'materials', 'materialIndices']);

/** Fills in a cn_SurfaceMaterials for `length` triangles or cells. */
function writeMaterials(
  staging: Staging,
  at: Pointer,
  { materials = [], materialIndices }: MeshOptions | HeightFieldOptions,
  length: number,
  each: string,
): void {
  const { call } = staging;
  if (!Array.isArray(materials) || materials.length > maxMaterials) {
    throw invalid(`${call}: materials`, `an array of at most ${maxMaterials} materials`, materials);
  }
  const count = materials.length;
  if (count === 0) {
    if (materialIndices === undefined) return;
    throw new PhysicsError('INVALID_ARGUMENT', `${call}: materialIndices point into materials, so give those too`);
  }

  const block = staging.structs(MATERIAL.size, count);
  for (let i = 0; i < count; i++) writeMaterial(block + i * MATERIAL.size, materials[i], `${call}: materials[${i}]`);
  setU32(at + SURFACE_MATERIALS.materials, block);
  setU32(at + SURFACE_MATERIALS.count, count);

  if (count === 1 && materialIndices === undefined) return;
  const indices = checkLength(`${call}: materialIndices`, materialIndices, length, each);
  setU32(at + SURFACE_MATERIALS.indices, staging.shortIndices('materialIndices', indices, length, count));
}

export function stageMesh(
  staging: Staging,
  vertices: ArrayLike<number>,
  indices: ArrayLike<number> | null,
  options: MeshOptions,
): Pointer {
  const { call } = staging;
  const vertexCount = countTriples(`${call}: vertices`, vertices, 3, maxTriangles, 'vertices');
  if (indices === null && vertexCount % 3 !== 0) {
    throw invalid(`${call}: vertices`, 'nine numbers for each triangle when there are no indices', vertices);
  }
  const triangleCount =
    indices === null ? vertexCount / 3 : countTriples(`${call}: indices`, indices, 1, maxTriangles, 'triangles');
  checkOptions(call, options, MESH_KEYS);
  const { doubleSided = false } = options;

  const def = staging.structs(MESH_DEF.size);
  setU8(def + MESH_DEF.doubleSided, checkFlag(`${call}: doubleSided`, doubleSided));
  writeMaterials(staging, def + MESH_DEF.materials, options, triangleCount, 'triangle');
  setU32(def + MESH_DEF.vertexCount, vertexCount);
  setU32(def + MESH_DEF.triangleCount, triangleCount);
  setU32(def + MESH_DEF.vertices, staging.coordinates('vertices', vertices, 3 * vertexCount));
  if (indices !== null) {
    setU32(def + MESH_DEF.indices, staging.indices('indices', indices, 3 * triangleCount, vertexCount));
  }
  return def;
}

const writeOffset = vectorField(HEIGHT_FIELD_DEF.offset, maxSize);

function writeScale(at: Pointer, x: unknown, y: unknown, z: unknown): void {
  setF32(at, checkFactor('Shape.heightField: scale.x', x));
  setF32(at + 4, checkNumber('Shape.heightField: scale.y', y, -maxSize, maxSize));
  setF32(at + 8, checkFactor('Shape.heightField: scale.z', z));
}

export function stageHeightField(
  staging: Staging,
  heights: ArrayLike<number>,
  columns: number,
  offset: Vector,
  scale: Vector,
  options: HeightFieldOptions,
): Pointer {
  checkInteger('Shape.heightField: n', columns, 2, maxTriangles / 2 + 1);
  const rows = isList(heights) ? heights.length / columns : 0;
  const cells = (columns - 1) * (rows - 1);
  if (!Number.isInteger(rows) || rows < 2 || 2 * cells > maxTriangles) {
    const expected = `a flat array of two or more rows of n = ${columns}, with at most ${maxTriangles / 2} cells`;
    throw invalid('Shape.heightField: heights', expected, heights);
  }
  checkOptions('Shape.heightField', options, HEIGHT_FIELD_KEYS);
  const { holes } = options;

  const def = staging.structs(HEIGHT_FIELD_DEF.size);
  setU32(def + HEIGHT_FIELD_DEF.columns, columns);
  setU32(def + HEIGHT_FIELD_DEF.rows, rows);
  writeOffset(def, offset, 'Shape.heightField: offset');
  unpack(def + HEIGHT_FIELD_DEF.scale, 'Shape.heightField: scale', scale, 3, writeScale);
  writeMaterials(staging, def + HEIGHT_FIELD_DEF.materials, options, cells, 'cell');
  setU32(def + HEIGHT_FIELD_DEF.heights, staging.coordinates('heights', heights, columns * rows));
  if (holes !== undefined) {
    const list = checkLength('Shape.heightField: holes', holes, cells, 'cell');
    setU32(def + HEIGHT_FIELD_DEF.holes, staging.flags(list, cells));
  }
  return def;
}
