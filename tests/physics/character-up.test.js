// Characters and ragdolls whose up is not y, or changes. character-course.test.js has their whole course under a random one.
import { GroundState, Motion, Replay, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  addGround,
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  G,
  makeWorld,
  position,
  rotation,
  run,
  seededRandom,
  settle,
  velocity,
} from '../api/fixture.js';
import { add, compose, cross, dot, length, rotate, scale, subtract } from '../api/maths.js';
import { range, STATIC } from './levels.js';
import { makePlanet, standUp, unit, upOf } from './planet.js';
import { randomTurn } from './turned.js';

const { OnGround, InAir } = GroundState;

test('up is opposite to gravity by default, and in a world with z up the numbers are exact', () => {
  const world = makeWorld({ gravity: [0, 0, -G] });
  world.body(CUBE, { ...STATIC, position: [1, 2, 2.5] });
  const walker = world.character({ position: [1, 2, 3], height: 2 });
  expect([upOf(walker), position(walker), position(walker.body)]).toEqual([
    [0, 0, 1],
    [1, 2, 3],
    [1, 2, 4],
  ]);
  expect([walker.nx, walker.ny, walker.nz, walker.groundState]).toEqual([0, 0, 1, OnGround]);
  const pose = walker.readPose([]);
  expectNear([...pose.slice(0, 3), ...rotate(pose.slice(3), [0, 1, 0])], [1, 2, 3, 0, 0, 1], 1e-6);
  walker.walk(0, 0.5, 99);
  run(world, 0.2);
  expectNear(velocity(walker), [0, 0.5, 0], 1e-6);
  expect(upOf(makeWorld({ gravity: [0, 0, 0] }).character())).toEqual([0, 1, 0]);
});

test('a bad up or velocity is refused, and changes nothing', () => {
  const world = makeWorld();
  const walker = world.character();
  const hash = world.hash();
  expectRefusal(() => world.character({ up: [0, 0, 0] }), 'INVALID_ARGUMENT', 'up');
  expectRefusal(() => walker.setUp(0, 0, 0), 'INVALID_ARGUMENT', 'zero');
  expectRefusal(() => walker.setUp(0, Number.NaN, 1), 'INVALID_ARGUMENT', 'setUp: y');
  expectRefusal(() => walker.walk(0, 1e10, 0), 'INVALID_ARGUMENT', 'walk: vy');
  expect(world.hash()).toBe(hash);
  walker.setUp(1e-200, 0, 0);
  expect(upOf(walker)).toEqual([1, 0, 0]);
});

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  test.each([3, 10])('it goes round a planet of %d m on a great circle, jumps there, and sleeps', (radius) => {
    const turn = randomTurn(seededRandom(radius));
    const [ahead, up, side] = [0, 1, 2].map((axis) => rotate(turn, [axis === 0, axis === 1, axis === 2].map(Number)));
    const world = makePlanet(radius, { solver });
    const walker = world.character({ position: scale(up, radius), up, acceleration: 1e4 });
    walker.walk(...scale(ahead, 5));
    // The middle of its round foot goes at that speed.
    run(world, (2 * Math.PI * (radius + 0.3)) / 5, () => {
      standUp(walker);
      expectNear(
        [length(position(walker)), dot(position(walker), side), walker.groundState],
        [radius, 0, OnGround],
        2e-3,
      );
    });
    expectNear(position(walker), scale(up, radius), 0.06);

    walker.walk(...upOf(walker));
    world.step(DT);
    walker.jump(4);
    let highest = 0;
    run(world, 2, () => {
      standUp(walker);
      highest = Math.max(highest, length(position(walker)) - radius);
    });
    expectNear(highest, 4 ** 2 / (2 * G), 2e-3);
    expect(walker.body.awake).toBe(false);
  });

  test.each([1, 2])('under random up %d it rides a lift, a turntable and a belt, and pushes with its force', (seed) => {
    const turn = randomTurn(seededRandom(seed));
    const out = (...vector) => rotate(turn, vector);
    function aboard(options) {
      const world = makeWorld({ solver, gravity: out(0, -G, 0) });
      world.body(Shape.box(9, 0.1, 9), { position: out(0, -0.1, 0), rotation: turn, ...options });
      return world.character({ position: out(3, 0, 0) });
    }
    for (const [options, end] of [
      [{ motion: Motion.Kinematic, velocity: out(4, -6, 1) }, out(7, -6, 1)],
      [{ motion: Motion.Kinematic, angularVelocity: out(0, 2, 0) }, out(3 * Math.cos(2), 0, -3 * Math.sin(2))],
      [{ ...STATIC, surfaceVelocity: [0, 0, 2] }, out(3, 0, 2)],
    ]) {
      const rider = aboard(options);
      rider.setVelocity(...(options.velocity ?? (options.angularVelocity ? out(0, 0, -6) : out(0, 0, 2))));
      run(rider.world, 1);
      expectNear(position(rider), end, 2e-3);
    }

    const pusher = aboard(STATIC);
    const sled = { position: out(2.2, 0.5, 0), rotation: turn, mass: 430, friction: 0, linearDamping: 0 };
    const body = pusher.world.body(CUBE, sled);
    pusher.walk(...out(-5, 0, 0));
    run(pusher.world, 2);
    expectNear(velocity(body), out(-2, 0, 0), 0.06);

    const jumper = aboard(STATIC);
    jumper.world.body(Shape.box(9, 0.1, 9), { ...STATIC, position: out(0, 1, 0), rotation: turn, oneWay: [0, 1, 0] });
    jumper.jump(5);
    settle(jumper.world);
    expectNear(position(jumper), out(3, 1.1, 0), 1e-3);
  });
});

