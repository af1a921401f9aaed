import { densities, exact, Motion, materials, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Scene, shade } from '../src/scene.ts';

export default {
  title: 'Water and wind',
  group: 'Game parts',
  about: 'Each thing floats by the volume that it displaces. Push one under, stir the pool, or blow it all up.',
  view: { eye: [7, 9, 13], target: [0, 1.2, 0] },
  check: { button: 'Explode' },
  build(demo) {
    const { world } = demo;
    demo.ground();

    const [long, deep, wide] = [5, 1, 3.5];
    for (const side of [-1, 1]) {
      const wall = { motion: Motion.Static, finish: 'glass', color: 0xffffff } as const;
      demo.add(Shape.box(0.1, 1.2, wide), { ...wall, position: [side * (long + 0.1), 1.2, 0] });
      demo.add(Shape.box(long + 0.2, 1.2, 0.1), { ...wall, position: [0, 1.2, side * (wide + 0.1)] });
    }
    const pool = { position: [0, deep, 0], region: { halfExtents: [long, deep, wide] } };
    world.force({ type: 'water', ...pool, damping: 1 });
    const look = new THREE.MeshStandardMaterial({
      color: 0x2f9be0,
      transparent: true,
      opacity: 0.45,
      depthWrite: false,
    });
    const water = new THREE.Mesh(new THREE.BoxGeometry(2 * long - 0.02, 2 * deep - 0.02, 2 * wide - 0.02), look);
    demo.group.add(water.translateY(deep + 0.01));

    const things = [
      { shape: Shape.box(0.45, 0.45, 0.45), name: 'wood', color: shade(0.1) },
      { shape: Shape.capsule(0.7, 0.22), name: 'wood', color: shade(0.25) },
      { shape: Shape.cylinder(0.2, 0.5), name: 'cork', color: shade(0.45) },
      { shape: Shape.box(0.6, 0.3, 0.5, 0.1), name: 'ice', color: 0xe6f6ff },
      { shape: Shape.cone(0.45, 0.45), name: 'cork', color: shade(0.8) },
      { shape: Shape.sphere(0.3), name: 'steel', color: COLORS.iron },
    ] as const;
    for (let i = 0; i < 18; i++) {
      const { shape, name, color } = things[(i + Math.floor(i / 6)) % 6];
      const position = [1.6 * (i % 6) - 4, demo.random(2.8, 4.5), 2.2 * Math.floor(i / 6) - 2.2];
      const rotation = exact.quatFromAxisAngle(1, 0, 1, demo.random(0, 3));
      demo.add(shape, { ...materials[name], density: densities[name], position, rotation, color });
    }
    for (const x of [-3, 0, 3]) {
      demo.add(Shape.sphere(0.45), {
        density: 25,
        restitution: 0.5,
        position: [x, 6, 1],
        color: shade(0.62),
        finish: 'glossy',
      });
    }

    // Wind goes by silhouette, so it takes the beach balls and leaves the ice.
    const wind = world.force({ type: 'wind', velocity: [-12, 0, 0], enabled: false });
    const whirlpool = world.force({
      type: 'vortex',
      ...pool,
      region: { halfExtents: [long, 2, wide] },
      strength: 4,
      pull: 3,
      enabled: false,
    });
    const [blow, stir] = [demo.control('Wind', 'KeyW'), demo.control('Whirlpool', 'KeyS')];
    demo.beforeStep(() => {
      wind.setEnabled(blow.held);
      whirlpool.setEnabled(stir.held);
    });
    const explode = () =>
      world.explode({ position: [demo.random(-2, 2), 0.3, 0], radius: 5, impulse: 13, per: 'mass' });
    demo.button('Explode', explode, 'Space');
  },
} satisfies Scene;
