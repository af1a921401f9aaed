import { expect, test } from 'vitest';
import { sheet } from '../support/sheet.js';
import { createGame, expectLockstep, Match } from './rollback-match.js';

/** A shot tears a flag, or replaces a rope with one of a new length, which a rollback must then take back. */
function createDrapedGame() {
  const game = createGame();
  game.world.cloth({ ...sheet(2), position: [-3, 1, 1], events: true }).pin([0, 2]);
  function step(world, inputs, context) {
    const [cloth, rope] = ['cloth', 'rope'].map((wanted) => world.parts.find(({ kind }) => kind === wanted));
    const serial = inputs.findLast((input) => input?.fire)?.serial;
    if (serial !== undefined && world.tick % 4 === 0) {
      cloth.tear(serial % 3);
      rope?.destroy();
      world.rope({ from: [3, 2, 0], to: [4 + serial / 100, 2, 0], segments: 3 }).pin(0);
      context.emit('rope');
    }
    game.step(world, inputs, context);
  }
  return { ...game, step };
}

test('a match with cloth and ropes that come and go is the same as lockstep, for a late guest too', () => {
  const match = new Match(3, { inputDelay: 0 }, createDrapedGame);
  match.join({ delay: 3, jitter: 2 }, { inputDelay: 0 });
  match.run(50);
  const late = match.join({ delay: 2 });
  match.run(50);
  expectLockstep(match);
  expect(late.confirmed.filter(({ events }) => events.includes('rope')).length).toBeGreaterThan(1);
  expect(match.peers.map(({ loads }) => loads.length)).toEqual([0, 1, 1]);
});
