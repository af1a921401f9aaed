import type { Quaternion, Vector } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import type { PartOptions } from './part.js';

/** What can be changed on both a liquid and grains. */
export interface ParticleChanges {
  /** The seconds for which each particle lasts. By default, or with null, for ever. */
  lifetime?: number | null | undefined;
  /** The most particles that it may have, up to 1,048,576. Emitters wait at it, and a greater fill is refused. Default 100,000. */
  maxCount?: number | undefined;
}

/** What `liquid.set` takes. */
export interface LiquidChanges extends ParticleChanges {
  /** In kg/m³. Default 1,000. */
  density?: number | undefined;
  /** In Pa s: 0.001 for water, which is the default, 0.1 for oil and 10 for honey. */
  viscosity?: number | undefined;
  /** In N/m. Water's, which is the default, is 0.072, and shows only in drops of a few millimetres. */
  surfaceTension?: number | undefined;
}

/** What `grains.set` takes. */
export interface GrainsChanges extends ParticleChanges {
  /** Of a heap, with its gaps, in kg/m³. Default 1,600. */
  density?: number | undefined;
  /** The slope of a heap, in radians from 0.35 to 0.7. Default 0.55. */
  angleOfRepose?: number | undefined;
}

/** What both makers take besides. */
export interface ParticleOptions extends PartOptions {
  /** Each particle stands for a cube with this side. Default 0.05. */
  spacing?: number | undefined;
  /** Its collision layer, from 0 to 31. Default 0. */
  layer?: number | undefined;
}

/** What `world.liquid` takes. */
export interface LiquidOptions extends LiquidChanges, ParticleOptions {}

/** What `world.grains` takes. */
export interface GrainsOptions extends GrainsChanges, ParticleOptions {
  /** Against bodies. It is combined with their material's, as a body's is. Default 1.25, which holds a heap on any ordinary floor. */
  friction?: number | undefined;
}

/** What `fill` and `add` take besides. */
export interface NewParticleOptions {
  /** Of the new particles. Default [0, 0, 0]. */
  velocity?: Vector | undefined;
}

/** What `emitter.set` takes. All is in the frame of its body, if it has one. */
export interface EmitterChanges {
  /** The middle of its spout. Default [0, 0, 0]. */
  position?: Vector | undefined;
  /** Of what comes out, which is also the way that it faces. At the default, [0, 0, 0], nothing does. */
  velocity?: Vector | undefined;
  /** Of its spout. At the default, 0, it is one particle wide. */
  radius?: number | undefined;
}

/** What `emitter` takes. */
export interface EmitterOptions extends EmitterChanges, PartOptions {
  /** What it rides on. By default, or with null, the world. */
  body?: Body | null | undefined;
}

/** What `drain.set` takes. All is in the frame of its body, if it has one. */
export interface DrainChanges {
  /** The middle of its box. Default [0, 0, 0]. */
  position?: Vector | undefined;
  /** Of its box. By default, none. */
  rotation?: Quaternion | undefined;
  /** Of its box. */
  halfExtents?: Vector | undefined;
}

/** What `drain` takes. */
export interface DrainOptions extends DrainChanges, PartOptions {
  /** Of its box. */
  halfExtents: Vector;
  /** What it rides on. By default, or with null, the world. */
  body?: Body | null | undefined;
}

/** What `measure` finds. The means are zero if it finds nothing. */
export interface ParticleMeasure {
  /** How many particles have their centres in the region. */
  readonly count: number;
  /** What they stand for. */
  readonly volume: number;
  /** Their sum. */
  readonly mass: number;
  /** Their mean position. */
  readonly center: [number, number, number];
  /** Their mean velocity. */
  readonly velocity: [number, number, number];
  /** A liquid's mean pressure, above the air's. It is 0 for grains. */
  readonly pressure: number;
}
