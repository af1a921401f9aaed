import { Motion, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { makeWorld, seededRandom, state } from './fixture.js';
import { corners } from './maths.js';

/** Draws values from the very ends of the documented ranges, and ordinary ones between. */
function extremes(seed) {
  const random = seededRandom(seed);
  const pick = (...list) => list[Math.floor(random() * list.length)];
  const sometimes = (make) => (random() < 0.3 ? make() : undefined);
  const triple = (make) => [make(), make(), make()];
  const vector = (limit) => triple(() => pick(0, 0, random(), -random(), 1e-40, limit, -limit));
  const size = () => pick(1e-6, 0.01, 0.5, 1, 1e3, 1e9);
  const rate = () => pick(0, 1e-30, 0.5, 30, 1e9);
  const mass = () => pick(1e-18, 1, 1e30);
  const some = (makers) => Object.fromEntries(Object.entries(makers).map(([key, make]) => [key, sometimes(make)]));
  return {
    pick,
    vector,
    shape: () =>
      pick(
        () => Shape.sphere(size()),
        () => Shape.box(...triple(size)),
        () => Shape.capsule(size(), size()),
        () => Shape.convexHull(corners(...triple(() => pick(0.01, 1, 100)))),
      )(),
    worldOptions: () =>
      some({
        gravity: () => vector(1e9),
        contactHertz: () => pick(1e-9, 1e9),
        subSteps: () => pick(1, 16),
        penetrationSlop: rate,
        speculativeDistance: rate,
        minRestitutionSpeed: rate,
      }),
    bodyOptions: () =>
      some({
        motion: () => pick(...Object.values(Motion)),
        position: () => vector(pick(1, 1e12)),
        rotation: () => [...vector(1), 1],
        velocity: () => vector(1e9),
        angularVelocity: () => vector(1e9),
        surfaceVelocity: () => vector(1e9),
        centerOfMass: () => vector(1e9),
        inertia: () => triple(() => pick(0, mass())),
        lockRotation: () => triple(() => pick(true, false)),
        restitution: () => 1,
        gravityFactor: () => pick(-1e9, 1e9),
        mass,
        density: mass,
        friction: rate,
        rollingResistance: rate,
        linearDamping: rate,
        maxSpeed: rate,
        maxAngularSpeed: rate,
      }),
  };
}

test('values at the limits never trap, hang or leave a state that is not finite', () => {
  const broken = [];
  for (let seed = 1; seed <= 300; seed++) {
    const { pick, vector, shape, worldOptions, bodyOptions } = extremes(seed);
    const world = makeWorld(worldOptions());
    const bodies = Array.from({ length: 5 }, () => world.body(shape(), bodyOptions()));
    for (let i = 0; i < 12; i++) {
      pick(...bodies)[pick('applyImpulseAt', 'applyForceAt')](...vector(pick(1, 1e30)), ...vector(pick(1, 1e12)));
      if (i % 4 === 3) pick(...bodies).set(bodyOptions());
      world.step(pick(1 / 60, 1 / 60, 1e-9, 3600));
    }
    if (!bodies.flatMap(state).every(Number.isFinite)) broken.push(seed);
  }
  expect(broken).toEqual([]);
});
