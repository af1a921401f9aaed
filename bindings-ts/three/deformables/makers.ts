// Makes ropes, cloth and soft bodies from meshes, with the writers that draw them.
import { type Mesh, type Object3D, Vector3 } from 'three';
import type { Cloth, Deformable, Rope, SoftBody, World } from '../../api/index.js';
import { determinant, dot, mapVector, type Vec3 } from '../../scene/affine.js';
import { Fault, isRecord } from '../../scene/faults.js';
import { indicesOf, isSkinned, spansOf, verticesOf } from '../drawing.js';
import { isInstanced, placeOf } from '../objects.js';
import { Cape } from './cape.js';
import { mapPoints } from './form.js';
import { type Line, lineOfTube } from './lines.js';
import type { CapeOptions, MeshClothOptions, MeshRopeOptions, MeshSoftBodyOptions, PointChoice } from './options.js';
import { weldsOf } from './seams.js';
import { Surface } from './surface.js';
import { Tube } from './tube.js';
import { DeformableWriter } from './writer.js';

const SIDES = { usual: 8, least: 3, most: 64 };
/** The share of a cape's height, from its top, that stays on the skin unless it is told. */
const COLLAR = 0.05;

export interface Made<Kind extends Deformable> {
  readonly deformable: Kind;
  readonly writer: DeformableWriter;
}

export function checkOptions(options: unknown, supplied: readonly string[], supplier: string): void {
  if (!isRecord(options)) throw new Fault('options must be an object');
  const given = supplied.find((name) => options[name] !== undefined);
  if (given) throw new Fault(`${given} is not an option, since the ${supplier} gives that`);
}

/** The geometry undoes the mesh's transform, so that must have an inverse. */
function checkMesh(object: Object3D): asserts object is Mesh {
  const { isMesh, geometry } = object as Mesh;
  if (!isMesh || isInstanced(object) || 'isBatchedMesh' in object || 'isInstancedBufferGeometry' in geometry) {
    throw new Fault('it must be a single Mesh');
  }
  if (determinant(placeOf(object).stretch) === 0) throw new Fault('its scale is 0 along an axis');
}

/** The mesh as the engine takes it. A soft body's lattice follows the axes of `rotation`. */
function trianglesOf(mesh: Mesh, options: unknown) {
  checkMesh(mesh);
  checkOptions(options, ['vertices', 'indices', 'shape', 'position', 'rotation'], 'mesh');
  const indices = indicesOf(mesh.geometry, spansOf(mesh));
  if (indices.length === 0) throw new Fault('it draws no triangles');
  const { position, rotation, stretch } = placeOf(mesh);
  const vertices = verticesOf(mesh);
  for (let i = 0; i < vertices.length; i += 3)
    vertices.set(mapVector(stretch, [...vertices.subarray(i, i + 3)] as Vec3), i);
  // Pressure acts behind the side that is drawn as the front.
  if (determinant(stretch) < 0) for (let i = 0; i < indices.length; i += 3) indices.subarray(i + 1, i + 3).reverse();
  return { vertices, indices, position, rotation };
}

/** What `work` refuses leaves no deformable behind. */
function finish<Kind extends Deformable>(deformable: Kind, work: () => DeformableWriter): Made<Kind> {
  try {
    return { deformable, writer: work() };
  } catch (error) {
    deformable.destroy();
    throw error;
  }
}

/** The points that can be chosen, and where each is in the frame of the geometry. */
interface Candidates {
  readonly count: number;
  readonly numbers: readonly number[];
  at(index: number): Vector3;
}

/** A vertex that no triangle uses has no point of its own. */
function drawnVertices({ geometry }: Mesh, indices: Uint32Array): Candidates {
  const position = geometry.getAttribute('position');
  const numbers = [...new Set(indices)].sort((a, b) => a - b);
  return { count: position.count, numbers, at: (i) => new Vector3().fromBufferAttribute(position, i) };
}

function pointsOf(mesh: Mesh, deformable: Deformable): Candidates {
  const { count } = deformable;
  const points = deformable.readPositions(new Float64Array(3 * count));
  mapPoints(mesh.matrixWorld.clone().invert(), points, points);
  return { count, numbers: [...Array(count).keys()], at: (i) => new Vector3().fromArray(points, 3 * i) };
}

function choose(choice: PointChoice, { count, numbers, at }: Candidates): number[] {
  if (typeof choice === 'function') {
    const chosen = numbers.filter((i) => choice(at(i), i));
    if (chosen.length === 0) throw new Fault('pin is true of no point');
    return chosen;
  }
  if (!Array.isArray(choice) && !ArrayBuffer.isView(choice)) throw new Fault('pin must be an array or a function');
  return Array.from(choice as ArrayLike<number>, (i) => {
    if (Number.isInteger(i) && i >= -count && i < count) return (i + count) % count;
    throw new Fault(`each of pin must be an integer from ${-count} to ${count - 1}, not ${String(i)}`);
  });
}

/** Vertices that are welded are one point, which needs only one pin. */
function oneAtEachPlace(vertices: readonly number[], welds: Uint32Array): number[] {
  return [...new Map(vertices.map((i) => [welds[i], i])).values()];
}

