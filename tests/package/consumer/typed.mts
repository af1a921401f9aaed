import {
  type Body,
  type Constraint,
  type ConstraintAxis,
  type Contact,
  type Material,
  Motion,
  Motor,
  PhysicsError,
  Shape,
  type Spring,
  World,
  type WorldOptions,
} from 'cairn-physics';
import { World as ThreadedWorld } from 'cairn-physics/threads';
import { floorOf } from './typed-require.cjs';

const options: WorldOptions = { gravity: [0, -9.81, 0], threads: 2 };
const world: World = new ThreadedWorld(options);
export const floor: Body = floorOf(world);
export const ball: Body = world.body(Shape.sphere(1), { motion: Motion.Dynamic, position: { x: 0, y: 2, z: 0 } });
export const contacts: readonly Contact[] = world.contacts;
export const ready: Promise<void> = world.ready;
export const codeOf = (error: unknown): string | null => (error instanceof PhysicsError ? error.code : null);
const ice: Material = { friction: 0, id: 1 };
export const rink: Shape = Shape.mesh(new Float32Array(9), null, { materials: [ice], doubleSided: true });
export const gaps: number[] = ball.touching().flatMap((contact) => contact.points.map((point) => point.separation));
world.onPreSolve = (contact) => {
  contact.surfaceVelocity = { x: contact.surfaceVelocity[0], y: 0, z: 0 };
  // @ts-expect-error
  contact.speed = 0;
};
const soft: Spring = { frequency: 2 };
export const door: Constraint = world.hinge(ball, null, [0, 0, 0], [0, 1, 0], { max: 1, spring: soft });
door.motor(Motor.Position, 1);
door.set({ motor: { speed: 1, maxForce: 5 }, breakForce: 10 });
export const lift: ConstraintAxis = world.sixDof(ball, floor, {}, { position: [0, 1, 0] }, { x: 'locked' }).axis('y');
lift.set({ limitSpring: { stiffness: 10, acceleration: true } });
world.drive(ball, null, { linear: 'free', upright: [0, 1, 0] }).set({ angular: soft });
export const load: Float32Array = door.force(new Float32Array(3));
export const snapped: readonly Constraint[] = world.broken;
new World()[Symbol.dispose]();

// These would pass if the declarations had decayed to `any`.
// @ts-expect-error
world.step('1/60');
// @ts-expect-error
world.body(Shape.sphere(1), { bounciness: 1 });
// @ts-expect-error
door.axis('sideways');
// @ts-expect-error
door.set({ point: [0, 0, 0] });
// @ts-expect-error
world.fixed(ball, null, { spring: { damping: 1 } });
// @ts-expect-error
ball.x = 1;
