// Jobs whose cost must keep in step with their size, and pairs that must cost about the same.
import { Motion, Shape } from 'cairn-physics';
import { TIME_STEP } from '../scenes/scene.js';

/** @import { BodyOptions, Body, World } from 'cairn-physics' */

/** @typedef {(world: World, size: number) => () => void} Job Sets a world up, and gives the work that is timed. */

const CUBE = Shape.box(0.5, 0.5, 0.5);
const BRICK = Shape.box(0.1, 0.1, 0.1);
const STATIC = { motion: Motion.Static };

/** @type {<T>(length: number, make: (i: number) => T) => T[]} */
const list = (length, make) => Array.from({ length }, (_, i) => make(i));

/** @type {(i: number, size: number, pitch: number) => [number, number, number]} */
function onGrid(i, size, pitch) {
  const side = Math.ceil(Math.sqrt(size));
  return [pitch * (i % side), 0, pitch * Math.floor(i / side)];
}

/** @type {(world: World, size: number) => Body[]} */
const addCubes = (world, size) => list(size, (i) => world.body(CUBE, { position: onGrid(i, size, 4) }));

/** @param {number} size */
const slabOf = (size) => Shape.compound(list(size, (i) => ({ shape: BRICK, position: onGrid(i, size, 0.2) })));

/** @type {(world: World, steps: number) => () => void} */
const stepping = (world, steps) => () => {
  for (let i = 0; i < steps; i++) world.step(TIME_STEP);
};

/** @type {Record<string, Job>} */
export const JOBS = {
  'Bodies made and destroyed in a loop that reads `world.bodies`': (world, size) => () => {
    while (world.bodies.length < size) world.body(CUBE, { position: onGrid(world.bodies.length, size, 4) });
    while (world.bodies.length > 0) world.bodies[0].destroy();
  },
  'Parts destroyed, half of them with their bodies': (world, size) => {
    const bodies = addCubes(world, size);
    const forces = bodies.map((body) => world.force({ type: 'spring', anchor: body, bodies: [] }));
    return () => {
      for (let i = 0; i < size; i++) (i % 2 === 0 ? forces : bodies)[i].destroy();
    };
  },
  'Pieces made by breaking panes into 50 each': (world, size) => {
    const pane = Shape.box(1, 0.75, 0.005);
    const panes = list(size / 50, (i) => world.body(pane, { position: onGrid(i, size / 50, 4) }));
    return () => {
      for (const [seed, body] of panes.entries()) body.fracture({ pieces: 50, seed });
    };
  },
  'Exclusions made, and destroyed with their bodies': (world, size) => {
    const bodies = addCubes(world, size);
    return () => {
      for (let i = size - 1; i > 0; i--) world.setBodiesCollide(bodies[i], bodies[i >> 1], false);
      for (const body of bodies) body.destroy();
    };
  },
  'Bodies excluded from the platform that they lie on': (world, size) => {
    const platform = world.body(Shape.box(500, 0.5, 500), { motion: Motion.Kinematic, position: [0, -1, 0] });
    const bodies = addCubes(world, size);
    world.step(TIME_STEP);
    return () => {
      for (const body of bodies) world.setBodiesCollide(platform, body, false);
    };
  },
  'Five steps of bodies that each have a force region': (world, size) => {
    for (const { x, y, z } of addCubes(world, size))
      world.force({ type: 'directional', position: [x, y, z], region: { radius: 1 } });
    return stepping(world, 5);
  },
  'Five steps of bodies that each float in a choppy pool of their own': (world, size) => {
    world.force({ type: 'gravity', position: [0, -1e4, 0] });
    for (const { x, y, z } of addCubes(world, size))
      world.force({ type: 'water', position: [x, y - 1, z], region: { radius: 1 }, waveHeight: 0.1, choppiness: 1 });
    return stepping(world, 5);
  },
  'A `stepOnly` of each body among as many springs and force regions': (world, size) => {
    const bodies = addCubes(world, size);
    for (const body of bodies) {
      const { x, y, z } = body;
      world.force({ type: 'directional', position: [x, y, z], region: { radius: 1 } });
      world.force({ type: 'spring', position: [x, y, z], bodies: [body] });
    }
    world.step(TIME_STEP);
    return () => {
      for (const body of bodies) world.stepOnly([body], TIME_STEP);
    };
  },
  'The nearest point above each cell of a height field': (world, size) => {
    const side = Math.ceil(Math.sqrt(size)) + 1;
    const heights = list(side ** 2, (i) => 0.1 * Math.sin(i));
    const ground = Shape.heightField(heights, side, [0, 0, 0], [1, 1, 1]);
    world.body(ground, STATIC);
    ground.release();
    return () => {
      for (let i = 0; i < size; i++) {
        const [x, , z] = onGrid(i, size, 1);
        world.closestPoint(x, 0.5, z);
      }
    };
  },
  'Three steps of a compound of bricks on another': (world, size) => {
    const slab = slabOf(size);
    world.body(slab, { ...STATIC, position: [0.05, -0.1, 0.05] });
    world.body(slab, { position: [0, 0.1, 0] });
    slab.release();
    return stepping(world, 3);
  },
};

