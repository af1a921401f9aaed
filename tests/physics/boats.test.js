// Drag that turns things: boats in water, and darts, vanes and paddles in air.
import { Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  DT,
  expectNear,
  G,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  spin,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { add, dot, length, rotate, scale, turn } from '../api/maths.js';

const HULL = Shape.box(2, 0.3, 0.8);
const ahead = (body) => rotate(rotation(body), [1, 0, 0]);
const pitchOf = (boat) => (Math.asin(ahead(boat)[1]) * 180) / Math.PI;

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  /** Gives the boat, and its pitches over the last five seconds. */
  function cruise({ thrust, rudder = 0, mass = 400, water }) {
    const world = makeWorld({ solver });
    world.force({ type: 'water', ...water });
    const boat = world.body(HULL, { mass, linearDamping: 0 });
    const pitches = [];
    run(world, 15, () => {
      const out = (...vector) => rotate(rotation(boat), vector);
      const push = out(thrust * Math.cos(rudder), 0, thrust * Math.sin(rudder));
      boat.applyForceAt(...push, ...add(position(boat), out(-2, -0.4, 0)));
      pitches.push(pitchOf(boat));
    });
    return [boat, pitches.slice(-300)];
  }

  test.each([400, 1200])('a boat of %d kg reaches the speed at which its drag is its thrust', (mass) => {
    // T = ρ C A v² / 2 + damping m × 0.2 m/s, where A is the beam times the draught.
    const thrust = 0.4 * mass + 0.5 * 1000 * (mass / 1000 / 4) * 2 ** 2;
    expectNear(cruise({ thrust, mass })[0].vx, 2, 0.1);
  });

  test('a boat raises its bow with its speed, and planes', () => {
    const runs = [300, 800, 3000].map((thrust) => cruise({ thrust }));
    const [slow, middling, fast] = runs.map(([boat]) => pitchOf(boat));
    expect([slow < 1, middling > 1.5, fast > middling, fast < 7]).toEqual([true, true, true, true]);
    for (const [, pitches] of runs) expectNear(Math.min(...pitches), Math.max(...pitches), 0.2);
    const [[idler], , [racer]] = runs;
    expectNear(racer.vx, 11, 3);
    expect(racer.y - idler.y).toBeGreaterThan(0.02);
  });

  test('a boat pitches in a head sea, and carves a turn', () => {
    const [, pitches] = cruise({ thrust: 600, water: { waveHeight: 0.6, waveLength: 30, waveDirection: [-1, 0, 0] } });
    // It follows the slope of the wave, and its own bow wave adds to that as it meets the water faster or slower.
    const steepest = (180 * 0.6) / 30;
    expectNear((Math.max(...pitches) - Math.min(...pitches)) / 2 / steepest, 1.15, 0.2);
    const [boat] = cruise({ thrust: 1500, rudder: 0.15 });
    expect(boat.wy).toBeGreaterThan(0.2);
    expect(dot(ahead(boat), velocity(boat)) / length(velocity(boat))).toBeGreaterThan(0.9);
  });

  test.each([1e-4, 0.03, 5])('a dart of %d kg turns its weight down, and falls at its terminal speed', (mass) => {
    const world = makeWorld({ solver });
    world.force({ type: 'drag' });
    const weighted = { mass, centerOfMass: [0.15, 0, 0], rotation: turn([0, 1, 1], 1) };
    const dart = world.body(Shape.sphere(0.3), { linearDamping: 0, angularDamping: 1, ...weighted });
    run(world, 15);
    expectNear(ahead(dart), [0, -1, 0], 0.02);
    expectNear(-dart.vy / Math.sqrt((mass * G) / (0.6 * Math.PI * 0.09)), 1, 2e-3);
  });
});

test("the wind's torque is that of each child's drag at its own place", () => {
  const world = makeSpace();
  world.force({ type: 'wind', velocity: [0, 0, 10] });
  const children = [
    { shape: Shape.box(0.5, 1, 0.01), position: [-2, 0, 0] },
    { shape: Shape.sphere(0.2), position: [1, 0.5, 0] },
  ];
  const weight = { mass: 50, inertia: [9, 9, 9], centerOfMass: [0, 0, 0] };
  const vane = world.body(Shape.compound(children), { ...UNDAMPED, ...weight });
  world.step(1e-4);
  const [plate, ball] = [2, Math.PI * 0.04].map((area) => 0.6 * area * 10 ** 2);
  expectNear(scale(spin(vane), 9e4), [0.5 * ball, 2 * plate - ball, 0], 1);
});

test('a paddle wheel in still air slows as its blades are dragged', () => {
  const world = makeSpace();
  world.force({ type: 'drag' });
  const blades = [-1, 1].map((x) => ({ shape: Shape.box(0.1, 0.5, 0.01), position: [x, 0, 0] }));
  const wheel = world.body(Shape.compound(blades), { ...UNDAMPED, inertia: [2, 2, 2], angularVelocity: [0, 10, 0] });
  // I dω / dt = -2 q A r³ ω²
  run(world, 2, () => expectNear(wheel.wy, 10 / (1 + ((2 * 0.6 * 0.2) / 2) * 10 * world.tick * DT), 0.05));
});
