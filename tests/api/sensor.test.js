import { ContactKind, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  kinds,
  makeSpace,
  makeWorld,
  record,
  run,
  settle,
  state,
  UNDAMPED,
} from './fixture.js';
import { addStatic, cubeMesh, dumbbell, gridField, gridMesh } from './levels.js';
import { corners } from './maths.js';

const { Added, Persisted, Removed } = ContactKind;
const ZONE = Shape.box(1, 1, 1);
const SENSOR = { sensor: true, events: true, gravityFactor: 0 };
const MOTIONS = Object.entries(Motion);

test.each([
  ['sphere', () => Shape.sphere(1)],
  ['box', () => ZONE],
  ['capsule', () => Shape.capsule(1, 0.5)],
  ['cylinder', () => Shape.cylinder(1, 1)],
  ['cone', () => Shape.cone(1, 1)],
  ['hull', () => Shape.convexHull(corners(1, 1, 1), 0.1)],
  ['mesh', () => gridMesh(8, 1)],
  ['closed mesh', () => cubeMesh(0.3)],
  ['height field', () => gridField(8, 1)],
  ['compound', () => dumbbell(0.6)],
])('a %s sensor reports a body that falls through it, and does not touch it', (_name, make) => {
  const [world, twin] = [makeWorld(), makeWorld()];
  const [ball, free] = [world, twin].map((each) => each.body(BALL, { position: [0.05, 3, 0.03] }));
  const sensor = addStatic(world, make(), SENSOR);
  const events = record(world, 1.5);
  run(twin, 1.5);
  expect(kinds(events)).toEqual([Added, Removed]);
  for (const event of events) {
    expect([event.sensor, event.impulse, event.a === ball, event.b === sensor]).toEqual([true, 0, true, true]);
  }
  expect(state(ball)).toEqual(state(free));
});

test('a plane sensor holds whatever has fallen below it', () => {
  const world = makeWorld();
  addStatic(world, Shape.plane(), SENSOR);
  const ball = world.body(BALL, { position: [500, 2, 0] });
  expect(kinds(record(world, 3))).toEqual([Added]);
  expect(ball.y).toBeLessThan(-30);
});

test('a sensor follows its shape, not its bounds', () => {
  const world = makeSpace();
  addStatic(world, Shape.sphere(2), SENSOR);
  const ball = world.body(BALL, { position: [1.78, 1.78, 0] });
  expect(record(world, 0.1)).toEqual([]);
  ball.setPosition(1.76, 1.76, 0);
  expect(kinds(record(world, 0.1))).toEqual([Added]);
});

describe.each(MOTIONS)('a %s sensor', (_name, motion) => {
  test.each(MOTIONS)('and a %s body', (_other, otherMotion) => {
    const world = makeSpace();
    world.body(ZONE, { ...SENSOR, motion });
    world.body(BALL, { motion: otherMotion, position: [0.5, 0, 0] });
    expect(kinds(record(world, 0.2))).toEqual(otherMotion === Motion.Static ? [] : [Added]);
  });

  test.each(MOTIONS)('does not see a %s sensor', (_other, otherMotion) => {
    const world = makeSpace();
    world.body(ZONE, { ...SENSOR, motion });
    world.body(BALL, { ...SENSOR, motion: otherMotion });
    expect(record(world, 0.2)).toEqual([]);
  });

  test('sees a sleeping body when it is made, moved and destroyed, and never wakes it', () => {
    const world = makeWorld();
    addGround(world);
    const box = world.body(CUBE, { position: [0, 0.5, 0] });
    settle(world);
    const watch = () => {
      expect(box.awake).toBe(false);
      const events = [];
      run(world, 1, () => {
        events.push(...world.contacts);
        expect(box.awake).toBe(false);
      });
      return kinds(events);
    };
    const sensor = world.body(ZONE, { ...SENSOR, motion });
    expect(watch()).toEqual([Added]);
    sensor.setPosition(9, 0, 0);
    expect(watch()).toEqual([Removed]);
    sensor.setPosition(0, 1, 0);
    expect(watch()).toEqual([Added]);
    sensor.destroy();
    expect(watch()).toEqual([Removed]);
  });
});

