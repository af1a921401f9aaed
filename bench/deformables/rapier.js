import RAPIER from '@dimforge/rapier3d-simd-compat';
import { GRAVITY, TIME_STEP } from '../scenes/scene.js';
import { FRICTION, GROUND_HALF, massesOf, SLACK_FREQUENCY } from './scenes.js';

/** @import { Scene, Tuning } from './scenes.js' */

await RAPIER.init();

const { SoftBodyDesc } = RAPIER;

/** @type {(x: number, y: number, z: number) => RAPIER.Vector} */
const vector = (x, y, z) => new RAPIER.Vector3(x, y, z);

/** @type {Record<Scene['kind'], (scene: Scene) => RAPIER.SoftBodyDesc>} */
const GENERATORS = {
  cloth({ side, length }) {
    const spacing = length / (side - 1);
    return SoftBodyDesc.cloth(vector(0, 0, 0), vector(spacing, 0, 0), vector(0, 0, spacing), side, side);
  },
  rope: ({ side, length }) => SoftBodyDesc.rope(vector(0, 0, 0), vector(length, 0, 0), side),
  cube({ side, length }) {
    const half = vector(length / 2, length / 2, length / 2);
    return SoftBodyDesc.cuboid(half, half, side, side, side);
  },
};

/**
 * Rapier's number for each of the scene's points, since its generators have an order of their own.
 * @param {Scene} scene
 */
function numbering(scene) {
  /** @type {(points: ArrayLike<number>) => string[]} */
  const names = (points) =>
    Array.from({ length: points.length / 3 }, (_, i) =>
      [0, 1, 2].map((k) => Math.round((points[3 * i + k] * (scene.side - 1)) / scene.length)).join(),
    );
  const numbers = new Map(names(GENERATORS[scene.kind](scene).particlePositions()).map((name, i) => [name, i]));
  return names(scene.points).map((name) => /** @type {number} */ (numbers.get(name)));
}

/** @type {(desc: RAPIER.SoftBodyDesc, tuning: Tuning, ownSubSteps: number) => void} */
function tune(desc, { subSteps, frequency, youngsModulus, poissonRatio = 0 }, ownSubSteps) {
  const material = new RAPIER.SoftBodyMaterial();
  if (frequency) {
    material.edgeSoftness = { naturalFrequency: frequency, dampingRatio: 1 };
    material.bendSoftness = { naturalFrequency: SLACK_FREQUENCY, dampingRatio: 1 };
    desc.setAdditionalPgsIterations(0);
  }
  if (youngsModulus) {
    material.youngModulus = youngsModulus;
    material.poissonRatio = poissonRatio;
    desc.setCellModel(RAPIER.SoftBodyCellModel.NeoHookean);
  }
  desc.setMaterial(material).setAdditionalSolverIterations(subSteps - ownSubSteps);
}

/**
 * Its plain cloth would make the diagonals as stiff as the threads, and could not drape.
 * @type {(scene: Scene, frequency: number) => RAPIER.SoftBodyDesc}
 */
function weave({ side, length }, frequency) {
  const spacing = length / (side - 1);
  const [thread, shear] = [frequency, SLACK_FREQUENCY].map((hz) => ({ naturalFrequency: hz, dampingRatio: 1 }));
  const [u, v] = [vector(spacing, 0, 0), vector(0, 0, spacing)];
  return SoftBodyDesc.clothAnisotropic(vector(0, 0, 0), u, v, side, side, thread, thread, shear);
}

/** @type {import('./measure.js').Simulate} */
export function simulate(scene, tuning) {
  const world = new RAPIER.World(vector(0, -GRAVITY, 0));
  world.timestep = TIME_STEP;
  const [x, y, z] = GROUND_HALF;
  if (scene.ball) world.createCollider(RAPIER.ColliderDesc.ball(scene.ball).setFriction(FRICTION));
  if (scene.ground)
    world.createCollider(RAPIER.ColliderDesc.cuboid(x, y, z).setTranslation(0, -y, 0).setFriction(FRICTION));

  const numbers = numbering(scene);
  const masses = new Float32Array(numbers.length);
  for (const [i, mass] of massesOf(scene).entries()) masses[numbers[i]] = mass;
  const pieces = scene.origins.map((origin) => {
    const desc =
      scene.kind === 'cloth' && tuning?.frequency ? weave(scene, tuning.frequency) : GENERATORS[scene.kind](scene);
    desc
      .setTranslation(vector(origin[0], origin[1], origin[2]))
      .setMasses(masses)
      .setPinnedParticles(scene.pins.map((pin) => numbers[pin]))
      .setSelfContacts(scene.selfCollision === true)
      .setCanSleep(false);
    desc.surfaceCollider?.setFriction(FRICTION);
    if (tuning) tune(desc, tuning, world.numSolverIterations);
    return world.createSoftBody(desc);
  });
  return {
    step: () => world.step(),
    read(piece, out) {
      const positions = pieces[piece].particlePositions();
      for (let i = 0; i < out.length; i++) out[i] = positions[3 * numbers[Math.floor(i / 3)] + (i % 3)];
    },
    destroy: () => world.free(),
  };
}
