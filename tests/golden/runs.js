import { replay } from './replay.js';
import { SCENES } from './scenes/index.js';

/** The lines of each scene, by its name. Every way of running them must match one thread in Node. */
export function replayAll(engine, settings) {
  const runs = {};
  for (const [name, { commands }] of Object.entries(SCENES)) {
    const { world, lines } = replay(engine, commands, settings);
    world.destroy();
    runs[name] = lines;
  }
  return runs;
}
