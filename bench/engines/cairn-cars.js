import { CAR, drivers } from '../scenes/cars.js';

const THROTTLE = 0.6;

/**
 * Makes each body a car with the default engine, tyres and aids, and gives what to call before each step.
 * @param {import('cairn-physics').World} world
 * @param {import('cairn-physics').Body[]} bodies
 */
export function driveCars(world, bodies) {
  const { radius, travel, frequency, damping, maxSteer } = CAR;
  const wheels = CAR.wheels.map((position) => ({ position }));
  // The steering assist would narrow the angle that the scene asks for.
  const options = { wheels, wheel: { radius, travel, frequency, damping }, front: { maxSteer }, steeringAssist: false };
  const cars = bodies.map((body) => world.vehicle(body, options));
  return drivers(
    {
      speed: (car) => cars[car].speed,
      drive(car, accelerating, angle) {
        cars[car].throttle = accelerating ? THROTTLE : 0;
        cars[car].steer = angle / maxSteer;
      },
    },
    cars.length,
  );
}
