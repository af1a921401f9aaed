import * as engine from 'cairn-physics';
import { replay } from './replay.js';

/** What the scene gives on one thread in Node, which every other way of running it must match. */
export function referenceLines() {
  const world = new engine.World();
  const lines = replay(engine, world);
  world.destroy();
  return lines;
}
