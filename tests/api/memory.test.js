import { getHeapSpaceStatistics } from 'node:v8';
import { Motion, Motor, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addColumn, addGround, BALL, CUBE, collectGarbage, DT, makeSpace, makeWorld, run, state } from './fixture.js';

test('fields stay right while the bodies of their own world outgrow memory', () => {
  const world = makeSpace();
  const bodies = [];
  for (let i = 0; i < 60000; i++) {
    bodies.push(world.body(BALL, { position: [2 * (i % 250), 2 * Math.floor(i / 250), 0], velocity: [0, 0, i / 256] }));
    if (bodies[i].vz !== i / 256 || bodies[i >> 1].vz !== (i >> 1) / 256) expect.fail(`wrong after body ${i}`);
  }
  world.step(DT);
  const poses = world.batch(bodies).readPoses(new Float64Array(7 * bodies.length));
  expect(bodies.findIndex((body, i) => body.x !== 2 * (i % 250) || body.z !== poses[7 * i + 2])).toBe(-1);
});

test('a world goes on unharmed while others make memory grow', () => {
  const scene = () => {
    const world = makeWorld();
    addGround(world);
    addColumn(world, 3, { persistedEvents: true, angularVelocity: [0, 3, 0] });
    return { world, batch: world.batch(world.bodies) };
  };
  const observe = ({ world, batch }) => [
    world.bodies.map(state),
    batch.readMatrices([]),
    world.contacts.map((contact) => contact.impulse),
    world.hash(),
  ];
  const [grown, twin] = [scene(), scene()];
  for (let round = 0; round < 3; round++) {
    for (const { world } of [grown, twin]) run(world, 0.1);
    const expected = observe(twin);
    expect(makeWorld({ maxBodies: 250000 }).stats().bytes).toBeGreaterThan(2 ** 24);
    expect(observe(grown)).toEqual(expected);
  }
});

test('a world lets go of destroyed bodies once their events are past', async () => {
  const world = makeWorld();
  const gone = Array.from({ length: 100 }, () => new WeakRef(world.body(BALL)));
  for (const body of gone) body.deref().destroy();
  world.step(DT);
  world.step(DT);
  await collectGarbage();
  // A compilation in the background can hold on to the odd one.
  expect(gone.filter((body) => body.deref()).length).toBeLessThan(10);
});

describe('a world that is saved', () => {
  test('keeps a destroyed body, with its userData, for as long as a state that has it', async () => {
    const world = makeWorld();
    const gone = Array.from({ length: 100 }, (_, i) => new WeakRef(world.body(BALL, { userData: i })));
    const destroyAll = async () => {
      for (const body of gone) body.deref().destroy();
      run(world, 2 * DT);
      await collectGarbage();
    };
    const saved = world.saveState();
    await destroyAll();
    world.restoreState(saved);
    expect(gone.map((body) => [body.deref().userData, body.deref().destroyed])).toEqual(gone.map((_, i) => [i, false]));

    const copy = saved.slice();
    await destroyAll();
    world.saveState(saved);
    await collectGarbage();
    expect(gone.filter((body) => body.deref()).length).toBeLessThan(10);
    world.restoreState(copy);
    expect(world.bodies).toHaveLength(100);
  });

  test.each([
    ['a ring of arrays', (world, old) => world.saveState(old)],
    ['new arrays', (world) => world.saveState()],
  ])('every frame into %s does not grow as bullets come and go', async (_name, save) => {
    const world = makeSpace();
    const first = world.saveState();
    const ring = [];
    const usedAfter = async (frames) => {
      for (let frame = 0; frame < frames; frame++) {
        const bullet = world.body(Shape.sphere(0.5), { position: [2 * (frame % 10), 0, 0] });
        bullet.shape.release();
        world.fixed(bullet, null);
        if (world.bodies.length > 5) world.bodies[0].destroy();
        world.step(DT);
        ring[frame % 8] = save(world, ring[frame % 8]);
        if (frame % 7 === 6) world.restoreState(ring[(frame - 2) % 8]);
        if (frame % 1000 === 999) await collectGarbage();
      }
      return process.memoryUsage().heapUsed + world.stats().bytes;
    };
    const warm = await usedAfter(4000);
    // A body and its constraint take about 700 bytes, and even the weak references to them over 100.
    expect(((await usedAfter(16000)) - warm) / 16000).toBeLessThan(50);
    world.restoreState(first);
    expect(world.bodies).toEqual([]);
  });
});

