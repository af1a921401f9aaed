// What the tests of vehicles share.
import { Motion, Shape } from 'cairn-physics';
import { DT, G, makeWorld, rotation, velocity } from '../api/fixture.js';
import { inverse, rotate } from '../api/maths.js';

export const MASS = 1500;
export const RADIUS = 0.35;
export const WHEELBASE = 2.8;
export const TRACK = 1.8;
/** Of the centre of mass, at rest. */
export const HEIGHT = 0.65;

const BODY = Shape.box(0.9, 0.3, 2);
const PLANE = Shape.plane();

export const wheelsAt = (...places) =>
  places.flatMap((z) => [1, -1].map((side) => ({ position: [(side * TRACK) / 2, RADIUS - HEIGHT, z] })));

/** Nothing but the tyres slows it. */
export const LOSSLESS = { drag: 0, tire: { rollingResistance: 0 }, engine: { braking: 0 } };

export function addRoad(world, options) {
  return world.body(PLANE, { motion: Motion.Static, friction: 1, ...options });
}

/** A car of known measures, standing on y = 0. */
export function addCar(world, { speed = 0, x = 0, y = 0, z = 0, body, wheel, ...options } = {}) {
  const chassis = world.body(BODY, { mass: MASS, position: [x, y + HEIGHT, z], velocity: [0, 0, speed], ...body });
  const wheels = wheelsAt(WHEELBASE / 2, -WHEELBASE / 2);
  return world.vehicle(chassis, { wheels, wheel: { radius: RADIUS, ...wheel }, ...options });
}

/** Such a car on a road of its own. On a slope gravity is turned instead, so that the car faces uphill. */
export function makeCar({ road, slope = 0, settings, ...options } = {}) {
  const world = makeWorld({ gravity: [0, -G * Math.cos(slope), -G * Math.sin(slope)], ...settings });
  addRoad(world, road);
  return addCar(world, options);
}

/** The half extents and the mass of a chassis for each type, with +y up and +z forward. */
export const BUILDS = {
  car: { half: [0.9, 0.4, 2], mass: MASS },
  motorbike: { half: [0.2, 0.3, 0.9], mass: 250 },
  tracked: { half: [1.6, 0.6, 3], mass: 30000 },
};

/** A vehicle with the defaults of its type, `size` times as large, just above y = 0. */
export function addTyped(world, type, { size = 1, speed = 0, body, ...options } = {}) {
  const { half, mass } = BUILDS[type];
  const chassis = world.body(Shape.box(...half.map((each) => each * size)), {
    mass: mass * size ** 3,
    position: [0, (half[1] + 0.4) * size, 0],
    velocity: [0, 0, speed],
    ...body,
  });
  return world.vehicle(chassis, { type, ...options });
}

/** For `drive`: works the throttle to keep near a speed. */
export const cruise = (vehicle, speed) => () => {
  vehicle.throttle = (speed - vehicle.speed) / 2;
};

/** Steps until `afterStep` gives true, or the time is up, and gives the time taken. */
export function drive({ world }, seconds, afterStep, dt = DT) {
  for (let tick = 1; tick <= Math.round(seconds / dt); tick++) {
    world.step(dt);
    if (afterStep?.(tick * dt) === true) return tick * dt;
  }
  return seconds;
}

export const total = (wheels, field) => wheels.reduce((sum, wheel) => sum + wheel[field], 0);

/** The angle between the chassis's y and the world's. */
export const tilt = ({ chassis }) => Math.acos(Math.min(1, rotate(rotation(chassis), [0, 1, 0])[1]));

/** The angle between where it points and where it goes. */
export function drift({ chassis }) {
  const [x, , z] = rotate(inverse(rotation(chassis)), velocity(chassis));
  return Math.abs(Math.atan2(x, z));
}
