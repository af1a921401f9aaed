import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  G,
  makeSpace,
  makeWorld,
  position,
  rotation,
  run,
  settle,
  spin,
  state,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { add, angleBetween, corners, inverse, radians, rotate, subtract, turn } from '../api/maths.js';
import { cellCentres, gridField, gridMesh, IDENTITY, range, STATIC } from './levels.js';
import { boxMoments } from './mechanics.js';

const LYING = turn([0, 0, 1], Math.PI / 2);
const CONE = Shape.cone(0.5, 0.6);
const CYLINDER = Shape.cylinder(0.5, 0.5);
const ROUNDED_CYLINDER = Shape.cylinder(0.5, 0.5, 0.1);

/** An octagonal prism along y. */
function drum(bottom, top, round) {
  const corner = (i) => add(rotate(turn([0, 1, 0], radians(45 * i)), [0.7, 0, 0]), [0, i < 8 ? top : bottom, 0]);
  return Shape.convexHull(range(16).flatMap(corner), round);
}

/** A ball on a slab, from 0.5 below its origin to 0.7 above. */
const TROPHY = Shape.compound([
  { shape: Shape.box(0.6, 0.3, 0.6), position: [0, -0.2, 0] },
  { shape: Shape.sphere(0.3), position: [0, 0.4, 0] },
]);

const SLATS = Shape.compound([-0.3, 0.3].map((x) => ({ shape: Shape.box(0.3, 0.25, 0.6), position: [x, 0, 0] })));
const CRIB = Shape.compound([
  { shape: SLATS, position: [0, -0.25, 0] },
  { shape: SLATS, position: [0, 0.25, 0], rotation: turn([0, 1, 0], Math.PI / 2) },
]);

// Each reaches `below` and `above` its origin, on its axis. `base` and `top` say that it is flat there, and `topples`
// that it cannot stand even on a floor.
const FLAT = { base: true, top: true };
const SOLIDS = Object.entries({
  sphere: { shape: BALL },
  'standing capsule': { shape: Shape.capsule(0.2, 0.3), topples: true },
  'lying capsule': { shape: Shape.capsule(0.6, 0.5), rotation: LYING },
  box: { shape: CUBE, ...FLAT },
  hull: { shape: drum(-0.5, 0.5), ...FLAT },
  'standing cylinder': { shape: CYLINDER, ...FLAT },
  'lying cylinder': { shape: CYLINDER, rotation: LYING },
  cone: { shape: CONE, base: true },
  'cut cone': { shape: Shape.cone(0.5, 0.6, 0.4), ...FLAT },
  'rounded box': { shape: Shape.box(0.5, 0.5, 0.5, 0.1), ...FLAT },
  'standing rounded cylinder': { shape: ROUNDED_CYLINDER, ...FLAT },
  'lying rounded cylinder': { shape: ROUNDED_CYLINDER, rotation: LYING },
  'rounded hull': { shape: drum(-0.5, 0.5, 0.1), ...FLAT },
  'stretched sphere': { shape: Shape.scaled(BALL, 1.5, 0.6, 1.2), below: 0.3, above: 0.3 },
  'stretched capsule': { shape: Shape.scaled(Shape.capsule(0.3, 0.25), 2, 1, 3), rotation: LYING },
  'stretched cylinder': { shape: Shape.scaled(CYLINDER, 1.6, 0.8, 1), below: 0.4, above: 0.4, ...FLAT },
  'stretched rounded box': { shape: Shape.scaled(Shape.box(1, 0.25, 0.5, 0.1), 0.5, 2, 1), ...FLAT },
  'mirrored cone': { shape: Shape.scaled(CONE, 1, -1, 1), top: true, topples: true },
  'mirrored hull': { shape: Shape.scaled(drum(-0.1, 0.3), 1, -2, 0.8), below: 0.6, above: 0.2, ...FLAT },
  compound: { shape: TROPHY, above: 0.7, base: true },
  'nested compound': { shape: CRIB, ...FLAT },
  'mirrored compound': { shape: Shape.scaled(TROPHY, 1, -1, 1), below: 0.7, top: true, topples: true },
}).map(([name, kind]) => [name, { below: 0.5, above: 0.5, rotation: IDENTITY, ...kind }]);

