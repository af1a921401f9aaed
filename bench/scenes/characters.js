// Characters that wander over the terrain, among steps, walls and each other.
import { Random } from './random.js';
import { UPRIGHT } from './scene.js';
import { terrain, terrainHeight } from './terrain.js';

/** @import { BodyData, Quaternion, Scene } from './scene.js' */

/** What every engine's characters have in common. */
export const WALKER = { radius: 0.3, height: 1.8, maxSlope: (50 * Math.PI) / 180, stepHeight: 0.4, snapDistance: 0.4 };

const SPEED = 3;
const STEPS_A_LEG = 100;
const LEGS = 6;
const SIDE = 15;
const PITCH = 4;

/**
 * Between every four characters is an obstacle: two in three are low enough to step on, and the rest are walls.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function characters(size, seed) {
  const random = new Random(seed);
  /** @type {(i: number, offset: number, lift: number) => [number, number, number]} */
  const place = (i, offset, lift) => {
    const [x, z] = [i % SIDE, Math.floor(i / SIDE) % SIDE].map((cell) => (cell - (SIDE - 1) / 2) * PITCH + offset);
    return [x, terrainHeight(x, z) + lift, z];
  };
  /** @type {BodyData[]} */
  const obstacles = Array.from({ length: SIDE * SIDE }, (_, i) => {
    const [sin, cos] = random.direction(2);
    const rotation = /** @type {Quaternion} */ ([0, sin, 0, cos]);
    return { shape: i % 3 === 0 ? 3 : 2, position: place(i, PITCH / 2, -0.3), rotation };
  });
  const ground = terrain(0, seed);
  return {
    shapes: [
      ground.shapes[0],
      { kind: 'capsule', half: WALKER.height / 2 - WALKER.radius, radius: WALKER.radius },
      { kind: 'box', half: [0.8, 0.5, 0.8] },
      { kind: 'box', half: [1, 2.5, 0.15] },
    ],
    statics: [...ground.statics, ...obstacles],
    bodies: Array.from({ length: size }, (_, i) => ({
      shape: 1,
      position: place(i, 0, WALKER.height / 2 + 0.2 + 2 * Math.floor(i / SIDE ** 2)),
      rotation: UPRIGHT,
    })),
    walks: Array.from({ length: size }, () =>
      Array.from({ length: LEGS }, () => /** @type {[number, number]} */ (random.direction(2).map((v) => SPEED * v))),
    ),
    steps: LEGS * STEPS_A_LEG,
    readsPoses: false,
    quality: { kind: 'fallen' },
  };
}

/**
 * Gives what to call before each step, which gives each character its velocity, as a game does every frame.
 * @param {Scene} scene
 * @param {(index: number, vx: number, vz: number) => void} move
 */
export function walkAll({ walks = [] }, move) {
  let step = 0;
  return () => {
    const leg = Math.floor(step++ / STEPS_A_LEG) % LEGS;
    for (let i = 0; i < walks.length; i++) move(i, walks[i][leg][0], walks[i][leg][1]);
  };
}
