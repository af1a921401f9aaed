// Work on liquids, at a number of particles and at ten times that.
import { addTank, fillCorner, SPACING } from '../particles/scenes.js';
import { TIME_STEP } from '../scenes/scene.js';

/** @import { World } from 'cairn-physics' */
/** @import { Job } from './jobs.js' */

const [LAYERS, ROWS] = [4, 25];

/** @param {number} size */
const pondOf = (size) => [(SPACING * size) / (LAYERS * ROWS), SPACING * LAYERS, SPACING * ROWS];

/** @type {(world: World, size: number) => import('cairn-physics').Liquid} */
function addPond(world, size) {
  const [x, y, z] = pondOf(size);
  addTank(world, [x, 1, z]);
  const water = world.liquid({ spacing: SPACING });
  fillCorner(water, [x, y, z]);
  return water;
}

/** @type {(world: World, steps: number) => () => void} */
const stepping = (world, steps) => () => {
  for (let i = 0; i < steps; i++) world.step(TIME_STEP);
};

/** @type {Record<string, Job>} */
export const PARTICLE_JOBS = {
  'Particles made by `fill`': (world, size) => () => void addPond(world, size),
  'Particles in a pond, for five steps with an emitter beside it'(world, size) {
    addPond(world, size).emitter({ position: [0.25, 0.8, 0.6], velocity: [0, -3, 0], radius: 0.1 });
    return stepping(world, 5);
  },
  'Particles in a wind, for five steps'(world, size) {
    addPond(world, size);
    world.force({ type: 'wind', velocity: [5, 0, 0] });
    return stepping(world, 5);
  },
  'Particles asleep in a pond, for 1,000 steps, which should cost the same'(world, size) {
    const water = addPond(world, size);
    world.step(TIME_STEP);
    water.body.sleep();
    return stepping(world, 1000);
  },
};
