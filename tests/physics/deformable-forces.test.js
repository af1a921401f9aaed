// Standing forces and explosions on ropes, cloth and soft bodies, against closed forms.
import { Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { expectNear, G, makeSpace, makeWorld, run, settle, UNDAMPED, velocity } from '../api/fixture.js';
import { length, scale, subtract } from '../api/maths.js';
import { places, pointsWhere, sheet, velocities } from './sheets.js';

const JELLY = { shape: Shape.box(0.5, 0.5, 0.5), cell: 1 / 3 };
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

describe('air', () => {
  test.each([
    [4, 30, 0.2],
    [8, 120, 0.2],
    [4, 60, 0.002],
  ])('a level sheet of %d cells at %d Hz and %d kg/m² sinks at √(m g / q A)', (n, rate, massPerArea) => {
    const world = makeWorld();
    world.force({ type: 'drag', quadratic: 0.6 });
    const cloth = world.cloth({ ...sheet(n, 1), massPerArea });
    for (let i = 0; i < rate; i++) world.step(1 / rate);
    expectNear(-cloth.body.vy / Math.sqrt((massPerArea * G) / 0.6), 1, 0.01);
  });

  test.each([1, 20])('a parachute with %d kg sinks at the speed of its silhouette', (mass) => {
    const world = makeWorld();
    const cloth = world.cloth(sheet(3, 3));
    const load = world.body(Shape.sphere(0.1), { position: [0, -2, 0], mass, ...UNDAMPED });
    load.set({ lockRotation: [true, true, true] });
    cloth.attach(
      pointsWhere(3, () => true),
      load,
    );
    world.force({ type: 'drag', quadratic: 0.6, bodies: [cloth.body] });
    run(world, 3);
    expectNear(-load.vy / Math.sqrt(((mass + 1.8) * G) / (0.6 * 9)), 1, 0.02);
  });

  test('a flag flies downwind, hangs when the wind drops, and is woken by the next', () => {
    const world = makeWorld();
    const flag = world.cloth({ ...sheet(6, 1, true), damping: 4 });
    flag.pin(pointsWhere(6, (i) => i === 0));
    const wind = world.force({ type: 'wind', velocity: [12, 0, 3] });
    const reach = () => places(flag)[27][0] + 0.5;
    run(world, 2);
    expect(reach()).toBeGreaterThan(0.85);
    wind.set({ velocity: [0, 0, 0] });
    run(world, 3);
    expect(reach()).toBeLessThan(0.6);
    flag.body.sleep();
    wind.set({ velocity: [-12, 0, 3] });
    run(world, 2);
    expect(reach()).toBeLessThan(-0.7);
  });

  test.each([5, 15])('a hanging rope in %d m/s leans until the drag across it bears its weight', (speed) => {
    const world = makeWorld();
    const rope = world.rope({ from: [0, 0, 0], to: [0, -1, 0], segments: 8, damping: 4 });
    rope.pin(0);
    world.force({ type: 'wind', velocity: [speed, 0, 0], quadratic: 0.6 });
    run(world, 3);
    // Its tip flutters in the stronger wind.
    let [x, y] = [0, 0];
    run(world, 2, () => {
      x += rope.body.x;
      y += rope.body.y;
    });
    expectNear(x / -y / ((0.6 * 0.02 * speed * speed) / (0.1 * G)), 1, 0.03);
  });

  test('two winds add, and drag per mass is the same whichever way a point faces', () => {
    const world = makeSpace();
    const [blown, dragged] = [0, 5].map((y) => world.cloth({ ...sheet(2, 1), position: [0, y, 0] }));
    world.force({ type: 'wind', velocity: [0, 3, 0], quadratic: 4, bodies: [blown.body] });
    world.force({ type: 'drag', quadratic: 1, bodies: [blown.body] });
    world.force({ type: 'wind', per: 'mass', velocity: [1, 0, 0], linear: 1, quadratic: 0, bodies: [dragged.body] });
    run(world, 1);
    expectNear(blown.body.vy, 2, 0.01);
    expectNear(dragged.body.vx, 1 - Math.exp(-1), 0.01);
  });
});

describe('fields', () => {
  test.each([
    ['mass', 0.2 * 4],
    ['area', 4],
    ['body', 1],
  ])('a region per %s pushes only the points in it', (per, exposure) => {
    const world = makeSpace();
    const cloth = world.cloth(sheet(5, 2));
    const region = { halfExtents: [2, 2, 2] };
    world.force({ type: 'directional', direction: [0, 1, 0], strength: 0.5, per, position: [2, 0, 0], region });
    world.step(1 / 60);
    expectNear((cloth.body.vy * cloth.body.mass() * 60) / (0.5 * exposure), 0.5, 0.01);
    const rises = velocities(cloth).map((v) => v[1]);
    expect(Math.abs(rises[12])).toBeLessThan(0.05 * rises[17]);
  });

  test('gravity pulls each point by its own distance', () => {
    const world = makeSpace();
    const rope = world.rope({ from: [2, 0, 0], to: [6, 0, 0], segments: 32 });
    world.force({ type: 'gravity', strength: 12, radius: 1 });
    world.step(1 / 60);
    expectNear(rope.body.vx * 60, -12 / (2 * 6), 0.01);
  });

  test.each(['directional', 'gravity', 'vortex', 'spring', 'drag', 'wind'])('%s acts per anything', (type) => {
    const world = makeWorld();
    const all = [
      world.cloth({ ...sheet(2, 1), position: [3, 0, 0] }),
      world.rope({ from: [0, 0, 3], to: [1, 0, 3], segments: 4 }),
      world.softBody({ ...JELLY, cell: 1 }),
    ];
    for (const per of ['body', 'mass', 'area']) world.force({ type, per });
    run(world, 0.05);
    for (const each of all) expect(velocities(each).flat().every(Number.isFinite)).toBe(true);
  });
});

describe('water', () => {
  test.each([100, 850])('floats a soft slab of density %d at its draught, and lets it sleep', (density) => {
    const world = makeWorld();
    world.force({ type: 'water' });
    const slab = world.softBody({ shape: Shape.box(0.75, 0.25, 0.75), cell: 0.25, density });
    settle(world, 10);
    expectNear(0.25 - slab.body.y, (0.5 * density) / 1000, 0.006);
    expect(slab.body.awake).toBe(false);
  });

  test.each([30, 120])('at %d Hz floats a rope and a sheet, and sinks a chain at its terminal speed', (rate) => {
    const world = makeWorld();
    world.force({ type: 'water', drag: 1, damping: 0 });
    const rope = world.rope({ from: [0, 0.3, 0], to: [1, 0.3, 0], segments: 8 });
    const cloth = world.cloth({ ...sheet(3, 1), position: [3, -0.3, 0] });
    const chain = world.rope({ from: [0, -1, 3], to: [1, -1, 3], segments: 8, massPerLength: 1 });
    for (let i = 0; i < 3 * rate; i++) world.step(1 / rate);
    for (const each of [rope, cloth]) {
      expectNear(each.body.y, 0, 0.01);
      expectNear(each.body.vy, 0, 0.01);
    }
    expectNear(-chain.body.vy, Math.sqrt(((1 - 0.1 * Math.PI) * G) / (500 * 0.02)), 0.01);
  });

  test('a rope rides the waves along its length, and a current carries it', () => {
    const world = makeWorld();
    const sea = world.force({ type: 'water', waveHeight: 0.3, waveLength: 6, velocity: [0, 0, 0.5] });
    const rope = world.rope({ from: [0, 0, 0], to: [6, 0, 0], segments: 24 });
    run(world, 3);
    const gaps = places(rope).map(([x, y, z]) => Math.abs(sea.heightAt(x, y, z)));
    expect(mean(gaps)).toBeLessThan(0.02);
    expectNear(rope.body.vz, 0.5, 0.05);
  });
});

describe('explosions', () => {
  test('push each point by its own distance', () => {
    const world = makeSpace();
    const position = [-1, -1, 0];
    const all = [world.cloth(sheet(4, 2)), world.softBody(JELLY), world.rope({ from: [0, 0, 0], to: [3, 0, 0] })];
    world.explode({ position, radius: 2, impulse: 5, per: 'mass', falloff: 'linear' });
    for (const each of all) {
      const given = velocities(each);
      places(each).forEach((place, i) => {
        const way = subtract(place, position);
        expectNear(given[i], scale(way, (5 * Math.max(1 - length(way) / 2, 0)) / length(way)), 1e-4);
      });
    }
  });

  test('a blast per area acts on the silhouette, and is no faster than its air', () => {
    const speeds = [0.4, 1e4].map((impulse) => {
      const world = makeSpace();
      const cloth = world.cloth(sheet(4, 1));
      world.explode({ position: [0, -100, 0], radius: 200, impulse, per: 'area', falloff: 'none' });
      return length(velocity(cloth.body));
    });
    expectNear(speeds, [2, 40], 0.01);
  });
});
