import { exact, Motion, Shape } from 'cairn-physics';
import { COLORS, type Demo, shade } from '../../src/scene.ts';

const FIXED = { motion: Motion.Static, color: COLORS.stone };
const MOVING = { motion: Motion.Kinematic, color: COLORS.yellow };

/** Stairs, a gentle ramp and a lift all lead to it. The fourth way is too steep. */
function addTerrace(demo: Demo): void {
  demo.add(Shape.box(5, 1, 1.5), { ...FIXED, position: [0, 1, -7.5] });
  for (let i = 1; i < 10; i++) {
    const position = [0, 0.1 * i, -2.625 - 0.35 * i - 0.05];
    demo.add(Shape.box(1.3, 0.1 * i, 0.175), { ...FIXED, position, color: shade(0.3 + 0.03 * i) });
  }
  for (const [x, run, color, text] of [
    [-3.4, 4, COLORS.mint, '27°'],
    [3.4, 1.2, COLORS.orange, '59°'],
  ] as const) {
    const points = [-1.3, 1.3].flatMap((side) => [side, 0, 0, side, 2, 0, side, 0, run]);
    demo.add(Shape.convexHull(points), { ...FIXED, position: [x, 0, -6], color });
    demo.label(text, [x, 1, -6 + run / 2]);
  }

  // The lift is a column that sinks into the ground.
  const lift = demo.add(Shape.box(1.2, 1.1, 1.2), { ...MOVING, position: [6.3, -0.9, -7.5] });
  demo.beforeStep((dt) => {
    const y = -1.3 * exact.cos(demo.world.tick * dt);
    lift.moveTo(6.3, Math.min(Math.max(y, -0.9), 0.9), -7.5, 0, 0, 0, 1, dt);
  });
}

function addMachines(demo: Demo): void {
  demo.add(Shape.cylinder(0.1, 2), { ...MOVING, position: [-8, 0.1, -3], angularVelocity: [0, 0.8, 0] });
  demo.add(Shape.box(0.25, 0.25, 0.25), { position: [-6.7, 0.45, -3], mass: 8, friction: 0.7, color: COLORS.blue });
  demo.add(Shape.box(1.8, 0.6, 0.1), { ...MOVING, position: [8, 0.6, -2], angularVelocity: [0, -1, 0] });

  const plank = demo.add(Shape.box(2.5, 0.06, 0.7), { position: [-6.5, 0.5, 4.5], mass: 40, color: COLORS.wood });
  demo.add(Shape.box(0.1, 0.18, 0.6), { ...FIXED, position: [-6.5, 0.18, 4.5] });
  demo.world.hinge(plank, null, [-6.5, 0.5, 4.5], [0, 0, 1]);
  plank.setAngularVelocity(0, 0, -0.5);
}

function addTunnel(demo: Demo): void {
  demo.add(Shape.box(1.2, 0.1, 1), { ...FIXED, position: [3.2, 1.3, 0], color: COLORS.blue });
  for (const x of [2.1, 4.3]) demo.add(Shape.box(0.1, 0.6, 1), { ...FIXED, position: [x, 0.6, 0] });
  demo.label('Crouch', [3.2, 1.8, 0]);
}

function addCrates(demo: Demo): void {
  const crate = Shape.box(0.35, 0.35, 0.35, 0.02);
  for (const [x, y] of [
    [-2.8, 0.35],
    [-2, 0.35],
    [-2.4, 1.05],
  ] as const) {
    demo.add(crate, { position: [x, y, 0.5], mass: 15, friction: 0.4, color: COLORS.wood });
  }
  demo.add(Shape.box(0.55, 0.55, 0.55, 0.02), { position: [-4.5, 0.55, 0.5], mass: 400, color: COLORS.iron });
  demo.add(Shape.sphere(0.45), { position: [1.5, 0.45, 4], mass: 2, rollingResistance: 0.03, color: COLORS.cream });
}

export function addCourse(demo: Demo): void {
  for (const add of [addTerrace, addMachines, addTunnel, addCrates]) add(demo);
}
