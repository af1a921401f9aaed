// What a world offers to the package's other entries alone.
import type { World } from '../api/index.js';
import type { Watchers } from '../api/world/watchers.js';

export type Driver = (dt: number) => void;

const hookOf = (world: World, name: string): unknown =>
  (world as unknown as Record<symbol, unknown>)[Symbol.for(`cairn-physics.${name}`)];

/** The functions that it calls before each step. */
export const driversOf = (world: World) => hookOf(world, 'drivers') as Set<Driver>;

export const watchersOf = (world: World) => hookOf(world, 'watchers') as Watchers;
