import { type Body, Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Scene } from '../src/scene.ts';

const SPEED = 24;
const MUZZLE = new THREE.Vector3(0, 1.6, 7);
const MOST_BALLS = 12;

export default {
  title: 'Smashing a wall',
  group: 'Shapes',
  about:
    'Tap to throw a ball. The wall crumbles where it is hit, and what loses its footing falls. Glass and jars shatter.',
  view: { eye: [5, 3.6, 9.5], target: [0, 1.3, 0], aspect: 1.4 },
  check: { button: 'Throw' },
  build(demo) {
    const { world } = demo;
    const fixed = { motion: Motion.Static, friction: 0.7 };
    const glass = { color: COLORS.teal, finish: 'glass' } as const;
    demo.ground();

    const wall = demo.add(Shape.box(3, 1.5, 0.1), {
      ...fixed,
      position: [0, 1.5, 0],
      density: 1800,
      color: COLORS.red,
    });
    world.breakable(wall, { impulse: 300, pieces: 150, focus: 0, bonded: true });
    const pane = demo.add(Shape.box(0.8, 1, 0.01), { ...fixed, ...glass, position: [-2.2, 1, 2.5], density: 2500 });
    world.breakable(pane, { impulse: 20, pieces: 50, focus: 1 });
    const jar = Shape.cone(0.25, 0.12, 0.2);
    for (let i = 0; i < 3; i++) {
      const position = [2 * i - 2, 3.25, 0];
      const body = demo.add(jar, { position, mass: 6, friction: 0.7, tag: 1, color: COLORS.yellow });
      world.breakable(body, { impulse: 15, seed: i });
    }

    demo.afterStep(() => {
      for (const { body, pieces } of world.fractures) {
        for (const piece of pieces) {
          const tint = new THREE.Color(body.tag === 1 ? COLORS.yellow : COLORS.red);
          demo.paint(
            piece,
            body === pane ? glass : { color: tint.lerp(new THREE.Color(COLORS.cream), demo.random(0, 0.25)) },
          );
        }
      }
    });

    const ball = Shape.sphere(0.25);
    const thrown = demo.state({ balls: [] as Body[] });
    function throwBall({ origin, direction }: THREE.Ray) {
      const velocity = direction.clone().multiplyScalar(SPEED);
      const options = { position: origin, velocity, mass: 150, friction: 0.7, rollingResistance: 0.2 };
      thrown.balls = [...thrown.balls, demo.add(ball, { ...options, color: COLORS.iron, finish: 'glossy' })];
      if (thrown.balls.length > MOST_BALLS) thrown.balls.shift()?.destroy();
    }
    function throwAt(x: number, y: number) {
      throwBall(new THREE.Ray(MUZZLE, new THREE.Vector3(x, y, 0).sub(MUZZLE).normalize()));
    }

    // It is lifted by as much as it will fall on its way to the wall.
    demo.onTap(({ origin, direction }) => {
      const lift = (9.81 * origin.length()) / (2 * SPEED * SPEED);
      throwBall(new THREE.Ray(origin, direction.clone().setY(direction.y + lift)));
    });
    demo.button('Throw', () => throwAt(demo.random(-3, 3), demo.random(0.8, 3.2)), 'Space');
    demo.beforeStep(() => {
      if (world.tick === 20) throwAt(1, 2);
      if (world.tick === 70) throwAt(-3.2, 1.7);
    });
    demo.readout('Wall standing', () => {
      const share = wall.motion === Motion.Static ? wall.shape.volume() / 3.6 : 0;
      return `${Math.round(100 * share)}%`;
    });
  },
} satisfies Scene;
