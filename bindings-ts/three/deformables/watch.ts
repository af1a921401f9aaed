import type { Watcher } from '../../api/world/watchers.js';
import type { DeformableWriter } from './writer.js';

/** Tells writers what may have changed, so that `sync` can pass over a deformable that has slept since it was drawn. */
export class Watch implements Watcher {
  #writers: readonly DeformableWriter[] = [];
  #byId = new Map<number, DeformableWriter>();

  keep(writers: readonly DeformableWriter[]): void {
    for (const writer of writers) if (this.#byId.get(writer.body.id) !== writer) writer.forget();
    this.#writers = writers;
    this.#byId = new Map(writers.map((writer) => [writer.body.id, writer]));
  }

  placed(id: number): void {
    this.#byId.get(id)?.forget();
  }

  edited(id: number): void {
    this.placed(id);
  }

  restored(): void {
    for (const writer of this.#writers) writer.forget();
  }

  stepped(): void {
    for (let i = 0; i < this.#writers.length; i++) {
      const writer = this.#writers[i] as DeformableWriter;
      writer.moved ||= writer.body.awake;
    }
  }
}
