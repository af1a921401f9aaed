import RAPIER from '@dimforge/rapier3d-simd-compat';
import { WALKER, walkAll } from '../scenes/characters.js';
import { GRAVITY, TIME_STEP } from '../scenes/scene.js';

const SKIN = 0.01;
const LEAST_TREAD = 0.1;
/** With the default of 0.0001 a slide meets the same ground again and again, which takes about a quarter longer. */
const NUDGE = 0.003;

/**
 * Makes the scene's bodies as characters, and gives what to call before each step. They are colliders with no body,
 * and feel no gravity while they are on the ground, which is the fastest way that was found to use the controller.
 * @param {RAPIER.World} world
 * @param {import('../scenes/scene.js').Scene} scene
 */
export function addCharacters(world, scene) {
  const controller = world.createCharacterController(SKIN);
  controller.setMaxSlopeClimbAngle(WALKER.maxSlope);
  controller.setMinSlopeSlideAngle(WALKER.maxSlope);
  controller.enableAutostep(WALKER.stepHeight, LEAST_TREAD, false);
  controller.enableSnapToGround(WALKER.snapDistance);
  controller.setNormalNudgeFactor(NUDGE);

  const capsule = RAPIER.ColliderDesc.capsule(WALKER.height / 2 - WALKER.radius, WALKER.radius);
  const places = scene.bodies.map(({ position }) => new RAPIER.Vector3(...position));
  const colliders = places.map(({ x, y, z }) => world.createCollider(capsule.setTranslation(x, y, z)));
  const falls = new Float64Array(places.length);
  const stride = new RAPIER.Vector3(0, 0, 0);
  const walk = walkAll(scene, (i, vx, vz) => {
    stride.x = vx * TIME_STEP;
    stride.y = -falls[i] * TIME_STEP;
    stride.z = vz * TIME_STEP;
    controller.computeColliderMovement(colliders[i], stride);
    controller.computedMovement(stride);
    falls[i] = controller.computedGrounded() ? 0 : falls[i] + GRAVITY * TIME_STEP;
    const place = places[i];
    place.x += stride.x;
    place.y += stride.y;
    place.z += stride.z;
    colliders[i].setTranslation(place);
  });
  return { colliders, walk };
}
