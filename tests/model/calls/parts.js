// A part's facts are its `host`, the ids of the bodies and constraints that it made, and the `fields` that must read
// as they were set.
import assert from 'node:assert/strict';
import { Motion } from 'cairn-physics';
import { expectNear } from '../../api/fixture.js';
import { list } from '../../api/levels.js';
import { FORCES, TAIL } from '../../api/random-calls.js';
import { mayPassLimit } from '../arguments.js';
import { change } from './bodies.js';
import { addConstraint } from './constraints.js';
import { unbreakable } from './shapes.js';

/** The parent of each bone of the human, and those that are on hinges. */
const HUMAN = [undefined, 0, 1, 2, 2, 4, 2, 6, 0, 8, 0, 10];
const HINGED = [5, 7, 9, 11];

export const partOptions = (roll) => roll.some({ tag: roll.whole(99), enabled: roll.chance(0.8), userData: 'part' });
const bodyOptions = (roll) => ({ layer: roll.whole(3), events: roll.chance(0.7) });
const notDynamic = (body) => body.facts.options.motion !== Motion.Dynamic && 'WRONG_MOTION';
const ofCharacter = ({ world, real }) =>
  [...world.members.Part.values()].some(({ facts }) => facts.kind === 'character' && facts.host === real.id) &&
  'WRONG_SHAPE';
const notWater = ({ it }) => it.facts.fields.type !== 'water' && 'INVALID_ARGUMENT';

function setEnabled(part, enabled) {
  const { world, facts } = part;
  if (facts.enabled === enabled) return;
  facts.enabled = enabled;
  for (const body of facts.bodies.flatMap((id) => world.members.Body.get(id) ?? [])) change(body, { enabled });
}

/** `contents` adds what the part makes to the model, and gives the facts of its kind. */
export const maker = (kind, contents, call) => [
  `World#${kind}`,
  {
    weight: 3,
    changes: true,
    doubts: mayPassLimit,
    after({ it }, real, ...args) {
      const { tag = 0, enabled = true, userData } = args.at(-1);
      const facts = { kind, tag, enabled: true, bodies: [], constraints: [], fields: {}, ...contents(it, ...args) };
      const part = it.add('Part', facts, userData);
      assert.ok(part.real === real);
      setEnabled(part, enabled);
    },
    ...call,
  },
];

function addBones(world, { bones, layer, events }) {
  const parents = bones?.map(({ parent }) => parent) ?? HUMAN;
  const bodies = parents.map(() => world.addBody(null, { layer, events }).id);
  const constraints = parents.map((parent, bone) => {
    const kind = bone === 0 ? 'drive' : !bones && HINGED.includes(bone) ? 'hinge' : 'ball';
    const axes = kind === 'ball' ? ['angleX', 'coneX'] : undefined;
    return addConstraint(world, kind, bodies[bone], bodies[parent], { axes }).id;
  });
  return { bodies, constraints };
}

const wingChanges = (roll) => roll.some({ position: roll.rate(1), area: roll.or(2, 0, 1e18), aspectRatio: 2 });
const rotorChanges = (roll) => roll.some({ position: roll.rate(1), radius: roll.or(0.5, 1e9), torqueRatio: 0.1 });

