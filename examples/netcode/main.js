// `npm run netcode`: a server, two clients and a late joiner, over WebSockets on loopback.
import { play } from './client.js';
import { serve } from './server.js';

const LAST_TICK = 300;
const LATE_TICK = 105;

const games = [];
const server = await serve({
  quorum: 2,
  lastTick: LAST_TICK,
  onTick: (tick) => tick === LATE_TICK && games.push(play(server.url, 50)),
});
games.push(play(server.url, 30), play(server.url, 70));

// The late joiner is in the list by the time that the first two have finished.
await Promise.all(games);
const outcomes = await Promise.all(games);
server.close();

const hash = server.world.hash();
for (const { player, joinedAt, rollbacks, stepsRedone, missed, imagined, hash } of outcomes) {
  console.log(
    `player ${player}: ${hash}, joined at tick ${joinedAt}, ${rollbacks} rollbacks of ${stepsRedone} steps in all, ` +
      `${missed} shots missed and ${imagined} imagined`,
  );
}
console.log(`server:   ${hash}, at tick ${server.world.tick}`);
if (outcomes.some((outcome) => outcome.hash !== hash)) process.exitCode = 1;
