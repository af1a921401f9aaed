// Balls roll to a stop side by side, and each falls asleep by its own sleep speed or the world's.
import { add, body, random, run, scene, shape, times } from '../commands.js';
import { ground } from './props.js';

const SLEEP_SPEEDS = [0, 0.5, undefined, 4, 1.5];

export const drowsy = scene({ sleepTime: 0.2, sleepSpeed: 0.1 }, () => {
  const ball = shape('sphere', 0.25);
  ground();
  const balls = times(60, (i) => {
    const sleepSpeed = SLEEP_SPEEDS[i % SLEEP_SPEEDS.length];
    return body(ball, {
      position: [i - 30, 0.25, 0],
      velocity: [0, 0, random(0.2, 3)],
      angularDamping: 2,
      ...(sleepSpeed !== undefined && { sleepSpeed }),
    });
  });
  run(50);
  for (const each of balls.slice(0, 20)) add('applyImpulse', each, 0, 0, 40);
  run(40);
});
