// The calls that make voxels, edit a shape and tell what has changed. Makers leave their shape at RETURNED.
import { checkInteger, checkNumber, checkOptions, invalid, isList } from '../arguments/check.js';
import { checkLength, type Staging } from '../arguments/staging.js';
import { floats, getU32, RETURNED, reserve, wasm, withBlock, words } from '../module/heap.js';
import { LIMITS } from '../module/layout.generated.js';
import type { Pointer, Result } from '../module/native.js';
import { succeed } from '../module/result.js';
import { stageChildren } from './child-defs.js';
import type { Triangles } from './shape.js';
import type { ShapeHandle } from './shape-handle.js';
import type { ChildChanges } from './shape-options.js';

const { minSize, maxSize, maxChildren, maxTriangles, maxVoxels, maxVoxelSide } = LIMITS;

export const MAX_INDEX = 2 ** 31 - 1;

const CHILD_CHANGE_KEYS: ReadonlySet<keyof ChildChanges> = new Set(['add', 'remove']);

/** Most edits give no more numbers than this, and so need no block of their own and no second call. */
const FEW = 64;
const FEW_NUMBERS: Pointer = reserve('import', 4 * FEW);

export function makeVoxels(staging: Staging, cells: unknown, size: unknown, cellSize: unknown): Result {
  const { call } = staging;
  const given = checkLength(`${call}: size`, size, 3, 'axis');
  const sides = [0, 1, 2].map((axis) => checkInteger(`${call}: size[${axis}]`, given[axis], 1, maxVoxelSide));
  const count = sides.reduce((product, side) => product * side);
  if (count > maxVoxels) throw invalid(`${call}: size`, `of at most ${maxVoxels} cells in all`, size);
  const side = checkNumber(`${call}: cellSize`, cellSize, 2 * minSize, maxSize / maxVoxelSide);
  const values = staging.bytes('cells', checkLength(`${call}: cells`, cells, count, 'cell'), count);
  return wasm.cn_shape_voxels(values, staging.indices('size', sides, 3, maxVoxelSide + 1), side, RETURNED);
}

export function editHeights(
  staging: Staging,
  field: ShapeHandle,
  i: unknown,
  j: unknown,
  width: unknown,
  heights: ArrayLike<number>,
): Result {
  const { call } = staging;
  const column = checkInteger(`${call}: i`, i, 0, maxTriangles);
  const row = checkInteger(`${call}: j`, j, 0, maxTriangles);
  const columns = checkInteger(`${call}: width`, width, 1, maxTriangles);
  const count = isList(heights) ? heights.length : 0;
  if (count === 0 || count > maxTriangles || count % columns !== 0) {
    throw invalid(`${call}: heights`, `an array of one or more rows of ${columns}`, heights);
  }
  const samples = staging.coordinates('heights', heights, count);
  return wasm.cn_shape_with_heights(field.forReading(), column, row, columns, count / columns, samples, RETURNED);
}

export function editVoxels(staging: Staging, voxels: ShapeHandle, changes: ArrayLike<number>): Result {
  const count = isList(changes) ? changes.length / 4 : -1;
  if (!Number.isInteger(count) || count < 0 || count > maxVoxels) {
    throw invalid(`${staging.call}: changes`, 'a flat array of x, y, z and a value for each cell', changes);
  }
  const list = staging.indices('changes', changes, 4 * count, maxVoxelSide, 4 * count <= FEW ? FEW_NUMBERS : 0);
  return wasm.cn_shape_with_voxels(voxels.forReading(), list, count, RETURNED);
}

export function stageCell(staging: Staging, name: string, cell: unknown): Pointer {
  return staging.indices(name, checkLength(`${staging.call}: ${name}`, cell, 3, 'axis'), 3, maxVoxelSide);
}

function countOf(name: string, list: unknown): number {
  if (isList(list) && list.length <= maxChildren) return list.length;
  throw invalid(name, `an array of at most ${maxChildren}`, list);
}

export function editChildren(staging: Staging, compound: ShapeHandle, changes: ChildChanges): Result {
  const { call } = staging;
  checkOptions(call, changes, CHILD_CHANGE_KEYS);
  const { add = [], remove = [] } = changes as ChildChanges;
  const added = countOf(`${call}: add`, add);
  const removed = countOf(`${call}: remove`, remove);
  const indices = staging.indices('remove', remove, removed, MAX_INDEX);
  const children = stageChildren(staging, add, added, 'add');
  return wasm.cn_shape_with_children(compound.forReading(), children, added, indices, removed, RETURNED);
}

/** The list of a call that fills the room that it is given, and says at RETURNED how much it needs. */
export function listOf(call: string, fill: (list: Pointer, room: number) => Result): number[] {
  const read = (list: Pointer, count: number): number[] =>
    Array.from(words(list + 4 * count).subarray(list / 4, list / 4 + count));
  succeed(call, fill(FEW_NUMBERS, FEW));
  const count = getU32(RETURNED);
  if (count <= FEW) return read(FEW_NUMBERS, count);
  return withBlock(call, 4 * count, (list) => {
    succeed(call, fill(list, count));
    return read(list, count);
  });
}

/** The triangles of one patch, or without one of the whole shape. */
export function trianglesOf(shape: Pointer, patch?: number): Triangles {
  if (patch === undefined) wasm.cn_shape_triangle_counts(shape, RETURNED, RETURNED + 4);
  else wasm.cn_shape_patch_triangles(shape, patch, 0, 0, RETURNED, RETURNED + 4);
  const vertexBytes = 12 * getU32(RETURNED);
  const indexBytes = 12 * getU32(RETURNED + 4);
  return withBlock('triangles', vertexBytes + indexBytes, (vertices) => {
    const indices = vertices + vertexBytes;
    const end = indices + indexBytes;
    if (patch === undefined) wasm.cn_shape_triangles(shape, vertices, indices);
    else wasm.cn_shape_patch_triangles(shape, patch, vertices, indices, RETURNED, RETURNED + 4);
    return {
      vertices: floats(end).slice(vertices / 4, indices / 4),
      indices: words(end).slice(indices / 4, end / 4),
    };
  });
}
