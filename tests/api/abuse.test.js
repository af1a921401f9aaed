// What games do by mistake. Whatever becomes of the culprits, nothing gains energy without bound, and a stack of cubes
// far away keeps the bits that it has in a world of its own.
import { Motion, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, BALL, CUBE, DT, G, ids, makeWorld, position, rotation, run, state, velocity } from './fixture.js';
import { cubeMesh, dumbbell, list } from './levels.js';

/** Overlap is undone at 3 m/s. Several bodies in a row can add up to a few times that. */
const SHOVE = 25;

const SOLIDS = [CUBE, BALL, Shape.capsule(0.5, 0.3), Shape.cylinder(0.5, 0.5), Shape.cone(0.5, 0.5)];
const tumbled = (i) => [(i * 0.37) % 1, ((i * 0.61) % 1) - 0.5, ((i * 0.83) % 1) - 0.3, 0.5];
const speed = (body) => Math.hypot(...velocity(body));
const fastest = (bodies) => bodies.reduce((most, body) => Math.max(most, speed(body)), 0);

function addBystanders(world) {
  world.body(Shape.box(5, 0.5, 5), { motion: Motion.Static, position: [0, -0.5, 1e5], layer: 1 });
  return list(3, (i) => world.body(CUBE, { position: [0.1 * i, 0.6 + 1.1 * i, 1e5], sleeping: false, layer: 1 }));
}

/** Builds a scene with `make`, which gives its dynamic bodies, and steps it. Gives the peaks on the way. */
function survive(options, make, steps, dt = () => DT) {
  const [world, calm] = [makeWorld(options), makeWorld(options)];
  world.setLayersCollide(0, 1, false);
  const bodies = make(world);
  const [bystanders, twins] = [addBystanders(world), addBystanders(calm)];
  const peak = { speed: 0, bytes: 0 };
  for (let i = 0; i < steps; i++) {
    world.step(dt(i));
    calm.step(dt(i));
    peak.speed = Math.max(peak.speed, fastest(bodies));
    peak.bytes = Math.max(peak.bytes, world.stats().bytes);
  }
  expect(bodies.flatMap(state).every(Number.isFinite)).toBe(true);
  expect(bystanders.map(state)).toEqual(twins.map(state));
  world.restoreState(world.saveState());
  return { world, bodies, peak };
}

const deepestOverlap = (bodies) =>
  -Math.min(0, ...bodies.flatMap((body) => body.touching().flatMap(({ points }) => points.map((p) => p.separation))));

describe('bodies made at one point', () => {
  const atOnePoint = (count, shape, turn) => (world) => {
    addGround(world);
    return list(count, (i) => world.body(shape, { position: [0, 2, 0], rotation: turn?.(i) }));
  };

  test('take room in proportion to their number, and spread out gently', () => {
    const { peak, bodies } = survive({}, atOnePoint(2000, BALL), 90);
    expect(peak.bytes / 2000).toBeLessThan(12_000);
    expect(peak.speed).toBeLessThan(SHOVE);
    expect(bodies.filter((body) => Math.hypot(body.x, body.z) < 1).length).toBeLessThan(40);
  });

  test.each([
    ['cubes', CUBE, true],
    ['planks', Shape.box(1, 0.05, 0.2), true, tumbled],
    ['compounds', dumbbell(1), false, tumbled],
  ])('end up on the ground, with every pair that they should have: %s', (_name, shape, convex, turn) => {
    const { world, peak, bodies } = survive({}, atOnePoint(60, shape, turn), 420);
    expect(peak.speed).toBeLessThan(SHOVE);
    // Concave bodies can be caught in each other, and then stay so.
    if (convex) expect(deepestOverlap(bodies)).toBeLessThan(0.02);
    expect(Math.min(...bodies.map((body) => body.y))).toBeGreaterThan(0);
    const missed = (body) => {
      const known = [body, ...body.touching().map((contact) => contact.other(body))];
      return world.overlapShape(shape, position(body), rotation(body)).filter((other) => !known.includes(other));
    };
    expect(ids(bodies.flatMap(missed))).toEqual([]);
  });

  test('keep to the axes that they may move along', () => {
    const make = (world) => list(30, () => world.body(BALL, { lockPosition: [false, true, true] }));
    const { bodies } = survive({}, make, 30);
    expect(bodies.filter((body) => body.y !== 0 || body.z !== 0)).toEqual([]);
    expect(new Set(bodies.map((body) => body.x)).size).toBe(30);
  });

  test.each([
    ['sensors', { sensor: true }],
    ['filtered out', { layer: 1 }],
    ['let through by onPreSolve', { preSolve: true }],
  ])('are left alone if they are %s', (_name, options) => {
    const world = makeWorld({ gravity: [0, 0, 0] });
    world.setLayersCollide(1, 1, false);
    world.onPreSolve = (contact) => Object.assign(contact, { enabled: false });
    const bodies = list(10, () => world.body(BALL, options));
    run(world, 0.2);
    expect(fastest(bodies)).toBe(0);
  });

  test('are solid if no drift could part them: locked, pinned, or welded to one hub', () => {
    const world = makeWorld({ gravity: [0, 0, 0] });
    const fixings = [
      (body) => body.set({ lockPosition: [true, true, true], lockRotation: [true, true, true] }),
      (body) => world.fixed(body, null),
      (body, hub) => body !== hub && world.fixed(body, hub),
    ];
    const balls = fixings.map((fix, i) => {
      const layers = list(6, () => world.body(CUBE, { position: [0, 0, 10 * i] }));
      for (const body of layers) fix(body, layers[0]);
      return world.body(BALL, { position: [-3, 0, 10 * i], velocity: [5, 0, 0] });
    });
    run(world, 1);
    expect(balls.filter((ball) => ball.vx > 1)).toEqual([]);
  });

  test('give the same bits with threads, after a restore, and whatever else is made among them', () => {
    function history(options, between, afterStep) {
      const world = makeWorld(options);
      const bodies = list(150, (i) => {
        between?.(world, i);
        return world.body(SOLIDS[i % SOLIDS.length]);
      });
      run(world, 0.6, () => afterStep?.(world));
      return bodies.map(state);
    }
    const expected = history({});
    expect(history({ threads: 3 })).toEqual(expected);
    expect(history({}, undefined, (world) => world.restoreState(world.saveState()))).toEqual(expected);
    const meddle = (world, i) => {
      world.body(BALL, { position: [1000 + 2 * i, 0, 0] });
      if (i % 3 === 2) world.bodies.findLast((body) => body.x > 500 && body.x < 999 + 2 * i).destroy();
    };
    expect(history({}, meddle)).toEqual(expected);
  });

  test.each([
    ['characters', (world) => world.character().body],
    ['ragdolls', (world) => world.ragdoll().bodies],
    ['vehicles', (world) => world.vehicle(world.body(Shape.box(0.9, 0.3, 2), { position: [0, 1, 0] })).chassis],
  ])('may be %s', (_name, make) => {
    const build = (world) => addGround(world) && list(16, () => make(world)).flat();
    expect(survive({}, build, 120).peak.speed).toBeLessThan(SHOVE);
  });
});