const RAISED_FIELD = gridField(6, {}, () => 0.25);
const RAISED_MESH = Shape.compound([{ shape: gridMesh(6), position: [0, 0.25, 0] }]);

// Each with the height of its surface.
const FLOORS = [
  ['plane', Shape.plane(), 0],
  ['mesh', gridMesh(6), 0],
  ['fine mesh', Shape.scaled(gridMesh(40), 0.1, 1, 0.1), 0],
  ['mirrored mesh', Shape.scaled(gridMesh(6), -1.5, 2, 0.7), 0],
  ['double-sided mesh, from behind', gridMesh(6, { doubleSided: true }, [1, 0, 0, 0]), 0],
  ['height field', RAISED_FIELD, 0.25],
  ['scaled height field', Shape.scaled(RAISED_FIELD, 0.7, 2, -1.5), 0.5],
  ['compound of boxes', Shape.compound(cellCentres(6, 0).map((at) => ({ shape: CUBE, position: at }))), 0.5],
  ['compound that holds a mesh', RAISED_MESH, 0.25],
];

const GUIDED = { lockPosition: [true, false, true], lockRotation: [true, true, true] };

function expectRest(world, placed, tolerance, label) {
  for (let i = 0; i < 5 / DT && world.activeCount() > 0; i++) world.step(DT);
  for (const [body, wanted, kind] of placed) {
    const message = `${label}: body ${body.id} should sleep at [${wanted}], and its state is [${state(body)}]`;
    expect(Math.abs(body.y - wanted[1]), message).toBeLessThan(tolerance);
    expect(Math.hypot(body.x - wanted[0], body.z - wanted[2]), message).toBeLessThan(0.02);
    expect(angleBetween(rotation(body), kind.rotation), message).toBeLessThan(0.04);
    expect(body.awake, message).toBe(false);
  }
}

describe.each(SOLIDS)('on a %s', (_lowerName, lower) => {
  test.each(SOLIDS)('a dropped %s rests at the right height and sleeps', (_upperName, upper) => {
    for (const motion of ['Static', 'Dynamic']) {
      const world = makeWorld();
      addGround(world);
      // Round things balance on each other only if they cannot roll off.
      const guide = lower.top && upper.base && !lower.topples ? {} : GUIDED;
      const place = (kind, y, drop, options) => [
        world.body(kind.shape, { rotation: kind.rotation, position: [0, y + drop, 0], ...guide, ...options }),
        [0, y, 0],
        kind,
      ];
      const placed = [
        place(lower, lower.below, 0, { motion: Motion[motion] }),
        place(upper, lower.below + lower.above + upper.below, 1),
      ];
      expectRest(world, placed, 0.01, `${motion} below`);
    }
  });
});

function dropOnFloor(floor, height, kind, origin) {
  // Over a vertex, an edge and the inside of a triangle.
  for (const [x, z] of [
    [0, 0],
    [0.5, 0],
    [0.3, 0.15],
  ]) {
    const world = makeWorld();
    world.body(floor, { ...STATIC, position: origin });
    const wanted = add(origin, [x, height + kind.below, z]);
    const guide = kind.topples ? GUIDED : {};
    const body = world.body(kind.shape, { rotation: kind.rotation, position: add(wanted, [0, 1, 0]), ...guide });
    expectRest(world, [[body, wanted, kind]], 0.005, `over ${x}, ${z}`);
  }
}

describe.each(FLOORS)('on a %s', (_floorName, floor, height) => {
  test.each(SOLIDS)('a dropped %s rests at the right height and sleeps', (_name, kind) => {
    dropOnFloor(floor, height, kind, [0, 0, 0]);
  });
});

