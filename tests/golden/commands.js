// Writes the list of commands that replay.js and replay.c both follow. A command is a verb and numbers. An option of a
// body is a command too, and applies to the next `body`. So a `material` applies to the next `mesh`, `heightField` or
// `child`, and a `child` to the next `compound`.

export const STATIC = 0;
export const KINEMATIC = 1;
const DT = 1 / 60;

export const commands = [];

let shapeCount = 0;
let bodyCount = 0;
let seed = 1;

export const add = (...command) => commands.push(command);

// Only exactly rounded arithmetic, so that every JavaScript engine makes the same scene.
export function random(low, high) {
  seed = (seed * 48271) % 2147483647;
  return low + ((high - low) * seed) / 2147483647;
}

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const randoms = (count, limit) => times(count, () => random(-limit, limit));

export function shape(...command) {
  add(...command);
  return shapeCount++;
}

export function body(shapeIndex, options) {
  for (const [name, value] of Object.entries(options)) add(name, ...[value].flat().map(Number));
  add('body', shapeIndex);
  return ++bodyCount;
}

export function run(steps, collisionSteps = 1) {
  for (let i = 0; i < steps; i++) add('step', DT, collisionSteps);
  add('check');
}
