import { WALKER, walkAll } from '../scenes/characters.js';

/**
 * Makes the scene's bodies as characters, and gives what to call before each step.
 * @param {import('cairn-physics').World} world
 * @param {import('../scenes/scene.js').Scene} scene
 */
export function addCharacters(world, scene) {
  const characters = scene.bodies.map(({ position: [x, y, z] }) =>
    world.character({ ...WALKER, position: [x, y - WALKER.height / 2, z] }),
  );
  return {
    bodies: characters.map(({ body }) => body),
    walk: walkAll(scene, (i, vx, vz) => characters[i].move(vx, vz)),
  };
}
