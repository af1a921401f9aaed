// The demo's pinball table, played without a page.
import { World } from 'cairn-physics';
import { expect, onTestFinished, test } from 'vitest';
import { Random } from '../../bench/scenes/random.js';
import { Game } from '../../web-demo/scenes/pinball/game.ts';
import * as plan from '../../web-demo/scenes/pinball/plan.ts';
import { TIME_STEP, WORLD } from '../../web-demo/scenes/pinball/table.ts';

const { BALL_RADIUS, CABINET } = plan;
/** Metres that the ball may press into the cabinet. */
const SLACK = 0.002;

function newGame() {
  const controls = { left: false, right: false, plunger: false };
  const game = Object.assign(new Game(new World(WORLD)), { controls });
  onTestFinished(() => game.table.world.destroy());
  return game;
}

function stepOnce(game) {
  game.beforeStep(game.controls);
  game.table.world.step(TIME_STEP);
  game.afterStep();
}

function play(game, seconds, eachStep) {
  for (let step = 0; step < seconds / TIME_STEP; step++) {
    stepOnce(game);
    eachStep?.();
  }
}

function place({ table: { ball } }, x, z, vx = 0, vz = 0) {
  ball.setPosition(x, BALL_RADIUS, z);
  ball.setVelocity(vx, 0, vz);
}

/** The farthest up the table that the ball gets. */
function highestIn(game, seconds) {
  let z = Infinity;
  play(game, seconds, () => {
    z = Math.min(z, game.table.ball.z);
  });
  return z;
}

function isInside({ x, y, z }) {
  const reach = BALL_RADIUS - SLACK;
  const [cx, cz] = plan.ARCH_CENTRE;
  const withinRail = Math.hypot(x - cx, Math.min(0, z - cz)) + reach < plan.ARCH_RADIUS;
  return withinRail && z < CABINET.bottom && y > reach && y < CABINET.glass - reach;
}

/** Draws the plunger for a random time, and flips briefly, after a random delay, when the ball is over a flipper. */
function createBot(game, seed) {
  const random = new Random(seed);
  const { ball } = game.table;
  const presses = { left: [0, 0], right: [0, 0], plunger: [0, 0] };
  function press(control, delay, duration) {
    if (game.time > presses[control][1] + 0.2) presses[control] = [game.time + delay, game.time + delay + duration];
  }
  return () => {
    const waiting = ball.x > -CABINET.left && ball.z > 0.44 && Math.abs(ball.vz) < 0.01;
    if (waiting || game.ballsLeft === 0) press('plunger', 0, random.between(0.05, 1));
    if (ball.z > 0.385 && Math.abs(ball.x) < 0.075) press(ball.x < 0 ? 'left' : 'right', random.between(0, 0.06), 0.15);
    for (const [control, [from, to]] of Object.entries(presses))
      game.controls[control] = game.time >= from && game.time < to;
  };
}

test.each([1, 2])('in four minutes of play the ball stays on the table, keeps moving and scores (seed %i)', (seed) => {
  const game = newGame();
  const { ball } = game.table;
  const bot = createBot(game, seed);
  let anchor = { x: 0, z: 0, time: 0 };
  let [earned, previous] = [0, 0];
  play(game, 240, () => {
    bot();
    earned += Math.max(0, game.score - previous);
    previous = game.score;
    const { x, y, z } = ball;
    if (Math.hypot(x - anchor.x, z - anchor.z) > 0.1) anchor = { x, z, time: game.time };
    if (!isInside(ball)) expect.fail(`The ball left at ${[x, y, z]} after ${game.time} s`);
    if (game.time - anchor.time > 8) expect.fail(`The ball stuck at ${[x, y, z]} after ${anchor.time} s`);
  });
  expect(earned).toBeGreaterThan(20_000);
  const kinds = new Set([...game.struckAt.keys()].map((part) => part.kind));
  expect(kinds).toEqual(new Set(['bumper', 'slingshot', 'target', 'topLane', 'sideLane']));
});

test.each([
  ['left', -1],
  ['right', 1],
])('the %s flipper holds a ball, and then sends it up the table', (control, side) => {
  const game = newGame();
  for (const { body } of game.table.partsOf('target')) body.setEnabled(false);
  game.controls[control] = true;
  place(game, side * 0.1, 0.378);
  play(game, 3);
  expect(Math.hypot(game.table.ball.vx, game.table.ball.vz)).toBeLessThan(0.005);
  game.controls[control] = false;
  for (let step = 0; step < 480 && side * game.table.ball.x > 0.04; step++) stepOnce(game);
  game.controls[control] = true;
  expect(highestIn(game, 1)).toBeLessThan(-0.1);
});

test.each([0.02, 1])('a plunger drawn for %f s sends the ball through the gate', (seconds) => {
  const game = newGame();
  play(game, 1);
  game.controls.plunger = true;
  play(game, seconds);
  game.controls.plunger = false;
  expect(highestIn(game, 2)).toBeLessThan(-0.45);
});

test('the gate turns a returning ball into the field', () => {
  const game = newGame();
  place(game, 0.245, -0.34, 0.4, 1);
  play(game, 1);
  expect(game.table.ball.x).toBeLessThan(-CABINET.left);
  expect(game.table.ball.z).toBeGreaterThan(plan.GATE[0][1]);
});

test.each([
  ['bumper', 100, [0.02, -0.245, 0, 0.4]],
  ['slingshot', 10, [0.1, 0.27, 0.4, 0]],
  ['slingshot', 10, [-0.1, 0.27, -0.4, 0]],
])('a %s scores %i and returns the ball faster than it came', (_, points, start) => {
  const game = newGame();
  place(game, ...start);
  play(game, 0.1);
  expect(game.score).toBe(points);
  expect(Math.hypot(game.table.ball.vx, game.table.ball.vz)).toBeGreaterThan(0.7);
});

test('the three top lanes raise the multiplier, and the five targets pay a bonus and rise again', () => {
  const game = newGame();
  for (const [x, z] of [...plan.TOP_LANES, ...plan.TARGETS]) {
    place(game, x, z + 0.03, 0, -0.5);
    play(game, 0.06);
  }
  expect([game.multiplier, game.score]).toEqual([2, 3 * 500 + 2 * (5 * 750 + 10_000)]);
  const standing = () => game.table.partsOf('target').filter(({ body }) => body.enabled).length;
  expect(standing()).toBe(0);
  place(game, 0, 0.2);
  play(game, 0.01);
  expect(standing()).toBe(5);
});

test('three drained balls end the game, and the plunger starts another', () => {
  const game = newGame();
  for (const ballsLeft of [2, 1, 0]) {
    place(game, -0.221, 0.24);
    play(game, 1.5);
    expect(game.ballsLeft).toBe(ballsLeft);
  }
  expect([game.score, game.table.ball.enabled]).toEqual([3 * 250, false]);
  game.controls.plunger = true;
  play(game, 0.1);
  expect([game.score, game.ballsLeft, game.table.ball.enabled]).toEqual([0, 3, true]);
});
