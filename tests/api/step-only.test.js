import { ContactKind, Motion, Replay, Shape, Solver } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { NOT_COUNTS, NOT_NUMBERS } from './bad-values.js';
import {
  addColumn,
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  G,
  ids,
  kinds,
  makeSpace,
  makeWorld,
  position,
  record,
  run,
  seededRandom,
  settle,
  state,
  UNDAMPED,
  velocity,
} from './fixture.js';
import { expectNoTrace } from './no-trace.js';
import { GROUNDS, MAKERS, statesOf } from './things.js';

function runOnly(things, seconds, beforeStep) {
  for (let i = 0; i < Math.round(seconds / DT); i++) {
    beforeStep?.();
    things[0].world.stepOnly(things, DT);
  }
}

/** Builds a scene twice, steps one whole and the other by its things, and gives the second. */
function expectAsWhole(build, { steps = 60, options, collisionSteps = 1, alone = () => true } = {}) {
  const [whole, only] = [0, 1].map(() => {
    const world = makeWorld(options);
    const made = build(world);
    return { world, ...(Array.isArray(made) ? { things: made, bodies: made } : made) };
  });
  for (let i = 0; i < steps; i++) {
    for (const each of [whole, only]) each.drive?.(i);
    whole.world.step(DT, collisionSteps);
    if (alone(i)) only.world.stepOnly(only.things, DT, collisionSteps);
    else only.world.step(DT, collisionSteps);
  }
  expect(statesOf(only)).toEqual(statesOf(whole));
  return only.bodies;
}

describe.each(Object.entries(Solver))('among static bodies, under the %s solver', (_name, solver) => {
  describe.each(Object.entries(MAKERS))('a %s', (kind, make) => {
    const on = (ground) => (world) => ground(world) && make(world, seededRandom(kind.length + solver));

    test.each(Object.keys(GROUNDS))('has the bits of whole steps on the %s', (ground) => {
      expectAsWhole(on(GROUNDS[ground]), { steps: 80, options: { solver } });
    });

    test('has them with two collision steps, and whole steps between', () => {
      expectAsWhole(on(GROUNDS.hills), { options: { solver }, collisionSteps: 2, alone: (i) => i % 7 < 4 });
    });
  });

  test('a stack whose bodies are all listed sways and falls asleep as in whole steps', () => {
    const build = (world) => {
      addGround(world);
      const column = addColumn(world, 3, { friction: 0.6 });
      column[2].setVelocity(1, 0, 0);
      return column;
    };
    expect(expectAsWhole(build, { steps: 240, options: { solver } }).some((body) => body.awake)).toBe(false);
  });
});

describe('the rest of the world', () => {
  function busyWorld() {
    const world = makeWorld();
    addGround(world);
    const sleepers = addColumn(world, 2, { events: true });
    const doomed = world.body(CUBE, { position: [-9, 0.5, 0], events: true });
    settle(world);
    const others = [
      ...sleepers,
      world.body(BALL, { position: [9, 0.5, 0], velocity: [1, -1, 0], persistedEvents: true, events: true }),
      world.body(BALL, { position: [9, 9, 9], motion: Motion.Kinematic, velocity: [0, 1, 0] }),
      world.character({ position: [20, 3, 0] }).body,
    ];
    const player = world.body(BALL, { position: [0, 2, 30], events: true });
    world.step(DT);
    doomed.destroy();
    others[2].applyForce(1e4, 0, 0);
    return { world, player, bodies: others };
  }

  const reports = ({ tick, contacts, moved, slept }) => [
    tick,
    contacts.map(({ kind, a, b, impulse }) => [kind, a.id, b.id, impulse]),
    ids(moved),
    ids(slept),
  ];

  test('keeps its poses, sleep and reports, and then its pending loads and events', () => {
    const [touched, calm] = [busyWorld(), busyWorld()];
    runOnly([touched.player], 0.2);
    expect(touched.player.y).toBeLessThan(calm.player.y - 0.2);
    for (let i = 0; i < 2; i++) {
      expect([statesOf(touched), reports(touched.world)]).toEqual([statesOf(calm), reports(calm.world)]);
      for (const { world } of [touched, calm]) world.step(DT);
      if (i === 0) expect(kinds(touched.world.contacts)).toContain(ContactKind.Removed);
    }
  });

  test('hears of a contact that began meanwhile in the next whole step, once', () => {
    const world = makeWorld();
    addGround(world);
    const body = world.body(CUBE, { position: [0, 1, 0], events: true });
    runOnly([body], 0.5);
    expect([world.tick, world.contacts, kinds(record(world, 0.2))]).toEqual([0, [], [ContactKind.Added]]);
  });

  test.each([
    ['a light body', { mass: 0.01 }],
    ['a moving body', { velocity: [-3, 0, 0] }],
    ['a kinematic body', { motion: Motion.Kinematic, velocity: [-3, 0, 0] }],
  ])('cannot be pushed, and does not push: %s', (_name, options) => {
    const world = makeSpace();
    const obstacle = world.body(CUBE, { position: [3, 0, 0], ...options });
    const ball = world.body(BALL, { velocity: [10, 0, 0] });
    const before = state(obstacle);
    runOnly([ball], 1);
    expect(state(obstacle)).toEqual(before);
    expectNear([ball.x, ball.vx], [2, 0], 0.01);
  });

  test('holds a body that is joined to it, as if it were static', () => {
    const [held, fixed] = [Motion.Dynamic, Motion.Static].map((motion) => {
      const world = makeWorld();
      const hook = world.body(BALL, { motion, mass: 1 });
      const bob = world.body(BALL, { position: [2, 0, 0] });
      world.hinge(bob, hook, [0, 0, 0], [0, 0, 1]);
      runOnly([bob], 0.6);
      expect(position(hook)).toEqual([0, 0, 0]);
      return bob;
    });
    expect(held.y).toBeLessThan(-1);
    expect(state(held)).toEqual(state(fixed));
  });

  test('runs no participant', () => {
    const world = makeWorld();
    const { state: calls } = world.participant({ name: 'count', size: 1, step: (numbers) => numbers[0]++ });
    runOnly([world.body(BALL)], 0.1);
    expect(calls[0]).toBe(0);
  });
});

