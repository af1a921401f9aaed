import { replay } from './replay.js';
import { SCENES } from './scenes/index.js';

/** The lines of each scene, by its name. Every way of running them must match one thread in Node. */
export function replayAll(engine, settings, names = Object.keys(SCENES)) {
  const runs = {};
  for (const name of names) {
    const { world, lines } = replay(engine, SCENES[name].commands, settings);
    world.destroy();
    runs[name] = lines;
  }
  return runs;
}