test('it turns onto a wall that it has walked into, walks up that, and then along the ceiling', () => {
  const world = makeWorld();
  addGround(world);
  world.body(Shape.box(1, 9, 9), { ...STATIC, position: [3, 0, 0] });
  world.body(Shape.box(9, 1, 9), { ...STATIC, position: [0, 6, 0] });
  const walker = world.character();
  walker.walk(3, 0, 0);
  run(world, 1);
  world.setGravity(G, 0, 0);
  walker.setUp(-1, 0, 0);
  expectNear([...position(walker), walker.groundState], [2, 0.3, 0, OnGround], 1e-4);
  run(world, 2);
  expectNear(position(walker), [2, 4.7, 0], 1e-3);
  world.setGravity(0, G, 0);
  walker.setUp(0, -1, 0);
  run(world, 1);
  expectNear([walker.y, ...velocity(walker), walker.ny], [5, -3, 0, 0, -1], 1e-3);
});

test('however it is turned on a floor it stays out of that, and in the air it keeps its middle', () => {
  const random = seededRandom(5);
  const world = makeWorld();
  addGround(world);
  for (const up of [[0, -1, 0], ...range(20).map(() => rotate(randomTurn(random), [0, 1, 0]))]) {
    const [stander, flier] = [0, 5].map((y) => world.character({ position: [0, y, 0] }));
    for (const each of [stander, flier]) {
      each.setUp(...up);
      expectNear([...upOf(each), ...rotate(rotation(each.body), [0, 1, 0])], [...up, ...up], 1e-6);
    }
    expectNear(stander.body.y - 0.6 * Math.abs(up[1]) - 0.3, 0, 1e-6);
    expectNear([...position(flier.body), flier.groundState], [0, 5.9, 0, InAir], 1e-6);
    for (const each of [stander, flier]) each.destroy();
  }
});

test('on a planet with a sea and a load, the bits are the same on any threads, after a restore and in a replay', async () => {
  function build(threads) {
    const world = makePlanet(6, { threads });
    world.force({ type: 'water', region: { radius: 6.4 }, waveHeight: 0.3, waveLength: 4, choppiness: 1 });
    const random = seededRandom(2);
    for (const _ of range(20)) {
      const turn = randomTurn(random);
      const [up, ahead] = [rotate(turn, [0, 1, 0]), rotate(turn, [1, 0, 0])];
      const walker = world.character({ position: scale(up, 6.1), up });
      const at = add(scale(up, 7), ahead);
      const crate = world.body(Shape.box(0.2, 0.2, 0.2), { position: at, rotation: compose(turn, turn), mass: 5 });
      if (random() < 0.5) world.grab(crate, at, { holder: walker.body });
      walker.walk(...scale(unit(cross(up, subtract(ahead, up))), 3));
    }
    return world;
  }
  const play = (world, steps) =>
    range(steps).map(() => {
      for (const part of world.parts) if (part.kind === 'character') standUp(part);
      world.step(DT);
      return world.hash();
    });
  const expected = play(build(1), 50);
  const world = build(3);
  await world.ready;
  const recording = world.record();
  expect(play(world, 30)).toEqual(expected.slice(0, 30));
  const [state, file] = [world.saveState(), world.serialize()];
  play(world, 5);
  world.restoreState(state);
  expect(play(world, 20)).toEqual(expected.slice(30));
  const [copy, replay] = [World.deserialize(file, { exact: true }), new Replay(recording.finish())];
  onTestFinished(() => {
    for (const each of [copy, replay.world]) each.destroy();
  });
  expect(play(copy, 20)).toEqual(expected.slice(30));
  expect(replay.verify()).toBe(-1);
});

test('its own state carries its up to another world, where it goes on alone with the same bits', () => {
  const [walker, twin] = [0, 1].map(() => makePlanet(4).character({ position: [0, 4, 0] }));
  walker.walk(3, 0, 2);
  run(walker.world, 1, () => standUp(walker));
  twin.restoreState(walker.saveState());
  expect(upOf(twin)).toEqual(upOf(walker));
  run(walker.world, 0.5, () => {
    twin.world.stepOnly([twin], DT);
    for (const each of [walker, twin]) standUp(each);
  });
  expect(position(twin)).toEqual(position(walker));
});

test.each([[[0, 0, 1]], [[0, -1, 0]], [[0.6, -0.48, 0.64]]])('a ragdoll stands and is carried along up %j', (up) => {
  const hips = makeWorld().ragdoll().readPose([])[1];
  for (const world of [makeWorld({ gravity: scale(up, -G) }), makePlanet(0)]) {
    const doll = world.ragdoll({ position: scale(up, 20), strength: 1 });
    const start = doll.readPose([]);
    expectNear([dot(start.slice(0, 3), up), ...rotate(start.slice(3, 7), [0, 1, 0])], [20 + hips, ...up], 1e-5);
    run(world, 1);
    expectNear(doll.readPose([]).slice(0, 3), start.slice(0, 3), 1.5e-3);
  }
});
