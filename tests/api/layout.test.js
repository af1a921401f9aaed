// The build makes offsets, constants and exports from the header. These are what is still written by hand.
import { ContactKind, GroundState, Motion, Solver, version } from 'cairn-physics';
import { expect, test } from 'vitest';
import * as layout from '../../bindings-ts/api/module/layout.generated.ts';

const capitalised = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name[0].toUpperCase() + name.slice(1), value]));

test.each([
  ['Motion', Motion, layout.MOTION],
  ['Solver', Solver, layout.SOLVER],
  ['ContactKind', ContactKind, layout.CONTACT_KIND],
  ['GroundState', GroundState, layout.GROUND_STATE],
])('the public enum %s has the numbers of the header', (_, values, own) => {
  expect(values).toEqual(capitalised(own));
});

test('the header has the version of the package', () => {
  const { versionMajor, versionMinor, versionPatch } = layout.LIMITS;
  expect(`${versionMajor}.${versionMinor}.${versionPatch}`).toBe(version());
});

test('a cn_BodyDef begins as a cn_BodyState does', () => {
  const offsets = ({ position, rotation, velocity, angularVelocity }) => [
    position,
    rotation,
    velocity,
    angularVelocity,
  ];
  expect([...offsets(layout.BODY_DEF), layout.BODY_DEF.options]).toEqual([
    ...offsets(layout.BODY_STATE),
    layout.BODY_STATE.size,
  ]);
});
