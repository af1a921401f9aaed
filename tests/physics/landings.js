// Things that fall, and things that they land on. Each has light parts, with a far greater mass behind them.
import { Motion, Shape } from 'cairn-physics';
import { addGround } from '../api/fixture.js';
import { X, Y, Z } from './joints.js';

const CORNERS = [
  [-1, -1],
  [-1, 1],
  [1, -1],
  [1, 1],
];

const box = (world, half, position, mass) => world.body(Shape.box(...half), { position, mass });

/** Each makes a thing of about `mass` whose underside is at `y`, and returns its heaviest body. */
export const STRIKERS = {
  'a box': (world, y, mass) => box(world, [0.25, 0.1, 0.25], [0, y + 0.1, 0], mass),
  'two welded boxes': (world, y, mass) => {
    const [lower, upper] = [0.1, 0.3].map((rise) => box(world, [0.25, 0.1, 0.25], [0, y + rise, 0], mass / 2));
    world.fixed(lower, upper);
    return upper;
  },
  'two hinged boxes': (world, y, mass) => {
    const [left, right] = [-0.13, 0.13].map((x) => box(world, [0.12, 0.1, 0.25], [x, y + 0.1, 0], mass / 2));
    world.hinge(left, right, [0, y + 0.1, 0], Z);
    return left;
  },
  'a box on light feet': (world, y, mass) => {
    const top = box(world, [0.25, 0.1, 0.25], [0, y + 0.2, 0], mass);
    for (const [x, z] of CORNERS) world.fixed(box(world, [0.05, 0.05, 0.05], [0.2 * x, y + 0.05, 0.2 * z], 1), top);
    return top;
  },
  'a cart': (world, y, mass) => {
    const top = box(world, [0.25, 0.1, 0.25], [0, y + 0.25, 0], mass);
    for (const [x, z] of CORNERS) {
      const position = [0.2 * x, y + 0.07, 0.2 * z];
      world.hinge(world.body(Shape.sphere(0.07), { position, mass: 1 }), top, position, X, { friction: 0.02 * mass });
    }
    return top;
  },
  'a box on legs at their stops': (world, y, mass) => {
    const top = box(world, [0.1, 0.1, 0.25], [0, y + 0.2, 0], mass);
    for (const side of [-1, 1]) {
      const leg = box(world, [0.08, 0.05, 0.25], [0.18 * side, y + 0.05, 0], 1);
      world.hinge(leg, top, [0.1 * side, y + 0.1, 0], [0, 0, side], { min: -1, max: 0 });
    }
    return top;
  },
  'a piston at its stop': (world, y, mass) => {
    const foot = box(world, [0.25, 0.05, 0.25], [0, y + 0.05, 0], 1);
    const top = box(world, [0.2, 0.1, 0.2], [0, y + 0.25, 0], mass);
    world.slider(top, foot, [0, y + 0.1, 0], Y, { min: 0, max: 0.2 });
    return top;
  },
};

function addPlank(world) {
  return box(world, [0.5, 0.05, 0.5], [0, 0.95, 0], 1);
}

/** Each makes something to land on, and returns the height of its top. */
export const BEDS = {
  'the ground': (world) => {
    addGround(world);
    return 0;
  },
  'a light slab': (world) => {
    addGround(world);
    box(world, [0.4, 0.1, 0.4], [0, 0.1, 0], 1);
    return 0.2;
  },
  'two light crates': (world) => {
    addGround(world);
    for (const y of [0.15, 0.45]) box(world, [0.35, 0.15, 0.35], [0, y, 0], 1);
    return 0.6;
  },
  'a light table': (world) => {
    addGround(world);
    const top = addPlank(world);
    for (const [x, z] of CORNERS) world.fixed(box(world, [0.05, 0.45, 0.05], [0.4 * x, 0.45, 0.4 * z], 1), top);
    return 1;
  },
  'a welded shelf': (world) => {
    world.fixed(addPlank(world), world.body(Shape.box(0.1, 1, 1), { motion: Motion.Static, position: [0.6, 1, 0] }));
    return 1;
  },
  'a flap at its stop': (world) => {
    world.hinge(addPlank(world), null, [-0.5, 0.95, 0], Z, { min: 0, max: 1 });
    return 1;
  },
};

/** Drops a striker on a bed. Returns how far it sinks below its place of rest, and how far it then hops above it. */
export function land(world, bed, striker, { mass, drop, dt }) {
  const body = striker(world, bed(world) + drop, mass);
  const rest = body.y - drop;
  let [landed, sink, hop] = [false, 0, 0];
  for (let time = 0; time < 1.5; time += dt) {
    const before = body.y;
    world.step(dt);
    landed ||= body.y > before + 1e-6 || body.y < rest;
    sink = Math.max(sink, rest - body.y);
    if (landed) hop = Math.max(hop, body.y - rest);
  }
  return { sink, hop };
}
