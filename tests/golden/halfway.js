// Moves each scene's world from one place to another, as a file, halfway through its steps.
import { replay } from './replay.js';
import { SCENES } from './scenes/index.js';

function halves(commands) {
  const steps = commands.flatMap(([verb], index) => (verb === 'step' ? [index] : []));
  const middle = steps[Math.floor(steps.length / 2)];
  return [commands.slice(0, middle), commands.slice(middle)];
}

function mapScenes(work) {
  return Object.fromEntries(Object.entries(SCENES).map(([name, { commands }]) => [name, work(halves(commands), name)]));
}

/** The file of each scene, by its name, as an array that JSON can carry. */
export function serializeHalfway(engine) {
  return mapScenes(([first]) => {
    const { world } = replay(engine, first);
    const file = [...world.serialize()];
    world.destroy();
    return file;
  });
}

/** Like `replayAll`, but halfway each world is destroyed, and the one in its file goes on. */
export function continueFrom(files, engine, settings) {
  return mapScenes(([first, second], name) => {
    const { world, lines } = replay(engine, [...first, ['reopen', Uint8Array.from(files[name])], ...second], settings);
    world.destroy();
    return lines;
  });
}
