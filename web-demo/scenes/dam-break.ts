import { type Body, Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import {
  bar,
  COLORS,
  clearGlass,
  compound,
  type Demo,
  type Part,
  pattern,
  type Scene,
  SLATE,
  toGeometry,
} from '../src/scene.ts';

const SPACING = 0.125;
/** Half the inside of the tank, and the height of its floor. */
const [LONG, HIGH, WIDE, BED] = [3, 1.1, 0.875, 0.16];
const GLASS = 0.04;
const TILE = 0.25;
const GATE = { x: -1.44, shut: BED + 0.9, open: BED + 2.7 };
const RESERVOIR = 1.5;
const SHALLOWS = 0.25;
const MOST_CRATES = 8;
const MOORINGS = [
  { x: -2.25, y: RESERVOIR, z: 0, color: COLORS.red },
  { x: 0, y: SHALLOWS, z: 0.35, color: COLORS.yellow },
  { x: 1.3, y: SHALLOWS, z: -0.35, color: COLORS.teal },
];

/** Tiles, whose lines show how the water bends light. */
function tiles(width: number, height: number): THREE.BufferGeometry {
  const [columns, rows] = [Math.round(width / TILE), Math.round(height / TILE)];
  return pattern(new THREE.PlaneGeometry(width, height, columns, rows), ({ x, y }) =>
    (Math.floor(columns * (x / width + 0.5)) + Math.floor(rows * (y / height + 0.5))) % 2 ? 0xe6e6e0 : 0xb4c0c6,
  );
}

function addTank(demo: Demo): void {
  const motion = Motion.Static;
  demo.add(Shape.box(LONG + 0.2, BED / 2, WIDE + 0.2), { motion, position: [0, BED / 2, 0], color: COLORS.iron });
  demo.mesh(tiles(2 * LONG, 2 * WIDE).rotateX(-Math.PI / 2), [0, BED + 0.005, 0]);
  demo.mesh(tiles(2 * LONG, 2 * HIGH), [0, BED + HIGH, 0.005 - WIDE]);
  const glass = clearGlass();
  const frame: Part[] = [];
  function addPane(shape: Shape, x: number, z: number): void {
    const pane = demo.add(shape, { motion, position: [x, BED + HIGH, z], hidden: true });
    demo.attach(pane, new THREE.Mesh(toGeometry(shape), glass)).castShadow = false;
  }
  function addBar(from: number[], to: number[]): void {
    frame.push(bar(new THREE.Vector3(...from), new THREE.Vector3(...to), GLASS, COLORS.iron));
  }
  const [x, y, z] = [LONG + GLASS, BED + 2 * HIGH, WIDE + GLASS];
  for (const sign of [-1, 1]) {
    addPane(Shape.box(x, HIGH, GLASS), 0, sign * z);
    addPane(Shape.box(GLASS, HIGH, z), sign * x, 0);
    for (const end of [-x, x]) addBar([end, BED, sign * z], [end, y + GLASS, sign * z]);
    for (const level of [BED, y]) {
      addBar([-x, level, sign * z], [x, level, sign * z]);
      addBar([sign * x, level, -z], [sign * x, level, z]);
    }
    addBar([GATE.x, y, sign * z], [GATE.x, GATE.open + 0.9, sign * z]);
  }
  addBar([GATE.x, GATE.open + 0.94, -z - GLASS], [GATE.x, GATE.open + 0.94, z + GLASS]);
  demo.mesh(toGeometry(compound(frame)), [0, 0, 0], 'glossy');
  demo.add(Shape.cylinder(0.45, 0.2), { motion, position: [2.1, BED + 0.45, 0.25], color: COLORS.stone });
}

/** Nearly all of its weight is in the hull and the keel, so it rights itself. */
function boat(color: number): Shape {
  const deck = [0.48, 0.1, 0, 0.15, 0.08, 0.24, 0.15, 0.08, -0.24, -0.38, 0.08, 0.2, -0.38, 0.08, -0.2];
  const bottom = [0.3, -0.1, 0, 0.1, -0.1, 0.17, 0.1, -0.1, -0.17, -0.34, -0.1, 0.14, -0.34, -0.1, -0.14];
  const sail = [-0.012, 0.012].flatMap((z) => [0.06, 0.18, z, -0.34, 0.18, z, 0.06, 0.76, z]);
  return compound([
    { shape: Shape.convexHull([...deck, ...bottom]), density: 180, color },
    { shape: Shape.box(0.2, 0.02, 0.06), position: [-0.05, -0.1, 0], density: 5000, color: COLORS.iron },
    { shape: Shape.cylinder(0.36, 0.018), position: [0.08, 0.44, 0], density: 50, color: COLORS.wood },
    { shape: Shape.convexHull(sail), density: 50, color: 0xffffff },
  ]);
}

export default {
  title: 'Dam break',
  group: 'Liquids and grains',
  order: 1,
  about: 'The gate lifts, and the flood carries the boats off. Drag them through the water, drop crates in, or refill.',
  view: { eye: [2.2, 3.6, 8], target: [0, 1.3, 0], aspect: 1.5, reflections: true },
  check: { button: 'Crate' },
  build(demo) {
    demo.ground();
    demo.tint(SLATE);
    addTank(demo);
    const gate = demo.add(Shape.box(0.06, 0.9, WIDE), { motion: Motion.Kinematic, color: COLORS.wood });
    const boats = MOORINGS.map((mooring) => ({
      ...mooring,
      body: demo.add(boat(mooring.color), { finish: 'glossy' }),
    }));
    const water = demo.world.liquid({ spacing: SPACING });
    demo.group.add(Object.assign(demo.physics.draw(water), { receiveShadow: true }));

    const state = demo.state({ wait: 0, crates: [] as Body[] });
    function pour(from: number, to: number, depth: number): void {
      water.fill(Shape.box((to - from) / 2, depth / 2, WIDE), [(from + to) / 2, BED + depth / 2, 0]);
    }
    function refill(): void {
      water.remove();
      for (const crate of state.crates) crate.destroy();
      Object.assign(state, { wait: 1, crates: [] });
      gate.setPosition(GATE.x, GATE.shut, 0);
      for (const { body, x, y, z } of boats) {
        const still = { velocity: [0, 0, 0], angularVelocity: [0, 0, 0] };
        body.set({ position: [x, BED + y + 0.12, z], rotation: [0, 0, 0, 1], ...still });
      }
      pour(-LONG, -1.5, RESERVOIR);
      pour(-1.375, LONG, SHALLOWS);
    }
    refill();

    const box = Shape.box(0.2, 0.2, 0.2);
    function drop(): void {
      const position = [demo.random(-0.5, 1.5), 2.6, demo.random(-0.4, 0.4)];
      const crate = demo.add(box, { position, angularVelocity: [1, 0, 2], density: 450, color: COLORS.orange });
      state.crates.at(-MOST_CRATES)?.destroy();
      state.crates = [...state.crates, crate].slice(-MOST_CRATES);
    }
    demo.button('Refill', refill, 'KeyF');
    demo.button('Crate', drop, 'KeyC');
    demo.beforeStep((dt) => {
      state.wait -= dt;
      const way = state.wait > 0 ? 0 : GATE.open - gate.y;
      gate.setVelocity(0, way < 0.01 ? 0 : THREE.MathUtils.clamp(8 * way, 0, 6), 0);
    });
    demo.readout('Particles', () => water.count);
  },
} satisfies Scene;
