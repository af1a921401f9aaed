import { ContactKind, Motion } from 'cairn-physics';
import { ScenePhysics } from 'cairn-physics/three';
import * as THREE from 'three';
import { COLORS, type Scene, shade } from '../src/scene.ts';

function mesh(geometry: THREE.BufferGeometry, color: number, x: number, y: number, z: number): THREE.Mesh {
  const made = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness: 0.4 }));
  made.position.set(x, y, z);
  return Object.assign(made, { castShadow: true, receiveShadow: true });
}

export default {
  title: 'Bodies from meshes',
  group: 'three.js and glTF',
  order: 1,
  about: 'Meshes, a group and an InstancedMesh become bodies in one call each. A bead that strikes the knot turns red.',
  view: { eye: [6, 8, 14], target: [0, 2, 0], aspect: 1.1 },
  build(demo) {
    const { world, group: scene } = demo;
    const physics = new ScenePhysics(world);
    demo.hideBodies();
    demo.ground();

    // A mesh that is not dynamic collides as its triangles.
    const profile = [
      [0, 0.1],
      [3.6, 0.1],
      [4.6, 1.2],
      [4.8, 1.2],
      [3.9, 0],
    ].map(([x, y]) => new THREE.Vector2(x, y));
    const dish = mesh(new THREE.LatheGeometry(profile.reverse(), 48), COLORS.cream, 0, 0, 0);
    const knot = mesh(new THREE.TorusKnotGeometry(1, 0.3, 96, 12), COLORS.yellow, 0, 3.4, 0);
    scene.add(dish, knot);
    physics.add(dish, { motion: Motion.Static, friction: 0.5 });
    const knotBody = physics.add(knot, { motion: Motion.Kinematic, angularVelocity: [0, 0.7, 0], events: true });

    // Primitives are recognised, any other mesh gets its hull, and a group is one body.
    const snowman = new THREE.Group().add(
      mesh(new THREE.SphereGeometry(0.5), 0xffffff, 0, 0, 0),
      mesh(new THREE.SphereGeometry(0.35), 0xffffff, 0, 0.7, 0),
      mesh(new THREE.CylinderGeometry(0.22, 0.22, 0.35), COLORS.iron, 0, 1.15, 0),
    );
    snowman.position.set(2.6, 1, 1);
    for (const object of [
      snowman,
      mesh(new THREE.BoxGeometry(1, 1, 1), COLORS.orange, -2.5, 2, 1),
      mesh(new THREE.ConeGeometry(0.6, 1.3), COLORS.mint, -0.8, 2, 2.7),
      mesh(new THREE.DodecahedronGeometry(0.65), COLORS.blue, 1.2, 2, 2.6),
    ]) {
      scene.add(object);
      physics.add(object, { friction: 0.6, rollingResistance: 0.05 });
    }

    const beads = new THREE.InstancedMesh(
      new THREE.SphereGeometry(0.17, 16, 12),
      new THREE.MeshStandardMaterial(),
      400,
    );
    for (let i = 0; i < beads.count; i++) {
      const position = new THREE.Vector3().setFromCylindricalCoords(demo.random(0.3, 2), 2.4 * i, 6 + 0.06 * i);
      beads.setMatrixAt(i, new THREE.Matrix4().setPosition(position));
    }
    scene.add(Object.assign(beads, { castShadow: true, receiveShadow: true, frustumCulled: false }));
    physics.add(beads, { linearDamping: 1, rollingResistance: 0.05 });

    // An event leads back to the object, and to the instance.
    const game = demo.state({ struck: new Set<number>() });
    demo.afterStep(() => {
      for (const contact of world.contacts) {
        const body = contact.other(knotBody);
        if (contact.kind !== ContactKind.Added || physics.objectOf(body) !== beads) continue;
        game.struck = new Set(game.struck).add(physics.instanceOf(body));
      }
    });
    const [red, teal] = [shade(1), shade(0.17)];
    demo.onFrame((alpha) => {
      physics.sync(alpha);
      for (let i = 0; i < beads.count; i++) beads.setColorAt(i, game.struck.has(i) ? red : teal);
      if (beads.instanceColor) beads.instanceColor.needsUpdate = true;
    });
  },
} satisfies Scene;
