import { type Body, exact, Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { bar, COLORS, compound, type Demo, pattern, type Scene, shade } from '../src/scene.ts';

const HALF = 2;
const HEIGHT = 1.2;
const MOST_THINGS = 8;

function addFrame(demo: Demo): void {
  const reach = HALF + 0.14;
  const corners = [-1, 1, 1, -1].map((x, i) => new THREE.Vector3(reach * x, HEIGHT, i < 2 ? -reach : reach));
  const parts = corners.flatMap((corner, i) => [
    bar(corner, corners[(i + 1) % 4], 0.13, COLORS.teal),
    { shape: Shape.box(0.17, 0.15, 0.17), position: corner, color: COLORS.yellow },
    bar(corner, corner.clone().multiplyScalar(1.06).setY(0), 0.05, COLORS.iron),
  ]);
  demo.add(compound(parts), { motion: Motion.Static });
}

export default {
  title: 'Trampoline',
  group: 'Deformables',
  order: 3,
  about: 'A sheet that stretches, pinned at its rim. Drop more on it, pull it down and let go, or try the iron ball.',
  view: { eye: [5.5, 5.6, 9.5], target: [0, 1.9, 0], aspect: 1.1 },
  check: { button: 'Drop' },
  build(demo) {
    demo.ground();
    addFrame(demo);

    const mat = pattern(new THREE.PlaneGeometry(2 * HALF, 2 * HALF, 12, 12).rotateX(-Math.PI / 2), ({ x, z }) => {
      const ring = Math.floor((6 / HALF) * Math.max(Math.abs(x), Math.abs(z)));
      return ring === 0 ? COLORS.red : ring === 3 ? COLORS.cream : COLORS.blue;
    });
    const sheet = demo.physics.cloth(demo.mesh(mat, [0, HEIGHT, 0]), {
      massPerArea: 0.5,
      stretchStiffness: 12_000,
      tearTension: 4000,
      damping: 0,
      pin: ({ x, z }) => Math.max(Math.abs(x), Math.abs(z)) > HALF - 0.01,
    });

    const state = demo.state({ things: [] as Body[] });
    const shapes = [Shape.sphere(0.35), Shape.box(0.28, 0.28, 0.28, 0.06), Shape.capsule(0.25, 0.22)];
    function drop(shape: Shape, mass: number, color: THREE.ColorRepresentation, spread: number): void {
      const position = [demo.random(-spread, spread), 4.3, demo.random(-spread, spread)];
      const rotation = exact.quatFromAxisAngle(1, 0, 1, demo.random(0, 3));
      const options = { position, rotation, mass, color, rollingResistance: 0.05, finish: 'glossy' } as const;
      state.things = [...state.things, demo.add(shape, options)];
      if (state.things.length > MOST_THINGS) state.things.shift()?.destroy();
    }
    const dropAny = () => drop(shapes[Math.floor(demo.random(0, 3))], 25, shade(demo.random(0.3, 1)), 0.7);
    drop(shapes[0], 25, COLORS.red, 0);
    demo.beforeStep(() => {
      if (demo.world.tick === 300) drop(shapes[1], 25, COLORS.orange, 0.5);
    });

    demo.button('Drop', dropAny, 'Space');
    demo.button('Iron ball', () => drop(shapes[0], 1400, COLORS.iron, 0.5), 'KeyI');
    demo.readout('Torn', () => `${sheet.tears} triangles`);
  },
} satisfies Scene;
