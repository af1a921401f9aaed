import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DEFORMABLES } from './deformables.js';
import { addGround, BALL, CUBE, DT, expectRefusal, makeWorld, run } from './fixture.js';
import { join, KINDS } from './joint-kinds.js';
import { PARTICLES } from './particles.js';

/** Each case is a call and words of its message. None may change the world. */
function expectRefusals(world, code, cases) {
  const state = world.saveState();
  for (const [call, words] of cases) expectRefusal(call, code, words);
  expect(world.saveState()).toEqual(state);
}

const named = (calls) => calls.map((call) => [call, 'a liquid or grains']);

describe.each(Object.entries(PARTICLES))('%s', (kind, make) => {
  test('has a body that refuses what would make no sense', () => {
    const world = makeWorld();
    const [made, rigid, rope] = [make(world), world.body(CUBE), DEFORMABLES.rope(world)];
    const { body } = made;
    const options = {
      motion: Motion.Kinematic,
      sensor: true,
      rotation: [0, 1, 0, 1],
      angularVelocity: [0, 1, 0],
      centerOfMass: [0, 0, 0],
      inertia: [1, 1, 1],
      lockPosition: [true, false, false],
      lockRotation: [false, true, true],
      oneWay: [0, 1, 0],
      continuous: true,
      preSolve: true,
      mass: 3,
    };
    const rigidState = rigid.saveState();
    expectRefusals(
      world,
      'INVALID_ARGUMENT',
      named([
        ...Object.entries(options).map(
          ([key, value]) =>
            () =>
              body.set({ friction: 0.9, [key]: value }),
        ),
        ...KINDS.flatMap((joint) => [() => join(joint, body, null), () => join(joint, rigid, body)]),
        () => body.setShape(BALL),
        () => body.setMotion(Motion.Static),
        () => body.setRotation(1, 0, 0, 0),
        () => body.moveTo(1, 2, 3, 1, 0, 0, 0, 1),
        () => body.setAngularVelocity(1, 0, 0),
        () => world.pulley(rigid, body, rigid, body, [0, 5, 0], [1, 5, 0]),
        () => world.path(body, null, [0, 0, 0, 1, 1, 1]),
        () => world.vehicle(body),
        () => world.wing(body),
        () => world.rotor(body),
        () => world.grab(body, [0, 0, 0]),
        () => world.grab(rigid, [0, 0, 0], { holder: body }),
        () => rope.attach(0, body),
        () => made.emitter({ body }),
        () => made.drain({ body, halfExtents: [1, 1, 1] }),
        () => body.saveState(),
        () => body.restoreState(rigidState),
        () => world.stepOnly([rigid, body], DT),
      ]),
    );
    expectRefusals(world, 'WRONG_SHAPE', [
      [() => world.breakable(body, { impulse: 1 }), 'can break'],
      [() => body.fracture(), 'can break'],
      ...named([
        () => world.body(body.shape),
        () => rigid.setShape(body.shape),
        () => Shape.compound([{ shape: body.shape }]),
        () => world.overlapShape(body.shape, [0, 0, 0], [0, 0, 0, 1]),
        () => made.fill(body.shape, [0, 0, 0]),
        () => made.measure(body.shape),
        () => made.remove(body.shape),
      ]),
    ]);
    const hash = world.hash();
    body.set(body.get());
    expect(world.hash()).toBe(hash);
  });

  test('has a body that nothing overlaps or touches', () => {
    const world = makeWorld();
    const ground = addGround(world, { events: true });
    const { body } = make(world);
    const sensor = world.body(CUBE, { sensor: true, motion: Motion.Static });
    body.set({ events: true });
    run(world, 0.1);
    const found = [...world.overlapShape(CUBE, [0, 0, 0], [0, 0, 0, 1]), ...world.overlapPoint(body.x, body.y, body.z)];
    expect([found.includes(ground), found.includes(body), body.deformable]).toEqual([true, false, null]);
    expect([body, ground, sensor].flatMap((each) => each.touching())).toEqual([]);
  });

  test('names what is wrong', () => {
    const world = makeWorld();
    const made = make(world, { maxCount: 40 });
    const [tap, plug] = [made.emitter({}), made.drain({ halfExtents: [0, 0, 0] })];
    expectRefusals(world, 'INVALID_ARGUMENT', [
      [() => world[kind]({ spacing: 0 }), 'spacing'],
      [() => world[kind]({ density: Number.NaN }), 'density'],
      [() => world[kind]({ layer: 32 }), 'layer'],
      [() => world[kind]({ maxCount: 1.5 }), 'maxCount'],
      [() => world[kind]({ tag: 'mine' }), 'tag'],
      [() => made.set({ lifetime: -1 }), 'lifetime'],
      [() => made.set({ maxCount: 1 }), 'set: maxCount must not be less than the count'],
      [() => made.fill(CUBE, [0, 5, 0]), 'more particles than maxCount'],
      [() => made.fill(Shape.plane(), [0, 0, 0]), 'too large'],
      [() => made.fill(undefined, [0, 0, 0]), 'fill: shape'],
      [() => made.fill(BALL), 'fill: position'],
      [() => made.fill(BALL, [0, 0, 0], [0, 0, 0, 0]), 'rotation'],
      [() => made.add(new Float32Array(3 * 40)), 'more particles than maxCount'],
      [() => made.add([0, 1]), 'positions'],
      [() => made.add(), 'positions'],
      [() => made.add([0, Number.NaN, 0]), 'positions'],
      [() => made.add([1e4, 0, 0]), 'make another set'],
      [() => made.add([0, 1, 0], { velocity: [Infinity, 0, 0] }), 'velocity'],
      [() => made.readPositions(new Float32Array(3)), 'out'],
      [() => made.readPositions(new Float32Array(200), 2), 'alpha'],
      [() => made.readVelocities(new Float32Array(3)), 'out'],
      [() => made.measure(null), 'shape'],
      [() => made.emitter(), 'emitter'],
      [() => made.emitter({ radius: 100 }), 'radius must be at most'],
      [() => made.drain({}), 'halfExtents'],
      [() => tap.set({ radius: 100 }), 'radius must be at most'],
      [() => plug.set({ halfExtents: [-1, 0, 0] }), 'halfExtents'],
    ]);
    expectRefusals(world, 'UNKNOWN_OPTION', [
      [() => made.set({ spacing: 1 }), 'spacing'],
      [() => tap.set({ body: null }), 'body'],
    ]);
    expectRefusal(() => made.emitter({ body: makeWorld().body(CUBE) }), 'WRONG_WORLD');
    made.destroy();
    const calls = [() => made.fill(BALL, [0, 0, 0]), () => made.add([]), () => made.remove(), () => made.measure()];
    for (const call of [...calls, () => made.emitter({}), () => tap.set({}), () => plug.get()])
      expectRefusal(call, 'DESTROYED');
  });
});
