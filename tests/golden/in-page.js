// What the tests call in a browser, on one of the package's entries.
import { continueFrom, serializeHalfway } from './halfway.js';
import { replayAll } from './runs.js';

export async function replayOn({ entry, threads, files }) {
  const engine = await import(entry);
  const world = new engine.World({ threads });
  await world.ready;
  const runs = files ? continueFrom(files, engine, { threads }) : replayAll(engine, { threads });
  return { threads: world.threads, runs };
}

export async function serializeOn({ entry }) {
  return serializeHalfway(await import(entry));
}
