// Distance fields of a slanting hoop fall on a field, a mesh, each other and convex shapes.
import { body, randoms, run, scene, shape } from '../commands.js';
import { turned } from './hoops.js';
import { ground } from './props.js';

export const castings = scene({}, () => {
  const hoop = shape(
    'sdf',
    0.06,
    ...turned([
      [0.6, 0],
      [0.35, 0.15],
      [0.35, -0.15],
      [0.6, 0],
    ]),
  );
  const others = [shape('sphere', 0.3), shape('box', 0.3, 0.2, 0.1, 0)];
  ground();
  body(shape('carved', shape('scaled', hoop, 2, 2, 2), others[0], 0, 0, 1), { motion: 0, position: [-0.5, 0, 0] });
  body(shape('mesh', 1, 0.5, 0.6, -2, 0.5, 0.6, 2, 3, 0.2, 0), { motion: 0 });
  for (let i = 0; i < 11; i++) {
    body(others[i - 3] ?? hoop, { position: [0.15 * i, 1.4 + 0.6 * i, 0], angularVelocity: randoms(3, 1) });
  }
  run(70);
});
