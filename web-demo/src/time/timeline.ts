import type { Run } from '../run.ts';
import { History } from './history.ts';
import type { Player } from './player.ts';
import { Tape } from './tape.ts';

const HISTORY_BYTES = 96 * 2 ** 20;
const MOMENTS_PER_SECOND = 30;
const TAPE_SECONDS = 120;

/** Plays, steps, rewinds and records a run of a scene. */
export class Timeline implements Player {
  readonly #run: Run;
  readonly #history: History;
  readonly #tape: Tape;
  /** Where the handle was left, which need not be a tick that was kept. */
  #handle: number | undefined;

  constructor(run: Run) {
    this.#run = run;
    this.#history = new History(run.worlds, HISTORY_BYTES);
    this.#keep();
    this.#tape = new Tape(run.world, TAPE_SECONDS / run.timeStep);
    this.#tape.roll();
    run.onUse = () => this.#play();
  }

  get placed(): Player['placed'] {
    return this.#run.placed;
  }

  get playing(): boolean {
    return this.#run.runner.state === 'playing';
  }

  get place(): Player['place'] {
    const { tick } = this.#run.world;
    return { tick: this.#handle ?? tick, end: Math.max(tick, this.#history.end), seconds: tick * this.#run.timeStep };
  }

  toggle(): void {
    if (this.playing) this.#pause();
    else this.#play();
  }

  step(): void {
    this.#play();
    this.#run.runner.stepOnce();
    this.#keep();
  }

  seek(tick: number): void {
    this.#pause();
    this.#tape.cut();
    this.#history.visit(tick);
    this.#handle = tick;
  }

  update(seconds: number): void {
    const { world, runner, timeStep } = this.#run;
    if (this.playing) {
      this.#tape.roll();
      runner.update(seconds);
      if (world.tick - this.#history.end >= Math.round(1 / (MOMENTS_PER_SECOND * timeStep))) this.#keep();
    }
    this.#run.sync(seconds);
  }

  refresh(): void {
    this.#run.captions.refresh();
  }

  recording(): Uint8Array {
    return this.#tape.cut() as Uint8Array;
  }

  destroy(): void {
    this.#run.destroy();
  }

  #keep(): void {
    this.#history.keep(this.#run.remember());
  }

  /** Goes on from what is shown, and forgets what came after it. */
  #play(): void {
    if (this.playing) return;
    this.#keep();
    this.#handle = undefined;
    this.#run.runner.play();
    this.#tape.roll();
  }

  #pause(): void {
    if (!this.playing) return;
    this.#run.runner.stop();
    this.#keep();
  }
}
