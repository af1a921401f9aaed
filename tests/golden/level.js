// The part of the scene that is like a game's level: every kind of shape, sensors, filters and fast bodies.
import { add, body, KINEMATIC, random, randoms, STATIC, shape, times } from './commands.js';

// Beyond the edge of the ground, over a plane.
const at = (x, y, z) => [70 + x, y, z];

function child(shapeIndex, position, { rotation = [0, 0, 0, 1], density = 0, layer = -1 } = {}) {
  add('child', shapeIndex, density, layer, ...position, ...rotation);
}

function makeProps() {
  const ball = shape('sphere', 0.2);
  const rod = shape('cylinder', 0.25, 0.08);
  const brick = shape('box', 0.25, 0.1, 0.15);
  const stone = shape('hull', 0, ...randoms(3 * 12, 0.3));
  child(rod, [0, 0, 0]);
  add('material', 0.9, 0.3, 6);
  child(brick, [0, 0.25, 0], { density: 4000 });
  const hammer = shape('compound');
  child(hammer, [0.1, 0, 0], { rotation: [0.3, 0, 1, 1] });
  child(ball, [-0.1, 0.1, 0.1], { layer: 1 });
  const clump = shape('compound');
  return [
    ball,
    brick,
    stone,
    hammer,
    clump,
    shape('capsule', 0.15, 0.15),
    shape('cylinder', 0.2, 0.25),
    shape('cylinder', 0.1, 0.3, 0.05),
    shape('cone', 0.25, 0.25),
    shape('cone', 0.2, 0.15, 0.3),
    shape('box', 0.25, 0.2, 0.2, 0.06),
    shape('hull', 0.04, ...randoms(3 * 16, 0.3)),
    shape('scaled', ball, 1.6, 0.8, 1.1),
    shape('scaled', rod, 3, 0.8, 2),
    shape('scaled', stone, -1, 1.2, 0.8),
    shape('scaled', clump, 0.8, -1, 1.1),
  ];
}

/** A dish, 6 wide, as a soup of triangles. */
function dish(doubleSided) {
  const corner = (x, z) => [x, 0.06 * (x * x + z * z), z];
  const cell = (x, z) => [0, 1, 2, 2, 1, 3].flatMap((k) => corner(x + (k >> 1), z + (k & 1)));
  return shape('mesh', doubleSided, ...times(36, (i) => cell((i % 6) - 3, Math.floor(i / 6) - 3)).flat());
}

function makeFloors(props) {
  for (const id of [1, 2, 3]) add('material', 0.3 * id, 0.1 * id, id);
  const mesh = dish(0);
  for (const id of [4, 5]) add('material', 0.1 * id, 0, id);
  const terrain = shape('heightField', 13, 17, -3, 0.5, ...randoms(13 * 15, 0.15));
  const slab = shape('box', 1, 0.1, 1);
  for (let i = 0; i < 9; i++) child(slab, [2 * (i % 3) - 2, 0, 2 * Math.floor(i / 3) - 2]);
  child(props[8], [0, 0.3, 0]);
  child(mesh, [3, -0.3, 0]);
  const yard = shape('compound');
  return {
    mesh: [mesh, { motion: STATIC }],
    terrain: [terrain, { motion: STATIC }],
    yard: [yard, { motion: STATIC }],
    dome: [shape('scaled', dish(1), 1.2, -0.5, 0.9), { motion: STATIC }],
    turntable: [mesh, { motion: KINEMATIC, angularVelocity: [0, 1, 0] }],
  };
}

function rain(props, z) {
  return times(48, (i) =>
    body(props[i % props.length], {
      position: at(0.8 * (i % 5) - 1.6, 1 + 0.8 * Math.floor(i / 25), z + 0.8 * (Math.floor(i / 5) % 5) - 1.6),
      rotation: randoms(4, 1),
      velocity: [random(-2, 2), -2, random(-2, 2)],
      angularVelocity: randoms(3, 5),
      friction: 0.5,
      layer: i % 10 === 0 ? 1 : 0,
      events: true,
    }),
  );
}

/** Small fast balls cross a thin sensor, toward a turning blade and a thin wall. */
function shootingRange(z) {
  const sheet = shape('box', 0.001, 1, 2);
  const gate = body(sheet, { motion: STATIC, position: at(-1, 0, z), sensor: true, events: true });
  const wall = body(sheet, { motion: STATIC, position: at(1.5, 0, z), events: true });
  const turning = { motion: KINEMATIC, position: at(0, 0, z), angularVelocity: [0, 20, 0], events: true };
  const blade = body(shape('box', 0.5, 1, 0.01), turning);
  const shot = shape('sphere', 0.02);
  for (let i = 0; i < 24; i++) {
    const start = at(-2 - 0.1 * i, random(0, 0.8), z + random(-1, 1));
    body(shot, { position: start, velocity: [random(20, 60), 0, 0], restitution: 0.5, continuous: i % 2 });
  }
  const spinning = { velocity: [0, -20, 0], angularVelocity: [3, 0, 40], continuous: true };
  body(shape('box', 0.8, 0.02, 0.1), { position: at(5, 2, z), ...spinning });
  return { gate, wall, blade };
}

/** Gives the ids of what stands in the level, and of some things that move. */
export function buildLevel() {
  const props = makeProps();
  const fixtures = { plane: body(shape('plane'), { motion: STATIC, position: at(0, -1.5, 0), events: true }) };
  const heaps = Object.entries(makeFloors(props)).map(([name, [floor, options]], i) => {
    fixtures[name] = body(floor, { ...options, position: at(0, 0, 9 * i) });
    return rain(props, 9 * i);
  });
  fixtures.zone = body(shape('cylinder', 0.4, 1.5), { motion: STATIC, position: at(0, 0.2, 0), sensor: true });
  fixtures.probe = body(props[3], { motion: KINEMATIC, position: at(-2, 0.3, 9), velocity: [2, 0, 0], sensor: true });

  const board = shape('box', 8, 0.05, 2);
  const row = (y, z, options) => props.map((prop, i) => body(prop, { position: at(0.9 * i - 7, y, z), ...options }));
  fixtures.shelf = body(board, { motion: STATIC, position: at(0, 1, -9), oneWay: [0, 1, 0], events: true });
  const jumpers = row(0, -9, { velocity: [0, 6.5, 0] });
  fixtures.trapdoor = body(board, { motion: STATIC, position: at(0, 0, -18), preSolve: true, events: true });
  const riders = row(0.6, -18, { friction: 0.5 });

  Object.assign(fixtures, shootingRange(-27));
  for (const id of heaps[0].slice(0, 4)) add('setBodiesCollide', fixtures.mesh, id, 0);
  return { props, fixtures, heaps, jumpers, riders };
}

/** Changes shapes and filters under bodies that are in contact. */
export function changeLevel({ props, fixtures, heaps }) {
  for (const heap of heaps) for (let i = 0; i < 8; i++) add('setShape', heap[5 * i], props[2 * i]);
  add('setShape', fixtures.dome, dish(0));
  add('setBodiesCollide', fixtures.mesh, heaps[0][0], 1);
  for (const id of heaps[1].slice(10, 14)) add('setBodiesCollide', id, fixtures.terrain, 0);
}