describe.each(FLOORS.slice(0, 2))('at x = 1e7, on a %s', (_floorName, floor, height) => {
  test.each(SOLIDS)('a dropped %s rests at the right height and sleeps', (_name, kind) => {
    dropOnFloor(floor, height, kind, [1e7, 0, 0]);
  });
});

test.each(SOLIDS)('a %s rests on a plane 1e7 from the origin of the plane', (_name, kind) => {
  const world = makeWorld();
  world.body(Shape.plane(), STATIC);
  const guide = kind.topples ? GUIDED : {};
  const body = world.body(kind.shape, { rotation: kind.rotation, position: [1e7, 2, 0], ...guide });
  expectRest(world, [[body, [1e7, kind.below, 0], kind]], 0.005, 'far out');
});

describe.each([
  ['box', Shape.box(20, 0.5, 20), 0.5],
  ['plane', Shape.plane(), 0],
  ['mesh', gridMesh(40), 0],
])('down a %s', (_name, floor, height) => {
  test.each([5, 15, 30])('a cylinder rolls straight at 2/3 g sin θ, at %d°', (degrees) => {
    const world = makeWorld({ sleeping: false });
    const slope = turn([1, 0, 0], radians(degrees));
    const inSlope = (vector) => rotate(inverse(slope), vector);
    world.body(floor, { ...STATIC, position: rotate(slope, [0, -height, 0]), rotation: slope, friction: 1 });
    const start = rotate(slope, [0.2, 0.4, -8]);
    const body = world.body(Shape.cylinder(0.3, 0.4), { ...UNDAMPED, position: start, rotation: LYING, friction: 1 });
    run(world, 3, () => expectNear(inSlope(position(body)).slice(0, 2), [0.2, 0.4], 0.005));
    const speed = 3 * (2 / 3) * G * Math.sin(radians(degrees));
    expectNear(inSlope(velocity(body)), [0, 0, speed], 0.01 * speed);
    expectNear(spin(body), [speed / 0.4, 0, 0], (0.01 * speed) / 0.4);
    expectNear(rotate(rotation(body), [0, 1, 0]), [-1, 0, 0], 0.005);
  });
});

describe.each(SOLIDS)('a %s', (_name, kind) => {
  function throwUpAt(floor) {
    const world = makeWorld();
    world.body(floor, STATIC);
    const body = world.body(kind.shape, { ...GUIDED, rotation: kind.rotation, position: [0.3, -2, 0.15] });
    body.setVelocity(0, 9, 0);
    let highest = body.y;
    run(world, 3, () => {
      highest = Math.max(highest, body.y);
    });
    return { body, highest };
  }

  test.each([
    ['mesh', gridMesh(6)],
    ['height field', gridField(6)],
  ])('comes up through a %s from behind, and lands on it', (_floorName, floor) => {
    const { body, highest } = throwUpAt(floor);
    expect(highest).toBeGreaterThan(1.8);
    expectNear(body.y, kind.below, 0.005);
  });

  test('is stopped by the back of a double-sided mesh', () => {
    const { body, highest } = throwUpAt(gridMesh(6, { doubleSided: true }));
    expectNear(highest, -kind.above, 0.02);
    expect(body.y).toBeLessThan(-10);
  });

  test('falls through a hole in a height field, and rests beside it', () => {
    const world = makeWorld();
    const holes = cellCentres(8, 0).map(([x, , z]) => Number(x > 1 && z > -1 && z < 2));
    world.body(gridField(8, { holes }), STATIC);
    const drop = (x, z) => world.body(kind.shape, { ...GUIDED, rotation: kind.rotation, position: [x, 2, z] });
    const [over, beside, across] = [drop(2.5, 0.5), drop(-2.5, 0.5), drop(0.5, 2.5)];
    run(world, 2);
    expect(over.y).toBeLessThan(-10);
    expectNear([beside.y, across.y], [kind.below, kind.below], 0.005);
  });
});

