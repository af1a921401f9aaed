// Trains of gears with a rack and a screw, a pulley and two paths, under falling balls.
import { AXES, add, body, joint, random, restore, run, save, scene, shape, times, transmission } from '../commands.js';
import { axis } from './machines.js';
import { ground } from './props.js';

const [X, ANGLE_X] = ['x', 'angleX'].map((name) => AXES.indexOf(name));

export const clockwork = scene({}, () => {
  ground();
  const [disc, crate, ball] = [shape('box', 0.4, 0.4, 0.05), shape('box', 0.2, 0.2, 0.2), shape('sphere', 0.15)];
  const carrier = body(shape('box', 3, 0.1, 0.5), { position: [2, 0.1, 0], mass: 200 });
  const hinges = times(5, (i) => {
    const wheel = body(disc, { position: [1.2 * i, 1, 0], mass: 1 + i });
    return joint('hinge', wheel, carrier, [1.2 * i, 1, 0], [0, 0, 1]);
  });
  axis(hinges[0], 'angleX', { speed: 8, maxForce: 60 });
  const gears = times(4, (i) => transmission('gear', hinges[i + 1], ANGLE_X, hinges[i], ANGLE_X, random(-1.5, -0.5)));
  axis(gears[1], 'x', { min: -0.05, max: 0.05 });
  const rack = joint('slider', body(crate, { position: [7, 2, 0], mass: 5 }), 0, [7, 2, 0], [0, 1, 0]);
  transmission('gear', rack, X, hinges[4], ANGLE_X, 0.1);

  const weights = times(2, (i) => body(crate, { position: [2 * i, 2, 3], mass: 3 + 5 * i }));
  transmission('pulley', ...weights, 2, 0, 2.2, 3, 2.1, 2.2, 3, 0.5, 4, 3, 2, 4, 3);
  for (const closed of [0, 1]) {
    const z = 5 + 4 * closed;
    const wagon = body(crate, { position: [0, 3, z] });
    const path = transmission('path', wagon, closed ? carrier : 0, closed, 0, 3, z, 1, 2, z, 3, 1, z + 1, 1, 2, z + 2);
    if (closed) axis(path, 'angle', { min: 0, max: 0 });
  }
  times(6, (i) => body(ball, { position: [i + random(0, 0.3), 3, 0], restitution: 0.5 }));
  run(40);
  save();
  add('destroyJoint', gears[2]);
  run(5);
  restore();
  add('setEnabled', gears[0], 0);
  run(10);
  add('setEnabled', gears[0], 1);
  add('reopen');
  run(40);
});
