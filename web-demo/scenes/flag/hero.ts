import { exact } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Demo, dye, FINISHES, pattern } from '../../src/scene.ts';

const SPEED = 3.5;
/** Per second: how fast it turns to face the way that it runs. */
const TURNING = 9;
/** The ring that it runs round at first, which leads through the gate, and for how many steps. */
const RING = { x: 0.2, radius: 2, steps: 370 };

/** The cape is skinned to one bone at the feet, which also carries the visor and the collar. */
function dress(demo: Demo, root: THREE.Bone): THREE.SkinnedMesh {
  const visor = new THREE.CapsuleGeometry(0.09, 0.22).rotateZ(Math.PI / 2).translate(0, 1.55, 0.24);
  const collar = new THREE.TorusGeometry(0.31, 0.045, 8, 24).rotateX(Math.PI / 2).translate(0, 1.35, 0);
  root.add(demo.mesh(dye(visor, COLORS.iron)), demo.mesh(dye(collar, COLORS.red)));

  const skirt = new THREE.CylinderGeometry(0.33, 0.7, 1.2, 12, 9, true, 0.52 * Math.PI, 0.96 * Math.PI);
  const geometry = pattern(skirt.translate(0, 0.75, 0), ({ y }) => (y < 0.28 ? COLORS.blue : COLORS.red));
  const length = 4 * geometry.attributes.position.count;
  const weights = Float32Array.from({ length }, (_, i) => (i % 4 === 0 ? 1 : 0));
  geometry.setAttribute('skinIndex', new THREE.BufferAttribute(new Uint16Array(length), 4));
  geometry.setAttribute('skinWeight', new THREE.BufferAttribute(weights, 4));
  const cape = Object.assign(new THREE.SkinnedMesh(geometry, FINISHES.sheet), { castShadow: true });
  demo.group.add(cape.add(root));
  cape.bind(new THREE.Skeleton([root]));
  return cape;
}

export function addHero(demo: Demo): void {
  const hero = demo.world.character({ position: [RING.x - RING.radius, 0, 0] });
  demo.paint(hero.body, { color: COLORS.yellow, finish: 'glossy' });
  const root = new THREE.Bone();
  const cape = dress(demo, root);
  root.position.copy(hero);
  demo.physics.cape(cape, { massPerArea: 2, friction: 0.1 });

  const stick = demo.stick();
  const jump = demo.control('Jump', 'Space');
  const state = demo.state({ heading: 0, steered: false });
  function wayRound(): { x: number; z: number } {
    if (demo.world.tick > RING.steps) return { x: 0, z: 0 };
    const [x, z] = [(hero.x - RING.x) / RING.radius, hero.z / RING.radius];
    const inward = 1 - Math.sqrt(x * x + z * z);
    return { x: 0.7 * z + inward * x, z: inward * z - 0.7 * x };
  }
  demo.beforeStep((dt) => {
    state.steered ||= stick.ground.x !== 0 || stick.ground.z !== 0;
    const { x, z } = state.steered ? stick.ground : wayRound();
    hero.move(SPEED * x, SPEED * z);
    if (jump.held) hero.jump(5);
    const [sine, cosine] = [exact.sin(state.heading), exact.cos(state.heading)];
    if (x !== 0 || z !== 0) state.heading += TURNING * dt * exact.atan2(x * cosine - z * sine, x * sine + z * cosine);
    // The step aims the cape at the skeleton, so that is put where the step will leave the character.
    root.position.set(hero.x + dt * hero.vx, hero.y + dt * hero.vy, hero.z + dt * hero.vz);
    root.quaternion.fromArray(exact.quatFromAxisAngle(0, 1, 0, state.heading));
  });

  const pose = new Float64Array(7);
  demo.onFrame((alpha) => {
    root.position.fromArray(hero.readPose(pose, alpha));
    root.rotation.set(0, state.heading, 0);
  });
}
