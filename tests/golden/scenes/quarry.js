// Voxels, a height field and a compound are edited under resting bodies, and a block of voxels falls on them.
import { add, body, random, run, STATIC, scene, shape, times } from '../commands.js';

export const quarry = scene({}, () => {
  const ball = shape('sphere', 0.6);
  const crate = shape('box', 0.3, 0.3, 0.3, 0);
  const slab = shape('box', 1, 0.5, 2, 0);
  const block = shape('voxels', 3, 2, 2, 0.3, ...times(12, (i) => Number(i !== 4)));
  let voxels = shape('voxels', 12, 6, 10, 0.4, ...times(720, (i) => Number(Math.floor(i / 12) % 6 < 3)));
  let field = shape('heightField', 12, 1000, 0, 0.4, ...times(144, () => random(1, 1.1)));
  for (const x of [1, 3]) add('child', slab, 0, -1, x, 0.5, 2, 0, 0, 0, 1);
  let compound = shape('compound');
  const grounds = [voxels, field, compound].map((each, i) => body(each, { motion: STATIC, position: [6 * i, 0, 0] }));
  times(18, (i) =>
    body(i % 2 ? crate : block, { position: [6 * (i % 3) + random(1, 3), 1.6 + 0.25 * i, random(1, 3)] }),
  );
  run(50);
  times(4, (i) => {
    voxels = shape(i % 2 ? 'joined' : 'carved', voxels, ball, random(1, 3), 1.2, random(1, 3));
    voxels = shape('withVoxels', voxels, 7 + i, 3, 4, 2, 5, 2, 3 + i, 0);
    field = shape('withHeights', field, 3 + i, 6 - i, 3, ...times(9, () => random(0.6, 1.6)));
    add('child', slab, 0, -1, 1 + 2 * (i % 2), random(0.2, 0.9), 2, 0, 0, 0, 1);
    compound = shape('withChildren', compound, i);
    for (const [k, each] of [voxels, field, compound].entries()) add('setShape', grounds[k], each);
    run(15);
  });
});
