import type { Hit, QueryFilter, World } from '../../../api/index.js';
import { Checks } from '../../checks.js';
import { LEAST_PRECISION, MOST_PRECISION } from '../wire/header.js';
import { Catalogue } from './catalogue.js';
import { History } from './history.js';
import { Link, type LinkOptions } from './link.js';

/** What `new Publisher` takes. An option that is `undefined` counts as left out. */
export interface PublisherOptions {
  /** The step to which poses are rounded. Every point of a resting copy is within three of these. Default 0.5 mm. */
  precision?: number | undefined;
  /** How many ticks back `rayCast` can look, up to 3,600. Default 60. */
  history?: number | undefined;
}

/** In metres. */
const PRECISION = 0.0005;

/** Tells clients what happens in a server's world. It follows the world by itself, and never changes it. */
export class Publisher {
  /** The server's world. */
  readonly world: World;

  readonly #checks: Checks;
  readonly #history: History;
  readonly #catalogue: Catalogue;
  #destroyed = false;

  /** Starts to follow a world, which may have bodies already. */
  constructor(world: World, options: PublisherOptions = {}) {
    const checks = new Checks('new Publisher', world);
    checks.options('new Publisher: options', options, ['precision', 'history']);
    const { precision = PRECISION * (world.get().lengthUnit as number), history = 60 } = options;
    checks.number('new Publisher: precision', precision, LEAST_PRECISION, MOST_PRECISION);
    this.world = world;
    this.#checks = checks;
    this.#history = new History(world, checks.integer('new Publisher: history', history, 0, 3600));
    this.#catalogue = new Catalogue(world, Math.fround(precision), this.#history);
  }

  /** True once it has been destroyed. */
  get destroyed(): boolean {
    return this.#destroyed;
  }

  /** Makes the link for one client, which may join at any time. Its packets are for one new `Subscriber`. */
  connect<Name extends string = string>(options: LinkOptions<Name> = {}): Link<Name> {
    this.#refresh('connect');
    return new Link(this.#checks, this.#catalogue, options);
  }

  /**
   * As `world.rayCast`, but among the bodies where they were at a tick, such as `link.seenTick`. The tick may have a
   * fraction. One that is more than `history` back counts as the oldest that is kept. Bodies have their present shapes and options, and none that has been
   * destroyed is hit.
   */
  rayCast(
    tick: number,
    ox: number,
    oy: number,
    oz: number,
    dx: number,
    dy: number,
    dz: number,
    filter?: QueryFilter,
  ): Hit | null {
    this.#refresh('rayCast');
    this.#checks.number('rayCast: tick', tick);
    return this.#history.rayCast(tick, [ox, oy, oz], [dx, dy, dz], filter, this.#catalogue);
  }

  /** Stops following the world, and destroys the links. A publisher needs it only if its world goes on without it. */
  destroy(): void {
    this.#destroyed = true;
    this.#catalogue.audiences.clear();
    this.#catalogue.close();
  }

  #refresh(call: string): void {
    this.#checks.live(call, 'publisher', this.#destroyed);
    this.#checks.live(call, 'world', this.world.destroyed);
    this.#catalogue.takeEdits();
  }
}
