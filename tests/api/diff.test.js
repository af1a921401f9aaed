import { Motion } from 'cairn-physics';
import { expect, test } from 'vitest';
import { addColumn, addGround, BALL, DT, expectRefusal, makeWorld, run } from './fixture.js';

function scene(options) {
  const world = makeWorld(options);
  addGround(world);
  const [low, high] = addColumn(world, 2);
  const free = world.body(BALL, { position: [9, 9, 9] });
  const hinge = world.hinge(free, null, [9, 9, 9], [1, 0, 0]);
  const drive = world.drive(free, null);
  return { world, low, high, free, hinge, drive };
}

/** The hashes must notice whatever it does. */
function checkedDiff(mine, theirs) {
  const differences = mine.diff(theirs);
  expect(mine.hash() === theirs.hash(), JSON.stringify(differences)).toBe(differences.length === 0);
  return differences;
}

function diffAfter(change) {
  const [mine, theirs] = [scene(), scene()];
  change(mine);
  return checkedDiff(mine.world, theirs.world);
}

test('worlds that have had the same calls do not differ, whatever their threads and slots', () => {
  const [first, second] = [scene(), scene({ threads: 2, maxBodies: 1000 })];
  const start = second.world.saveState();
  second.low.destroy();
  second.world.body(BALL);
  second.world.restoreState(start);
  for (const { world } of [first, second]) run(world, 0.3);
  expect([first.world.diff(second.world), first.world.diff(first.world)]).toEqual([[], []]);
});

test('a difference names its body and field, with both values', () => {
  expect(diffAfter(({ high }) => high.setVelocity(0, -1.5, 0))).toEqual([
    { subject: 'body', id: 3, field: 'vy', value: -1.5, otherValue: 0 },
  ]);
});

test.each(
  Object.entries({
    tag: 7,
    friction: 0.5,
    staticFriction: 0.75,
    restitution: 0.25,
    rollingResistance: 0.125,
    surfaceVelocity: [1, 2, 3],
    linearDamping: 2,
    maxAngularSpeed: 3,
    density: 4,
    mass: 5,
    centerOfMass: [0.25, 0, 0],
    inertia: [1, 2, 3],
    oneWay: [0, 1, 0],
    motion: Motion.Kinematic,
    layer: 9,
    enabled: false,
    sleeping: false,
    sleepSpeed: 0.5,
    sensor: true,
    continuous: true,
    preSolve: true,
  }),
)("a body's %s is read back as it was set", (field, value) => {
  expect(diffAfter(({ low }) => low.set({ [field]: value }))).toContainEqual(
    expect.objectContaining({ subject: 'body', id: 2, field, value }),
  );
});

test.each([
  ['body', 2, 'z', 1e-9, ({ low }) => low.setPosition(0, 0.5, 1e-9)],
  ['body', 2, 'wz', 2, ({ low }) => low.setAngularVelocity(0, 0, 2)],
  ['body', 2, 'force', [1, 2, 3], ({ low }) => low.applyForce(1, 2, 3)],
  ['body', 2, 'torque', [1, 2, 3], ({ low }) => low.applyTorque(1, 2, 3)],
  ['body', 2, 'awake', false, ({ low }) => low.sleep()],
  ['body', 2, 'shape', expect.stringMatching(/^[\da-f]{16}$/), ({ low }) => low.setShape(BALL)],
  ['body', 2, 'exists', false, ({ low }) => low.destroy()],
  ['body', 5, 'exists', true, ({ world }) => world.body(BALL)],
  ['constraint', 1, 'exists', false, ({ hinge }) => hinge.destroy()],
  ['constraint', 1, 'angleX.max', 0.5, ({ hinge }) => hinge.setLimits(-1, 0.5)],
  ['constraint', 1, 'angleX.motor.maxForce', 8, ({ hinge }) => hinge.set({ motor: { speed: 1, maxForce: 8 } })],
  ['constraint', 1, 'breakTorque', 6, ({ hinge }) => hinge.set({ breakTorque: 6 })],
  ['constraint', 1, 'collide', true, ({ hinge }) => hinge.set({ collide: true })],
  ['constraint', 2, 'targetPosition', [1, 2, 3], ({ drive }) => drive.setTargetPosition(1, 2, 3)],
  ['constraint', 2, 'maxTorque', 4, ({ drive }) => drive.set({ maxTorque: 4 })],
  ['world', 0, 'tick', 1, ({ world }) => world.step(DT)],
  ['world', 0, 'gravity', [1, 2, 3], ({ world }) => world.setGravity(1, 2, 3)],
  ['world', 0, 'layers', expect.arrayContaining([2 ** 32 - 9]), ({ world }) => world.setLayersCollide(3, 3, false)],
  ['world', 0, 'excludedPairs', [2, 3], ({ world, low, high }) => world.setBodiesCollide(high, low, false)],
])('%s %i differs in %s', (subject, id, field, value, change) => {
  expect(diffAfter(change)).toContainEqual(expect.objectContaining({ subject, id, field, value }));
});

