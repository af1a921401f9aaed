import * as THREE from 'three';
import type { Demo } from '../demo.ts';

const ROPE = 0x6b5a45;

/** Draws the distance joints, which have no body to show them. */
export function drawRopes(demo: Demo): void {
  const [from, to] = [new THREE.Vector3(), new THREE.Vector3()];
  demo.onFrame(() => {
    for (const joint of demo.world.constraints) {
      if (joint.kind !== 'distance' || !joint.enabled) continue;
      demo.line(from.fromArray(joint.anchorA()), to.fromArray(joint.anchorB()), ROPE);
    }
  });
}
