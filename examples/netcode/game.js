// The rules, which the server and every client run. All their state is in the world, so restoring it rewinds the game.
import { exact, Motion, Shape, World } from 'cairn-physics';

export const TIME_STEP = 1 / 60;

const RELOAD_TICKS = 10;
const MAX_SHOTS = 12;
const PUSH = 4000;
const SHOT_SPEED = 14;

/** A player's tag is its number plus 1. */
const SHOT_TAG = -1;
const PLAYER = Shape.sphere(0.5);
const SHOT = Shape.sphere(0.2);

/**
 * @typedef {object} Input
 * @property {number} x From -1 to 1.
 * @property {number} z From -1 to 1.
 * @property {boolean} fire
 */

/** @typedef {(Input | null)[]} Inputs By player, with null for one who is not playing. */

export function createWorld() {
  const world = new World();
  world.body(Shape.plane(), { motion: Motion.Static, friction: 0.6 });
  const crate = Shape.box(0.3, 0.3, 0.3);
  for (let i = 0; i < 48; i++) {
    const position = [0.7 * (i % 4) - 1.05, 0.3 + 0.6 * (i >> 4), 0.7 * ((i >> 2) % 4) - 1.05];
    world.body(crate, { position, density: 100 });
  }
  return world;
}

/** @param {World} world @param {number} player */
function findOrSpawn(world, player) {
  const found = world.bodies.find(({ tag }) => tag === player + 1);
  const angle = 2.1 * player;
  return found ?? world.body(PLAYER, { position: [5 * exact.cos(angle), 0.5, 5 * exact.sin(angle)], tag: player + 1 });
}

/** Fires at the crates, give or take. @param {import('cairn-physics').Body} from */
function fire({ world, tag, x, y, z }) {
  const shots = world.bodies.filter((body) => body.tag === SHOT_TAG);
  if (shots.length >= MAX_SHOTS) shots[0].destroy();
  const aim = exact.atan2(-z, -x) + 0.3 * (exact.random(tag, world.tick) - 0.5);
  const velocity = [SHOT_SPEED * exact.cos(aim), 0, SHOT_SPEED * exact.sin(aim)];
  world.body(SHOT, { position: [x, y + 0.8, z], velocity, continuous: true, tag: SHOT_TAG });
}

/**
 * Takes one step, and gives the players who fired in it.
 * @param {World} world
 * @param {Inputs} inputs
 */
export function advance(world, inputs) {
  const fired = [];
  for (const [player, input] of inputs.entries()) {
    if (!input) continue;
    const body = findOrSpawn(world, player);
    body.applyForce(PUSH * input.x, 0, PUSH * input.z);
    if (!input.fire || world.tick % RELOAD_TICKS !== 0) continue;
    fire(body);
    fired.push(player);
  }
  world.step(TIME_STEP);
  return fired;
}
