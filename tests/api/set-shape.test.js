import { ContactKind, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import {
  addGround,
  BALL,
  CUBE,
  expectNear,
  expectRefusal,
  kinds,
  makeSpace,
  makeWorld,
  position,
  record,
  rotation,
  settle,
} from './fixture.js';
import { addStatic, dumbbell, FLOORS, gridField } from './levels.js';
import { corners } from './maths.js';

const { Added, Removed } = ContactKind;

test('shape, bounds and mass change at once, and the origin stays', () => {
  const body = makeSpace().body(BALL, { position: [1, 2, 3], density: 2 });
  const shape = Shape.convexHull(corners(1, 2, 3, [5, 0, 0]));
  body.setShape(shape);
  expect(body.shape).toBe(shape);
  expectNear([...position(body), ...rotation(body)], [1, 2, 3, 0, 0, 0, 1], 1e-6);
  expectNear([...body.bounds().min, ...body.bounds().max], [5, 0, 0, 7, 4, 6], 1e-5);
  expectNear(body.mass(), 96, 1e-3);
  body.applyImpulseAt(0, 96, 0, 6, 2, 3);
  expectNear([body.vy, body.wz], [1, 0], 1e-5);
});

test('a mass that was given is kept', () => {
  const body = makeSpace().body(BALL, { mass: 3 });
  body.setShape(dumbbell(2));
  expect(body.mass()).toBe(3);
});

test.each([
  ['smaller', Shape.sphere(0.2), 0.2, [Removed, Added]],
  ['larger', Shape.box(0.6, 0.6, 0.6), 0.6, []],
  ['compound', dumbbell(1), 0.5, []],
])('a sleeping box that gets a %s shape comes to rest on it', (_name, shape, height, events) => {
  const world = makeWorld();
  addGround(world);
  const box = world.body(CUBE, { position: [0, 0.5, 0], events: true });
  settle(world);
  box.setShape(shape);
  expect(box.awake).toBe(true);
  const seen = kinds(record(world, 2));
  // A larger shape starts in the ground, and may hop as it is pushed out.
  expect(height > 0.5 ? seen.filter((kind, i) => kind !== [Removed, Added][i % 2]) : seen).toEqual(events);
  expectNear(box.y, height, 0.005);
});

test.each(FLOORS)('a floor can become a %s and back under a box, which goes on touching it', (_name, make) => {
  const world = makeWorld();
  const floor = addStatic(world, Shape.plane());
  const box = world.body(CUBE, { position: [0.1, 0.5, 0.2], events: true });
  settle(world);
  for (const shape of [make(8, 2), Shape.plane()]) {
    floor.setShape(shape);
    expect(record(world, 1)).toEqual([]);
    expectNear(box.y, 0.5, 0.005);
  }
});

test('a hole dug in terrain wakes and drops what slept there', () => {
  const world = makeWorld();
  const terrain = addStatic(world, gridField(2, 4));
  const boxes = [-2, 2].map((x) => world.body(CUBE, { position: [x, 0.5, -2], events: true }));
  settle(world);
  terrain.setShape(gridField(2, 4, { holes: [1, 0, 0, 0] }));
  expect(record(world, 1).map((event) => [event.kind, event.b.id])).toEqual([[Removed, boxes[0].id]]);
  expect(boxes.map((box) => box.y > 0.49)).toEqual([false, true]);
});

test('a static shape that grows meets a sleeping body that was far from it', () => {
  const world = makeWorld({ gravity: [0, 0, 0] });
  const post = addStatic(world, BALL);
  const ball = world.body(BALL, { position: [5, 0, 0], events: true });
  settle(world);
  post.setShape(Shape.sphere(4.7));
  expect(record(world, 1)[0]?.kind).toBe(Added);
  expect(ball.x).toBeGreaterThan(5.19);
});

test('a body lets go of a released shape, and holds its new one', () => {
  const body = makeSpace().body(Shape.sphere(1));
  const [old, next] = [body.shape, Shape.box(1, 1, 1)];
  body.setShape(old);
  old.release();
  expect(old.volume()).toBeGreaterThan(4);
  body.setShape(next);
  next.release();
  expectRefusal(() => old.volume(), 'DESTROYED', 'released');
  expectRefusal(() => body.setShape(old), 'DESTROYED', 'setShape: shape');
  expect(body.shape.volume()).toBe(8);
  body.destroy();
  expectRefusal(() => next.volume(), 'DESTROYED', 'released');
});