test.each([
  ['kinematic box', Motion.Kinematic, () => ZONE],
  ['kinematic mesh', Motion.Kinematic, () => gridMesh(4, 1)],
  ['dynamic compound', Motion.Dynamic, () => dumbbell(0.6)],
])('a %s sensor sweeps over a sleeping body', (_name, motion, make) => {
  const world = makeWorld({ gravity: [0, 0, 0] });
  const ball = world.body(BALL, { position: [0, -0.1, 0] });
  settle(world);
  const sensor = world.body(make(), { ...SENSOR, ...UNDAMPED, motion, position: [-4, -0.2, 0], velocity: [4, 0, 0] });
  expect(kinds(record(world, 2))).toEqual([Added, Removed]);
  expect([ball.awake, ball.x, sensor.vx]).toEqual([false, 0, 4]);
});

test.each([
  ['neither', false, false, []],
  ['the sensor', true, false, [Added]],
  ['the body', false, true, [Added]],
  ['both', true, true, [Added]],
])('with events on %s', (_name, onSensor, onBody, expected) => {
  const world = makeSpace();
  addStatic(world, ZONE, { sensor: true, events: onSensor });
  world.body(BALL, { events: onBody });
  expect(kinds(record(world, 0.2))).toEqual(expected);
});

test('persistedEvents gives a Persisted at each step', () => {
  const world = makeSpace();
  addStatic(world, dumbbell(0.6), { sensor: true, persistedEvents: true });
  world.body(BALL);
  expect(kinds(record(world, 3 * DT))).toEqual([Added, Persisted, Persisted]);
});

test('an event names the child and material of the sensor', () => {
  const world = makeSpace();
  addStatic(world, dumbbell(3, {}, { material: { id: 4 } }), SENSOR);
  world.body(BALL, { position: [3, 0.8, 0], id: 5 });
  expect(record(world, DT)[0]).toMatchObject({ childA: 1, childB: -1, materialA: 4, materialB: 5 });
});

describe.each([
  ['awake', 0.1],
  ['asleep', 2],
])('a body %s in a sensor', (_state, seconds) => {
  function inside() {
    const world = makeWorld({ gravity: [0, 0, 0] });
    world.setLayersCollide(0, 1, false);
    const sensor = addStatic(world, dumbbell(0.6), SENSOR);
    const body = world.body(BALL);
    expect(kinds(record(world, seconds))).toEqual([Added]);
    expect(body.awake).toBe(seconds < 1);
    return { world, sensor, body };
  }

  const eitherBody = (name, leave, enter) =>
    ['body', 'sensor'].map((who) => [`${name} the ${who}`, (scene) => leave(scene[who]), (scene) => enter(scene[who])]);

  test.each([
    ...eitherBody(
      'teleporting',
      (it) => it.setPosition(0, 50, 0),
      (it) => it.setPosition(0, 0, 0),
    ),
    ...eitherBody(
      'disabling',
      (it) => it.setEnabled(false),
      (it) => it.setEnabled(true),
    ),
    ...eitherBody(
      'a new layer for',
      (it) => it.setLayer(1),
      (it) => it.setLayer(0),
    ),
    ...eitherBody(
      'a new shape for',
      (it) => it.setShape(dumbbell(5)),
      (it) => it.setShape(CUBE),
    ),
    [
      'parting the layers',
      ({ world }) => world.setLayersCollide(0, 0, false),
      ({ world }) => world.setLayersCollide(0, 0, true),
    ],
    [
      'parting the bodies',
      ({ world, sensor, body }) => world.setBodiesCollide(sensor, body, false),
      ({ world, sensor, body }) => world.setBodiesCollide(body, sensor, true),
    ],
    [
      'making the body static',
      ({ body }) => body.setMotion(Motion.Static),
      ({ body }) => body.setMotion(Motion.Kinematic),
    ],
    ['making the body a sensor', ({ body }) => body.set({ sensor: true }), ({ body }) => body.set({ sensor: false })],
  ])('gets one Removed from %s, and one Added from undoing it', (_name, leave, enter) => {
    const scene = inside();
    leave(scene);
    expect(record(scene.world, DT)).toMatchObject([{ kind: Removed, sensor: true }]);
    expect(record(scene.world, seconds)).toEqual([]);
    enter(scene);
    expect(record(scene.world, DT)).toMatchObject([{ kind: Added, sensor: true }]);
    expect(record(scene.world, 1)).toEqual([]);
  });

  test.each([[['body']], [['sensor']], [['sensor', 'body']]])('gets one Removed from destroying %j', (victims) => {
    const scene = inside();
    for (const victim of victims) scene[victim].destroy();
    const events = record(scene.world, 1);
    expect(events).toMatchObject([{ kind: Removed, sensor: true }]);
    expect(events[0].other(scene.sensor)).toBe(scene.body);
  });

  test.each([
    ['waking', ({ body }) => body.wake()],
    ['sleep', ({ body }) => body.sleep()],
    ['a teleport within it', ({ body }) => body.setPosition(0.7, 0, 0)],
    ['a layer that it also sees', ({ body }) => body.setLayer(2)],
    ['a new material', ({ sensor }) => sensor.setMaterial(1, 1)],
  ])('gets nothing from %s', (_name, change) => {
    const scene = inside();
    change(scene);
    expect(record(scene.world, 1)).toEqual([]);
  });
});

