// Water, drag, springs and wings on light bodies that bear heavy ones.
import { Replay, Shape, Solver } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DT, expectNear, G, makeSpace, makeWorld, seededRandom, UNDAMPED } from '../api/fixture.js';

const RAFT = Shape.box(1, 0.2, 1);
const CARGO = Shape.box(0.2, 0.05, 0.2);
const STEPS = [1 / 30, 1 / 60];

function advance(world, seconds, dt) {
  for (let i = Math.round(seconds / dt); i > 0; i--) world.step(dt);
}

/** It starts with no draught. */
function addLoadedRaft(world, mass, load, how, x = 0) {
  const raft = world.body(RAFT, { mass, position: [x, 0.2, 0] });
  if (how === 'standing') world.character({ mass: load, position: [x, 0.4, 0] });
  const cargo = how !== 'standing' && world.body(CARGO, { mass: load, position: [x, 0.45, 0] });
  if (how === 'welded') world.fixed(cargo, raft);
  return raft;
}

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  test.each(['welded', 'resting', 'standing'])('a raft with a %s load displaces the weight of both', (how) => {
    for (const dt of STEPS) {
      for (const [mass, load] of [
        [1, 70],
        [20, 70],
        [5, 500],
        [100, 1000],
      ]) {
        const world = makeWorld({ solver });
        world.force({ type: 'water' });
        const raft = addLoadedRaft(world, mass, load, how);
        advance(world, 5, dt);
        expectNear([raft.y, raft.vy], [0.2 - (mass + load) / 4000, 0], 0.005);
        expectNear(raft.mass(), mass, 1e-4);
      }
    }
  });

  test.each([0.05, 2, 20])('a parachute of %d kg sinks at the speed at which its drag bears all', (mass) => {
    for (const dt of STEPS) {
      const world = makeWorld({ solver });
      const canopy = world.body(Shape.box(2.5, 0.02, 2.5), { ...UNDAMPED, mass });
      const load = world.body(CARGO, { ...UNDAMPED, mass: 80, position: [0, -5, 0] });
      world.force({ type: 'drag', bodies: [canopy] });
      world.distance(load, canopy, [0, -5, 0], [0, 0, 0], { max: 5 });
      advance(world, 5, dt);
      expectNear(-load.vy, Math.sqrt(((80 + mass) * G) / (0.6 * 25)), 0.01);
    }
  });

  test.each([0.01, 0.1, 1])('a spring on a hook of %d kg stretches by the weight that hangs on that', (mass) => {
    for (const dt of STEPS) {
      const world = makeWorld({ solver, sleeping: false });
      const hook = world.body(Shape.sphere(0.05), { mass });
      world.ball(world.body(CARGO, { mass: 20, position: [0, -1, 0] }), hook, [0, 0, 0]);
      world.force({ type: 'spring', stiffness: 1000, damping: 100, bodies: [hook] });
      advance(world, 4, dt);
      expectNear(-hook.y, ((20 + mass) * G) / 1000, 0.002);
    }
  });

  test.each([0.1, 5, 20])('a glider whose wing is a welded body of %d kg flies as one of a piece does', (mass) => {
    for (const dt of STEPS) {
      const world = makeWorld({ solver });
      const flying = { ...UNDAMPED, velocity: [0, -0.9, 14.8] };
      const [whole, jointed] = [0, mass].map((own) => {
        const position = [own ? 20 : 0, 0, 0];
        const fuselage = world.body(Shape.box(2, 0.3, 2), { ...flying, position, mass: 100 - own });
        const spar = own ? world.body(Shape.box(2, 0.02, 0.3), { ...flying, position, mass: own }) : fuselage;
        if (own) world.fixed(spar, fuselage);
        const tail = { position: [0, 0, -4], area: 1.5, dragCoefficient: 0 };
        for (const up of [
          [0, 1, 0],
          [1, 0, 0],
        ])
          world.wing(fuselage, { ...tail, up });
        return { fuselage, wing: world.wing(spar, { area: 12, aspectRatio: 8, angle: 0.12 }) };
      });
      advance(world, 20, dt);
      const slopeOf = ({ fuselage }) => fuselage.y / fuselage.z;
      expectNear(slopeOf(jointed) / slopeOf(whole), 1, 0.05);
      expectNear(jointed.wing.lift / (100 * G), 1, 0.05);
    }
  });

  test.each([0.001, 0.1])('a vane of %d kg on a lighter thread does not shake in thick air', (mass) => {
    for (const dt of STEPS) {
      const world = makeSpace({ solver, sleeping: false });
      const moving = { ...UNDAMPED, velocity: [0, 0.03, 0] };
      const vane = world.body(CARGO, { ...moving, mass, centerOfMass: [0.2, 0, 0] });
      const thread = world.body(CARGO, { ...moving, mass: mass / 1000, position: [1, 0, 0] });
      world.ball(vane, thread, [0.2, 0, 0]);
      world.force({ type: 'drag', linear: 1e4 * mass, bodies: [vane] });
      advance(world, 0.3, dt);
      expectNear(vane.velocityAt(vane.x, vane.y, vane.z), [0, 0, 0], 1e-3);
    }
  });
});

test.each([0.01, 1, 19, 21, 100])('a body of density %d that falls into water is not flung', (density) => {
  const random = seededRandom(3);
  const shapes = [Shape.box(0.4, 0.03, 0.4), Shape.box(0.2, 0.2, 0.2), Shape.capsule(0.3, 0.1)];
  for (const dt of STEPS) {
    const world = makeWorld();
    world.force({ type: 'water' });
    const bodies = Array.from({ length: 45 }, (_, i) => {
      const rotation = [random(), random(), random(), random()];
      return world.body(shapes[i % 3], { density, position: [20 * i, 1 + 2 * random(), 0], rotation });
    });
    let fastest = 0;
    for (let time = 0; time < 1.5; time += dt) {
      world.step(dt);
      fastest = Math.max(fastest, ...bodies.map(({ vx, vy, vz }) => Math.hypot(vx, vy, vz)));
    }
    expect(fastest).toBeLessThan(1.1 * Math.sqrt(2 * G * 3));
  }
});

test('loaded rafts go alike on threads, after a restore and in a replay', async () => {
  const [alone, world] = [1, 3].map((threads) => {
    const made = makeWorld({ threads });
    made.force({ type: 'water', waveHeight: 0.3 });
    for (let i = 0; i < 90; i++) addLoadedRaft(made, 2, 70, ['welded', 'resting', 'standing'][i % 3], 4 * i);
    return made;
  });
  await world.ready;
  const recording = world.record();
  advance(alone, 0.5, DT);
  advance(world, 0.25, DT);
  const state = world.saveState();
  advance(world, 0.1, DT);
  world.restoreState(state);
  advance(world, 0.25, DT);
  const replay = new Replay(recording.finish());
  onTestFinished(() => replay.world.destroy());
  expect([world.hash(), replay.verify()]).toEqual([alone.hash(), -1]);
});
