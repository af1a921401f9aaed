// Machines of many joints, which must hold together, sleep, and give the same bits.
import { Motor, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, CUBE, DT, G, makeWorld, rotation, run, seededRandom, settle, velocity } from '../api/fixture.js';
import { add, dot, length, rotate, scale, subtract, turn } from '../api/maths.js';
import { expectWithin, gap, ORIGIN, pointOf, TAU, trace, widestGap, X, Y, Z } from './joints.js';
import { range } from './levels.js';

const LINK = Shape.capsule(0.075, 0.05);
const LINK_LENGTH = 0.25;
const PLANK = Shape.box(0.22, 0.05, 0.8);
const TYRE = Shape.cylinder(0.12, 0.4, 0.04);
const [WHEELBASE, TYRE_RADIUS] = [2.6, 0.4];

/** A chain from `top`, at an angle from straight down. */
function addChain(world, count, { top = ORIGIN, angle = 0, kind = 'ball', ...options } = {}) {
  const lean = turn(Z, angle);
  const at = (i) => add(top, rotate(lean, [0, -LINK_LENGTH * i, 0]));
  const links = range(count).map((i) => world.body(LINK, { position: at(i + 0.5), rotation: lean, ...options }));
  const joints = links.map((link, i) =>
    world[kind](link, links[i - 1] ?? null, at(i), ...(kind === 'hinge' ? [Z] : [])),
  );
  return { links, joints };
}

/** Twenty planks of 10 kg on a sagging arc, tied to each other at both edges. */
function addBridge(world) {
  const [radius, step] = [12, 0.5 / 12];
  const at = (i, z) => add([0, radius, z], rotate(turn(Z, (i - 10) * step), [0, -radius, 0]));
  const planks = range(20).map((i) =>
    world.body(PLANK, { position: at(i + 0.5, 0), rotation: turn(Z, (i - 9.5) * step), mass: 10, friction: 0.8 }),
  );
  const tie = (i, z) =>
    i < 20 ? world.ball(planks[i], planks[i - 1] ?? null, at(i, z)) : world.ball(planks[19], null, at(i, z));
  return { planks, joints: range(21).flatMap((i) => [tie(i, -0.7), tie(i, 0.7)]) };
}

/** A car of 1200 kg that faces +z. The first two wheels are at the front. */
function addCar(world, at = ORIGIN) {
  const chassis = world.body(Shape.box(0.8, 0.25, 1.9), { position: add(at, [0, 0.7, 0]), mass: 1200 });
  const wheels = range(4).map((i) => {
    const point = add(at, [i & 1 ? 0.95 : -0.95, TYRE_RADIUS, (i < 2 ? 0.5 : -0.5) * WHEELBASE]);
    const tyre = world.body(TYRE, { position: point, rotation: turn(Z, Math.PI / 2), mass: 20, friction: 1 });
    return world.wheel(tyre, chassis, point, Y, X, { suspension: { min: -0.2, max: 0.2 } });
  });
  return { chassis, wheels };
}

