import { expect } from 'vitest';
import { addColumn, addGround, BALL, DT, ids, makeWorld, record, run, state } from './fixture.js';

/** Makes calls that must be refused on a world in mid-run, then checks that it goes on as its untouched twin does. */
export function expectNoTrace(refuse, prepare) {
  const [world, twin] = [0, 1].map(() => {
    const each = makeWorld();
    addGround(each);
    addColumn(each, 2, { events: true });
    run(each, 1.5);
    each.body(BALL, { position: [0.2, 3, 0], angularVelocity: [1, 2, 3], tag: 4, userData: 'ball' });
    each.step(DT);
    return each;
  });
  const describeBody = (body) => [body.id, ...state(body), body.awake, body.tag, body.userData, body.mass()];
  const describeConstraint = (joint) => [joint.id, joint.enabled, joint.userData, joint.value()];
  const observe = (each) => [
    each.hash(),
    each.constraints.map(describeConstraint),
    each.tick,
    each.bodies.map(describeBody),
    ids(each.moved),
  ];
  const carryOn = (each) => [each.body(BALL, { position: [0, 6, 0] }).id, record(each, 1).length, observe(each)];
  prepare?.(twin);
  refuse(world, prepare?.(world));
  expect(observe(world)).toEqual(observe(twin));
  expect(carryOn(world)).toEqual(carryOn(twin));
}
