// Small fast balls cross a thin sensor, toward a turning blade and a thin wall, and fast props strike a plane.
import { body, KINEMATIC, random, randoms, run, STATIC, scene, shape } from '../commands.js';
import { makeProps } from './props.js';

export const bullets = scene({}, () => {
  const sheet = shape('box', 0.001, 1, 2);
  const gate = body(sheet, { motion: STATIC, position: [-1, 0, 0], sensor: true, events: true });
  const wall = body(sheet, { motion: STATIC, position: [1.5, 0, 0], events: true });
  const turning = { motion: KINEMATIC, position: [0, 0, 0], angularVelocity: [0, 20, 0], events: true };
  const blade = body(shape('box', 0.5, 1, 0.01), turning);
  const shot = shape('sphere', 0.02);
  for (let i = 0; i < 24; i++) {
    const start = [-2 - 0.1 * i, random(0, 0.8), random(-1, 1)];
    body(shot, { position: start, velocity: [random(20, 60), 0, 0], restitution: 0.5, continuous: i % 2 });
  }
  const spinning = { velocity: [0, -20, 0], angularVelocity: [3, 0, 40], continuous: true };
  body(shape('box', 0.8, 0.02, 0.1), { position: [5, 2, 0], ...spinning });
  const plane = body(shape('plane'), { motion: STATIC, position: [0, -1.5, 0], events: true });
  for (const [i, prop] of makeProps().entries()) {
    const flight = { velocity: [0, -80, random(-20, 20)], angularVelocity: randoms(3, 20), continuous: i % 2 };
    body(prop, { position: [8 + i, 3, 0], ...flight });
  }
  run(60);
  return { fixtures: { gate, wall, blade, plane } };
});
