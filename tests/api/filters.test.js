import { ContactKind, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addColumn,
  addGround,
  BALL,
  CUBE,
  expectNear,
  expectRefusal,
  kinds,
  makeSpace,
  makeWorld,
  record,
  run,
  settle,
  state,
  UNDAMPED,
} from './fixture.js';
import { addStatic, cubeMesh, gridMesh, gridTiles, list } from './levels.js';
import { turn } from './maths.js';

const { Added, Removed } = ContactKind;

describe('setBodiesCollide', () => {
  test('parts only the pairs named, in either order', () => {
    const world = makeWorld();
    const ground = addGround(world);
    const boxes = list(60, (i) => world.body(CUBE, { position: [2 * i - 60, 1, 0] }));
    for (const box of boxes) world.setBodiesCollide(ground, box, false);
    for (const box of boxes) if (box.id % 3 !== 0) world.setBodiesCollide(box, ground, true);
    run(world, 1);
    expect(boxes.map((box) => box.y < 0)).toEqual(boxes.map((box) => box.id % 3 === 0));
  });

  test('wakes a sleeping pair with one Removed, and joins it again with one Added', () => {
    const world = makeWorld();
    addGround(world);
    const [lower, upper] = addColumn(world, 2);
    upper.set({ events: true });
    settle(world);
    world.setBodiesCollide(lower, upper, false);
    const withLower = (seconds) => kinds(record(world, seconds).filter((event) => event.a === lower));
    expect(withLower(2)).toEqual([Removed]);
    expectNear([lower.y, upper.y], [0.5, 0.5], 0.005);
    upper.setPosition(0.9, 0.5, 0);
    settle(world);
    world.setBodiesCollide(lower, upper, true);
    expect(withLower(2).filter((kind) => kind === Added)).toEqual([Added]);
    expect(upper.x - lower.x).toBeGreaterThan(0.99);
  });

  test('wakes nothing when it changes nothing', () => {
    const world = makeWorld();
    const ground = addGround(world);
    const [box] = addColumn(world, 1);
    settle(world);
    world.setBodiesCollide(ground, box, true);
    expect(box.awake).toBe(false);
  });

  test('does not overrule layers', () => {
    const world = makeWorld();
    const ground = addGround(world, { layer: 1 });
    const [box] = addColumn(world, 1);
    world.setLayersCollide(0, 1, false);
    world.setBodiesCollide(ground, box, true);
    run(world, 1);
    expect(box.y).toBeLessThan(-3);
  });

  test('lasts through disabling and a new shape, and holds for a fast body', () => {
    const world = makeSpace();
    const wall = addStatic(world, gridMesh(2, 2));
    const bullet = world.body(CUBE, { ...UNDAMPED, position: [0, 7, 0], velocity: [0, -300, 0], events: true });
    world.setBodiesCollide(wall, bullet, false);
    bullet.setEnabled(false);
    bullet.setShape(BALL);
    bullet.setEnabled(true);
    expect(record(world, 0.1)).toEqual([]);
    expectNear(bullet.y, -23, 1e-3);
  });

  test('ends with a destroyed body, and does not pass to the next one made', () => {
    const world = makeWorld();
    const ground = addGround(world);
    const [old] = addColumn(world, 1);
    world.setBodiesCollide(ground, old, false);
    old.destroy();
    expectRefusal(() => world.setBodiesCollide(ground, old, true), 'DESTROYED', 'setBodiesCollide: b');
    const [box] = addColumn(world, 1);
    settle(world);
    expectNear(box.y, 0.5, 0.005);
  });
});

