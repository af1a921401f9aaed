// Every kind of joint, with every feature, in numbers that fill lanes and threads.
import {
  AXES,
  add,
  body,
  joint,
  KINEMATIC,
  NONE,
  random,
  randoms,
  run,
  scene,
  shape,
  times,
  WORLD,
} from '../commands.js';
import { ground } from './props.js';

const UP = [0, 1, 0];

/** Springs are given in hertz, and 0 is none. A motor has a `maxForce`, and keeps to a speed unless it has a `servo`. */
export function axis(id, name, options) {
  const { min = -Infinity, max = Infinity, soft = 0, friction = 0, spring = 0, rest = 0 } = options;
  const { servo = 0, target = 0, speed = 0, maxForce = 0 } = options;
  add('axis', id, AXES.indexOf(name), min, max, soft, friction, spring, rest, servo, target, speed, maxForce);
  return id;
}

function pulls(id, { linear = 0, angular = 0, maxForce = 0, maxTorque = 0, friction = 0 }) {
  add('pulls', id, linear, angular, maxForce, maxTorque, friction);
  return id;
}

const slant = () => randoms(3, 1);
const LIMITED = { min: -0.2, max: 0.3 };
const above = ([x, y, z]) => [x, y + 0.1, z];
const hinge = (options) => (a, b, point) => axis(joint('hinge', a, b, point, slant()), 'angleX', options);
const slider = (options) => (a, b, point) => axis(joint('slider', a, b, point, slant()), 'x', options);
const ball = (a, b, point) => joint('ball', a, b, point, slant());
const distance = (options) => (a, b, point) =>
  axis(joint('distance', a, b, point, NONE, above(point)), 'distance', options);

const sixDof = (axes) => (a, b, point) => {
  const id = joint('sixDof', a, b, [0, 0.25, 0], NONE, b === WORLD ? point : [0, -0.25, 0]);
  for (const [name, options] of Object.entries(axes)) axis(id, name, options);
  return id;
};

const LINKS = [
  hinge({}),
  hinge({ ...LIMITED, friction: 0.5 }),
  hinge({ speed: 9, maxForce: 40 }),
  hinge({ servo: 3, target: 4, maxForce: 60 }),
  slider({ ...LIMITED, soft: 8, spring: 2, rest: 0.1 }),
  slider({ ...LIMITED, speed: -0.3, maxForce: 900 }),
  (a, b, point) => joint('fixed', a, b, point),
  (a, b, point) => pulls(joint('fixed', a, b, point), { linear: 9, angular: 3 }),
  ball,
  (a, b, point) => axis(axis(ball(a, b, point), 'coneX', { max: 0.3 }), 'angleX', LIMITED),
  (a, b, point) => pulls(ball(a, b, point), { angular: 4, maxTorque: 5, friction: 0.3 }),
  distance({ min: 0.1, max: 0.1 }),
  distance({ max: 0.25, spring: 3, rest: 0.1 }),
  sixDof({ x: LIMITED, y: LIMITED, z: { ...LIMITED, soft: 6 }, angleY: LIMITED, angleZ: { servo: 2, maxForce: 9 } }),
  sixDof({ radiusY: { max: 0.1 }, y: { min: 0, max: 0 }, coneY: { max: 0.4, soft: 5 } }),
  sixDof({ distance: { max: 0.1 }, angle: { max: 0.5 } }),
  (a, b, point) => pulls(joint('drive', a, b, point), { linear: 8, angular: 3, maxForce: 2000, maxTorque: 30 }),
];

/** Six bodies under the point of `carrier`. Neighbours in a lane get different kinds. */
export function strand(piece, index, carrier) {
  const place = (depth) => [0.7 * (index % 12), 3.4 - 0.5 * depth, 0.7 * Math.floor(index / 12)];
  let previous = carrier;
  return times(6, (i) => {
    const link = body(piece, { position: place(i + 0.5), velocity: randoms(3, 2), angularVelocity: randoms(3, 4) });
    const id = LINKS[(index + 5 * i) % LINKS.length](link, previous, place(i));
    if (index % 4 === 0 && i === 3) add('breakAt', id, random(100, 600), random(10, 60));
    previous = link;
    return { link, id };
  });
}

export function car(z) {
  const chassis = body(shape('box', 0.9, 0.15, 0.4), { position: [0, 0.5, z] });
  const tyre = shape('cylinder', 0.08, 0.25);
  return times(4, (i) => {
    const position = [i < 2 ? 0.7 : -0.7, 0.25, z + (i % 2) - 0.5];
    const wheel = body(tyre, { position, rotation: [1, 0, 0, 1], friction: 1 });
    const id = axis(joint('wheel', wheel, chassis, position, [0, 0, 1], UP), 'y', { ...LIMITED, spring: 2 });
    return axis(id, 'spin', { speed: -12, maxForce: 150 });
  });
}

function buildMachines() {
  const piece = shape('box', 0.12, 0.15, 0.1);
  const crane = body(piece, { motion: KINEMATIC, position: [0, 4, 0], velocity: [0, 0.2, -0.3] });
  const strands = times(96, (i) => strand(piece, i, i < 8 ? crane : WORLD));

  // More joints than there are colours.
  const hub = body(shape('sphere', 0.4), { position: [15, 2, 0], angularVelocity: [0, 3, 1] });
  const hand = pulls(joint('drive', hub, WORLD, NONE, UP), { linear: 3, angular: 2 });
  for (let i = 0; i < 40; i++) {
    const position = [13.5 + 0.4 * (i % 8), 1.2, 0.4 * Math.floor(i / 8) - 1];
    ball(body(piece, { position }), hub, above(position));
  }

  const sleepers = times(4, (i) => joint('hinge', body(piece, { position: [20, 1, i] }), WORLD, [20, 2, i], [0, 0, 1]));
  return { strands, hand, sleepers, wheels: car(12) };
}

/** Changes joints that are at work, and wakes some that sleep. */
function changeMachines({ strands, hand, sleepers, wheels }) {
  for (const id of wheels.slice(0, 2)) axis(id, 'steering', { min: 0.4, max: 0.4 });
  add('setTargetPosition', hand, 16, 3, 1);
  axis(sleepers[0], 'angleX', { speed: 2, maxForce: 500 });
  axis(sleepers[1], 'angleX', { min: 0.3 });
  add('destroyJoint', sleepers[2]);
  for (let i = 1; i < strands.length; i += 9) {
    add('destroy', strands[i][4].link);
    add('setEnabled', strands[i + 1][2].id, 0);
  }
}

export const machines = scene({}, () => {
  ground();
  const parts = buildMachines();
  run(50);
  changeMachines(parts);
  run(10, 2);
  run(40);
  return parts;
});
