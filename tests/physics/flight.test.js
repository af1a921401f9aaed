// Wings and rotors.
import { Motion, Replay, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  G,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  seededRandom,
  settle,
  spin,
  state,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { list } from '../api/levels.js';
import { dot, length, rotate, turn } from '../api/maths.js';
import { addRoad, addTyped, drive } from './cars.js';

const AIR = 1.225;
const slopeOf = (aspect) => (2 * Math.PI * aspect) / (aspect + 2);

/** Its tail has no load in steady flight, so the main wing flies at its own `angle`. */
function addGlider(world, { size = 1, mass = 300, aspectRatio = 15, angle = 0.1, body } = {}) {
  const area = 12 * size * size;
  const speed = Math.sqrt((2 * mass * G) / (AIR * area * slopeOf(aspectRatio) * angle));
  const frame = world.body(Shape.box(2 * size, 0.3 * size, 2 * size), {
    ...UNDAMPED,
    mass,
    velocity: [0, 0, speed],
    ...body,
  });
  const behind = { position: [0, 0, -4 * size], area: area / 8, dragCoefficient: 0 };
  const [tail, fin] = [world.wing(frame, behind), world.wing(frame, { ...behind, up: [1, 0, 0] })];
  return { world, frame, speed, tail, fin, wing: world.wing(frame, { area, aspectRatio, angle }) };
}

describe('a wing', () => {
  /** One step of a body that is too heavy to be turned, and the force that it took. */
  function inTunnel(options, flow = [0, 0, 20]) {
    const world = makeSpace();
    const body = world.body(CUBE, { ...UNDAMPED, mass: 1e5 });
    world.force({ type: 'wind', velocity: flow.map((each) => -each), quadratic: 0 });
    const wing = world.wing(body, options);
    world.step(DT);
    return { wing, body, force: velocity(body).map((each) => (each * 1e5) / DT) };
  }

  const PRESSURE = 0.5 * AIR * 20 * 20;

  test.each([
    [6, 0.1],
    [1, 0.25],
    [30, -0.05],
    [8, 0],
  ])('of aspect ratio %d at %d rad has the lift and drag of a lifting line', (aspectRatio, angle) => {
    const { wing, force } = inTunnel({ aspectRatio, angle, area: 3 });
    const lift = slopeOf(aspectRatio) * angle;
    const drag = 0.02 + lift ** 2 / (Math.PI * aspectRatio * 0.9);
    const scaled = (values) => values.map((each) => each / (3 * PRESSURE));
    expectNear(scaled([...force, wing.lift, wing.drag]), [0, lift, -drag, lift, drag], 1e-3);
    expectNear([wing.angleOfAttack, wing.airspeed], [angle, 20], 1e-3);
    expect(wing.stalled).toBe(false);
  });

  test('loses lift past the stall, and is a plate when it is square to the flow', () => {
    const [peak, near, past, square] = [0.265, 0.29, 0.41, Math.PI / 2].map((angle) => inTunnel({ angle }).wing);
    expect([peak.stalled, near.stalled]).toEqual([false, true]);
    expectNear(near.lift / peak.lift, 1, 0.1);
    expect(past.lift).toBeLessThan(0.5 * peak.lift);
    expect(past.drag).toBeGreaterThan(1.5 * peak.drag);
    expectNear([square.lift / PRESSURE, square.drag / PRESSURE], [0, 1.24], 0.01);
  });

  test('gets no lift from flow along its span, and turns its body by its lever', () => {
    expectNear(inTunnel({ angle: 0.2 }, [20, 0, 0]).force, [-0.02 * PRESSURE, 0, 0], 0.01);
    const { body, force } = inTunnel({ angle: 0.1, position: [2, 0, 0] });
    expectNear((body.wz * 1e5) / 6 / DT / force[1], 2, 0.01);
  });

  test.each([
    [1, 300, 6, 0.2, DT, Solver.Auto],
    [1, 100, 15, 0.1, 1 / 30, Solver.Coupled],
    [0.1, 0.3, 25, 0.05, DT, Solver.Soft],
    [0.1, 0.3, 3, 0.15, 1 / 120, Solver.Auto],
    [0.03, 0.005, 4, 0.15, DT, Solver.Auto],
  ])(
    'of size %d under %d kg glides at lift over drag, with aspect ratio %d',
    (size, mass, aspect, angle, dt, solver) => {
      const lift = slopeOf(aspect) * angle;
      const ratio = lift / (0.02 + lift ** 2 / (Math.PI * aspect * 0.9));
      const glider = addGlider(makeWorld({ solver }), { size, mass, aspectRatio: aspect, angle });
      const { frame, speed } = glider;
      // Its swoops die away in about this time.
      drive(glider, (10 * speed * ratio) / G, undefined, dt);
      expectNear(-frame.vz / frame.vy / ratio, 1, 0.01);
      expectNear(length(velocity(frame)) / speed, Math.cos(Math.atan(1 / ratio)) ** 0.5, 0.005);
    },
  );

  test('stalls a glider that is pulled up too far, which recovers when it is let go', () => {
    const { world, frame, wing, tail } = addGlider(makeWorld());
    let stalls = 0;
    const fly = (angle) => {
      const [, y, z] = position(frame);
      [tail.angle, stalls] = [angle, 0];
      run(world, 40, () => {
        stalls += wing.stalled;
      });
      return (frame.z - z) / (y - frame.y);
    };
    const [gliding, stalling] = [fly(0), fly(-0.22)];
    expect(stalls).toBeGreaterThan(600);
    expect(stalling).toBeLessThan(gliding / 2);
    fly(0);
    expect(wing.stalled).toBe(false);
    expect(fly(0)).toBeGreaterThan(gliding / 2);
  });

  test('never adds energy in still air, however light the body', () => {
    const random = seededRandom(11);
    const vector = (size) => list(3, () => size * (2 * random() - 1));
    for (let i = 0; i < 60; i++) {
      const world = makeSpace();
      const mass = 10 ** (2 - 6 * random());
      const body = world.body(CUBE, { ...UNDAMPED, mass, velocity: vector(40), angularVelocity: vector(5) });
      for (let k = 0; k <= i % 4; k++) {
        const way = turn(vector(1), 3 * random());
        world.wing(body, { position: vector(1), up: rotate(way, [0, 1, 0]), forward: rotate(way, [0, 0, 1]) });
      }
      const energy = () => length(velocity(body)) ** 2 + length(spin(body)) ** 2 / 6;
      const first = energy();
      let most = 0;
      run(world, 2, () => {
        most = Math.max(most, energy());
      });
      expect(most, `${i}: ${mass} kg`).toBeLessThan(1.001 * first);
      expect(energy(), `${i}: ${mass} kg`).toBeLessThan(first);
    }
  });

  test.each([30, 90])('turns an arrow at %d m/s into its course', (speed) => {
    const world = makeWorld();
    const options = { ...UNDAMPED, mass: 0.025, velocity: [0, 0.6 * speed, 0.8 * speed] };
    const arrow = world.body(Shape.box(0.004, 0.004, 0.35), { ...options, rotation: turn([1, 0.2, 0], -0.5) });
    for (const up of [
      [0, 1, 0],
      [1, 0, 0],
    ])
      world.wing(arrow, { position: [0, 0, -0.3], up, area: 0.002, aspectRatio: 1 });
    run(world, 5);
    expect(dot(rotate(rotation(arrow), [0, 0, 1]), velocity(arrow)) / length(velocity(arrow))).toBeGreaterThan(0.999);
  });

  test('flies in a wind as in still air, and feels only the winds that reach its body', () => {
    const still = addGlider(makeWorld());
    const blown = addGlider(makeWorld(), { body: { velocity: [3, 2, still.speed] } });
    const wind = (options) => blown.world.force({ type: 'wind', quadratic: 0, velocity: [9, 9, 9], ...options });
    wind({ velocity: [3, 0, 0] });
    wind({ velocity: [0, 2, 0], bodies: [blown.frame] });
    wind({ bodies: [blown.world.body(CUBE, { position: [0, -99, 0] })] });
    wind({ mask: 2 });
    wind({ position: [500, 0, 0], region: { radius: 9 } });
    wind({ enabled: false });
    for (const each of [still, blown]) drive(each, 3);
    expectNear(position(blown.frame), [still.frame.x + 9, still.frame.y + 6, still.frame.z], 0.01);
  });

  test('on a hinge is a windmill that runs up to where its blades meet the air edge on', () => {
    const world = makeSpace();
    const hub = world.body(CUBE, { ...UNDAMPED, mass: 20 });
    world.hinge(hub, null, [0, 0, 0], [0, 1, 0]);
    world.force({ type: 'wind', velocity: [0, 4, 0], quadratic: 0 });
    for (const x of [1, -1])
      world.wing(hub, { position: [x, 0, 0], forward: [0, 0, -x], angle: -0.5, dragCoefficient: 0 });
    run(world, 10);
    expectNear(hub.wy, 4 / Math.tan(0.5), 0.05);
  });
});

describe('a rotor', () => {
  test.each([0.02, 2, 5000])('holds up %d kg with the power of momentum theory', (mass) => {
    const world = makeWorld({ sleeping: false });
    const body = world.body(CUBE, { mass });
    const rotor = world.rotor(body, { thrust: mass * G, radius: 0.5 });
    run(world, 2);
    expectNear([body.y, rotor.force / (mass * G)], [0, 1], 1e-3);
    expectNear(rotor.power / Math.sqrt((mass * G) ** 3 / (2 * AIR * Math.PI * 0.25)), 1, 1e-5);
  });

  test.each([1.2, 3, 0.9])('with %d times the weight climbs until the weight takes all its power', (share) => {
    const world = makeWorld();
    const body = world.body(CUBE, { ...UNDAMPED, mass: 10 });
    const rotor = world.rotor(body, { thrust: share * 10 * G });
    run(world, 15);
    const induced = -body.vy / 2 + Math.sqrt(body.vy ** 2 / 4 + (10 * G) / (2 * AIR * Math.PI));
    expectNear((10 * G * (body.vy + induced)) / rotor.power, 1, 0.005);
  });

  test('gains only a quarter as it sinks into its wake, either way round', () => {
    for (const sign of [1, -1]) {
      const world = makeSpace();
      const body = world.body(CUBE, { motion: Motion.Kinematic, velocity: [0, -50 * sign, 0] });
      const rotor = world.rotor(body, { thrust: 100 * sign });
      world.step(DT);
      expect([rotor.force, body.vy]).toEqual([125 * sign, -50 * sign]);
    }
  });

  test('turns its body by its lever and by its reaction', () => {
    const world = makeSpace();
    const body = world.body(CUBE, { ...UNDAMPED, mass: 6 });
    world.rotor(body, { position: [0.5, 0, 0], thrust: 12, torqueRatio: -0.1 });
    world.step(DT);
    expectNear([body.vy, ...spin(body)], [2 * DT, 0, -1.2 * DT, 6 * DT], 1e-5);
  });

  test('lets its body sleep, and wakes it for a change', () => {
    const world = makeWorld();
    addRoad(world);
    const body = world.body(CUBE, { mass: 10, position: [0, 0.5, 0] });
    const rotor = world.rotor(body, { thrust: 20 });
    settle(world);
    rotor.thrust = 20;
    expect(body.awake).toBe(false);
    rotor.thrust = 200;
    run(world, 1);
    expect(body.y).toBeGreaterThan(2);
  });
});

test('an aeroplane on wheels takes off, and its wheels bear what its wing does not', () => {
  const world = makeWorld();
  addRoad(world);
  const gear = addTyped(world, 'car', { wheel: { drive: 0 }, drag: 0.3 });
  const { chassis } = gear;
  const wing = world.wing(chassis, { area: 30, angle: 0.18 });
  world.wing(chassis, { area: 4, position: [0, 0, -5] });
  world.rotor(chassis, { axis: [0, 0, 1], thrust: 6000 });
  drive(gear, 7);
  expect(wing.lift / (1500 * G)).toBeGreaterThan(0.3);
  expectNear((wing.lift + gear.wheels.reduce((sum, { load }) => sum + load, 0)) / (1500 * G), 1, 0.05);
  drive(gear, 18);
  expect(chassis.y).toBeGreaterThan(10);
});

describe('in a world of craft', () => {
  function fleet(settings) {
    const world = makeWorld(settings);
    addRoad(world);
    world.force({ type: 'wind', velocity: [2, 0, -3], quadratic: 0 });
    const gliders = list(50, (i) => addGlider(world, { body: { position: [9 * i, 20, 0] } }));
    const rotor = world.rotor(gliders[0].frame, { axis: [0, 0, 1], thrust: 500 });
    const vehicles = ['motorbike', 'tracked'].map((type, i) =>
      Object.assign(addTyped(world, type, { body: { position: [-20 - 20 * i, 1, 0] } }), { throttle: 1, steer: 0.5 }),
    );
    function fly() {
      gliders[1].tail.angle = -0.05;
      rotor.set({ thrust: 900 });
      run(world, 0.5);
      return world.hash();
    }
    run(world, 1);
    return { world, fly, vehicles, frame: gliders[0].frame };
  }

  test('threads, a restore, a file and a recording give the same bits', () => {
    const { world, fly } = fleet();
    const [saved, file, recording] = [world.saveState(), world.serialize(), world.record()];
    const hash = fly();
    const replay = new Replay(recording.finish());
    while (replay.step());
    const loaded = World.deserialize(file);
    onTestFinished(() => {
      loaded.destroy();
      replay.destroy();
    });
    expect(replay.world.hash()).toBe(hash);
    world.restoreState(saved);
    expect(loaded.hash()).toBe(world.hash());
    expect([fly(), fleet({ threads: 3 }).fly()]).toEqual([hash, hash]);
  });

  test('things that are stepped alone go as they do with the rest', () => {
    const [whole, alone] = [fleet(), fleet()];
    run(whole.world, 0.5);
    for (const vehicle of alone.vehicles) vehicle.restoreState(vehicle.saveState());
    for (let i = 0; i < 30; i++) alone.world.stepOnly([alone.frame, ...alone.vehicles], DT);
    const states = ({ frame, vehicles }) => [frame, ...vehicles.map(({ chassis }) => chassis)].map(state);
    expect(states(alone)).toEqual(states(whole));
  });
});

test('bad options are refused, and change nothing', () => {
  const world = makeWorld();
  const body = world.body(CUBE);
  const [wing, rotor] = [world.wing(body), world.rotor(body)];
  const hash = world.hash();
  for (const [call, naming] of [
    [() => world.wing(body, { up: [0, 0.5, 1] }), 'right angles'],
    [() => world.wing(null), 'body'],
    [() => wing.set({ area: 2, forward: [0, 1, 0] }), 'right angles'],
    [() => wing.set({ efficiency: 2 }), 'efficiency'],
    [() => Object.assign(wing, { angle: 4 }), 'angle'],
    [() => world.rotor(body, { axis: [0, 0, 0] }), 'axis'],
    [() => rotor.set({ radius: 0 }), 'radius'],
    [() => Object.assign(rotor, { thrust: Number.NaN }), 'thrust'],
  ])
    expectRefusal(call, 'INVALID_ARGUMENT', naming);
  expect(world.hash()).toBe(hash);
});