/**
 * Work that threads share, and that no scene of the benchmark has.
 * @type {Record<string, Job>}
 */
export const SHARED = {
  'Ten batches of rays, one to each body': (world, size) => {
    const rays = Float64Array.from(addCubes(world, size).flatMap(({ x, z }) => [x, 5, z, 0, -10, 0]));
    const hits = new Float64Array(11 * size);
    world.step(TIME_STEP);
    return () => {
      for (let i = 0; i < 10; i++) world.rayCastMany(rays, hits);
    };
  },
  'Ten steps of bodies in two sensors each': (world, size) => {
    const hall = Shape.box(500, 500, 500);
    for (let i = 0; i < 2; i++) world.body(hall, { ...STATIC, sensor: true });
    hall.release();
    addCubes(world, size);
    world.step(TIME_STEP);
    return stepping(world, 10);
  },
  'Ten steps of bodies in eight winds': (world, size) => {
    for (let i = 0; i < 8; i++) world.force({ type: 'wind', velocity: [i, 0, 0] });
    addCubes(world, size);
    world.step(TIME_STEP);
    return stepping(world, 10);
  },
  'Ten steps of aircraft, each with two wings and a rotor': (world, size) => {
    for (const body of addCubes(world, size)) {
      for (const z of [0, -1]) world.wing(body, { position: [0, 0, z] });
      world.rotor(body, { axis: [0, 0, 1], thrust: 1000 });
    }
    world.step(TIME_STEP);
    return stepping(world, 10);
  },
  'Ten steps of uneven lengths, of bodies on the ground': (world, size) => {
    const ground = Shape.box(500, 0.5, 500);
    world.body(ground, { ...STATIC, position: [0, -1, 0] });
    ground.release();
    addCubes(world, size);
    world.step(TIME_STEP);
    return () => {
      for (let i = 0; i < 10; i++) world.step(TIME_STEP * (i % 2 === 0 ? 0.9 : 1.1));
    };
  },
};

/**
 * Ten bodies that fall beside a level.
 * @param {(world: World, state: Uint8Array) => unknown} call
 * @param {boolean} recorded
 * @returns {Job} Its size is the count of static bodies.
 */
function inLevel(call, recorded = false) {
  return (world, size) => {
    for (let i = 0; i < size; i++) world.body(CUBE, { ...STATIC, position: onGrid(i, size, 2) });
    for (let i = 0; i < 10; i++) world.body(CUBE, { position: [-5 - 2 * i, 0, 0] });
    world.step(TIME_STEP);
    const state = world.saveState();
    if (recorded) world.record({ keyFrameInterval: 0 });
    return () => {
      for (let i = 0; i < 1000; i++) call(world, state);
    };
  };
}

/** @type {Record<string, Job>} */
export const IN_LEVEL = {
  '`hash()`': inLevel((world) => world.hash()),
  '`saveState` into a reused array': inLevel((world, state) => world.saveState(state)),
  '`restoreState`': inLevel((world, state) => world.restoreState(state)),
  'A recorded step': inLevel((world) => world.step(TIME_STEP), true),
  'A recorded rollback': inLevel((world, state) => world.restoreState(state), true),
};

