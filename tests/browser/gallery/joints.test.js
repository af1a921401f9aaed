// Every scene under every solver, played without a page.
import { Particles, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { press } from '../../../web-demo/src/input/inputs.ts';
import { advance, NAMES, readoutsOf, start } from './runs.js';

const SECONDS = 20;
/** A step of thousands of particles costs as much as a second of most scenes. */
const PARTICLE_SECONDS = 2;
/** In metres. The manual lets the joints of a small tree that bears little give this much, and no others give more. */
const MOST_GAP = 0.007;
/** The same, for the step in which a ragdoll is struck. */
const MOST_STRUCK_GAP = 0.015;

const along = (joint, ...axes) => Math.hypot(...axes.map((name) => joint.axis(name).value()));
const beyond = (value, max) => Math.max(0, value - max);

/** How far each kind of joint has come apart, leaving out the ways in which it is meant to move. */
const GAPS = {
  ball: (joint) => along(joint, 'distance'),
  hinge: (joint) => along(joint, 'distance'),
  fixed: (joint) => along(joint, 'distance'),
  slider: (joint) => along(joint, 'y', 'z'),
  wheel: (joint) => along(joint, 'x', 'z'),
  // The drill travels along its y. The glTF level's are hinges.
  sixDof: (joint, scene) => (scene === 'joints' ? along(joint, 'x', 'z') : along(joint, 'distance')),
  distance: (joint, scene) => beyond(joint.value(), { joints: 2.4, machines: 0.9 }[scene]),
  gear: (joint) => Math.abs(joint.value()),
  pulley: (joint) => beyond(joint.value(), joint.get().max),
  path: (joint) => along(joint, 'y', 'z'),
  // It pulls with a bounded force, and holds nothing.
  drive: () => 0,
};

describe.each(['Auto', 'Soft', 'Coupled'])('under Solver.%s', (solver) => {
  test.each(NAMES)(
    `%s stays finite and in one piece for ${SECONDS} s, or with particles ${PARTICLE_SECONDS}`,
    async (name) => {
      const run = await start(name, Solver[solver]);
      let worst = { gap: 0 };
      const pours = run.world.parts.some((part) => part instanceof Particles);
      advance(run, pours ? PARTICLE_SECONDS : SECONDS, () => {
        for (const joint of run.worlds.flatMap((world) => world.constraints)) {
          const gap = joint.enabled ? GAPS[joint.kind](joint, name) : 0;
          if (gap > worst.gap || Number.isNaN(gap))
            worst = { gap, kind: joint.kind, id: joint.id, tick: run.world.tick };
        }
      });
      expect(worst.gap, JSON.stringify(worst)).toBeLessThan(name === 'ragdolls' ? MOST_STRUCK_GAP : MOST_GAP);
      const bodies = run.worlds.flatMap((world) => world.bodies);
      expect(bodies.filter(({ x, y, z }) => !Number.isFinite(x + y + z))).toEqual([]);
    },
  );
});

test('the rope bridge bears two crates until it is cut, and then drops them without flinging anything', async () => {
  const run = await start('crane');
  const crates = run.world.bodies.filter((body) => body.get().mass === 60).slice(0, 2);
  let fastest = 0;
  function play(...buttons) {
    for (const label of buttons) run.give(press(label));
    advance(run, 2, () => {
      fastest = Math.max(fastest, ...run.world.bodies.map(({ vx, vy, vz }) => Math.hypot(vx, vy, vz)));
    });
    return crates.map(({ y }) => y);
  }
  expect(play('Magnet').filter((y) => y > 1.5 && y < 2.6).length).toBe(2);
  expect(Math.max(...play('Cut', 'Cut'))).toBeLessThan(1.2);
  expect(fastest).toBeLessThan(15);
});

test('the trampoline throws a ball back up, and tears under the iron one', async () => {
  const run = await start('trampoline');
  const ball = run.world.bodies.at(-1);
  let highest = 0;
  advance(run, 1);
  advance(run, 1, () => {
    highest = Math.max(highest, ball.y);
  });
  expect(highest).toBeGreaterThan(2);
  expect(readoutsOf(run).Torn).toBe('0 triangles');
  run.give(press('Iron ball'));
  advance(run, 1.5);
  expect(run.world.bodies.at(-1).y).toBeLessThan(0.5);
  expect(readoutsOf(run).Torn).not.toBe('0 triangles');
});
