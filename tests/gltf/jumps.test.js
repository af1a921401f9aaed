// What goes along when an animation jumps, and what stays.
import { describe, expect, test } from 'vitest';
import { DT, expectNear, position, run, seededRandom } from '../api/fixture.js';
import { animate, box, makeFile } from './files.js';
import { loadBoth } from './loading.js';
import { crateAt, DECK } from './moving.js';

const block = (translation, ...size) => ({ translation, collider: { shape: box(...size) } });
const loose = (...given) => ({ ...block(...given), motion: {} });
const plus = (a, b) => a.map((value, i) => value + b[i]);
const ROPE = { limits: [{ linearAxes: [0, 1, 2], max: 9 }] };

/** Level with the deck's top, from its edge at x = 3. */
const GROUND = block([8, -0.15, 0], 10, 0.5, 10);

/** The first `decks` nodes jump by `shift` after 1 s. Of the others, those in `carried` must go along, and no more. */
async function expectCarried(nodes, shift, carried, decks = 1) {
  const tracks = nodes.slice(0, decks).map(({ translation = [0, 0, 0] }, node) => {
    const moved = plus(translation, shift);
    return [node, 'translation', [0, 1, 9], [translation, moved, moved], 'STEP'];
  });
  const { advance, body } = await loadBoth(animate(await makeFile(nodes), tracks));
  advance(1 - DT);
  const before = nodes.map((_, node) => position(body(node)));
  advance(DT);
  for (const [node, start] of before.entries()) {
    expectNear(position(body(node)), node < decks || carried.includes(node) ? plus(start, shift) : start, 0.01);
  }
}

describe.each([1, 2, 3, 4])('a STEP key, seed %i', (seed) => {
  const random = seededRandom(seed);
  const down = [-random(), -5 - 15 * random(), random()];
  const overhang = 0.05 + 1.5 * random();

  test('leaves what something else holds up too, with what stands on that or is joined to it', async () => {
    const plank = loose([5 - overhang, 0.6, 0], 4, 1, 1);
    const tied = { ...crateAt(0, 0.6, 2), joint: { connectedNode: 2, joint: ROPE } };
    const stack = [crateAt(-2, 0.6, 0), crateAt(-2, 1.6, 0)];
    await expectCarried([DECK, GROUND, plank, crateAt(5, 1.6, 0), tied, ...stack], down, [5, 6]);
  });

  test('takes what lies across two bodies that jump alike', async () => {
    await expectCarried([DECK, GROUND, loose([5 - overhang, 0.6, 0], 4, 1, 1)], down, [2], 2);
  });

  test('slides its load over level ground and along a wall', async () => {
    const wall = block([0, 1, 1], 40, 1, 1);
    await expectCarried([DECK, GROUND, wall, crateAt(0, 0.6, 0)], [5 + overhang, 0, 0], [3]);
  });

  test.each([
    ['through a floor', block([-2, -3, 0], 3, 0.1, 4)],
    ['into a block', block(plus([-2, 0.9, 0], down), 1, 1, 1)],
  ])('puts nothing %s', async (_, obstacle) => {
    const crates = [crateAt(-2, 0.6, 0), crateAt(-2, 1.6, 0), crateAt(2, 0.6, 0)];
    await expectCarried([DECK, obstacle, ...crates], down, [4]);
  });

  test('leaves what is tied to it and would go through its own ground, and takes what only hangs from it', async () => {
    const tied = (...at) => ({ ...crateAt(...at), joint: { connectedNode: 0, joint: ROPE } });
    await expectCarried([DECK, GROUND, tied(5, 0.6, 0)], [0, -1 - overhang, 0], []);
    await expectCarried([DECK, GROUND, tied(5, 0.6, 0)], [overhang, 0, 0], [2]);
    await expectCarried([DECK, block([0, -11, 0], 4, 0.1, 4), tied(0, -9, 0)], down, [2]);
  });
});

test.each([1, 0.93, 2.5, -1, -0.71])('at speed %f, keys carry a load and the end of a loop does not', async (speed) => {
  for (const last of [0, 1, 2]) {
    const track = [0, 'translation', [0, 0.5, 1], [0, 0, 0, 0.25, 0, 0, last / 4, 0, 0], 'STEP'];
    const file = animate(await makeFile([block([0, 0, 0], 40, 0.2, 4), crateAt(0, 0.6, 0)]), [track]);
    const { world, level, body } = await loadBoth(file);
    level.animations[0].speed = speed;
    run(world, 3.25 / Math.abs(speed));
    expectNear([body(0).x, body(1).x], speed > 0 ? [0, 0.75] : [0.25, -0.75], 1e-3);
  }
});

test('a load whose shape has been released goes along', async () => {
  const track = [0, 'translation', [0, 1, 9], [0, 0, 0, 9, 0, 0, 9, 0, 0], 'STEP'];
  const { world } = await loadBoth(animate(await makeFile([DECK]), [track]));
  const shape = world.engine.Shape.sphere(0.5);
  const ball = world.body(shape, { position: [0, 0.6, 0] });
  shape.release();
  run(world, 1.5);
  expectNear(position(ball), [9, 0.6, 0], 0.01);
});

test('making a clip loop at its very end flings nothing', async () => {
  const track = [0, 'translation', [0, 1], [0, 0, 0, 1, 0, 0], 'STEP'];
  const { world, level, body } = await loadBoth(animate(await makeFile([DECK]), [track]));
  level.animations[0].loop = false;
  run(world, 2);
  level.animations[0].loop = true;
  run(world, DT);
  expect([body(0).x, body(0).vx]).toEqual([0, 0]);
});

test.each([
  ['translation', [0, 0, 0], [20, 5, 0], ([x, y, z]) => [x + 20, y + 5, z]],
  ['rotation', [0, 0, 0, 1], [0, 1, 0, 0], ([x, y, z]) => [-x, y, -z]],
])('a jump in %s takes a rope that is tied to it, with its load', async (path, from, to, move) => {
  const file = animate(await makeFile([DECK, crateAt(2, -3, 0)]), [[0, path, [0, 0.1, 9], [from, to, to], 'STEP']]);
  const { world, body } = await loadBoth(file);
  const rope = world.rope({ from: [2, -0.1, 0], to: [2, -2.5, 0], segments: 8 });
  rope.attach(0, body(0));
  rope.attach(8, body(1));
  run(world, 0.2);
  expectNear(position(body(1)), move([2, -3, 0]), 0.01);
  expectNear(position(rope.body), move([2, -1.3, 0]), 0.01);
});
