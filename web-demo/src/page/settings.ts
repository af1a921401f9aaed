import { Solver } from 'cairn-physics';
import { create, element } from './dom.ts';

const MAX_THREADS = 32;
const USUAL_THREADS = 4;
/** By the names that the panel and the address use. */
const SOLVERS = new Map<string | null, Solver>([
  ['auto', Solver.Auto],
  ['soft', Solver.Soft],
  ['coupled', Solver.Coupled],
]);

/** A whole number from the page's query, such as `?bodies=5000`. */
export function queryNumber(name: string, max: number, fallback: number): number {
  const text = new URLSearchParams(location.search).get(name);
  if (text === null) return fallback;
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= max) return Number(text);
  throw new Error(`"${name}" in the address must be a whole number from 1 to ${max}, not "${text}".`);
}

/** The choice of solver and of threads, which the address keeps so that a link does. */
export class Settings {
  readonly #solver = element<HTMLSelectElement>('solver');
  readonly #threads = element<HTMLSelectElement>('threads');
  #chosenSolver = SOLVERS.get(new URLSearchParams(location.search).get('solver')) ?? Solver.Auto;

  constructor(onChange: () => void) {
    const cores = Math.min(MAX_THREADS, navigator.hardwareConcurrency);
    const chosen = crossOriginIsolated ? queryNumber('threads', MAX_THREADS, Math.min(USUAL_THREADS, cores)) : 1;
    const counts = new Set([1, 2, 4, 8, 16].filter((count) => count <= Math.max(2, cores)).concat(cores, chosen));
    for (const count of [...counts].sort((a, b) => a - b)) {
      this.#threads.append(create('option', { selected: count === chosen }, String(count)));
    }
    this.#threads.disabled = !crossOriginIsolated;
    element('no-threads').hidden = crossOriginIsolated;

    for (const select of [this.#solver, this.#threads]) {
      select.addEventListener('change', () => {
        if (select === this.#solver) this.#chosenSolver = SOLVERS.get(select.value) ?? Solver.Auto;
        const address = new URL(location.href);
        address.searchParams.set(select.id, select.value);
        history.replaceState(null, '', address);
        select.blur();
        onChange();
      });
    }
  }

  /** The options of a scene's worlds. A scene that names its solver keeps it. */
  forScene(ownSolver: Solver | undefined): { solver: Solver; threads: number } {
    const solver = ownSolver ?? this.#chosenSolver;
    this.#solver.value = [...SOLVERS].find(([, value]) => value === solver)?.[0] ?? '';
    this.#solver.disabled = ownSolver !== undefined;
    return { solver, threads: Number(this.#threads.value) };
  }

  /** The threads of a recording, which names its own solver. */
  forRecording(): number {
    this.#solver.value = '';
    this.#solver.disabled = true;
    return Number(this.#threads.value);
  }
}
