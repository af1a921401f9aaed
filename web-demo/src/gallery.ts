import type { World } from 'cairn-physics';
import { CATALOGUE, type Entry } from './catalogue.ts';
import { Demo } from './demo.ts';
import { Overlay } from './draw/overlay.ts';
import { Stage } from './draw/stage.ts';
import { entryOf } from './dropped.ts';
import { element, showError } from './page/dom.ts';
import { download, onFiles } from './page/files.ts';
import { Menu } from './page/menu.ts';
import { Profile } from './page/profile.ts';
import { Settings } from './page/settings.ts';
import { showSource } from './page/source.ts';
import { Run } from './run.ts';
import type { Setup } from './scene.ts';
import { Bar } from './time/bar.ts';
import type { Player } from './time/player.ts';
import { Screening } from './time/screening.ts';
import { Timeline } from './time/timeline.ts';

/** Figures that change faster than this cannot be read. */
const REFRESH_MS = 200;

const linked = () => CATALOGUE.find(({ name }) => `#${name}` === location.hash) ?? CATALOGUE[0];

/** The page: it opens the scene that the address names, or a visitor's file, and plays it. */
export class Gallery {
  readonly catalogue = CATALOGUE;
  readonly stage = new Stage(element<HTMLCanvasElement>('view'));
  entry: Entry | undefined;
  /** None while a scene is being built, or after a failure. */
  player: Player | undefined;
  /** Settles when all that was asked for is open. Scenes are built one after another, since they share the page. */
  ready = Promise.resolve();
  readonly #menu = new Menu(CATALOGUE);
  readonly #settings = new Settings(() => this.#reset());
  readonly #profile = new Profile();
  readonly #bar = new Bar((action) => this.#act(action));
  readonly #overlay = new Overlay();
  #previous = 0;
  #refreshed = -Infinity;

  constructor() {
    this.stage.scene.add(this.#overlay);
    element('reset').addEventListener('click', () => this.#reset());
    element('show-source').addEventListener('click', () => showSource(this.entry ?? linked()));
    element('download').addEventListener('click', () => {
      this.#act((player) => download(`${this.entry?.name}.cairn`, player.recording()));
    });
    onFiles((files) => this.#queue(() => this.#openFiles(files)));
    window.addEventListener('hashchange', () => this.#queue(() => this.#open(linked())));
    this.#queue(() => this.#open(linked()));
    requestAnimationFrame((now) => this.#frame(now));
  }

  get worlds(): World[] {
    return this.player?.placed.map(({ world }) => world) ?? [];
  }

  #queue(work: () => Promise<void>): void {
    this.ready = this.ready.then(work).catch(reportError);
  }

  #reset(): void {
    this.#queue(() => this.#open(this.entry ?? linked()));
  }

  /** A file that cannot be opened says why, over the scene that was there before. */
  async #openFiles(files: File[]): Promise<void> {
    const before = this.entry ?? linked();
    try {
      await this.#open(await entryOf(files));
      // The link of the scene that was open must work again.
      history.replaceState(null, '', location.pathname + location.search);
    } catch (error) {
      await this.#open(before);
      showError(error);
    }
  }

  async #open(entry: Entry): Promise<void> {
    const again = entry === this.entry;
    this.#close();
    this.entry = entry;
    this.#menu.show(entry);
    showError();
    const countStep = () => this.#profile.countStep(this.worlds);
    this.player =
      'recording' in entry
        ? new Screening(this.stage, entry.recording, this.#settings.forRecording(), countStep)
        : await this.#build(entry.scene, again, countStep);
    this.#refreshed = -Infinity;
  }

  async #build(scene: Setup, again: boolean, afterStep: () => void): Promise<Player> {
    const options = { ...scene.world, ...this.#settings.forScene(scene.world?.solver), profile: true };
    const run = new Run(this.stage, scene, options);
    try {
      await scene.build(new Demo(run));
    } catch (error) {
      run.destroy();
      throw error;
    }
    // A reset leaves the camera where it has been put.
    if (!again || run.follow) this.stage.frame(run.view);
    run.hooks.afterStep.push(afterStep);
    return new Timeline(run);
  }

  #close(): void {
    this.player?.destroy();
    this.player = undefined;
  }

  /** A fault in a recording may come to light only when that part is played, and would then recur in every frame. */
  #act(action: (player: Player) => void): void {
    try {
      if (this.player) action(this.player);
    } catch (error) {
      this.#close();
      throw error;
    }
  }

  #frame(now: number): void {
    requestAnimationFrame((next) => this.#frame(next));
    const seconds = (now - this.#previous) / 1000;
    this.#previous = now;
    this.#act((player) => {
      player.update(seconds);
      this.#overlay.visible = element<HTMLInputElement>('debug').checked;
      if (this.#overlay.visible) this.#overlay.show(player.placed);
      this.stage.render(this.#overlay.visible);
      this.#bar.show(player);
      if (now - this.#refreshed < REFRESH_MS) return;
      this.#refreshed = now;
      player.refresh();
      this.#profile.refresh(this.worlds);
    });
  }
}
