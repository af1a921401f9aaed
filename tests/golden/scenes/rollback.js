// Saves in the middle of impacts, takes a wrong turn, goes back, and ends in a world that was opened from a file.
import { add, body, joint, randoms, restore, run, STATIC, save, scene, shape, WORLD } from '../commands.js';
import { makeProps, rain } from './props.js';

export const rollback = scene({}, () => {
  const props = makeProps();
  body(shape('heightField', 13, 17, -3, 0.5, ...randoms(13 * 13, 0.15)), { motion: STATIC });
  const ids = rain(props, 0);
  const tether = joint('ball', ids[47], WORLD, [0, 2.5, 1.6], [0, 1, 0]);
  run(20);
  add('applyForce', ids[0], 900, 0, 0);
  add('destroy', ids[1]);
  save();
  run(15);

  restore();
  add('destroyJoint', tether);
  for (const id of ids.slice(2, 12)) add('destroy', id);
  add('setShape', ids[20], shape('sphere', 0.35));
  joint('fixed', body(props[3], { position: [0, 2, 0] }), ids[30], [0, 1, 0]);
  add('setGravity', 2, -5, 0);
  run(15);

  restore();
  run(15);
  body(props[4], { position: [0, 2, 0], velocity: [0, -9, 0] });
  add('reopen');
  run(20);
});
