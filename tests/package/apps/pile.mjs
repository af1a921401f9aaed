/** Enough bodies to share between threads. Gives the hash of the world after they have fallen. */
export function dropPile({ Motion, Shape }, world) {
  world.body(Shape.plane(), { motion: Motion.Static });
  const box = Shape.box(0.5, 0.5, 0.5);
  for (let i = 0; i < 400; i++) world.body(box, { position: [i % 20, 0.6, Math.floor(i / 20)] });
  for (let tick = 0; tick < 20; tick++) world.step(1 / 60);
  return world.hash();
}
