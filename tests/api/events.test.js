import { Contact, ContactKind, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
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
  seededRandom,
  UNDAMPED,
} from './fixture.js';

const { Added, Persisted, Removed } = ContactKind;

/** A box on the ground, with its Added event past. */
function resting(seconds, options) {
  const world = makeWorld();
  const ground = addGround(world);
  const box = world.body(CUBE, { position: [0, 0.5, 0], events: true, ...options });
  expect(kinds(record(world, seconds)).filter((kind) => kind !== Persisted)).toEqual([Added]);
  return { world, ground, box };
}

describe('an Added event', () => {
  test('gives the bodies, point, normal, speed, impulse and materials', () => {
    const world = makeSpace();
    const options = { ...UNDAMPED, mass: 2 };
    const older = world.body(BALL, { ...options, position: [1e7, 2, 3], id: 11 });
    const younger = world.body(BALL, {
      ...options,
      position: [1e7 + 2, 2, 3],
      velocity: [-3.3, 0, 0],
      id: 2 ** 32 - 1,
    });
    younger.set({ persistedEvents: true });
    const events = record(world, 0.5);
    const [contact] = events;
    expect(contact).toBeInstanceOf(Contact);
    expect(contact).toMatchObject({
      kind: Added,
      sensor: false,
      childA: -1,
      childB: -1,
      materialA: 11,
      materialB: 2 ** 32 - 1,
    });
    expect(contact.a).toBe(older);
    expect(contact.b).toBe(younger);
    expect(contact.other(older)).toBe(younger);
    expect(contact.other(younger)).toBe(older);
    expectRefusal(() => contact.other(world.body(BALL)), 'INVALID_ARGUMENT', 'body');
    expectNear([contact.x, contact.y, contact.z], [1e7 + 0.5, 2, 3], 0.03);
    expectNear([contact.nx, contact.ny, contact.nz], [1, 0, 0], 1e-5);
    expectNear(contact.speed, 3.3, 1e-3);
    const impulse = events.reduce((sum, event) => sum + event.impulse, 0);
    expectNear(impulse, 2 * -older.vx, 0.03);
    expectNear(contact.impulse, 3.3, 0.33);
  });

  test.each([
    ['sphere', BALL],
    ['box', CUBE],
    ['capsule', Shape.capsule(0.25, 0.25)],
  ])('of a falling %s has the speed of the fall and a normal from the older body', (_name, shape) => {
    for (const groundFirst of [true, false]) {
      const world = makeWorld();
      if (groundFirst) addGround(world, { events: true });
      world.body(shape, { ...UNDAMPED, position: [4, 3, 0] });
      if (!groundFirst) addGround(world, { events: true });
      const [{ x, y, nx, ny, nz, speed }] = record(world, 1);
      expectNear([nx, ny, nz], [0, groundFirst ? 1 : -1, 0], 1e-4);
      expectNear(speed, Math.sqrt(2 * G * 2.5), G * DT);
      expectNear(x, 4, 0.5);
      // A point on the falling body may be from before the step.
      expectNear(y, 0, groundFirst ? 0.005 : speed * DT);
    }
  });

  test('needs events on one of the two bodies', () => {
    const world = makeWorld();
    addGround(world);
    world.body(CUBE, { position: [0, 1, 0] });
    expect(record(world, 1)).toEqual([]);
  });
});

