// The commands of game parts, for replay.js. native/parts.c does the same in C.
import { PART_WORDS, PARTS } from './commands.js';

const FLAGS = ['holdRotation', 'abs', 'events'];

/** From options such as `force.region.radius`, as numbers, to what the maker takes. */
function nest(flat) {
  const options = {};
  for (const [path, value] of Object.entries(flat)) {
    const keys = path.split('.').slice(1);
    const last = keys.pop();
    const holder = keys.reduce((outer, key) => Object.assign(outer, { [key]: { ...outer[key] } })[key], options);
    holder[last] = FLAGS.includes(last) ? Boolean(value) : (PART_WORDS[last]?.[value] ?? value);
  }
  return options;
}

const MAKERS = {
  force(world, body, options, type, listed) {
    const bodies = listed.length > 0 ? listed.map((id) => world.bodyById(id)) : undefined;
    world.force({ type: PART_WORDS.type[type], anchor: body, bodies, ...options });
  },
  grab: (world, body, { point, holder, ...options }) =>
    world.grab(body, point, { ...options, holder: holder && world.bodyById(holder) }),
  character: (world, _, options) => world.character(options),
  vehicle: (world, body, options) => world.vehicle(body, options),
  ragdoll: (world, _, options) => world.ragdoll(options),
};

const METHODS = ['moveTo', 'turnTo', 'move', 'walk', 'setUp', 'jump', 'setHeight', 'setTargetRoot', 'setStrength'];

export function partVerbs(run) {
  const part = (id) => run.world.partById(id);
  let draft;
  return {
    draftPart(kind, host, type, ...listed) {
      draft = (options) => MAKERS[PARTS[kind]](run.world, run.world.bodyById(host), options, type, listed);
    },
    editForce(id) {
      draft = (options) => part(id).set(options);
    },
    commitPart: () => draft(nest(run.takeOptions())),
    switchPart: (id, on) => part(id).setEnabled(Boolean(on)),
    destroyPart: (id) => part(id).destroy(),
    explode: (x, y, z, radius, impulse, per) =>
      run.world.explode({ position: [x, y, z], radius, impulse, per: PART_WORDS.per[per] }),
    'part.drive': (id, throttle, brake, handbrake, steer) =>
      Object.assign(part(id), { throttle, brake, handbrake, steer }),
    ...Object.fromEntries(METHODS.map((name) => [`part.${name}`, (id, ...numbers) => part(id)[name](...numbers)])),
  };
}
