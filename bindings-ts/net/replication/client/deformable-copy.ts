// The client's rope, cloth or soft body. Nothing simulates it: its points are put where the server's frames say.

import type { BodyOptions, Cloth, Rope, Shape, SoftBody, World } from '../../../api/index.js';
import { watchersOf } from '../../watchers.js';
import type { Form } from '../wire/frames.js';

export type AnyDeformable = Rope | Cloth | SoftBody;

export class DeformableCopy {
  readonly deformable: AnyDeformable;
  #broken: Uint32Array | null = null;

  constructor(world: World, mesh: Shape) {
    this.deformable = watchersOf(world).deformables.create(mesh) as AnyDeformable;
  }

  /** Its body takes only those options that the engine would take from any packet. */
  dress(options: object, { friction, layer, events, enabled }: BodyOptions): void {
    this.deformable.set(options);
    this.deformable.body.set({ friction, layer, events, enabled });
  }

  show({ positions, broken, length }: Form): void {
    const { deformable } = this;
    const { deformables } = watchersOf(deformable.world);
    if ('cut' in deformable && length > 0 && length !== deformable.length) deformable.length = length;
    if (broken !== this.#broken) deformables.showBroken(deformable, broken);
    this.#broken = broken;
    deformables.showPoints(deformable, positions);
  }
}
