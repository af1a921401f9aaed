import type { Recording, World } from 'cairn-physics';

/** Records the latest stretch of unbroken play. A long one is cut, so that memory stays bounded. */
export class Tape {
  readonly #world: World;
  readonly #maxTicks: number;
  #recording: Recording | undefined;
  #startTick = 0;
  #finished: Uint8Array | undefined;

  constructor(world: World, maxTicks: number) {
    this.#world = world;
    this.#maxTicks = maxTicks;
  }

  /** Call it before any steps are taken. */
  roll(): void {
    if (this.#world.tick - this.#startTick >= this.#maxTicks) this.cut();
    if (this.#recording) return;
    this.#recording = this.#world.record();
    this.#startTick = this.#world.tick;
  }

  /** Ends the stretch, and gives it, or the one before if it is empty. */
  cut(): Uint8Array | undefined {
    const bytes = this.#recording?.finish();
    if (bytes && (this.#world.tick > this.#startTick || !this.#finished)) this.#finished = bytes;
    this.#recording = undefined;
    return this.#finished;
  }
}
