// A figure of twelve capsules, 1.8 m tall, with the cones, twists and hinges that a game would give it.
import { Shape } from 'cairn-physics';
import { add, compose, cross, length, rotate, scale, subtract, turn } from '../api/maths.js';
import { X, Y } from './joints.js';

/** Stands it on `base`, turned by `rotation`. `options` go to every joint. */
export function addRagdoll(world, base, rotation, options) {
  const place = (point) => add(base, rotate(rotation, point));
  const limb = (from, to, radius) => {
    const span = subtract(to, from);
    const lie = span[0] === 0 ? [0, 0, 0, 1] : turn(cross(Y, span), Math.PI / 2);
    return world.body(Shape.capsule(length(span) / 2 - radius, radius), {
      position: place(scale(add(from, to), 0.5)),
      rotation: compose(rotation, lie),
    });
  };
  const socket = (a, b, point, axis, swing, twist) =>
    world.ball(a, b, place(point), {
      axis: rotate(rotation, axis),
      swing,
      twistMin: -twist,
      twistMax: twist,
      ...options,
    });
  const knee = (a, b, point, axis) =>
    world.hinge(a, b, place(point), rotate(rotation, axis), { min: 0, max: 2.4, ...options });

  const [pelvis, belly, chest] = [1, 1.2, 1.4].map((y) => limb([-0.17, y, 0], [0.17, y, 0], 0.1));
  const joints = [
    socket(belly, pelvis, [0, 1.1, 0], Y, 0.4, 0.3),
    socket(chest, belly, [0, 1.3, 0], Y, 0.4, 0.3),
    socket(limb([0, 1.55, 0], [0, 1.8, 0], 0.1), chest, [0, 1.53, 0], Y, 0.6, 0.8),
  ];
  for (const side of [-1, 1]) {
    const [hip, kneecap, heel] = [0.92, 0.5, 0.05].map((y) => [0.1 * side, y, 0]);
    const [shoulder, elbow, hand] = [0.2, 0.5, 0.8].map((x) => [x * side, 1.45, 0]);
    const [thigh, arm] = [limb(hip, kneecap, 0.07), limb(shoulder, elbow, 0.045)];
    joints.push(
      socket(thigh, pelvis, hip, Y, 1, 0.3),
      knee(limb(kneecap, heel, 0.055), thigh, kneecap, X),
      socket(arm, chest, shoulder, X, 1.5, 0.6),
      knee(limb(elbow, hand, 0.04), arm, elbow, [0, -side, 0]),
    );
  }
  return { pelvis, joints };
}
