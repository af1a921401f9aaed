import { CATALOGUE, type Entry } from './catalogue.ts';
import { Demo } from './demo.ts';
import { Stage } from './draw/stage.ts';
import { element, showError } from './page/dom.ts';
import { Menu } from './page/menu.ts';
import { Profile } from './page/profile.ts';
import { Settings } from './page/settings.ts';
import { showSource } from './page/source.ts';
import { Run } from './run.ts';
import { Timeline } from './time/timeline.ts';

/** Figures that change faster than this cannot be read. */
const REFRESH_MS = 200;

/** The page: it opens the scene that the address names, and plays it. */
export class Gallery {
  readonly catalogue = CATALOGUE;
  readonly stage = new Stage(element<HTMLCanvasElement>('view'));
  entry = CATALOGUE[0];
  /** None while a scene is being built, or if that failed. */
  run: Run | undefined;
  readonly #menu = new Menu(CATALOGUE);
  readonly #settings = new Settings(() => this.open(this.entry));
  readonly #profile = new Profile();
  readonly #timeline = new Timeline(() => this.open(this.entry));
  /** Scenes are built one after another, since they share the page. */
  #opening = Promise.resolve();
  #framed: Entry | undefined;
  #previous: number | undefined;
  #refreshed = -Infinity;

  constructor() {
    element('show-source').addEventListener('click', () => showSource(this.entry));
    window.addEventListener('hashchange', () => this.#openLinked());
    this.#openLinked();
    requestAnimationFrame((now) => this.#frame(now));
  }

  open(entry: Entry): Promise<void> {
    this.#opening = this.#opening.then(() => this.#build(entry)).catch(reportError);
    return this.#opening;
  }

  #openLinked(): void {
    this.open(CATALOGUE.find(({ name }) => `#${name}` === location.hash) ?? CATALOGUE[0]);
  }

  async #build(entry: Entry): Promise<void> {
    const { scene } = entry;
    const followed = this.run?.follow !== undefined;
    this.run?.destroy();
    this.run = undefined;
    this.entry = entry;
    this.#menu.show(entry);
    showError();

    const options = { ...scene.world, ...this.#settings.optionsFor(scene.world?.solver), profile: true };
    const run = new Run(this.stage, options, scene.timeStep ?? 1 / 60, () => this.#timeline.play());
    try {
      await scene.build(new Demo(run));
    } catch (error) {
      run.destroy();
      throw error;
    }
    // A reset leaves the camera where it has been put.
    if (entry !== this.#framed || followed) this.stage.frame(scene.view);
    this.#framed = entry;
    run.hooks.afterStep.push(() => this.#profile.countStep(run.worlds));
    this.#timeline.follow(entry.name, run);
    this.#refreshed = -Infinity;
    this.run = run;
  }

  #frame(now: number): void {
    requestAnimationFrame((next) => this.#frame(next));
    const seconds = (now - (this.#previous ?? now)) / 1000;
    this.#previous = now;
    const { run } = this;
    if (!run) return;
    this.#timeline.update(seconds);
    run.sync(seconds);
    this.stage.render();
    if (now - this.#refreshed < REFRESH_MS) return;
    this.#refreshed = now;
    run.captions.refresh();
    this.#profile.refresh(run.worlds);
  }
}