describe('a thing that is stepped alone', () => {
  test.each([
    { type: 'wind', velocity: [30, 0, 0] },
    { type: 'gravity', position: [9, 0, 0], radius: 5 },
    { type: 'vortex', position: [1, 0, 0], strength: 5 },
    { type: 'water', position: [0, 3, 0], density: 2000 },
    { type: 'directional', direction: [1, 0, 0], position: [0, -3, 0], region: { halfExtents: [9, 1, 9] } },
  ])('feels a force of $type', (force) => {
    const [ball] = expectAsWhole((world) => world.force(force) && [world.body(BALL, UNDAMPED)]);
    expect(Math.hypot(ball.vx, ball.vy + G, ball.vz)).toBeGreaterThan(0.1);
  });

  test('finds its forces among many, as they are made, moved, switched, destroyed and restored', () => {
    const [whole, only] = [0, 1].map(() => {
      const world = makeSpace();
      const ball = world.body(BALL, { ...UNDAMPED, mass: 1 });
      const far = world.body(BALL, { motion: Motion.Static, position: [0, 500, 0] });
      const push = (options) => world.force({ type: 'directional', region: { radius: 3 }, ...options });
      const regions = Array.from({ length: 40 }, (_, i) => push({ position: [20 + 9 * i, 0, 0], strength: i + 1 }));
      for (let i = 0; i < 10; i++) world.force({ type: 'directional', bodies: [far] });
      push({ anchor: far, direction: [0, 0, 1] });
      let saved, listing;
      const changes = [
        () => regions[7].set({ position: [0, 0, 0] }),
        () => (saved = world.saveState()),
        () => regions[7].setEnabled(false),
        () => (listing = world.force({ type: 'directional', direction: [1, 0, 0], bodies: [ball, far] })),
        () => [...regions.slice(8), regions[0]].map((region) => region.destroy()),
        () => listing.destroy() ?? regions[7].setEnabled(true),
        () => regions[7].set({ position: [900, 0, 0] }) ?? far.setPosition(2, 0, 0),
        () => world.restoreState(saved),
      ];
      return { world, ball, changes };
    });
    only.world.stepOnly([only.ball], DT);
    const felt = whole.changes.map((change, i) => {
      change();
      only.changes[i]();
      const before = velocity(whole.ball);
      whole.world.step(DT);
      only.world.stepOnly([only.ball], DT);
      expect(state(only.ball)).toEqual(state(whole.ball));
      return velocity(whole.ball).some((value, axis) => value !== before[axis]);
    });
    expect(felt).toEqual([true, true, false, true, true, true, true, true]);
  });

  test('feels a grab, and only the springs that list it', () => {
    const [held, sprung, free] = expectAsWhole((world) => {
      const bodies = [0, 5, 10].map((x) => world.body(BALL, { position: [x, 0, 0], mass: 1 }));
      world.grab(bodies[0], [0, 0, 0]).moveTo(0, 2, 0);
      world.force({ type: 'spring', position: [5, 0, 0], bodies: [bodies[1]] });
      return bodies;
    });
    expect([held.y > 1.9, sprung.y > -0.3, free.y < -4]).toEqual([true, true, true]);
  });

  test('spends its loads and efforts in one step', () => {
    const world = makeSpace();
    const body = world.body(BALL, { mass: 1, ...UNDAMPED });
    world.slider(body, null, [0, 0, 0], [1, 0, 0]).applyEffort(60);
    body.applyForce(120, 0, 0);
    runOnly([body], 0.1);
    world.step(DT);
    expectNear(velocity(body), [3, 0, 0], 1e-5);
  });

  test('rises through a one-way platform and lands on it', () => {
    const build = (world) => {
      world.body(Shape.box(3, 0.1, 3), { motion: Motion.Static, position: [0, 1, 0], oneWay: [0, 1, 0] });
      return [world.body(BALL, { velocity: [0, 7, 0] })];
    };
    expectNear(expectAsWhole(build, { steps: 90 })[0].y, 1.6, 0.01);
  });

  test.each(
    Object.entries({
      'an exclusion': (world, floor, ball) => world.setBodiesCollide(floor, ball, false),
      layers: (world) => world.setLayersCollide(0, 0, false),
      'a sensor': (_, floor) => floor.set({ sensor: true }),
      'a disabled floor': (_, floor) => floor.setEnabled(false),
      onPreSolve(world, floor, ball) {
        ball.set({ preSolve: true });
        world.onPreSolve = (contact) => {
          contact.enabled = contact.other(ball) !== floor;
        };
      },
    }),
  )('is let through by %s', (_name, letThrough) => {
    const [ball] = expectAsWhole((world) => {
      const bodies = [addGround(world), world.body(BALL, { position: [0, 0.6, 0] })];
      letThrough(world, ...bodies);
      return bodies.slice(1);
    });
    expect(ball.y).toBeLessThan(-3);
  });

  test('breaks a constraint', () => {
    const world = makeWorld();
    const body = world.body(CUBE);
    const weld = world.fixed(body, null, { breakForce: 100 });
    runOnly([body], 0.5);
    expect([weld.broken, body.y < -1]).toEqual([true, true]);
  });

  test.each([1e5, 1e6, 1e8])('does not pass a far, thin wall under a force of %d', (force) => {
    for (const collisionSteps of [1, 3]) {
      const build = (world) => {
        world.body(Shape.box(0.01, 50, 50), { motion: Motion.Static, position: [4, 0, 0] });
        const ball = world.body(Shape.sphere(0.1), { mass: 1 });
        return { things: [ball], bodies: [ball], drive: (i) => i === 1 && ball.applyForce(force, 0, 0) };
      };
      expectNear(expectAsWhole(build, { steps: 6, collisionSteps })[0].x, 3.75, 0.25);
    }
  });

  test('moves once however often it is listed, and not at all if it is static, disabled or given no time', () => {
    const world = makeWorld();
    const character = world.character({ position: [0, 5, 0] });
    const still = [{ motion: Motion.Static }, { enabled: false }].map((options) => world.body(BALL, options));
    const hash = world.hash();
    world.stepOnly([character], 0);
    world.stepOnly([], DT);
    world.stepOnly(still, DT);
    expect(world.hash()).toBe(hash);
    world.stepOnly([character, character.body, character], DT);
    expectNear(character.vy, -G * DT, 1e-3);
  });
});

