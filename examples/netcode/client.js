// A player who presses keys at random, behind a slow connection.
import { on } from 'node:events';
import { exact, World } from 'cairn-physics';
import { WebSocket } from 'ws';
import { TIME_STEP } from './game.js';
import { Prediction } from './prediction.js';

/** It waits rather than guess further ahead than this. */
const MAX_LEAD = 12;

/** @param {number} player @param {number} tick */
function pressKeys(player, tick) {
  const roll = (key, ticksHeld) => exact.random(3 * player + key, Math.floor(tick / ticksHeld));
  return { x: Math.floor(3 * roll(0, 23)) - 1, z: Math.floor(3 * roll(1, 31)) - 1, fire: roll(2, 10) < 0.5 };
}

/**
 * Plays to the end, and resolves to how it went.
 * @param {string} url
 * @param {number} delayMs Added to each message, each way.
 */
export async function play(url, delayMs) {
  const socket = new WebSocket(url);
  const messages = on(socket, 'message');
  const next = async () => (await messages.next()).value[0];
  const { player, lastTick } = JSON.parse(await next());
  // `exact` refuses a server of another SIMULATION_ID, with which it could not stay in step.
  const world = World.deserialize(await next(), { exact: true });
  const joinedAt = world.tick;
  const prediction = new Prediction(world, player);

  const clock = setInterval(() => {
    if (world.tick === lastTick || prediction.lead === MAX_LEAD) return;
    const input = pressKeys(player, world.tick);
    prediction.step(input);
    setTimeout(() => socket.send(JSON.stringify(input)), delayMs);
  }, 1000 * TIME_STEP);

  await new Promise((resolve, reject) => {
    function confirm({ inputs, hash }) {
      try {
        prediction.confirm(inputs, hash);
        if (world.tick === lastTick && prediction.lead === 0) resolve();
      } catch (error) {
        reject(error);
      }
    }
    socket.on('message', (data) => setTimeout(confirm, delayMs, JSON.parse(data)));
    socket.on('close', () => reject(new Error('The server has gone')));
    messages.return();
  }).finally(() => {
    clearInterval(clock);
    socket.close();
  });
  return { player, joinedAt, ...prediction.counts, hash: world.hash() };
}
