import { setText } from '../page.ts';

export interface Transport {
  toggle(): void;
  seek(tick: number): void;
}

/** A slider, a clock and a play button, followed by any buttons that are added. */
export class Bar {
  readonly element = Object.assign(document.createElement('div'), { className: 'time' });
  readonly #buttons = document.createElement('div');
  readonly #play: HTMLButtonElement;
  readonly #slider = Object.assign(document.createElement('input'), { type: 'range', ariaLabel: 'Time' });
  readonly #clock = document.createElement('span');

  constructor(transport: Transport) {
    this.#play = this.addButton('Pause', () => transport.toggle());
    const track = document.createElement('div');
    track.append(this.#slider, this.#clock);
    this.element.append(track, this.#buttons);
    // A press pauses at once, or the end would run away under the pointer.
    for (const type of ['pointerdown', 'input']) {
      this.#slider.addEventListener(type, () => transport.seek(this.#slider.valueAsNumber));
    }
    // The games use the arrows and the space bar too. They are the bar's only for someone who has tabbed to it.
    this.element.addEventListener('keydown', (event) => event.stopPropagation());
    this.element.addEventListener('click', ({ detail, target }) => {
      if (detail > 0 && target instanceof HTMLElement) target.blur();
    });
  }

  addButton(label: string, action: () => void): HTMLButtonElement {
    const button = Object.assign(document.createElement('button'), { type: 'button', textContent: label });
    button.addEventListener('click', action);
    this.#buttons.append(button);
    return button;
  }

  /** `tick` is where the handle stands, and `seconds` the time of what is shown. */
  show(playing: boolean, tick: number, end: number, seconds: number): void {
    setText(this.#play, playing ? 'Pause' : 'Play');
    setText(this.#clock, `${seconds.toFixed(1)} s`);
    this.#slider.max = String(end);
    this.#slider.valueAsNumber = tick;
    this.#slider.ariaValueText = this.#clock.textContent;
  }
}
