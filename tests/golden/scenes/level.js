// Every kind of shape falls on every kind of floor, among sensors, and then shapes and filters change under them.
import { add, body, KINEMATIC, randoms, run, STATIC, scene, shape, times } from '../commands.js';
import { child, makeProps, rain } from './props.js';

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

export const level = scene({}, () => {
  const props = makeProps();
  const fixtures = { plane: body(shape('plane'), { motion: STATIC, position: [0, -1.5, 0], events: true }) };
  const heaps = Object.entries(makeFloors(props)).map(([name, [floor, options]], i) => {
    fixtures[name] = body(floor, { ...options, position: [0, 0, 9 * i] });
    return rain(props, 9 * i);
  });
  fixtures.zone = body(shape('cylinder', 0.4, 1.5), { motion: STATIC, position: [0, 0.2, 0], sensor: true });
  fixtures.probe = body(props[3], { motion: KINEMATIC, position: [-2, 0.3, 9], velocity: [2, 0, 0], sensor: true });

  for (const id of heaps[0].slice(0, 4)) add('setBodiesCollide', fixtures.mesh, id, 0);
  add('setLayersCollide', 1, 1, 0);
  run(60);

  for (const heap of heaps) for (let i = 0; i < 8; i++) add('setShape', heap[5 * i], props[2 * i]);
  add('setShape', fixtures.dome, dish(0));
  add('setBodiesCollide', fixtures.mesh, heaps[0][0], 1);
  for (const id of heaps[1].slice(10, 14)) add('setBodiesCollide', id, fixtures.terrain, 0);
  run(10, 2);
  run(30);
  return { fixtures };
});