const MAKERS = [
  maker('force', (_, { anchor, type }) => ({ host: anchor?.id, fields: { type } }), {
    needs: 'Body',
    args({ roll, scene, it }) {
      const body = () => scene.pick(roll, 'Body', it);
      const place = { position: roll.vector(1), anchor: roll.chance(0.3) ? body() : null };
      return [{ ...place, ...roll.pick(FORCES)(roll, body()), ...partOptions(roll) }];
    },
  }),
  maker('grab', (world, { id }) => ({ host: id, constraints: [addConstraint(world, 'drive', id, undefined, {}).id] }), {
    needs: 'Body',
    args: ({ roll, scene, it }) => [
      scene.pick(roll, 'Body', it),
      roll.place(),
      { ...roll.some({ maxSpeed: 3, holdRotation: true, frequency: roll.or(8, 0.01, 1e9) }), ...partOptions(roll) },
    ],
    refusals: (_, body) => notDynamic(body),
  }),
  maker(
    'character',
    (world, { layer, events }) => {
      const { id } = world.addBody(null, { layer, events });
      return { host: id, bodies: [id] };
    },
    {
      args: ({ roll }) => [
        { position: roll.point(), radius: 0.3, height: 1.8, ...bodyOptions(roll), ...partOptions(roll) },
      ],
    },
  ),
  maker('vehicle', (_, { id }) => ({ host: id }), {
    needs: 'Body',
    args({ roll, scene, it }) {
      const wheels = list(1 + roll.whole(5), () => ({ position: roll.vector(1), width: roll.pick([0, 0.2]) }));
      const own = roll.some({ wheels, tire: 'magicFormula', type: roll.pick(['motorbike', 'tracked']), up: [1, 0, 0] });
      return [scene.pick(roll, 'Body', it), { ...own, ...partOptions(roll) }];
    },
    refusals({ it }, chassis) {
      const taken = [...it.members.Part.values()].some(
        ({ facts }) => facts.kind === 'vehicle' && facts.host === chassis.id,
      );
      return [notDynamic(chassis), taken && 'INVALID_ARGUMENT'];
    },
  }),
  maker('accelerometer', (_, { id }) => ({ host: id }), {
    needs: 'Body',
    args: ({ roll, scene, it }) => [
      scene.pick(roll, 'Body', it),
      { ...roll.some({ position: roll.rate(1) }), ...partOptions(roll) },
    ],
  }),
  // Nothing strikes this hard, so the model need not follow what a step breaks. tests/api/random-calls.js has that.
  maker('breakable', (_, { id }) => ({ host: id }), {
    needs: 'Body',
    args: ({ roll, scene, it }) => [
      scene.pick(roll, 'Body', it),
      { impulse: 1e30, ...roll.some({ pieces: roll.whole(9), bonded: true }), ...partOptions(roll) },
    ],
    refusals: (_, body) => unbreakable(body.facts.shape) || ofCharacter(body),
  }),
  ...Object.entries({ wing: wingChanges, rotor: rotorChanges }).map(([kind, changes]) =>
    maker(kind, (_, { id }) => ({ host: id }), {
      needs: 'Body',
      args: ({ roll, scene, it }) => [scene.pick(roll, 'Body', it), { ...changes(roll), ...partOptions(roll) }],
    }),
  ),
  maker('ragdoll', addBones, {
    weight: 2,
    args: ({ roll }) => [
      {
        ...(roll.chance(0.8) && { bones: TAIL.map(({ parent, ...bone }, i) => (i ? { parent, ...bone } : bone)) }),
        position: roll.point(),
        strength: roll.pick([0, 1, 10]),
        ...bodyOptions(roll),
        ...partOptions(roll),
      },
    ],
  }),
];

export const command = (args, more) => ({ changes: true, args, ...more });

export const assignment = (field, draw) =>
  command(({ roll }) => [draw(roll)], {
    after({ it }, _, value) {
      it.facts.fields = { ...it.facts.fields, [field]: value };
    },
  });

const pedal = (field) => assignment(field, (roll) => roll.pick([0, 0.5, 1]));
const destroy = { changes: true, lasting: true, after: ({ it }) => it.destroyed || it.world.remove('Part', it.id) };
const poseReader = (count) => ({ args: ({ roll, it }) => [roll.output(7 * count(it)), roll.between(0, 1)] });
const spacing = {
  unbounded: true,
  needs: 'Body',
  args: ({ roll, scene, it }) => [scene.pick(roll, 'Body', it)],
  refusals: ({ it }, other) => other.id === it.facts.host && 'INVALID_ARGUMENT',
  // A chassis that is no longer dynamic may have been given a shape that cannot be cast.
  doubts: ({ it }) => it.real.chassis.motion !== Motion.Dynamic && 'WRONG_SHAPE',
  after: (_, value) => assert.ok(value >= 0),
};
const bone = ({ roll, it }) => roll.whole(it.facts.bodies.length);
const pose = command(({ roll, it }) => [it.facts.bodies.flatMap(() => [...roll.point(), ...roll.turn()])], {
  doubts: mayPassLimit,
});

