import { Motion, Replay, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addGround, DT, expectNear, makeWorld, position, run, settle, velocity } from '../api/fixture.js';
import { angleBetween, length, subtract, turn } from '../api/maths.js';
import { X, Y } from './joints.js';
import { range } from './levels.js';

const [PELVIS, HEAD, LEFT_FOREARM] = [0, 3, 5];

/** The height of the pelvis that keeps the shins clear of the ground. */
const LIFTED = 1.03;

const poseOf = (doll) => doll.readPose(new Float64Array(7 * 12));
const moveTo = (doll, x, z = 0, y = LIFTED) => doll.setTargetRoot(x, y, z, 0, 0, 0, 1);

function stage(worldOptions, options) {
  const world = makeWorld(worldOptions);
  addGround(world);
  return { world, doll: world.ragdoll({ position: [0, LIFTED - 0.98, 0], strength: 1, ...options }) };
}

/** A run along z, of three steps a second. */
function stride(pose, time, speed) {
  const phase = 3 * Math.PI * time;
  const ease = Math.min(1, 2 * time);
  pose.set([0, LIFTED + 0.03 * ease * Math.sin(2 * phase), speed * time]);
  for (const [side, sign] of [1, -1].entries()) {
    const swing = sign * ease * Math.sin(phase);
    const thigh = -0.2 * ease + 0.55 * swing;
    const knee = 0.7 * ease * (1 - sign * Math.cos(phase));
    const angles = { 4: -0.5 * swing, 5: -0.5 * swing - 1.3 * ease, 8: thigh, 9: thigh + knee };
    for (const [bone, angle] of Object.entries(angles)) pose.set(turn(X, angle), 7 * (Number(bone) + 2 * side) + 3);
  }
  return pose;
}

describe.each(Object.entries(Solver))('under the %s solver, a driven ragdoll', (_, solver) => {
  test.each([
    [5, 0.98],
    [8, LIFTED],
  ])('keeps with a character that starts, turns and stops at %d m/s, at a height of %d', (speed, height) => {
    const { world, doll } = stage({ solver }, { layer: 1, position: [0, height - 0.98, 0] });
    const character = world.character({ layer: 2 });
    world.setLayersCollide(1, 2, false);
    for (const [x, z] of [
      [0, 0],
      [0, 1],
      [1, 0],
      [-1, 0],
      [0, 0],
    ]) {
      character.move(speed * x, speed * z);
      for (const _ of range(36)) {
        moveTo(doll, character.x, character.z, character.y + height);
        world.step(DT);
        const offset = (bone, y) => subtract(position(doll.bodies[bone]), [character.x, height + y, character.z]);
        expect(Math.max(length(offset(PELVIS, 0)), length(offset(HEAD, 0.685)))).toBeLessThan(0.1);
      }
    }
  });

  test('keeps every limb with a run', () => {
    const { world, doll } = stage({ solver });
    const exact = makeWorld().ragdoll();
    const pose = poseOf(doll);
    for (const tick of range(120)) {
      doll.setTargetPose(stride(pose, tick * DT, 5));
      world.step(DT);
      if (tick < 30) continue;
      exact.setPose(stride(pose, (tick + 1) * DT, 5));
      const gaps = doll.bodies.map((body, i) => length(subtract(position(body), position(exact.bodies[i]))));
      expect(Math.max(...gaps)).toBeLessThan(0.1);
    }
  });
});

test.each([
  { speed: 20 },
  { dt: 1 / 20 },
  { dt: 1 / 144 },
  { dt: 1 / 20, subSteps: 32, strength: 10 },
  { collisionSteps: 3 },
  { every: 4 },
  { strength: 0.3 },
  { mass: 5 },
  { height: 4 },
])('with %o, it has no lag at a steady speed', (given) => {
  const { speed = 5, dt = DT, subSteps = 4, collisionSteps = 1, every = 1, ...options } = given;
  const { world, doll } = stage({ subSteps }, { ...options, position: [0, 1, 0] });
  const [, y] = poseOf(doll);
  const count = Math.round(1.5 / dt);
  for (const tick of range(count)) {
    if (tick % every === 0) moveTo(doll, speed * tick * dt, 0, y);
    world.step(dt, collisionSteps);
  }
  expectNear(poseOf(doll)[0], speed * count * dt, 0.005);
  expectNear(poseOf(doll)[1], y, 0.02);
  expectNear(velocity(doll.bodies[PELVIS]), [speed, 0, 0], 0.05);
});

test('one that is made at a run is not braked', () => {
  const { world, doll } = stage({}, { velocity: [5, 0, 0] });
  for (const tick of range(20)) {
    moveTo(doll, 5 * tick * DT);
    world.step(DT);
    expectNear(doll.bodies[HEAD].x, 5 * (tick + 1) * DT, 0.01);
  }
});

