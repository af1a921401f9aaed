// Data of an earlier release has shorter structs and records. These cut members off today's, and list the sizes that
// are left: what was cut must take its default, and all else be read from where it has moved to.
import { Replay, Shape, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import * as layout from '../../bindings-ts/api/module/layout.generated.ts';
import { addGround, CUBE, expectRefusal, makeWorld, run } from '../api/fixture.js';
import { callsOf } from '../api/recording-bytes.js';
import { rebuilt, sectionsOf, sizesOf } from '../api/saved-bytes.js';

const { BODY_OPTIONS, CHARACTER_DEF, CHARACTER_OPTIONS, MATERIAL, PART_KIND, VEHICLE, VEHICLE_DEF } = layout;
const { AXIS_DEF, BONE_DEF, JOINT_OPTIONS, RAGDOLL_DEF, WHEEL, WHEEL_DEF } = layout;

const CALL = { jointCreate: 22, axisSet: 25, partCreate: 26, command: 28 };
const CUT = 8;

/** Without the last bytes before each of `ends`. */
const cut = (bytes, ...ends) => Buffer.from(bytes.filter((_, i) => !ends.some((end) => i >= end - CUT && i < end)));
const endsOfItems = (bytes, start, stride, end) =>
  Array.from({ length: (bytes.length - start) / stride }, (_, i) => start + i * stride + end);

const ofRecords = (tag, end) => (sections) => {
  const { stride, data } = sections[tag];
  sections[tag] = { stride: stride - CUT, data: cut(data, ...endsOfItems(data, 0, stride, end ?? stride)) };
};

const ofParts = (kind, endsOf) => (sections) => {
  const heads = Buffer.from(sections.GAME.data);
  const blocks = [];
  for (let at = 0, start = 0; at < heads.length; at += sections.GAME.stride) {
    const block = sections.GDAT.data.subarray(start, start + heads.readUInt32LE(at + 12));
    start += block.length;
    blocks.push(heads.readUInt32LE(at + 4) === kind ? cut(block, ...endsOf(block)) : block);
    heads.writeUInt32LE(blocks.at(-1).length, at + 12);
  }
  sections.GAME.data = heads;
  sections.GDAT.data = Buffer.concat(blocks);
};

const BONES = [0, 1].map((i) => ({ from: [20, 1 + i, 0], to: [20, 1.6 + i, 0], radius: 0.1, ...(i && { parent: 0 }) }));

/** Each thing is made and then changed, and has options on both sides of each cut. `given` are those that are cut. */
function build(world, given = {}) {
  addGround(world, { ...given.material });
  const crate = world.body(CUBE, { position: [0, 1, 0], friction: 0.75, linearDamping: 0.25, ...given.material });
  crate.set({ layer: 3 });
  const hinge = world.hinge(crate, null, [0, 1, 0], [0, 0, 1], { max: 1, breakForce: 1e6, ...given.joint });
  hinge.set({ breakTorque: 2e6, motor: { target: 0.5, ...given.motor } });
  const character = world.character({ position: [5, 0, 0], stepHeight: 0.25, mass: 50, ...given.character });
  character.set({ maxSlope: 0.5 });
  const chassis = world.body(CUBE, { position: [10, 1, 0] });
  const wheel = { travel: 0.25, brakeTorque: 0, handbrakeTorque: 0, ...given.wheel };
  world.vehicle(chassis, { tire: { grip: 2 }, wheel, engine: { torque: 9 }, weather: 'wet' }).set({ lift: -2 });
  world.ragdoll({ bones: BONES, friction: 0.25 });
  return world;
}

const optionsOf = (world) =>
  [world.bodies, world.constraints, world.parts].map((list) => list.map((each) => each.get()));

const isOfPart = (kind, id, command) => (call) =>
  call.kind === CALL.partCreate
    ? (call.number?.readUInt32LE() ?? 0) === kind
    : call.kind === CALL.command && call.id.readUInt32LE() === id && call.number?.readUInt32LE() === command;
const isOfCharacter = isOfPart(PART_KIND.character, 1, layout.CHARACTER_COMMAND.setOptions);
const isOfVehicle = isOfPart(PART_KIND.vehicle, 2, layout.VEHICLE_COMMAND.set);

const CASES = {
  'a material, which is inside the options of a body': {
    shorter: ['Material', 'BodyOptions'],
    given: { material: { id: 7, frictionCombine: 'minimum' } },
    state: ofRecords('OPTS', BODY_OPTIONS.material + MATERIAL.size),
    call: ({ bodyOptions }) => bodyOptions && { bodyOptions: cut(bodyOptions, BODY_OPTIONS.material + MATERIAL.size) },
  },
  'the options of a joint': {
    shorter: ['JointOptions'],
    given: { joint: { collide: true } },
    state: ofRecords('JOIN'),
    call: ({ jointOptions }) => jointOptions && { jointOptions: cut(jointOptions, JOINT_OPTIONS.size) },
    // A ragdoll's drive is disabled, which is not the default.
    observe: (world) => world.constraints[0].get(),
  },
  'an axis': {
    shorter: ['AxisDef'],
    given: { motor: { speed: 2, maxForce: 3 } },
    state: ofRecords('AXES'),
    call: ({ kind, data }) => [CALL.jointCreate, CALL.axisSet].includes(kind) && { data: cut(data, AXIS_DEF.size) },
  },
  'the options of a character, which are inside its def and its data': {
    shorter: ['CharacterOptions', 'CharacterDef', 'Character'],
    given: { character: { airControl: 0.5, pushForce: 9 } },
    state: ofParts(PART_KIND.character, () => [CHARACTER_OPTIONS.size]),
    call: (call) =>
      isOfCharacter(call) && {
        data: cut(call.data, (call.kind === CALL.partCreate ? CHARACTER_DEF.options : 0) + CHARACTER_OPTIONS.size),
      },
  },
  'each wheel of a vehicle': {
    shorter: ['WheelDef', 'Wheel'],
    given: { wheel: { brakeTorque: 5, handbrakeTorque: 6 } },
    state: ofParts(PART_KIND.vehicle, (data) =>
      endsOfItems(data, VEHICLE.size, WHEEL.size, WHEEL.def + WHEEL_DEF.size),
    ),
    call: (call) =>
      isOfVehicle(call) && {
        data: cut(call.data, ...endsOfItems(call.data, VEHICLE_DEF.size, WHEEL_DEF.size, WHEEL_DEF.size)),
      },
  },
  'the def of a ragdoll and each of its bones': {
    shorter: ['RagdollDef', 'BoneDef'],
    state: () => {},
    call: (call) =>
      isOfPart(PART_KIND.ragdoll)(call) && {
        data: cut(
          call.data,
          RAGDOLL_DEF.size,
          ...endsOfItems(call.data, RAGDOLL_DEF.size, BONE_DEF.size, BONE_DEF.size),
        ),
      },
  },
};

function lasting(owner) {
  onTestFinished(() => owner.destroy());
  return owner;
}

function changed(bytes, names, change, by = -CUT) {
  const [sections, sizes] = [sectionsOf(bytes), sizesOf(bytes)];
  for (const name of names) sizes[name] += by;
  change(sections);
  return rebuilt(bytes, sections, sizes);
}

function changedCalls(bytes, names, change) {
  const pieces = callsOf(bytes).flatMap((call) => {
    const { kind, tick, ...parts } = { ...call, ...change(call) };
    if (parts.length) parts.length = Buffer.from(Uint32Array.of(parts.data.length).buffer);
    return Object.values(parts);
  });
  return changed(bytes, names, (sections) => Object.assign(sections.CALL, { data: Buffer.concat(pieces) }));
}

describe.each(Object.entries(CASES))(
  'with a shorter form of %s',
  (_, { shorter, given, state, call, observe = optionsOf }) => {
    const expected = () => observe(build(makeWorld()));

    test('a world and a state take the defaults', () => {
      const world = build(makeWorld(), given);
      if (given) expect(observe(world)).not.toEqual(expected());
      expect(observe(lasting(World.deserialize(changed(world.serialize(), shorter, state))))).toEqual(expected());
      world.restoreState(changed(world.saveState(), shorter, state));
      expect(observe(world)).toEqual(expected());
    });

    test('a recording plays as if the defaults had been given', () => {
      const world = makeWorld();
      const recording = world.record();
      run(build(world, given), 0.1);
      const replay = lasting(new Replay(changedCalls(recording.finish(), shorter, call)));
      replay.seek(replay.length);
      const usual = build(makeWorld());
      run(usual, 0.1);
      expect(replay.world.diff(usual)).toEqual([]);
    });
  },
);

test('a shape with shorter materials takes the defaults', () => {
  const make = (more) => Shape.compound([{ shape: CUBE, material: { friction: 0.5, restitution: 0.25, ...more } }]);
  const file = changed(make({ id: 7 }).serialize(), ['Material'], ({ SHAP }) => {
    const last = 20 + SHAP.data.readUInt32LE(12);
    SHAP.data = cut(SHAP.data, SHAP.data.length);
    SHAP.data.writeUInt32LE(SHAP.data.length - last - 20, last + 12);
  });
  const whole = { staticFriction: null, rollingResistance: 0, surfaceVelocity: [0, 0, 0], id: 0 };
  const expected = make({ ...whole, frictionCombine: null, restitutionCombine: null });
  expect(Shape.deserialize(file).serialize()).toEqual(expected.serialize());
});

test("a shorter record of the engine's own has zeros for what it lacks", () => {
  const world = makeWorld();
  for (const x of [0, 2]) world.body(CUBE, { position: [x, 0, 0], gravityFactor: 0 });
  run(world, 0.1);
  const opened = lasting(World.deserialize(changed(world.serialize(), [], ofRecords('BODY'))));
  expect(opened.diff(world).map(({ id, field, value }) => [id, field, value])).toEqual([
    [1, 'quietTime', 0],
    [2, 'quietTime', 0],
  ]);
});

describe('what cannot be read is refused', () => {
  const file = () => build(makeWorld()).serialize();

  test.each(Object.keys(sizesOf(CUBE.serialize())))('a %s that is longer, or of no possible size', (name) => {
    const open = (by) => () => World.deserialize(changed(file(), [name], () => {}, by));
    expectRefusal(open(CUT), 'DATA_TOO_NEW', 'later release');
    expectRefusal(open(-2), 'DATA_CORRUPT', 'size of a struct');
    expectRefusal(open(-sizesOf(file())[name]), 'DATA_CORRUPT', 'size of a struct');
  });

  test.each(['WRLD', 'BODY', 'JOIN', 'GAME'])('a longer record of %s', (tag) => {
    const lengthen = (sections) => {
      sections[tag] = { stride: sections[tag].stride + CUT, data: Buffer.alloc(sections[tag].stride + CUT) };
    };
    expectRefusal(() => World.deserialize(changed(file(), [], lengthen)), 'DATA_TOO_NEW', 'longer');
  });

  test.each(['BodyOptions', 'AxisDef', 'Character', 'Vehicle'])('a list of sizes that is wrong about a %s', (name) => {
    expectRefusal(() => World.deserialize(changed(file(), [name], () => {})), 'DATA_CORRUPT');
  });
});
