import { replayAll } from './runs.js';

/** Replays the scenes on one of the package's entries, in a browser. */
export async function replayOn({ entry, threads }) {
  const engine = await import(entry);
  const world = new engine.World({ threads });
  await world.ready;
  return { threads: world.threads, runs: replayAll(engine, { threads }) };
}
