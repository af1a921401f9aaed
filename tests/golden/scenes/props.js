// What several scenes are furnished with.
import { add, body, random, randoms, STATIC, shape, times } from '../commands.js';

export function child(shapeIndex, position, { rotation = [0, 0, 0, 1], density = 0, layer = -1 } = {}) {
  add('child', shapeIndex, density, layer, ...position, ...rotation);
}

/** Every kind of shape that can fall, none over 0.8 across. */
export function makeProps() {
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

export const ground = (options) =>
  body(shape('box', 60, 0.5, 60), { motion: STATIC, position: [0, -0.5, 0], friction: 0.6, ...options });

/** Drops 48 props around a point of the z axis. */
export function rain(props, z) {
  return times(48, (i) =>
    body(props[i % props.length], {
      position: [0.8 * (i % 5) - 1.6, 1 + 0.8 * Math.floor(i / 25), z + 0.8 * (Math.floor(i / 5) % 5) - 1.6],
      rotation: randoms(4, 1),
      velocity: [random(-2, 2), -2, random(-2, 2)],
      angularVelocity: randoms(3, 5),
      friction: 0.5,
      layer: i % 10 === 0 ? 1 : 0,
      events: true,
    }),
  );
}
