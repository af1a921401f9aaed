import { type Body, type Constraint, Motion, Motor, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Demo, type Scene } from '../src/scene.ts';

/** A wheel's radius for each of its teeth. */
const PITCH = 0.05;
const AXLE = [0, 0, 1];
const CRANK_TORQUE = 400;
const TOOTH = Shape.box(0.07, 0.055, 0.08);

const iron = () => new THREE.MeshLambertMaterial({ color: COLORS.iron });
const turnedBy = (angle: number) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];

function addAxle(demo: Demo, wheel: Body): void {
  const axle = new THREE.Mesh(
    new THREE.CylinderGeometry(0.1, 0.1, 0.7).rotateX(Math.PI / 2).translate(0, 0, -0.2),
    iron(),
  );
  demo.attach(wheel, axle);
}

/** The teeth are only for show: the gear that ties two wheels also keeps them from colliding. */
function addWheel(demo: Demo, teeth: number, x: number, y: number, phase: number, color: number): Constraint {
  const radius = PITCH * teeth;
  const shape = Shape.compound([
    { shape: Shape.cylinder(0.08, radius - 0.07), rotation: [1, 0, 0, 1] },
    ...Array.from({ length: teeth }, (_, i) => {
      const angle = (2 * Math.PI * (i + phase)) / teeth;
      const position = [(radius - 0.01) * Math.cos(angle), (radius - 0.01) * Math.sin(angle), 0];
      return { shape: TOOTH, position, rotation: turnedBy(angle) };
    }),
  ]);
  const wheel = demo.add(shape, { position: [x, y, 0], mass: teeth, color, finish: 'glossy' });
  addAxle(demo, wheel);
  return demo.world.hinge(wheel, null, [x, y, 0], AXLE, { friction: 0.5 });
}

/** A wagon that a motor drives round a figure of eight on the floor. */
function addRailway(demo: Demo, floor: Body): void {
  const points = Array.from({ length: 48 }, (_, i): [number, number, number] => {
    const angle = (2 * Math.PI * i) / 48;
    return [4.5 * Math.sin(angle), 0.9 + 0.5 * Math.cos(angle), 3 + Math.sin(2 * angle)];
  });
  const wagon = demo.add(Shape.box(0.3, 0.12, 0.18, 0.04), { position: [0, 1.4, 3], mass: 5, color: COLORS.red });
  wagon.setRotation(0, -0.21, 0, 1);
  demo.world.path(wagon, null, points.flat(), { closed: true, follow: true, motor: { speed: 2, maxForce: 30 } });
  const course = new THREE.CatmullRomCurve3(
    points.map((point) => new THREE.Vector3(...point)),
    true,
  );
  const rail = new THREE.Mesh(new THREE.TubeGeometry(course, 192, 0.035, 6, true), iron());
  demo.attach(floor, Object.assign(rail, { castShadow: true }));
}

function addCounterweights(demo: Demo): void {
  const overs: [number, number, number][] = [4, 5.2].map((x) => [x, 5.2, 0]);
  const sheave = Shape.compound([{ shape: Shape.cylinder(0.08, 0.6), rotation: [1, 0, 0, 1] }]);
  addAxle(demo, demo.add(sheave, { position: [4.6, 5.2, 0], motion: Motion.Static, color: COLORS.yellow }));
  const [a, b] = [0, 1].map((i) => {
    const position = [4 + 1.2 * i, 2 + i, 0];
    return demo.add(Shape.box(0.3, 0.3, 0.3, 0.04), { position, mass: 10, color: i ? COLORS.teal : COLORS.blue });
  });
  const [overA, overB] = overs;
  if (!a || !b || !overA || !overB) return;
  const rope = demo.world.pulley(a, b, [4, 2.3, 0], [5.2, 3.3, 0], overA, overB, { friction: 2 });
  demo.onFrame(() => {
    demo.line(rope.anchorA(), overA, COLORS.iron);
    demo.line(overB, rope.anchorB(), COLORS.iron);
  });
}

export default {
  title: 'Clockwork',
  group: 'Joints',
  about: 'Gears, a rack, a pulley and a path. Set the crank, or stop it and drag any part: the rest follows.',
  view: { eye: [1, 5, 14], target: [0, 2.6, 0], aspect: 1.5 },
  check: { button: 'Reverse' },
  build(demo) {
    const { world } = demo;
    const floor = demo.ground();
    demo.add(Shape.box(6, 3, 0.1), { motion: Motion.Static, position: [0, 3, -0.6], color: COLORS.cream });

    const crank = addWheel(demo, 12, -4.6, 3.2, 0, COLORS.red);
    const great = addWheel(demo, 36, -2.2, 3.2, 0.5, COLORS.yellow);
    const idler = addWheel(demo, 16, 0.4, 3.2, 0, COLORS.teal);
    const pinion = addWheel(demo, 10, 1.7, 3.2, 0.5, COLORS.blue);
    world.gear(great, crank, -12 / 36);
    world.gear(idler, great, -36 / 16);
    world.gear(pinion, idler, -16 / 10);

    const teeth = Array.from({ length: 9 }, (_, i) => ({
      shape: TOOTH,
      position: [-0.12, 2 * Math.PI * PITCH * (i - 4), 0],
    }));
    const toothed = Shape.compound([{ shape: Shape.box(0.07, 1.5, 0.08) }, ...teeth]);
    const bar = demo.add(toothed, { position: [2.34, 3.2, 0], mass: 10, color: COLORS.red, finish: 'glossy' });
    const rack = world.slider(bar, null, bar, [0, 1, 0], { min: -1.4, max: 1.4 });
    world.gear(rack, pinion, 10 * PITCH);
    addCounterweights(demo);
    addRailway(demo, floor);

    const state = demo.state({ way: 1 });
    const speed = demo.slider('Crank', { most: 4, step: 0.1, value: 1.2, unit: ' rad/s' });
    demo.button('Reverse', () => {
      state.way = -state.way;
    });
    demo.beforeStep(() => {
      if (Math.abs(rack.value()) > 1.3) state.way = Math.sign(rack.value());
      crank.motor(speed.value > 0 ? Motor.Velocity : Motor.Off, state.way * speed.value, CRANK_TORQUE);
    });
  },
} satisfies Scene;