describe('garbage', () => {
  const CALLS = 2000;
  const youngBytes = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;

  /**
   * Bytes allocated by a call, once it is compiled: the interpreter boxes every fraction, whatever the code. It stops
   * waiting for the compiler once they are under `goal`.
   */
  function bytesPerCall(call, goal = 4) {
    let bytes = Infinity;
    for (let round = 0; round < 200 && bytes >= goal; round++) {
      for (let i = 0; i < CALLS; i++) call();
      globalThis.gc({ type: 'minor' });
      const before = youngBytes();
      for (let i = 0; i < CALLS; i++) call();
      bytes = Math.abs(youngBytes() - before) / CALLS;
    }
    return bytes;
  }

  function scene() {
    const world = makeWorld({ sleeping: false });
    addGround(world);
    const body = world.body(CUBE, { position: [0.1, 0.5, 0.2], persistedEvents: true });
    const mover = world.body(BALL, { position: [9.5, 9.5, 9.5], motion: Motion.Kinematic });
    const [wheel, held] = [20.5, 30.5].map((x) => world.body(BALL, { position: [x, 9.5, 0] }));
    const joints = {
      wheel: world.wheel(wheel, null, [20.5, 9.5, 0], [0, 1, 0], [1, 0, 0]),
      drive: world.drive(held, null),
      grab: world.grab(held, [30.5, 9.5, 0]),
    };
    world.force({ type: 'wind', velocity: [1, 0, 0] });
    run(world, 0.1);
    // Reading into a plain array must not spoil the code that typed arrays use.
    body.readPose([]);
    const origins = { origin: [0.5, 0, 0], camera: { x: 0.5, y: 0.5, z: 0.5 } };
    return { world, body, mover, batch: world.batch(world.bodies), out: new Float32Array(80), ...origins, ...joints };
  }

  test('is seen where there is some', () => {
    const { body } = scene();
    const kept = [];
    expect(bytesPerCall(() => kept.fill(body.velocityAt(0, 0, 0)))).toBeGreaterThan(16);
  });

  test('is not made by saving states of changing size into one array', () => {
    const worlds = [1, 40, 15].map((count) => {
      const world = makeWorld();
      addColumn(world, count)[0].destroy();
      return world;
    });
    let saved = worlds[1].saveState();
    let turn = 0;
    const save = () => {
      saved = worlds[turn++ % 3].saveState(saved);
    };
    expect(bytesPerCall(save)).toBeLessThan(4);
  });

  function robot() {
    const world = makeWorld({ sleeping: false });
    addGround(world);
    const body = world.body(CUBE, { position: [0.1, 0.5, 0.2] });
    const hinge = world.hinge(world.body(BALL, { position: [20.5, 9.5, 0] }), null, [20.5, 9.5, 0], [1, 0, 0]);
    const character = world.character({ position: [5, 0, 0] });
    const senses = { meter: world.accelerometer(body), fan: body.rayFan([0, 0, 0, 0, -2.5, 0, 0, 0, 0, 0, 2.5, 0]) };
    const batches = { joints: world.batch([hinge, hinge.axis('angleX')]), bodies: world.batch([body]) };
    const arrays = { out: new Float32Array(2).fill(0.5), wide: new Float32Array(22), room: new Uint8Array(4096) };
    run(world, 0.1);
    return { world, body, hinge, character, things: [character, body], ...senses, ...batches, ...arrays };
  }

  const BRIEF = { contacts: false };

  test.each(
    Object.entries({
      "a body's saveState": ({ body, room }) => body.saveState(room),
      "a character's saveState": ({ character, room }) => character.saveState(room, BRIEF),
      stepOnly: ({ world, things }) => world.stepOnly(things, DT),
      applyEffort: ({ hinge }) => hinge.applyEffort(0.5),
      applyEfforts: ({ joints, out }) => joints.applyEfforts(out),
      'readValues and readSpeeds': ({ joints, out }) => joints.readSpeeds(joints.readValues(out)),
      contactForce: ({ body, wide }) => body.contactForce(wide),
      readContactForces: ({ bodies, wide }) => bodies.readContactForces(wide),
      'reading an accelerometer': ({ meter, out }) => {
        out[0] = meter.ax + meter.ay + meter.az + meter.wx + meter.wy + meter.wz;
      },
      'a fan of rays': ({ fan, out, wide }) => fan.cast(out, wide),
    }),
  )('is not made by %s', (_name, call) => {
    const objects = robot();
    expect(bytesPerCall(() => call(objects))).toBeLessThan(4);
  });

  test('is no more than the number dt in a step with participants', () => {
    const { world, body } = robot();
    for (const name of ['a', 'b', 'c']) {
      const step = (numbers, dt) => {
        numbers[1] += dt;
        body.applyForce(0.5, 0, 0);
      };
      world.participant({ name, size: 3, step });
    }
    expect(bytesPerCall(() => world.step(DT), 20)).toBeLessThan(20);
  });

  test.each(
    Object.entries({
      step: ({ world }) => world.step(DT),
      'reading a pose': ({ body, out }) => {
        out[0] = body.x + body.y + body.z + body.qx + body.qy + body.qz + body.qw;
      },
      'reading velocities': ({ body, out }) => {
        out[0] = body.vx + body.vy + body.vz + body.wx + body.wy + body.wz;
      },
      'reading and moving a part': ({ grab, out }) => {
        out[0] = grab.tension;
        grab.moveTo(30.5, 9.5, 0);
      },
      readPose: ({ body, out }) => body.readPose(out, 0.5),
      readPoses: ({ batch, out }) => batch.readPoses(out, 0.5),
      readMatrices: ({ batch, out, origin }) => batch.readMatrices(out, 0.5, origin),
      'readMatrices with an object': ({ batch, out, camera }) => batch.readMatrices(out, 0.5, camera),
      setTransform: ({ mover }) => mover.setTransform(9.5, 9.5, 9.5, 0.6, 0, 0, 0.8),
      moveTo: ({ mover }) => mover.moveTo(9.5, 9.5, 9.5, 0.6, 0, 0, 0.8, DT),
      setVelocity: ({ body }) => body.setVelocity(0.5, 0.5, 0.5),
      applyForceAt: ({ body }) => body.applyForceAt(0.5, 0.5, 0.5, 0.1, 0.1, 0.1),
      motor: ({ wheel }) => wheel.motor(Motor.Velocity, 1.5, 20.5),
      'the motor of an axis': ({ wheel }) => wheel.axis('steering').motor(Motor.Position, 0.5, 20.5, 2.5, 0.5),
      setLimits: ({ wheel }) => wheel.setLimits(-0.5, Infinity),
      steer: ({ wheel }) => wheel.steer(0.5),
      'reading a constraint': ({ wheel, out }) => {
        out[0] = wheel.value() + wheel.speed();
      },
      force: ({ wheel, out }) => wheel.force(out),
      anchorA: ({ wheel, out }) => wheel.anchorA(out),
      setTargetPosition: ({ drive }) => drive.setTargetPosition(30.5, 9.5, 0.5),
      setTargetRotation: ({ drive }) => drive.setTargetRotation(0.6, 0, 0, 0.8),
      setTargetVelocity: ({ drive }) => drive.setTargetVelocity(0.5, 0.5, 0.5),
      setMaterial: ({ body }) => body.setMaterial(0.5, 0.5),
    }),
  )('is not made by %s', (_name, call) => {
    const objects = scene();
    // The smallest object takes 12 bytes; the rest is what measuring costs.
    expect(bytesPerCall(() => call(objects))).toBeLessThan(4);
  });
});
