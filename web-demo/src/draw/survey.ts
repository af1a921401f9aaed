import { type Body, Motion, type World } from 'cairn-physics';
import * as THREE from 'three';
import type { View } from './stage.ts';

/** A static body this many times larger than all that moves is a backdrop, and need not fit. */
const BACKDROP = 6;
/** One this large is a plane, or as good as one. */
const ENDLESS = 1e6;
/** From the middle of what matters to the eye, in lengths of its diagonal. */
const EYE = new THREE.Vector3(0.35, 0.7, 1.15);

function boxOf(body: Body): THREE.Box3 {
  const { min, max } = body.bounds();
  return new THREE.Box3(new THREE.Vector3(...min), new THREE.Vector3(...max));
}

const union = (boxes: THREE.Box3[]) => boxes.reduce((all, box) => all.union(box), new THREE.Box3());
const sizeOf = (box: THREE.Box3) => box.getSize(new THREE.Vector3()).length();

/** Finds where the action is in a world of which nothing is known, and the roofs that would hide it. */
export function survey(world: World): { frame: THREE.Box3; roofs: Body[] } {
  const fixed = world.bodies.filter((body) => body.motion === Motion.Static);
  const action = union(world.bodies.filter((body) => body.motion !== Motion.Static).map(boxOf));
  if (action.isEmpty()) action.copy(union(fixed.map(boxOf).filter((box) => sizeOf(box) < ENDLESS)));
  if (action.isEmpty()) action.setFromCenterAndSize(new THREE.Vector3(), new THREE.Vector3().setScalar(10));
  const frame = union([action, ...fixed.map(boxOf).filter((box) => sizeOf(box) < BACKDROP * sizeOf(action))]);
  const roofs = fixed.filter((body) => boxOf(body).min.y > action.max.y && sizeOf(boxOf(body)) > sizeOf(frame) / 2);
  return { frame, roofs };
}

/** A view of all of a box. */
export function viewOf(box: THREE.Box3): View {
  const target = box.getCenter(new THREE.Vector3());
  return { eye: target.clone().addScaledVector(EYE, sizeOf(box)).toArray(), target: target.toArray(), aspect: 1.4 };
}
