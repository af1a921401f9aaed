// Runs one use of the engine, and prints the memory that it had after warming up and at the end.
import { setImmediate as nextTask } from 'node:timers/promises';

// The package shows neither its memory nor its allocator, so they are caught as it loads.
const caught = {};
for (const name of ['Memory', 'Instance']) {
  WebAssembly[name] = new Proxy(WebAssembly[name], {
    construct(Class, args) {
      caught[name] = new Class(...args);
      return caught[name];
    },
  });
}
const { Motion, Shape, Solver, World } = await import('cairn-physics');

const DT = 1 / 60;
const CUBE = Shape.box(0.5, 0.5, 0.5);
const GROUND = Shape.box(50, 0.5, 50);
const solverOf = (index) => (index % 2 ? Solver.Coupled : Solver.Auto);

/** The module grows by megabytes. A block that fits no gap lies above all that is in use, which shows far less. */
function topOfHeap() {
  const { malloc, free } = caught.Instance.exports;
  const top = malloc(2 ** 22);
  free(top);
  return top;
}

/** The highest top so far. The top itself goes up and down, as short-lived blocks find a gap below it or do not. */
let peak = 0;

async function measure(worlds) {
  // Weak references are cleared, and finalizers run, only between tasks.
  for (let round = 0; round < 2; round++) {
    await nextTask();
    globalThis.gc();
  }
  const top = Math.max(peak, topOfHeap());
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  const largestWorld = Math.max(0, ...worlds.map((world) => world.stats().bytes));
  return { module: caught.Memory.buffer.byteLength, top, script: heapUsed + arrayBuffers, largestWorld };
}

function groundedWorld(solver) {
  const world = new World({ solver });
  world.body(GROUND, { motion: Motion.Static, position: [0, -0.5, 0] });
  return world;
}

/** A wall of twenty cubes with events, which have sixty contacts. */
function smallWorld(solver) {
  const world = groundedWorld(solver);
  for (let i = 0; i < 20; i++) world.body(CUBE, { position: [i % 5, 0.5 + (i % 4), 0], events: true });
  for (let i = 0; i < 2; i++) world.step(DT);
  return world;
}

const ATTACHMENTS = [
  (world, body) => world.fixed(body, world.bodies.at(-2)),
  (world, body) => world.hinge(body, null, [body.x, 1, 0], [0, 0, 1], { min: -1, max: 1 }),
  (world, body) => world.grab(body, [body.x, 1, 0]),
  (world, body) => world.force({ type: 'drag', anchor: body }),
  (world, body) => world.vehicle(body),
  (world, body) => world.setBodiesCollide(body, world.bodies[0], false),
];

/** Adds a body with a shape of its own, and often something that goes with it, and destroys the oldest. */
function spawn(world, turn) {
  const shape = turn % 2 ? Shape.sphere(0.5) : Shape.compound([{ shape: CUBE }]);
  const body = world.body(shape, { position: [0.99 * (turn % 8), 0.49, 0], persistedEvents: true, userData: [turn] });
  shape.release();
  ATTACHMENTS[turn % 16]?.(world, body);
  if (world.bodies.length > 7) world.bodies[1].destroy();
}

/** A crate, a character, a vehicle and a ragdoll, on the ground. */
function playedWorld(solver) {
  const world = groundedWorld(solver);
  world.body(CUBE, { position: [0, 0.5, 0], preSolve: true });
  world.character({ position: [3, 0, 0] });
  world.vehicle(world.body(CUBE, { position: [6, 0.8, 0] }));
  world.ragdoll({ bones: [{ from: [9, 0.1, 0], to: [9.5, 0.1, 0], radius: 0.1 }] });
  return world;
}

/** The live ones. */
const worlds = [];

/** One turn of each use. The solvers take turns. */
const USES = {
  steps(index) {
    worlds[index % 2] ??= groundedWorld(solverOf(index));
    const world = worlds[index % 2];
    spawn(world, index >> 1);
    world.step(DT);
    for (const contact of world.contacts) contact.other(contact.a);
  },
  worlds(index) {
    const world = groundedWorld(solverOf(index));
    const recording = world.record();
    for (let i = 0; i < 6; i++) spawn(world, i);
    world.step(DT);
    world.restoreState(world.saveState());
    if (index % 4 < 2) recording.finish();
    world.destroy();
  },
  things(index) {
    worlds[index % 2] ??= playedWorld(solverOf(index));
    const world = worlds[index % 2];
    const things = [world.bodies[1], ...world.parts.slice(0, 3)];
    const thing = things[(index >> 1) % things.length];
    const state = thing.saveState(undefined, { contacts: index % 3 > 0 });
    world.stepOnly([thing], DT);
    thing.restoreState(state);
    world.participant({ name: `pump ${index}`, size: index % 5, reads: ['fuel'], step: (numbers) => numbers.fill(1) });
    world.accelerometer(things[0]);
    world.step(DT);
    for (const part of world.parts.slice(3)) part.destroy();
  },
  deformables(index) {
    worlds[0] ??= groundedWorld(Solver.Auto);
    const [world] = worlds;
    const size = 1 + (index % 50) / 50;
    const made = [
      () => world.rope({ from: [0, 0, 0], to: [size, 0, 0], segments: 2 }),
      () => world.cloth({ vertices: [0, 0, 0, size, 0, 0, 0, 0, 1] }),
      () => world.softBody({ shape: CUBE, cell: size, position: [0, 0.5, 0] }),
    ][index % 3]();
    made.body.shape.release();
    made.pin(0);
    world.step(DT);
    made.destroy();
  },
  particles(index) {
    worlds[0] ??= groundedWorld(Solver.Auto);
    const [world] = worlds;
    const made = world[index % 2 ? 'liquid' : 'grains']({ spacing: 0.5 + (index % 50) / 100 });
    made.body.shape.release();
    made.fill(CUBE, [0, 0.5, 0]);
    made.emitter({ position: [0, 3, 0], velocity: [0, 90, 0] });
    world.step(DT);
    made.destroy();
  },
  unstepped(index) {
    worlds[0] ??= smallWorld(Solver.Auto);
    const [world] = worlds;
    const body = world.body(CUBE, { position: [index % 5, 0.5, 0], events: true, userData: [index] });
    ATTACHMENTS[index % 8]?.(world, body);
    body.destroy();
  },
  smallWorlds: (index) => worlds.push(smallWorld(solverOf(index))),
};

const [use, warmUp, turns] = JSON.parse(process.argv[2]);
// What loading has left takes several collections to go, and would hide a leak of its size.
await measure(worlds);
const samples = [];
let index = 0;
for (const end of [warmUp, warmUp + turns]) {
  for (; index < end; index++) {
    USES[use](index);
    peak = Math.max(peak, topOfHeap());
    if (index % 1000 === 999) await nextTask();
  }
  samples.push(await measure(worlds));
}
console.log(JSON.stringify(samples));
