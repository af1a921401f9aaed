// Files of format version 1 open in every release: bit for bit under the id that wrote them, and whole under any other.
import { ContactKind, Motion, Replay, Shape, SIMULATION_ID, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectNear, expectRefusal, makeWorld, position, record, run } from '../api/fixture.js';
import { foreignRecording } from '../api/recording-bytes.js';
import { reseal } from '../api/saved-bytes.js';
import { listSets, readExpected, readFixture } from './fixtures.js';
import { carryOn, DT, describeWorld, makeAssortment, PUSH, TAG } from './scene.js';
import { makeShapes } from './shapes.js';

const SETS = listSets().map((set) => ({ set, expected: readExpected(set) }));

function foreign(set, kind) {
  const bytes = readFixture(set, kind);
  if (kind === 'recording') return foreignRecording(bytes);
  bytes[27] = 0x7f;
  return reseal(bytes);
}

function lasting(owner) {
  onTestFinished(() => owner.destroy());
  return owner;
}

/** Ways to the saved world, from a source of files. The state finds shapes that this release has made. */
const OPENERS = {
  world: (read) => lasting(World.deserialize(read('world'))),
  state: (read) => {
    const world = makeWorld();
    for (const shape of Object.values(makeShapes()).flatMap(Object.values))
      world.body(shape, { motion: Motion.Static });
    world.restoreState(read('state'));
    return world;
  },
};

const tagged = (world, tag) => world.bodies.find((body) => body.tag === tag);

describe('under the id that wrote them (after a change to results, see `npm run golden`)', () => {
  const { set, expected } = SETS.find(({ expected }) => expected.simulationId === SIMULATION_ID);
  const read = (kind) => readFixture(set, kind);

  test.each(Object.keys(OPENERS))('the %s goes on bit for bit', (kind) => {
    expect(carryOn(OPENERS[kind](read), expected.steps.length)).toEqual(expected.steps);
  });

  test('the recording verifies, and ends as it did', () => {
    const replay = lasting(new Replay(read('recording'), { exact: true }));
    expect(replay.verify()).toBe(-1);
    replay.seek(replay.length);
    expect(describeWorld(replay.world)).toEqual(expected.endOfRecording);
  });

  test('the shape is written with the same bytes', () => {
    expect(makeAssortment().serialize()).toEqual(read('shape'));
  });
});

test('a state of id 1 finds the shapes that the same calls make now, though their materials leave keys out', () => {
  const world = makeWorld();
  for (const shape of Object.values(makeShapes({ partial: true })).flatMap(Object.values))
    world.body(shape, { motion: Motion.Static });
  world.restoreState(readFixture('v1', 'state'));
  expect(describeWorld(world)).toEqual(readExpected('v1').world);
});

/** These props bounce off a surface with friction, which did not act on rebounds under simulation id 1. */
const REBOUNDING = [15, 17];

/** This cylinder slaps down across two materials, and under simulation id 1 it had no points on the second. */
const SLAPPING = 13;

const leewayOf = (id) => (REBOUNDING.includes(id) ? 0.3 : id === SLAPPING ? 0.1 : 0.05);

test.each(listSets())('under another id, none of %s claims to be exact', (set) => {
  expectRefusal(() => World.deserialize(foreign(set, 'world'), { exact: true }), 'NOT_EXACT');
  expectRefusal(() => new Replay(foreign(set, 'recording'), { exact: true }), 'NOT_EXACT');
});

describe.each(
  SETS.flatMap(({ set, expected }) => [
    [`${set} as it is`, (kind) => readFixture(set, kind), expected],
    [`${set} under another id`, (kind) => foreign(set, kind), expected],
  ]),
)('%s', (_, read, expected) => {
  test('the shape is what the same calls make now', () => {
    const [shape, made] = [Shape.deserialize(read('shape')), makeAssortment()];
    expect(shape.triangles()).toEqual(made.triangles());
    expect(shape.serialize()).toEqual(made.serialize());
  });

  test('the recording plays to much the same end', () => {
    const replay = lasting(new Replay(read('recording')));
    expect(describeWorld(replay.world)).toEqual(expected.world);
    replay.seek(replay.length);
    const { bodies, constraints, parts } = replay.world;
    expect(1 + bodies.length + constraints.length + parts.length).toBe(expected.endOfRecording.length);
    for (const [i, body] of bodies.entries()) {
      const [id, , , ...place] = expected.endOfRecording[1 + i].split(' ').map(Number);
      expect(body.id).toBe(id);
      expectNear(position(body), place.slice(0, 3), expected.simulationId === 1 ? leewayOf(id) : 0.05);
    }
  });

  describe.each(Object.keys(OPENERS))('the %s', (kind) => {
    const open = () => OPENERS[kind](read);

    test('opens whole', () => {
      expect(describeWorld(open())).toEqual(expected.world);
    });

    test('keeps its pending force, for one step', () => {
      const world = open();
      run(world, 2 * DT);
      expectNear(tagged(world, TAG.pushed).vx, (PUSH.force / PUSH.mass) * DT, 1e-6);
    });

    test('reports the touch that had ended, and no old one again', () => {
      const world = open();
      const events = record(world, 1).map(({ kind, a, b }) => [kind, a.tag, b.destroyed]);
      expect(events).toEqual([[ContactKind.Removed, TAG.ground, true]]);
      tagged(world, TAG.sensed).setPosition(3, 9, 0);
      const ended = record(world, DT).map(({ kind, a, sensor }) => [kind, a.tag, sensor]);
      expect(ended).toEqual([
        [ContactKind.Removed, TAG.ground, false],
        [ContactKind.Removed, TAG.sensor, true],
      ]);
    });

    test('has a stack that sleeps on, until its support goes', () => {
      const world = open();
      const top = tagged(world, TAG.top);
      const place = position(top);
      run(world, 1, () => expect(top.awake).toBe(false));
      expect(position(top)).toEqual(place);
      tagged(world, TAG.bottom).destroy();
      run(world, 1);
      expectNear(top.y, 0.2, 0.01);
    });

    test('has a part of each kind, which goes on working', () => {
      const world = open();
      const [water, grab, character, vehicle, ragdoll] = world.parts;
      run(world, 1);
      const [floating] = world.overlapPoint(0, 1, -20);
      expectNear([floating.y, grab.body.y, character.y], [1, 2, 0], 0.02);
      expect([water.type, character.ground.tag]).toEqual(['water', TAG.ground]);
      expect(vehicle.wheels.map((wheel) => wheel.load > 0)).toEqual([true, true, true, true]);
      expect(ragdoll.bodies[0].y).toBeGreaterThan(0.8);
    });

    test('has joints that hold, a filter that parts, and floors that bear', () => {
      const world = open();
      const steady = world.bodies.filter(({ tag }) => [TAG.hung, TAG.ghost, TAG.restless].includes(tag));
      const places = steady.flatMap(position);
      run(world, 2);
      expectNear(steady.flatMap(position), places, 0.02);
      for (const body of world.bodies.filter(({ motion }) => motion === Motion.Dynamic)) {
        expect(body.bounds().min[1], `body ${body.id}`).toBeGreaterThan(-0.02);
      }
    });
  });
});
