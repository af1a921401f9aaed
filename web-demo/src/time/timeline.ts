import { element } from '../page/dom.ts';
import type { Run } from '../run.ts';
import { Bar } from './bar.ts';
import { History } from './history.ts';
import { Tape } from './tape.ts';

const HISTORY_BYTES = 96 * 2 ** 20;
const MOMENTS_PER_SECOND = 30;
const TAPE_SECONDS = 120;

/** Plays, steps and rewinds a run, and records it. */
export class Timeline {
  readonly #bar: Bar;
  #name = '';
  #run!: Run;
  #history!: History;
  #tape!: Tape;
  /** Where the handle was left, which need not be a tick that was kept. */
  #handle = 0;

  constructor(reset: () => void) {
    this.#bar = new Bar({
      toggle: () => (this.#playing ? this.#pause() : this.play()),
      step: () => this.#step(),
      seek: (tick) => this.#seek(tick),
      reset,
    });
    element('download').addEventListener('click', () => this.#download(`${this.#name}.cairn`));
  }

  get #playing(): boolean {
    return this.#run.runner.state === 'playing';
  }

  /** Starts afresh with another run. `name` is that of the files that it saves. */
  follow(name: string, run: Run): void {
    this.#name = name;
    this.#run = run;
    this.#history = new History(run.worlds, HISTORY_BYTES);
    this.#history.keep(run.remember());
    this.#tape = new Tape(run.world, TAPE_SECONDS / run.timeStep);
    this.#tape.roll();
  }

  /** Goes on from what is shown, and forgets what came after it. */
  play(): void {
    if (this.#playing) return;
    this.#history.keep(this.#run.remember());
    this.#run.runner.play();
    this.#tape.roll();
  }

  update(seconds: number): void {
    const { world, runner, timeStep } = this.#run;
    if (this.#playing) {
      this.#tape.roll();
      runner.update(seconds);
      const due = Math.round(1 / (MOMENTS_PER_SECOND * timeStep));
      if (world.tick - this.#history.end >= due) this.#history.keep(this.#run.remember());
      this.#handle = world.tick;
    }
    this.#bar.show(this.#playing, this.#handle, Math.max(world.tick, this.#history.end), world.tick * timeStep);
  }

  #pause(): void {
    if (!this.#playing) return;
    this.#run.runner.stop();
    this.#history.keep(this.#run.remember());
  }

  #step(): void {
    this.play();
    this.#run.runner.stepOnce();
    this.#history.keep(this.#run.remember());
    this.#handle = this.#run.world.tick;
  }

  #seek(tick: number): void {
    this.#pause();
    this.#tape.cut();
    this.#history.visit(tick);
    this.#handle = tick;
  }

  #download(name: string): void {
    const href = URL.createObjectURL(new Blob([this.#tape.cut() as Uint8Array<ArrayBuffer>]));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
