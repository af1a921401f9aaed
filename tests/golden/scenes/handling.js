// Every option of a body, given at first and changed later, and every call that moves or pushes one.
import { add, body, DT, DYNAMIC, KINEMATIC, randoms, run, STATIC, scene, set, shape, times } from '../commands.js';
import { ground, makeProps } from './props.js';

const OPTIONS = [
  { density: 300, tag: 1.5 },
  { mass: 4, centerOfMass: [0.1, -0.05, 0] },
  { inertia: [1, 2, 3], inertiaRotation: [1, 2, 0, 3] },
  { linearDamping: 2, angularDamping: 3 },
  { gravityFactor: -0.2 },
  { maxSpeed: 1, maxAngularSpeed: 2 },
  { lockPosition: [1, 0, 1], lockRotation: [1, 0, 0] },
  { enabled: false },
  { sleeping: false },
  { motion: KINEMATIC },
  { sensor: true, events: true },
];

function meddle(ids, tick) {
  const pick = (offset) => ids[(3 * tick + 7 * offset) % ids.length];
  add('applyForce', pick(0), ...randoms(3, 500));
  add('applyForceAt', pick(1), ...randoms(3, 50), ...randoms(3, 2));
  add('applyTorque', pick(2), ...randoms(3, 20));
  add('applyImpulseAt', pick(3), ...randoms(3, 2), ...randoms(3, 2));
  add('applyAngularImpulse', pick(4), ...randoms(3, 1));
  if (tick % 8 !== 0) return;
  add('setVelocity', pick(5), ...randoms(3, 3));
  add('setAngularVelocity', pick(6), ...randoms(3, 9));
  add('setRotation', pick(7), ...randoms(4, 1));
  add('setTransform', pick(8), tick / 8 - 4, 3, 0, ...randoms(4, 1));
  add('sleep', pick(9));
}

export const handling = scene({}, () => {
  const props = makeProps();
  ground();
  const ids = times(4 * OPTIONS.length, (i) => {
    const flight = { position: [(i % 7) - 3, 0.6, Math.floor(i / 7) - 3], angularVelocity: randoms(3, 6) };
    return body(props[i % props.length], { ...flight, ...OPTIONS[i % OPTIONS.length] });
  });
  const lift = body(shape('box', 1, 0.1, 1), { motion: KINEMATIC, position: [0, 0.1, -12] });
  const rider = body(props[1], { position: [0, 0.3, -12] });
  add('sleep', rider);
  add('wake', rider);
  add('moveTo', lift, 0.5, 1.5, -12, 0, 0.3, 0, 1, 2);
  // Far out, where single precision has nothing left.
  body(props[1], { motion: STATIC, position: [1e7, 0, 0] });
  body(props[0], { position: [1e7 + 0.26, 1, 0.1], events: true });

  for (let tick = 0; tick < 80; tick++) {
    meddle(ids, tick);
    if (tick === 40) {
      for (const [i, id] of ids.entries())
        set(id, { enabled: true, motion: DYNAMIC, ...OPTIONS[(i + 3) % OPTIONS.length] });
      add('optimize');
    }
    add('step', tick % 5 === 0 ? DT / 2 : DT, 1);
  }
  run(10, 3);
});
