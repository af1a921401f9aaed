// A planet whose gravity is a force, and how a game keeps a character upright on it.
import { Motion, Shape } from 'cairn-physics';
import { G, makeWorld } from '../api/fixture.js';
import { length, scale } from '../api/maths.js';

export const unit = (vector) => scale(vector, 1 / length(vector));
export const upOf = (character) => [character.upX, character.upY, character.upZ];

/** Its gravity is G at every height. The ground is a ball of `radius`, if there is one. */
export function makePlanet(radius, options) {
  const world = makeWorld({ gravity: [0, 0, 0], ...options });
  world.force({ type: 'gravity', strength: G, falloff: 'none' });
  if (radius) world.body(Shape.sphere(radius), { motion: Motion.Static, friction: 0.8 });
  return world;
}

export function standUp(character) {
  const { world, body } = character;
  character.setUp(...scale(world.gravityAt(body.x, body.y, body.z), -1));
}