test('states and recordings take it in', () => {
  const world = makeWorld();
  addGround(world);
  addColumn(world, 2);
  const character = world.character({ position: [-2, 0, 0] });
  const ball = world.body(BALL, { position: [0, 1, 4], preSolve: true });
  world.onPreSolve = (contact) => Object.assign(contact, { restitution: 0.8 });
  character.move(3, 0);
  const play = () =>
    Array.from({ length: 12 }, () => {
      const saved = character.saveState();
      runOnly([character, ball], 4 * DT);
      if (world.tick % 3 === 0) character.restoreState(saved);
      world.step(DT);
      return world.hash();
    });
  runOnly([character], 0.1);
  const start = world.saveState();
  const recording = world.record({ keyFrameInterval: 5 });
  const hashes = play();
  const replay = new Replay(recording.finish());
  onTestFinished(() => replay.destroy());
  for (const tick of [12, 3, 4, 9]) {
    replay.seek(tick);
    expect(replay.world.hash()).toBe(hashes[tick - 1]);
  }
  expect([replay.length, replay.verify()]).toEqual([12, -1]);
  world.restoreState(start);
  expect(play()).toEqual(hashes);
});

test('what onPreSolve throws comes out once the step is whole, and it cannot step', () => {
  const world = makeWorld();
  addGround(world);
  const ball = world.body(BALL, { position: [0, 0.5, 0], velocity: [1, 0, 0], preSolve: true });
  for (const call of [() => world.step(DT), () => world.stepOnly([ball], DT), () => ball.destroy()]) {
    const { x } = ball;
    world.onPreSolve = call;
    expectRefusal(() => world.stepOnly([ball], DT), 'WORLD_LOCKED');
    expect(ball.x).toBeGreaterThan(x);
  }
  world.onPreSolve = null;
  run(world, 0.1);
});

