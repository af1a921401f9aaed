import { exact, Shape } from 'cairn-physics';
import { COLORS, type Scene, shade } from '../src/scene.ts';

export default {
  title: 'Stacks',
  group: 'Bodies',
  about: 'They stand still and fall asleep, at no cost, until you pull a block out or fire the cannon.',
  view: { eye: [9, 8, 25], target: [0, 3.6, 0], aspect: 1.45 },
  check: { button: 'Fire', frames: 60 },
  build(demo) {
    demo.ground();

    const cube = Shape.box(0.3, 0.3, 0.3);
    const rows = 14;
    for (let row = 0; row < rows; row++) {
      for (let i = 0; i < rows - row; i++) {
        const position = [0.62 * (i - (rows - row - 1) / 2), 0.3 + 0.6 * row, 0];
        demo.add(cube, { position, friction: 0.6, color: shade(row / (rows - 1)) });
      }
    }

    // A round tower, whose bricks each rest on two.
    const brick = Shape.box(0.4, 0.2, 0.2);
    for (let row = 0; row < 16; row++) {
      for (let i = 0; i < 10; i++) {
        const angle = ((i + row / 2) * Math.PI) / 5;
        const position = [-7 + 1.5 * exact.sin(angle), 0.2 + 0.4 * row, 1.5 * exact.cos(angle)];
        const rotation = exact.quatFromAxisAngle(0, 1, 0, angle);
        demo.add(brick, { position, rotation, friction: 0.6, color: shade(0.55 + 0.03 * row) });
      }
    }

    // Planks, laid three one way and three the other.
    const planks = [Shape.box(0.9, 0.18, 0.28), Shape.box(0.28, 0.18, 0.9)];
    for (let row = 0; row < 18; row++) {
      for (const across of [-0.6, 0, 0.6]) {
        const [x, z] = row % 2 ? [across, 0] : [0, across];
        const position = [6.6 + x, 0.18 + 0.36 * row, z];
        demo.add(planks[row % 2], { position, friction: 0.4, color: shade(demo.random(0, 0.3)) });
      }
    }

    const ball = Shape.sphere(0.7);
    const shots = demo.state({ fired: 0 });
    const fire = () => {
      const position = [[0, -7, 6.6][shots.fired++ % 3], 2, 14];
      demo.add(ball, { position, velocity: [0, 3, -26], density: 7800, color: COLORS.iron, finish: 'glossy' });
    };
    demo.button('Fire', fire, 'Space');
  },
} satisfies Scene;
