import { advance } from './game.js';

/** @typedef {import('./game.js').Input} Input */
/** @typedef {import('./game.js').Inputs} Inputs */

/**
 * @typedef {object} Frame A step that the server has yet to confirm.
 * @property {Input} own
 * @property {Uint8Array} before The state before it.
 * @property {Inputs} inputs What it was taken with.
 * @property {number[]} fired
 * @property {string} hash Of the world after it.
 */

/** Runs ahead of the server on the guess that the others keep doing what they did, and rolls back when they do not. */
export class Prediction {
  /** Shots are `missed` if the last guess lacked them, and `imagined` the other way round. */
  counts = { rollbacks: 0, stepsRedone: 0, missed: 0, imagined: 0 };
  #world;
  #player;
  /** @type {Inputs} */
  #confirmed = [];
  /** @type {Frame[]} */
  #frames = [];
  /** @type {Uint8Array[]} */
  #spareStates = [];

  /** @param {import('cairn-physics').World} world @param {number} player */
  constructor(world, player) {
    this.#world = world;
    this.#player = player;
  }

  /** How many steps await the server. */
  get lead() {
    return this.#frames.length;
  }

  /** @param {Input} own */
  step(own) {
    const guess = [...this.#confirmed];
    guess[this.#player] = own;
    this.#take(guess);
  }

  /**
   * Takes the server's word on the oldest step, and throws if the world then differs from the server's.
   * @param {Inputs} inputs
   * @param {string} hash
   */
  confirm(inputs, hash) {
    this.#confirmed = inputs;
    if (JSON.stringify(inputs) !== JSON.stringify(this.#frames[0].inputs)) this.#redo();
    const frame = this.#frames.shift();
    this.#spareStates.push(frame.before);
    if (frame.hash !== hash) throw new Error(`Out of step with the server at tick ${this.#world.tick - this.lead}`);
  }

  /** @param {Inputs} inputs */
  #take(inputs) {
    const before = this.#world.saveState(this.#spareStates.pop());
    const fired = advance(this.#world, inputs);
    this.#frames.push({ own: inputs[this.#player], before, inputs, fired, hash: this.#world.hash() });
  }

  #redo() {
    const wrong = this.#frames.splice(0);
    this.#world.restoreState(wrong[0].before);
    this.#spareStates.push(...wrong.map(({ before }) => before));
    this.#take(this.#confirmed);
    for (const { own } of wrong.slice(1)) this.step(own);

    const [guessed, real] = [wrong[0].fired, this.#frames[0].fired];
    this.counts.rollbacks++;
    this.counts.stepsRedone += wrong.length;
    this.counts.missed += real.filter((player) => !guessed.includes(player)).length;
    this.counts.imagined += guessed.filter((player) => !real.includes(player)).length;
  }
}
