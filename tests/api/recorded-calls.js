// Random uses of every call that changes a world.
import { Motion, Motor, Shape } from 'cairn-physics';
import { addGround, BALL, CUBE, DT, makeWorld, seededRandom, state } from './fixture.js';
import { join, KINDS } from './joint-kinds.js';
import { addStatic, dumbbell, gridField, gridMesh } from './levels.js';

function changesOf(world, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const vector = (size) => [0, 1, 2].map(() => size * (2 * random() - 1));
  const place = () => [4 * random(), 1 + 2 * random(), 4 * random()];
  const turn = () => [...vector(1), 0.5];
  const flag = () => random() < 0.5;
  const shape = () =>
    pick([
      () => CUBE,
      () => BALL,
      () => Shape.box(0.5, 0.5, 0.5),
      () => Shape.capsule(0.3, 0.2 + random() / 4),
      () => Shape.convexHull(Array.from({ length: 8 }, () => vector(0.6)).flat()),
      () => Shape.scaled(dumbbell(0.6), 0.5, 1, 0.7),
    ])();
  const add = () => {
    const options = { events: true, preSolve: random() < 0.3, tag: random() };
    return world.body(shape(), { position: place(), rotation: turn(), velocity: vector(2), ...options });
  };
  const body = () => pick(world.bodies.filter((each) => each.motion !== Motion.Static)) ?? add();
  const link = () => join(pick(KINDS), body(), flag() ? null : add(), { breakForce: flag() ? 0 : 2e4 });
  const joint = () => pick(world.constraints) ?? link();
  let saved = world.saveState();
  return [
    add,
    add,
    link,
    () => body().destroy(),
    () => body().set({ friction: random(), tag: random(), oneWay: random() < 0.2 ? vector(1) : [0, 0, 0] }),
    () => body().setShape(shape()),
    () => body().setPosition(...place()),
    () => body().setRotation(...turn()),
    () => body().setTransform(...place(), ...turn()),
    () => body().setVelocity(...vector(3)),
    () => body().setAngularVelocity(...vector(3)),
    () => body().moveTo(...place(), ...turn(), 1),
    () => body().applyImpulse(...vector(500)),
    () => body().applyImpulseAt(...vector(100), 0, 0, 0),
    () => body().applyAngularImpulse(...vector(50)),
    () => body().applyForce(...vector(5000)),
    () => body().applyForceAt(...vector(500), ...place()),
    () => body().applyTorque(...vector(500)),
    () => body().setLayer(pick([0, 1])),
    () => body().wake(),
    () => body().sleep(),
    () => joint().destroy(),
    () => joint().setEnabled(flag()),
    () => world.drive(body(), null, { targetPosition: place() }),
    () => world.hinge(body(), null, place(), vector(1), { min: -1, max: 1 }).motor(Motor.Velocity, random(), 100),
    () => world.setGravity(random(), -9, 0),
    () => world.setLayersCollide(1, 1, flag()),
    () => world.setBodiesCollide(body(), add(), false),
    () => world.optimize(),
    () => {
      saved = world.saveState();
    },
    () => world.restoreState(saved),
  ].map((change) => () => random() < 0.8 && change());
}

/** All that a replay must bring back at a tick. */
export function snapshot(world) {
  return {
    hash: world.hash(),
    tick: world.tick,
    bodies: world.bodies.map((body) => [body.id, body.tag, body.shape.volume(), ...state(body)]),
    constraints: world.constraints.map((each) => [each.id, each.kind, each.a.id, each.b?.id, each.broken]),
    contacts: world.contacts.map((each) => [each.kind, each.a.id, each.b.id, each.a.destroyed, each.impulse]),
    moved: world.moved.map((body) => body.id),
    broken: world.broken.map((each) => each.id),
  };
}

/** Records random calls from the middle of a run, and gives the bytes and a snapshot of each tick after the first. */
export function recordRandomCalls(seed, steps, options) {
  const random = seededRandom(seed);
  const world = makeWorld();
  addGround(world, { position: [0, -1, 0] });
  addStatic(world, seed % 2 ? gridMesh(4, 6) : gridField(4, 6));
  world.onPreSolve = (contact) => {
    contact.enabled = random() < 0.9;
    contact.friction = random();
    contact.restitution = random() / 2;
    contact.surfaceVelocity = [random(), 0, 0];
  };
  const changes = changesOf(world, random);
  const advance = () => {
    while (random() < 0.6) changes[Math.floor(random() * changes.length)]();
    world.step(random() < 0.9 ? DT : DT / 2, random() < 0.8 ? 1 : 2);
    return snapshot(world);
  };
  for (let i = 0; i < 20; i++) advance();
  const recording = world.record(options);
  const snapshots = [null, ...Array.from({ length: steps }, advance)];
  return { bytes: recording.finish(), snapshots };
}
