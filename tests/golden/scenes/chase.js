// A driven ragdoll runs after a target that speeds up, turns, leaps, comes late and stops coming.
import { add, part, restore, run, save, scene } from '../commands.js';
import { ground } from './props.js';

export const chase = scene({}, () => {
  ground({ friction: 1 });
  const runner = part('ragdoll', { position: [0, 0.0625, 0], velocity: [0, 0, 3], strength: 1 });
  for (let tick = 0; tick < 40; tick++) {
    add('part.setTargetRoot', runner, tick < 25 ? 0 : 0.5, 1, tick / 16 + (tick * tick) / 1024, 0, tick / 64, 0, 1);
    if (tick === 10) {
      save();
      run(3);
      restore();
    }
    if (tick === 20) add('reopen');
    run(tick === 30 ? 2 : 1, tick < 35 ? 1 : 2);
  }
  run(16);
  return { runner };
});
