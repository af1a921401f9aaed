import { exact, Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Scene, shade } from '../src/scene.ts';

const turned = (outline: number[][]) =>
  new THREE.LatheGeometry(
    outline.map(([radius, y]) => new THREE.Vector2(radius, y)),
    20,
  );

const decompose = (geometry: THREE.BufferGeometry, maxHulls: number) =>
  Shape.decompose(geometry.attributes.position.array, geometry.index?.array, { maxHulls });

// Decomposing takes a moment, so the shapes outlive a reset.
let shapes: Shape[] | undefined;

export default {
  title: 'Concave meshes',
  group: 'Shapes',
  about:
    'Any mesh can be dynamic once it is cut into hulls, which are drawn here. Swing the chain, or tip the cups out.',
  view: { eye: [3, 4.5, 8], target: [0, 1.7, 0] },
  build(demo) {
    shapes ??= [
      decompose(new THREE.TorusGeometry(0.3, 0.07, 8, 20), 10),
      decompose(
        turned([
          [0, 0],
          [0.5, 0],
          [0.8, 1],
          [0.7, 1],
          [0.43, 0.1],
          [0, 0.1],
        ]),
        20,
      ),
    ];
    const [link, cup] = shapes;
    demo.ground();

    // No joints: each link hangs in the one above.
    for (let i = 0; i < 6; i++) {
      const motion = i === 0 ? Motion.Static : Motion.Dynamic;
      const rotation = exact.quatFromAxisAngle(0, 1, 0, (i * Math.PI) / 2);
      demo.add(link, {
        motion,
        position: [0, 3.3 - 0.44 * i, 0],
        rotation,
        velocity: [0.2 * i, 0, 0],
        color: shade(i / 5),
      });
    }

    const ball = Shape.sphere(0.2);
    for (const x of [-2.2, 2.2]) {
      demo.add(cup, { position: [x, 0, 0], color: shade(x < 0 ? 0.15 : 0.85) });
      for (let i = 0; i < 9; i++) {
        const position = [x + demo.random(-0.2, 0.2), 1 + 0.45 * i, demo.random(-0.2, 0.2)];
        demo.add(ball, { position, density: 300, color: COLORS.iron, finish: 'glossy' });
      }
    }
  },
} satisfies Scene;
