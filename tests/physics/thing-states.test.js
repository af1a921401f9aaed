// The state of a thing goes to its like in another world, and the two then move alike.
import { GroundState, Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addColumn, addGround, CUBE, DT, makeWorld, run, seededRandom, settle, state } from '../api/fixture.js';
import { list } from '../api/levels.js';
import { addStrangers, carry, GROUNDS, GROUPS, gapBetween, LEVELS, MAKERS, statesOf } from '../api/things.js';

const MILLIMETRE = 1e-3;

/** How the second world differs. */
const PEERS = {
  'has never stepped': {},
  'is at another tick': { steps: 13 },
  'has threads': { steps: 2, threads: 2 },
};

/** Gives the widest gap in the second after a transfer, and the last states of both. */
function transfer(make, ground, seed, solver, { steps = 0, dt = DT, threads = 1, options }) {
  const [world, peer] = [makeWorld({ solver }), makeWorld({ solver, threads })];
  ground(world);
  const original = make(world, seededRandom(seed));
  addStrangers(peer);
  ground(peer);
  const copy = make(peer, seededRandom(seed + 100));
  const start = 11 + ((17 * seed) % 70);
  for (let i = 0; i < start; i++) {
    original.drive(i);
    world.step(DT);
  }
  for (let i = 0; i < steps; i++) peer.step(dt);

  carry(original, copy, options);
  let gap = gapBetween(original, copy);
  for (let i = start; i < start + 60; i++) {
    for (const each of [original, copy]) each.drive(i);
    for (const each of [world, peer]) each.step(DT);
    gap = Math.max(gap, gapBetween(original, copy));
  }
  return { gap, states: [original, copy].map(statesOf) };
}

