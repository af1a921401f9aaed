// A ball through a pane and a bonded wall, a jar that is dropped, and bodies that calls break.
import { add, body, restore, run, STATIC, save, scene, shape } from '../commands.js';
import { ground } from './props.js';

function watch(steps, collisionSteps) {
  for (let i = 0; i < steps; i++) {
    run(1, collisionSteps);
    add('fractures');
  }
}

export const rubble = scene({}, () => {
  ground({ friction: 0.6 });
  const wall = body(shape('box', 1.5, 1, 0.1), { motion: STATIC, position: [0, 1, 0] });
  const pane = body(shape('box', 0.5, 0.5, 0.005), { motion: STATIC, position: [0, 1, 1.5] });
  const jar = body(shape('cylinder', 0.2, 0.15, 0), { position: [3, 1, 0], angularVelocity: [1, 2, 3] });
  const egg = body(shape('ellipsoid', 0.3, 0.5, 0.3), { position: [-3, 2, 0], angularVelocity: [4, 0, 1] });
  body(shape('sphere', 0.25), { mass: 120, position: [0.1, 1.2, 3], velocity: [0, 0, -18] });
  add('breakable', wall, 40, 1, 0.25, 200, 1);
  add('breakable', pane, 14, 2, 1, 10, 0);
  add('breakable', jar, 6, 3, 0.5, 20, 0);
  watch(3, 1);
  save();
  watch(5, 1);
  restore();
  add('fracture', egg, 7, 4, 0.5, -1, -3, 2.2, 0.1);
  watch(20, 2);
  add('fracture', wall, 0, 0, 0, 0.25, 1, 0.25, 0);
  add('reopen');
  watch(25, 1);
  return {};
});