export const PART_CALLS = {
  ...Object.fromEntries(MAKERS),
  'World#explode': command(({ roll }) => [
    { position: roll.place(), radius: roll.or(3, 1e9), impulse: roll.or(4, 1e30), per: roll.pick(['mass', 'area']) },
  ]),
  'Part#tag=': command(({ roll }) => [roll.whole(99)], {
    after({ it }, _, tag) {
      it.facts.tag = tag;
    },
  }),
  'Part#setEnabled': command(({ roll }) => [roll.chance(0.6)], {
    weight: 6,
    after: ({ it }, _, on) => setEnabled(it, on),
  }),
  'Part#destroy': { ...destroy, weight: 5 },
  'Part#get': {},
  'Force#get': {},
  'Grab#get': {},
  'Character#get': {},
  'Vehicle#get': {},
  'Ragdoll#get': {},
  'Accelerometer#get': {},
  'Breakable#get': {},
  'Force#set': command(({ roll }) => [{ position: roll.point(), mask: roll.pick([-1, 6]) }]),
  'Force#heightAt': { args: ({ roll }) => [...roll.place(), roll.between(0, 1)], refusals: notWater },
  'Force#readHeights': { args: ({ roll }) => [[...roll.place(), ...roll.place()], roll.output(2)], refusals: notWater },
  'World#gravityAt': { args: ({ roll }) => [...roll.place(), roll.output(3)] },
  'Grab#moveTo': command(({ roll }) => roll.point()),
  'Grab#turnTo': command(({ roll }) => roll.turn()),
  'Grab#release': destroy,
  'Character#move': command(({ roll }) => roll.rate(4).slice(1), { weight: 5 }),
  'Character#walk': command(({ roll }) => roll.rate(4)),
  'Character#setUp': command(({ roll }) => roll.vector(1)),
  'Character#jump': command(({ roll }) => [roll.or(4, 1e9)]),
  'Character#setVelocity': command(({ roll }) => roll.rate(5)),
  'Character#setPosition': command(({ roll }) => roll.place(), {
    after: ({ it: { real } }, _, ...feet) => expectNear([real.x, real.y, real.z], feet, 1e-6),
  }),
  'Character#setHeight': command(({ roll }) => [roll.between(0.7, 2)], {
    after({ it, world }, done, height) {
      assert.equal(it.real.height === Math.fround(height), done);
      if (done) world.members.Body.get(it.facts.host).facts.shape = null;
    },
  }),
  'Character#set': command(({ roll }) => [
    roll.some({ maxSlope: 1, stepHeight: roll.or(0.2, 0, 1e9), acceleration: roll.or(9, 1e9), pushForce: 50 }),
  ]),
  'Character#readPose': poseReader(() => 1),
  'Vehicle#throttle=': pedal('throttle'),
  'Vehicle#brake=': pedal('brake'),
  'Vehicle#handbrake=': pedal('handbrake'),
  'Vehicle#steer=': assignment('steer', (roll) => roll.pick([-1, 0, 0.25])),
  'Vehicle#weather=': assignment('weather', (roll) => roll.pick(['dry', 'ice', 'flooded'])),
  'Vehicle#gear=': command(({ roll }) => [roll.pick([-1, 0, 1, 2])]),
  'Vehicle#set': command(({ roll }) => [
    roll.some({
      abs: false,
      differential: 'locked',
      engine: { torque: roll.or(400, 1e30) },
      gearbox: { automatic: false, ratios: [3, 2] },
      wheel: { frequency: roll.or(2, 1e9), width: 0.1 },
    }),
  ]),
  'Vehicle#gapTo': spacing,
  'Vehicle#headway': spacing,
  'Vehicle#timeToCollision': spacing,
  'Wing#get': {},
  'Wing#set': command(({ roll }) => [wingChanges(roll)]),
  'Wing#angle=': assignment('angle', (roll) => roll.pick([-1, 0, 0.25])),
  'Rotor#get': {},
  'Rotor#set': command(({ roll }) => [rotorChanges(roll)]),
  'Rotor#thrust=': assignment('thrust', (roll) => roll.pick([-64, 0, 2 ** 90])),
  'VehicleWheel#readPose': poseReader(() => 1),
  'Ragdoll#readPose': poseReader((it) => it.facts.bodies.length),
  'Ragdoll#constraint': {
    args: (context) => [bone(context)],
    after({ it, world }, found, index) {
      assert.ok(found === (world.members.Constraint.get(it.facts.constraints[index])?.real ?? null));
    },
  },
  'Ragdoll#setPose': pose,
  'Ragdoll#setTargetPose': pose,
  'Ragdoll#setTargetRoot': command(({ roll }) => [...roll.point(), ...roll.turn()], { doubts: mayPassLimit }),
  'Ragdoll#setStrength': assignment('strength', (roll) => roll.pick([0, 0.5, 10])),
  'Ragdoll#setBoneStrength': command((context) => [bone(context), context.roll.pick([0, 2])]),
};
