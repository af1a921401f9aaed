// A recording of random calls, and what a replay of it must show.
import { Shape } from 'cairn-physics';
import { DT, makeWorld, seededRandom, state } from './fixture.js';
import { addFloors, isRigid, randomCall } from './random-calls.js';

// Forms that randomCall does not have.
const MORE_CALLS = [
  (body, x) => body.setPosition(x, 2, 0),
  (body, x) => body.setRotation(x, 1, 2, 3),
  (body, x) => body.applyImpulse(x, 300, 0),
  (body, x) => body.applyImpulseAt(x, 30, 0, 0, 0, 0),
  (body, x) => body.applyAngularImpulse(x, 30, 0),
  (body, x) => body.applyForce(x, 3000, 0),
  (body, x) => body.moveTo(x, 2, 0, 0, 1, 2, 3, 1),
  (body, x) => body.world.drive(body, null, { targetPosition: [x, 2, 0] }),
  (body) => body.setShape(Shape.deserialize(body.shape.serialize())),
];

/** All that a replay must bring back at a tick. */
export function snapshot(world) {
  return {
    hash: world.hash(),
    tick: world.tick,
    bodies: world.bodies.map((body) => [body.id, body.tag, body.shape.volume(), ...state(body)]),
    constraints: world.constraints.map((each) => [each.id, each.kind, each.a.id, each.b?.id, each.broken]),
    parts: world.parts.map((each) => [each.id, each.kind, each.tag, each.enabled]),
    contacts: world.contacts.map((each) => [each.kind, each.a.id, each.b.id, each.a.destroyed, each.impulse]),
    moved: world.moved.map((body) => body.id),
    broken: world.broken.map((each) => each.id),
  };
}

/** Records from the middle of a run, with rollbacks, and gives the bytes and a snapshot of each tick after the first. */
export function recordRandomCalls(seed, calls, options) {
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const world = makeWorld();
  addFloors(world);
  world.onPreSolve = (contact) => {
    contact.enabled = random() < 0.9;
    contact.friction = random();
    contact.restitution = random() / 2;
    contact.surfaceVelocity = [random(), 0, 0];
  };
  let saved = world.saveState();
  const makeCalls = (count) => {
    for (let i = 0; i < count; i++) {
      const share = random();
      const body = pick(world.bodies.filter((each) => each.mass() > 0 && isRigid(each)));
      if (share < 0.04) saved = world.saveState();
      else if (share < 0.05) world.restoreState(saved);
      else if (share < 0.15 && body) pick(MORE_CALLS)(body, random());
      else randomCall(world, Math.floor(1e9 * random()));
    }
  };
  makeCalls(60);

  const recording = world.record(options);
  const snapshots = [null];
  const step = world.step.bind(world);
  world.step = (...args) => {
    step(...args);
    snapshots.push(snapshot(world));
  };
  makeCalls(calls);
  world.step(DT);
  return { bytes: recording.finish(), snapshots };
}