test('it keeps up with a target that spins', () => {
  const { world, doll } = stage();
  for (const tick of range(90)) {
    doll.setTargetRoot(0, LIFTED, 0, ...turn(Y, 4 * tick * DT));
    world.step(DT);
  }
  expect(angleBetween([...poseOf(doll).slice(3, 7)], turn(Y, 4 * 90 * DT))).toBeLessThan(0.03);
});

test('it is not flung by a target that jumps, and it sleeps there', () => {
  const { world, doll } = stage();
  const pose = poseOf(doll);
  run(world, 0.2, () => doll.setTargetPose(pose));
  pose[0] = 1;
  pose.set(turn(X, -1), 7 * LEFT_FOREARM + 3);
  run(world, 3, () => {
    doll.setTargetPose(pose);
    expect(doll.bodies[PELVIS].x).toBeLessThan(1.1);
    expect(length(velocity(doll.bodies[PELVIS]))).toBeLessThan(10);
  });
  expect(world.activeCount()).toBe(0);
});

test('it stops at the last target when no more come', () => {
  const { world, doll } = stage();
  for (const tick of range(61)) {
    moveTo(doll, 5 * tick * DT);
    world.step(DT);
  }
  run(world, 0.5, () => expect(doll.bodies[PELVIS].x).toBeLessThan(5.2));
  settle(world, 2);
  expectNear(position(doll.bodies[PELVIS]), [5, LIFTED, 0], 0.01);
});

test('it takes targets that come seldom as places to stop at', () => {
  const { world, doll } = stage();
  for (const place of range(5)) {
    moveTo(doll, 0.5 * place);
    run(world, 0.4, () => expect(doll.bodies[PELVIS].x).toBeLessThan(0.5 * place + 0.06));
  }
});

test('a wall stops it, and it does not leap back when its target stops', () => {
  const { world, doll } = stage();
  world.body(Shape.box(5, 5, 0.5), { motion: Motion.Static, position: [0, 0, 2] });
  for (const tick of range(90)) {
    moveTo(doll, 0, 5 * Math.min(tick, 60) * DT);
    world.step(DT);
    if (tick > 40) expectNear(doll.bodies[PELVIS].z, 1.39, 0.02);
  }
});

test('a limb that is cut off is left behind', () => {
  const { world, doll } = stage();
  doll.constraint(LEFT_FOREARM - 1).destroy();
  for (const tick of range(15)) {
    moveTo(doll, -5 * tick * DT);
    world.step(DT);
  }
  expect(Math.abs(doll.bodies[LEFT_FOREARM].vx)).toBeLessThan(0.01);
});

test('one that is disabled as it runs forgets its speed', () => {
  const { world, doll } = stage();
  for (const tick of range(31)) {
    moveTo(doll, 5 * tick * DT);
    world.step(DT);
  }
  for (const on of [false, true]) doll.setEnabled(on);
  settle(world, 3);
  expectNear(doll.bodies[PELVIS].x, 2.5, 0.01);
});

test('it runs on alike on threads, after a restore, from a file, in a replay and from its own state', async () => {
  function play(world, ticks, from = world.tick) {
    const [doll] = world.parts;
    const pose = new Float64Array(range(12).flatMap(() => [0, 0, 0, 0, 0, 0, 1]));
    for (const tick of range(ticks)) {
      if ((from + tick) % 2 === 0) doll.setTargetPose(stride(pose, (from + tick) * DT, 5));
      world.step(DT);
    }
    return world.hash();
  }
  const [alone, world, other] = [1, 3, 1].map((threads) => stage({ threads }).world);
  await world.ready;
  const recording = world.record();
  play(world, 21);
  const [state, file] = [world.saveState(), world.serialize()];
  other.parts[0].restoreState(world.parts[0].saveState());
  const expected = play(alone, 50);
  expect(play(world, 29)).toBe(expected);
  const [copy, replay] = [World.deserialize(file), new Replay(recording.finish())];
  onTestFinished(() => [copy, replay.world].forEach((each) => void each.destroy()));
  world.restoreState(state);
  expect([play(world, 29), play(copy, 29), replay.verify()]).toEqual([expected, expected, -1]);
  play(other, 29, 21);
  expectNear(poseOf(other.parts[0]), poseOf(alone.parts[0]), 1e-4);
});

test.each([3, 4, 7])('it keeps with a character that jumps as it runs at %d m/s', (speed) => {
  const { world, doll } = stage({}, { layer: 1 });
  const character = world.character({ layer: 2 });
  world.setLayersCollide(1, 2, false);
  character.move(speed, 0);
  for (const tick of range(110)) {
    if (tick === 30) character.jump(5);
    moveTo(doll, character.x, 0, character.y + LIFTED);
    world.step(DT);
    expect(length(subtract(position(doll.bodies[PELVIS]), [character.x, character.y + LIFTED, 0]))).toBeLessThan(0.1);
  }
});
