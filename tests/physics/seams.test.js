import { Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { ballDistance, boxField, fieldOf } from '../api/distances.js';
import {
  CUBE,
  DT,
  expectNear,
  expectNone,
  G,
  makeWorld,
  position,
  run,
  seededRandom,
  state,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { add, compose, cross, inverse, length, radians, rotate, scale, subtract, turn } from '../api/maths.js';
import { cellCentres, extrude, gridField, gridMesh, IDENTITY, range, STATIC } from './levels.js';

const CELLS = 18;
const UP = [0, 1, 0];
const BALL = Shape.sphere(0.25);
const CAPSULE = Shape.capsule(0.3, 0.2);
const TILE = Shape.box(0.3, 0.1, 0.2);
const BARREL = Shape.cylinder(0.3, 0.2);
const UPRIGHT = { lockRotation: [true, true, true] };

// Each lays unit cells in the plane y = 0, turned by `tilt`.
const FLOORS = Object.entries({
  'a mesh': (world, tilt) => world.body(gridMesh(CELLS, {}, tilt), { ...STATIC, friction: 1 }),
  'a height field'(world, tilt) {
    const [nx, ny, nz] = rotate(tilt, UP);
    const height = (x, z) => -(nx * x + nz * z) / ny;
    world.body(gridField(CELLS, {}, height), { ...STATIC, friction: 1 });
  },
  'flush static boxes': (world, tilt) => lay(world, tilt, CUBE, -0.5),
  'flush separate meshes': (world, tilt) => lay(world, tilt, gridMesh(1), 0),
  'the children of a compound'(world, tilt) {
    const children = cellCentres(CELLS, -0.5).map((at) => ({ shape: CUBE, position: at }));
    world.body(Shape.compound(children), { ...STATIC, rotation: tilt, friction: 1 });
  },
});

function lay(world, tilt, shape, y) {
  for (const at of cellCentres(CELLS, y)) {
    world.body(shape, { ...STATIC, position: rotate(tilt, at), rotation: tilt, friction: 1 });
  }
}

// Each as it travels along +x, with the height of its centre.
const MOVERS = Object.entries({
  'rolling ball': { shape: BALL, height: 0.25, rolls: true },
  'sliding ball': { shape: BALL, height: 0.25 },
  'rolling marble': { shape: Shape.sphere(0.0135), height: 0.0135, rolls: true },
  'rolling capsule': { shape: CAPSULE, height: 0.2, pose: turn([1, 0, 0], Math.PI / 2), rolls: true },
  'capsule sliding end first': { shape: CAPSULE, height: 0.2, pose: turn([0, 0, 1], Math.PI / 2) },
  'upright capsule': { shape: CAPSULE, height: 0.5, options: UPRIGHT },
  'box sliding face first': { shape: TILE, height: 0.1 },
  'box sliding corner first': { shape: TILE, height: 0.1, pose: turn(UP, 0.7) },
  'upright cylinder': { shape: BARREL, height: 0.3 },
  'cylinder sliding end first': { shape: BARREL, height: 0.2, pose: turn([0, 0, 1], Math.PI / 2) },
  'rolling cylinder': { shape: BARREL, height: 0.2, pose: turn([1, 0, 0], Math.PI / 2), rolls: true },
  'box wider than a cell': { shape: Shape.box(0.7, 0.5, 0.7), height: 0.5 },
});

// Each with its heading in degrees, and a point that it passes through.
const PATHS = [
  ['straight across', 0, [0, 0, 0.3]],
  ['along an edge and through vertices', 90, [0, 0, 0]],
  ['through vertices on one diagonal', 45, [0, 0, 0]],
  ['through vertices on the other diagonal', 135, [0, 0, 0]],
  ['at a slant', 200, [0.1, 0, 0.37]],
];

const SPEEDS = [0.5, 2, 8, 30];

function launch(world, tilt, mover, [path, heading, through], speed) {
  const frame = compose(tilt, turn(UP, radians(heading)));
  const distance = Math.min(10, 5 * speed);
  const launched = rotate(frame, [speed, 0, 0]);
  const body = world.body(mover.shape, {
    ...UNDAMPED,
    ...mover.options,
    layer: 1,
    position: add(rotate(tilt, through), rotate(frame, [-distance / 2, mover.height, 0])),
    rotation: compose(frame, mover.pose ?? IDENTITY),
    velocity: launched,
    angularVelocity: scale(cross(rotate(tilt, UP), launched), mover.rolls ? 1 / mover.height : 0),
    maxAngularSpeed: 1e4,
    friction: mover.rolls ? 1 : 0,
  });
  return { body, launched, speed, steps: distance / speed / DT, name: `${path} at ${speed} m/s` };
}

describe.each([
  ['level', IDENTITY],
  ['tilted', turn([1, 0, 2], radians(20))],
])('on a %s floor', (_tiltName, tilt) => {
  describe.each(FLOORS)('of %s', (_floorName, build) => {
    test.each(MOVERS)('a %s keeps its velocity within 1%, and does not hop', (_name, mover) => {
      // Gravity is square to the floor, so that nothing should change a velocity.
      const world = makeWorld({ gravity: rotate(tilt, [0, -G, 0]), sleeping: false });
      world.setLayersCollide(1, 1, false);
      build(world, tilt);
      let trips = PATHS.flatMap((path) => SPEEDS.map((speed) => launch(world, tilt, mover, path, speed)));
      const faults = [];
      while (trips.length > 0) {
        world.step(DT);
        trips = trips.filter(({ body, launched, speed, steps, name }) => {
          const at = rotate(inverse(tilt), position(body));
          const change = subtract(velocity(body), launched);
          const sound = length(change) <= 0.01 * speed && Math.abs(at[1] - mover.height) <= 0.001;
          if (!sound) faults.push(`${name}, step ${world.tick}: at [${at}], its velocity changed by [${change}]`);
          if (!sound || world.tick >= steps) body.destroy();
          return !body.destroyed;
        });
      }
      expectNone(faults);
    });
  });
});

describe.each(FLOORS)('landing at a slant on %s', (_floorName, build) => {
  test.each([
    ['ball', Shape.sphere(0.1)],
    ['capsule', Shape.capsule(0.1, 0.1)],
    ['box', Shape.box(0.1, 0.1, 0.1)],
  ])('a %s without friction keeps its velocity along the floor', (_name, shape) => {
    const random = seededRandom(9);
    const world = makeWorld();
    world.setLayersCollide(1, 1, false);
    build(world, IDENTITY);
    const shots = range(200).map(() => {
      const launched = [2 + 12 * random(), -3 - 12 * random(), 0];
      const start = [random() - 6, 0.3 + 0.3 * random(), 10 * random() - 5];
      const options = { ...UNDAMPED, ...UPRIGHT, friction: 0, restitution: 0.8, layer: 1 };
      return { speed: launched[0], body: world.body(shape, { ...options, position: start, velocity: launched }) };
    });
    run(world, 0.3);
    const deflected = shots.filter(({ body, speed }) => Math.hypot(body.vx - speed, body.vz) > 0.01 * speed);
    expectNone(deflected.map(({ body, speed }) => `launched at ${speed}: [${state(body)}]`));
  });
});

test.each([32, 100, 400])(
  'a ball without friction climbs most of the far side of a half-pipe of %d facets',
  (facets) => {
    const world = makeWorld();
    const onPipe = (angle, radius) => [-radius * Math.cos(angle), 4 - radius * Math.sin(angle)];
    world.body(
      extrude(
        range(facets + 1).map((i) => onPipe((Math.PI * i) / facets, 4)),
        [-2, 0, 2],
      ),
      STATIC,
    );
    const ball = world.body(BALL, { ...UNDAMPED, friction: 0, position: [...onPipe(0.05, 3.74), 0.3] });
    let highest = 0;
    run(world, 3, () => {
      if (ball.x > 0) highest = Math.max(highest, ball.y);
    });
    // Each kink that it is turned through at once takes sin² of that angle from its energy.
    expect(highest).toBeGreaterThan(3);
    expectNear(ball.z, 0.3, 0.02);
  },
);

// So slowly that contacts are recycled from step to step.
describe.each(FLOORS)('creeping over %s', (_floorName, build) => {
  test.each(MOVERS)('a %s keeps its speed within 1%, and does not hop', (_name, mover) => {
    const world = makeWorld({ sleeping: false });
    world.setLayersCollide(1, 1, false);
    build(world, IDENTITY);
    const trips = PATHS.map((path) => launch(world, IDENTITY, mover, path, 0.1));
    run(world, 5, () => {
      const off = ({ body }) =>
        Math.abs(length(velocity(body)) - 0.1) > 0.001 || Math.abs(body.y - mover.height) > 0.001;
      expectNone(trips.filter(off).map(({ body, name }) => `${name}, step ${world.tick}: [${state(body)}]`));
    });
  });
});

const DEPTHS = [-2, 0, 2];
const segments = (profile) => range(profile.length - 1).map((i) => profile.slice(i, i + 2));

/** A hull beneath each part of a profile that is not upright. */
function blocks(profile) {
  const corners = ([x, y]) => [x, y, -2, x, y, 2, x, -1, -2, x, -1, 2];
  return segments(profile)
    .filter(([from, to]) => to[0] > from[0])
    .map((ends) => Shape.convexHull(ends.flatMap(corners)));
}

// Each gives the shapes of static bodies that follow a line of [x, y] points.
const MAKES = Object.entries({
  'one mesh': (profile) => [extrude(profile, DEPTHS)],
  'separate meshes': (profile) => segments(profile).map((ends) => extrude(ends, DEPTHS)),
  'separate hulls': blocks,
  'a compound': (profile) => [Shape.compound(blocks(profile).map((shape) => ({ shape })))],
});

/** Slides a body without friction along +x, toward whatever begins at x = 0. */
function slideAt(shapes, shape, speed, options) {
  const world = makeWorld({ sleeping: false });
  for (const piece of shapes) world.body(piece, STATIC);
  const start = [-1.5, shape.bounds().max[1], 0.1];
  const body = world.body(shape, { ...UNDAMPED, ...options, friction: 0, position: start, velocity: [speed, 0, 0] });
  return { world, body };
}

const rise = (height) => [
  [-4, 0],
  [0, 0],
  [0, height],
  [8, height],
];

describe.each(MAKES)('in a floor of %s', (_makeName, make) => {
  describe.each([1, 4, 15])('at %d m/s', (speed) => {
    test.each([
      ['tile', TILE],
      ['cube', CUBE],
    ])('a 2 cm step stops a %s', (_name, shape) => {
      const { world, body } = slideAt(make(rise(0.02)), shape, speed, UPRIGHT);
      run(world, 2);
      const [hx, hy] = shape.bounds().max;
      expectNear([body.x, body.y, body.vx], [-hx, hy, 0], 0.01);
    });

    test.each([
      ['ball', BALL],
      ['capsule', CAPSULE],
      ['box', TILE],
    ])('a wall stops a %s', (_name, shape) => {
      const { world, body } = slideAt(make(rise(2)), shape, speed, UPRIGHT);
      run(world, 2);
      const [hx, hy] = shape.bounds().max;
      expectNear([body.x, body.y, body.vx], [-hx, hy, 0], 0.01);
    });
  });

  // The edge takes away the velocity toward it, which leaves v cos² θ along the floor, with cos θ = (r − h) / r.
  test.each([2, 4])('a 2 cm step throws up a ball at %d m/s', (speed) => {
    const { world, body } = slideAt(make(rise(0.02)), BALL, speed);
    run(world, 1.5);
    expectNear(body.vx / speed, (0.23 / 0.25) ** 2, 0.05);
    expectNear(body.y, 0.27, 0.002);
  });
});

const SLOPE = radians(20);
const rampHeight = (x) => Math.max(0, x * Math.tan(SLOPE));
const RAMP = [-4, 0, 9].map((x) => [x, rampHeight(x)]);

describe.each([...MAKES, ['a height field', () => [gridField(CELLS, {}, rampHeight)]]])(
  'a ramp of %s',
  (_name, make) => {
    // Its foot leaves v cos θ, which lifts the body by (v cos θ)² / 2g.
    describe.each([3, 7])('met at %d m/s', (speed) => {
      test.each([
        ['ball', BALL],
        ['capsule', CAPSULE],
        ['box', TILE],
      ])('turns a %s up it', (_moverName, shape) => {
        const { world, body } = slideAt(make(RAMP), shape, speed, UPRIGHT);
        const start = body.y;
        while (body.vx > 0 && world.tick < 300) {
          world.step(DT);
          expect(body.y - rampHeight(body.x), `${state(body)}`).toBeGreaterThan(start - 0.005);
        }
        const climb = (speed * Math.cos(SLOPE)) ** 2 / (2 * G);
        expectNear(body.y - start, climb, 0.05 * climb);
      });
    });
  },
);

describe.each([
  ['box', boxField(0.5, 0.3, 0.4, 0.1), [2, 10, 30]],
  ['ball', fieldOf(ballDistance(0.3), [0.3, 0.3, 0.3], 0.05), [2, 10]],
])('as a %s', (_, field, speeds) => {
  const floor = Shape.voxels(new Uint8Array(64 * 2 * 16).fill(1), [64, 2, 16], 0.25);

  test.each(speeds)('a distance field slides over the seams of voxels at %i m/s, and a step stops it', (speed) => {
    const world = makeWorld();
    world.body(floor, { ...STATIC, position: [0, -0.5, -1.8], friction: 0 });
    const body = world.body(field, { position: [1.2, 0.3, 0], velocity: [speed, 0, 0], friction: 0, ...UNDAMPED });
    run(world, 0.4, () => expectNear([body.vx / speed, body.y], [1, 0.3], 0.01));
    world.body(Shape.box(1, 0.2, 1), { ...STATIC, position: [body.x + 1.6, 0.2, 0], friction: 0 });
    run(world, 0.25);
    expect(body.vx).toBeLessThan(speed / 2);
  });
});
