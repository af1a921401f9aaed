import type { World } from 'cairn-physics';
import * as THREE from 'three';

/** The engine's own drawing of its shapes and contacts, over everything else. */
export class Overlay {
  readonly lines = new THREE.LineSegments(
    new THREE.BufferGeometry(),
    new THREE.LineBasicMaterial({ vertexColors: true, depthTest: false, transparent: true, toneMapped: false }),
  );
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
    this.lines.visible = false;
    this.lines.frustumCulled = false;
    this.lines.renderOrder = 1;
  }

  sync(): void {
    if (!this.lines.visible) return;
    const { vertices, colors } = this.#world.debugLines({ contacts: true });
    this.lines.geometry.dispose();
    this.lines.geometry = new THREE.BufferGeometry()
      .setAttribute('position', new THREE.BufferAttribute(vertices, 3))
      .setAttribute('color', new THREE.BufferAttribute(colors, 3));
  }
}
