import { type Body, type Constraint, exact, Motion, type Rope, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { bar, COLORS, compound, type Demo, type Part } from '../../src/scene.ts';
import { BANK } from './bridge.ts';

const FOOT = new THREE.Vector3(4.4, BANK.top, -2.6);
/** The tip of the jib, from the foot. */
const TIP = new THREE.Vector3(-4.2, 4.3, 0);
const HEADING = 0.667;
const CABLE = { least: 0.6, first: 2.3, most: 5.6 };
/** In metres and radians a second. */
const [WINCH, SLEW] = [1.2, 0.5];

/** Two chords from `from` to `to`, with a zigzag between them. */
function truss(from: THREE.Vector3, to: THREE.Vector3, across: THREE.Vector3, bays: number): Part[] {
  const at = (bay: number, side: number) =>
    from
      .clone()
      .lerp(to, bay / bays)
      .addScaledVector(across, side % 2);
  return [
    ...[0, 1].map((side) => bar(at(0, side), at(bays, side), 0.045, COLORS.yellow)),
    ...Array.from({ length: bays }, (_, bay) => bar(at(bay, bay), at(bay + 1, bay + 1), 0.025, COLORS.yellow)),
  ];
}

function addTower(demo: Demo): Body {
  const point = (x: number, y: number, z: number) => new THREE.Vector3(x, y, z);
  const peak = point(0, TIP.y + 1.1, 0);
  const shape = compound([
    { shape: Shape.cylinder(0.12, 0.6), position: [0, 0.13, 0], color: COLORS.iron },
    ...[-0.2, 0.2].flatMap((z) => truss(point(-0.2, 0.2, z), point(-0.2, TIP.y, z), point(0.4, 0, 0), 9)),
    ...truss(point(1.4, TIP.y + 0.05, 0), point(TIP.x, TIP.y + 0.05, 0), point(0, 0.35, 0), 14),
    bar(point(0, TIP.y, 0), peak, 0.05, COLORS.yellow),
    ...[-2.8, 1.3].map((x) => bar(point(x, TIP.y + 0.4, 0), peak, 0.015, COLORS.iron)),
    { shape: Shape.box(0.35, 0.3, 0.25), position: [1.15, TIP.y - 0.1, 0], color: COLORS.iron },
    { shape: Shape.box(0.32, 0.28, 0.3), position: [-0.3, TIP.y - 0.3, 0], color: COLORS.red },
  ]);
  const rotation = exact.quatFromAxisAngle(0, 1, 0, HEADING);
  return demo.add(shape, { motion: Motion.Kinematic, position: FOOT, rotation });
}

/** A crane with a magnet, which starts out holding the first of the crates. It gives its cable. */
export function addCrane(demo: Demo, crates: Body[]): Rope {
  const { world } = demo;
  const tower = addTower(demo);
  const from = TIP.clone()
    .applyQuaternion(new THREE.Quaternion().fromArray(exact.quatFromAxisAngle(0, 1, 0, HEADING)))
    .add(FOOT);
  const to = from.clone().setY(from.y - CABLE.first);
  const position = [to.x, to.y - 0.07, to.z];
  const magnet = demo.add(Shape.cylinder(0.07, 0.25), { position, mass: 15, angularDamping: 2, color: COLORS.red });
  const cable = world.rope({ from, to, segments: 12, radius: 0.02, massPerLength: 0.4 });
  demo.paint(cable.body, { color: COLORS.iron });
  cable.attach(0, tower);
  cable.attach(cable.segments, magnet);

  const state = demo.state({ hold: undefined as Constraint | undefined, slew: 0, winch: 0 });
  const nearest = () => crates.find((crate) => new THREE.Vector3().copy(crate).distanceTo(magnet) < 0.8);
  function switchMagnet(): void {
    const crate = state.hold ? undefined : nearest();
    state.hold?.destroy();
    state.hold = crate && world.fixed(magnet, crate);
  }
  switchMagnet();
  demo.button('Magnet', switchMagnet, 'Space', () => Boolean(state.hold ?? nearest()));

  // Both motors take a moment to reach their speed, or each start and stop would jerk the load.
  const stick = demo.stick();
  const ease = (now: number, wanted: number, dt: number) =>
    Math.abs(wanted - now) < 0.01 ? wanted : now + 5 * dt * (wanted - now);
  demo.beforeStep((dt) => {
    state.slew = ease(state.slew, SLEW * stick.x, dt);
    state.winch = ease(state.winch, WINCH * stick.y, dt);
    tower.setAngularVelocity(0, state.slew, 0);
    if (state.winch !== 0)
      cable.length = THREE.MathUtils.clamp(cable.length - state.winch * dt, CABLE.least, CABLE.most);
  });
  return cable;
}
