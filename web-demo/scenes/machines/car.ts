import { type Body, type Constraint, Motor, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Memory, toGeometry } from '../../src/scene.ts';
import { AXLE, type Kit, vector, Y, Z } from './kit.ts';

const START = -11.5;
const TURN_BACK = 12.5;
const TYRE_RADIUS = 0.38;
const TOP_SPEED = 8;
const TORQUE = 130;
const LOCK = 0.55;

/** Each from -1 to 1: forward and to the left are positive. */
export interface Controls {
  throttle: number;
  steer: number;
}

/** A chassis on four wheel joints, which starts facing +x. */
export class Car {
  readonly chassis: Body;
  readonly #wheels: Constraint[] = [];
  #direction = 1;

  constructor(kit: Kit) {
    this.chassis = kit.assemble(
      [
        { shape: Shape.box(1.15, 0.18, 0.5, 0.08), color: COLORS.red },
        { shape: Shape.box(0.45, 0.22, 0.42, 0.1), color: COLORS.blue, position: vector(-0.15, 0.34, 0) },
        { shape: Shape.box(0.5, 0.04, 0.46, 0.03), color: COLORS.cream, position: vector(-0.15, 0.56, 0) },
      ],
      { position: [START, 0.72, 0], mass: 220, centerOfMass: [0, -0.2, 0], friction: 0.3 },
    );
    const shape = Shape.cylinder(0.14, TYRE_RADIUS, 0.07);
    const spoke = toGeometry(Shape.box(0.24, 0.15, 0.06));
    const paint = new THREE.MeshStandardMaterial({ color: COLORS.cream });
    for (const x of [0.8, -0.8]) {
      for (const z of [-0.68, 0.68]) {
        const position = vector(START + x, TYRE_RADIUS, z);
        const tyre = kit.add({ shape, color: COLORS.iron, position, rotation: AXLE }, { mass: 15, friction: 1.4 });
        kit.demo.attach(tyre, new THREE.Mesh(spoke, paint));
        const suspension = { min: -0.15, max: 0.2, spring: { frequency: 1.8, damping: 0.5 } };
        const steering = x > 0 ? { min: -LOCK, max: LOCK } : 'locked';
        this.#wheels.push(kit.world.wheel(tyre, this.chassis, position, Y, Z, { suspension, steering }));
      }
    }
  }

  get speed(): number {
    return Math.hypot(this.chassis.vx, this.chassis.vz);
  }

  remember(): Memory {
    const direction = this.#direction;
    return () => {
      this.#direction = direction;
    };
  }

  /** Controls that take it up and down the road. */
  patrol(): Controls {
    const { x, z, qx, qy, qz, qw } = this.chassis;
    if (x > TURN_BACK) this.#direction = -1;
    if (x < START) this.#direction = 1;
    const heading = vector(1, 0, 0).applyQuaternion(new THREE.Quaternion(qx, qy, qz, qw));
    const steer = THREE.MathUtils.clamp(z + 3 * this.#direction * heading.z, -1, 1);
    return { throttle: 0.4 * this.#direction, steer };
  }

  drive({ throttle, steer }: Controls): void {
    for (const [i, wheel] of this.#wheels.entries()) {
      // With no throttle, the motors are gentle brakes.
      wheel.motor(Motor.Velocity, (-throttle * TOP_SPEED) / TYRE_RADIUS, throttle ? TORQUE : TORQUE / 2);
      if (i < 2) wheel.axis('steering').motor(Motor.Position, LOCK * steer, 0, 8);
    }
  }
}
