// What every kind of part shares, and the arguments of forces, explosions and grabs.
import {
  Accelerometer,
  Breakable,
  densities,
  Force,
  Grab,
  Motion,
  materials,
  Part,
  Participant,
  Replay,
  Shape,
  World,
} from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DEFORMABLES } from './deformables.js';
import {
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  expectRefusal,
  ids,
  makeWorld,
  run,
  SOLVER_STEP,
  state,
} from './fixture.js';
import { list } from './levels.js';
import { triples } from './maths.js';
import { expectNoTrace } from './no-trace.js';
import { PARTICLES } from './particles.js';

/** Each makes a part, and gives the body that it goes with, if any. */
const MAKERS = {
  force: (body, options) => [body.world.force({ type: 'vortex', anchor: body, ...options }), body],
  grab: (body, options) => [body.world.grab(body, [0, 1, 0], options), body],
  character(body, options) {
    const character = body.world.character({ position: [3 + body.world.parts.length, 0, 0], ...options });
    return [character, character.body];
  },
  vehicle(body, options) {
    // A chassis can have only one.
    const chassis = body.world.parts.length === 0 ? body : body.world.body(CUBE, { position: [-5, 1, 0] });
    return [body.world.vehicle(chassis, options), chassis];
  },
  ragdoll: (body, options) => [
    body.world.ragdoll({ position: [3 + 2 * body.world.parts.length, 0, 0], ...options }),
    null,
  ],
  accelerometer: (body, options) => [body.world.accelerometer(body, { position: [0.1, 0, 0], ...options }), body],
  breakable: (body, options) => [body.world.breakable(body, { impulse: 1e6, ...options }), body],
  wing: (body, options) => [body.world.wing(body, { angle: 0.1, ...options }), body],
  rotor: (body, options) => [body.world.rotor(body, { thrust: 50, ...options }), body],
  ...Object.fromEntries(
    Object.entries(DEFORMABLES).map(([kind, make]) => [
      kind,
      ({ world }, options) => {
        const made = make(world, options);
        made.body.setPosition(2 * world.parts.length, 0.25, 0);
        return [made, made.body];
      },
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(PARTICLES).map(([kind, make]) => [
      kind,
      ({ world }, options) => {
        const made = make(world, options, [2 + 2 * world.parts.length, 0.12, 0]);
        return [made, made.body];
      },
    ]),
  ),
  participant: ({ world }, options) => [
    world.participant({ name: `number ${world.parts.length}`, size: 2, step() {}, ...options }),
    null,
  ],
};

function lasting(owner) {
  onTestFinished(() => owner.destroy());
  return owner;
}

const census = (world) => [world.bodies, world.constraints, world.parts].map(ids);

/** Every field that is a number or an object with an id, but a character's ground, which is only ever a live body. */
function fieldsOf(part) {
  const names = [Part.prototype, Object.getPrototypeOf(part)].flatMap(Object.getOwnPropertyNames);
  if (part.kind in PARTICLES) names.push('body', 'count', 'spacing', 'compression');
  return names
    .filter((name) => name !== 'ground')
    .map((name) => part[name]?.id ?? part[name])
    .filter((value) => typeof value === 'number');
}

describe.each(Object.entries(MAKERS))('a %s', (kind, make) => {
  function begin(options) {
    const world = makeWorld();
    addGround(world);
    const body = world.body(CUBE, { position: [0, 1, 0] });
    const before = census(world);
    const [part, host] = make(body, options);
    run(world, 0.1);
    return { world, body, part, host, before };
  }

  test('has an id, a tag and a switch, and is listed', () => {
    const { world, part } = begin({ tag: 2.5, userData: 'mine', enabled: false });
    expect(part).toBeInstanceOf(Part);
    expect([part.id, part.kind, part.tag, part.userData, part.enabled]).toEqual([1, kind, 2.5, 'mine', false]);
    expect([world.parts.length, world.parts[0] === part, world.partById(1) === part]).toEqual([1, true, true]);
    expect([part.world === world, world.partById(2)]).toEqual([true, null]);
    const hash = world.hash();
    part.tag = 7;
    const tagged = world.hash();
    part.setEnabled(true);
    expect([part.tag, new Set([hash, tagged, world.hash()]).size]).toEqual([7, 3]);
  });

  test('takes what it made with it, keeps its last values, and comes back in a restore', () => {
    const { world, part, before } = begin({ tag: 3 });
    const [saved, hash, fields, objects] = [world.saveState(), world.hash(), fieldsOf(part), world.bodies];
    part.destroy();
    part.destroy();
    expect([part.destroyed, census(world), fieldsOf(part)]).toEqual([true, before, fields]);
    expectRefusal(() => part.setEnabled(false), 'DESTROYED', kind);

    world.restoreState(saved);
    expect([part.destroyed, world.parts[0] === part, world.hash(), fieldsOf(part)]).toEqual([
      false,
      true,
      hash,
      fields,
    ]);
    expect(world.bodies.every((body, i) => body === objects[i])).toBe(true);
    world.destroy();
    expect([part.destroyed, fieldsOf(part)]).toEqual([true, fields]);
  });

  test('never stands for a later part of the same id', () => {
    const { world, body } = begin();
    const saved = world.saveState();
    const [first] = make(body);
    const withFirst = world.saveState();
    world.restoreState(saved);
    const [second] = make(body);
    expect([second.id, first.destroyed, second.destroyed]).toEqual([first.id, true, false]);
    world.restoreState(withFirst);
    expect([first.destroyed, second.destroyed]).toEqual([false, true]);
  });

  test('goes with its host, and outlives any other change', () => {
    const { world, part, host } = begin();
    const changes = [
      (body) => body.setEnabled(false),
      (body) => body.setEnabled(true),
      (body) => body.setShape(BALL),
      (body) => body.setMotion(Motion.Static),
      (body) => body.constraints[0]?.destroy(),
      (body) => body.setMotion(Motion.Dynamic),
    ];
    for (const change of changes) {
      // A deformable's body can only be switched.
      for (const body of world.bodies.slice(1)) {
        if (body.shape.kind !== 'deformable' || changes.indexOf(change) < 2) change(body);
      }
      run(world, 2 * DT);
    }
    expect(world.bodies.flatMap(state).every(Number.isFinite) && !part.destroyed).toBe(true);
    for (const body of world.bodies) body.destroy();
    world.step(DT);
    expect(part.destroyed).toBe(host !== null);
    expect(census(lasting(World.deserialize(world.serialize())))).toEqual(census(world));
  });

  test('goes on alike in a world that never had it, from a state or a file', () => {
    const { world, part } = begin({ tag: 4 });
    const peer = makeWorld();
    addGround(peer);
    peer.body(CUBE);
    // A state only names a rest mesh, so the peer has one like it.
    DEFORMABLES[kind]?.(peer);
    peer.restoreState(world.saveState());
    const copies = [peer, lasting(World.deserialize(world.serialize()))];
    for (const each of [world, ...copies]) run(each, 0.2);
    for (const copy of copies) {
      expect([copy.parts[0].constructor, fieldsOf(copy.parts[0])]).toEqual([part.constructor, fieldsOf(part)]);
      expect(world.diff(copy)).toEqual([]);
    }
    part.tag = 5;
    expect(world.diff(peer)).toEqual([{ subject: 'part', id: 1, field: 'tag', value: 5, otherValue: 4 }]);
  });

  test('comes and goes in a replay', () => {
    const { world, body, part } = begin();
    const recording = world.record({ keyFrameInterval: 2 });
    const ticks = [() => make(body), () => part.destroy(), () => 0, () => body.destroy()].map((call) => {
      call();
      world.step(DT);
      return [census(world), world.parts.map(fieldsOf)];
    });
    const replay = lasting(new Replay(recording.finish()));
    for (const tick of [1, 2, 4, 3, 1]) {
      replay.seek(tick);
      expect([census(replay.world), replay.world.parts.map(fieldsOf)]).toEqual(ticks[tick - 1]);
    }
    expect(replay.verify()).toBe(-1);
  });

  test('is read rightly after older parts go and memory grows', () => {
    const { world, body, part } = begin();
    const [younger] = make(body);
    run(world, 0.1);
    const fields = fieldsOf(younger);
    part.destroy();
    expect(fieldsOf(younger)).toEqual(fields);
    makeWorld({ maxBodies: 50000 });
    for (let i = 0; i < 40; i++) world.force({ type: 'drag', bodies: [] });
    expect(fieldsOf(younger)).toEqual(fields);
  });

  test('refuses bad options, and a world in mid-step', () => {
    expectNoTrace((world) => {
      const body = world.bodies[1];
      expectRefusal(() => make(body, { tag: Number.NaN }), 'INVALID_ARGUMENT', 'tag');
      expectRefusal(() => make(body, { enabled: 1 }), 'INVALID_ARGUMENT', 'enabled');
      expectRefusal(() => make(body, { colour: 1 }), 'UNKNOWN_OPTION', 'colour');
    });
    const { world, body, part } = begin();
    world.body(BALL, { position: [9, 0.5, 0], preSolve: true });
    for (const call of [() => make(body), () => part.destroy(), () => part.setEnabled(false), () => body.destroy()]) {
      world.onPreSolve = call;
      expectRefusal(() => world.step(DT), 'WORLD_LOCKED');
    }
    expect([part.destroyed, body.destroyed]).toEqual([false, false]);
  });
});

test('forces, explosions and grabs name what is wrong, and change nothing', () => {
  const stranger = makeWorld().body(BALL);
  expectNoTrace((world) => {
    const [ground, body] = world.bodies;
    const blast = { position: [0, 0, 0], radius: 9, impulse: 1e4 };
    const refusals = [
      ['force', [], 'options'],
      ['force', [{ type: 'toString' }], 'water'],
      ['force', [{ type: 'water', strength: 1 }], 'strength', 'UNKNOWN_OPTION'],
      ['force', [{ type: 'wind', linear: -1 }], 'linear'],
      ['force', [{ type: 'vortex', axis: [0, 0, 0] }], 'axis'],
      ['force', [{ type: 'gravity', falloff: 'cubic' }], 'inverseSquare'],
      ['force', [{ type: 'gravity', radius: 0 }], 'radius'],
      ['force', [{ type: 'drag', region: {} }], 'region'],
      ['force', [{ type: 'drag', region: { halfExtents: [1, -1, 1], radius: 2 } }], 'region'],
      ['force', [{ type: 'drag', mask: 0.5 }], 'mask'],
      ['force', [{ type: 'drag', bodies: body }], 'bodies'],
      ['force', [{ type: 'drag', bodies: [body, stranger] }], 'bodies[1]', 'WRONG_WORLD'],
      ['force', [{ type: 'spring', anchor: body }], 'bodies'],
      ['explode', [{ ...blast, impulse: undefined }], 'impulse'],
      ['explode', [{ ...blast, falloff: 'inverse' }], 'falloff'],
      ['explode', [{ ...blast, position: [0, Number.NaN, 0] }], 'position.y'],
      ['grab', [ground, [0, 0, 0]], 'dynamic', 'WRONG_MOTION'],
      ['grab', [body], 'point'],
      ['grab', [body, [0, 0, 0], { maxForce: 0 }], 'maxForce'],
    ];
    for (const [method, given, naming, code = 'INVALID_ARGUMENT'] of refusals) {
      expectRefusal(() => world[method](...given), code, naming);
    }
  });
  expectRefusal(() => stranger.world.force({ type: 'drag' }).set({ bodies: [] }), 'UNKNOWN_OPTION', 'bodies');
  for (const Kind of [Part, Force, Grab, Accelerometer, Breakable, Participant])
    expectRefusal(() => new Kind({}), 'INVALID_ARGUMENT', 'maker');
});

test('the greatest forces leave the lightest and heaviest bodies finite', () => {
  const world = makeWorld();
  const bodies = [1e-18, 1, 1e30].map((mass, i) => world.body(CUBE, { mass, position: [3 * i, 0, 0] }));
  const position = [1e12, 1e12, 0];
  world.force({ type: 'vortex', strength: 1e30, lift: -1e30, position });
  world.force({ type: 'spring', stiffness: 1e30, damping: 1e30, per: 'mass', point: [1e9, 0, 0], position });
  world.force({ type: 'wind', linear: 1e30, quadratic: 1e30, velocity: [1e9, 0, 0] });
  world.force({ type: 'water', density: 1e30, drag: 1e30, damping: 1e30, angularDamping: 1e30 });
  for (const body of bodies) world.grab(body, position, { frequency: 1e9 }).moveTo(0, 0, 0);
  world.explode({ position: [0, 1, 0], radius: 1e9, impulse: 1e30, per: 'mass' });
  for (const dt of [1e-9, DT, 3600, DT]) world.step(dt);
  expect(bodies.flatMap(state).every(Number.isFinite)).toBe(true);
  world.restoreState(world.saveState());
});

test('forces give the same bits on any threads, whatever is far away', () => {
  const results = [
    [1, false],
    [3, true],
  ].map(([threads, crowded]) => {
    const world = makeWorld({ threads });
    const strangers = list(crowded ? 50 : 0, (i) => world.body(BALL, { position: [1e3 + 2 * i, 0, 0] }));
    for (const stranger of strangers.filter((_, i) => i % 2)) stranger.destroy();
    if (crowded) world.force({ type: 'gravity', position: [1e3, 0, 0], region: { radius: 99 } });
    const shapes = [CUBE, Shape.capsule(0.3, 0.3)];
    const bodies = list(400, (i) =>
      world.body(shapes[i % 2], { position: [1.1 * (i % 20), 0.2, 0.06 * i], density: 300 + i }),
    );
    world.force({ type: 'water' });
    world.force({ type: 'vortex', position: [10, 0, 10], pull: 5, region: { radius: 30 } });
    world.force({ type: 'spring', anchor: bodies[0], bodies: bodies.slice(0, 60), stiffness: 500 });
    world.explode({ position: [10, 0, 10], radius: 5, impulse: 2e3 });
    run(world, 0.3);
    return bodies.map((body) => body.hash());
  });
  expect(results[1]).toEqual(results[0]);
});

test('debug lines show regions, fields, springs and grabs, when asked and while enabled', () => {
  const world = makeWorld();
  const body = world.body(BALL, { position: [1, 2, 3] });
  const ends = (part) => {
    expect(world.debugLines({ shapes: false }).vertices).toHaveLength(0);
    const { vertices } = world.debugLines({ shapes: false, parts: true, origin: [0, 1, 0] });
    part.setEnabled(false);
    return triples(vertices);
  };
  const pool = ends(world.force({ type: 'water', position: [5, 1, 0], region: { halfExtents: [1, 2, 3] } }));
  expect(new Set(pool.map(([x, y, z]) => [x - 5, y, z].map(Math.abs).join()))).toEqual(new Set(['1,2,3']));
  const [tail, tip] = ends(world.force({ type: 'wind', velocity: [0, 0, -4] }));
  expect([tip[0] - tail[0], tip[1] - tail[1], Math.sign(tip[2] - tail[2])]).toEqual([0, 0, -1]);
  expectNear(ends(world.force({ type: 'spring' })).flat(), [0, -1, 0, 1, 1, 3], 0);
  const grab = world.grab(body, [1, 2, 3]);
  grab.moveTo(4, 5, 6);
  expectNear(ends(grab).flat(), [1, 1, 3, 4, 4, 6], 0);
  expect(ends(grab)).toEqual([]);
});

test('every preset serves a body and a child, and ice slides farther than rubber', () => {
  expect(Object.keys(densities)).toEqual(Object.keys(materials));
  const slides = Object.entries(materials).map(([name, material]) => {
    const world = makeWorld();
    addGround(world, material);
    const shape = Shape.compound([{ shape: Shape.box(1, 0.1, 1), material, density: densities[name] }]);
    const slab = world.body(shape, { position: [0, 0.1, 0], velocity: [1, 0, 0], linearDamping: 0 });
    run(world, 4);
    // x = v² / 2 µ g - v h / 2
    expectNear((slab.x + SOLVER_STEP / 2) * 2 * 9.81 * material.friction, 1, 0.1);
    return [name, slab.x];
  });
  const { ice, rubber } = Object.fromEntries(slides);
  expect(ice).toBeGreaterThan(10 * rubber);
});
