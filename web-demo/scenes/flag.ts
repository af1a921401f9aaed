import { exact, Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, compound, type Demo, pattern, type Scene } from '../src/scene.ts';
import { addHero } from './flag/hero.ts';

function addFlag(demo: Demo, x: number, z: number): void {
  const pole = compound([
    { shape: Shape.cylinder(0.08, 0.35), position: [0, 0.08, 0], color: COLORS.stone },
    { shape: Shape.cylinder(2.2, 0.04), position: [0, 2.2, 0], color: COLORS.iron },
    { shape: Shape.sphere(0.09), position: [0, 4.45, 0], color: COLORS.yellow },
  ]);
  demo.add(pole, { motion: Motion.Static, position: [x, 0, z], finish: 'glossy' });

  const colours = pattern(new THREE.PlaneGeometry(2.4, 1.5, 16, 10).translate(1.2, 0, 0), ({ x, y }) => {
    if (x > 0.9) return Math.floor((y + 0.75) / 0.3) % 2 === 0 ? COLORS.blue : COLORS.mint;
    return y > 0 === x > 0.45 ? COLORS.yellow : COLORS.red;
  });
  demo.physics.cloth(demo.mesh(colours, [x + 0.06, 3.55, z]), {
    massPerArea: 0.15,
    bendStiffness: 0.001,
    pin: (vertex) => vertex.x < 0.01,
  });
}

/** Two banners in a gateway, to walk through. */
function addGate(demo: Demo, x: number, z: number): void {
  const post = Shape.box(0.08, 1.35, 0.08);
  const gate = compound([
    { shape: post, position: [-1.1, 1.35, 0], color: COLORS.wood },
    { shape: post, position: [1.1, 1.35, 0], color: COLORS.wood },
    { shape: Shape.box(1.4, 0.08, 0.1), position: [0, 2.72, 0], color: COLORS.wood },
  ]);
  demo.add(gate, { motion: Motion.Static, position: [x, 0, z] });
  for (const side of [-1, 1]) {
    const banner = pattern(new THREE.PlaneGeometry(0.8, 1.8, 4, 9), ({ y }) =>
      y < -0.5 && y > -0.7 ? COLORS.cream : COLORS.teal,
    );
    const mesh = demo.mesh(banner, [x + 0.46 * side, 1.72, z]);
    demo.physics.cloth(mesh, { massPerArea: 2.5, friction: 0.1, pin: (vertex) => vertex.y > 0.89 });
  }
}

export default {
  title: 'Flag and cape',
  group: 'Deformables',
  order: 1,
  about: 'Run with the arrow keys, WASD or the stick, and the cape follows. Set the wind, or pull at any cloth.',
  view: { eye: [1.5, 4.2, 11], target: [0.3, 2, 0], aspect: 1.3 },
  check: { key: 'KeyW' },
  build(demo) {
    const { world } = demo;
    demo.ground();
    addFlag(demo, -3.2, -1.5);
    addGate(demo, 2.2, 0);
    addHero(demo);

    const wind = world.force({ type: 'wind', velocity: [0, 0, 0] });
    const speed = demo.slider('Wind', { most: 15, step: 0.5, value: 6, unit: ' m/s' });
    demo.beforeStep((dt) => {
      const time = world.tick * dt;
      const gust = speed.value * (1 + 0.2 * exact.sin(1.3 * time));
      wind.set({ velocity: [gust, 0, gust * (0.15 * exact.sin(2.9 * time) + 0.1 * exact.sin(7 * time))] });
    });
  },
} satisfies Scene;
