import type { World } from 'cairn-physics';
import { create, element, setText } from './dom.ts';

const STAGES = [
  ['pairsMs', 'Find pairs', '#4f9bc9'],
  ['collideMs', 'Collide', '#2fb5a5'],
  ['prepareMs', 'Prepare', '#9ed3bd'],
  ['solveMs', 'Solve', '#f5c662'],
  ['finalizeMs', 'Finalise', '#f09a4a'],
  ['sleepMs', 'Sleep', '#e0553a'],
] as const;

const milliseconds = (ms: number) => `${ms.toFixed(2)} ms`;

/** The counts of a scene's worlds, and the mean time of each stage of their steps since it was last shown. */
export class Profile {
  readonly #rows = STAGES.map(([key, name, color]) => {
    const [share, swatch, value] = [create('i'), create('i'), create('dd')];
    for (const each of [share, swatch]) each.style.background = color;
    element('shares').append(share);
    element('stages').append(create('div', {}, create('dt', {}, swatch, name), value));
    return { key, share, value, ms: 0 };
  });
  #ms = 0;
  #steps = 0;

  countStep(worlds: World[]): void {
    for (const world of worlds) {
      const stats = world.stats();
      for (const row of this.#rows) row.ms += stats[row.key];
      this.#ms += stats.stepMs;
    }
    this.#steps++;
  }

  refresh(worlds: World[]): void {
    const stats = worlds.map((world) => world.stats());
    for (const key of ['bodies', 'awakeBodies', 'contacts', 'constraints'] as const) {
      setText(element(key), stats.reduce((sum, each) => sum + each[key], 0).toLocaleString('en'));
    }
    if (this.#steps === 0) return;
    setText(element('step-time'), milliseconds(this.#ms / this.#steps));
    for (const row of this.#rows) {
      setText(row.value, milliseconds(row.ms / this.#steps));
      row.share.style.width = `${(100 * row.ms) / (this.#ms || 1)}%`;
      row.ms = 0;
    }
    this.#ms = 0;
    this.#steps = 0;
  }
}
