import * as engine from 'cairn-physics';
import { expect, test } from 'vitest';
import { replay } from './replay.js';
import { SCENES } from './scenes/index.js';

function linesOf(commands) {
  const { world, lines } = replay(engine, commands);
  world.destroy();
  return lines;
}

test.each(Object.keys(SCENES))('%s is unchanged by moving to a new world, through a file, every 9 steps', (name) => {
  const { commands } = SCENES[name];
  let steps = 0;
  const interrupted = commands.flatMap((command) =>
    command[0] === 'step' && steps++ % 9 === 0 ? [['reopen'], command] : [command],
  );
  expect(linesOf(interrupted)).toEqual(linesOf(commands));
});
