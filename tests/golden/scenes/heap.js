// One large island, stirred by a paddle, from which bodies are taken and to which more are added.
import { add, body, KINEMATIC, random, randoms, run, STATIC, scene, shape, times } from '../commands.js';
import { ground } from './props.js';

function makeKinds() {
  return [
    shape('sphere', 0.28),
    shape('box', 0.25, 0.25, 0.25),
    shape('capsule', 0.15, 0.18),
    shape('hull', 0, ...randoms(3 * 20, 0.27)),
    shape('box', 0.3, 0.12, 0.2),
    shape('hull', 0, ...randoms(3 * 300, 0.22)),
  ];
}

function tumble(kinds, index, position) {
  return body(kinds[index % kinds.length], {
    position,
    rotation: randoms(4, 1),
    velocity: [random(-1, 1), -3, random(-1, 1)],
    angularVelocity: randoms(3, 3),
    friction: random(0.1, 0.9),
    restitution: index % 7 === 0 ? 0.6 : 0,
    rollingResistance: index % 12 === 0 ? 0.1 : 0,
    layer: index % 50 === 0 ? 1 : 0,
    events: index % 5 === 0,
    persistedEvents: index % 97 === 0,
  });
}

export const heap = scene({}, () => {
  const kinds = makeKinds();
  ground();
  add('setLayersCollide', 1, 1, 0);
  const wallAlongX = shape('box', 6, 4, 0.5);
  const wallAlongZ = shape('box', 0.5, 4, 6);
  for (const side of [-6, 6]) {
    body(wallAlongX, { motion: STATIC, position: [0, 4, side] });
    body(wallAlongZ, { motion: STATIC, position: [side, 4, 0] });
  }
  body(shape('box', 3, 0.2, 0.15), { motion: KINEMATIC, position: [0, 0.2, 0], angularVelocity: [0, 1, 0] });
  const place = (cell) => ((cell % 15) - 7) * 0.7;
  const pieces = times(15 * 15 * 5, (i) =>
    tumble(kinds, i, [place(i), 0.8 + 0.7 * Math.floor(i / 225), place(Math.floor(i / 15))]),
  );
  run(45);

  for (let i = 0; i < pieces.length; i += 13) add('destroy', pieces[i]);
  run(5, 2);

  // These take the slots that were just freed, and more.
  for (let i = 0; i < 225; i++) tumble(kinds, i, [place(i), 3.5, place(Math.floor(i / 15))]);
  run(30);
});
