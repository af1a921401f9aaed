// A world in which no setting but the solver is the default.
import { body, joint, randoms, run, STATIC, scene, shape, times, WORLD } from '../commands.js';
import { makeProps } from './props.js';

const SETTINGS = {
  lengthUnit: 100,
  gravity: [50, -900, 0],
  sleeping: false,
  subSteps: 7,
  contactHertz: 40,
  jointHertz: 50,
  minRestitutionSpeed: 20,
  penetrationSlop: 0.05,
  speculativeDistance: 0.5,
};

export const centimetres = scene(SETTINGS, () => {
  const props = makeProps().map((prop) => shape('scaled', prop, 20, 20, 20));
  body(shape('plane'), { motion: STATIC });
  const ids = times(32, (i) => {
    const pose = { position: [16 * (i % 2), 10 + 16 * (i >> 2), 8 * (i & 2)], rotation: randoms(4, 1) };
    return body(props[i % props.length], { ...pose, restitution: 0.4, events: true });
  });
  joint('ball', ids.at(-1), WORLD, [0, 140, 0], [0, 1, 0]);
  run(60);
});
