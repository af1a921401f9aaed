import { type Body, type BodyOptions, Motion, type World } from 'cairn-physics';
import * as THREE from 'three';
import { compound, type Demo, type Part } from '../../src/scene.ts';

export const FIXED: BodyOptions = { motion: Motion.Static };
export const vector = (x: number, y: number, z: number): THREE.Vector3 => new THREE.Vector3(x, y, z);
export const X = vector(1, 0, 0);
export const Y = vector(0, 1, 0);
export const Z = vector(0, 0, 1);
export const turn = (axis: THREE.Vector3, angle: number): THREE.Quaternion =>
  new THREE.Quaternion().setFromAxisAngle(axis, angle);

/** Lays a cylinder along z. */
export const AXLE = turn(X, Math.PI / 2);

const FRICTION = 0.7;

/** Makes bodies from coloured parts. */
export class Kit {
  readonly demo: Demo;
  readonly world: World;

  constructor(demo: Demo) {
    this.demo = demo;
    this.world = demo.world;
  }

  /** A body of one part stands where the part does. */
  add({ shape, color, position, rotation }: Part, options?: BodyOptions): Body {
    return this.demo.add(shape, { friction: FRICTION, color, position, rotation, ...options });
  }

  /** The parts are local to the body. */
  assemble(parts: Part[], options?: BodyOptions): Body {
    return this.demo.add(compound(parts), { friction: FRICTION, ...options });
  }
}