function hold(mesh: Mesh, deformable: Deformable, choice: PointChoice | undefined): void {
  const chosen = choice === undefined ? [] : choose(choice, pointsOf(mesh, deformable));
  if (chosen.length > 0) deformable.pin(chosen);
}

export function makeCloth(world: World, mesh: Mesh, options: MeshClothOptions): Made<Cloth> {
  const triangles = trianglesOf(mesh, options);
  const { pin, ...rest } = options;
  const cloth = world.cloth({ ...rest, ...triangles });
  return finish(cloth, () => {
    const chosen = pin === undefined ? [] : choose(pin, drawnVertices(mesh, triangles.indices));
    if (chosen.length > 0) cloth.pin(oneAtEachPlace(chosen, weldsOf(mesh.geometry)));
    return new DeformableWriter(mesh, cloth, new Surface(mesh, cloth));
  });
}

export function makeSoftBody(world: World, mesh: Mesh, options: MeshSoftBodyOptions): Made<SoftBody> {
  const triangles = trianglesOf(mesh, options);
  const { pin, ...rest } = options;
  const solid = world.softBody({ ...rest, ...triangles });
  return finish(solid, () => {
    hold(mesh, solid, pin);
    return new DeformableWriter(mesh, solid, new Surface(mesh, solid));
  });
}

/** Without a `line`, the options or the mesh's tube give one. */
export function makeRope(world: World, mesh: Mesh, options: MeshRopeOptions, line?: Line): Made<Rope> {
  checkMesh(mesh);
  checkOptions(options, [], 'mesh');
  if (isSkinned(mesh)) throw new Fault('a SkinnedMesh cannot be a rope');
  const own = line ?? ((options.points ?? options.from ?? options.to) ? undefined : lineOfTube(mesh));
  const { pin, sides = Math.min(own?.sides ?? SIDES.usual, SIDES.most), radius = own?.radius, ...rest } = options;
  if (!Number.isInteger(sides) || sides < SIDES.least || sides > SIDES.most) {
    throw new Fault(`sides must be an integer from ${SIDES.least} to ${SIDES.most}, not ${String(sides)}`);
  }
  const rope = world.rope({ ...rest, radius, points: own?.points ?? rest.points });
  return finish(rope, () => {
    hold(mesh, rope, pin);
    return new DeformableWriter(mesh, rope, new Tube(rope, sides));
  });
}

function collarOf(world: World, points: readonly Vector3[], vertices: readonly number[]): number[] {
  const gravity = Array.from(world.get().gravity as ArrayLike<number>) as Vec3;
  const down: Vec3 = dot(gravity, gravity) > 0 ? gravity : [0, -1, 0];
  const depths = vertices.map((i) => dot(down, (points[i] as Vector3).toArray()));
  const [top, hem] = [depths.reduce((a, b) => Math.min(a, b)), depths.reduce((a, b) => Math.max(a, b))];
  return vertices.filter((_, i) => (depths[i] as number) <= top + COLLAR * (hem - top));
}

function distancesOf(
  cloth: Cloth,
  vertices: Candidates,
  pin: CapeOptions['pin'],
  distance: CapeOptions['distance'],
): Float64Array {
  const flat = cloth.readPositions(new Float64Array(3 * cloth.count));
  const points = Array.from({ length: cloth.count }, (_, i) => new Vector3().fromArray(flat, 3 * i));
  const firm = pin === undefined ? collarOf(cloth.world, points, vertices.numbers) : choose(pin, vertices);
  const nearest = (point: Vector3) =>
    firm.reduce((least, i) => Math.min(least, point.distanceTo(points[i] as Vector3)), Infinity);
  const distances = new Float64Array(cloth.count).fill(Infinity);
  const pinned = new Set(firm);
  for (const i of vertices.numbers) {
    const own =
      typeof distance === 'function' ? distance(vertices.at(i), i) : (distance ?? nearest(points[i] as Vector3));
    if (typeof own !== 'number' || !(own >= 0))
      throw new Fault(`distance must be a number from 0 up, not ${String(own)}`);
    distances[i] = pinned.has(i) ? 0 : own;
  }
  return distances;
}

export function makeCape(world: World, mesh: Mesh, options: CapeOptions): Made<Cloth> {
  const triangles = trianglesOf(mesh, options);
  if (!isSkinned(mesh)) throw new Fault('it must be a SkinnedMesh that is bound to a skeleton');
  const { pin, distance, ...rest } = options;
  const cloth = world.cloth({ ...rest, ...triangles });
  return finish(cloth, () => {
    const distances = distancesOf(cloth, drawnVertices(mesh, triangles.indices), pin, distance);
    const cape = new Cape(mesh, cloth, distances, weldsOf(mesh.geometry));
    return new DeformableWriter(mesh, cloth, new Surface(mesh, cloth), cape);
  });
}

/** For a deformable that was made elsewhere. */
export function writerOf(world: World, mesh: Object3D, deformable: Deformable): DeformableWriter {
  checkMesh(mesh);
  const rope = deformable instanceof world.engine.Rope;
  const form = rope ? new Tube(deformable, SIDES.usual) : new Surface(mesh, deformable as Cloth | SoftBody);
  return new DeformableWriter(mesh, deformable, form);
}
