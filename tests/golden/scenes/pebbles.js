// Ellipsoids tumble onto each other, and onto every other convex kind.
import { body, random, run, scene, shape, times } from '../commands.js';
import { ground } from './props.js';

export const pebbles = scene({}, () => {
  const pebble = shape('ellipsoid', 0.5, 0.2, 0.3);
  const others = [
    shape('sphere', 0.3),
    shape('capsule', 0.3, 0.2),
    shape('box', 0.3, 0.2, 0.4, 0),
    shape('cone', 0.3, 0.3, 0.1),
    shape('scaled', pebble, 0.5, 2, 1),
  ];
  ground();
  times(30, (i) =>
    body(i % 2 === 0 ? pebble : others[i % others.length], {
      position: [random(-0.6, 0.6), 0.5 + 0.3 * i, random(-0.6, 0.6)],
      angularVelocity: [random(-3, 3), random(-3, 3), random(-3, 3)],
    }),
  );
  run(120);
});
