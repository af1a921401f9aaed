import { Contact, ContactKind, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { addColumn, addGround, BALL, CUBE, DT, expectNear, G, makeSpace, makeWorld, run, settle } from './fixture.js';
import { addStatic, dumbbell, FLOORS } from './levels.js';

const total = (items) => items.reduce((sum, item) => sum + item.impulse, 0);
const others = (body) => body.touching().map((contact) => contact.other(body).id);

test('a resting box, without events, has four corners that bear its weight', () => {
  const world = makeWorld();
  const ground = addGround(world, { id: 3 });
  const box = world.body(CUBE, { position: [7, 0.5, 9], id: 4, mass: 6 });
  expect(box.touching()).toEqual([]);
  run(world, 0.4);
  const [contact, ...rest] = box.touching();
  expect(rest).toEqual([]);
  expect(contact).toBeInstanceOf(Contact);
  expect(contact).toMatchObject({ kind: ContactKind.Persisted, sensor: false, materialA: 3, materialB: 4, childA: -1 });
  expect(contact.a === ground && contact.b === box).toBe(true);
  expectNear([contact.nx, contact.ny, contact.nz], [0, 1, 0], 1e-4);
  expectNear(contact.impulse, 6 * G * DT, 0.01);
  expectNear(total(contact.points), contact.impulse, 1e-5);
  const corners = contact.points.map(({ x, y, z }) =>
    [x, y, z].map((value) => Math.round(100 * value) / 100 + 0).join(),
  );
  expect(corners.sort()).toEqual(['6.5,0,8.5', '6.5,0,9.5', '7.5,0,8.5', '7.5,0,9.5']);
  for (const point of contact.points) expectNear([point.separation, point.impulse], [0, 1.5 * G * DT], 0.02);
  expect(ground.touching().map((each) => each.points)).toEqual([contact.points]);
});

test('contacts are in order, last through sleep, and are copies', () => {
  const world = makeWorld();
  addGround(world);
  const [lower, middle, upper] = addColumn(world, 3, { mass: 1 });
  settle(world);
  const held = middle.touching();
  expect(others(middle)).toEqual([lower.id, upper.id]);
  upper.destroy();
  expect(others(middle)).toEqual([lower.id]);
  run(world, 0.5);
  expectNear(
    held.map((contact) => total(contact.points)),
    [2 * G * DT, G * DT],
    0.005,
  );
});

test('separation is negative in overlap', () => {
  const world = makeSpace();
  addGround(world);
  const ball = world.body(BALL, { position: [0, 0.4, 0], lockPosition: [true, true, true] });
  world.step(DT);
  expectNear(
    ball.touching()[0].points.map((point) => point.separation),
    [-0.1],
    1e-4,
  );
});

test('a body that is only near touches nothing', () => {
  const world = makeSpace();
  addGround(world);
  const ball = world.body(BALL, { position: [0, 0.515, 0] });
  run(world, 0.1);
  expect(ball.touching()).toEqual([]);
});

test.each(FLOORS)('the contacts with a %s together bear the weight', (_name, make) => {
  const world = makeWorld();
  addStatic(world, make(8, 2));
  const body = world.body(dumbbell(1), { position: [0.1, 0.5, 0.1], mass: 2 });
  settle(world);
  const contacts = body.touching();
  expectNear([total(contacts), total(contacts.flatMap((contact) => contact.points))], [2 * G * DT, 2 * G * DT], 0.005);
});

test('a sensor lists what is in it, without points', () => {
  const world = makeWorld({ gravity: [0, 0, 0] });
  const zone = addStatic(world, Shape.box(3, 1, 1), { sensor: true });
  const balls = [-2, 9, 2].map((x) => world.body(BALL, { position: [x, 0, 0] }));
  settle(world);
  expect(others(zone)).toEqual([balls[0].id, balls[2].id]);
  expect(balls[0].touching()).toMatchObject([{ sensor: true, impulse: 0, points: [] }]);
  balls[0].setEnabled(false);
  expect([others(zone), others(balls[0])]).toEqual([[balls[2].id], []]);
});

test('a floor lists hundreds of bodies', () => {
  const world = makeWorld();
  const floor = addStatic(world, Shape.plane());
  for (let i = 0; i < 500; i++) world.body(BALL, { position: [-2 * i, 0.5, 0] });
  run(world, 0.1);
  expect(others(floor)).toEqual(world.bodies.slice(1).map((body) => body.id));
});