// The top of each is y = 0.
describe.each([
  ['box', () => Shape.box(2, 0.25, 2), { position: [0, -0.25, 0] }],
  ['kinematic box', () => Shape.box(2, 0.25, 2), { position: [0, -0.25, 0], motion: Motion.Kinematic }],
  [
    'turned box',
    () => Shape.box(0.25, 2, 2),
    { position: [0, -0.25, 0], rotation: turn([0, 0, 1], Math.PI / 2), oneWay: { x: 1e-50, y: 0, z: 0 } },
  ],
  ['closed mesh', () => Shape.scaled(cubeMesh(1), 2, 0.25, 2), { position: [0, -0.25, 0] }],
  ['compound', () => gridTiles(4, 2), {}],
])('a one-way %s', (_name, make, options) => {
  function launch(shape, position, velocity, more) {
    const world = makeWorld();
    const platform = addStatic(world, make(), { oneWay: [0, 3, 0], ...options });
    return { world, platform, body: world.body(shape, { ...UNDAMPED, position, velocity, events: true, ...more }) };
  }

  /** Expects the body to move as if it were alone. */
  function expectFreeFlight({ world, body }, seconds) {
    const alone = makeWorld();
    const twin = alone.body(body.shape, {
      ...UNDAMPED,
      position: [body.x, body.y, body.z],
      velocity: [body.vx, body.vy, body.vz],
    });
    expect(record(world, seconds)).toEqual([]);
    run(alone, seconds);
    expectNear(state(body), state(twin), 1e-4);
  }

  test.each([
    ['ball', BALL],
    ['box', CUBE],
  ])('lets a %s jump up through it, and bears it when it lands', (_kind, shape) => {
    const scene = launch(shape, [0.1, -2, 0.2], [0, 8, 0]);
    expectFreeFlight(scene, 0.9);
    expect(kinds(record(scene.world, 2))).toEqual([Added]);
    expectNear(scene.body.y, 0.5, 0.005);
  });

  test('lets a jump that falls short drop back', () => {
    expectFreeFlight(launch(CUBE, [0.1, -2, 0.2], [0, 6.5, 0]), 1.5);
  });

  test('lets a body in from the side', () => {
    expectFreeFlight(launch(BALL, [-3, -0.3, 0.2], [8, 1, 0]), 1);
  });

  test.each([false, true])('lets a bullet up and stops one coming down, with continuous %s', (continuous) => {
    const bullet = Shape.sphere(0.05);
    expectFreeFlight(launch(bullet, [0.1, -7, 0.2], [0, 300, 0], { continuous }), 0.1);
    const { world, body } = launch(bullet, [0.1, 7, 0.2], [0, -300, 0], {
      continuous: continuous || 'motion' in options,
    });
    run(world, 0.5);
    expectNear(body.y, 0.05, 0.005);
  });

  test.each([[null], [[0, 0, 0]]])('is solid from below once oneWay is %j', (oneWay) => {
    const { world, platform, body } = launch(BALL, [0.1, -2, 0.2], [0, 8, 0]);
    platform.set({ oneWay });
    run(world, 0.6, () => expect(body.y).toBeLessThan(-0.9));
  });

  test('drops a sleeping body when it is reversed', () => {
    const { world, platform, body } = launch(CUBE, [0.1, 0.5, 0.2], [0, 0, 0]);
    settle(world);
    platform.set({ oneWay: 'rotation' in options ? [-1, 0, 0] : [0, -1, 0] });
    expect(kinds(record(world, 1))).toEqual([Removed]);
    expect(body.y).toBeLessThan(-3);
  });
});

test('oneWay works on the younger body of a pair too', () => {
  const world = makeWorld();
  const ball = world.body(BALL, { position: [0, -2, 0], velocity: [0, 8, 0] });
  addGround(world, { oneWay: [0, 1, 0] });
  settle(world);
  expectNear(ball.y, 0.5, 0.005);
});

test('smoothEdges changes nothing', () => {
  const slide = (smoothEdges) => {
    const world = makeWorld();
    addStatic(world, gridMesh(8, 4));
    const box = world.body(CUBE, { position: [-3, 0.5, 0], velocity: [5, 0, 1], smoothEdges });
    run(world, 0.5, () => box.set({ smoothEdges }));
    return world.hash();
  };
  expect(slide(true)).toBe(slide(false));
});

test('continuous can be turned on later', () => {
  const world = makeSpace();
  world.body(Shape.box(2, 0.01, 2), { motion: Motion.Kinematic });
  const bullet = world.body(Shape.sphere(0.02), { position: [0, 7, 0], velocity: [0, -300, 0] });
  bullet.set({ continuous: true });
  run(world, 0.2);
  expect(bullet.y).toBeGreaterThan(0);
});
