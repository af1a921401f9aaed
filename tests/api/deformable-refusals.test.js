import { Motion, Shape, World } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { sheet } from '../support/sheet.js';
import { DEFORMABLES, pointsOf } from './deformables.js';
import { addGround, BALL, CUBE, DT, expectNear, expectRefusal, makeWorld, run } from './fixture.js';
import { join, KINDS } from './joint-kinds.js';
import { list } from './levels.js';

/** Each case is a call and words of its message. None may change the world. */
function expectRefusals(world, code, cases) {
  const state = world.saveState();
  for (const [call, words] of cases) expectRefusal(call, code, words);
  expect(world.saveState()).toEqual(state);
}

describe.each(Object.entries(DEFORMABLES))('a %s', (_, make) => {
  test('has a body that refuses what would make no sense', () => {
    const world = makeWorld();
    const [{ body }, rigid] = [make(world), world.body(CUBE)];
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
      mass: null,
    };
    expectRefusals(world, 'INVALID_ARGUMENT', [
      ...Object.entries(options).map(([key, value]) => [
        () => body.set({ friction: 0.9, [key]: value }),
        `set: ${key} `,
      ]),
      [() => body.setShape(BALL), 'shape cannot be changed'],
      [() => body.setMotion(Motion.Static), 'use pin'],
      [() => body.setRotation(1, 0, 0, 0), 'rotation'],
      [() => body.setTransform(1, 2, 3, 1, 0, 0, 0), 'rotation'],
      [() => body.moveTo(1, 2, 3, 1, 0, 0, 0, 1), 'rotation'],
      [() => body.setAngularVelocity(1, 0, 0), 'angularVelocity'],
      ...KINDS.flatMap((kind) => [() => join(kind, body, null), () => join(kind, rigid, body)])
        .concat([
          () => world.pulley(rigid, body, rigid, body, [0, 5, 0], [1, 5, 0]),
          () => world.path(body, null, [0, 0, 0, 1, 1, 1]),
          () => world.vehicle(body),
          () => world.wing(body),
          () => world.rotor(body),
        ])
        .map((call) => [call, 'use attach']),
    ]);
    expectRefusals(world, 'WRONG_SHAPE', [
      [() => world.breakable(body, { impulse: 1 }), 'can break'],
      [() => body.fracture(), 'can break'],
    ]);
    const hash = world.hash();
    body.set(body.get());
    expect(world.hash()).toBe(hash);
  });

  test('has a shape that nothing else can use', () => {
    const world = makeWorld();
    const [own, rigid] = [make(world).body.shape, world.body(CUBE)];
    const voxels = Shape.voxels(new Uint8Array([1]), [1, 1, 1], 1);
    for (const shape of [own, Shape.deserialize(own.serialize())]) {
      const calls = [
        () => world.body(shape),
        () => rigid.setShape(shape),
        () => Shape.compound([{ shape }]),
        () => Shape.scaled(shape, 2, 2, 2),
        () => voxels.carved(shape, [0, 0, 0]),
        () => world.shapeCast(shape, [0, 0, 0], [0, 0, 0, 1], 1, 0, 0),
        () => world.overlapShape(shape, [0, 0, 0], [0, 0, 0, 1]),
      ];
      expectRefusals(
        world,
        'WRONG_SHAPE',
        calls.map((call) => [call, 'a soft body']),
      );
    }
  });

  test('is enabled just when its body is', () => {
    const world = makeWorld();
    const made = make(world, { enabled: false });
    for (const [subject, on] of [
      [made.body, true],
      [made.body, false],
      [made, true],
      [made, false],
    ]) {
      subject.setEnabled(on);
      const { y } = made.body;
      world.step(DT);
      expect([made.enabled, made.body.enabled, made.body.y < y]).toEqual([on, on, on]);
    }
  });
});

