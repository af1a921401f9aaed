import type { Character } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Demo } from '../../src/scene.ts';

/** A character does not turn, so its visor is only drawn facing the way that it last walked. */
export function drawFace(demo: Demo, character: Character): void {
  const visor = new THREE.Mesh(
    new THREE.CapsuleGeometry(0.09, 0.22).rotateZ(Math.PI / 2).translate(0, 0, 0.25),
    new THREE.MeshStandardMaterial({ color: COLORS.iron, roughness: 0.2 }),
  );
  demo.attach(character, new THREE.Group().add(visor));
  demo.onFrame(() => {
    const { vx, vz, ground } = character;
    const [groundX = 0, , groundZ = 0] = ground?.velocityAt(character.x, character.y, character.z) ?? [];
    if (Math.hypot(vx - groundX, vz - groundZ) > 0.5) visor.rotation.y = Math.atan2(vx - groundX, vz - groundZ);
    visor.position.y = character.height - 0.35;
  });
}
