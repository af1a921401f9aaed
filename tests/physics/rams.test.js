// Rows of bodies that a striker gathers within a step.
import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { expectNone, makeWorld, state } from '../api/fixture.js';
import { list } from '../api/levels.js';

const RAMS = ['motor', 'kinematic', 'heavy'];

/** A ram, and then the crates that stand in its way, half of `half` apart. */
function addRow(world, { ram, half, count, speed }) {
  world.body(Shape.plane(), { motion: Motion.Static });
  const striker = world.body(Shape.box(half, half, 3 * half), {
    position: [-5 * half, 1.1 * half, 0],
    velocity: [speed, 0, 0],
    ...(ram === 'kinematic' ? { motion: Motion.Kinematic } : { mass: 100, gravityFactor: 0 }),
  });
  if (ram === 'motor') world.slider(striker, null, [0, 0, 0], [1, 0, 0], { motor: { speed, maxForce: 5e4 } });
  const crate = Shape.box(half, half, half);
  return [striker, ...list(count, (i) => world.body(crate, { position: [2.5 * half * i, half, 0], mass: 1 }))];
}

describe.each(Object.entries(Solver))('under the %s solver', (_name, solver) => {
  test.each(RAMS)('a %s ram gathers a spaced row without pressing it together', (ram) => {
    const faults = [];
    for (const hertz of [30, 60, 120]) {
      for (const [half, count, speed] of [
        [0.1, 3, 5],
        [0.1, 5, 8],
        [0.05, 8, 3],
        [0.4, 4, 15],
      ]) {
        const world = makeWorld({ solver });
        const row = addRow(world, { ram, half, count, speed });
        let overlap = 0;
        for (let i = 0; i < 0.4 * hertz; i++) {
          world.step(1 / hertz);
          overlap = Math.max(overlap, ...list(count, (k) => row[k].x + 2 * half - row[k + 1].x));
        }
        if (overlap > 0.05 * half || !(row[count].vx > 0.8 * speed))
          faults.push(`${count} of ${half} m at ${speed} m/s and ${hertz} Hz: ${overlap} m, ${row[count].vx} m/s`);
      }
    }
    expectNone(faults);
  });

  test.each([4, 8])('a crate that starts deep in a ram at %d m/s gets out of it', (speed) => {
    const world = makeWorld({ solver });
    const [ram, crate] = addRow(world, { ram: 'kinematic', half: 0.1, count: 1, speed });
    crate.set({ position: [ram.x + 0.14, 0.1, 0] });
    for (let i = 0; i < 20; i++) world.step(1 / 60);
    expect(crate.x - ram.x).toBeGreaterThan(0.195);
  });

  test('a ram gives the same bits with threads and after a restore', () => {
    function history(options, afterStep) {
      const world = makeWorld({ solver, ...options });
      const row = addRow(world, { ram: 'motor', half: 0.1, count: 6, speed: 8 });
      for (let i = 0; i < 12; i++) {
        world.step(1 / 30);
        afterStep?.(world);
      }
      return row.map(state);
    }
    const expected = history({});
    expect(history({ threads: 3 })).toEqual(expected);
    expect(history({}, (world) => world.restoreState(world.saveState()))).toEqual(expected);
  });
});
