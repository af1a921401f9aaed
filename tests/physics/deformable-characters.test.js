// Characters and wheels among ropes, cloth and soft bodies.
import { Motion, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { addGround, DT, expectNear, G, makeWorld, position, run } from '../api/fixture.js';
import { pointsWhere, rim, sheet } from './sheets.js';

function makeTrampoline(world, size = 3) {
  const cloth = world.cloth({ ...sheet(8, size), massPerArea: 1 });
  cloth.pin(rim(8));
  return cloth;
}

// The share of the steps in which it has ground.
function walk(world, character, seconds) {
  let grounded = 0;
  run(world, seconds, () => (grounded += character.ground !== null));
  return (grounded * DT) / seconds;
}

test.each([2, 5])('at %d m/s neither a curtain nor a cape costs it its stride', (speed) => {
  const [bare, dressed] = [false, true].map((dresses) => {
    const world = makeWorld();
    addGround(world);
    const character = world.character();
    if (dresses) {
      const top = pointsWhere(5, (_, j) => j === 5);
      world.cloth({ ...sheet(5, 1.6, true), position: [0, 1.4, 1] }).pin(top);
      world.cloth({ ...sheet(5, 0.8, true), position: [0, 1.1, -0.33] }).attach(top, character.body);
    }
    character.move(0, speed);
    expect(walk(world, character, 1.5)).toBeCloseTo(1);
    return position(character);
  });
  expectNear(dressed, bare, 0.03 * speed);
});

test.each([40, 120])('%d kg stands still on a trampoline, which bears it, and walks and jumps there', (mass) => {
  const world = makeWorld();
  const cloth = makeTrampoline(world);
  const character = world.character({ position: [0.5, 0.05, 0], mass });
  run(world, 2.5);
  expect(character.ground).toBe(cloth.body);
  expectNear(character.body.contactForce()[1] / (mass * G), 1, 0.15);
  expectNear([character.x, character.z], [0.5, 0], 0.01);
  character.move(-1, 0);
  expect(walk(world, character, 1)).toBeGreaterThan(0.9);
  expectNear(character.x, -0.5, 0.05);
  const { y } = character;
  expect(character.jump(4)).toBe(true);
  run(world, 0.4);
  expect(character.y - y).toBeGreaterThan((0.9 * 16) / (2 * G));
});

test('it crosses a sagging cloth bridge and steps up at its end, the same after a restore', () => {
  const world = makeWorld();
  for (const x of [-3, 3]) world.body(Shape.box(1, 0.5, 2), { motion: Motion.Static, position: [x, -0.5, 0] });
  addGround(world, { position: [0, -1.1, 0] });
  const bridge = world.cloth({ ...sheet(8, 3.96), position: [0, -0.2, 0], massPerArea: 1 });
  bridge.pin(pointsWhere(8, (i) => i % 8 === 0));
  const character = world.character({ position: [-2.4, 0, 0] });
  character.move(2, 0);
  run(world, 1.2);
  expectNear(character.y, -0.3, 0.1);
  const saved = world.saveState();
  const [first, again] = [0, 1].map(() => {
    world.restoreState(saved);
    run(world, 1.5);
    return world.hash();
  });
  expect(again).toBe(first);
  expectNear([character.x, character.y], [2.9, 0], 0.2);
});

test.each([1, 5])('a taut net stops it at %d m/s, and does not sling it back', (speed) => {
  const world = makeWorld();
  addGround(world);
  world.cloth({ ...sheet(6, 3, true), position: [0, 1.52, 1] }).pin(rim(6));
  const character = world.character();
  character.move(0, speed);
  run(world, 1);
  run(world, 0.5, () => expectNear([character.y, character.z], [0, 0.75], 0.08));
});

test.each([
  [0.2, 0.2],
  [0.6, 0],
])('walking into a mattress %d thick, it ends at a height of %d', (height, wanted) => {
  const world = makeWorld();
  addGround(world);
  world.softBody({ shape: Shape.box(1, height / 2, 0.6), cell: 0.3, position: [1.6, height / 2 + 0.002, 0] });
  const character = world.character();
  character.move(1.5, 0);
  run(world, 1.4);
  expectNear(character.y, wanted, 0.04);
  expect(character.x > 1).toBe(wanted > 0);
});

test('it keeps its feet across a carpet and a rope, and leaves the carpet where it lies', () => {
  const world = makeWorld();
  addGround(world);
  const carpet = world.cloth({ ...sheet(5, 1.5), position: [1.2, 0.005, 0] });
  world.rope({ from: [2.5, 0.01, -0.5], to: [2.5, 0.01, 0.5], segments: 8 });
  const character = world.character();
  character.move(2, 0);
  expect(walk(world, character, 1.5)).toBeGreaterThan(0.95);
  expectNear([character.x, carpet.body.x], [3, 1.2], 0.1);
});

test('it swings from a rope as a pendulum does', () => {
  const world = makeWorld();
  const character = world.character({ position: [0.3, 0, 0], airControl: 0 });
  const rope = world.rope({ from: [0, 3.9, 0], to: [0.3, 1.9, 0], segments: 8 });
  rope.pin(0);
  rope.attach(8, character.body);
  run(world, Math.PI * Math.sqrt(2.02 / G));
  expectNear([character.x, character.y], [-0.3, 0], 0.03);
});

test('wheels stand on a taut sheet, which sags the more under the heavier car', () => {
  const [light, heavy] = [20, 300].map((mass) => {
    const world = makeWorld();
    const cloth = makeTrampoline(world, 6);
    const car = world.vehicle(world.body(Shape.box(0.5, 0.2, 1), { position: [0, 0.4, 0], mass }));
    run(world, 1.7);
    expectNear(car.wheels.reduce((sum, wheel) => sum + wheel.load, 0) / (mass * G), 1, 0.05);
    return cloth.body.y;
  });
  expect(heavy).toBeLessThan(1.5 * light);
});

test('wind, waves, a grab and a character give the same bits on any number of threads', () => {
  const [alone, shared] = [1, 3].map((threads) => {
    const world = makeWorld({ threads });
    const cloth = makeTrampoline(world);
    const rope = world.rope({ from: [3, 0, 0], to: [4, 0, 0], segments: 8 });
    world.force({ type: 'wind', velocity: [3, 0, 1] });
    world.force({ type: 'water', position: [0, -0.1, 0], waveHeight: 0.3 });
    world.grab(rope.body, [4, 0, 0]).moveTo(4, 1, 1);
    const character = world.character({ position: [0, 0.02, 0] });
    character.move(1, 0);
    run(world, 0.5);
    cloth.body.applyImpulseAt(0, 1, 0, 1, 0, 1);
    run(world, 0.1);
    return world.hash();
  });
  expect(shared).toBe(alone);
});
