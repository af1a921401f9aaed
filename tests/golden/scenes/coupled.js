// The coupled solver: every shape and kind of joint, islands that pass to the soft solver and back, and a restore.
import {
  add,
  body,
  joint,
  KINEMATIC,
  randoms,
  restore,
  run,
  STATIC,
  save,
  scene,
  shape,
  times,
  WORLD,
} from '../commands.js';
import { axis, car, strand } from './machines.js';
import { makeProps } from './props.js';

const COUPLED = 1;
export const UNLIMITED = 1e30;

/** Things to land on, beside the ground. */
function addSurfaces(props) {
  const heights = randoms(9 * 9, 0.05);
  const field = body(shape('heightField', 9, 9, -2, 0.5, ...heights), { motion: STATIC, position: [11, 0.1, -8] });
  const slope = shape('mesh', 0, ...[-3, 0, -3, -3, 0, 3, 3, 0.8, 3], ...[-3, 0, -3, 3, 0.8, 3, 3, 0.8, -3]);
  const ramp = body(slope, { motion: STATIC, position: [21, 0, -8] });
  const table = body(shape('box', 2, 0.1, 2), {
    motion: KINEMATIC,
    position: [-8, 0.3, -8],
    velocity: [0, 0.1, 0],
    angularVelocity: [0, 0.5, 0],
  });
  props.forEach((prop, i) => {
    const position = [[-9, 10, 20][i % 3] + 0.9 * (Math.floor(i / 3) % 3), 1, -8.5 + Math.floor(i / 9)];
    body(prop, { position, rotation: randoms(4, 1), restitution: 0.3, rollingResistance: 0.02, events: true });
  });
  return { field, ramp, table };
}

export const coupled = scene({ solver: COUPLED }, () => {
  const props = makeProps();
  const piece = shape('box', 0.12, 0.15, 0.1);
  body(shape('plane'), { motion: STATIC, friction: 0.6 });
  const fixtures = addSurfaces(props);
  // A tumbling heap.
  props.forEach((prop, i) => {
    const position = [0.5 * (i % 2), 0.4 + 0.5 * (i >> 2), 0.25 * (i & 2) - 8];
    body(prop, { position, rotation: randoms(4, 1), friction: 0.5, events: true });
  });
  const crane = body(piece, { motion: KINEMATIC, position: [0, 4, 0], velocity: [0, 0.2, -0.3] });
  times(5, (i) => strand(piece, i, i < 2 ? crane : WORLD));
  car(12);

  // A heavy box on light ones, and a lid whose motor will be made to force it against its stop.
  const cube = shape('box', 0.5, 0.5, 0.5);
  const column = times(6, (i) => body(cube, { position: [-8, 0.5 + i, 0], mass: i < 5 ? 1 : 1000, sleeping: false }));
  const lid = joint('hinge', body(piece, { position: [-8, 6.3, 0] }), column[5], [-8, 6.3, 0], [0, 1, 0]);
  const stop = { min: -0.01, max: 0.01 };
  run(25);
  save();
  add('destroy', column[2]);
  run(10);
  restore();
  axis(lid, 'angleX', { ...stop, speed: 1, maxForce: UNLIMITED });
  run(10);
  axis(lid, 'angleX', stop);
  run(5, 2);
  run(20);
  return { fixtures };
});