const SAMPLES = 257;

/** @type {(world: World, cells: number) => void} */
function addRoughGround(world, cells) {
  const heights = list(SAMPLES ** 2, (k) => {
    const [i, j] = [k % SAMPLES, Math.floor(k / SAMPLES)];
    return (
      (0.4 * Math.sin((2.1 * i) / cells) * Math.cos((1.7 * j) / cells) + 0.04 * Math.sin(1.3 * i + 2.9 * j)) / cells
    );
  });
  const corner = -(SAMPLES - 1) / 2 / cells;
  const ground = Shape.heightField(heights, SAMPLES, [corner, 0, corner], [1 / cells, 1, 1 / cells]);
  world.body(ground, STATIC);
  ground.release();
}

/**
 * Sixteen bodies of 1 m on rough ground.
 * @param {Shape} shape
 * @param {number} height
 * @param {(index: number) => BodyOptions} optionsOf
 * @returns {Job} Its size is the cells in a metre.
 */
function onRoughGround(shape, height, optionsOf) {
  return (world, cells) => {
    addRoughGround(world, cells);
    for (let i = 0; i < 16; i++) {
      const [x, , z] = onGrid(i, 16, 2);
      world.body(shape, { position: [x - 3, height, z - 3], ...optionsOf(i) });
    }
    return stepping(world, 120);
  };
}

/** @type {(shape: Shape) => Job} */
export const tumbling = (shape) =>
  onRoughGround(shape, 1, (i) => ({ rotation: [Math.sin(i), Math.cos(3 * i), 0.3, 0.5], velocity: [0, 0, 0.7] }));

/** @type {(shape: Shape) => Job} */
export const standing = (shape) => onRoughGround(shape, 0.6, () => ({}));

/** @type {(shape: Shape) => Job} */
export const sliding = (shape) => onRoughGround(shape, 0.6, () => ({ velocity: [0, 0, 1], friction: 0 }));

/** @type {(shape: Shape) => Job} */
export const rolling = (shape) =>
  onRoughGround(shape, 0.6, () => ({ rotation: [0, 0, 1, 1], velocity: [0, 0, 1], angularVelocity: [2, 0, 0] }));

/**
 * A thousand edits at scattered places, each given to a body.
 * @param {(side: number) => Shape} make
 * @param {(shape: Shape, x: number, z: number, count: number) => Shape} edit
 * @returns {Job} Its size is the side of the shape.
 */
function editing(make, edit) {
  return (world, side) => {
    const first = make(side);
    const body = world.body(first, { motion: Motion.Static });
    first.release();
    const change = (/** @type {number} */ i) => {
      const shape = edit(body.shape, (i * 37) % side, (i * 101 + Math.floor(i / side)) % side, i);
      body.setShape(shape);
      shape.release();
    };
    // The first edit of a compound indexes it.
    change(0);
    return () => {
      for (let i = 1; i <= 1000; i++) change(i);
    };
  };
}

/** @type {Record<string, [Job, number]>} Each with its smaller side. */
export const EDITS = {
  'Setting one height of a field of 256²': [
    editing(
      (side) => Shape.heightField(new Float32Array((side + 1) ** 2), side + 1, [0, 0, 0], [1, 1, 1]),
      (shape, x, z) => shape.withHeights(x, z, 1, [1]),
    ),
    256,
  ],
  'Emptying one voxel of 128 × 32 × 128': [
    editing(
      (side) => Shape.voxels(new Uint8Array(side * 32 * side).fill(1), [side, 32, side], 1),
      (shape, x, z, count) => shape.withVoxels([x, count % 32, z, 0]),
    ),
    128,
  ],
  'Replacing one child of 32²': [
    editing(
      (side) =>
        Shape.compound(
          Array.from({ length: side * side }, (_, i) => ({
            shape: CUBE,
            position: [i % side, 0, Math.floor(i / side)],
          })),
        ),
      (shape, x, z, count) => shape.withChildren({ add: [{ shape: CUBE, position: [x, 1, z] }], remove: [count] }),
    ),
    32,
  ],
};