test('the makers, `set` and pins name what is wrong', () => {
  const world = makeWorld();
  const [rope, cloth, jelly] = Object.values(DEFORMABLES).map((make) => make(world));
  const { vertices, indices } = sheet(1);
  const LINE = [0, 0, 0, 1, 0, 0, 2, 0, 0];
  // Large triangles that all cross the middle of a box.
  const thicket = list(9 * 3000, (i) => Math.sin(i * i));
  expectRefusals(world, 'INVALID_ARGUMENT', [
    [() => world.rope({ from: [0, 0, 0] }), 'to must be'],
    [() => world.rope({ from: [1, 2, 3], to: [1, 2, 3] }), 'rope: points must make a line'],
    [() => world.rope({ points: [0, 0, 0, Number.NaN, 0, 0] }), 'points'],
    [() => world.rope({ points: LINE, radius: -1 }), 'radius'],
    [() => world.cloth({ vertices: LINE }), 'cloth: vertices must make a triangle that has an area'],
    [() => world.cloth({ vertices }), 'no indices'],
    [() => world.cloth({ vertices, indices: indices.map((i) => i + 1) }), 'indices[5]'],
    [() => world.cloth({ vertices: vertices.with(4, Infinity), indices }), 'vertices[4]'],
    [() => world.cloth({ vertices, indices, friction: -1 }), 'friction'],
    [() => world.softBody({ vertices: LINE }), 'softBody: vertices must enclose a volume'],
    [() => world.softBody({ shape: CUBE, cell: 1e-3 }), 'softBody: cell must be large enough'],
    [() => world.softBody({ shape: CUBE, cell: 0.02 }), 'softBody: cell must be large enough'],
    [
      () => world.softBody({ vertices: [...thicket].map((x, i) => (i % 3 === 1 ? x / 1e3 : x)), cell: 0.003 }),
      'so many large',
    ],
    [() => world.softBody({ shape: Shape.plane() }), 'volume'],
    [() => jelly.set({ yieldStress: 5 }), 'set: yieldStress cannot change to or from zero'],
    [() => jelly.set({ poissonRatio: 0.6 }), 'poissonRatio'],
    [() => rope.pin(9), 'pin: index'],
    [() => rope.pin([0, 1], { clamp: true }), 'pin: clamp is for one point of a rope'],
    [() => cloth.attach(0, cloth.body), "attach: body must not be the deformable's own"],
    [() => rope.setPositions([1, 2, 3]), 'positions'],
  ]);
  const tie = rope.attach(0, cloth.body);
  expectRefusal(() => tie.setTargets([0, 0, 0]), 'INVALID_ARGUMENT', 'has no targets');
});

describe('a mesh as a tool saves it', () => {
  const split = ({ vertices, indices }) => ({ vertices: indices.flatMap((i) => vertices.slice(3 * i, 3 * i + 3)) });
  const flipped = (indices, chosen) =>
    indices.map((_, i) => indices[chosen(Math.floor(i / 3)) ? i + 2 - 2 * (i % 3) : i]);
  const FORMS = {
    'with no indices': split,
    'with seams that differ by rounding': (mesh) => ({
      vertices: split(mesh).vertices.map((x, i) => x * (1 + 6e-8 * (i % 3)) + (x === 0 ? 1e-17 * (i % 5) : 0)),
    }),
    'in typed arrays': ({ vertices, indices }) => ({
      vertices: Float64Array.from(vertices),
      indices: Uint16Array.from(indices),
    }),
    'with both sides': ({ vertices, indices }) => ({
      vertices,
      indices: [...indices, ...flipped(indices, () => true)],
    }),
    mirrored: ({ vertices, indices }) => ({ vertices, indices: flipped(indices, () => true) }),
    'with some triangles turned over': ({ vertices, indices }) => ({
      vertices,
      indices: flipped(indices, (i) => i % 3 === 0),
    }),
    'with flat triangles and spare vertices': ({ vertices, indices }) => ({
      vertices: [...vertices, 1e3, 0, 0],
      indices: [0, 0, 1, 2, 2, 2, ...indices],
    }),
  };
  const box = Shape.box(0.3, 0.2, 0.2).triangles();
  const MESHES = { cloth: sheet(3), softBody: { vertices: [...box.vertices], indices: [...box.indices] } };

  /** Its mass, and where it has swung to from a corner. */
  function behave(kind, mesh) {
    const world = makeWorld();
    addGround(world);
    const made = world[kind]({ ...mesh, position: [0, 2, 0], ...(kind === 'softBody' && { cell: 0.2 }) });
    made.pin(0);
    run(world, 0.2);
    const copy = World.deserialize(world.serialize());
    expect(pointsOf(copy.parts[0])).toEqual(pointsOf(made));
    copy.destroy();
    return [made.body.mass(), made.body.x, made.body.y, made.body.z];
  }

  test.each(Object.entries(FORMS))('%s behaves as the clean one', (_, form) => {
    for (const [kind, mesh] of Object.entries(MESHES)) expectNear(behave(kind, form(mesh)), behave(kind, mesh), 2e-3);
  });
});
