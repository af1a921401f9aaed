import { Motion, type Rope, Shape } from 'cairn-physics';
import { COLORS, type Demo } from '../../src/scene.ts';

/** How far each bank is from the middle, and how high. */
export const BANK = { edge: 3, top: 2.2 };

const PLANKS = 10;
const HALF_WIDTH = 0.65;
/** It gives a little under a crate, as hemp does. */
const HAWSER = { radius: 0.03, massPerLength: 1, stretchStiffness: 40_000 };
const HEMP = 0xd9bf8c;

/** Planks that are tied to two ropes, under two handrails. It gives the two that bear the planks. */
export function addBridge(demo: Demo): Rope[] {
  const { world } = demo;
  const post = Shape.cylinder(0.6, 0.07);
  function span(z: number, height: number, length: number, segments: number): Rope {
    const [x, y] = [BANK.edge + 0.05, BANK.top + height];
    const rope = world.rope({ from: [-x, y, z], to: [x, y, z], length, segments, ...HAWSER });
    rope.pin([0, segments]);
    demo.paint(rope.body, { color: HEMP });
    return rope;
  }
  const bearers = [-HALF_WIDTH, HALF_WIDTH].map((z) => {
    for (const side of [-1, 1]) {
      const position = [side * (BANK.edge + 0.1), BANK.top + 0.6, z];
      demo.add(post, { motion: Motion.Static, position, color: 0x7a5636 });
    }
    span(z, 1.1, 6.2, 16);
    return span(z, 0.08, 6.2, 2 * PLANKS + 1);
  });

  // Each plank hangs under one segment of each rope, and is tied to both of its ends.
  const points = bearers[0].readPositions<number[]>([]);
  const plank = Shape.box(0.24, 0.03, HALF_WIDTH + 0.12);
  for (let i = 1; i < 2 * PLANKS; i += 2) {
    const [x0, y0, , x1, y1] = points.slice(3 * i);
    const position = [(x0 + x1) / 2, (y0 + y1) / 2 - 0.06, 0];
    const rotation = [0, 0, y1 - y0, 2 * (x1 - x0)];
    const body = demo.add(plank, {
      position,
      rotation,
      mass: 8,
      friction: 0.8,
      color: i % 4 === 1 ? COLORS.wood : 0xb07f4c,
    });
    for (const rope of bearers) rope.attach([i, i + 1], body);
  }
  return bearers;
}
