// Hundreds of small islands beside a large one, which the solver deals into batches that depend on the threads. They
// fall asleep, and are woken in several ways.
import { add, body, joint, random, run, scene, shape, times, WORLD } from '../commands.js';
import { ground } from './props.js';

const WALL_BASE = 36;

export const islands = scene({ sleepTime: 0.3, sleepSpeed: 0.08 }, () => {
  const cube = shape('box', 0.25, 0.25, 0.25);
  const ball = shape('sphere', 0.28);
  ground();
  const wall = times(WALL_BASE, (row) =>
    times(WALL_BASE - row, (i) => body(cube, { position: [0.52 * (i + row / 2), 0.25 + 0.5 * row, -5] })),
  ).flat();
  const stacks = times(200, (i) => {
    const place = (level) => [2 * (i % 20) + random(-0.05, 0.05), 0.25 + 0.5 * level, 2 * Math.floor(i / 20)];
    return times(2 + (i % 4), (level) => body(cube, { position: place(level), events: i < 8 }));
  });
  for (let i = 0; i < 40; i++) {
    joint('ball', body(ball, { position: [i, 2, 25], velocity: [0, 0, random(1, 3)] }), WORLD, [i, 3, 25], [0, 1, 0]);
  }
  run(40);

  add('destroy', stacks[3][0]);
  add('applyImpulse', stacks[2][3], 200, 0, 50);
  add('setPosition', stacks[1][0], -3, 1, 0);
  body(ball, { position: [-3, 0.4, 4], velocity: [15, 0, 0] });
  run(15);

  add('setGravity', 3, -9, 0);
  run(15);
  return { wall, stacks };
});
