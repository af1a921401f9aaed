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
  const load = () => pick(0, 1e-40, 1, 1e30);
  const value = () => pick(0, 1, -1, 1e9, -1e9);
  const point = () => vector(pick(1, 1e8));
  const spring = () =>
    pick(
      { frequency: pick(1e-9, 1, 1e9), damping: rate() },
      { stiffness: load(), damping: load() },
      { stiffness: rate(), damping: rate(), acceleration: true },
    );
  const motor = () => some({ target: value, speed: value, maxForce: load, spring });
  const axis = () =>
    some({ min: () => pick(0, -1e9), max: size, limitSpring: spring, friction: load, spring, rest: value, motor });
  const frame = () => some({ position: point, rotation: () => [...vector(1), 1] });
  const makerArguments = {
    hinge: () => [point(), [1, 2, 3], axis()],
    slider: () => [point(), [1, 2, 3], axis()],
    fixed: () => [some({ point, linear: spring, angular: spring })],
    ball: () => [
      point(),
      { axis: [0, 1, 0], ...some({ swing: size, twistMax: value, friction: load, spring, maxTorque: load }) },
    ],
    distance: () => [point(), point(), axis()],
    wheel: () => [point(), [0, 1, 0], [1, 0, 0], some({ suspension: axis, steering: axis, spin: axis })],
    sixDof: () => [
      frame(),
      frame(),
      some({ x: axis, angleY: axis, radiusZ: axis, coneX: axis, distance: axis, angle: axis }),
    ],
    drive: () => [
      some({ point, targetPosition: () => vector(1e12), targetVelocity: () => vector(1e9), maxForce: load, spring }),
    ],
  };
  return {
    pick,
    vector,
    join(a, b) {
      // A centre of mass is a default point, and must not lie beyond the limit of positions.
      for (const body of [a, b]) body?.setPosition(...point());
      const kind = pick(...Object.keys(makerArguments));
      return a.world[kind](a, b, ...makerArguments[kind]());
    },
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

test.each([0, 4])(
  'values at the limits never trap, hang or leave a state that is not finite, with %i joints',
  (count) => {
    const broken = [];
    for (let seed = 1; seed <= 300; seed++) {
      const { pick, vector, join, shape, worldOptions, bodyOptions } = extremes(seed);
      const world = makeWorld(worldOptions());
      const bodies = Array.from({ length: 5 }, () => world.body(shape(), bodyOptions()));
      const joints = bodies.slice(0, count).map((body, i) => join(body, pick(null, bodies[i + 1])));
      for (let i = 0; i < 12; i++) {
        pick(...bodies)[pick('applyImpulseAt', 'applyForceAt')](...vector(pick(1, 1e30)), ...vector(pick(1, 1e12)));
        if (i % 4 === 3) pick(...bodies).set(bodyOptions());
        world.step(pick(1 / 60, 1 / 60, 1e-9, 3600));
        // A restore would mend one, and so change the next step.
        const points = bodies.flatMap((body) => body.touching()).flatMap((contact) => contact.points);
        if (!points.every((point) => Number.isFinite(point.separation))) broken.push(seed);
      }
      const readings = joints.flatMap((joint) => [joint.value(), joint.speed(), ...joint.force(), ...joint.torque()]);
      if (![...bodies.flatMap(state), ...readings].every(Number.isFinite)) broken.push(seed);
    }
    expect(broken).toEqual([]);
  },
);
