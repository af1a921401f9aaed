import { Motion, Shape, World } from 'cairn-physics';
import { GRAVITY, TIME_STEP } from '../scenes/scene.js';
import { FRICTION, GROUND_HALF, placed } from './scenes.js';

/** @import { Scene } from './scenes.js' */

const LOAD_RADIUS = 0.05;

/**
 * Each makes a piece, and gives what reads its points. Only sizes, masses and friction are given.
 * @type {Record<Scene['kind'], (world: World, scene: Scene, origin: number[]) => (out: Float64Array) => unknown>}
 */
const MAKERS = {
  cloth(world, { points, triangles, mass, length, pins, selfCollision }, position) {
    const massPerArea = mass / length ** 2;
    const options = { position, massPerArea, selfCollision, friction: FRICTION };
    const cloth = world.cloth({ vertices: points, indices: triangles, ...options });
    for (const pin of pins) cloth.pin(pin);
    return (out) => cloth.readPositions(out);
  },
  rope(world, scene, from) {
    const { side, mass, length, load } = scene;
    const to = placed(scene, from).slice(-3);
    const rope = world.rope({ from, to, segments: side - 1, massPerLength: mass / length });
    rope.pin(0);
    const options = { position: to, mass: load, linearDamping: 0, angularDamping: 0 };
    rope.attach(side - 1, world.body(Shape.sphere(LOAD_RADIUS), options));
    return (out) => rope.readPositions(out);
  },
  cube(world, { points, triangles, mass, length, side }, position) {
    const options = { position, density: mass / length ** 3, cell: length / (side - 1), friction: FRICTION };
    const cube = world.softBody({ vertices: points, indices: triangles, ...options });
    if (cube.count !== side ** 3) throw new Error(`Cairn gave a cube ${cube.count} points, not ${side ** 3}`);
    return (out) => cube.readVertices(out);
  },
};

/** @type {import('./measure.js').Simulate} */
export function simulate(scene) {
  const world = new World({ gravity: [0, -GRAVITY, 0], sleeping: false, threads: 1 });
  const fixed = { motion: Motion.Static, friction: FRICTION };
  if (scene.ball) world.body(Shape.sphere(scene.ball), fixed);
  const [x, y, z] = GROUND_HALF;
  if (scene.ground) world.body(Shape.box(x, y, z), { ...fixed, position: [0, -y, 0] });
  const readers = scene.origins.map((origin) => MAKERS[scene.kind](world, scene, origin));
  return {
    step: () => world.step(TIME_STEP),
    read: (piece, out) => readers[piece](out),
    destroy: () => world.destroy(),
  };
}
