// The processor time that `ScenePhysics.sync` takes for liquids and grains, as the best of several rounds.
import { exact, Shape, World } from 'cairn-physics';
import { ScenePhysics } from 'cairn-physics/three';

const ROUNDS = 12;
const FRAMES = 20;

const pour = (particles) => particles.fill(Shape.box(0.625, 0.5, 0.5), [0.013, 0.02, 0.01]);
const scatter = (particles) => particles.add(Array.from({ length: 3000 }, (_, i) => 100 * exact.random(1, i)));

for (const [name, kind, fill] of [
  ['liquid', 'liquid', pour],
  ['drops', 'liquid', scatter],
  ['grains', 'grains', pour],
]) {
  const world = new World({ gravity: [0, 0, 0] });
  const physics = new ScenePhysics(world);
  const particles = world[kind]();
  fill(particles);
  physics.draw(particles);
  world.step(1 / 60);
  let best = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = process.cpuUsage();
    for (let frame = 0; frame < FRAMES; frame++) physics.sync(0.5);
    best = Math.min(best, process.cpuUsage(start).user / (1000 * FRAMES));
  }
  console.log(`${name}: ${particles.count} particles, ${best.toFixed(1)} ms`);
  world.destroy();
}