describe('for a minute', () => {
  test.each(['ball', 'hinge'])('a chain of 100 links on %s joints swings from level, and gains no energy', (kind) => {
    const world = makeWorld();
    const { links, joints } = addChain(world, 100, { angle: Math.PI / 2, kind });
    const energy = () => links.reduce((sum, link) => sum + G * link.y + length(velocity(link)) ** 2 / 2, 0);
    const gaps = range(600).map(() => {
      run(world, 0.1);
      expect(energy()).toBeLessThan(1);
      return widestGap(joints);
    });
    // The tip cracks like a whip at first, at 50 m/s.
    expect(Math.max(...gaps)).toBeLessThan(0.02 * LINK_LENGTH);
    expect(joints.reduce((sum, joint) => sum + gap(joint), 0)).toBeLessThan(1e-3 * 100 * LINK_LENGTH);
  });

  test('a rope bridge bears crates of ten times a plank, and its ends report the whole weight', () => {
    const world = makeWorld({ sleeping: false });
    const { planks, joints } = addBridge(world);
    const crates = [-1.2, 0, 1.2].map((x) => world.body(CUBE, { position: [x, 0.8, 0], mass: 100, friction: 0.8 }));
    const gaps = range(600).map(() => {
      run(world, 0.1);
      return widestGap(joints);
    });
    expect(Math.max(...gaps)).toBeLessThan(0.005);
    expect(gaps.at(-1)).toBeLessThan(1e-3);
    for (const crate of crates) expect(crate.y).toBeGreaterThan(planks[10].y + 0.4);
    const ends = [0, 1, 40, 41].map((i) => joints[i].force()).reduce(add);
    expectWithin(ends, [0, 500 * G, 0], 0.02);
  });

  test('a four-bar linkage keeps to its geometry', () => {
    const [crank, coupler, rocker, base] = [0.5, 2, 1.5, 2];
    const elbow = (angle) => [crank * Math.cos(angle), crank * Math.sin(angle), 0];
    // Where the circles about the crank's end and the rocker's foot meet.
    function knee(angle) {
      const span = subtract([base, 0, 0], elbow(angle));
      const opening = Math.acos((coupler ** 2 + dot(span, span) - rocker ** 2) / (2 * coupler * length(span)));
      return add(elbow(angle), rotate(turn(Z, opening), scale(span, coupler / length(span))));
    }
    const world = makeWorld();
    const pins = [ORIGIN, elbow(0), knee(0), [base, 0, 0]];
    const bars = range(3).map((i) => {
      const span = subtract(pins[i + 1], pins[i]);
      const pose = { position: add(pins[i], scale(span, 0.5)), rotation: turn(Z, Math.atan2(span[1], span[0])) };
      return world.body(Shape.box(length(span) / 2, 0.04, 0.04), pose);
    });
    const joints = pins.map((pin, i) =>
      i < 3 ? world.hinge(bars[i], bars[i - 1] ?? null, pin, Z) : world.hinge(bars[2], null, pin, Z),
    );
    joints[0].motor(Motor.Velocity, TAU);
    const errors = trace(world, 60, () =>
      length(subtract(pointOf(bars[2], [-rocker / 2, 0, 0]), knee(joints[0].value()))),
    );
    expect(Math.max(...errors)).toBeLessThan(0.01);
    expect(widestGap(joints)).toBeLessThan(3e-3);
    expectWithin(joints[0].value(), 60 * TAU, 0.005);
  });

  test('a car rolls at its wheels’ speed, circles as it is steered, brakes and sleeps', () => {
    const world = makeWorld();
    addGround(world, { friction: 1 });
    const { chassis, wheels } = addCar(world, [0, 0, -30]);
    const play = (wheel) => Math.max(...['x', 'z'].map((name) => Math.abs(wheel.axis(name).value())));
    const drive = (seconds) => Math.max(...trace(world, seconds, () => Math.max(...wheels.map(play))));

    for (const wheel of wheels.slice(2)) wheel.motor(Motor.Velocity, 15, 600);
    expect(drive(8)).toBeLessThan(5e-3);
    expectWithin(velocity(chassis), [0, 0, 15 * TYRE_RADIUS], 0.02);

    // One driven wheel stands in for a differential, and each front wheel points along its own circle.
    const radius = 12;
    wheels[2].motor(Motor.Off, 0);
    for (const wheel of wheels.slice(0, 2))
      wheel.steer(Math.atan(WHEELBASE / (radius + (wheel === wheels[0] ? 0.95 : -0.95))));
    expect(drive(52)).toBeLessThan(0.01);
    expectWithin(length(velocity(chassis)) / chassis.wy, radius, 0.1);
    expect(rotate(rotation(chassis), Y)[1]).toBeGreaterThan(0.99);

    for (const wheel of wheels) wheel.motor(Motor.Velocity, 0, 1000);
    settle(world, 6);
  });
});

test('a chain of ten links holds a ball of a hundred times a link', () => {
  const world = makeWorld();
  const { links, joints } = addChain(world, 10, { angle: 1, mass: 1 });
  const end = pointOf(links[9], [0, -LINK_LENGTH / 2, 0]);
  const ball = world.body(Shape.sphere(0.2), {
    position: pointOf(links[9], [0, -LINK_LENGTH / 2 - 0.2, 0]),
    mass: 100,
  });
  joints.push(world.ball(ball, links[9], end));
  expect(Math.max(...trace(world, 20, () => widestGap(joints)))).toBeLessThan(0.002 * LINK_LENGTH);
});

