// Nothing hops without restitution or sinks into what it lands on, whatever mass joints put behind a contact.
import { Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { CUBE, DT, expectNear, expectNone, makeSpace, makeWorld, run } from '../api/fixture.js';
import { BEDS, land, STRIKERS } from './landings.js';
import { range } from './levels.js';

const MASSES = [1, 8, 50, 1000];
const DROPS = [0.05, 0.3, 0.7, 1, 2];

// The soft solver's springs give under a load on a loose body, as they do in a stack.
const LOOSE_BEDS = ['a light slab', 'two light crates'];

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  const beds = Object.keys(BEDS).filter((bed) => solver !== Solver.Soft || !LOOSE_BEDS.includes(bed));
  const cases = Object.keys(STRIKERS).flatMap((striker) => beds.map((bed) => [striker, bed]));
  test.each(cases)('%s stops dead on %s', (striker, bed) => {
    const faults = [];
    for (const mass of MASSES) {
      for (const drop of DROPS) {
        const world = makeWorld({ solver });
        const { sink, hop } = land(world, BEDS[bed], STRIKERS[striker], { mass, drop, dt: DT });
        // A thing of light parts alone may have springs for joints, which give by up to 7 mm.
        if (sink > 0.02 || hop > (mass > 12 ? 0.003 : 0.007)) faults.push({ mass, drop, sink, hop });
        world.destroy();
      }
    }
    expectNone(faults);
  });

  test.each([2, 3, 6])('%d cubes that joints hold inside each other stop a ball at their face', (count) => {
    const world = makeSpace({ solver });
    const joints = range(count).map(() => world.fixed(world.body(CUBE), null));
    const ball = world.body(Shape.sphere(0.5), { position: [-6, 0, 0], velocity: [5, 0, 0] });
    run(world, 0.5);
    const force = () => Math.max(...joints.map((joint) => Math.hypot(...joint.force())));
    const early = force();
    run(world, 2);
    expectNear([ball.x, ball.vx], [-1, 0], 0.02);
    expect(force()).toBeLessThan(1.5 * early + 1);
  });
});
