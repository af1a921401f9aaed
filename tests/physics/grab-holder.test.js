// A grab whose holder bears the reaction.
import { GroundState, Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  G,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  settle,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { add, angleBetween, compose, rotate, scale, turn } from '../api/maths.js';
import { BUILDS, FLOOR, stairs } from './course.js';
import { makePlanet } from './planet.js';

const PARCEL = Shape.box(0.2, 0.2, 0.2);

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  test.each([0.1, 1, 10])('a holder of %d times the mass keeps the momentum, and the load comes to it', (ratio) => {
    const world = makeSpace({ solver });
    const holder = world.body(CUBE, { ...UNDAMPED, mass: 10 * ratio, rotation: turn([1, 2, 3], 1) });
    const load = world.body(CUBE, { ...UNDAMPED, mass: 10, position: [5, 0, 0] });
    world.grab(load, [5, 0, 0], { holder, maxSpeed: 3 }).moveTo(2, 0, 0);
    run(world, 2, () => expectNear(add(velocity(load), scale(velocity(holder), ratio)), [0, 0, 0], 1e-3));
    expectNear([load.x - holder.x, load.x + ratio * holder.x], [2, 5], 0.01);
  });

  test('the target and the held rotation go with the holder', () => {
    const world = makeWorld({ solver });
    const start = turn([0, 0, 1], 0.5);
    const holder = world.body(CUBE, { motion: Motion.Kinematic, rotation: start });
    const load = world.body(PARCEL, { position: [2, 0, 0] });
    const grab = world.grab(load, [2, 0, 0], { holder });
    grab.moveTo(0, 0, 2);
    grab.turnTo(...turn([1, 0, 0], 1));
    settle(world);
    holder.setVelocity(3, 0, 0);
    holder.setAngularVelocity(0, 1, 0);
    run(world, 1);
    const turned = turn([0, 1, 0], 1);
    expectNear(position(load), add([3, 0, 0], rotate(turned, [0, 0, 2])), 0.02);
    expect(angleBetween(rotation(load), compose(turned, turn([1, 0, 0], 1)))).toBeLessThan(0.02);
  });

  test.each([5, 70, 500])('a character cannot fly on a crate of %d kg that it holds', (mass) => {
    function heightReached(held) {
      const world = makeWorld({ solver });
      addGround(world);
      const crate = world.body(CUBE, { position: [0, 0.5, 0], mass });
      const player = world.character({ position: [0, 1, 0] });
      const grab = world.grab(crate, [0, 0.5, 0], { holder: held ? player.body : null, maxForce: 30 * (mass + 70) });
      run(world, 2, () => grab.moveTo(player.x, player.y, player.z));
      return player.y;
    }
    expect(heightReached(false)).toBeGreaterThan(3);
    expectNear(heightReached(true), 1, 0.03);
  });

  test.each([1, 10, 70])('nor walk or jump through the air on one of %d kg, or on a board that this bears', (mass) => {
    for (const board of [null, 'loose', 'welded']) {
      for (const jumps of [false, true]) {
        const world = makeWorld({ solver });
        const ground = addGround(world);
        const crate = world.body(Shape.box(0.5, 0.25, 0.5), { ...UNDAMPED, position: [0, 0.25, 0], mass });
        const top = board && world.body(Shape.box(0.5, 0.05, 0.5), { ...UNDAMPED, position: [0, 0.55, 0], mass: 5 });
        if (board === 'welded') world.fixed(top, crate);
        const player = world.character({ position: [0, board ? 0.6 : 0.5, 0] });
        world
          .grab(crate, position(crate), { holder: player.body, maxForce: 1500, holdRotation: true })
          .moveTo(0, 0.4, 0);
        run(world, 0.1);
        ground.destroy();
        player.move(jumps ? 0 : 4, 0);
        run(world, 1.5, () => jumps && player.jump(5));
        // The legs may push off once, from the ground that has gone.
        expect(player.vy).toBeLessThan(-1.5 * G + (jumps ? 5.5 : 0.5));
        expect(Math.abs(player.vx)).toBeLessThan(5);
      }
    }
  });

  test('a character walks on a floating deck that bears what it holds', () => {
    const world = makeWorld({ solver });
    world.force({ type: 'water' });
    world.body(Shape.box(5, 0.2, 5), { mass: 2000, position: [0, 0.18, 0] });
    const player = world.character({ position: [0, 0.38, 0] });
    const load = world.body(PARCEL, { position: [1, 0.58, 0], mass: 10 });
    world.grab(load, position(load), { holder: player.body }).moveTo(1, 0.55, 0);
    player.move(0, 2);
    run(world, 1, () => expect(player.groundState).toBe(GroundState.OnGround));
    expectNear(player.z, 2, 0.2);
  });

  test('a character carries a load up stairs and jumps with it, and the floor bears both', () => {
    const world = makeWorld({ solver });
    BUILDS.boxes(world, [FLOOR, ...stairs(4, 0.3, 0.5)]);
    const player = world.character({ position: [-2, 0, 0] });
    const load = world.body(PARCEL, { position: [-1.3, 1.4, 0], mass: 10, linearDamping: 0 });
    world.grab(load, position(load), { holder: player.body, holdRotation: true });
    player.move(3, 0);
    run(world, 2);
    player.move(0, 0);
    run(world, 0.4);
    expectNear([player.x, player.y], [4, 1.2], 0.25);
    expectNear(position(load), add(position(player), [0.7, 1.4, 0]), 0.01);
    expectNear(player.body.contactForce()[1] / G, 80, 1);
    player.jump(4);
    let highest = 0;
    run(world, 1.2, () => {
      highest = Math.max(highest, player.y - 1.2);
    });
    expectNear(highest, ((4 * 70) / 80) ** 2 / (2 * G), 0.04);
    settle(world);
  });

  test('a character stands against a small pull, and cannot walk off with what is stuck', () => {
    const world = makeWorld({ solver });
    addGround(world);
    const player = world.character();
    const load = world.body(PARCEL, { position: [1, 1, 0], mass: 10 });
    world.grab(load, [1, 1, 0], { holder: player.body, maxForce: 2e4 });
    run(world, 1, () => load.applyForce(300, 0, 0));
    expectNear(player.x, 0, 1e-4);
    world.fixed(load, null);
    player.move(-3, 0);
    run(world, 2);
    expectNear(player.x, 0, 0.5);
  });

  test('on a planet a grab carries the weight without sagging', () => {
    const world = makePlanet(5, { solver });
    const load = world.body(CUBE, { position: [0, 0, -8] });
    world.grab(load, [0, 0, -8], { frequency: 2 });
    run(world, 2);
    expectNear(position(load), [0, 0, -8], 2e-3);
  });
});

