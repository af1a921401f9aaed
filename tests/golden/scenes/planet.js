// A planet with a choppy sea, on which characters walk, turn and carry things.
import { add, body, force, part, restore, run, STATIC, save, scene, shape, times } from '../commands.js';

export const planet = scene({ gravity: [0, 0, 0] }, () => {
  body(shape('sphere', 5), { motion: STATIC });
  force('gravity', { radius: 5 });
  force('water', { 'region.radius': 5.5, waveHeight: 0.4, waveLength: 3, choppiness: 0.75 });
  force('wind', { velocity: [4, 0, 1] });
  const box = shape('box', 0.25, 0.125, 0.25);
  times(12, (i) =>
    body(box, { position: [(i % 6) - 2.5, -5, i < 6 ? 2 : -2], density: 300, centerOfMass: [0.125, 0, 0] }),
  );
  const load = body(box, { position: [3.75, 4, 2], mass: 8 });
  const walker = part('character', { position: [3, 4, 0], up: [3, 4, 0] });
  part('grab', { point: [3.75, 4, 2], holder: load + 1 }, load);
  add('part.walk', walker, 2, -1.5, 0);

  const walk = (from, count) =>
    times(count, (i) => {
      add('part.setUp', walker, 3 + (from + i) / 32, 4 - (from + i) / 40, 0);
      run(1);
    });
  walk(0, 15);
  save();
  add('part.setUp', walker, 0, 0, 1);
  run(5);
  restore();
  add('reopen');
  add('part.jump', walker, 3);
  walk(15, 30);
});
