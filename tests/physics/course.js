// Obstacles for characters, as lists of blocks that can be built in more than one way.
import { Shape } from 'cairn-physics';
import { expect } from 'vitest';
import { makeWorld } from '../api/fixture.js';
import { rotate } from '../api/maths.js';
import { IDENTITY, range, STATIC } from './levels.js';
import { makeTurnedWorld, turnFor } from './turned.js';

export const DEGREE = Math.PI / 180;

export const aboutY = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
export const aboutZ = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];

/** The block between two values on each axis, then turned about the origin and moved. */
export function block([x0, x1], [y0, y1], [z0, z1] = [-20, 20], rotation = IDENTITY, offset = [0, 0, 0]) {
  const middle = rotate(rotation, [(x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2]);
  const half = [(x1 - x0) / 2, (y1 - y0) / 2, (z1 - z0) / 2];
  return { half, rotation, position: middle.map((value, axis) => value + offset[axis]) };
}

export const FLOOR = block([-30, 30], [-1, 0], [-30, 30]);

/** A slope that rises along x through (x, y). */
export const ramp = (angle, x = 0, y = 0) => block([-12, 12], [-1, 0], [-20, 20], aboutZ(angle), [x, y, 0]);

/** They rise along x from x = 0, to a landing. */
export const stairs = (count, rise, tread) =>
  range(count).map((i) => block([i * tread, 25], [i * rise, (i + 1) * rise]));

function meshOf(blocks) {
  const vertices = [];
  const indices = [];
  for (const { half, position, rotation } of blocks) {
    const { vertices: corners, indices: own } = Shape.box(...half).triangles();
    indices.push(...Array.from(own, (index) => index + vertices.length / 3));
    for (let i = 0; i < corners.length; i += 3) {
      vertices.push(...rotate(rotation, [...corners.subarray(i, i + 3)]).map((value, axis) => value + position[axis]));
    }
  }
  return Shape.mesh(vertices, indices);
}

export const BUILDS = {
  boxes(world, blocks) {
    for (const { half, ...pose } of blocks) world.body(Shape.box(...half), { ...STATIC, ...pose });
  },
  'a mesh': (world, blocks) => world.body(meshOf(blocks), STATIC),
};

/** Each test has a random up of its own. */
export const UPS = {
  'y up': () => makeWorld(),
  'a random up': () => makeTurnedWorld(turnFor(expect.getState().currentTestName)),
};

export const COURSES = Object.keys(BUILDS).flatMap((build) => Object.keys(UPS).map((up) => [build, up]));

/** How deep a character is in the level on layer 0, by the nearest points to its core. */
export function depthIn(world, { x, y, z, radius, height }) {
  const samples = 4;
  const distances = range(samples + 1).map((i) => {
    const up = radius + ((height - 2 * radius) * i) / samples;
    return world.closestPoint(x, y + up, z, radius, 1)?.distance ?? radius;
  });
  return radius - Math.min(...distances);
}
