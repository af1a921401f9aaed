// All that a file in scenes/ needs from the gallery.
import type { WorldOptions } from 'cairn-physics';
import type { Demo } from './demo.ts';
import type { View } from './draw/stage.ts';

export type { Demo } from './demo.ts';
export { bar, compound, dye, type Part, pattern, toGeometry } from './draw/geometry.ts';
export { clearGlass, SLATE } from './draw/glazing.ts';
export { COLORS, FINISHES, shade } from './draw/palette.ts';
export { drawRopes } from './draw/ropes.ts';
export type { Memory } from './time/history.ts';

/** The headings of the menu, in order. */
export const GROUPS = [
  'Bodies',
  'Shapes',
  'Contacts',
  'Joints',
  'Deformables',
  'Liquids and grains',
  'Game parts',
  'State',
  'three.js and glTF',
] as const;

/**
 * The input that the browser test gives a scene. It plays the scene with and without, and expects some body to end up
 * elsewhere. With no `key`, `button` or `tap`, it drags a body.
 */
export interface Check {
  /** The code of a key to hold, such as `'KeyW'`. */
  key?: string;
  /** The label of a button to click. */
  button?: string;
  /** Whether to tap the middle of the view. */
  tap?: boolean;
  /** Frames of 1/60 s that are played after the input begins. Default 30. */
  frames?: number;
  /** How far from its undisturbed place a body must end. Default 0.2. */
  distance?: number;
}

/** What the page needs to run a world. */
export interface Setup {
  view: View;
  /** The page chooses the threads, and the solver unless this does. */
  world?: WorldOptions;
  /** Default 1/60. */
  timeStep?: number;
  /** Whether a pointer can take hold of its bodies. Default true. */
  draggable?: boolean;
  /** Called on opening and at each reset. It must build the same world each time, so use `demo.random`. */
  build(demo: Demo): void | Promise<void>;
}

/** The default export of a file in scenes/, whose name is the scene's link. */
export interface Scene extends Setup {
  title: string;
  group: (typeof GROUPS)[number];
  /** Lower comes first in its group. Default 10, and then by title. */
  order?: number;
  /** A sentence or two: what it shows, and what to try. */
  about: string;
  /** The file that **Code** opens at, by its path below scenes/, if the physics is not in the scene's own. */
  physics?: string;
  check?: Check;
}
