import { expect, test } from 'vitest';
import { addGround, CUBE, expectNear, makeWorld, run, settle } from './fixture.js';

/** Drops a box of each layer on a ground, and gives the layers that fall through. */
function fallThrough(groundLayer, prepare) {
  const world = makeWorld();
  addGround(world, { layer: groundLayer });
  prepare?.(world);
  const boxes = Array.from({ length: 32 }, (_, layer) => world.body(CUBE, { position: [2 * layer, 1, 0], layer }));
  run(world, 1);
  return boxes.flatMap((box, layer) => (box.y < 0 ? [layer] : []));
}

test('all 32 layers collide at first', () => {
  expect(fallThrough(0)).toEqual([]);
  expect(fallThrough(31)).toEqual([]);
});

test('a pair of layers is parted in either order, and no other pair with it', () => {
  const part = (world) => {
    world.setLayersCollide(31, 4, false);
    world.setLayersCollide(0, 31, false);
    world.setLayersCollide(31, 31, false);
    world.setLayersCollide(5, 6, false);
  };
  expect(fallThrough(31, part)).toEqual([0, 4, 31]);
  expect(fallThrough(4, part)).toEqual([31]);
});

test.each([
  ['parting its layers', (world) => world.setLayersCollide(0, 1, false)],
  ['a change of its layer', (_world, box) => box.setLayer(2)],
  ["a change of the ground's layer", (_world, _box, ground) => ground.setLayer(2)],
])('a sleeping box falls through after %s', (_name, change) => {
  const world = makeWorld();
  world.setLayersCollide(0, 2, false);
  world.setLayersCollide(1, 2, false);
  const ground = addGround(world);
  const box = world.body(CUBE, { position: [0, 0.5, 0], layer: 1 });
  settle(world);
  change(world, box, ground);
  run(world, 1);
  expect(box.y).toBeLessThan(-3);
});

test.each([
  ['joining their layers', (world) => world.setLayersCollide(1, 0, true)],
  ['a change of layer', (_world, box) => box.setLayer(0)],
])('bodies that already overlap and sleep collide after %s', (_name, change) => {
  const world = makeWorld();
  world.setLayersCollide(0, 1, false);
  addGround(world);
  const box = world.body(CUBE, { position: [0, 0.4, 0], layer: 1, gravityFactor: 0 });
  settle(world);
  expect(box.y).toBe(0.4);
  change(world, box);
  run(world, 1);
  expectNear(box.y, 0.5, 0.01);
});
