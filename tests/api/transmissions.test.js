// Gears, pulleys and paths with states, files, recordings, threads and single things; and what they refuse.
import { Motor, Replay, Shape, World } from 'cairn-physics';
import { expect, test } from 'vitest';
import { addGround, BALL, DT, expectRefusal, makeWorld, run, state } from './fixture.js';

const [Y, Z] = [
  [0, 1, 0],
  [0, 0, 1],
];
const TRACK = [0, 3, 6, 1, 2.5, 6, 2, 2.8, 7, 3, 2, 6];

function addMachines(world, x = 0) {
  const at = (dx, y, z = 0) => [x + dx, y, z];
  const hinges = [0, 1, 2].map((i) => world.hinge(world.body(BALL, { position: at(i, 3) }), null, at(i, 3), Z));
  hinges[0].motor(Motor.Velocity, 7, 500);
  const rack = world.slider(world.body(BALL, { position: at(4, 3) }), null, at(4, 3), Y);
  const [a, b] = [0, 3].map((dx) => world.body(BALL, { position: at(dx, 2, 3), mass: 1 + dx }));
  const points = TRACK.map((value, i) => (i % 3 === 0 ? x + value : value));
  return [
    world.gear(hinges[1], hinges[0], -0.3),
    world.gear(hinges[2], hinges[1], -1.7, { backlash: 0.05 }),
    world.gear(rack, hinges[2], 0.1),
    world.pulley(a, b, at(0, 2, 3), at(3, 2, 3), at(0.5, 6, 3), at(3, 6, 3), { ratio: 2, friction: 0.1 }),
    world.path(world.body(BALL, { position: at(0, 3, 6) }), null, points, { follow: true, closed: true }),
  ];
}

function makeMachines(options) {
  const world = makeWorld(options);
  addGround(world);
  return { world, joints: addMachines(world) };
}

test('they go on to the bit after a restore, from a file and from a recording', () => {
  const { world, joints } = makeMachines();
  const recording = world.record();
  addMachines(world, 10);
  run(world, 0.5);
  const [saved, copy] = [world.saveState(), World.deserialize(world.serialize())];
  run(world, 1);
  const hash = world.hash();
  for (const joint of joints) joint.destroy();
  addMachines(world, 20);
  world.restoreState(saved);
  for (const each of [world, copy]) {
    run(each, 1);
    expect(each.hash()).toBe(hash);
  }
  expect(joints.map((joint) => copy.constraintById(joint.id).get())).toEqual(joints.map((joint) => joint.get()));
  expect(copy.constraintById(joints[4].id).value()).toBe(joints[4].value());
  copy.destroy();
  const replay = new Replay(recording.finish());
  while (replay.step());
  expect(replay.world.hash()).toBe(hash);
  replay.destroy();
});

test('threads, and machines that came and went, change no bit', async () => {
  const states = [];
  for (const threads of [1, 2]) {
    const { world } = makeMachines({ threads });
    await world.ready;
    const bodies = [...world.bodies];
    for (let i = 1; i <= 10 * threads; i++) {
      const joints = addMachines(world, 1000 + 10 * i);
      if (i % 2 === 0) for (const joint of joints) joint.destroy();
    }
    run(world, 1);
    states.push(bodies.map(state));
  }
  expect(states[1]).toEqual(states[0]);
});

test('stepOnly moves their bodies as a step does', () => {
  const [whole, part] = [makeMachines().world, makeMachines().world];
  for (let i = 0; i < 30; i++) {
    whole.step(DT);
    part.stepOnly(part.bodies.slice(1), DT);
  }
  expect(part.bodies.map(state)).toEqual(whole.bodies.map(state));
});

test('giving get to set changes nothing', () => {
  const { world, joints } = makeMachines();
  run(world, 0.2);
  const hash = world.hash();
  for (const joint of joints) joint.set(joint.get());
  expect(world.hash()).toBe(hash);
  expect(joints.map((joint) => joint.kind)).toEqual(['gear', 'gear', 'gear', 'pulley', 'path']);
});

test('bad arguments are refused, and change nothing', () => {
  const { world, joints } = makeMachines();
  const [first, second] = world.constraints;
  const [a, b] = world.bodies.slice(1);
  const weld = world.fixed(world.body(Shape.sphere(1)), null);
  const hash = world.hash();
  const rope = [Y, Y, Z, Z];
  const cases = [
    ['ratio', () => world.gear(first, second, 0)],
    ['ratio', () => world.gear(first, second, Number.NaN)],
    ['different', () => world.gear(first, first, 1)],
    ['second', () => world.gear(first, a, 1)],
    ['second', () => world.gear(first, joints[0], 1)],
    ['first', () => world.gear(first.axis('swing'), second, 1)],
    ['backlash', () => world.gear(first, second, 1, { backlash: -1 })],
    ['ratio', () => world.pulley(a, b, ...rope, { ratio: -1 })],
    ['overB', () => world.pulley(a, b, Y, Y, Z, [0, Infinity, 0])],
    ['min', () => world.pulley(a, b, ...rope, { min: 3, max: 2 })],
    ['different', () => world.path(a, a, TRACK)],
    ['points', () => world.path(a, b, TRACK.slice(0, 5))],
    ['point 1', () => world.path(a, b, [0, 0, 0, 1, 'x', 0])],
    ['twice', () => world.path(a, b, [0, 0, 0, 1, 0, 0, 1, 0, 0])],
    ['twice', () => world.path(a, b, [0, 0, 0, 1, 0, 0, 0, 0, 0], { closed: true })],
    ['up', () => world.path(a, b, TRACK, { up: [0, 0, 0] })],
  ];
  for (const [naming, call] of cases) expectRefusal(call, 'INVALID_ARGUMENT', naming);
  expectRefusal(() => world.gear(first, weld, 1), 'WRONG_CONSTRAINT', 'axis(name)');
  expectRefusal(() => joints[4].set({ closed: false }), 'UNKNOWN_OPTION');
  expectRefusal(() => makeWorld().gear(first, second, 1), 'WRONG_WORLD');
  expect(world.hash()).toBe(hash);
});
