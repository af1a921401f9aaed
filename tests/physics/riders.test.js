// Loose bodies that go round with a free drum or carousel.
import { Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { expectNone, G, makeWorld, UNDAMPED } from '../api/fixture.js';
import { list } from '../api/levels.js';

const HALF = 0.04;
const ORBIT = 0.46;

const drum = () =>
  Shape.compound(
    list(12, (i) => {
      const angle = (i * Math.PI) / 6;
      return {
        shape: Shape.box(0.01, 0.145, 0.2),
        position: [0.51 * Math.cos(angle), 0.51 * Math.sin(angle), 0],
        rotation: [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)],
      };
    }),
  );

/** The least and the greatest angular momentum about z, as shares of the first. */
function momentumRange(solver, { flat, hinged, mass, count, rate, hertz, seconds }) {
  const world = makeWorld({ solver, gravity: [0, 0, flat ? -G : 0] });
  const turning = { ...UNDAMPED, friction: 2, angularVelocity: [0, 0, rate] };
  const moment = mass / 4;
  const shape = flat ? Shape.box(0.6, 0.6, HALF) : drum();
  const carrier = world.body(shape, { ...turning, mass, inertia: [moment / 2, moment / 2, moment] });
  if (hinged) world.hinge(carrier, null, [0, 0, 0], [0, 0, 1]);
  const riders = list(count, (i) => {
    const [x, y] = [ORBIT * Math.cos((i * Math.PI) / 2), ORBIT * Math.sin((i * Math.PI) / 2)];
    const start = { position: [x, y, flat ? 2 * HALF : 0], velocity: [-rate * y, rate * x, 0] };
    return world.body(Shape.box(HALF, HALF, HALF), { ...turning, ...start, mass: 1 });
  });
  const sum = (term) => [carrier, ...riders].reduce((total, body) => total + body.mass() * term(body), 0);
  // A loose drum turns about the common centre of mass.
  const drift = () => (sum((b) => b.x) * sum((b) => b.vy) - sum((b) => b.y) * sum((b) => b.vx)) / (mass + count);
  const spin = (body) => body.wz * (body === carrier ? moment / mass : (2 / 3) * HALF ** 2);
  const momentum = () => sum((b) => b.x * b.vy - b.y * b.vx + spin(b)) - (hinged ? 0 : drift());
  const first = momentum();
  const shares = list(seconds * hertz, () => {
    world.step(1 / hertz);
    return momentum() / first;
  });
  return [Math.min(...shares), Math.max(...shares)];
}

describe.each(Object.entries(Solver))('under the %s solver', (_name, solver) => {
  test.each([
    ['a hinged drum', { hinged: true, mass: 5, count: 4, rate: 5 }],
    ['a loose drum', { mass: 5, count: 4, rate: 5 }],
    ['a light drum with one rider', { mass: 1, count: 1, rate: 4 }],
    ['a carousel', { flat: true, hinged: true, mass: 5, count: 4, rate: 2 }],
  ])('%s keeps its angular momentum', (_kind, scene) => {
    const faults = [];
    for (const hertz of [30, 60, 240]) {
      const [least, most] = momentumRange(solver, { ...scene, hertz, seconds: 3 });
      if (least < 0.97 || most > 1.005) faults.push(`${hertz} Hz: ${least} to ${most}`);
    }
    expectNone(faults);
  });

  test('cubes that rattle in a fast drum do not spin it up', () => {
    const [, most] = momentumRange(solver, { mass: 5, count: 4, rate: 20, hertz: 120, seconds: 25 });
    expect(most).toBeLessThan(1.05);
  });
});
