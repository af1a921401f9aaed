// A hammock catches a soft body and small bodies, while a rope swings a weight and drapes over its edge.
import { sheet } from '../../support/sheet.js';
import { add, body, countBody, countPart, random, run, scene, set, shape, times } from '../commands.js';
import { ground } from './props.js';

const OCTAHEDRON = {
  vertices: [0, 1, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, 0, 0, 1, 0, -1, 0].map((each) => each / 4),
  indices: [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1, 5, 2, 1, 5, 3, 2, 5, 4, 3, 5, 1, 4],
};

const numbersOf = ({ vertices, indices }) => [vertices.length / 3, ...vertices, ...indices];

function deformable(...command) {
  add(...command);
  const made = { body: countBody(), part: countPart() };
  set(made.body, { events: true, friction: 0.5 });
  return made;
}

function pin({ part }, to, index) {
  add('pin', part, to, index);
  countPart();
}

export const hammock = scene({}, () => {
  ground();
  const cloth = deformable('cloth', 1, 0, 0.5, 0, ...numbersOf(sheet(6, 1.5)));
  for (const corner of [0, 6, 42, 48]) pin(cloth, 0, corner);
  const jelly = deformable('softBody', 0.17, -0.25, 0.8, 0.1, ...numbersOf(OCTAHEDRON));
  const rope = deformable('rope', 12, -0.5, 0.7, -0.4, 1.1, 0.7, -0.4);
  pin(rope, 0, 0);
  const shapes = [shape('sphere', 0.06), shape('box', 0.05, 0.05, 0.05), shape('capsule', 0.04, 0.04)];
  pin(rope, body(shapes[1], { position: [1.1, 0.7, -0.4], mass: 0.3 }), 12);
  times(12, (i) =>
    body(shapes[i % 3], { position: [0.25 * (i % 4) - 0.35, random(1.15, 1.3), 0.4 * (i >> 2) - 0.4], mass: 0.1 }),
  );
  for (const collisionSteps of [1, 2]) {
    run(22, collisionSteps);
    for (const { part } of [cloth, jelly, rope]) add('points', part, 1 / collisionSteps);
    add('cut', collisionSteps === 1 ? cloth.part : rope.part, 5);
  }
  run(4);
  return { cloth, jelly, rope };
});
