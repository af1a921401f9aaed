import { type Grab, GroundState, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Scene } from '../src/scene.ts';
import { addLand, drawSea, heightOf, RADIUS } from './planet/land.ts';

const WADER = 1;
const UP = new THREE.Vector3(0, 1, 0);

export default {
  title: 'Planet',
  group: 'Game parts',
  about: 'Walk all the way round with the arrow keys, WASD or the stick. Carry a crate to the sea, and let it go.',
  view: { eye: [0, RADIUS + 22, 12], target: [0, RADIUS - 1, 0] },
  world: { gravity: [0, 0, 0] },
  draggable: false,
  check: { key: 'KeyW' },
  build(demo) {
    const { world } = demo;
    world.force({ type: 'gravity', strength: 12, radius: RADIUS - 1 });
    const waves = { waveHeight: 0.3, waveLength: 6, choppiness: 0.6 };
    drawSea(demo, world.force({ type: 'water', region: { radius: RADIUS }, mask: ~(1 << WADER), ...waves }));
    addLand(demo);

    const crate = Shape.box(0.25, 0.25, 0.25);
    const crates = Array.from({ length: 40 }, (_, i) => {
      const up = new THREE.Vector3(demo.random(-1, 1), i < 5 ? 4 : demo.random(-1, 1), demo.random(-1, 1)).normalize();
      const position = up.clone().multiplyScalar(Math.max(heightOf(up), RADIUS) + 0.6);
      return demo.add(crate, { position, density: 160, friction: 0.7, color: COLORS.orange });
    });

    const player = world.character({ position: [0, heightOf(UP), 0], layer: WADER });
    demo.paint(player.body, { color: COLORS.red, finish: 'glossy' });

    // The picture is turned so that the player is always on top. Its own axes are then those of the view.
    const pose = new Float64Array(7);
    const axes = (alpha?: number) => new THREE.Quaternion().fromArray(player.readPose(pose, alpha), 3);
    demo.onFrame((alpha) => {
      const { x, y, z } = new THREE.Vector3().fromArray(player.body.readPose(pose, alpha)).normalize();
      const turn = axes(alpha);
      const lag = new THREE.Quaternion().setFromUnitVectors(
        UP.clone().applyQuaternion(turn),
        new THREE.Vector3(x, y, z),
      );
      demo.group.quaternion.copy(lag.multiply(turn)).invert();
    });

    const stick = demo.stick();
    const jump = demo.control('Jump', 'Space');
    const hands = demo.state({ grab: null as Grab | null, x: 0, z: -1 });
    demo.beforeStep(() => {
      const { body } = player;
      const [x, y, z] = world.gravityAt(body.x, body.y, body.z);
      player.setUp(-x, -y, -z);
      const way = new THREE.Vector3(stick.ground.x, 0, stick.ground.z);
      const velocity = way.clone().multiplyScalar(4.5).applyQuaternion(axes());
      player.walk(velocity.x, velocity.y, velocity.z);
      if (jump.held) player.jump(5.5);

      if (way.lengthSq() > 0) Object.assign(hands, { x: way.normalize().x, z: way.z });
      const ahead = new THREE.Vector3(0.8 * hands.x, 0.5, 0.8 * hands.z).applyQuaternion(axes()).add(body);
      hands.grab?.moveTo(ahead.x, ahead.y, ahead.z);
    });

    function carry() {
      const near = crates.find((each) => new THREE.Vector3().copy(each).distanceTo(player.body) < 2);
      const options = { holder: player.body, maxForce: 900, frequency: 4, holdRotation: true };
      hands.grab?.release();
      hands.grab = hands.grab === null && near ? world.grab(near, near, options) : null;
    }
    demo.button('Carry', carry, 'KeyE');

    demo.readout('Up', () => [player.upX, player.upY, player.upZ].map((part) => part.toFixed(1)).join(' '));
    demo.readout('Feet', () => (player.groundState === GroundState.InAir ? 'in the air' : 'on the ground'));
  },
} satisfies Scene;
