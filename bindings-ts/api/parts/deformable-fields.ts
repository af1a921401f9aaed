// How the options of ropes, cloth and soft bodies become their defs.
import { checkInteger, checkOptions, invalid } from '../arguments/check.js';
import {
  clothDefFields,
  clothOptionsFields,
  ropeOptionsFields,
  softBodyOptionsFields,
} from '../arguments/fields.generated.js';
import { positionField, type Table, tableOf, writeOptions } from '../arguments/fields.js';
import { countTriples, Staging } from '../arguments/staging.js';
import { writePosition } from '../arguments/vectors.js';
import { PhysicsError } from '../base/error.js';
import { writeBodyDef } from '../bodies/body-fields.js';
import { setU32, wasm, words } from '../module/heap.js';
import { BODY_DEF, CLOTH_DEF, LIMITS, PART_KIND, ROPE_DEF, SOFT_BODY_DEF } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { shapeHandle } from '../shapes/shape.js';
import type { WorldHandle } from '../world/world-handle.js';
import type { Deformable } from './deformable.js';
import type {
  ClothChanges,
  ClothOptions,
  DeformableOptions,
  RopeChanges,
  RopeOptions,
  SoftBodyChanges,
  SoftBodyOptions,
} from './deformable-options.js';
import { partFields } from './part-fields.js';

const { maxDrawnVertices, maxRopeSegments } = LIMITS;

const ignore = (): void => undefined;
const SHARED = { ...partFields(), friction: ignore, layer: ignore, events: ignore, velocity: ignore };

const { cell: _, ...softBodyChanges } = softBodyOptionsFields(0);

export const ROPE_CHANGES: Table = tableOf<RopeChanges>()(ropeOptionsFields(0));
export const CLOTH_CHANGES: Table = tableOf<ClothChanges>()(clothOptionsFields(0));
export const SOFT_BODY_CHANGES: Table = tableOf<SoftBodyChanges>()(softBodyChanges);

const ROPE = tableOf<RopeOptions>()({
  ...ropeOptionsFields(ROPE_DEF.options),
  ...SHARED,
  segments: (def, value, name) =>
    setU32(def + ROPE_DEF.segments, value === null ? 0 : checkInteger(name, value, 1, maxRopeSegments)),
  from: ignore,
  to: ignore,
  points: ignore,
});

// Both defs start alike.
const { position, rotation } = clothDefFields(0);
const MESH = { ...SHARED, position, rotation, vertices: ignore, indices: ignore };

const CLOTH = tableOf<ClothOptions>()({ ...clothOptionsFields(CLOTH_DEF.options), ...MESH });
const SOFT_BODY = tableOf<SoftBodyOptions>()({
  ...softBodyOptionsFields(SOFT_BODY_DEF.options),
  ...MESH,
  shape: ignore,
});

type Kind = 'rope' | 'cloth' | 'softBody';

/** Room for a def of `size` bytes in all, with its options written. */
function stageDef(staging: Staging, owner: WorldHandle, size: number, fields: Table, options: unknown): Pointer {
  const def = staging.structs(size);
  wasm.cn_part_defaults(owner.pointer(), PART_KIND[staging.call as Kind], def);
  writeOptions(staging.call, def, fields, options);
  return def;
}

/** The body's options are checked first, so that a refusal leaves nothing behind. */
function create(
  staging: Staging,
  owner: WorldHandle,
  def: Pointer,
  size: number,
  options: DeformableOptions,
): Deformable {
  const { friction, layer, events, velocity } = options;
  const ofBody = { friction, layer, events, velocity };
  writeBodyDef(staging.call, staging.structs(BODY_DEF.size), ofBody);
  const deformable = owner.parts.create(staging.call as Kind, def, size, options) as Deformable;
  if (Object.values(ofBody).some((value) => value !== undefined)) deformable.body.set(ofBody);
  return deformable;
}

/** As `checkOptions`, but it leaves the type of the options as it is. */
export const checkKeys: (call: string, options: unknown, known: Table) => void = checkOptions;

