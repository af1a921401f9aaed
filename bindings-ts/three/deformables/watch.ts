import type { Body } from '../../api/index.js';
import type { Watcher } from '../../api/world/watchers.js';

/** What draws a deformable, a liquid or grains. */
interface Writer {
  readonly body: Body;
  moved: boolean;
  forget(): void;
}

/** Tells writers what may have changed, so that `sync` can pass over what has slept since it was drawn. */
export class Watch implements Watcher {
  #writers: readonly Writer[] = [];
  #byId = new Map<number, Writer>();

  keep(writers: readonly Writer[]): void {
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
      const writer = this.#writers[i] as Writer;
      writer.moved ||= writer.body.awake;
    }
  }
}
