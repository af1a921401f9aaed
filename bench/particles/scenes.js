// A column of liquid or of grains, let go at one end of a tank. More particles make both wider, and no deeper.
import { Motion, Shape } from 'cairn-physics';

/** @import { Particles, World } from 'cairn-physics' */

export const SPACING = 0.05;
const [DEPTH, WIDTH, TANK_LENGTH, TANK_HEIGHT, WALL] = [1, 2.5, 5, 4, 0.5];

/** @type {Record<string, { kind: 'liquid' | 'grains', size: number, length: number }>} */
export const SCENES = {
  'dam-break': { kind: 'liquid', size: 10000, length: 0.5 },
  grains: { kind: 'grains', size: 20000, length: 1.19 },
};

/**
 * The tank's floor is at y = 0, and its corner at the origin. It has a lid, so that no spray escapes.
 * @type {(world: World, size: number[]) => void}
 */
export function addTank(world, size) {
  for (let side = 0; side < 6; side++) {
    const axis = side >> 1;
    const [x, y, z] = size.map((length, k) => (k === axis ? WALL : length / 2 + WALL));
    const position = size.map((length, k) => (k !== axis ? length / 2 : side & 1 ? length + WALL : -WALL));
    const wall = Shape.box(x, y, z);
    world.body(wall, { motion: Motion.Static, position });
    wall.release();
  }
}

/**
 * Fills a box of this size at the tank's corner.
 * @type {(particles: Particles, size: number[]) => void}
 */
export function fillCorner(particles, [x, y, z]) {
  const column = Shape.box(x / 2, y / 2, z / 2);
  particles.fill(column, [x / 2, y / 2, z / 2]);
  column.release();
}

/**
 * Makes about `size` particles.
 * @type {(world: World, scene: string, size?: number) => Particles}
 */
export function build(world, scene, size = SCENES[scene].size) {
  const { kind, length, size: ownSize } = SCENES[scene];
  const width = SPACING * Math.max(2, Math.round((WIDTH / SPACING) * (size / ownSize)));
  addTank(world, [TANK_LENGTH, TANK_HEIGHT, width]);
  const particles = world[kind]({ spacing: SPACING, maxCount: 2 ** 20 });
  fillCorner(particles, [length, DEPTH, width]);
  return particles;
}
