// What stands beside the road.
import { type Body, Shape } from 'cairn-physics';
import type * as THREE from 'three';
import { bar, COLORS } from '../../src/scene.ts';
import { AXLE, FIXED, type Kit, turn, vector, X, Z } from './kit.ts';

const BRIGHT = [COLORS.red, COLORS.orange, COLORS.yellow, COLORS.teal];

/** Two legs from the ground up to a point. */
function addTrestle(kit: Kit, top: THREE.Vector3, spread: THREE.Vector3, color: number): void {
  for (const side of [-1, 1])
    kit.add(bar(top.clone().setY(-0.1).addScaledVector(spread, side), top, 0.1, color), FIXED);
}

/** A ball on a chain, drawn back along -x. */
export function addWreckingBall(kit: Kit, top: THREE.Vector3): void {
  const ends = [-2, 2].map((z) => top.clone().add(vector(0, 0.1, z)));
  for (const end of ends) addTrestle(kit, end, vector(1.6, 0, 0), COLORS.yellow);
  kit.add(bar(ends[0], ends[1], 0.13, COLORS.yellow), FIXED);

  const lean = turn(Z, -1.35);
  const at = (depth: number) => vector(0, -depth, 0).applyQuaternion(lean).add(top);
  const [links, pitch, radius] = [12, 0.34, 0.7];
  const shape = Shape.capsule(0.11, 0.07);
  let previous: Body | null = null;
  for (let i = 0; i < links; i++) {
    const link = kit.add(
      { shape, color: COLORS.iron, position: at(pitch * (i + 0.5)), rotation: lean },
      { mass: 10, inertia: [0.5, 0.5, 0.5] },
    );
    kit.world.ball(link, previous, at(pitch * i));
    previous = link;
  }
  const ball = kit.add(
    { shape: Shape.sphere(radius), color: COLORS.iron, position: at(pitch * links + radius) },
    { mass: 400 },
  );
  kit.world.ball(ball, previous, at(pitch * links));
}

/** Blocks that are each glued to the ones below and beside it, with joints that break. */
export function addWall(kit: Kit, foot: THREE.Vector3): void {
  const [rows, columns, width, height] = [6, 5, 0.7, 0.5];
  const shape = Shape.box(0.22, height / 2, width / 2 - 0.01, 0.03);
  const blocks: Body[] = [];
  for (let i = 0; i < rows * columns; i++) {
    const [row, column] = [Math.floor(i / columns), i % columns];
    const position = vector(0, (row + 0.5) * height, (column - (columns - 1) / 2) * width).add(foot);
    const block = kit.add({ shape, color: BRIGHT[(row + column) % BRIGHT.length], position }, { mass: 12 });
    const glue = { breakForce: 1500, breakTorque: 500 };
    kit.world.fixed(block, blocks[i - columns] ?? null, glue);
    if (column > 0) kit.world.fixed(block, blocks[i - 1], glue);
    blocks.push(block);
  }
}

/** A wheel on a motor, whose cabins hang on hinges. */
export function addBigWheel(kit: Kit, hub: THREE.Vector3): void {
  const [cabins, radius] = [8, 2.9];
  const tip = (i: number) => vector(radius, 0, 0).applyAxisAngle(Z, (2 * Math.PI * i) / cabins);
  const frame = Array.from({ length: cabins }, (_, i) => [
    bar(vector(0, 0, 0), tip(i), 0.05, COLORS.cream),
    bar(tip(i), tip(i + 1), 0.07, COLORS.blue),
    bar(tip(i), tip(i).setZ(0.6), 0.04, COLORS.iron),
  ]);
  const axle = { shape: Shape.cylinder(0.3, 0.3), color: COLORS.red, rotation: AXLE };
  const wheel = kit.assemble([axle, ...frame.flat()], { position: hub, mass: 400 });
  addTrestle(kit, hub.clone().add(vector(0, 0, -0.42)), vector(1.8, 0, 0), COLORS.iron);
  kit.world.hinge(wheel, null, hub, Z, { motor: { speed: 0.4, maxForce: 4000 } });

  for (let i = 0; i < cabins; i++) {
    const color = BRIGHT[i % BRIGHT.length];
    const position = tip(i).setZ(0.55).add(hub);
    const parts = [
      { shape: Shape.cone(0.12, 0.42), color, position: vector(0, -0.14, 0) },
      bar(vector(0, -0.2, 0), vector(0, -0.7, 0), 0.03, COLORS.iron),
      { shape: Shape.cone(0.15, 0.28, 0.4), color, position: vector(0, -0.75, 0) },
    ];
    kit.world.hinge(kit.assemble(parts, { position, mass: 20 }), wheel, position, Z, { friction: 1 });
  }
}

/** A crank rocks a beam through a four-bar linkage, and the beam works a piston on a slider. */
export function addPump(kit: Kit, foot: THREE.Vector3): void {
  const at = (x: number, y: number, z = 0) => vector(x, y, z).add(foot);
  const { world } = kit;
  const [shaft, pin, tail, pivot, head, wrist] = [
    at(-1.5, 0.8),
    at(-1, 0.8),
    at(-1.4, 2.4),
    at(0, 2.4),
    at(1.6, 2.4),
    at(1.6, 1.3),
  ];
  const front = (point: THREE.Vector3) => point.clone().addScaledVector(Z, 0.2);
  for (const top of [shaft, pivot])
    addTrestle(kit, top.clone().addScaledVector(Z, -0.25), X.clone().multiplyScalar(0.25 * top.y), COLORS.iron);

  const crank = kit.add(
    { shape: Shape.cylinder(0.1, 0.68, 0.03), color: COLORS.orange, position: shaft, rotation: AXLE },
    { mass: 60 },
  );
  const pitman = kit.add(bar(front(pin), front(tail), 0.06, COLORS.cream), { mass: 15 });
  const beam = kit.add(bar(at(-1.6, 2.4), at(1.8, 2.4), 0.13, COLORS.blue), { mass: 40 });
  const rod = kit.add(bar(front(head), front(wrist), 0.06, COLORS.cream), { mass: 15 });
  const piston = kit.add(
    { shape: Shape.cylinder(0.3, 0.22, 0.03), color: COLORS.red, position: front(at(1.6, 1.05)) },
    { mass: 20 },
  );
  const guides = [1.3, 1.9].map((x) => bar(front(at(x, 0)), front(at(x, 1.5)), 0.04, COLORS.iron));
  const well = kit.assemble(guides, FIXED);

  world.hinge(crank, null, shaft, Z, { motor: { speed: 2, maxForce: 1500 } });
  world.hinge(pitman, crank, pin, Z);
  world.hinge(pitman, beam, tail, Z);
  world.hinge(beam, null, pivot, Z);
  world.hinge(rod, beam, head, Z);
  world.hinge(rod, piston, wrist, Z);
  world.slider(piston, well, wrist, [0, 1, 0]);
}