function either(call: string, choice: string): PhysicsError {
  return new PhysicsError('INVALID_ARGUMENT', `${call}: give ${choice}, and not both`);
}

/** Writes flat x, y, z as cn_Position. */
export function writePositions(at: Pointer, name: string, list: ArrayLike<number>, count: number): void {
  for (let i = 0; i < count; i++) writePosition(at + 24 * i, name, list[3 * i], list[3 * i + 1], list[3 * i + 2]);
}

/** @internal */
export function makeRope(owner: WorldHandle, options: RopeOptions): Deformable {
  checkKeys('rope', options, ROPE);
  const { from, to, points } = options;
  if ((points === undefined) === (from === undefined && to === undefined))
    throw either('rope', 'from and to, or points');
  const count = points === undefined ? 2 : countTriples('rope: points', points, 2, maxDrawnVertices, 'points');
  const size = ROPE_DEF.size + 24 * count;
  return Staging.during('rope', (staging) => {
    const def = stageDef(staging, owner, size, ROPE, options);
    setU32(def + ROPE_DEF.pointCount, count);
    if (points !== undefined) writePositions(def + ROPE_DEF.size, 'rope: each of points ', points, count);
    else {
      positionField(ROPE_DEF.size)(def, from, 'from');
      positionField(ROPE_DEF.size + 24)(def, to, 'to');
    }
    return create(staging, owner, def, size, options);
  });
}

interface Mesh {
  readonly vertices?: ArrayLike<number> | undefined;
  readonly indices?: ArrayLike<number> | null | undefined;
}

function makeFromMesh(
  owner: WorldHandle,
  kind: Kind,
  head: number,
  fields: Table,
  mesh: Mesh,
  options: DeformableOptions,
): Deformable {
  const vertexCount = countTriples(`${kind}: vertices`, mesh.vertices, 3, maxDrawnVertices, 'vertices');
  if (mesh.indices == null && vertexCount % 3 !== 0)
    throw invalid(`${kind}: vertices`, 'nine numbers for each triangle when there are no indices', mesh.vertices);
  const indices = mesh.indices ?? Uint32Array.from({ length: vertexCount }, (_, i) => i);
  const triangleCount = countTriples(`${kind}: indices`, indices, 1, maxDrawnVertices, 'triangles');
  const size = head + 12 * (vertexCount + triangleCount);
  return Staging.during(kind, (staging) => {
    const def = stageDef(staging, owner, size, fields, options);
    setU32(def + CLOTH_DEF.vertexCount, vertexCount);
    setU32(def + CLOTH_DEF.triangleCount, triangleCount);
    const append = (at: Pointer, from: Pointer, triples: number): void => {
      words(Math.max(at, from) + 12 * triples).copyWithin(at / 4, from / 4, from / 4 + 3 * triples);
    };
    append(
      def + head,
      staging.coordinates('vertices', mesh.vertices as ArrayLike<number>, 3 * vertexCount),
      vertexCount,
    );
    append(
      def + head + 12 * vertexCount,
      staging.indices('indices', indices, 3 * triangleCount, vertexCount),
      triangleCount,
    );
    return create(staging, owner, def, size, options);
  });
}

/** @internal */
export function makeCloth(owner: WorldHandle, options: ClothOptions): Deformable {
  checkKeys('cloth', options, CLOTH);
  return makeFromMesh(owner, 'cloth', CLOTH_DEF.size, CLOTH, options, options);
}

/** @internal */
export function makeSoftBody(owner: WorldHandle, options: SoftBodyOptions): Deformable {
  checkKeys('softBody', options, SOFT_BODY);
  const { shape, vertices, indices } = options;
  if ((shape === undefined) === (vertices === undefined && indices === undefined))
    throw either('softBody', 'a shape, or vertices');
  if (shape !== undefined) shapeHandle('softBody: shape', shape);
  if (shape?.kind === 'plane') throw invalid('softBody: shape', 'a shape that has a volume', shape);
  return makeFromMesh(owner, 'softBody', SOFT_BODY_DEF.size, SOFT_BODY, shape?.triangles() ?? options, options);
}