test('a floor that becomes a sensor ends its contact and begins an overlap, and the other way round', () => {
  const world = makeWorld();
  const floor = addGround(world, { events: true });
  const box = world.body(CUBE, { position: [0, 0.5, 0] });
  const story = (seconds) => record(world, seconds).map((event) => [event.kind, event.sensor]);
  settle(world);
  floor.set({ sensor: true });
  expect(story(0.15)).toEqual([
    [Removed, false],
    [Added, true],
  ]);
  expect(box.y).toBeLessThan(0.45);
  floor.set({ sensor: false });
  expect(story(DT)).toEqual([
    [Removed, true],
    [Added, false],
  ]);
  settle(world);
  expectNear(box.y, 0.5, 0.005);
});

describe.each([
  ['box', () => Shape.box(1, 0.001, 1)],
  ['mesh', () => gridMesh(4, 1)],
  ['compound', () => Shape.scaled(dumbbell(0.5), 1, 0.002, 2)],
])('a thin %s sensor', (_name, make) => {
  function shoot(x, motion, options, collisionSteps = 1) {
    const world = makeSpace();
    world.body(make(), { ...SENSOR, motion });
    const bullet = world.body(Shape.sphere(0.02), {
      ...UNDAMPED,
      position: [x, 7, 0.1],
      velocity: [0, -300, 0],
      ...options,
    });
    const steps = [0, 1, 2, 3].map(() => {
      world.step(DT, collisionSteps);
      return kinds(world.contacts);
    });
    expectNear([bullet.y, bullet.vy], [-13, -300], 1e-3);
    return steps;
  }

  test.each([
    ['a bullet', Motion.Static, {}, 1],
    ['a bullet, in collision steps', Motion.Static, {}, 3],
    ['a continuous bullet', Motion.Static, { continuous: true }, 1],
    ['a kinematic bullet', Motion.Static, { motion: Motion.Kinematic }, 1],
    ['a bullet, when it is kinematic itself', Motion.Kinematic, {}, 1],
  ])('reports %s that crosses it inside one step', (_what, motion, options, collisionSteps) => {
    expect(shoot(0.01, motion, options, collisionSteps).flat()).toEqual([Added, Removed]);
  });

  test('does not report a near miss', () => {
    expect(shoot(1.05, Motion.Static).flat()).toEqual([]);
  });

  test('does not report a teleport across it, or a bullet that a wall stops first', () => {
    const world = makeSpace();
    addStatic(world, make(), SENSOR);
    addStatic(world, Shape.box(0.2, 0.01, 0.2), { position: [0, 1, 0] });
    world.body(Shape.sphere(0.02), { position: [0, 3, 0], velocity: [0, -300, 0] });
    const ball = world.body(BALL, { position: [0.8, 5, 0] });
    expect(record(world, 0.1)).toEqual([]);
    ball.setPosition(0.8, -5, 0);
    expect(record(world, 0.1)).toEqual([]);
  });
});
