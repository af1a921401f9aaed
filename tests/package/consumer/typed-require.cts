import { type Body, Motion, Shape, type World } from 'cairn-physics';

export function floorOf(world: World): Body {
  // @ts-expect-error
  Shape.box(1);
  return world.body(Shape.box(10, 1, 10), { motion: Motion.Static });
}
