// The exports that belong to no world.
import assert from 'node:assert/strict';
import { expectNear } from '../../api/fixture.js';
import { list } from '../../api/levels.js';

const likeMath = ['sin', 'cos', 'atan2', 'exp', 'log', 'pow'].map((name) => [
  `exact.${name}`,
  {
    weight: 1,
    anyNumbers: true,
    args: ({ roll }) => list(Math[name].length, () => roll.between(0.1, 3)),
    after: (_, result, ...args) => expectNear(result, Math[name](...args), 1e-14),
  },
]);

const rotationMaker = (args) => ({
  weight: 1,
  args,
  after: (_, rotation) => expectNear(Math.hypot(...rotation), 1, 1e-15),
});

export const FUNCTION_CALLS = {
  ...Object.fromEntries(likeMath),
  'exact.random': {
    weight: 1,
    args: ({ roll }) => roll.vector(1e6).slice(1),
    after: (_, value) => assert.ok(value >= 0 && value < 1),
  },
  'exact.quatFromAxisAngle': rotationMaker(({ roll }) => roll.turn()),
  'exact.quatFromEuler': rotationMaker(({ roll }) => [...roll.vector(9), roll.pick(['XYZ', 'ZYX']), roll.output(4)]),
  version: { weight: 1, after: (_, version) => assert.match(version, /^\d+\.\d+\.\d+/) },
};
