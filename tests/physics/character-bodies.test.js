import { ContactKind, GroundState, Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, CUBE, DT, expectNear, G, makeWorld, position, record, run, settle } from '../api/fixture.js';
import { aboutZ } from './course.js';
import { range, STATIC } from './levels.js';

const { OnGround, InAir } = GroundState;
const KINEMATIC = { motion: Motion.Kinematic };
const DECK = Shape.box(4, 0.1, 4);
const WALL = Shape.box(0.05, 2, 4);
const MASS = 70;

describe.each(Object.keys(Solver))('with the %s solver', (name) => {
  const make = (options) => makeWorld({ solver: Solver[name], ...options });
  function yard(options) {
    const world = make();
    const ground = addGround(world);
    return { world, ground, walker: world.character(options) };
  }

  describe('on platforms', () => {
    function aboard(start = [0, 0, 0], options = KINEMATIC) {
      const world = make();
      const deck = world.body(DECK, { position: [0, -0.1, 0], ...options });
      return { world, deck, walker: world.character({ position: start }) };
    }

    test('it keeps its place on one that starts, stops and turns back at once, in any direction', () => {
      const { world, deck, walker } = aboard([1, 0, 2]);
      settle(world);
      for (const velocity of [
        [0, 3, 0],
        [0, -8, 0],
        [0, 0, 0],
        [40, 25, -5],
        [-2, -30, 0],
        [0.001, 0, 0],
      ]) {
        deck.setVelocity(...velocity);
        run(world, 0.7, () => {
          expectNear(position(walker), [deck.x + 1, deck.y + 0.1, deck.z + 2], 1e-4);
          expectNear([walker.vx, walker.vy, walker.vz], velocity, 1e-4);
          expect(walker.ground).toBe(deck);
        });
      }
    });

    test('it goes round with one that turns, and does not drift outward', () => {
      const { world, deck, walker } = aboard([3, 0, 0]);
      deck.setAngularVelocity(0, 2, 0);
      run(world, 10);
      expectNear(position(walker), [3 * Math.cos(20), 0, -3 * Math.sin(20)], 2e-3);
    });

    test('it stays on one that tilts', () => {
      const { world, deck, walker } = aboard([3, 0, 0]);
      deck.setAngularVelocity(0, 0, -0.5);
      run(world, 1, () => {
        const angle = 2 * Math.asin(deck.qz);
        expectNear(-walker.x * Math.sin(angle) + (walker.y + 0.4) * Math.cos(angle), 0.4, 1e-3);
        expect(walker.groundState).toBe(OnGround);
      });
    });

    test('it walks at its own speed over one, and a jump comes down where it went up', () => {
      const { world, deck, walker } = aboard();
      deck.setVelocity(10, 2, 0);
      walker.move(0, 2);
      run(world, 0.5);
      expectNear([walker.vx, walker.vy, walker.vz], [10, 2, 2], 1e-4);
      expect(walker.jump(4)).toBe(true);
      run(world, 0.75, () => expect(walker.groundState).toBe(InAir));
      run(world, 0.15);
      expectNear([walker.x - deck.x, walker.y - deck.y], [0, 0.1], 1e-3);
    });

    test('a conveyor carries it', () => {
      const { world, walker } = aboard([0, 0, 0], { ...STATIC, surfaceVelocity: [0.02, 0, 0] });
      run(world, 2);
      expectNear(position(walker), [0.04, 0, 0], 1e-3);
    });

    test('it rides a dynamic lift, whose motor bears its weight', () => {
      const { world, deck, walker } = aboard([0, 0, 0], { mass: 100, linearDamping: 0 });
      const rail = world.slider(deck, null, [0, 0, 0], [0, 1, 0]);
      for (const speed of [1, -2]) {
        rail.motor(1, speed, 5000);
        run(world, 1, () => expectNear(walker.y - deck.y, 0.1, 5e-3));
        expectNear(Math.hypot(...rail.force()), (100 + MASS) * G, 10);
      }
    });
  });

  describe('its weight', () => {
    test.each([1, 200])('rests on a box of %d kg, and both sleep', (mass) => {
      const { world, ground, walker } = yard({ position: [0, 1.2, 0] });
      const box = world.body(CUBE, { position: [0, 0.5, 0], mass });
      settle(world);
      expectNear(position(walker), [0, 1, 0], 0.02);
      const [touch] = box.touching().filter((each) => each.other(box) === ground);
      // Springs under seventy times their own mass are still settling as they fall asleep.
      expectNear(touch.impulse / DT / G, mass + MASS, (name === 'Soft' ? 0.06 : 0.02) * (mass + MASS));
    });

    test('tips a seesaw, and does not slip on it', () => {
      const { world, walker } = yard({ position: [2, 1.1, 0] });
      const plank = world.body(Shape.box(3, 0.1, 1), { position: [0, 1, 0], mass: 40 });
      const hinge = world.hinge(plank, null, [0, 1, 0], [0, 0, 1]);
      run(world, 3, () => expect(walker.ground).toBe(plank));
      expect(hinge.value()).toBeLessThan(-0.29);
      expectNear(Math.hypot(walker.x, walker.y - 1), 2, 0.1);
      settle(world);
    });

    test('does not drive a cart whose deck slopes, nor does walking into its rail', () => {
      const world = make();
      const parts = [
        { shape: DECK, rotation: aboutZ(0.3) },
        { shape: WALL, position: [2, 2, 0] },
      ];
      const cart = world.body(Shape.compound(parts), { mass: 200 });
      world.slider(cart, null, [0, 0, 0], [1, 0, 0]);
      const walker = world.character({ position: [0, 0.12, 0] });
      run(world, 2);
      expectNear(cart.vx, 0, 0.01);
      walker.move(3, 0);
      run(world, 3);
      expectNear([cart.vx, walker.x - cart.x], [0, 1.65], 0.05);
    });
  });

  describe('on light things', () => {
    test('it crosses a rope bridge on its feet', () => {
      const world = make();
      const slat = Shape.box(0.24, 0.03, 0.7);
      const slats = range(16).map((i) => world.body(slat, { position: [0.25 + i / 2, -0.03, 0], mass: 4 }));
      for (const i of range(17))
        world.hinge(slats[Math.min(i, 15)], i < 16 ? (slats[i - 1] ?? null) : null, [i / 2, -0.03, 0], [0, 0, 1]);
      for (const x of [-4, 12]) world.body(DECK, { ...STATIC, position: [x, -0.1, 0] });
      const walker = world.character({ position: [-1, 0, 0] });
      walker.move(2.5, 0);
      run(world, 4.4, () => expect(walker.groundState).toBe(OnGround));
      expectNear(position(walker), [10, 0, 0], 0.5);
    });

    test('pebbles that shoot out from underfoot do not take it with them', () => {
      const { world, walker } = yard();
      for (const i of range(30)) {
        const radius = 0.04 + 0.003 * i;
        world.body(Shape.sphere(radius), { position: [1 + 0.25 * i, radius, 0.1 * (((7 * i) % 5) - 2)], mass: 0.3 });
      }
      walker.move(3, 0);
      run(world, 3, () => expect(Math.hypot(walker.vx, walker.vz)).toBeLessThan(3.1));
      expectNear([walker.x, walker.z], [8.95, 0], 0.3);
    });

    test('walking into a wall does not shoot a mat from under it', () => {
      const { world, walker } = yard({ position: [0, 0.1, 0] });
      const mat = world.body(Shape.box(1.5, 0.05, 1.5), { position: [0, 0.05, 0], mass: 10 });
      world.body(WALL, { ...STATIC, position: [1.6, 2, 0] });
      walker.move(3, 0);
      run(world, 2);
      expectNear([walker.x, mat.x], [1.25, 0], 0.02);
    });

    test('it rides a pallet that a platform carries off', () => {
      const world = make();
      const deck = world.body(DECK, { ...KINEMATIC, position: [0, -0.1, 0], friction: 1 });
      const pallet = world.body(Shape.box(0.6, 0.05, 0.6), { position: [0, 0.05, 0], mass: 10, friction: 1 });
      const walker = world.character({ position: [0, 0.1, 0] });
      run(world, 2, () => deck.setVelocity(Math.min(deck.vx + 3 * DT, 4), Math.min(deck.vy + 2 * DT, 2), 0));
      expectNear([walker.x - pallet.x, walker.y - pallet.y, walker.vx], [0, 0.05, 4], 0.02);
    });
  });

  describe('pushing', () => {
    test.each([500, 150])('with %d N speeds up a sled as that force would', (pushForce) => {
      const { world, walker } = yard({ pushForce });
      const sled = world.body(CUBE, { position: [0.8, 0.5, 0], mass: 430, friction: 0, linearDamping: 0 });
      walker.move(5, 0);
      run(world, 2);
      expectNear(sled.vx, (2 * pushForce) / (430 + MASS), 0.03 * sled.vx);
      expectNear(sled.x - walker.x, 0.8, 0.01);
    });

    test.each([
      [220, true],
      [290, false],
    ])('against the friction of %d kg is %s', (mass, moves) => {
      const { world, walker } = yard();
      const crate = world.body(CUBE, { position: [0.8, 0.5, 0], mass });
      walker.move(3, 0);
      run(world, 3);
      expect(crate.x > 1.2, `${crate.x}`).toBe(moves);
      expect(crate.x < 0.82).toBe(!moves);
    });

    test('a crate against a wall does not crush it', () => {
      const { world, walker } = yard();
      world.body(WALL, { ...STATIC, position: [3.05, 2, 0] });
      const crate = world.body(CUBE, { position: [1.5, 0.5, 0], mass: 10 });
      walker.move(4, 0);
      run(world, 2);
      expectNear([crate.x, walker.x, walker.y], [2.5, 1.7, 0], 0.02);
    });

    test('kicks a light, low box along, and steps onto a heavy one', () => {
      for (const mass of [2, 2000]) {
        const { world, walker } = yard();
        const box = world.body(Shape.box(1, 0.17, 1), { position: [2, 0.17, 0], mass });
        walker.move(2, 0);
        run(world, 1.2);
        expectNear(walker.y, mass > MASS ? 0.34 : 0, 0.01);
        expect(box.x > 3).toBe(mass < MASS);
      }
    });
  });

  describe('being struck', () => {
    test('by a pellet stops the pellet, and by a boulder moves the character', () => {
      const { world, walker } = yard();
      const shot = { position: [-3, 1, 0], gravityFactor: 0, continuous: true };
      const pellet = world.body(Shape.sphere(0.05), { ...shot, mass: 0.05, velocity: [60, 0, 0] });
      run(world, 0.5);
      expect(pellet.x).toBeLessThan(-0.3);
      expectNear(position(walker), [0, 0, 0], 0.01);
      pellet.destroy();
      const boulder = world.body(Shape.sphere(0.9), { ...shot, mass: 5000, velocity: [5, 0, 0] });
      run(world, 1, () => expect(walker.x - boulder.x).toBeGreaterThan(1.18));
      expect(boulder.vx).toBeGreaterThan(4.4);
    });

    test('by an impulse on its body throws it', () => {
      const { world, walker } = yard();
      walker.body.applyImpulse(3 * MASS, 5 * MASS, 0);
      run(world, 0.5);
      expectNear(position(walker), [1.5, 2.5 - G / 8, 0], 1e-3);
    });

    test.each([1, 60])('by a thin kinematic wall at %d m/s pushes it along, even asleep', (speed) => {
      const { world, walker } = yard();
      settle(world);
      const wall = world.body(WALL, { ...KINEMATIC, position: [-0.9, 2, 0], velocity: [speed, 0, 0] });
      run(world, 1, () => expectNear(walker.x, Math.max(0, wall.x + 0.35), 1e-3));
      expectNear([walker.y, walker.vx], [0, speed], 1e-3);
    });

    test('by a press does not force it through the level', () => {
      const { world, walker } = yard();
      world.body(WALL, { ...STATIC, position: [1, 2, 0] });
      world.body(WALL, { ...KINEMATIC, position: [-1, 2, 0], velocity: [1, 0, 0] });
      world.body(DECK, { ...KINEMATIC, position: [0, 6, 0], velocity: [0, -1, 0] });
      run(world, 7, () => {
        expect(walker.x).toBeLessThan(0.651);
        expect(walker.y).toBeGreaterThan(-1e-3);
      });
      expect(walker.groundState).toBe(OnGround);
    });

    test('a rope holds it', () => {
      const { world, walker } = yard({ position: [2, 5, 0] });
      world.distance(walker.body, null, [2, 5.9, 0], [0, 5.9, 0], { min: 0, max: 2 });
      run(world, 2, () => expect(Math.hypot(walker.x, walker.y - 5)).toBeLessThan(2.03));
    });
  });

  describe('among other characters', () => {
    const apart = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

    test('two that meet head on stop, and two that meet askew pass', () => {
      for (const offset of [0, 0.2]) {
        const { world, walker } = yard({ position: [-2, 0, 0] });
        const other = world.character({ position: [2, 0, offset] });
        walker.move(4, 0);
        other.move(-4, 0);
        run(world, 2, () => expect(apart(walker, other)).toBeGreaterThan(0.59));
        if (offset === 0) expectNear([walker.x, other.x], [-0.3, 0.3], 0.01);
        else expect(walker.x).toBeGreaterThan(3);
      }
    });

    test('one that stands holds its ground', () => {
      const { world, walker } = yard();
      world.character({ position: [-2, 0, 0] }).move(4, 0);
      run(world, 1);
      const shoved = walker.x;
      run(world, 3);
      expect(shoved).toBeLessThan(0.1);
      expectNear(walker.x, shoved, 1e-3);
    });

    test('two that start in one place part, and one can stand on another', () => {
      const { world, walker } = yard();
      const twin = world.character();
      run(world, 1.5);
      expect(apart(walker, twin)).toBeGreaterThan(0.59);
      twin.setPosition(walker.x, 2, walker.z);
      settle(world);
      expect(twin.ground).toBe(walker.body);
    });

    test('a crowd that presses to one point stays apart and on the floor', () => {
      const world = make();
      addGround(world);
      const crowd = range(25).map((i) => world.character({ position: [(i % 5) - 2.1, 0, Math.floor(i / 5) - 1.7] }));
      run(world, 3, () => {
        for (const each of crowd) each.move(-3 * each.x, -3 * each.z);
      });
      const gaps = crowd.flatMap((a, i) => crowd.slice(0, i).map((b) => apart(a, b)));
      expect(Math.min(...gaps)).toBeGreaterThan(0.57);
      expectNear(
        crowd.map(({ y }) => y),
        range(25).fill(0),
        1e-3,
      );
    });
  });

  test('a one-way platform lets it up and across, and holds it from above', () => {
    const { world, walker } = yard({ position: [-6, 0, 0] });
    const ledge = world.body(DECK, { ...STATIC, position: [0, 1, 0], oneWay: [0, 1, 0] });
    walker.move(6, 0);
    run(world, 1);
    walker.move(0, 0);
    expectNear(position(walker), [-0.25, 0, 0], 0.01);
    walker.jump(4);
    run(world, 1);
    expectNear(walker.y, 0, 1e-4);
    walker.jump(5);
    run(world, 1.5);
    expect(walker.ground).toBe(ledge);
    expectNear(walker.y, 1.1, 1e-4);
  });

  test('a sensor sees it come and go in the very step, asleep or at any speed, and does not stop it', () => {
    const { world, walker } = yard({ position: [-2, 0, 0] });
    world.body(CUBE, { ...STATIC, position: [0, 1, 0], sensor: true, events: true });
    let inside = false;
    walker.move(2, 0);
    run(world, 1, () => {
      for (const { kind } of world.contacts) inside = kind === ContactKind.Added;
      expect(inside).toBe(walker.x >= -0.8);
    });
    walker.move(0, 0);
    expect([record(world, 1), walker.body.awake]).toEqual([[], false]);
    walker.setVelocity(200, 0, 0);
    expect(record(world, 0.1).map(({ kind, a }) => [kind, a.id])).toEqual([[ContactKind.Removed, walker.body.id]]);
    walker.setPosition(-2, 0.1, 0);
    expect(record(world, 0.1).map(({ kind }) => kind)).toEqual([ContactKind.Added, ContactKind.Removed]);
  });
});
