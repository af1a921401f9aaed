// Opens the assets of a packet. Each is tried in the workshop, so that nothing can be refused once the packet counts.

import type {
  BodyOptions,
  CharacterOptions,
  Cloth,
  Engine,
  Rope,
  Shape,
  SoftBody,
  VehicleOptions,
  World,
} from '../../../api/index.js';
import { watchersOf } from '../../watchers.js';
import type { MeshCounts } from '../wire/description.js';
import { AssetKind } from '../wire/fragments.js';
import { standingOptions, Workshop } from '../workshop.js';

export interface ShapeContent {
  readonly kind: 'shape';
  readonly shape: Shape;
  /** False for a plane, which only a static body may have. */
  readonly movable: boolean;
  /** For the rest mesh of a deformable: the kind of that part, and its counts. */
  readonly mesh?: MeshCounts & { readonly kind: string };
}

export interface OptionsContent {
  readonly kind: 'options';
  readonly options: BodyOptions;
}

export type PartContent = { readonly enabled: boolean; readonly wheels: number } & (
  | { readonly kind: 'character'; readonly radius: number; readonly height: number; readonly options: CharacterOptions }
  | { readonly kind: 'vehicle'; readonly options: VehicleOptions }
);

export interface DeformableContent {
  readonly kind: 'deformable';
  readonly partKind: string;
  readonly options: object;
}

export type Content =
  | ShapeContent
  | OptionsContent
  | PartContent
  | DeformableContent
  | { readonly kind: 'correction'; readonly bytes: Uint8Array };

function parse(bytes: Uint8Array): Record<string, unknown> {
  return JSON.parse(Array.from(bytes, (code) => String.fromCharCode(code)).join(''));
}

function openShape(world: World, bytes: Uint8Array, since: Shape | undefined): ShapeContent {
  const { Shape, Motion, PhysicsError } = world.engine;
  const shape = Shape.deserialize(bytes, { since });
  try {
    if (shape.kind === 'deformable') {
      const { deformables } = watchersOf(world);
      const copy = deformables.create(shape);
      return { kind: 'shape', shape, movable: true, mesh: { kind: copy.kind, ...deformables.counts(copy) } };
    }
    world.body(shape, { motion: Motion.Kinematic, enabled: false });
    return { kind: 'shape', shape, movable: true };
  } catch (error) {
    if (error instanceof PhysicsError && error.code === 'WRONG_SHAPE') return { kind: 'shape', shape, movable: false };
    shape.release();
    throw error;
  }
}

const CORNER = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
const CORNER_FACES = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];

/** The smallest of each kind, on which to try options. */
const SPECIMENS = new Map<unknown, (world: World) => Rope | Cloth | SoftBody>([
  ['rope', (world) => world.rope({ from: [0, 0, 0], to: [1, 0, 0], segments: 1 })],
  ['cloth', (world) => world.cloth({ vertices: [0, 0, 0, 1, 0, 0, 0, 0, 1] })],
  ['softBody', (world) => world.softBody({ vertices: CORNER, indices: CORNER_FACES, cell: 1 })],
]);

// Options are read back from what was made with them, so they are complete, and suit `set` as well as a maker.

function openPart(world: World, ball: Shape, bytes: Uint8Array): PartContent | DeformableContent {
  const { kind, ...given } = parse(bytes);
  const specimen = SPECIMENS.get(kind)?.(world);
  if (specimen !== undefined) {
    specimen.set(given);
    const { length, yieldStress, ...options } = specimen.get() as Record<string, unknown>;
    return { kind: 'deformable', partKind: specimen.kind, options };
  }
  if (kind === 'character') {
    const made = world.character(given);
    return { kind, enabled: made.enabled, wheels: 0, radius: made.radius, height: made.height, options: made.get() };
  }
  if (kind !== 'vehicle') throw new Error('a part is of no known kind');
  const made = world.vehicle(world.body(ball), given);
  return { kind, enabled: made.enabled, wheels: made.wheels.length, options: made.get() };
}

/** `base` is the shape that a difference is from. It throws whatever the engine or the parser does. */
export function openAsset(engine: Engine, kind: AssetKind, bytes: Uint8Array, base?: Shape): Content {
  if (kind === AssetKind.Correction) return { kind: 'correction', bytes };
  const workshop = Workshop.of(engine);
  const { ball, defaults } = workshop;
  return workshop.attempt((world) => {
    if (kind === AssetKind.Shape) return openShape(world, bytes, base);
    if (kind === AssetKind.PartOptions) return openPart(world, ball, bytes);
    return { kind: 'options', options: standingOptions(world.body(ball, { ...defaults, ...parse(bytes) }).get()) };
  });
}
