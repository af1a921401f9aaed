import { ContactKind, GroundState, Motion, Replay, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { gridField, range, STATIC } from '../physics/levels.js';
import {
  addGround,
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  G,
  makeWorld,
  position,
  record,
  run,
  seededRandom,
  settle,
  velocity,
} from './fixture.js';

const { OnGround, InAir } = GroundState;

function yard(options, worldOptions) {
  const world = makeWorld(worldOptions);
  const ground = addGround(world, { id: 7 });
  return { world, ground, walker: world.character(options) };
}

test('a new character has its defaults, and knows its ground at once', () => {
  const { world, ground, walker } = yard({ position: [1, 0, 2], tag: 5 });
  expect(position(walker)).toEqual([1, 0, 2]);
  expectNear([walker.radius, walker.height, walker.body.mass(), walker.body.y], [0.3, 1.8, 70, 0.9], 1e-6);
  expect([walker.groundState, walker.groundMaterial, walker.nx, walker.ny, walker.nz]).toEqual([OnGround, 7, 0, 1, 0]);
  expect(walker.ground).toBe(ground);
  expect([walker.kind, walker.tag, world.partById(walker.id) === walker]).toEqual(['character', 5, true]);
  walker.setPosition(1, 3, 2);
  expect([walker.groundState, walker.ground, walker.groundMaterial, walker.ny]).toEqual([InAir, null, 0, 0]);
});

test('the ground material is that of the triangle underfoot', () => {
  const world = makeWorld();
  const vertices = [0, 0, -2, -4, 0, 0, 0, 0, 2, 4, 0, 0];
  const options = { materials: [{ id: 3 }, { id: 4 }], materialIndices: [0, 1] };
  world.body(Shape.mesh(vertices, [0, 1, 2, 0, 2, 3], options), STATIC);
  const walker = world.character({ position: [-1, 0, 0] });
  expect(walker.groundMaterial).toBe(3);
  walker.move(2, 0);
  run(world, 1);
  expect(walker.groundMaterial).toBe(4);
});

test.each([30, 60, 240])('at %d Hz a jump rises v² / 2g, and cannot be repeated in the air', (hertz) => {
  const { world, walker } = yard();
  expect([walker.jump(G / 2), walker.jump(G / 2)]).toEqual([true, false]);
  for (let i = 0; i < hertz / 2; i++) world.step(1 / hertz);
  expectNear([walker.y, walker.vy], [G / 8, 0], 1e-4);
  for (let i = 0; i < hertz; i++) world.step(1 / hertz, 2);
  expect([walker.groundState, walker.vy]).toEqual([OnGround, 0]);
});

test('acceleration and air control set how quickly it takes up a new velocity', () => {
  const { world, walker } = yard({ acceleration: 4, airControl: 0.5 });
  walker.move(0, 9);
  run(world, 0.5);
  expectNear(walker.vz, 2, 1e-4);
  walker.jump(9);
  run(world, 0.5);
  expectNear(walker.vz, 3, 1e-4);
  walker.set({ airControl: 0 });
  walker.move(0, 0);
  run(world, 0.5);
  expectNear(walker.vz, 3, 1e-4);
});

test('air control does not brake a launch, and a jump in the air keeps the walk', () => {
  const { world, walker } = yard();
  walker.setVelocity(8, 12, 0);
  walker.move(0, 2);
  run(world, 0.5);
  walker.setVelocity(walker.vx, 5, walker.vz);
  run(world, 0.5);
  expectNear(velocity(walker), [8, 5 - G / 2, 2], 1e-3);
});

test('gravity is that of the world, times the factor of its body', () => {
  const { world, walker } = yard({}, { gravity: [0, -4, 0] });
  walker.body.setGravityFactor(-0.5);
  run(world, 1);
  expectNear([walker.y, walker.groundState], [1, InAir], 1e-4);
});

test('queries find its body, at its present place and height', () => {
  const { world, walker } = yard({ layer: 3 });
  walker.move(3, 0);
  run(world, 1);
  const top = (filter) => world.rayCast(walker.x, 5, 0, 0, -9, 0, filter);
  expect(top().body).toBe(walker.body);
  expectNear([top().y, top(1).y, top({ ignore: [walker.body] }).y], [1.8, 0, 0], 1e-5);
  walker.setHeight(1);
  expectNear([top().y, walker.body.shape.bounds().max[1]], [1, 0.5], 1e-5);
  expect(world.overlapPoint(walker.x, 0.5, 0)).toEqual([walker.body]);
});

test('events tell of a landing with its speed, and of a wall', () => {
  const { world, ground, walker } = yard({ position: [0, 2, 0], events: true });
  const wall = world.body(CUBE, { ...STATIC, position: [3, 0.5, 0] });
  walker.move(2, 0);
  const events = record(world, 2);
  expect(events.map((event) => [event.kind, event.other(walker.body)])).toEqual([
    [ContactKind.Added, ground],
    [ContactKind.Added, wall],
  ]);
  expectNear(events[0].speed, Math.sqrt(4 * G), 0.2);
});

test('running over crests ends no touch with the ground', () => {
  const world = makeWorld();
  world.body(
    gridField(20, {}, (x) => (Math.abs(x) % 2) * 0.3),
    STATIC,
  );
  world.character({ position: [-8, 0.1, 0.3], events: true }).move(6, 0.2);
  expect(record(world, 2.5).map(({ kind }) => kind)).toEqual([ContactKind.Added]);
});

test.each([
  ['layers', (world) => world.setLayersCollide(0, 2, false)],
  ['setBodiesCollide', (world, walker, wall) => world.setBodiesCollide(walker.body, wall, false)],
  ['onPreSolve', (world) => (world.onPreSolve = (contact) => (contact.enabled = false))],
])('%s can let it through a wall', (_, open) => {
  const { world, walker } = yard();
  const wall = world.body(CUBE, { ...STATIC, position: [2, 0.5, 0], layer: 2, preSolve: true });
  walker.move(3, 0);
  run(world, 1);
  expectNear(walker.x, 1.2, 1e-4);
  open(world, walker, wall);
  run(world, 1);
  expect(walker.x).toBeGreaterThan(4);
});

test('readPose blends its feet, across a crouch too, and not across a teleport', () => {
  const { world, walker } = yard();
  walker.move(3, 0);
  run(world, 0.5);
  walker.setHeight(1);
  expectNear(walker.readPose([], 0.5), [walker.x - 1.5 * DT, 0, 0, 0, 0, 0, 1], 1e-6);
  expect(world.moved).toEqual([walker.body]);
  walker.setPosition(9, 1, 0);
  expectNear(walker.readPose(new Float32Array(7), 0), [9, 1, 0, 0, 0, 0, 1], 1e-6);
});

test('it sleeps when it stands, and wakes to walk or when its floor goes', () => {
  const { world, ground, walker } = yard();
  run(world, 1, () => walker.move(0, 0));
  expect(world.activeCount()).toBe(0);
  walker.move(0.01, 0);
  run(world, 1);
  expectNear(walker.x, 0.01, 1e-5);
  walker.move(0, 0);
  settle(world);
  ground.destroy();
  expect(walker.ground).toBe(null);
  run(world, 0.5);
  expectNear(walker.y, -G / 8, 1e-4);
});

test('a disabled one neither moves nor is found, and a destroyed one keeps its last values', () => {
  const { world, walker } = yard({ position: [0, 1, 0] });
  walker.setEnabled(false);
  run(world, 0.2);
  expect([walker.y, world.overlapPoint(0, 2, 0)]).toEqual([1, []]);
  walker.setEnabled(true);
  run(world, 1);
  walker.body.destroy();
  expect([walker.destroyed, walker.groundState, world.parts]).toEqual([true, OnGround, []]);
  expectNear(walker.y, 0, 1e-4);
  for (const call of [() => walker.move(1, 0), () => walker.jump(1), () => walker.setHeight(1), () => walker.set({})])
    expectRefusal(call, 'DESTROYED');
});

test('a kinematic body takes it out of the hands of the mover', () => {
  const { world, walker } = yard();
  walker.body.setMotion(Motion.Kinematic);
  walker.setVelocity(0, 2, 0);
  run(world, 1);
  expectNear(walker.y, 2, 1e-4);
  walker.body.setMotion(Motion.Dynamic);
  run(world, 2);
  expect(walker.groundState).toBe(OnGround);
});

test.each([
  [100, 0],
  [0.01, 0],
  [1, 1e7],
])('with a length unit of %d, at %d from the origin, it takes the same path', (unit, far) => {
  const [near, other] = [
    [1, 0],
    [unit, far],
  ].map(([lengthUnit, origin]) => {
    const world = makeWorld({ lengthUnit });
    const at = (...point) => point.map((value) => origin + value * lengthUnit);
    for (const [x, y] of [
      [0, -2],
      [4, -1.7],
      [7, 0],
    ])
      world.body(Shape.box(...[3, 2, 9].map((half) => half * lengthUnit)), { ...STATIC, position: at(x, y, 0) });
    const walker = world.character({ position: at(0, 0.5, 0) });
    walker.move(3 * lengthUnit, lengthUnit);
    run(world, 2);
    return position(walker).map((value) => (value - origin) / lengthUnit);
  });
  expectNear(near.slice(0, 2), [3.7, 0.3], 1e-3);
  expectNear(other, near, 1e-3);
});

describe.each(Object.keys(Solver))('a busy square with the %s solver', (name) => {
  function square(threads) {
    const world = makeWorld({ threads, solver: Solver[name] });
    world.body(
      gridField(30, {}, (x, z) => ((x * x + 3 * z * z) % 5) / 12),
      STATIC,
    );
    world.body(Shape.box(2, 0.3, 0.3), { motion: Motion.Kinematic, position: [0, 0.6, 0], angularVelocity: [0, 1, 0] });
    for (const i of range(36)) {
      const [x, z] = [1.5 * (i % 6) - 3.7, 1.5 * Math.floor(i / 6) - 3.7];
      if (i % 4 === 0) world.body(Shape.box(0.3, 0.3, 0.3), { position: [x, 1.5, z], mass: 5 + 4 * i });
      else world.character({ position: [x, 1, z], events: true });
    }
    world.character({ position: [12, 1, 12] });
    return world;
  }

  /** The inputs depend only on the tick. The last character is left to sleep. */
  function play(world, steps) {
    return range(steps).map(() => {
      const random = seededRandom(world.tick + 1);
      for (const walker of world.parts.slice(0, -1)) {
        const choice = random();
        if (choice < 0.06) walker.move(6 * random() - 3, 6 * random() - 3);
        else if (choice < 0.07) walker.jump(4);
        else if (choice < 0.08) walker.setHeight(walker.height > 1.5 ? 1 : 1.8);
      }
      world.step(DT);
      return `${world.hash()} ${world.contacts.length}`;
    });
  }

  test('gives the same bits on any threads, after a restore, from a file and in a replay', async () => {
    const expected = play(square(1), 150);
    const world = square(4);
    await world.ready;
    const recording = world.record();
    expect(play(world, 90)).toEqual(expected.slice(0, 90));
    expect(world.parts.at(-1).body.awake).toBe(false);
    const [state, file, [first]] = [world.saveState(), world.serialize(), world.parts];
    const then = [...position(first), first.height, first.groundState];
    expect(play(world, 60)).toEqual(expected.slice(90));
    first.destroy();
    world.restoreState(state);
    expect([...position(first), first.height, first.groundState]).toEqual(then);
    expect(play(world, 60)).toEqual(expected.slice(90));

    const copy = World.deserialize(file, { exact: true });
    const replay = new Replay(recording.finish());
    onTestFinished(() => {
      for (const each of [copy, replay.world]) each.destroy();
    });
    expect(play(copy, 60)).toEqual(expected.slice(90));
    expect(replay.verify()).toBe(-1);
  });

  test('is not changed by a character far away', () => {
    const [alone, accompanied] = [square(1), square(1)];
    accompanied.body(CUBE, { ...STATIC, position: [900, -0.5, 0] });
    accompanied.parts.at(-1).setPosition(900, 3, 0);
    const ends = [alone, accompanied].map((world) => {
      play(world, 90);
      return world.parts.slice(0, -1).map(({ body }) => body.hash());
    });
    expect(ends[1]).toEqual(ends[0]);
  });
});

describe('bad input', () => {
  test.each([
    [{ radius: 0 }, 'radius'],
    [{ radius: 1 }, 'twice the radius'],
    [{ height: 0.5 }, 'twice the radius'],
    [{ height: Number.NaN }, 'height'],
    [{ position: [0, Infinity, 0] }, 'position.y'],
    [{ maxSlope: 50 }, 'maxSlope'],
    [{ stepHeight: -1 }, 'stepHeight'],
    [{ snapDistance: '1' }, 'snapDistance'],
    [{ acceleration: Infinity }, 'acceleration'],
    [{ airControl: 1.5 }, 'airControl'],
    [{ pushForce: -1 }, 'pushForce'],
    [{ mass: 0 }, 'mass'],
    [{ layer: 32 }, 'layer'],
    [{ events: 1 }, 'events'],
    [null, 'options'],
  ])('%j makes no character', (options, naming) => {
    const world = makeWorld();
    const before = world.hash();
    expectRefusal(() => world.character(options), 'INVALID_ARGUMENT', naming);
    expect([world.hash(), world.bodies, world.character().id]).toEqual([before, [], 1]);
  });

  test('a call with it changes nothing', () => {
    const { world, walker } = yard();
    const before = world.hash();
    for (const [call, naming] of [
      [() => walker.move(1), 'move: vz'],
      [() => walker.move(Number.NaN, 0), 'move: vx'],
      [() => walker.jump(-1), 'jump: speed'],
      [() => walker.jump(), 'jump: speed'],
      [() => walker.setPosition(0, 1e13, 0), 'setPosition: y'],
      [() => walker.setVelocity(0, 0, Infinity), 'setVelocity: z'],
      [() => walker.setHeight(0.59), 'twice the radius'],
      [() => walker.setHeight('1'), 'setHeight: height'],
      [() => walker.set({ stepHeight: 1, airControl: 2 }), 'airControl'],
      [() => walker.readPose([], 2), 'alpha'],
    ])
      expectRefusal(call, 'INVALID_ARGUMENT', naming);
    expectRefusal(() => walker.set({ radius: 1 }), 'UNKNOWN_OPTION', 'radius');
    expectRefusal(() => world.character({ speed: 1 }), 'UNKNOWN_OPTION', 'speed');
    expect(world.hash()).toBe(before);
    expect(walker.setHeight(0.6)).toBe(true);
  });

  test('values at the limits leave it finite, and its state can be restored', () => {
    const random = seededRandom(4);
    const pick = (...values) => values[Math.floor(random() * values.length)];
    const rate = () => pick(0, 1e-30, 1, 1e9);
    const signed = () => rate() * pick(1, -1);
    for (let round = 0; round < 40; round++) {
      const radius = pick(1e-6, 0.3, 1e8);
      const { world, walker } = yard(
        {
          radius,
          height: pick(2 * radius, 1e9),
          mass: pick(1e-18, 70, 1e30),
          maxSlope: pick(0, 1, Math.PI / 2),
          ...Object.fromEntries(
            ['stepHeight', 'snapDistance', 'acceleration', 'pushForce'].map((key) => [key, rate()]),
          ),
        },
        { gravity: [signed(), signed(), 0] },
      );
      world.body(CUBE, { motion: pick(1, 2), velocity: [signed(), 0, 0], angularVelocity: [0, signed(), signed()] });
      for (let step = 0; step < 3; step++) {
        walker.move(signed(), signed());
        walker.jump(rate());
        world.step(pick(1e-9, DT, 3600));
      }
      expect([...position(walker), ...velocity(walker)].every(Number.isFinite), `round ${round}`).toBe(true);
      world.restoreState(world.saveState());
    }
  });
});

test("a character that another world's state takes away has no pose, though its body lives on", () => {
  const [world, other] = [makeWorld(), makeWorld()];
  const walker = world.character();
  world.body(CUBE);
  other.body(CUBE);
  world.restoreState(other.saveState());
  expect([walker.destroyed, walker.body.destroyed]).toEqual([true, false]);
  expectRefusal(() => walker.readPose([]), 'DESTROYED', 'character');
});