test('it ends with its holder, which must be another body', () => {
  const world = makeWorld();
  const [holder, load] = [0, 2].map((x) => world.body(CUBE, { position: [x, 0, 0] }));
  expectRefusal(() => world.grab(load, [0, 0, 0], { holder: load }), 'INVALID_ARGUMENT', 'holder');
  expectRefusal(() => world.grab(load, [0, 0, 0], { holder: 3 }), 'INVALID_ARGUMENT', 'holder');
  const grab = world.grab(load, [2, 0, 0], { holder });
  expect([grab.holder, grab.get().holder]).toEqual([holder, holder]);
  const state = world.saveState();
  holder.destroy();
  expect([grab.destroyed, load.destroyed, world.constraints.length]).toEqual([true, false, 0]);
  world.restoreState(state);
  expect([grab.destroyed, grab.holder.destroyed]).toEqual([false, false]);
});

test('a holder and its load step alone as they do in their world, and either does without the drive', () => {
  const [whole, alone] = [0, 1].map(() => {
    const world = makeWorld();
    const things = [0, 90].map((x) => world.body(CUBE, { position: [x, 0, 0] }));
    world.grab(things[1], [90, 0, 0], { holder: things[0] }).moveTo(80, 0, 0);
    return { world, things };
  });
  run(whole.world, 0.2, () => alone.world.stepOnly(alone.things, DT));
  expect(alone.things.map(position)).toEqual(whole.things.map(position));
  alone.world.constraints[0].destroy();
  for (const thing of alone.things) {
    const { vy } = thing;
    alone.world.stepOnly([thing], DT);
    expectNear(thing.vy - vy, -G * DT, 0.01);
  }
});
