// The car's way, along x: a ramp, a rope bridge, a ramp and a pair of swing doors.
import { type Body, Shape } from 'cairn-physics';
import type * as THREE from 'three';
import { bar, COLORS } from '../../src/scene.ts';
import { FIXED, type Kit, turn, vector, Y, Z } from './kit.ts';

const HALF_WIDTH = 1.3;
const HALF_SPAN = 3.6;
const DECK = 1.4;
const SAG = 0.3;
const PLANKS = 16;
const POST = 0.9;

function addRamp(kit: Kit, side: number): void {
  const profile = [
    [0, 0],
    [0, DECK + 0.05],
    [1, DECK + 0.05],
    [5, 0],
  ];
  const edges = [-HALF_WIDTH - 0.2, HALF_WIDTH + 0.2];
  const points = profile.flatMap(([x, y]) => edges.flatMap((z) => [side * (HALF_SPAN + x), y, z]));
  kit.add({ shape: Shape.convexHull(points), color: COLORS.stone }, FIXED);
  for (const z of [-HALF_WIDTH, HALF_WIDTH]) {
    const x = side * (HALF_SPAN + 0.1);
    kit.add(bar(vector(x, DECK, z), vector(x, DECK + POST + 0.1, z), 0.09, COLORS.red), FIXED);
  }
}

/** Where plank `i` begins. */
function seam(i: number, z: number, lift = 0): THREE.Vector3 {
  const t = (2 * i) / PLANKS - 1;
  return vector(HALF_SPAN * t, DECK + lift - SAG * (1 - t * t), z);
}

function addBridge(kit: Kit): void {
  const shape = Shape.box(HALF_SPAN / PLANKS - 0.02, 0.05, HALF_WIDTH + 0.05);
  const planks = Array.from({ length: PLANKS }, (_, i) => {
    const span = seam(i + 1, 0).sub(seam(i, 0));
    const pose = { position: seam(i + 0.5, 0), rotation: turn(Z, Math.atan2(span.y, span.x)) };
    return kit.add({ shape, color: COLORS.wood, ...pose }, { mass: 20, friction: 1, linearDamping: 0.5 });
  });
  for (const z of [-HALF_WIDTH, HALF_WIDTH]) {
    tie(kit, planks, (i) => seam(i, z));
    const rail = planks.map((plank, i) => {
      const rope = kit.add(bar(seam(i, z, POST), seam(i + 1, z, POST), 0.03, COLORS.cream), {
        mass: 3,
        inertia: [0.2, 0.2, 0.2],
        angularDamping: 2,
      });
      kit.world.distance(plank, rope, seam(i + 0.5, z), seam(i + 0.5, z, POST), { max: POST });
      return rope;
    });
    tie(kit, rail, (i) => seam(i, z, POST));
  }
}

/** Joins bodies end to end, and both ends to the world. */
function tie(kit: Kit, row: Body[], point: (i: number) => THREE.Vector3): void {
  for (const [i, body] of row.entries()) kit.world.ball(body, row[i - 1] ?? null, point(i));
  kit.world.ball(row[row.length - 1], null, point(row.length));
}

function addDoors(kit: Kit, x: number): void {
  for (const side of [-1, 1]) {
    const z = side * 1.6;
    const post = kit.add(bar(vector(x, 0, z), vector(x, 1.7, z), 0.1, COLORS.iron), FIXED);
    const door = kit.add(
      { shape: Shape.box(0.04, 0.55, 0.72, 0.03), color: COLORS.teal, position: vector(x, 0.85, side * 0.76) },
      { mass: 12 },
    );
    kit.world.hinge(door, post, [x, 0.85, z], Y, { min: -1.9, max: 1.9, spring: { frequency: 0.6, damping: 0.2 } });
  }
}

export function addRoad(kit: Kit): void {
  for (const side of [-1, 1]) addRamp(kit, side);
  addBridge(kit);
  addDoors(kit, 10.5);
}