test('settings come first, and the lists of the two worlds mirror each other', () => {
  const [mine, theirs] = [scene({ sleeping: false }), scene()];
  mine.low.tag = 1;
  mine.hinge.destroy();
  const differences = mine.world.diff(theirs.world);
  expect(differences.map(({ field }) => field)).toEqual(['sleeping', 'tag', 'exists']);
  expect(theirs.world.diff(mine.world)).toEqual(
    differences.map((each) => ({ ...each, value: each.otherValue, otherValue: each.value })),
  );
});

test('it says so when only the solver remembers a difference', () => {
  const [mine, theirs] = [scene({ sleeping: false }), scene({ sleeping: false })];
  for (const { world } of [mine, theirs]) run(world, 0.3);
  // The contact between them begins anew, without its impulses.
  mine.world.setBodiesCollide(mine.low, mine.high, false);
  mine.world.setBodiesCollide(mine.low, mine.high, true);
  theirs.low.wake();
  theirs.high.wake();
  expect(mine.world.diff(theirs.world)).toEqual([
    { subject: 'world', id: 0, field: 'hidden', value: mine.world.hash(), otherValue: theirs.world.hash() },
  ]);
});

test.each([
  ['sleepSpeed', 0],
  ['staticFriction', 0],
  ['mass', 2],
])("a body's unset %s is null", (field, value) => {
  expect(diffAfter(({ low }) => low.set({ [field]: value }))).toEqual([
    { subject: 'body', id: 2, field, value, otherValue: null },
  ]);
});

test.each(['minRestitutionSpeed', 'penetrationSlop', 'speculativeDistance', 'contactHertz', 'jointHertz'])(
  "a world's unset %s is null",
  (field) => {
    expect(checkedDiff(makeWorld(), makeWorld({ [field]: 2 }))).toEqual([
      { subject: 'world', id: 0, field, value: null, otherValue: 2 },
    ]);
  },
);

test('it takes only a world', () => {
  const { world } = scene();
  for (const other of [undefined, {}, world.saveState()]) {
    expectRefusal(() => world.diff(other), 'INVALID_ARGUMENT', 'other');
  }
});

test.each([
  ...['lengthUnit', 'sleepSpeed', 'sleepTime', 'minRestitutionSpeed', 'penetrationSlop', 'speculativeDistance'],
  ...['contactHertz', 'jointHertz', 'subSteps', 'solver'],
])('the hash notices the setting %s', (field) => {
  const [mine, theirs] = (field === 'solver' ? [0, 1] : [1, 2]).map((value) => makeWorld({ [field]: value }));
  expect(checkedDiff(mine, theirs).map((each) => each.field)).toContain(field);
});

test.each([
  ['lastBodyId', (world) => world.body(BALL, { position: [0, 50, 0] })],
  ['lastConstraintId', (world) => world.ball(world.bodies[3], null, [9, 9, 9], { enabled: false })],
  ['lastPartId', (world) => world.force({ type: 'drag', bodies: [] })],
])('the hash notices %s', (field, make) => {
  expect(diffAfter(({ world }) => make(world).destroy()).map((each) => each.field)).toEqual([field]);
});

test('the hash notices an event that is still to come', () => {
  const [mine, theirs] = [0.5, 9].map((height) => {
    const world = makeWorld();
    addGround(world);
    const ball = world.body(BALL, { position: [0, height, 0], events: true });
    world.step(DT);
    ball.destroy();
    return world;
  });
  expect(checkedDiff(mine, theirs).map((each) => each.field)).toEqual(['endedPairs']);
});
