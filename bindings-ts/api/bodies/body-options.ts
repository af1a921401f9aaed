import type { Motion } from '../base/enums.js';
import type { Axes, Quaternion, Vector } from '../base/types.js';
import type { Material } from '../materials/material.js';

/** What `world.body` and `body.set` take. An option that is `undefined` counts as left out. */
export interface BodyOptions extends Material {
  /** Default `Motion.Dynamic`. */
  motion?: Motion | undefined;
  /** Where the shape's origin is. Default [0, 0, 0]. */
  position?: Vector | undefined;
  /** Default [0, 0, 0, 1]. */
  rotation?: Quaternion | undefined;
  /** Of the centre of mass. A static body has none. */
  velocity?: Vector | undefined;
  /** In radians a second, about world axes. A static body has none. */
  angularVelocity?: Vector | undefined;
  /** The collision layer, from 0 to 31. Default 0. */
  layer?: number | undefined;
  /** The rate at which velocity decays, per second. Default 0.05. */
  linearDamping?: number | undefined;
  /** The rate at which angular velocity decays, per second. Default 0.05. */
  angularDamping?: number | undefined;
  /** Scales gravity for this body; negative makes it rise. Default 1. */
  gravityFactor?: number | undefined;
  /** Caps the speed of a dynamic body. Default 500 metres a second. */
  maxSpeed?: number | undefined;
  /** Caps the angular speed of a dynamic body, in radians a second. Default 1e9, which is no cap. */
  maxAngularSpeed?: number | undefined;
  /** Gives the mass unless `mass` does. Default 1000 kilograms a cubic metre. */
  density?: number | undefined;
  /** By default, or with null, volume times density. */
  mass?: number | null | undefined;
  /** In the body's own frame. By default, or with null, the shape's centroid. */
  centerOfMass?: Vector | null | undefined;
  /** The principal moments; 0 stands for infinity. By default, or with null, they follow from shape and mass. */
  inertia?: Vector | null | undefined;
  /** Turns the axes of `inertia`, which it needs, into the body's own frame. Default [0, 0, 0, 1]. */
  inertiaRotation?: Quaternion | undefined;
  /** The world axes along which a dynamic body cannot move. Default none. */
  lockPosition?: Axes | undefined;
  /** The world axes about which a dynamic body cannot turn. Default none. */
  lockRotation?: Axes | undefined;
  /** A disabled body keeps its state, and neither moves nor collides. Default true. */
  enabled?: boolean | undefined;
  /** Whether it may fall asleep. Default true. */
  sleeping?: boolean | undefined;
  /** It is quiet while its farthest point is slower than this. By default, or with null, the world's. */
  sleepSpeed?: number | null | undefined;
  /** Report when its contacts begin and end, in `world.contacts`. Default false. */
  events?: boolean | undefined;
  /** Also report, at each step, the contacts that go on. Implies `events`. Default false. */
  persistedEvents?: boolean | undefined;
  /**
   * A sensor pushes nothing. It sees the dynamic and kinematic bodies that overlap it, but no other sensor, and reports
   * them if either body has `events`. Default false.
   */
  sensor?: boolean | undefined;
  /**
   * A fast body is always swept against static ones. This adds kinematic and dynamic bodies, and their rotation.
   * Default false.
   */
  continuous?: boolean | undefined;
  /** Accepted for zinc programs, and has no effect: seams are always smooth. */
  smoothEdges?: boolean | undefined;
  /** A direction in its own axes: it is solid only to things on that side. By default, or with null or zero, to all. */
  oneWay?: Vector | null | undefined;
  /** Show its contacts to `world.onPreSolve`. Default false. */
  preSolve?: boolean | undefined;
  /** Your own number, any finite one, kept with the body's state. Default 0. */
  tag?: number | undefined;
  /** Your own value, which the engine never looks at. */
  userData?: unknown;
}
