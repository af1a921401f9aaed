// Opens the assets of a packet. Each is tried in the workshop, so that nothing can be refused once the packet counts.

import type { BodyOptions, CharacterOptions, Engine, Shape, VehicleOptions, World } from '../../../api/index.js';
import { AssetKind } from '../wire/fragments.js';
import { standingOptions, Workshop } from '../workshop.js';

export interface ShapeContent {
  readonly kind: 'shape';
  readonly shape: Shape;
  /** False for a plane, which only a static body may have. */
  readonly movable: boolean;
}

export interface OptionsContent {
  readonly kind: 'options';
  readonly options: BodyOptions;
}

export type PartContent = { readonly enabled: boolean; readonly wheels: number } & (
  | { readonly kind: 'character'; readonly radius: number; readonly height: number; readonly options: CharacterOptions }
  | { readonly kind: 'vehicle'; readonly options: VehicleOptions }
);

export type Content =
  ShapeContent | OptionsContent | PartContent | { readonly kind: 'correction'; readonly bytes: Uint8Array };

function parse(bytes: Uint8Array): Record<string, unknown> {
  return JSON.parse(Array.from(bytes, (code) => String.fromCharCode(code)).join(''));
}

function openShape(world: World, bytes: Uint8Array, since: Shape | undefined): ShapeContent {
  const { Shape, Motion, PhysicsError } = world.engine;
  const shape = Shape.deserialize(bytes, { since });
  try {
    world.body(shape, { motion: Motion.Kinematic, enabled: false });
    return { kind: 'shape', shape, movable: true };
  } catch (error) {
    if (error instanceof PhysicsError && error.code === 'WRONG_SHAPE') return { kind: 'shape', shape, movable: false };
    shape.release();
    throw error;
  }
}

// Options are read back from what was made with them, so they are complete, and suit `set` as well as a maker.

function openPart(world: World, ball: Shape, bytes: Uint8Array): PartContent {
  const { kind, ...given } = parse(bytes);
  if (kind === 'character') {
    const made = world.character(given);
    return { kind, enabled: made.enabled, wheels: 0, radius: made.radius, height: made.height, options: made.get() };
  }
  if (kind !== 'vehicle') throw new Error('a part is neither a character nor a vehicle');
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