describe('sleep', () => {
  test.each([5, 30, 100])('comes to a hanging chain of %d links', (count) => {
    const world = makeWorld();
    addChain(world, count);
    settle(world, 1);
  });

  test.each(['ball', 'hinge'])('comes to a swinging chain on %s joints as its damping runs it down', (kind) => {
    const world = makeWorld();
    addChain(world, 20, { angle: 1, kind, linearDamping: 0.5, angularDamping: 0.5 });
    settle(world, 30);
  });

  test('comes to a chain that is dropped in a heap', () => {
    const world = makeWorld();
    addGround(world, { friction: 0.6 });
    addChain(world, 40, { top: [0, 10.5, 0], angle: 0.05, friction: 0.6, angularDamping: 0.5 }).joints[0].destroy();
    settle(world, 20);
  });

  test('comes to a loaded bridge', () => {
    const world = makeWorld();
    addBridge(world);
    world.body(CUBE, { position: [0, 0.6, 0], mass: 50, friction: 0.8 });
    // Only the default damping of 0.05 a second runs it down.
    settle(world, 180);
  });

  test.each([
    ['a blow to its tip', ({ links }) => links.at(-1).applyImpulse(1, 0, 0)],
    ['a motor', ({ joints }) => joints[3].motor(Motor.Velocity, 1)],
    ['a limit', ({ joints }) => joints[3].setLimits(0.5, 1)],
  ])('ends for a whole chain, and not its neighbour, with %s', (_name, disturb) => {
    const world = makeWorld();
    const [chain] = [0, 5].map((z) => addChain(world, 8, { kind: 'hinge', top: [0, 0, z] }));
    settle(world);
    disturb(chain);
    run(world, 0.2);
    expect(world.activeCount()).toBe(8);
    expect(Math.max(...chain.joints.map((joint) => Math.abs(joint.value())))).toBeGreaterThan(0.05);
  });

  test('comes to the top of a cut chain while the rest falls', () => {
    const world = makeWorld();
    const { links, joints } = addChain(world, 8);
    settle(world);
    joints[5].destroy();
    run(world, 3);
    expect(links.map((link) => link.awake)).toEqual(range(8).map((i) => i >= 5));
  });
});

test('chains that sleep, wake, collide and break give the same bits on 1, 2 and 4 threads', async () => {
  async function play(threads) {
    const world = makeWorld({ threads });
    await world.ready;
    const chains = range(60).map((i) =>
      addChain(world, 12, { top: [0.6 * (i % 10), 0, 2 * Math.floor(i / 10)], kind: i % 2 ? 'ball' : 'hinge' }),
    );
    for (const { joints } of chains) joints[6].set({ breakForce: 350 });
    settle(world);
    const history = [];
    for (const round of range(3)) {
      for (const { links } of chains.filter((_, i) => i < 50 && i % 3 === round)) links[10].applyImpulse(20, -20, 1);
      run(world, 0.4, () =>
        history.push([world.hash(), world.activeCount(), ...world.broken.map((joint) => joint.id)]),
      );
    }
    expect(history.filter((entry) => entry.length > 2).length, 'steps with breaks').toBeGreaterThan(2);
    expect(history.at(-1)[1]).toBeGreaterThan(500);
    expect(history.at(-1)[1]).toBeLessThan(720);
    return [history, world.constraints.map((joint) => joint.force())];
  }
  const alone = await play(1);
  for (const threads of [2, 4]) expect(await play(threads)).toEqual(alone);
});

test('mechanisms that come and go far away change no bits of those here', () => {
  function history(meddle) {
    const world = makeWorld();
    addGround(world, { position: [0, -2.5, 0], friction: 1 });
    for (const build of [
      () => addBridge(world),
      () => addChain(world, 12, { top: [0, 2.5, 0], angle: 1.5 }),
      () => addCar(world, [10, -2, 0]).wheels[3].motor(Motor.Velocity, 10, 500),
    ]) {
      meddle(world);
      build();
    }
    const here = world.bodies.filter((body) => body.x < 50);
    return range(180).map(() => {
      meddle(world);
      world.step(DT);
      return here.map((body) => body.hash()).join();
    });
  }

  const random = seededRandom(3);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const strangers = [];
  const crowded = history((world) => {
    const top = [500 + 10 * strangers.length, 0, 0];
    const { links, joints } = addChain(world, 3, { top, angle: 2 * random(), kind: pick(['ball', 'hinge']) });
    joints[1].set({ friction: pick([0, 0.1]), breakForce: pick([0, 30]) });
    world[pick(['fixed', 'drive'])](links[2], links[0], { spring: { frequency: 1 } });
    strangers.push(...links, addCar(world, add(top, [0, 0, 20])).chassis);
    pick(strangers).destroy();
  });
  const alone = history(() => {});
  expect(
    alone.findIndex((hashes, i) => hashes !== crowded[i]),
    'the first step that differs',
  ).toBe(-1);
});