describe.each(Object.entries(Solver))('under the %s solver', (_name, solver) => {
  test('a body buried in a mesh is not fired out', () => {
    const make = (world) => {
      addGround(world);
      return SOLIDS.flatMap((shape, i) =>
        [0.3, 0.55, 2].map((half, k) => {
          world.body(cubeMesh(half, { doubleSided: i % 2 === 1 }), {
            motion: Motion.Static,
            position: [10 * i, 2, 10 * k],
          });
          return world.body(shape, { position: [10 * i + 0.1, 2, 10 * k], rotation: tumbled(i + k) });
        }),
      );
    };
    expect(survive({ solver }, make, 240).peak.speed).toBeLessThan(SHOVE);
  });

  test('a body crushed between kinematic walls is not fired out', () => {
    const make = (world) => {
      addGround(world);
      for (const side of [-1, 1]) {
        const options = { motion: Motion.Kinematic, position: [3.5 * side, 3, 0], velocity: [-0.5 * side, 0, 0] };
        world.body(Shape.box(2, 3, 20), options);
      }
      return SOLIDS.map((shape, i) => world.body(shape, { position: [0, 0.8, 6 * i - 12] }));
    };
    expect(survive({ solver }, make, 400).peak.speed).toBeLessThan(SHOVE);
  });

  test('one tray carries 1,000 bodies, and they sleep', () => {
    const make = (world) => {
      addGround(world);
      const tray = world.body(Shape.box(20, 0.25, 20), { position: [0, 0.25, 0] });
      const place = (i) => [1.15 * (i % 32) - 18, 1.01, 1.15 * (i >> 5) - 18];
      return [tray, ...list(1000, (i) => world.body(CUBE, { position: place(i) }))];
    };
    const [tray, ...load] = survive({ solver }, make, 60).bodies;
    expect(tray.y).toBeCloseTo(0.25, 2);
    expect(load.filter((body) => body.awake || Math.abs(body.y - 1) > 0.005)).toEqual([]);
  });

  test.each([500, 1e9])('bodies fall for ever at a maxSpeed of %d', (maxSpeed) => {
    const options = { angularVelocity: [1, 2, 3], linearDamping: 0, maxSpeed };
    const make = (world) => list(6, (i) => world.body(CUBE, { position: [i, 0, 0], ...options }));
    const { peak, bodies } = survive({ solver }, make, 2000, () => 3600);
    expect(peak.speed).toBeLessThanOrEqual(maxSpeed * (1 + 1e-6));
    expect(bodies[0].y).toBeLessThan(-3e9);
  });

  test.each([1e-6, 1e-4, 1e-2, 1e2, 1e5, 1e9])(
    'tumbled bodies of size %d land with no more speed than they fell with',
    (size) => {
      const height = size < 1 ? 0.3 : 10;
      const shapes = [Shape.box(size, size, size), Shape.sphere(size), Shape.cylinder(size, size)];
      const make = (world) => {
        world.body(Shape.plane(), { motion: Motion.Static });
        return list(12, (i) => {
          const body = world.body(shapes[i % 3], { rotation: tumbled(i), angularVelocity: [size < 1 ? i : 0, 0, 0] });
          body.setPosition(Math.max(1, 5 * size) * i, height - body.bounds().min[1], 0);
          return body;
        });
      };
      const { peak, bodies } = survive({ solver }, make, 240);
      // A large one is still toppling, and the plane is met only within its rounding.
      expect(peak.speed).toBeLessThan(size < 1 ? 2 * Math.sqrt(2 * G * height) : G * 240 * DT);
      expect(Math.min(...bodies.map((body) => body.y))).toBeGreaterThan(0);
    },
  );

  test('a small body that closes hundreds of times its size in a step is stopped, and does not hover', () => {
    const make = (world) => {
      world.body(Shape.plane(), { motion: Motion.Static });
      const motion = (i) => ({ rotation: tumbled(i), velocity: [0, -100, 0], angularVelocity: [i, 0, 3] });
      return list(60, (i) =>
        world.body(Shape.cylinder(0.01, 0.01), { position: [i, 0.03 + 0.1 * i, 0], ...motion(i) }),
      );
    };
    expect(survive({ solver }, make, 20).bodies.filter((body) => body.vy < -5)).toEqual([]);
  });

  test.each([
    [1e-6, 1e9],
    [1e9, 1e-6],
  ])('masses of %d under %d gain no energy, stacked or joined', (first, second) => {
    const make = (world) => {
      addGround(world);
      const links = [first, second].map((mass, i) => world.body(BALL, { position: [11 + 2 * i, 9, 0], mass }));
      world.ball(links[0], null, [10, 9, 0]);
      world.ball(links[1], links[0], [12, 9, 0]);
      return [
        ...links,
        ...[first, second].map((mass, i) => world.body(CUBE, { position: [0, 0.5 + 1.1 * i, 0], mass })),
      ];
    };
    const { bodies } = survive({ solver }, make, 300);
    const energy = bodies.reduce((sum, body) => sum + body.mass() * (G * body.y + speed(body) ** 2 / 2), 0);
    expect(energy).toBeLessThanOrEqual(1.001 * G * (9 * (first + second) + 0.5 * first + 1.6 * second));
  });

  test.each([
    ['every step', () => 1],
    ['one step in fifty', (i) => (i % 50 === 49 ? 1 : DT)],
  ])('a second for %s gives no body more speed than its fall could', (_name, dt) => {
    const make = (world) => {
      // In so long a time a ball could roll off the usual ground.
      world.body(Shape.box(1000, 0.5, 1000), { motion: Motion.Static, position: [0, -0.5, 0] });
      const place = (i) => [1.1 * (i % 3), 0.6 + 1.1 * Math.floor(i / 9), 1.1 * (Math.floor(i / 3) % 3)];
      const heap = list(72, (i) => world.body(i % 2 ? CUBE : BALL, { position: place(i) }));
      const chain = list(6, (i) => world.body(BALL, { position: [20.6 + 1.2 * i, 9, 0] }));
      for (const [i, link] of chain.entries()) world.ball(link, chain[i - 1] ?? null, [20 + 1.2 * i, 9, 0]);
      return [...heap, ...chain];
    };
    const { peak, bodies } = survive({ solver }, make, 110, dt);
    expect(peak.speed).toBeLessThan(1.5 * Math.sqrt(2 * G * 9));
    expect(Math.min(...bodies.map((body) => body.y))).toBeGreaterThan(0);
  });
});

test('worlds destroyed while their workers start leave those workers fit for the next', async () => {
  const waits = list(20, (i) => {
    const world = new World({ threads: 2 + (i % 7) });
    const { ready } = world;
    for (let k = 0; k < 200; k++) world.body(CUBE, { position: [0.9 * (k % 20), k / 20, 0] });
    if (i % 2) world.step(DT);
    world.destroy();
    return ready;
  });
  await Promise.all(waits);
  const hashes = [1, 8].map((threads) => {
    const world = makeWorld({ threads });
    addGround(world);
    for (let k = 0; k < 400; k++) world.body(CUBE, { position: [1.01 * (k % 20), 0.5 + Math.floor(k / 20), 0] });
    run(world, 0.2);
    return world.hash();
  });
  expect(hashes[1]).toBe(hashes[0]);
});