describe.each([
  ['mesh', gridMesh(6)],
  ['height field', gridField(6)],
])('a kinematic %s', (_name, floor) => {
  function load(shape) {
    const world = makeWorld();
    const deck = world.body(floor, { motion: Motion.Kinematic, friction: 1 });
    const body = world.body(shape, { ...UNDAMPED, position: [1.3, 0.5, 0.15], friction: 1 });
    settle(world);
    return { world, deck, body };
  }

  describe.each([
    ['box', CUBE],
    ['cylinder', CYLINDER],
    ['compound', CRIB],
  ])('carries a sleeping %s', (_loadName, shape) => {
    test('up and along', () => {
      const { world, deck, body } = load(shape);
      deck.setVelocity(0.4, 1, -0.3);
      run(world, 3);
      expectNear(velocity(body), [0.4, 1, -0.3], 0.005);
      expectNear(subtract(position(body), position(deck)), [1.3, 0.5, 0.15], 0.02);
    });

    test('round', () => {
      const { world, deck, body } = load(shape);
      deck.setAngularVelocity(0, 0.5, 0);
      run(world, 3);
      expectNear(spin(body), [0, 0.5, 0], 0.005);
      expectNear(rotate(inverse(rotation(deck)), position(body)), [1.3, 0.5, 0.15], 0.04);
    });
  });
});

describe('a compound', () => {
  /** Two unit cubes side by side. With a density of 3000 on the right, the centre of mass is at x = 0.25. */
  const lopsided = (density) =>
    Shape.compound([
      { shape: CUBE, position: [-0.5, 0, 0] },
      { shape: Shape.convexHull(corners(0.5, 0.5, 0.5)), position: [0.5, 0, 0], density },
    ]);

  test.each([
    ['as made', lopsided(3000), 0.25],
    ['mirrored', Shape.scaled(lopsided(3000), -1, 1, 1), -0.25],
  ])('has the mass, centre and inertia of its children, %s', (_name, shape, centre) => {
    const body = makeSpace().body(shape, UNDAMPED);
    expectNear(body.mass(), 4000, 0.01);
    body.applyImpulseAt(0, 4000, 0, centre, 0, 0);
    expectNear([...velocity(body), ...spin(body)], [0, 1, 0, 0, 0, 0], 1e-5);
    // Each cube's own moment, and its mass times the square of its distance from the axis.
    const own = boxMoments(4000, 0.5, 0.5, 0.5)[0];
    const across = own + 1000 * 0.75 ** 2 + 3000 * 0.25 ** 2;
    body.applyAngularImpulse(own, 2 * across, 3 * across);
    expectNear(spin(body), [1, 2, 3], 1e-4);
  });

  test.each([
    [0.3, true],
    [0.2, false],
  ])('whose centre of mass is at 0.25 stays on a ledge that ends at %d: %s', (edge, stays) => {
    const world = makeWorld();
    world.body(Shape.box(2, 0.5, 2), { ...STATIC, position: [edge - 2, -0.5, 0], friction: 1 });
    const body = world.body(lopsided(3000), { position: [0, 0.5, 0] });
    run(world, 5);
    expect({ rests: body.y > 0.49 && !body.awake, fell: body.y < 0 }, `${state(body)}`).toEqual({
      rests: stays,
      fell: !stays,
    });
  });

  test('stands on its legs, over what lies between them', () => {
    const world = makeWorld();
    world.body(gridMesh(6), STATIC);
    const ball = world.body(Shape.sphere(0.3), { position: [0, 0.3, 0] });
    const leg = (x, z) => ({ shape: Shape.cylinder(0.4, 0.05), position: [x, -0.45, z] });
    const legs = [-0.7, 0.7].flatMap((x) => [leg(x, -0.5), leg(x, 0.5)]);
    const shape = Shape.compound([{ shape: Shape.box(0.8, 0.05, 0.6) }, ...legs]);
    const table = world.body(shape, { position: [0, 1.2, 0], rotation: turn([1, 0, 1], 0.1) });
    settle(world);
    expectNear([table.y, ...position(ball)], [0.85, 0, 0.3, 0], 0.005);
    expectNear(rotate(rotation(table), [0, 1, 0]), [0, 1, 0], 0.005);
  });
});
