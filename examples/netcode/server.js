// Settles each tick once it has every player's input for it, and tells everyone the inputs and the hash that they gave.
import { once } from 'node:events';
import { WebSocketServer } from 'ws';
import { advance, createWorld } from './game.js';

const POLICY_VIOLATION = 1008;

/** Gives undefined for anything but an input. @param {unknown} data */
function parseInput(data) {
  try {
    const { x, z, fire } = JSON.parse(String(data));
    return [x, z].every((axis) => [-1, 0, 1].includes(axis)) ? { x, z, fire: fire === true } : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Listens on loopback, and plays from when `quorum` players have joined until `lastTick`.
 * @param {{ quorum: number, lastTick: number, onTick: (tick: number) => void }} options
 */
export async function serve({ quorum, lastTick, onTick }) {
  const world = createWorld();
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, maxPayload: 1024 });
  /** @type {({ socket: import('ws').WebSocket, queue: import('./game.js').Input[] } | null)[]} */
  const players = [];

  function settle() {
    const ready = () => players.some(Boolean) && players.every((player) => !player || player.queue.length > 0);
    while (players.length >= quorum && world.tick < lastTick && ready()) {
      const inputs = players.map((player) => player?.queue.shift() ?? null);
      advance(world, inputs);
      const message = JSON.stringify({ inputs, hash: world.hash() });
      for (const player of players) player?.socket.send(message);
      onTick(world.tick);
    }
  }

  server.on('connection', (socket) => {
    const queue = [];
    const player = players.push({ socket, queue }) - 1;
    // A file, not a state: the newcomer has none of the shapes.
    socket.send(JSON.stringify({ player, lastTick }));
    socket.send(world.serialize());
    socket.on('message', (data) => {
      const input = parseInput(data);
      if (!input || queue.length >= lastTick) return socket.close(POLICY_VIOLATION);
      queue.push(input);
      settle();
    });
    socket.on('error', () => socket.terminate());
    socket.on('close', () => {
      players[player] = null;
      settle();
    });
  });

  await once(server, 'listening');
  return { url: `ws://127.0.0.1:${server.address().port}`, world, close: () => server.close() };
}
