// A world that is turned as a whole, with its gravity, behind objects that show it upright. So a test that was written
// with y for up runs under any other.
import { G, makeWorld, seededRandom } from '../api/fixture.js';
import { compose, inverse, rotate } from '../api/maths.js';

/** Uniform over all rotations. */
export function randomTurn(random) {
  const [share, a, b] = [random(), 2 * Math.PI * random(), 2 * Math.PI * random()];
  const [r, s] = [Math.sqrt(share), Math.sqrt(1 - share)];
  return [r * Math.sin(a), r * Math.cos(a), s * Math.sin(b), s * Math.cos(b)];
}

/** Another for each text, and for each value of CAIRN_UP_SEED. */
export function turnFor(text) {
  const first = Number(process.env.CAIRN_UP_SEED ?? 1);
  return randomTurn(seededRandom([...text].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 1e6, first)));
}

export function makeTurnedWorld(turn, options) {
  const out = (vector = [0, 0, 0]) => rotate(turn, vector);
  const world = makeWorld({ ...options, gravity: out([0, -G, 0]) });

  function upright(real) {
    const view = {
      body: real.body,
      world,
      move: (vx, vz) => real.walk(...out([vx, 0, vz])),
      setVelocity: (...velocity) => real.setVelocity(...out(velocity)),
      jump: (speed) => real.jump(speed),
      setHeight: (height) => real.setHeight(height),
    };
    const show = (name, get) => Object.defineProperty(view, name, { get });
    for (const name of ['radius', 'height', 'groundState']) show(name, () => real[name]);
    for (const prefix of ['', 'v', 'n']) {
      const [x, y, z] = [...'xyz'].map((axis) => prefix + axis);
      for (const [i, name] of [x, y, z].entries())
        show(name, () => rotate(inverse(turn), [real[x], real[y], real[z]])[i]);
    }
    return view;
  }

  return {
    body: (shape, { position, velocity, rotation = [0, 0, 0, 1], ...rest }) =>
      world.body(shape, {
        ...rest,
        position: out(position),
        velocity: out(velocity),
        rotation: compose(turn, rotation),
      }),
    character: ({ position, ...rest }) => upright(world.character({ ...rest, position: out(position) })),
    closestPoint: (x, y, z, ...rest) => world.closestPoint(...out([x, y, z]), ...rest),
    step: (dt) => world.step(dt),
  };
}