function shuffled(items, random) {
  return items
    .map((item) => [random(), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);
}

/** Makes a level's bodies in any order, with the things before all of them, after all, or between. */
function build(world, level, make, share, random) {
  const order = shuffled([...level.keys()], random);
  const count = Math.round(share * level.length);
  const pieces = [];
  for (const i of order.slice(0, count)) pieces[i] = level[i](world);
  const made = make(world, random);
  for (const i of order.slice(count)) pieces[i] = level[i](world);
  return { world, pieces, ...made };
}

const EDITS = [{ motion: Motion.Kinematic }, { motion: Motion.Static }, { sensor: true }, { friction: 0.11 }];

/** Edits about half of the bodies and joints. Gives the calls that undo that, in another order. */
function editSome({ bodies, world }, random) {
  const undos = [];
  for (const body of bodies.filter((_, i) => i === 0 || random() < 0.5)) {
    const { motion, sensor, friction } = body.get();
    body.set(EDITS[Math.floor(EDITS.length * random())]);
    undos.push(() => body.set({ motion, sensor, friction }));
  }
  for (const joint of world.constraints.filter((each) => bodies.includes(each.a) && each.enabled && random() < 0.3)) {
    joint.setEnabled(false);
    undos.push(() => joint.setEnabled(true));
  }
  return shuffled(undos, random);
}

/** A ball with limbs, each of which is a thing of its own. */
const hub = (count) => (world, random) => {
  const middle = world.body(Shape.sphere(0.2), { position: [0, 1.5, 0], angularVelocity: [1, 2, 3 * random()] });
  const limbs = list(count, (i) => {
    const [x, z] = [Math.cos((6 * i) / count), Math.sin((6 * i) / count)];
    const limb = world.body(Shape.box(0.15, 0.1, 0.15), { position: [0.7 * x, 1.5 + 0.05 * i, 0.7 * z] });
    world.ball(limb, middle, [0.35 * x, 1.5, 0.35 * z]);
    return limb;
  });
  return { things: [middle, ...limbs], bodies: [middle, ...limbs], drive() {} };
};

/** Carries things in any order to a world with other ids, slots, tick and past, and compares every step of a second. */
function expectLikeMotion(make, level, seed, solver, { rest = 0, meddle } = {}) {
  const random = seededRandom(seed);
  const worlds = [makeWorld({ solver }), makeWorld({ solver })];
  if (seed % 2) {
    addStrangers(worlds[1]);
    for (const body of addColumn(worlds[1], 5)) body.destroy();
  }
  const sides = worlds.map((world, i) => build(world, LEVELS[level], make, [1, 0, 0.5][(seed + i) % 3], random));
  const [ours, theirs] = sides;
  function advance(side, from, steps) {
    for (let i = from; i < from + steps; i++) {
      side.drive(i);
      side.world.step(DT);
    }
  }
  const start = 5 + Math.floor(110 * random());
  if (meddle) for (const undo of meddle(ours, random)) undo();
  advance(ours, 0, start);
  run(ours.world, rest * DT);
  advance(theirs, 0, Math.floor(70 * random()));
  if (meddle) {
    meddle(theirs, random);
    theirs.world.step(DT);
  }

  for (const [i, piece] of ours.pieces.entries())
    if (piece.motion === Motion.Kinematic) theirs.pieces[i].restoreState(piece.saveState());
  for (const i of shuffled([...ours.things.keys()], random)) theirs.things[i].restoreState(ours.things[i].saveState());
  for (let i = 0; i < 60; i++) {
    if (rest > 0 && i === 8) for (const { bodies } of sides) bodies[0].setVelocity(3, 3, 1);
    for (const side of sides) advance(side, start + i, 1);
    const [expected, actual] = sides.map((side) => statesOf(side).join(' '));
    expect(actual, `on ${level}, seed ${seed}, step ${i}`).toBe(expected);
  }
}

describe.each(Object.entries(Solver))('under the %s solver', (_name, solver) => {
  const grounds = Object.values(GROUNDS);

  describe.each(Object.entries(MAKERS))('a %s', (_kind, make) => {
    test.each(Object.keys(PEERS))('goes on to the bit in a world that %s', (way) => {
      for (const [i, ground] of grounds.entries()) {
        const { states } = transfer(make, ground, way.length + i + 3 * solver, solver, PEERS[way]);
        expect(states[1]).toEqual(states[0]);
      }
    });

    test('stays within a millimetre in a world that has stepped by another dt', () => {
      const peer = { steps: 4, dt: 1 / 144 };
      for (const [i, ground] of grounds.entries())
        expect(transfer(make, ground, 25 + i + 3 * solver, solver, peer).gap).toBeLessThan(MILLIMETRE);
    });

    test('goes on to the bit, in whatever order its level was made', () => {
      for (const [i, name] of Object.keys(LEVELS).entries()) expectLikeMotion(make, name, 1 + i + 8 * solver, solver);
    });
  });

  describe.each(Object.entries(GROUPS))('a %s', (_kind, make) => {
    test('goes on to the bit, restored one by one', () => {
      for (const [i, name] of Object.keys(LEVELS).entries()) expectLikeMotion(make, name, 1 + i + 8 * solver, solver);
    });

    test('that has come to rest sleeps on, and takes a push alike', () => {
      for (const [i, name] of ['a box', 'a mesh', 'flush tiles'].entries())
        expectLikeMotion(make, name, 1 + i + 3 * solver, solver, { rest: 300 });
    });
  });

  test.each([
    ['hub of 2 limbs', hub(2)],
    ['hub of 5 limbs', hub(5)],
    ...['limp ragdoll', 'driven ragdoll'].map((kind) => [kind, MAKERS[kind]]),
    ...['loaded stack', 'ragdoll on crates'].map((kind) => [kind, GROUPS[kind]]),
  ])('a %s goes on to the bit, awake or asleep, whatever edits either side has had', (_kind, make) => {
    for (const [i, rest] of [0, 0, 0, 240].entries())
      expectLikeMotion(make, 'a box', 1 + i + 4 * solver, solver, { rest, meddle: editSome });
  });

  test.each(['character', 'car'])('a %s needs no contacts to stay within a millimetre', (kind) => {
    const peer = { steps: 5, options: { contacts: false } };
    for (let seed = 1; seed <= 8; seed++)
      expect(transfer(MAKERS[kind], grounds[seed % 2], seed, solver, peer).gap, `seed ${seed}`).toBeLessThan(
        MILLIMETRE,
      );
  });

  test.each([
    ['lowest', [0, 1, 2, 3]],
    ['highest', [3, 2, 1, 0]],
    ['any', [2, 0, 3, 1]],
  ])('a swaying stack is restored one by one, %s first', (_first, order) => {
    const [ours, theirs] = [0, 1].map((i) => {
      const world = makeWorld({ solver });
      if (i) addStrangers(world);
      addGround(world);
      return { world, bodies: addColumn(world, 4, { friction: 0.6 }) };
    });
    ours.bodies[3].setVelocity(1, 0, 0.5);
    run(ours.world, 0.2);
    run(theirs.world, 2);
    for (const i of order) theirs.bodies[i].restoreState(ours.bodies[i].saveState());
    run(ours.world, 1, () => {
      theirs.world.step(DT);
      expect(gapBetween(ours, theirs)).toBeLessThan(MILLIMETRE);
    });
  });

  test.each(['box', 'compound', 'car', 'limp ragdoll'])(
    'a sleeping %s arrives asleep, and falls with its ground',
    (kind) => {
      const [world, peer] = [makeWorld({ solver }), makeWorld({ solver })];
      const floors = [world, peer].map((each) => addGround(each, { friction: 0.8 }));
      const [original, copy] = [world, peer].map((each, i) => MAKERS[kind](each, seededRandom(1 + i)));
      settle(world, 20);
      carry(original, copy);
      run(peer, 0.2);
      expect([peer.activeCount(), statesOf(copy)]).toEqual([0, statesOf(original)]);
      for (const floor of floors) floor.destroy();
      for (const each of [world, peer]) run(each, 0.5);
      expect(copy.bodies[0].vy).toBeLessThan(-4);
      expect(gapBetween(original, copy)).toBeLessThan(MILLIMETRE);
    },
  );
});

test.each([
  ['ground', [0, 1, 2], false],
  ['lowest body', [1, 2], true],
])('a sleeping stack that arrives without its %s falls', (_missing, carried, hasGround) => {
  const [world, peer] = [makeWorld(), makeWorld()];
  addGround(world);
  if (hasGround) addGround(peer);
  const [ours, theirs] = [world, peer].map((each) => addColumn(each, 3));
  settle(world);
  if (hasGround) theirs[0].destroy();
  for (const i of carried) theirs[i].restoreState(ours[i].saveState());
  run(peer, 0.3);
  expect(theirs[2].vy).toBeLessThan(-2);
});

describe('a rider and its dynamic ground', () => {
  const CHASSIS = Shape.box(0.9, 0.4, 2);
  const raft = (world, x) => world.body(Shape.box(3, 0.2, 4), { position: [x, 0.2, 0], mass: 5000 });
  const car = (world, x, y) => world.vehicle(world.body(CHASSIS, { position: [x, y, 0], mass: 1200 }));
  const plank = (world, x, z) => world.body(Shape.box(2, 0.03, 1), { position: [x, 0.03, z], mass: 300 });
  const walker = (world, x, y) => world.character({ position: [x, y, 0] });
  const SCENES = {
    'character on a raft': (world, x) => [raft(world, x), walker(world, x, 0.4)],
    'character on a plank': (world, x) => [plank(world, x, 0), walker(world, x, 0.06)],
    'character on a car': (world, x) => [car(world, x, 1), walker(world, x, 1.5)],
    'car on a raft': (world, x) => [raft(world, x), car(world, x, 1.3)],
    'car on two planks': (world, x) => [plank(world, x, -1.2), plank(world, x, 1.2), car(world, x, 1)],
  };
  const bodyOf = (thing) => thing.body ?? thing.chassis ?? thing;

  function make(scene, x, speed, steps) {
    const world = makeWorld();
    if (x !== 0) addStrangers(world);
    addGround(world, { friction: 0.05 });
    const things = SCENES[scene](world, x);
    const bodies = things.map(bodyOf);
    for (const body of bodies) body.setVelocity(0, 0, speed);
    run(world, steps * DT);
    const rider = things.at(-1);
    const grounds = () => (rider.wheels ?? [rider]).map(({ ground }) => bodies.indexOf(ground));
    return { world, things, bodies, rider, grounds };
  }

  test.each(Object.keys(SCENES))('go on to the bit with the rider restored first: a %s', (scene) => {
    for (const [speed, steps] of [
      [0, 20],
      [0, 300],
      [5, 40],
    ]) {
      // At the smaller offset, a car finds its grounds near where they were, but the wrong way round.
      for (const x of [20, 0.01]) {
        const [ours, theirs] = [make(scene, 0, speed, steps), make(scene, x, 0, 5)];
        if (scene === 'car on two planks')
          for (const body of theirs.bodies.slice(0, 2)) body.setPosition(body.x, body.y, -body.z);
        for (const i of [...ours.things.keys()].reverse()) theirs.things[i].restoreState(ours.things[i].saveState());
        expect(ours.grounds()).not.toContain(-1);
        expect(theirs.grounds()).toEqual(ours.grounds());
        for (let i = 0; i < 30; i++) {
          for (const { rider, world } of [ours, theirs]) {
            if (i === (x === 20 ? 0 : 10)) rider.wheels ? Object.assign(rider, { throttle: 1 }) : rider.jump(4);
            world.step(DT);
          }
          expect(statesOf(theirs), `${[speed, steps, x]}, step ${i}`).toEqual(statesOf(ours));
        }
      }
    }
  });

  test('do not meet again if the rider has jumped since', () => {
    const [ours, theirs] = [0, 20].map((x) => make('character on a raft', x, 0, 20));
    carry(ours, theirs);
    theirs.rider.jump(4);
    theirs.things[0].restoreState(ours.things[0].saveState());
    expect(theirs.rider.groundState).toBe(GroundState.InAir);
  });
});

// The ball passes from under its feet to its side, while their contact lasts.
test.each([3, 4, 5])('a character that a ball hits from below at %i m/s goes on to the bit from any tick', (speed) => {
  const [ours, theirs] = [0, 1].map(() => {
    const world = makeWorld();
    world.body(Shape.box(9, 0.5, 9), { motion: Motion.Static, position: [0, -0.5, 0] });
    const ball = world.body(Shape.sphere(0.1), { position: [0.25, 0.1, 0], mass: 80 });
    const character = world.character({ position: [0, 0.2, 0] });
    return { world, things: [ball, character], bodies: [ball, character.body] };
  });
  for (let i = 0; i < 40; i++) {
    if (i % 10 === 9) ours.bodies[0].setVelocity(-1, speed, 0);
    carry(ours, theirs);
    for (const { world } of [ours, theirs]) world.step(DT);
    expect(statesOf(theirs), `step ${i}`).toEqual(statesOf(ours));
  }
});

describe('a character', () => {
  function pair(addLevel = addGround) {
    return [0, 1].map((i) => {
      const world = makeWorld();
      if (i) addStrangers(world);
      const level = addLevel(world);
      return { world, level, character: world.character({ position: [30 * i, 0, 0] }) };
    });
  }

  function expectAlike(ours, theirs) {
    const read = ({ character, level }) => {
      const { x, y, z, vx, vy, vz, height, groundState, ground, body } = character;
      return [x, y, z, vx, vy, vz, height, groundState, ground === level, body.shape.volume()];
    };
    theirs.character.restoreState(ours.character.saveState());
    for (let i = 0; i < 60; i++) {
      expect(read(theirs)).toEqual(read(ours));
      for (const { world } of [ours, theirs]) world.step(DT);
    }
  }

  test('in the air keeps its speed and what it was told', () => {
    const [ours, theirs] = pair();
    ours.character.move(5, 0);
    theirs.character.move(-5, 5);
    run(ours.world, 0.3);
    ours.character.jump(6);
    run(ours.world, 0.2);
    expect(ours.character.groundState).toBe(GroundState.InAir);
    expectAlike(ours, theirs);
    expect(theirs.character.vx).toBeCloseTo(5, 3);
  });

  test.each([
    [1, 1.8],
    [1.8, 1],
  ])('of height %f gives that to one of %f', (height, other) => {
    const [ours, theirs] = pair();
    ours.character.setHeight(height);
    theirs.character.setHeight(other);
    run(ours.world, 0.1);
    expectAlike(ours, theirs);
    expect(theirs.world.rayCast(0, 5, 0, 0, -5, 0).y).toBeCloseTo(height, 1);
  });

  test('on a moving platform rides the like platform', () => {
    const platform = {
      motion: Motion.Kinematic,
      position: [0, -0.5, 0],
      velocity: [2, 0.5, 0],
      angularVelocity: [0, 1, 0],
    };
    const [ours, theirs] = pair((world) => world.body(Shape.box(4, 0.5, 4), platform));
    ours.character.move(0.5, 0);
    run(ours.world, 0.5);
    theirs.level.restoreState(ours.level.saveState());
    expectAlike(ours, theirs);
    expect(theirs.character.ground).toBe(theirs.level);
  });
});

test('a body in flight goes on to the bit when both worlds then take another dt', () => {
  const [original, copy] = [1, 2].map((x) =>
    makeWorld().body(CUBE, { velocity: [x, 5, 0], angularVelocity: [x, 2, 3] }),
  );
  run(original.world, 0.3);
  copy.restoreState(original.saveState());
  for (const { world } of [original, copy]) for (let i = 0; i < 50; i++) world.step(1 / 50);
  expect(state(copy)).toEqual(state(original));
});
