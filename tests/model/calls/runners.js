// Times here are binary fractions, so the model's sums are exact.
import assert from 'node:assert/strict';
import { Subject } from '../subject.js';

const TIME_STEP = 1 / 64;
const MAX_STEPS = 3;

function check({ it: { real, facts } }) {
  assert.deepEqual([real.state, real.alpha], [facts.state, facts.alpha]);
}

const halt = (facts, state) => Object.assign(facts, { state, owed: 0, alpha: 1 });

const switching = (change) => ({
  lasting: true,
  after(context) {
    change(context.it.facts);
    check(context);
  },
});

/** Its steps and their events must be those that the world has told the model of. */
function stepping({ it, world }, make) {
  const { tick } = world.facts;
  it.facts.contacts.length = 0;
  const result = make();
  assert.deepEqual(it.real.contacts, it.facts.contacts);
  return [result, world.facts.tick - tick];
}

export const RUNNER_CALLS = {
  'new Runner': {
    needs: 'World',
    args({ roll, scene }) {
      const world = scene.pick(roll, 'World');
      const afterStep = (dt) => {
        world.noteStep(dt);
        afterStep.contacts.push(...world.real.contacts);
      };
      afterStep.contacts = [];
      return [world, { timeStep: TIME_STEP, maxSteps: MAX_STEPS, afterStep }];
    },
    after({ scene }, real, world, { afterStep: { contacts } }) {
      scene.admit('Runner', new Subject(real, world, { state: 'playing', owed: 0, alpha: 1, contacts }));
    },
  },
  'Runner#update': {
    weight: 10,
    changes: true,
    args: ({ roll }) => [(roll.whole(20) * TIME_STEP) / 4],
    around(context, update, seconds) {
      const { facts } = context.it;
      const owed = facts.state === 'playing' ? facts.owed + seconds / TIME_STEP : 0;
      if (facts.state === 'playing') Object.assign(facts, { owed: owed % 1, alpha: owed % 1 });
      const [taken, steps] = stepping(context, update);
      assert.equal(taken, steps);
      // A call from `onPreSolve` may have paused it.
      if (facts.state === 'playing' || owed === 0) assert.equal(taken, Math.min(Math.floor(owed), MAX_STEPS));
    },
    after: check,
    refused: check,
  },
  'Runner#stepOnce': {
    changes: true,
    around(context, stepOnce) {
      halt(context.it.facts, 'paused');
      assert.equal(stepping(context, stepOnce)[1], 1);
    },
    after: check,
    refused: check,
  },
  'Runner#play': { ...switching((facts) => Object.assign(facts, { state: 'playing' })), weight: 6 },
  'Runner#pause': switching((facts) => Object.assign(facts, { state: 'paused' })),
  'Runner#stop': switching((facts) => halt(facts, 'stopped')),
};
