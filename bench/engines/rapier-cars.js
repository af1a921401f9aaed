import RAPIER from '@dimforge/rapier3d-simd-compat';
import { CAR, drivers } from '../scenes/cars.js';
import { FRICTION, GRAVITY, TIME_STEP } from '../scenes/scene.js';

/** Metres a second²: about what Cairn's cars do. */
const ACCELERATION = 3.5;
const DOWN = new RAPIER.Vector3(0, -1, 0);
const AXLE = new RAPIER.Vector3(-1, 0, 0);

/** @type {(world: RAPIER.World, chassis: RAPIER.RigidBody) => RAPIER.DynamicRayCastVehicleController} */
function makeCar(world, chassis) {
  const car = world.createVehicleController(chassis);
  car.setIndexForwardAxis = 2;
  // Its springs are scaled by the chassis's whole mass, and have no preload.
  const rate = 2 * Math.PI * CAR.frequency;
  const share = 1 / CAR.wheels.length;
  const restLength = CAR.travel / 2 + GRAVITY / rate ** 2;
  for (const [i, [x, y, z]] of CAR.wheels.entries()) {
    car.addWheel({ x, y: y + CAR.travel / 2, z }, DOWN, AXLE, restLength, CAR.radius);
    car.setWheelMaxSuspensionTravel(i, CAR.travel);
    car.setWheelSuspensionStiffness(i, share * rate ** 2);
    car.setWheelSuspensionCompression(i, share * 2 * CAR.damping * rate);
    car.setWheelSuspensionRelaxation(i, share * 2 * CAR.damping * rate);
    car.setWheelMaxSuspensionForce(i, 10 * chassis.mass() * GRAVITY);
    car.setWheelFrictionSlip(i, FRICTION);
  }
  return car;
}

/**
 * Makes each body a car, and gives what to call before each step. The rays are spared the search for other cars, which
 * Cairn's are not.
 * @param {RAPIER.World} world
 * @param {RAPIER.RigidBody[]} bodies
 */
export function driveCars(world, bodies) {
  const cars = bodies.map((body) => makeCar(world, body));
  const force = (ACCELERATION * bodies[0].mass()) / CAR.wheels.length;
  const steer = drivers(
    {
      speed: (car) => cars[car].currentVehicleSpeed(),
      drive(car, accelerating, angle) {
        for (let i = 0; i < CAR.wheels.length; i++) cars[car].setWheelEngineForce(i, accelerating ? force : 0);
        for (let i = 0; i < 2; i++) cars[car].setWheelSteering(i, -angle);
      },
    },
    cars.length,
  );
  return () => {
    steer();
    for (const car of cars) car.updateVehicle(TIME_STEP, RAPIER.QueryFilterFlags.ONLY_FIXED);
  };
}
