import { writeFileSync } from 'node:fs';
import { Shape, World } from 'cairn-physics';

const world = new World();
const recording = world.record();
world.body(Shape.sphere(0.5));
for (let tick = 0; tick < 30; tick++) world.step(1 / 60);
writeFileSync(process.argv[2], recording.finish());
