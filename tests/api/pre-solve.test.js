import { ContactKind, Motion, Runner, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { NOT_FLAGS, NOT_RATES, notVectors } from './bad-values.js';
import {
  addColumn,
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  G,
  kinds,
  makeSpace,
  makeWorld,
  record,
  run,
  state,
  UNDAMPED,
} from './fixture.js';
import { addStatic, dumbbell, gridMesh } from './levels.js';

const { Added, Removed } = ContactKind;

/** A box on the ground, whose contact goes to `onPreSolve`. */
function scene(onPreSolve, options) {
  const world = makeWorld({ sleeping: false });
  const ground = addGround(world);
  const box = world.body(CUBE, { ...UNDAMPED, position: [0, 0.5, 0], preSolve: true, events: true, ...options });
  world.onPreSolve = onPreSolve;
  return { world, ground, box };
}

const assigning = (changes) => (contact) => Object.assign(contact, changes);

/** Runs `visit` in one step, and fails unless it was called. */
function inside(visit) {
  let calls = 0;
  const made = scene((contact) => {
    calls++;
    visit(contact, made);
  });
  made.world.step(DT);
  expect(calls).toBe(1);
  return made;
}

test('it is null at first, and can be cleared', () => {
  const world = makeWorld();
  expect(world.onPreSolve).toBe(null);
  for (const nothing of [null, undefined]) {
    world.onPreSolve = expect.fail;
    expect(world.onPreSolve).toBe(expect.fail);
    world.onPreSolve = nothing;
    expect(world.onPreSolve).toBe(null);
  }
});

test('the contact tells of the bodies, place, approach and materials', () => {
  const world = makeSpace();
  const material = { id: 8, friction: 0.9, restitution: 0.25, surfaceVelocity: [1, 0, 0] };
  const floor = addStatic(world, dumbbell(3, {}, { material }), { position: [1e7, 0, 0] });
  const ball = world.body(BALL, {
    ...UNDAMPED,
    position: [1e7 + 3, 1.01, 0.25],
    velocity: [0, -2, 0],
    id: 9,
    friction: 0.4,
    preSolve: true,
  });
  let calls = 0;
  world.onPreSolve = (c) => {
    calls++;
    expect(c.a === floor && c.b === ball && c.other(floor) === ball && c.other(ball) === floor).toBe(true);
    expectRefusal(() => c.other(null), 'INVALID_ARGUMENT', 'body');
    expectNear([c.x, c.y, c.z, c.nx, c.ny, c.nz], [1e7 + 3, 0.5, 0.25, 0, 1, 0], 1e-4);
    expectNear([c.separation, c.speed, c.friction, c.restitution], [0.01, 2, 0.6, 0.25], 1e-4);
    expectNear(c.surfaceVelocity, [-1, 0, 0], 1e-6);
    expect([c.childA, c.childB, c.materialA, c.materialB, c.enabled]).toEqual([1, -1, 8, 9, true]);
  };
  world.step(DT);
  expect(calls).toBe(1);
});

test('one object shows the contacts of bodies that ask, in order, at each collision step', () => {
  const world = makeWorld();
  const [, middle, , top] = addColumn(world, 4, { sleeping: false });
  addGround(world);
  addStatic(world, Shape.sphere(3), { sensor: true });
  const [seen, objects] = [[], new Set()];
  world.onPreSolve = (contact) => {
    objects.add(contact);
    seen.push(`${contact.a.id}-${contact.b.id}`);
  };
  run(world, 0.2);
  expect(seen).toEqual([]);
  for (const body of [top, middle]) body.set({ preSolve: true });
  world.step(DT, 2);
  expect(seen.splice(0)).toEqual(['1-2', '2-3', '3-4', '1-2', '2-3', '3-4']);
  middle.set({ preSolve: false });
  world.step(DT);
  expect([seen, objects.size, world.tick]).toEqual([['3-4'], 1, 14]);
});

test('without a function, or with one that changes nothing, a body moves as any other', () => {
  const [plain, ...asking] = [scene(null, { preSolve: false }), scene(null), scene(() => undefined)].map(
    ({ world, box }) => {
      box.setVelocity(3, 0, 0);
      expect(kinds(record(world, 1))).toEqual([Added]);
      return state(box);
    },
  );
  expect(asking[0]).toEqual(asking[1]);
  expectNear(asking[0], plain, 1e-3);
});

describe('assigning', () => {
  test('enabled lets a body through, with no event', () => {
    const { world, box } = scene(assigning({ enabled: false }));
    expect(record(world, 1)).toEqual([]);
    expectNear(box.vy, -G, 1e-3);
  });

  test('enabled ends a contact with one Removed', () => {
    const { world, box } = scene(null);
    run(world, 0.5);
    world.onPreSolve = assigning({ enabled: false });
    expect(kinds(record(world, 1))).toEqual([Removed]);
    expect(box.y).toBeLessThan(-3);
  });

  test.each([
    ['box', () => Shape.box(2, 0.01, 2)],
    ['mesh', () => gridMesh(4, 2)],
  ])('enabled lets a fast body through a %s', (_name, make) => {
    const world = makeSpace();
    addStatic(world, make(), { preSolve: true });
    const ball = world.body(Shape.sphere(0.05), { ...UNDAMPED, position: [0.1, 7, 0.2], velocity: [0, -100, 0] });
    world.onPreSolve = assigning({ enabled: false });
    run(world, 0.5);
    expect(ball.y).toBeLessThan(-30);
    expectNear(ball.vy, -100, 1e-3);
  });

  test('friction holds for that step alone', () => {
    const { world, box } = scene(assigning({ friction: 0.5 }), { velocity: [5, 0, 0] });
    run(world, 0.5);
    expectNear(box.vx, 5 - 0.5 * G * 0.5, 0.05);
    world.onPreSolve = null;
    run(world, 0.5);
    expectNear(box.vx, 5 - 0.7 * G * 0.5, 0.05);
  });

  test('friction sets static friction too', () => {
    const { world, box } = scene(null, { staticFriction: 50 });
    world.setGravity(1, -G, 0);
    run(world, 0.5);
    expectNear(box.vx, 0, 1e-3);
    world.onPreSolve = assigning({ friction: 0 });
    run(world, 1);
    expectNear(box.vx, 1, 0.01);
  });

  test('restitution makes a bounce', () => {
    const { world, box } = scene(assigning({ restitution: 0.75 }), {
      position: [0, 1, 0],
      velocity: [0, -4, 0],
      gravityFactor: 0,
    });
    run(world, 0.5);
    expectNear(box.vy, 3, 0.05);
  });

  test('surfaceVelocity moves the surface of b, which drives it the other way', () => {
    const { world, box } = scene(assigning({ surfaceVelocity: { x: 0, y: 0, z: 1 } }));
    run(world, 1);
    expectNear([box.vx, box.vz], [0, -1], 0.01);
  });

  test.each(
    Object.entries({
      enabled: [false, NOT_FLAGS],
      friction: [2, NOT_RATES],
      restitution: [0.5, [...NOT_RATES, 1.1]],
      surfaceVelocity: [[1, 2, 3], notVectors(2e9)],
    }),
  )('%s is read back, and a bad value is refused', (key, [good, bad]) => {
    inside((contact) => {
      contact[key] = good;
      for (const value of [undefined, ...bad]) {
        expectRefusal(() => assigning({ [key]: value })(contact), 'INVALID_ARGUMENT', key);
      }
      expect(contact[key]).toEqual(good);
    });
  });

  test('anything else throws', () => {
    inside((contact) => {
      for (const key of ['nx', 'enable']) expect(() => assigning({ [key]: 0 })(contact)).toThrow(TypeError);
      expect(() => contact.surfaceVelocity.fill(1)).toThrow(TypeError);
    });
  });
});

test('the contact cannot be used afterwards', () => {
  let kept;
  inside((contact) => {
    kept = contact;
  });
  for (const use of [() => kept.a, () => kept.speed, () => assigning({ friction: 1 })(kept)]) {
    expectRefusal(use, 'DESTROYED', 'inside onPreSolve');
  }
});

describe('inside it', () => {
  /** Expects the world to go on as one whose function did nothing. */
  function expectUndisturbed({ world }) {
    const twin = inside(() => undefined).world;
    for (const each of [world, twin]) {
      expect(kinds(each.contacts)).toEqual([Added]);
      each.onPreSolve = null;
      run(each, 0.2);
    }
    expect([world.hash(), world.tick, world.bodies.length]).toEqual([twin.hash(), twin.tick, 2]);
  }

  test('the world can be read, and its lists of the last step are empty', () => {
    const made = inside((_contact, { world, box }) => {
      expectNear([box.y, box.readPose([])[1], box.bounds().min[1], box.mass()], [0.5, 0.5, 0, 1000], 1e-3);
      expect([world.stats().bodies, world.activeCount(), world.hash().length]).toEqual([2, 1, 16]);
      expect([world.contacts, world.moved, world.slept, box.touching()]).toEqual([[], [], [], []]);
      expect(world.rayCast(0, 5, 0, 0, -10, 0).body).toBe(box);
    });
    expectUndisturbed(made);
  });

  test('every change is refused, and leaves no trace', () => {
    const made = inside((_contact, { world, ground, box }) => {
      const pose = [1, 2, 3, 1, 0, 0, 0];
      const onWorld = {
        step: [DT],
        body: [BALL],
        setGravity: [1, 2, 3],
        setLayersCollide: [0, 0, false],
        setBodiesCollide: [ground, box, false],
        optimize: [],
        destroy: [],
      };
      const onBody = {
        setPosition: pose,
        setRotation: pose,
        setTransform: pose,
        setVelocity: pose,
        setAngularVelocity: pose,
        moveTo: [...pose, 1],
        applyImpulse: pose,
        applyImpulseAt: pose,
        applyAngularImpulse: pose,
        applyForce: pose,
        applyForceAt: pose,
        applyTorque: pose,
        setMaterial: [1, 1],
        setLayer: [1],
        setMotion: [Motion.Static],
        setGravityFactor: [0],
        setEnabled: [false],
        setShape: [BALL],
        set: [{ userData: 1 }],
        wake: [],
        sleep: [],
        destroy: [],
      };
      for (const [target, calls] of [
        [world, onWorld],
        [box, onBody],
      ]) {
        for (const [name, values] of Object.entries(calls)) {
          expectRefusal(() => target[name](...values), 'WORLD_LOCKED', `${name}: `);
        }
      }
      expectRefusal(() => world.step(0), 'WORLD_LOCKED', 'onPreSolve');
      expectRefusal(() => Object.assign(box, { tag: 1 }), 'WORLD_LOCKED', 'tag');
      expect([box.destroyed, box.shape === CUBE, box.userData]).toEqual([false, true, undefined]);
    });
    expectUndisturbed(made);
  });

  test('memory may grow, and another world may step', () => {
    const made = inside((contact, { box }) => {
      expect(makeWorld({ maxBodies: 500000 }).stats().bytes).toBeGreaterThan(2 ** 25);
      inside(assigning({ enabled: false }));
      expect([contact.b === box, contact.enabled, box.y]).toEqual([true, true, 0.5]);
    });
    expectUndisturbed(made);
  });
});

describe('when it throws', () => {
  test.each([[new Error('mine')], [undefined]])('%s, the step finishes without it and throws the same', (error) => {
    let calls = 0;
    const { world, box } = scene(() => {
      calls++;
      throw error;
    });
    const twin = scene(null).world;
    const caught = [];
    try {
      world.step(DT, 3);
    } catch (thrown) {
      caught.push(thrown);
    }
    twin.step(DT, 3);
    expect([caught.length, caught[0] === error, calls]).toEqual([1, true, 1]);
    expect([world.tick, world.hash(), kinds(world.contacts)]).toEqual([1, twin.hash(), [Added]]);
    box.destroy();
    expect(kinds(record(world, DT))).toEqual([Removed]);
  });

  test('a runner keeps the events of that step', () => {
    const runner = new Runner(scene((contact) => contact.a.destroy()).world);
    expectRefusal(() => runner.update(DT), 'WORLD_LOCKED');
    expect(kinds(runner.contacts)).toEqual([Added]);
  });
});

test('calls and results are the same on 1 and 3 threads', async () => {
  async function play(threads) {
    const world = makeWorld({ threads });
    await world.ready;
    addStatic(world, gridMesh(12, 12));
    const shapes = [BALL, CUBE, dumbbell(0.3)];
    for (let i = 0; i < 300; i++) {
      const position = [1.7 * (i % 10) - 8, 0.5 + 1.1 * Math.floor(i / 100), 1.2 * (Math.floor(i / 10) % 10) + i / 500];
      world.body(shapes[i % 3], { position, preSolve: i % 2 === 0 });
    }
    const calls = [];
    world.onPreSolve = (contact) => {
      calls.push(contact.a.id, contact.b.id, contact.x, contact.separation);
      contact.friction = (calls.length % 7) / 7;
      contact.enabled = contact.b.id % 11 !== 0;
    };
    run(world, 0.5);
    expect(calls.length).toBeGreaterThan(4000);
    return [world.hash(), calls.join()];
  }
  expect(await play(3)).toEqual(await play(1));
});

test('the older body comes first, and the surface velocity is against it, when the ground is the younger', () => {
  const world = makeWorld({ sleeping: false });
  const box = world.body(CUBE, { ...UNDAMPED, position: [0, 0.5, 0], preSolve: true });
  const ground = addGround(world, { surfaceVelocity: [0, 0, 2] });
  world.onPreSolve = (contact) => {
    expect([contact.a, contact.b]).toEqual([box, ground]);
    expectNear([contact.ny, ...contact.surfaceVelocity], [-1, 0, 0, 2], 1e-3);
    contact.surfaceVelocity = [1, 0, 0];
  };
  run(world, 1);
  expectNear([box.vx, box.vz], [1, 0], 0.01);
});