describe.each([
  ['awake', 0.2],
  ['asleep', 2],
])('a contact that is %s gets exactly one Removed', (name, seconds) => {
  test('when the bodies part', () => {
    const { world, box } = resting(seconds);
    expect(box.awake).toBe(name === 'awake');
    box.setVelocity(0, 8, 0);
    expect(kinds(record(world, 1))).toEqual([Removed]);
    expect(kinds(record(world, 2))).toEqual([Added]);
  });

  test.each([
    ['the box is destroyed', ({ box }) => box.destroy()],
    ['the ground is destroyed', ({ ground }) => ground.destroy()],
    ['both are destroyed', ({ ground, box }) => [ground.destroy(), box.destroy()]],
    ['the box is disabled', ({ box }) => box.setEnabled(false)],
    ['the ground is disabled', ({ ground }) => ground.setEnabled(false)],
    ['the box is disabled, then destroyed', ({ box }) => [box.setEnabled(false), box.destroy()]],
    ['the box changes layer', ({ world, box }) => [world.setLayersCollide(0, 5, false), box.setLayer(5)]],
    ['their layers stop colliding', ({ world }) => world.setLayersCollide(0, 0, false)],
    ['the box is teleported', ({ box }) => box.setPosition(0, 100, 0)],
    ['the ground is teleported', ({ ground }) => ground.setPosition(0, -100, 0)],
    ['the box becomes static', ({ box }) => box.setMotion(Motion.Static)],
    ['events are turned off, then the box goes', ({ box }) => [box.set({ events: false }), box.destroy()]],
  ])('with the next step when %s', (_cause, end) => {
    const scene = resting(seconds);
    const { world, ground, box } = scene;
    end(scene);
    expect(world.contacts).toEqual([]);
    world.step(0);
    world.step(DT);
    expect(kinds(world.contacts)).toEqual([Removed]);
    expect(world.contacts[0].a).toBe(ground);
    expect(world.contacts[0].b).toBe(box);
    expect(record(world, 1)).toEqual([]);
  });
});

describe('nothing is reported', () => {
  test('for sleeping and waking', () => {
    const { world, box } = resting(2);
    expect(box.awake).toBe(false);
    box.wake();
    expect(record(world, 0.2)).toEqual([]);
    box.sleep();
    expect(record(world, 0.2)).toEqual([]);
  });

  test('for changes that leave the bodies touching', () => {
    const { world, ground, box } = resting(2);
    box.setMaterial(0.9, 0.1);
    box.setLayer(3);
    box.setPosition(box.x + 0.1, box.y, box.z);
    ground.setMotion(Motion.Kinematic);
    expect(record(world, 1)).toEqual([]);
  });

  test('for a slide', () => {
    const { world, box } = resting(0.2, { friction: 0.01 });
    box.setVelocity(10, 0, 0);
    expect(record(world, 2)).toEqual([]);
    expect(box.x).toBeGreaterThan(15);
  });

  test.each([0.5, 5, 10, 30, 200])('for a miss by 1 cm at %d m/s, wherever the steps fall', (speed) => {
    for (const shape of [BALL, CUBE]) {
      for (let phase = 0; phase < 20; phase++) {
        const world = makeSpace();
        world.body(shape, { motion: phase % 2 ? Motion.Dynamic : Motion.Static });
        const position = [-2.1 - (speed * DT * phase) / 20, 1.01, 0];
        const passer = world.body(shape, { ...UNDAMPED, position, velocity: [speed, 0, 0], events: true });
        expect(kinds(record(world, 4 / speed + 3 * DT))).toEqual([]);
        expectNear([passer.vx, passer.vy], [speed, 0], 1e-3 * speed);
      }
    }
  });
});

test.each([2, 7, 40])('a bounce at %d m/s reports both events', (speed) => {
  for (let phase = 0; phase < 20; phase++) {
    const gap = 0.3 + (speed * DT * phase) / 20;
    const world = makeSpace();
    addGround(world);
    const options = { position: [0, 0.5 + gap, 0], velocity: [0, -speed, 0], restitution: 0.9, events: true };
    const ball = world.body(BALL, options);
    expect(kinds(record(world, 0.5))).toEqual([Added, Removed]);
    expect(ball.vy).toBeGreaterThan(0.8 * speed);
  }
});

test('a bounce inside one call reports both events in that call', () => {
  const world = makeSpace();
  addGround(world);
  world.body(BALL, { position: [0, 0.6, 0], velocity: [0, -10, 0], restitution: 1, events: true });
  world.step(4 * DT, 4);
  expect(kinds(world.contacts)).toEqual([Added, Removed]);
});

test.each([1, 3])('Persisted comes once a call of %d collision steps, with the weight borne', (collisionSteps) => {
  const { world } = resting(0.5, { events: false, persistedEvents: true, sleeping: false, mass: 3 });
  for (let i = 0; i < 10; i++) {
    world.step(DT, collisionSteps);
    expect(kinds(world.contacts)).toEqual([Persisted]);
    expectNear(world.contacts[0].impulse, 3 * G * DT, 0.005);
  }
});

