import { type Body, Motion, Shape } from 'cairn-physics';
import { COLORS, drawRopes, type Scene } from '../src/scene.ts';

const TOP = 4.4;

export default {
  title: 'Every joint',
  group: 'Joints',
  order: 1,
  about: 'Limits, springs and motors on each kind. Drag them about, and pull hard on the red block to break its weld.',
  view: { eye: [3, 6, 18], target: [0, 2.6, 0], aspect: 1.5 },
  build(demo) {
    const { world } = demo;
    const frame = { motion: Motion.Static, color: COLORS.iron };
    demo.ground();
    const beam = demo.add(Shape.box(7.6, 0.1, 0.15), { ...frame, position: [0, TOP + 0.1, 0] });
    for (const x of [-7.5, 7.5]) demo.add(Shape.box(0.1, TOP / 2, 0.15), { ...frame, position: [x, TOP / 2, 0] });

    const add = (shape: Shape, x: number, y: number, color: number, velocity = [0, 0, 0]) =>
      demo.add(shape, { position: [x, y, 0], mass: 10, velocity, color, finish: 'glossy' });
    const cube = Shape.box(0.4, 0.4, 0.4, 0.06);
    const stations: Record<string, (x: number) => void> = {
      hinge(x) {
        const sign = add(Shape.box(0.6, 0.9, 0.06), x, TOP - 0.95, COLORS.blue, [0, 0, 3]);
        world.hinge(sign, beam, [x, TOP, 0], [1, 0, 0], { min: -1.2, max: 1.2 });
      },
      slider(x) {
        const rail = demo.add(Shape.cylinder(TOP / 2, 0.05), { ...frame, position: [x, TOP / 2, 0] });
        const spring = { frequency: 0.6, damping: 0.02 };
        world.slider(add(cube, x, 3.2, COLORS.teal), rail, [x, 3.2, 0], [0, 1, 0], { min: -2.6, max: 0.7, spring });
      },
      ball(x) {
        let above: Body = beam;
        for (let i = 0; i < 5; i++) {
          const link = add(Shape.capsule(0.17, 0.15), x, TOP - 0.3 - 0.6 * i, COLORS.mint, [0, 0, 0.9 * i]);
          world.ball(link, above, [x, TOP - 0.6 * i, 0], { axis: [0, 1, 0], swing: 0.9, friction: 0.3 });
          above = link;
        }
      },
      distance(x) {
        const weight = add(Shape.sphere(0.45), x, 2, COLORS.cream, [0, 4, 2]);
        world.distance(weight, beam, [x, 2.45, 0], [x, TOP, 0], { max: 2.4 });
      },
      wheel(x) {
        const tyre = add(Shape.cylinder(0.15, 0.6, 0.1), x, 2.8, COLORS.iron, [0, -3, 0]);
        tyre.setRotation(1, 0, 0, 1);
        demo.onFrame(() => demo.line(tyre, [x, TOP, 0], COLORS.iron));
        const suspension = { spring: { frequency: 1, damping: 0.05 } };
        world.wheel(tyre, beam, tyre, [0, 1, 0], [0, 0, 1], {
          suspension,
          steering: { motor: { speed: 1, maxForce: 20 } },
        });
      },
      sixDof(x) {
        // Like a drill: it spins, travels on a spring, and tilts a little.
        const bit = add(Shape.cone(0.7, 0.05, 0.45), x, 2.6, COLORS.yellow);
        world.sixDof(
          bit,
          null,
          {},
          { position: [x, 2.6, 0] },
          {
            x: 'locked',
            z: 'locked',
            y: { spring: { frequency: 0.8, damping: 0.02 } },
            coneY: { max: 0.4 },
            angleY: { motor: { speed: 8, maxForce: 5 } },
          },
        );
      },
      drive(x) {
        const drive = world.drive(add(cube, x, 2.4, COLORS.orange), null, { maxForce: 400, maxTorque: 60 });
        demo.beforeStep(() =>
          drive.setTargetPosition(x, 2.4 + Math.sin(world.tick / 30), Math.cos(world.tick / 30) - 1),
        );
      },
      fixed(x) {
        world.fixed(add(cube, x, TOP - 0.4, COLORS.red), beam, { breakForce: 800 });
      },
    };
    for (const [i, [name, build]] of Object.entries(stations).entries()) {
      const x = 1.8 * (i - 3.5);
      build(x);
      demo.label(name, [x, TOP + 0.6 + 0.75 * (i % 2), 0]);
    }
    drawRopes(demo);
  },
} satisfies Scene;
