import { element, setText } from '../page/dom.ts';

export interface Transport {
  toggle(): void;
  step(): void;
  reset(): void;
  seek(tick: number): void;
}

/** The buttons, the slider and the clock under the view. */
export class Bar {
  readonly #toggle = element('toggle');
  readonly #slider = element<HTMLInputElement>('slider');
  readonly #clock = element('clock');

  constructor(transport: Transport) {
    for (const id of ['toggle', 'step', 'reset'] as const) element(id).addEventListener('click', () => transport[id]());
    // A press pauses at once, or the end would run away under the pointer.
    for (const type of ['pointerdown', 'input']) {
      this.#slider.addEventListener(type, () => transport.seek(this.#slider.valueAsNumber));
    }
  }

  /** `tick` is where the handle stands, and `seconds` the time of what is shown. */
  show(playing: boolean, tick: number, end: number, seconds: number): void {
    const action = playing ? 'Pause' : 'Play';
    if (this.#toggle.title !== action) this.#toggle.title = action;
    setText(this.#clock, `${seconds.toFixed(1)} s`);
    this.#slider.max = String(end);
    this.#slider.valueAsNumber = tick;
    this.#slider.ariaValueText = this.#clock.textContent;
  }
}
