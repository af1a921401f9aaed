import { ContactKind, Motion, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { BALL, CUBE, DT, makeWorld, seededRandom } from './fixture.js';
import { addStatic, cubeMesh, dumbbell, gridField, list } from './levels.js';

const SOLIDS = [BALL, CUBE, Shape.cylinder(0.4, 0.4), Shape.cone(0.4, 0.4), dumbbell(0.6, { layer: 1 })];
const ANY_SHAPES = [...SOLIDS, cubeMesh(1), gridField(4, 2)];
const pairOf = (contact) => `${contact.a.id}-${contact.b.id}`;

/** Fills a world with bodies of every kind, and gives a function that makes one random change to it. */
function populate(world, random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const chance = (share) => random() < share;
  const place = () => [4 * random() - 2, 3 * random(), 4 * random() - 2];
  const anyBody = () => pick(world.bodies.slice(1));
  function add() {
    const motion = pick([...Object.values(Motion), Motion.Dynamic]);
    const kind = { sensor: chance(0.25), preSolve: chance(0.2), continuous: chance(0.2) };
    const oneWay = chance(0.15) ? [0, 1, 0] : null;
    const shape = pick(motion === Motion.Dynamic ? SOLIDS : ANY_SHAPES);
    world.body(shape, { ...kind, motion, oneWay, position: place(), events: true });
  }

  addStatic(world, Shape.plane());
  for (let i = 0; i < 12; i++) add();
  world.onPreSolve = (contact) => {
    contact.enabled = chance(0.9);
  };
  const changes = [
    (body) => body.setPosition(...place()),
    (body) => body.setVelocity(100 * random() - 50, -50 * random(), 0),
    (body) => body.setEnabled(!body.enabled),
    (body) => body.set({ sensor: chance(0.5) }),
    (body) => body.setLayer(pick([0, 1])),
    (body) => body.sleep(),
    (body) => world.setBodiesCollide(body, pick(world.bodies.filter((other) => other !== body)), chance(0.5)),
    () => world.setLayersCollide(0, 1, chance(0.5)),
    (body) => {
      body.setShape(pick(SOLIDS));
      body.setMotion(pick(Object.values(Motion)));
    },
    (body) => {
      body.destroy();
      add();
    },
  ];
  return () => pick(changes)(anyBody());
}

test.each(list(20, (i) => i + 1))('Added and Removed alternate, and agree with touching(), in scene %i', (seed) => {
  const world = makeWorld();
  const change = populate(world, seededRandom(seed));
  // For each pair that has begun, whether it is with a sensor.
  const open = new Map();
  let begun = 0;
  function step(collisionSteps) {
    world.step(DT, collisionSteps);
    for (const event of world.contacts) {
      const added = event.kind === ContactKind.Added;
      expect(open.get(pairOf(event)), `${pairOf(event)} at ${world.tick}`).toBe(added ? undefined : event.sensor);
      if (added) open.set(pairOf(event), event.sensor);
      else open.delete(pairOf(event));
      begun += Number(added);
    }
  }

  for (let tick = 0; tick < 400; tick++) {
    if (tick % 2 === 0) change();
    step(tick % 3 === 0 ? 2 : 1);
    const touching = world.bodies.flatMap((body) => body.touching());
    expect(touching.map(pairOf)).toEqual(expect.arrayContaining([...open.keys()]));
    const pressed = touching.filter((contact) => contact.sensor || contact.points.some((at) => at.separation < 0));
    expect([...open.keys()]).toEqual(expect.arrayContaining(pressed.map(pairOf)));
  }
  for (const body of world.bodies) body.destroy();
  step(1);
  expect([...open.keys()]).toEqual([]);
  expect(begun).toBeGreaterThan(10);
});