describe('the list of a step', () => {
  test('names bodies destroyed before it is first read', () => {
    const world = makeWorld();
    const ground = addGround(world);
    const box = world.body(CUBE, { position: [0, 0.5, 0], velocity: [0, -1, 0], events: true });
    world.step(DT);
    box.destroy();
    world.body(BALL, { position: [0, 9, 0] });
    world.destroy();
    expect(kinds(world.contacts)).toEqual([Added]);
    expect(world.contacts[0].other(ground)).toBe(box);
  });

  test('and its contacts stay as they were through destruction and later steps', () => {
    const world = makeWorld();
    addGround(world);
    for (let i = 0; i < 5; i++) world.body(CUBE, { position: [2 * i, 0.5, 0], velocity: [0, -i - 1, 0], events: true });
    world.step(DT);
    const { contacts } = world;
    const copies = contacts.map((contact) => ({ ...contact }));
    for (const contact of world.contacts) contact.b.destroy();
    expect(world.contacts).toBe(contacts);
    expect(kinds(record(world, 0.2))).toEqual(Array(5).fill(Removed));
    expect(contacts.map((contact) => ({ ...contact }))).toEqual(copies);
  });
});

test.each([1, 2, 3])('events alternate for every pair of a heap that is meddled with (seed %d)', (seed) => {
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const place = () => [3 * random(), 0.5 + 4 * random(), 3 * random()];
  const world = makeWorld();
  const ground = addGround(world);
  const spawn = () => world.body(pick([CUBE, BALL]), { position: place(), restitution: 0.3, persistedEvents: true });
  for (let i = 0; i < 30; i++) spawn();
  const meddlings = [
    (body) => [body.destroy(), spawn()],
    (body) => body.setEnabled(!body.enabled),
    (body) => body.setLayer(pick([0, 1])),
    (body) => body.setPosition(...place()),
    (body) => body.setMotion(pick([Motion.Static, Motion.Kinematic, Motion.Dynamic, Motion.Dynamic])),
    (body) => body.sleep(),
    () => world.setLayersCollide(1, 1, random() < 0.5),
  ];

  const touching = new Set();
  let added = 0;
  const audit = () => {
    const order = world.contacts.map(({ a, b }) => a.id * 1e6 + b.id);
    expect(order).toEqual(order.toSorted((p, q) => p - q));
    for (const { kind, a, b } of world.contacts) {
      const pair = `${a.id} and ${b.id}`;
      if (a.id >= b.id || touching.has(pair) === (kind === Added)) expect.fail(`kind ${kind} for ${pair}`);
      if (kind === Removed) touching.delete(pair);
      else touching.add(pair);
      if (kind === Added) added++;
    }
  };
  run(world, 5, () => {
    audit();
    while (random() < 0.4) pick(meddlings)(pick(world.bodies.filter((body) => body !== ground)));
  });
  for (const body of world.bodies) body.destroy();
  run(world, DT, audit);
  expect(added).toBeGreaterThan(100);
  expect([...touching]).toEqual([]);
});

test('a touch lasts, with the older body first, as each of its bodies becomes the ground in turn', () => {
  const world = makeSpace();
  const options = { persistedEvents: true, lockPosition: [true, true, true] };
  const older = world.body(BALL, { ...options, id: 1 });
  const younger = world.body(BALL, { ...options, position: [0.998, 0, 0], id: 2 });
  world.step(DT);
  for (const motions of [
    [Motion.Dynamic, Motion.Static],
    [Motion.Dynamic, Motion.Dynamic],
    [Motion.Dynamic, Motion.Kinematic],
    [Motion.Static, Motion.Dynamic],
  ]) {
    older.set({ motion: Motion.Dynamic });
    younger.set({ motion: motions[1] });
    older.set({ motion: motions[0] });
    world.restoreState(world.saveState());
    world.step(DT);
    const [contact, ...others] = world.contacts;
    expect([contact.kind, contact.a, contact.materialA, others]).toEqual([ContactKind.Persisted, older, 1, []]);
    expectNear([contact.x, contact.nx], [0.5, 1], 1e-4);
  }
});
