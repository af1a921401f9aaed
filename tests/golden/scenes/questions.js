// What a game asks between steps, and acts on: queries among falling props, and exact maths.
import { add, body, random, randoms, run, STATIC, scene, shape } from '../commands.js';
import { makeProps, rain } from './props.js';

export const questions = scene({}, () => {
  const props = makeProps();
  body(shape('heightField', 13, 17, -3, 0.5, ...randoms(13 * 13, 0.15)), { motion: STATIC });
  rain(props, 0);
  let size = 1e-300;
  for (let tick = 0; tick < 40; tick++) {
    for (const prop of props) {
      const [x, z] = randoms(2, 2);
      add('rayCast', x, 4, z, random(-1, 1), -5, 0);
      add('shapeCast', x, 4, z, 0, -5, random(-1, 1), prop);
      add('overlapShape', x, 0.5, z, prop);
      add('closestPoint', x, 1, z, 2);
      size *= 8.5;
      add('exact', size, random(-1, 1));
      add('exact', random(0, 10), random(-30, 30));
    }
    run(1);
  }
});
