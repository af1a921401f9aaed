// Writes the lists of commands that replay.js and native/ both follow. A command is a verb and numbers. An option is a
// command too, and applies to the next `world`, `body` or `set`. So a `material` applies to the next `mesh`,
// `heightField` or `child`, and a `child` to the next `compound`.

export const STATIC = 0;
export const KINEMATIC = 1;
export const DYNAMIC = 2;
export const DT = 1 / 60;

// As in cn_Combine, cn_JointKind and cn_Axis.
export const COMBINES = [null, 'multiply', 'maximum', 'minimum', 'average', 'weakAverage'];
export const KINDS = ['hinge', 'slider', 'fixed', 'ball', 'distance', 'wheel', 'sixDof', 'drive'];
export const AXES = [
  ...['x', 'y', 'z', 'angleX', 'angleY', 'angleZ', 'radiusX', 'radiusY', 'radiusZ', 'coneX', 'coneY', 'coneZ'],
  ...['distance', 'angle', 'steering', 'spin'],
];

// As in cn_PartKind, and the enumerations that the options of parts take.
export const PARTS = ['force', 'grab', 'character', 'vehicle', 'ragdoll'];
export const PART_WORDS = {
  type: ['directional', 'gravity', 'vortex', 'spring', 'drag', 'wind', 'water'],
  falloff: ['none', 'linear', 'inverse', 'inverseSquare'],
  per: ['body', 'mass', 'area'],
  model: ['brush', 'magicFormula'],
  differential: ['open', 'locked'],
  weather: ['dry', 'wet'],
};

export const WORLD = 0;
export const NONE = [0, 0, 0];

let commands;
let seed;
let shapeCount;
let lastIds;
let savedIds;

export const add = (...command) => commands.push(command);

function addOptions(options, prefix = '') {
  for (const [name, value] of Object.entries(options)) add(prefix + name, ...[value].flat().map(Number));
}

/** Gives the `commands` that `write` adds, with whatever it returns. `lengthUnit` must be the first setting. */
export function scene(settings, write) {
  commands = [];
  seed = 1;
  shapeCount = 0;
  lastIds = { body: 0, joint: 0, part: 0 };
  addOptions(settings, 'world.');
  add('world');
  return { commands, ...write() };
}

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
  addOptions(options);
  add('body', shapeIndex);
  return ++lastIds.body;
}

/** Changes any options of a body but its pose and velocities. */
export function set(id, options) {
  add('draft', id);
  addOptions(options);
  add('set', id);
}

/** `other` is a wheel's suspension axis, or the point on `b`. A drive with a direction is kept upright. */
export function joint(kind, a, b, point, direction = NONE, other = NONE) {
  add('joint', KINDS.indexOf(kind), a, b, ...point, ...direction, ...other);
  return ++lastIds.joint;
}

/** A gear, a pulley or a path, with the numbers that its verb takes. */
export function transmission(kind, ...numbers) {
  add(kind, ...numbers);
  return ++lastIds.joint;
}

function commitPart(kind, options) {
  for (const [path, value] of Object.entries(options)) {
    addOptions({ [path]: PART_WORDS[path.split('.').pop()]?.indexOf(value) ?? value }, `${kind}.`);
  }
  add('commitPart');
}

/** The id of a part that has just been made. */
export const countPart = () => ++lastIds.part;

/** The same for a body that a part has made. */
export const countBody = () => ++lastIds.body;

/** An option inside another is named by its path, as in `'tire.model'`. */
export function part(kind, options, host = WORLD, ...more) {
  add('draftPart', PARTS.indexOf(kind), host, ...more);
  commitPart(kind, options);
  lastIds.body += { character: 1, ragdoll: 12 }[kind] ?? 0;
  lastIds.joint += { grab: 1, ragdoll: 12 }[kind] ?? 0;
  return countPart();
}

export const force = (type, options, anchor, bodies = []) =>
  part('force', options, anchor, PART_WORDS.type.indexOf(type), ...bodies);

export function editForce(id, options) {
  add('editForce', id);
  commitPart('force', options);
}

export function save() {
  add('save');
  savedIds = { ...lastIds };
}

export function restore() {
  add('restore');
  lastIds = { ...savedIds };
}

export function run(steps, collisionSteps = 1) {
  for (let i = 0; i < steps; i++) add('step', DT, collisionSteps);
}
