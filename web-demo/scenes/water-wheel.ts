import { type Body, Motion, Motor, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, clearGlass, compound, type Demo, type Part, type Scene, SLATE, toGeometry } from '../src/scene.ts';
import { addGear, addWaterWheel, PITCH, RADIUS, WIDE } from './water-wheel/wheels.ts';

const SPACING = 0.1;
const HUB = 2.1;
const FLUME = HUB + RADIUS + 0.14;
/** The pool under the wheel, which spills over a weir at its left end. */
const POOL = { from: -3, to: 0.6, wide: 0.7, bed: 0.1, depth: 0.3 };
/** The plane of the gears. */
const GEARS = 0.62;
/** In N m for each rad/s of the last gear, as a millstone would take. */
const LOAD = 450;
/** In N m. */
const BRAKE = 10_000;
const MOST_BALLS = 6;

type Span = [from: number, to: number];

function block([x0, x1]: Span, [y0, y1]: Span, [z0, z1]: Span, color: number): Part {
  const shape = Shape.box((x1 - x0) / 2, (y1 - y0) / 2, (z1 - z0) / 2);
  return { shape, position: [(x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2], color };
}

function addMill(demo: Demo): void {
  const { from, to, wide, bed, depth } = POOL;
  const { stone, cream, iron } = COLORS;
  const rim: Span = [0, bed + depth + 0.22];
  const parts = [
    block([from - 0.8, to], [0, bed], [-wide, wide], 0xd9d4c8),
    block([from - 0.8, to + 0.15], rim, [-wide - 0.15, -wide], stone),
    block([to, to + 0.15], rim, [-wide, wide + 0.08], stone),
    block([from - 0.12, from], [0, bed + depth], [-wide, wide], stone),
    block([from - 0.95, from - 0.8], rim, [-wide - 0.15, wide + 0.08], stone),
    block([from - 0.8, from - 0.12], [bed, bed + 0.02], [-wide, wide], iron),
    block([-0.15, 0.15], [0, HUB + 0.2], [-wide - 0.2, -wide + 0.05], stone),
    block([0.4, 2.2], [FLUME - 0.08, FLUME], [-WIDE, WIDE], cream),
    block([0.4, 2.2], [FLUME, FLUME + 0.4], [-WIDE, -WIDE + 0.06], cream),
    block([1.7, 3.2], [0, FLUME - 0.08], [-0.6, GEARS - 0.12], cream),
    block([2.2, 3.2], [FLUME - 0.08, FLUME + 0.6], [-0.6, GEARS - 0.12], cream),
    block([2.1, 3.3], [FLUME + 0.6, FLUME + 0.72], [-0.7, GEARS], COLORS.red),
  ];
  demo.add(compound(parts), { motion: Motion.Static });
  const panes = compound([
    block([from - 0.8, to], rim, [wide, wide + 0.08], 0),
    block([0.4, 2.2], [FLUME, FLUME + 0.4], [WIDE - 0.06, WIDE], 0),
  ]);
  demo.add(panes, { motion: Motion.Static, hidden: true });
  demo.group.add(new THREE.Mesh(toGeometry(panes), clearGlass()));
}

export default {
  title: 'Water wheel',
  group: 'Liquids and grains',
  order: 2,
  about:
    'The weight of the water in its buckets turns the wheel, and three gears. Set the flow, or brake and watch them fill.',
  view: { eye: [-3.8, 5, 8.2], target: [-0.5, 1.9, 0], aspect: 1.4, reflections: true },
  check: { button: 'Ball' },
  build(demo) {
    const { world } = demo;
    demo.ground();
    demo.tint(SLATE);
    addMill(demo);
    const wheel = addWaterWheel(demo, [0, HUB, 0]);
    const first = addGear(demo, 28, [40 * PITCH + 0.2, HUB, GEARS], 0, COLORS.yellow);
    const pinion = addGear(demo, 17, [0, HUB, GEARS], 0.5, COLORS.red);
    const last = addGear(demo, 10, [40 * PITCH + 0.2, HUB - 38 * PITCH, GEARS], 0, COLORS.teal);
    world.gear(pinion, wheel, 1);
    world.gear(first, pinion, -17 / 28);
    world.gear(last, first, -28 / 10);

    const water = world.liquid({ spacing: SPACING, maxCount: 4000 });
    demo.group.add(Object.assign(demo.physics.draw(water), { receiveShadow: true }));
    const { from, to, wide, bed, depth } = POOL;
    water.fill(Shape.box((to - from) / 2, depth / 2, wide), [(from + to) / 2, bed + depth / 2, 0]);
    water.fill(Shape.box(0.75, 0.1, WIDE - 0.06), [1.15, FLUME + 0.1, 0], undefined, { velocity: [-1.6, 0, 0] });
    const spout = water.emitter({ position: [2.1, FLUME + 0.26, 0], radius: 0.25 });
    water.drain({ position: [from - 0.46, bed, 0], halfExtents: [0.34, 0.1, wide] });
    // This one takes what is spilt on the floor.
    water.drain({ halfExtents: [50, 0.08, 50] });

    const flow = demo.slider('Flow', { most: 3, step: 0.1, value: 1.5, unit: ' m/s' });
    const brake = demo.control('Brake', 'KeyB');
    demo.beforeStep(() => {
      spout.set({ velocity: [-flow.value, 0, 0] });
      last.motor(Motor.Velocity, 0, brake.held ? BRAKE : LOAD * Math.max(Math.abs(last.speed()), 0.1));
    });

    const state = demo.state({ balls: [] as Body[] });
    const sphere = Shape.sphere(0.14);
    function drop(): void {
      const ball = demo.add(sphere, {
        position: [1.6, FLUME + 1, 0],
        density: 400,
        color: COLORS.red,
        finish: 'glossy',
      });
      state.balls.at(-MOST_BALLS)?.destroy();
      state.balls = [...state.balls, ball].slice(-MOST_BALLS);
    }
    demo.button('Ball', drop, 'KeyC');
    demo.readout('Wheel', () => `${((30 / Math.PI) * Math.abs(wheel.speed())).toFixed(1)} rpm`);
    demo.readout('Particles', () => water.count);
  },
} satisfies Scene;
