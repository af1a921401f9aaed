import { Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, compound, type Part, type Scene, shade } from '../src/scene.ts';

type Triple = [number, number, number];

// `compound` is `Shape.compound` with a colour for each child.
const block = (half: Triple, position: Triple, color: number): Part => ({ shape: Shape.box(...half), position, color });
const legs = (x: number, half: number, z: number, color: number) =>
  [-x, x].flatMap((dx) => [-z, z].map((dz) => block([0.06, half, 0.06], [dx, half, dz], color)));

function ring(color: THREE.Color): Shape {
  const shape = Shape.capsule(0.1, 0.07);
  const parts = Array.from({ length: 12 }, (_, i) => {
    const rotation = new THREE.Quaternion().setFromAxisAngle({ x: 0, y: 0, z: 1 }, (i * Math.PI) / 6);
    return { shape, rotation, position: new THREE.Vector3(0.37, 0, 0).applyQuaternion(rotation), color };
  });
  return compound(parts);
}

export default {
  title: 'Compounds',
  group: 'Shapes',
  order: 4,
  about: 'Concave bodies, made of convex parts. The chain has no joints: contact alone holds its rings together.',
  view: { eye: [4, 6.5, 14.5], target: [0.7, 2.4, 0], aspect: 1.2 },
  world: { subSteps: 8 },
  build(demo) {
    demo.ground();
    const friction = 0.6;

    const table = compound([block([1.5, 0.06, 0.85], [0, 1.36, 0], COLORS.wood), ...legs(1.3, 0.65, 0.7, COLORS.iron)]);
    demo.add(table, { position: [-1.5, 0, 0], friction });
    const chair = compound([
      block([0.4, 0.05, 0.4], [0, 0.85, 0], COLORS.teal),
      block([0.4, 0.4, 0.04], [0, 1.3, -0.36], COLORS.teal),
      ...legs(0.33, 0.4, 0.33, COLORS.cream),
    ]);
    for (const x of [-2.15, -0.85]) {
      demo.add(chair, { position: [x, 0, -1.1], friction });
      demo.add(chair, { position: [x, 0, 1.3], rotation: [0, 1, 0, 0], friction });
    }

    // Each child has its own density, so a thrown hammer turns about its head.
    const hammer = compound([
      { shape: Shape.cylinder(0.55, 0.05), density: 700, color: COLORS.yellow },
      { ...block([0.26, 0.12, 0.12], [0, 0.6, 0], COLORS.iron), density: 7800 },
    ]);
    demo.add(hammer, { position: [-1.5, 2, 0], velocity: [0, 6, 0], angularVelocity: [0, 0, 9], friction });

    const spoke = Shape.capsule(0.3, 0.06);
    const jack = compound([
      { shape: spoke, color: COLORS.red },
      { shape: spoke, color: COLORS.orange, rotation: [1, 0, 0, 1] },
      { shape: spoke, color: COLORS.yellow, rotation: [0, 0, 1, 1] },
    ]);
    for (let i = 0; i < 24; i++) {
      const rotation = [0, 1, 2, 3].map(() => demo.random(-1, 1));
      demo.add(jack, { position: [demo.random(1, 1.6), 1 + 0.75 * i, demo.random(1.8, 2.4)], rotation, friction });
    }

    const post = [
      block([0.1, 2.7, 0.1], [1.6, 2.7, 0], COLORS.iron),
      block([0.95, 0.1, 0.1], [0.75, 5.5, 0], COLORS.iron),
    ];
    demo.add(compound(post), { motion: Motion.Static, position: [2.8, 0, -1] });
    for (let i = 0; i < 8; i++) {
      const link = { position: [2.8, 5.05 - 0.58 * i, -1], rotation: [0, i % 2, 0, 1], velocity: [-0.35 * i, 0, 0] };
      demo.add(ring(shade(i / 7)), { ...link, motion: i ? Motion.Dynamic : Motion.Static, finish: 'glossy' });
    }
  },
} satisfies Scene;
