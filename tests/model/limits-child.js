// Tries every limit, and prints how each refused call ended and the most memory that the process took.
import assert from 'node:assert/strict';
import { Motion, Shape, World } from 'cairn-physics';
import { LIMIT_CASES, LONG_LISTS } from './limit-cases.js';

function inWorld(prepare, use) {
  const world = new World();
  world.body(Shape.plane(), { motion: Motion.Static });
  world.hinge(world.body(Shape.sphere(0.5), { position: [0, 0.5, 0] }), null, [0, 1, 0], [1, 0, 0]);
  world.step(1 / 60);
  prepare?.(world);
  const result = use(world);
  world.destroy();
  return result;
}

function refusalOf(call, world) {
  const before = world.saveState();
  try {
    call(world);
  } catch ({ code, message }) {
    assert.deepEqual(world.saveState(), before, message);
    return { code, message };
  }
  return { message: `${call} was accepted` };
}

const rows = Object.entries(LIMIT_CASES).map(([name, { prepare, at = [], past = [] }]) => {
  for (const call of at) inWorld(prepare, call);
  return [name, past.map((call) => inWorld(prepare, (world) => refusalOf(call, world)))];
});
const longLists = LONG_LISTS.map((call) => inWorld(null, (world) => refusalOf(call, world)));

console.log(JSON.stringify({ rows: Object.fromEntries(rows), longLists, peakKiB: process.resourceUsage().maxRSS }));
