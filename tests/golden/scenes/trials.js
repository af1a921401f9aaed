// What the default solver treats apart: a tower and a load that sag, blows that pass on, tops, and a loaded chain.
import { body, joint, restore, run, STATIC, save, scene, shape, times, WORLD } from '../commands.js';

export const trials = scene({}, () => {
  body(shape('plane'), { motion: STATIC, friction: 0.6 });
  const blocks = [shape('box', 0.05, 0.01, 0.016), shape('box', 0.016, 0.01, 0.05)];
  times(30, (i) => {
    const [layer, side] = [Math.floor(i / 3), 0.033 * ((i % 3) - 1)];
    const y = 0.01 + 0.02 * layer;
    body(blocks[layer % 2], { position: layer % 2 ? [side, y, 0] : [0, y, side], friction: 0.5 });
  });
  const ball = shape('sphere', 0.03);
  body(ball, { position: [-1.5, 0.03, 0.01], velocity: [3, 0, 0], mass: 1, restitution: 0.5 });

  const cube = shape('box', 0.2, 0.2, 0.2);
  times(3, (i) => body(cube, { position: [3, 0.25 + 0.45 * i, 0], mass: i < 2 ? 1 : 500 }));

  times(5, (i) => body(ball, { position: [0.06 * i, 0.03, 3], restitution: 1, events: true }));
  body(ball, { position: [-0.3, 0.03, 3], velocity: [2, 0, 0], restitution: 1 });

  const spindle = shape('capsule', 0.05, 0.02);
  body(spindle, { position: [-3, 0.08, 0], rotation: [0.1, 0, 0, 1], angularVelocity: [0, 600, 120] });
  body(blocks[0], { position: [-3, 0.5, 2], angularVelocity: [150, 20, 300] });

  const links = times(6, (i) => body(ball, { position: [0.1 * (i + 1), 2, -3], mass: i < 5 ? 0.1 : 100 }));
  for (const [i, link] of links.entries())
    joint('ball', link, links[i - 1] ?? WORLD, [0.1 * i + 0.05, 2, -3], [1, 0, 0]);
  run(25);
  save();
  run(20);
  restore();
  run(50);
});
