// Small ropes, cloth and soft bodies for the tests of states, refusals and registries.
import { Shape } from 'cairn-physics';
import { sheet } from '../support/sheet.js';

export const DEFORMABLES = {
  rope: (world, options) => world.rope({ from: [-0.5, 1, 0], to: [0.5, 1, 0], segments: 8, ...options }),
  cloth: (world, options) => world.cloth({ ...sheet(3), position: [0, 1, 0], ...options }),
  softBody: (world, options) =>
    world.softBody({ shape: Shape.box(0.2, 0.2, 0.2), cell: 0.2, position: [0, 1, 0], ...options }),
};

export const pointsOf = (deformable) => [...deformable.readPositions(new Float64Array(3 * deformable.count))];
