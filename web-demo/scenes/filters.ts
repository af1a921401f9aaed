import { Motion, Shape } from 'cairn-physics';
import { COLORS, compound, type Part, type Scene } from '../src/scene.ts';

const KINDS = [COLORS.red, COLORS.yellow, COLORS.teal];

function tray(color: number): Shape {
  const rims = [-1.7, 1.7].flatMap((at): Part[] => [
    { shape: Shape.box(0.04, 0.3, 1.74), position: [at, 0.25, 0], color },
    { shape: Shape.box(1.66, 0.3, 0.04), position: [0, 0.25, at], color },
  ]);
  return compound([{ shape: Shape.box(1.66, 0.05, 1.66), color }, ...rims]);
}

export default {
  title: 'Layers and one-way bodies',
  group: 'Contacts',
  order: 4,
  about: 'Each tray stops only the balls of its own layer. The shelves are solid only from above.',
  view: { eye: [4, 9, 16], target: [0, 2.9, 0], aspect: 1.15 },
  check: { button: 'Jump' },
  build(demo) {
    const { world } = demo;
    const fixed = { motion: Motion.Static, finish: 'glass' } as const;
    demo.ground();

    const post = Shape.cylinder(2.7, 0.05);
    for (const [x, z] of [
      [-4.6, -1.8],
      [-1, -1.8],
      [-4.6, 1.8],
      [-1, 1.8],
      [1.35, 0],
      [4.65, 0],
    ]) {
      demo.add(post, { motion: Motion.Static, position: [x, 2.7, z], color: COLORS.iron });
    }

    // Balls have layers 1 to 3, and their trays 4 to 6.
    for (const [i, color] of KINDS.entries()) {
      demo.add(tray(color), { ...fixed, position: [-2.8, 5 - 2.2 * i, 0], layer: 4 + i });
      for (const other of KINDS.keys()) {
        world.setLayersCollide(4 + i, 1 + other, other === i);
        world.setLayersCollide(1 + i, 1 + other, other === i);
      }
    }
    const ball = Shape.sphere(0.22);
    for (let i = 0; i < 120; i++) {
      const position = [demo.random(-3.8, -1.8), 6.5 + 0.12 * i, demo.random(-1, 1)];
      const kind = { layer: 1 + (i % 3), color: KINDS[i % 3], finish: 'glossy' } as const;
      demo.add(ball, { ...kind, position, linearDamping: 1.5, rollingResistance: 0.1 });
    }

    const shelf = Shape.box(1.6, 0.05, 1.2);
    for (const y of [1.7, 3.4, 5.1]) {
      demo.add(shelf, { ...fixed, position: [3, y, 0], oneWay: [0, 1, 0], color: COLORS.blue });
    }
    const crate = Shape.box(0.3, 0.3, 0.3);
    const crates = [2, 3, 4].map((x) => demo.add(crate, { position: [x, 0.3, 0], color: COLORS.orange }));
    function jump(i: number) {
      if (crates[i].y > 5) crates[i].setPosition(2 + i, 0.3, 0);
      else crates[i].setVelocity(0, 6.8, 0);
    }
    demo.beforeStep(() => {
      if (world.tick % 50 === 49) jump(Math.floor(world.tick / 50) % 3);
    });
    demo.button('Jump', () => [0, 1, 2].map(jump), 'Space');
  },
} satisfies Scene;
