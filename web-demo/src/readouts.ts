import { element } from './page.ts';
import type { Pile } from './pile.ts';

/** Figures that change faster than this cannot be read. */
const REFRESH_MS = 250;

/** The figures at the top of the page. Step time is the mean since they were last shown. */
export class Readouts {
  #totalMs = 0;
  #steps = 0;
  #shownAt = -Infinity;

  countStep(ms: number): void {
    this.#totalMs += ms;
    this.#steps++;
  }

  refresh(pile: Pile, now: number): void {
    if (now - this.#shownAt < REFRESH_MS) return;
    this.#shownAt = now;
    element('bodies').textContent = String(pile.bodyCount);
    element('awake').textContent = String(pile.world.activeCount());
    element('threads').textContent = String(pile.world.threads);
    if (this.#steps > 0) element('step-time').textContent = `${(this.#totalMs / this.#steps).toFixed(2)} ms`;
    this.#totalMs = 0;
    this.#steps = 0;
  }
}
