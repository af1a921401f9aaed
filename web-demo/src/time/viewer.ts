import { PhysicsError, Replay } from 'cairn-physics/threads';
import { setText } from '../page.ts';
import { Stage } from '../stage.ts';
import { Bar } from './bar.ts';
import { Portrait, RADIUS } from './portrait.ts';

/** The file may be anyone's, and must not hang the page. */
const LIMITS = { bytes: 2 ** 29, bodies: 100_000, subSteps: 256 };
/** Slow frames slow the replay, rather than pile up steps. */
const LONGEST_FRAME = 0.05;
const MAX_STEPS = 16;

/** Plays any recording, in a dialog that covers the page. */
export class Viewer {
  readonly #dialog = document.createElement('dialog');
  readonly #canvas = Object.assign(document.createElement('canvas'), { ariaLabel: 'A recording' });
  readonly #caption = Object.assign(document.createElement('p'), { role: 'status' });
  readonly #picker = Object.assign(document.createElement('input'), { type: 'file', hidden: true });
  readonly #bar = new Bar({ toggle: () => this.#toggle(), seek: (tick) => this.#seek(tick) });
  #stage: Stage | undefined;
  #shown: { name: string; replay: Replay; portrait: Portrait } | undefined;
  #playing = false;
  /** The seconds by which the last step overshot the frame. */
  #ahead = 0;

  constructor() {
    this.#bar.addButton('Open', () => this.choose());
    this.#bar.addButton('Close', () => this.#dialog.close());
    const footer = document.createElement('footer');
    footer.append(this.#bar.element);
    this.#dialog.append(this.#canvas, this.#caption, footer, this.#picker);
    this.#dialog.addEventListener('close', () => this.#clear());
    this.#dialog.addEventListener('keydown', (event) => event.stopPropagation());
    this.#picker.addEventListener('change', () => this.#open());
    document.body.append(this.#dialog);
  }

  get showing(): boolean {
    return this.#dialog.open;
  }

  /** Asks for a file, and plays it. */
  choose(): void {
    this.#picker.click();
  }

  /** Lets a frame's time pass. */
  update(seconds: number): void {
    this.#attempt(() => {
      if (!this.#shown) return;
      const { name, replay, portrait } = this.#shown;
      if (this.#playing) this.#play(replay, seconds);
      portrait.sync(replay.world);
      this.#stage?.render();
      this.#bar.show(this.#playing, replay.tick, replay.length, replay.time);
      const verdict = replay.mismatch < 0 ? '' : `, differs from the original from step ${replay.mismatch}`;
      setText(
        this.#caption,
        `${name}: ${replay.world.bodies.length} bodies, step ${replay.tick} of ${replay.length}${verdict}`,
      );
    });
  }

  #play(replay: Replay, seconds: number): void {
    const due = replay.time - this.#ahead + Math.min(seconds, LONGEST_FRAME);
    for (let i = 0; i < MAX_STEPS && this.#playing && replay.time < due; i++) this.#playing = replay.step();
    this.#ahead = Math.max(0, replay.time - due);
  }

  async #open(): Promise<void> {
    const file = this.#picker.files?.[0];
    if (!file) return;
    // A byte past the limit is enough to have it refused.
    const bytes = new Uint8Array(await file.slice(0, LIMITS.bytes + 1).arrayBuffer());
    // Otherwise choosing the same file again would be no change.
    this.#picker.value = '';
    this.#clear();
    if (!this.showing) this.#dialog.showModal();
    this.#attempt(() => {
      const replay = new Replay(bytes, { limits: LIMITS });
      this.#shown = { name: file.name, replay, portrait: new Portrait(replay.world) };
      this.#stage ??= new Stage(this.#canvas, RADIUS, { floor: false });
      this.#stage.scene.add(this.#shown.portrait.group);
      this.#dialog.classList.remove('refused');
      this.#playing = true;
    });
  }

  #toggle(): void {
    const replay = this.#shown?.replay;
    if (replay && replay.tick === replay.length) this.#seek(0);
    this.#playing = !this.#playing;
  }

  #seek(tick: number): void {
    this.#playing = false;
    this.#attempt(() => this.#shown?.replay.seek(tick));
  }

  /** A fault in a recording may come to light only when that part is played. */
  #attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof PhysicsError)) throw error;
      this.#clear();
      this.#dialog.classList.add('refused');
      setText(this.#caption, error.message);
    }
  }

  #clear(): void {
    this.#shown?.portrait.dispose();
    this.#shown?.replay.destroy();
    this.#shown = undefined;
    this.#ahead = 0;
  }
}
