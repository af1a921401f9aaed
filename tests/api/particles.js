// Small liquids and heaps for the tests of states, refusals and registries.
import { Shape } from 'cairn-physics';

const LUMP = Shape.box(0.15, 0.1, 0.15);

function filled(particles, position = [0, 0.12, 0]) {
  particles.fill(LUMP, position);
  return particles;
}

export const PARTICLES = {
  liquid: (world, options, position) => filled(world.liquid({ spacing: 0.1, ...options }), position),
  grains: (world, options, position) => filled(world.grains({ spacing: 0.1, ...options }), position),
};
