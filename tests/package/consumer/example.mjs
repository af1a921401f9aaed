import { ContactKind, Motion, Shape, World } from 'cairn-physics';

const world = new World();
world.body(Shape.box(10, 0.5, 10), { motion: Motion.Static, position: [0, -0.5, 0] });
const crate = world.body(Shape.box(0.5, 0.5, 0.5), { position: [0, 3, 0], events: true });
for (let tick = 0; tick < 120; tick++) {
  world.step(1 / 60);
  for (const c of world.contacts) if (c.kind === ContactKind.Added) console.log('thud', c.speed);
}
console.log(crate.y);
