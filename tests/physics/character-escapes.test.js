// How a character gets out from under a lift, and out of a mesh.
import { GroundState, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, expectNear, position, run, velocity } from '../api/fixture.js';
import { aboutY, BUILDS, block, FLOOR, UPS } from './course.js';

describe.each(Object.keys(UPS))('with %s', (up) => {
  /** The lift is 4 m square, and stops with its underside at `lowest`. */
  function underLift({ start, speed, half = 0.15, lowest = 0.05, blocks = [] }) {
    const world = UPS[up]();
    BUILDS.boxes(world, [FLOOR, ...blocks]);
    const walker = world.character({ position: start });
    const falling = { motion: Motion.Kinematic, position: [0, 2 + half, 0], velocity: [0, -speed, 0] };
    const lift = world.body(Shape.box(2, half, 2), falling);
    const expectOnFloor = () => expectNear([walker.y, walker.groundState], [0, GroundState.OnGround], 1e-3);
    run(world, DT * Math.floor((2 - lowest) / speed / DT), expectOnFloor);
    lift.setVelocity(0, 0, 0);
    run(world, 1.5, expectOnFloor);
    expectNear(velocity(walker), [0, 0, 0], 0.01);
    return walker;
  }

  test.each([0.5, 2, 8])('a lift that comes down at %d m/s pushes it aside, toward the nearest edge', (speed) => {
    for (const half of [0.15, 1.5]) {
      const { x, z } = underLift({ start: [0.8, 0, 0.1], speed, half });
      expectNear(x, 2.45, 0.2);
      expect(Math.abs(z)).toBeLessThan(1.2);
    }
  });

  test('a lift in a shaft pushes it out of the open side, and not into a wall', () => {
    const blocks = [block([2.05, 3], [0, 9]), block([-9, 9], [0, 9], [2.05, 3]), block([-9, 9], [0, 9], [-3, -2.05])];
    expectNear(underLift({ start: [1.2, 0, 0], speed: 1, blocks }).x, -2.45, 0.2);
  });

  test.each([1, 3, 8])('beside a wall, a thick lift at %d m/s pushes it all the way to a free edge', (speed) => {
    for (const half of [0.5, 2]) {
      const { z } = underLift({ start: [-1.65, 0, 0.1], speed, half, blocks: [block([-3, -2], [0, 9])] });
      expect(Math.abs(z)).toBeGreaterThan(2.29);
    }
  });

  test('a lift that stops at its chest does not leave it inside', () => {
    const { x, z } = underLift({ start: [0, 0, 0], speed: 8, lowest: 1.3 });
    expect(Math.max(Math.abs(x), Math.abs(z))).toBeGreaterThan(2.29);
  });

  test.each([0.2, 1, 4, 30])('at %d m/s it leaves a mesh by the back of a wall, and cannot get in again', (speed) => {
    for (const angle of [0, 0.7]) {
      const world = UPS[up]();
      BUILDS.boxes(world, [FLOOR]);
      BUILDS['a mesh'](world, [block([-20, 0], [0, 9], [-20, 20], aboutY(angle))]);
      const [x, z] = [Math.cos(angle), -Math.sin(angle)];
      const walker = world.character({ position: [-0.2 * x, 0, -0.2 * z] });
      walker.move(speed * x, speed * z);
      run(world, 0.4 + 0.3 / speed);
      expect(walker.x * x + walker.z * z).toBeGreaterThan(0.32);
      walker.move(-speed * x, -speed * z);
      run(world, 2.5);
      expectNear(position(walker), [0.3 * x, 0, 0.3 * z], 2e-3);
    }
  });

  test('it jumps out through the top of a mesh, and stands on that', () => {
    const world = UPS[up]();
    BUILDS.boxes(world, [FLOOR]);
    BUILDS['a mesh'](world, [block([-20, 20], [-0.5, 2.2])]);
    const walker = world.character({ position: [0, 0, 0] });
    run(world, 0.1);
    expectNear(walker.y, 0, 1e-4);
    walker.jump(6);
    run(world, 1.5);
    expectNear(position(walker), [0, 2.2, 0], 1e-3);
  });
});
