// Joints by the family: any count, graph, kind, size and step, under every solver.
import { Motion, Motor, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  DT,
  expectNone,
  G,
  makeSpace,
  makeWorld,
  run,
  seededRandom,
  settle,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { length, radians, scale, turn } from '../api/maths.js';
import { expectWithin, gap, ORIGIN, TAU, trace, widestGap, X, Y, Z } from './joints.js';
import { range } from './levels.js';
import { buildLinkage, drawLinkage, swing } from './linkages.js';

const SEEDS = Number(process.env.CAIRN_LINKAGES ?? 100);

// Taut loops and whipping rows of tiny links, whose tension leaps within one sub-step.
const JERKED_SEEDS = [194, 318, 377, 636, 670, 756, 1283];
// Rods and ropes, whose links the coupled solver has to steady.
const STEADIED_SEEDS = [306, 741, 1245, 1254];
// Loops of many sliders, in which small errors of angle add up.
const SLIDING_SEEDS = [116, 615, 946, 1386];

// Fast swings that a debt of energy could feed, arches that stand on their limits, and one that passes between solvers.
const RESTLESS_SEEDS = [55, 352, 469, 628, 676, 910, 1493];

// Loops that are made all but taut, and so have less than 1% of a link to fall.
const TAUT_SEEDS = [480, 683, 979, 1636];

function drawn(seed) {
  const random = seededRandom(seed);
  // The first numbers of neighbouring seeds are alike.
  random();
  return { random, plan: drawLinkage(random) };
}

/** Links of 1 kg on ball joints, straight down from the origin, and a ball of mass `load` under them. */
function hangChain(world, count, size, load) {
  const link = Shape.capsule(0.3 * size, 0.15 * size);
  const bodies = range(count).map((i) => world.body(link, { position: [0, -size * (i + 0.5), 0], mass: 1 }));
  bodies.push(world.body(Shape.sphere(size), { position: [0, -size * (count + 1), 0], mass: load }));
  return { bodies, joints: bodies.map((body, i) => world.ball(body, bodies[i - 1] ?? null, [0, -size * i, 0])) };
}

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  test('generated mechanisms gain under 1% of their energy, and stay together', () => {
    const faults = [...range(SEEDS).map((i) => i + 1), ...JERKED_SEEDS, ...STEADIED_SEEDS, ...SLIDING_SEEDS].flatMap(
      (seed) => {
        const { random, plan } = drawn(seed);
        const world = makeWorld({ solver, subSteps: plan.subSteps, sleeping: false });
        const { rise, gap } = swing(world, buildLinkage(world, plan, random, UNDAMPED), plan, 3);
        world.destroy();
        return rise < 0.01 && gap < 0.05 ? [] : `${seed}: rise ${rise}, gap ${gap}, ${JSON.stringify(plan)}`;
      },
    );
    expectNone(faults);
  });

  // Velocities are half a sub-step behind positions, so the energy that they show ripples by F · v h / 2.
  test.each(TAUT_SEEDS)('the energy of taut loop %d only ripples, by under 1% of its weight times a link', (seed) => {
    const { random, plan } = drawn(seed);
    const world = makeWorld({ solver, subSteps: plan.subSteps, sleeping: false });
    const { potential, kinetic, linkEnergy } = buildLinkage(world, plan, random, UNDAMPED);
    const start = potential();
    const [early, late] = [10, 20].map((seconds) => {
      const rises = range(seconds * plan.hertz).map(() => {
        world.step(1 / plan.hertz);
        return (potential() + kinetic() - start) / linkEnergy;
      });
      return Math.max(0, ...rises);
    });
    expect(early).toBeLessThan(0.01);
    expect(late).toBeLessThanOrEqual(early);
  });

  test('generated mechanisms sleep if they are damped', () => {
    const faults = [...range(SEEDS / 2).map((i) => i + 1), ...RESTLESS_SEEDS].flatMap((seed) => {
      const { random, plan } = drawn(seed);
      const world = makeWorld({ solver, subSteps: plan.subSteps });
      buildLinkage(world, plan, random, { linearDamping: 1, angularDamping: 1 });
      for (let i = 0; i < 60 * plan.hertz && world.activeCount() > 0; i++) world.step(1 / plan.hertz);
      const awake = world.activeCount();
      world.destroy();
      return awake === 0 ? [] : `${seed}: ${JSON.stringify(plan)}`;
    });
    expectNone(faults);
  });

  test.each(['fixed', 'hinge'])('no row of 2 to 24 links on %s joints makes more of a tap', (kind) => {
    const faults = range(23).flatMap((more) => {
      const world = makeWorld({ solver, sleeping: false });
      const bar = Shape.box(0.03, 0.2, 0.03);
      const bars = range(2 + more).map((i) => world.body(bar, { position: [0, -0.2 - 0.4 * i, 0] }));
      for (const [i, body] of bars.entries()) {
        if (kind === 'fixed') world.fixed(body, bars[i - 1] ?? null);
        else world.hinge(body, bars[i - 1] ?? null, [0, -0.4 * i, 0], Z);
      }
      bars.at(-1).setVelocity(0.05, 0, 0.1);
      const fastest = Math.max(...trace(world, 5, () => Math.max(...bars.map((body) => length(velocity(body))))));
      return fastest < 0.11 ? [] : `${bars.length} links reach ${fastest} m/s`;
    });
    expectNone(faults);
  });

  test.each([0.1, 1, 5].flatMap((arm) => [0.2, 1.5].map((angle) => [arm, angle])))(
    'an undamped pendulum of %d m keeps its swing of %d radians',
    (arm, angle) => {
      const world = makeWorld({ solver, sleeping: false });
      const position = [arm * Math.sin(angle), -arm * Math.cos(angle), 0];
      const bob = world.body(Shape.sphere(0.1 * arm), { ...UNDAMPED, position });
      world.ball(bob, null, ORIGIN);
      run(world, 20);
      const highest = Math.max(...trace(world, 6, () => bob.y));
      expectWithin(Math.acos(-highest / arm), angle, solver === Solver.Coupled ? 0.05 : 0.01);
    },
  );

  test.each([2, 10, 40].flatMap((count) => [0.04, 1].map((size) => [count, size])))(
    '1,000 times a link stretches %d links of %d m by under 1%, at rest and swinging',
    (count, size) => {
      const world = makeWorld({ solver, sleeping: false });
      const { bodies, joints } = hangChain(world, count, size, 1000);
      const stretch = () => joints.reduce((sum, joint) => sum + gap(joint), 0) / (count * size);
      expect(Math.max(...trace(world, 2, stretch))).toBeLessThan(0.01);
      bodies.at(-1).setVelocity(Math.sqrt(G * count * size), 0, 0);
      expect(Math.max(...trace(world, 5, stretch))).toBeLessThan(0.01);
    },
  );

  test.each([2, 5, 20, 60].flatMap((count) => [1, 100].map((load) => [count, load])))(
    '%d links and a load of %d do not break joints rated at 1.5 times their weight',
    (count, load) => {
      const world = makeWorld({ solver, sleeping: false });
      const { joints } = hangChain(world, count, 0.25, load);
      for (const [i, joint] of joints.entries()) joint.set({ breakForce: 1.5 * G * (count - i + load) });
      run(world, 3, () => expect(world.broken).toHaveLength(0));
      expectWithin(joints[0].force(), [0, G * (count + load), 0], 0.01);
    },
  );

  test.each([3, 6, 12, 40])('a hub of 0.1 kg does not sag under %d arms of 10 kg', (count) => {
    const world = makeWorld({ solver, sleeping: false });
    world.setLayersCollide(0, 0, false);
    const hub = world.body(Shape.sphere(0.1), { mass: 0.1 });
    world.hinge(hub, null, ORIGIN, Y);
    const arms = range(count).map((i) => {
      const out = [Math.cos((TAU * i) / count), 0, Math.sin((TAU * i) / count)];
      const arm = world.body(Shape.sphere(0.1), { position: out, mass: 10 });
      world.fixed(arm, hub, { point: scale(out, 0.1) });
      return arm;
    });
    expect(Math.min(...trace(world, 3, () => Math.min(...arms.map((arm) => arm.y))))).toBeGreaterThan(-1e-3);
  });

  test.each([10, 1e4, 1e9, 0].flatMap((most) => [0.1, 100].map((mass) => [most, mass])))(
    'a limit stops a motor whose greatest force is %d, on %d kg',
    (most, mass) => {
      const world = makeSpace({ solver });
      const [door, bolt] = [0, 5].map((z) => world.body(Shape.box(0.3, 0.05, 0.05), { position: [0.3, 0, z], mass }));
      const hinge = world.hinge(door, null, ORIGIN, Z, { min: -0.4, max: 0.4, friction: 0.1 });
      const slider = world.slider(bolt, null, [0, 0, 5], X, { min: -0.1, max: 0.1, friction: 0.1 });
      for (const speed of [8, -8]) {
        for (const joint of [hinge, slider]) joint.motor(Motor.Velocity, speed, most);
        run(world, 3, () => {
          expect(Math.abs(hinge.value())).toBeLessThan(0.4 + radians(0.5));
          expect(Math.abs(slider.value())).toBeLessThan(0.1 + 2e-3);
          expect(gap(hinge)).toBeLessThan(2e-3);
        });
        expectWithin([hinge.value(), slider.value()], scale([0.4, 0.1], Math.sign(speed)), 0.02);
      }
    },
  );

  test.each([0.01, 1, 50])('a motor without a greatest force has its speed against a friction of %d', (friction) => {
    const world = makeWorld({ solver });
    const cart = world.body(Shape.box(0.2, 0.2, 0.2), { mass: 10 });
    const bob = world.body(Shape.sphere(0.1), { position: [0, -4, 0], mass: 1 });
    const slider = world.slider(cart, null, ORIGIN, X, { friction });
    world.ball(bob, cart, ORIGIN, { friction });
    for (const speed of [2, -1, 0.1, -3]) {
      slider.motor(Motor.Velocity, speed);
      run(world, 0.5, () => expectWithin(cart.vx, speed, 0.01));
    }
  });

  test('sliders with any friction, motor and limits move as the closed form for one axis says', () => {
    const random = seededRandom(5);
    const between = (low, high) => low * (high / low) ** random();
    const faults = range(150).flatMap((trial) => {
      const world = makeSpace({ solver });
      const [mass, friction, stop] = [between(0.01, 100), between(0.01, 100), between(0.05, 1)];
      const body = world.body(Shape.sphere(0.3), { ...UNDAMPED, mass });
      const slider = world.slider(body, null, ORIGIN, X, { min: -stop, max: stop, friction });
      return range(6).flatMap((turn) => {
        const [speed, most] = [(-1) ** turn * between(0.1, 10), between(0.01, 1e7)];
        const [from, sign] = [body.x, Math.sign(speed)];
        body.setVelocity(0, 0, 0);
        slider.motor(Motor.Velocity, speed, most);
        run(world, 0.5);
        const acceleration = Math.max(0, most - friction) / mass;
        const rising = Math.min(0.5, Math.abs(speed) / acceleration);
        const way = Math.min(stop - sign * from, acceleration * rising * (0.5 - rising / 2));
        const error = Math.abs(sign * (body.x - from) - way);
        return error < 0.04 * way + 1e-3 ? [] : `${trial}, ${turn}: ${error} off ${way}`;
      });
    });
    expectNone(faults);
  });

  test.each([10, 20].flatMap((rate) => [0.3, 1].map((cone) => [rate, cone])))(
    'a bob that circles at %d rad/s on the limit of a cone of %d keeps its speed',
    (rate, cone) => {
      const world = makeSpace({ solver });
      const bob = world.body(Shape.sphere(0.05), { ...UNDAMPED, position: [0, -0.5, 0] });
      world.ball(bob, null, ORIGIN, { axis: [0, -1, 0], swing: cone });
      bob.setTransform(0.5 * Math.sin(cone), -0.5 * Math.cos(cone), 0, ...turn(Z, cone));
      const speed = 0.5 * rate * Math.sin(cone);
      bob.setVelocity(0, 0, -speed);
      bob.setAngularVelocity(0, rate, 0);
      run(world, 5);
      expectWithin(length(velocity(bob)), speed, 0.02);
    },
  );

  test.each([8, 20].flatMap((count) => [0.02, 0.1].flatMap((limit) => [0.1, 0.5].map((size) => [count, limit, size]))))(
    'a boom of %d ball joints with limits of %d, and links of %d m, does not climb as it buckles',
    (count, limit, size) => {
      const world = makeWorld({ solver });
      const link = Shape.box(size / 2, size / 10, size / 5);
      const links = range(count).map((i) =>
        world.body(link, { position: [(i + 0.5) * size, 0, 0], velocity: [0, 0, 0.05] }),
      );
      const limits = { axis: X, swing: limit, twistMin: -limit, twistMax: limit };
      for (const [i, body] of links.entries()) world.ball(body, links[i - 1] ?? null, [i * size, 0, 0], limits);
      const height = () => links.reduce((sum, body) => sum + body.y + length(velocity(body)) ** 2 / (2 * G), 0) / count;
      expect(Math.max(...trace(world, 6, height))).toBeLessThan(0.01 * size);
    },
  );

  test('friction does nothing in a ball joint whose body cannot turn', () => {
    const world = makeWorld({ solver, sleeping: false });
    const body = world.body(Shape.sphere(0.2), { position: X, mass: 1, lockRotation: [true, true, true] });
    const joint = world.ball(body, null, ORIGIN, { friction: 1 });
    run(world, 1);
    expectWithin(joint.force(), [0, G, 0], 0.01);
  });

  test.each([0.02, 0.1, 0.2])('a door that is hung %d m into the floor stays on its hinge', (depth) => {
    const world = makeWorld({ solver });
    addGround(world);
    const door = world.body(Shape.box(0.45, 1, 0.03), { position: [0.45, 1 - depth, 0], mass: 20 });
    const hinge = world.hinge(door, null, Y, Y);
    expect(Math.max(...trace(world, 3, () => gap(hinge)))).toBeLessThan(2e-3);
    expect(length(velocity(door))).toBeLessThan(0.05);
  });

  test.each([10, 30, 60])('a ragdoll that strikes a rail at %d m/s stays in one piece', (speed) => {
    const random = seededRandom(speed);
    for (let trial = 0; trial < 6; trial++) {
      const world = makeWorld({ solver });
      addGround(world);
      const position = [0.4 * random() - 0.2, 1.2 + 1.4 * random(), 2];
      world.body(Shape.capsule(2, 0.04), { motion: Motion.Static, position, rotation: turn(Z, 3 * random()) });
      const doll = world.ragdoll({ position: Y, rotation: turn(Y, TAU * random()), velocity: [0, 0, speed] });
      const joints = range(11).map((i) => doll.constraint(i + 1));
      const gaps = trace(world, 1.5, () => widestGap(joints));
      expect(Math.max(...gaps)).toBeLessThan(0.1);
      expect(gaps.at(-1)).toBeLessThan(0.01);
    }
  });

  test.each([0.5, 10, 100])('a joint %d m away leaves the inertia about its arm alone', (arm) => {
    const world = makeWorld({ solver, sleeping: false });
    const ball = world.body(Shape.sphere(0.1), { ...UNDAMPED, position: [0, -arm, 0], mass: 5 });
    world.ball(ball, null, ORIGIN);
    for (let i = 0; i < 60; i++) {
      ball.applyTorque(0, 0.02, 0);
      world.step(DT);
    }
    expectWithin(ball.wy, 0.02 / (0.4 * 5 * 0.1 ** 2), 0.01);
  });

  test.each([4, 9, 25])('%d welded cubes that are dropped come to rest and sleep', (count) => {
    const world = makeWorld({ solver });
    addGround(world);
    const side = Math.sqrt(count);
    const cube = Shape.box(0.1, 0.1, 0.1);
    const cubes = range(count).map((i) =>
      world.body(cube, { position: [0.2 * (i % side), 1 + 0.2 * Math.floor(i / side), 0], velocity: Z }),
    );
    const joints = cubes.flatMap((body, i) =>
      [i % side > 0 && cubes[i - 1], cubes[i - side]].filter(Boolean).map((other) => world.fixed(body, other)),
    );
    settle(world, 10);
    expect(widestGap(joints)).toBeLessThan(1e-3);
  });
});
