import { exact, Motion, Shape } from 'cairn-physics';
import { COLORS, type Demo, shade } from '../../src/scene.ts';

const ROAD = { motion: Motion.Static, friction: 1 };

/** A wedge that rises toward +z, or toward -z if its length is negative. */
function wedge(half: number, height: number, length: number): Shape {
  return Shape.convexHull([-half, half].flatMap((x) => [x, 0, 0, x, 0, length, x, height, length]));
}

/** Things to drive over and into, ahead of the origin. */
export function addCourse(demo: Demo): void {
  demo.add(wedge(3, 1.6, 9), { ...ROAD, position: [0, 0, 34], color: COLORS.orange });
  demo.add(wedge(4, 1.2, -14), { ...ROAD, position: [0, 0, 66], color: COLORS.orange });
  const crate = Shape.box(0.5, 0.5, 0.5);
  for (let row = 0; row < 5; row++) {
    for (let i = row; i < 7; i++) {
      const x = 1.05 * (i - row / 2 - 3);
      demo.add(crate, { position: [x, 0.5 + row, 84], mass: 12, friction: 0.6, color: shade(0.55 + row / 10) });
    }
  }

  const cone = Shape.cone(0.35, 0.26, 0.04);
  for (let i = 0; i < 16; i++) {
    demo.add(cone, {
      position: [i % 2 ? 3 : -3, 0.35, 4 + 4 * (i >> 1)],
      mass: 3,
      friction: 0.8,
      color: COLORS.orange,
    });
  }

  // Logs under one side and then the other.
  const log = Shape.capsule(0.8, 0.2);
  const lying = exact.quatFromAxisAngle(0, 0, 1, Math.PI / 2);
  for (let i = 0; i < 10; i++) {
    demo.add(log, { ...ROAD, position: [i % 2 ? 8 : 10, -0.04, 12 + 1.9 * i], rotation: lying, color: COLORS.wood });
  }

  const pivot: [number, number, number] = [9, 0.85, 46];
  const rotation = exact.quatFromAxisAngle(1, 0, 0, -0.125);
  const weights = { mass: 400, centerOfMass: [0, 0, -0.6], friction: 1 };
  const seeSaw = demo.add(Shape.box(2, 0.06, 6.3), { ...weights, position: pivot, rotation, color: COLORS.teal });
  demo.add(Shape.box(1.8, 0.35, 0.15), { ...ROAD, position: [9, 0.35, 46], color: COLORS.iron });
  demo.world.hinge(seeSaw, null, pivot, [1, 0, 0]);

  demo.add(Shape.cylinder(0.02, 13), {
    ...ROAD,
    position: [-19, 0, 34],
    friction: 0.1,
    color: 0xcfe9f5,
    finish: 'glossy',
  });
  demo.label('Ice', [-19, 0.5, 34]);
}
