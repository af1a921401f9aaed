// The scene whose bits must be the same everywhere.
import { add, body, KINEMATIC, random, randoms, run, STATIC, shape } from './commands.js';
import { buildLevel, changeLevel } from './level.js';
import { buildMachines, changeMachines } from './machines.js';

export { commands } from './commands.js';

const ball = shape('sphere', 0.28);
const cube = shape('box', 0.25, 0.25, 0.25);
const KINDS = [
  ball,
  cube,
  shape('capsule', 0.15, 0.18),
  shape('hull', 0, ...randoms(3 * 20, 0.27)),
  shape('box', 0.3, 0.12, 0.2),
  shape('hull', 0, ...randoms(3 * 300, 0.22)),
];

function tumble(index, position) {
  return body(KINDS[index % KINDS.length], {
    position,
    rotation: randoms(4, 1),
    velocity: [random(-1, 1), -3, random(-1, 1)],
    angularVelocity: randoms(3, 3),
    friction: random(0.1, 0.9),
    restitution: index % 7 === 0 ? 0.6 : 0,
    rollingResistance: index % 12 === 0 ? 0.1 : 0,
    layer: index % 50 === 0 ? 1 : 0,
    events: index % 5 === 0,
    persistedEvents: index % 97 === 0,
  });
}

function fillBin() {
  const wallAlongX = shape('box', 6, 4, 0.5);
  const wallAlongZ = shape('box', 0.5, 4, 6);
  for (const side of [-6, 6]) {
    body(wallAlongX, { motion: STATIC, position: [0, 4, side] });
    body(wallAlongZ, { motion: STATIC, position: [side, 4, 0] });
  }
  body(shape('box', 3, 0.2, 0.15), { motion: KINEMATIC, position: [0, 0.2, 0], angularVelocity: [0, 1, 0] });
  const place = (cell) => ((cell % 15) - 7) * 0.7;
  return Array.from({ length: 15 * 15 * 7 }, (_, i) =>
    tumble(i, [place(i), 0.8 + 0.7 * Math.floor(i / 225), place(Math.floor(i / 15))]),
  );
}

function stack(x, z, height) {
  return Array.from({ length: height }, (_, i) => body(cube, { position: [x, 0.25 + 0.5 * i, z], events: true }));
}

function sideShows() {
  const belt = { motion: STATIC, position: [0, 0.25, 12], surfaceVelocity: [2, 0, 0], friction: 0.8 };
  body(shape('box', 4, 0.25, 1), belt);
  KINDS.forEach((kind, i) => {
    body(kind, { position: [i - 3, 1, 12], friction: 0.8 });
    body(kind, { position: [2 * i - 6, 2, 16], restitution: 0.9, events: true });
    body(kind, { position: [2 * i - 6, 0.4, 20], velocity: [0, 0, 3], rollingResistance: 0.2 });
    const locks = { lockPosition: [i % 2, 0, 1], lockRotation: [1, i % 3 === 0, 0] };
    body(kind, { position: [-12, 0.5 + 0.7 * i, 0], velocity: [0.5, 0, 1], angularVelocity: randoms(3, 4), ...locks });
  });
}

body(shape('box', 40, 0.5, 40), { motion: STATIC, position: [0, -0.5, 0], friction: 0.6 });
add('setLayersCollide', 1, 1, 0);
const heap = fillBin();
const stacks = Array.from({ length: 8 }, (_, i) => stack(12, 2 * i - 8, 2 + (i % 4)));
sideShows();
const lift = body(shape('box', 1, 0.1, 1), { motion: KINEMATIC, position: [0, 0.1, -12] });
body(cube, { position: [0, 0.45, -12] });
body(cube, { motion: STATIC, position: [1e7, 0, 0] });
body(ball, { position: [1e7 + 0.26, 1, 0.1], events: true });
export const level = buildLevel();
export const machines = buildMachines();
run(30);

add('moveTo', lift, 0.5, 1.5, -12, 0, 0.3, 0, 1, 2);
run(40);

// By now the stacks are asleep, and each of these wakes one.
add('destroy', stacks[3][0]);
add('applyImpulse', stacks[2][3], 200, 0, 50);
add('setPosition', stacks[1][0], 14, 1, -6);
body(ball, { position: [15, 0.8, 6], velocity: [-15, 0, 0] });
for (let i = 0; i < heap.length; i += 13) add('destroy', heap[i]);
changeLevel(level);
changeMachines(machines);
run(10, 2);

// These take the slots that were just freed, and more.
for (let i = 0; i < 196; i++) tumble(i, [((i % 14) - 6.5) * 0.7, 4.5, (Math.floor(i / 14) - 6.5) * 0.7]);
run(40);

add('setGravity', 1, -9, 0);
run(20);
