import type { Runner, World } from 'cairn-physics';
import { element } from '../page.ts';
import { Bar } from './bar.ts';
import { History, type Memory } from './history.ts';
import { Tape } from './tape.ts';
import { Viewer } from './viewer.ts';

/** What a page gives to be rewound. */
export interface Scene {
  readonly world: World;
  readonly runner: Runner;
  readonly timeStep: number;
  remember(): Memory;
}

const HISTORY_BYTES = 96 * 2 ** 20;
const MOMENTS_PER_SECOND = 30;
const TAPE_SECONDS = 120;

/** The time slider of a page, and its buttons for recordings. */
export class Timeline {
  readonly #bar = new Bar({
    toggle: () => (this.#playing ? this.#pause() : this.play()),
    seek: (tick) => this.#seek(tick),
  });
  readonly #viewer = new Viewer();
  #scene!: Scene;
  #history!: History;
  #tape!: Tape;
  /** Where the handle was left, which need not be a tick that was kept. */
  #handle = 0;

  /** `name` is that of the files that it saves. */
  constructor(name: string, scene: Scene) {
    this.follow(scene);
    this.#bar.addButton('Download', () => this.#download(`${name}.cairn`));
    this.#bar.addButton('Open', () => this.#viewer.choose());
    element('controls').prepend(this.#bar.element);
  }

  get #playing(): boolean {
    return this.#scene.runner.state === 'playing';
  }

  /** Starts afresh with another scene. */
  follow(scene: Scene): void {
    this.#scene = scene;
    this.#history = new History(scene.world, HISTORY_BYTES);
    this.#history.keep(scene.remember());
    this.#tape = new Tape(scene.world, TAPE_SECONDS / scene.timeStep);
    this.#tape.roll();
  }

  /** Goes on from what is shown, and forgets what came after it. */
  play(): void {
    if (this.#playing) return;
    this.#history.keep(this.#scene.remember());
    this.#scene.runner.play();
    this.#tape.roll();
  }

  /** Steps the scene and calls `draw` in every frame, unless a recording is on show over the page. */
  run(draw: (now: number) => void): void {
    let previous: number | undefined;
    const frame = (now: number) => {
      const seconds = (now - (previous ?? now)) / 1000;
      previous = now;
      if (this.#viewer.showing) {
        this.#viewer.update(seconds);
      } else {
        this.#update(seconds);
        draw(now);
      }
      requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  #update(seconds: number): void {
    const { world, runner, timeStep } = this.#scene;
    if (this.#playing) {
      this.#tape.roll();
      runner.update(seconds);
      const due = Math.round(1 / (MOMENTS_PER_SECOND * timeStep));
      if (world.tick - this.#history.end >= due) this.#history.keep(this.#scene.remember());
      this.#handle = world.tick;
    }
    this.#bar.show(this.#playing, this.#handle, Math.max(world.tick, this.#history.end), world.tick * timeStep);
  }

  #pause(): void {
    if (!this.#playing) return;
    this.#scene.runner.stop();
    this.#history.keep(this.#scene.remember());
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
