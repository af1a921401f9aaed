import type { Vector } from '../base/types.js';
import type { Body } from '../bodies/body.js';

/** Which bodies a query finds. It never finds a disabled one. */
export interface QueryOptions {
  /** Bit n is set to find layer n. A child of a compound that has its own layer goes by that. Default: every layer. */
  mask?: number | undefined;
  /** Bodies to pass over. */
  ignore?: readonly Body[] | undefined;
  /** Whether to find sensors too. Default false. */
  sensors?: boolean | undefined;
}

/** A bit mask of the layers to find, or options. */
export type QueryFilter = number | QueryOptions;

/** A place on a body that a query found. It is a copy, which stays valid. */
export interface BodyPoint {
  /** The body. */
  readonly body: Body;
  /** The x of the point, in the world. */
  readonly x: number;
  /** The y of the point. */
  readonly y: number;
  /** The z of the point. */
  readonly z: number;
  /** The x of the unit normal, which points out of the body. */
  readonly nx: number;
  /** The y of the normal. */
  readonly ny: number;
  /** The z of the normal. */
  readonly nz: number;
  /** The index of the child of a compound, or -1. */
  readonly child: number;
  /** The index of the triangle of a mesh, height field or cloth, or of a rope's segment, or -1. */
  readonly triangle: number;
  /** The `id` of the triangle's material, else of the child's, else of the body's. */
  readonly material: number;
}

/**
 * Where a cast meets a body. One that starts inside a solid hits it at fraction 0: a ray's normal then points back along
 * it, and a shape's the shortest way out.
 */
export interface Hit extends BodyPoint {
  /** How far the cast got, from 0 to 1 of its travel. */
  readonly fraction: number;
}

/** The nearest point of a body. A point inside a solid is its own nearest, and has zero for its normal. */
export interface ClosestPoint extends BodyPoint {
  /** From the point that was asked about. */
  readonly distance: number;
}

/** What `world.debugLines` draws. */
export interface DebugOptions {
  /** The outline of each enabled body. Default true. */
  shapes?: boolean | undefined;
  /** The normal of each contact that is awake. Default false. */
  contacts?: boolean | undefined;
  /** The box around each enabled body. Default false. */
  bounds?: boolean | undefined;
  /** The anchors of each enabled constraint. Default false. */
  constraints?: boolean | undefined;
  /** Game parts: fields and their regions, springs, grabs and wheels. Default false. */
  parts?: boolean | undefined;
  /** Taken from each vertex before it is rounded to single precision, which keeps a distant scene steady. */
  origin?: Vector | undefined;
}

/** Line segments, as the `position` and `color` attributes of three.js's `LineSegments` want them. */
export interface DebugLines {
  /** x, y, z of each vertex. Each two vertices are a line. */
  readonly vertices: Float32Array;
  /** Red, green and blue of each vertex, from 0 to 1. */
  readonly colors: Float32Array;
}