test('a list is read rightly though one of its getters steps another', () => {
  const world = makeSpace();
  const bodies = [0, 5, 10].map((y) => world.body(BALL, { position: [0, y, 0], velocity: [60, 0, 0], ...UNDAMPED }));
  const get = () => world.stepOnly([bodies[2]], DT) ?? bodies[1];
  world.stepOnly(Object.defineProperty([bodies[0]], 1, { get }), DT);
  expectNear(
    bodies.map((body) => body.x),
    [1, 1, 1],
    1e-5,
  );
});

test('bad arguments leave no trace', () => {
  const prepare = (world) =>
    [world.force({ type: 'drag' }), world.body(BALL)].map((each, i) => (i && each.destroy()) || each);
  expectNoTrace((world, [force, gone]) => {
    const ball = world.bodies.at(-1);
    for (const things of [undefined, null, ball, new Set([ball])])
      expectRefusal(() => world.stepOnly(things, DT), 'INVALID_ARGUMENT', 'things');
    for (const thing of [undefined, null, ball.id, {}, force])
      expectRefusal(() => world.stepOnly([ball, thing], DT), 'INVALID_ARGUMENT', 'things[1]');
    expectRefusal(() => world.stepOnly([ball, gone], DT), 'DESTROYED', 'things[1]');
    expectRefusal(() => world.stepOnly([ball, makeWorld().character()], DT), 'WRONG_WORLD', 'things[1]');
    for (const dt of [...NOT_NUMBERS, undefined, -1, 1e-12, 4000])
      expectRefusal(() => world.stepOnly([ball], dt), 'INVALID_ARGUMENT', 'dt');
    for (const count of [...NOT_COUNTS, 0, 257])
      expectRefusal(() => world.stepOnly([ball], DT, count), 'INVALID_ARGUMENT', 'collisionSteps');
  }, prepare);
});

test.each([
  [3, 0, 0],
  [0, -3, 0],
  [0, 1, 0],
])('a platform that is stepped alone at (%d, %d, %d) wakes what sleeps on it', (...velocity) => {
  const world = makeWorld();
  const platform = world.body(Shape.box(1, 0.5, 1), { motion: Motion.Kinematic });
  const crate = world.body(Shape.box(0.5, 0.5, 0.5), { position: [0, 1, 0] });
  for (let i = 0; i < 120; i++) world.step(DT);
  expect(crate.awake).toBe(false);
  platform.setVelocity(...velocity);
  for (let i = 0; i < 40; i++) world.stepOnly([platform], DT);
  platform.setVelocity(0, 0, 0);
  for (let i = 0; i < 120; i++) world.step(DT);
  if (velocity[0] === 0) expect(crate.y).toBeCloseTo(platform.y + 1, 1);
  else expect(crate.y).toBeLessThan(0);
});

describe('a force whose anchor has moved', () => {
  const LIFT = { type: 'directional', direction: [0, 1, 0], strength: 2, region: { radius: 3 } };
  const anchorAt = (world, x) => world.body(BALL, { motion: Motion.Static, sensor: true, position: [x, 0, 0] });

  test.each([
    ['about it', 0, 1],
    ['to it', 40, 0],
    ['away from it', 0, 40],
  ])('wakes a thing once, as in whole steps: %s', (_way, from, to) => {
    for (const [listed, collisionSteps] of [
      [false, 1],
      [true, 2],
    ]) {
      for (const steps of [65, 120]) {
        const build = (world) => {
          addGround(world);
          const bodies = addColumn(world, 1);
          const anchor = anchorAt(world, from);
          world.force({ ...LIFT, anchor, ...(listed ? { bodies } : {}) });
          return { things: bodies, bodies, drive: (i) => i === 60 && anchor.setPosition(to, 0, 0) };
        };
        expect(expectAsWhole(build, { steps, collisionSteps })[0].awake).toBe(steps === 65);
      }
    }
  });

  test('still wakes the bodies that stood still, in both places', () => {
    const world = makeWorld();
    addGround(world);
    const [thing, ...others] = [-9, 0, 7, 14].map((x) => world.body(CUBE, { position: [x, 0.5, 0] }));
    const anchor = anchorAt(world, 0);
    world.force({ ...LIFT, anchor });
    settle(world);
    anchor.setPosition(14, 0, 0);
    world.stepOnly([thing], DT);
    world.step(DT);
    expect(others.map((body) => body.awake)).toEqual([true, false, true]);
  });
});
