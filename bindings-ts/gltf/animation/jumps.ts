// Where an animation jumps, its bodies are teleported. Sweeping them there in one step would fling what they touch.
import type { Body, Character, World } from '../../api/index.js';
import { type Affine, dot, inverse, mapPoint, mapVector, product, rotationOf, type Vec3 } from '../../scene/affine.js';
import { deformableOf, shiftDeformable } from './deformables.js';
import { Loads } from './loads.js';
import { differ, type Frames, frameOf } from './rig.js';

export function teleport(body: Body, { origin, axes }: Affine): void {
  body.setTransform(...origin, ...rotationOf(axes));
}

export class Jumps {
  readonly #world: World;
  /** The file's y axis, whose length is a metre. */
  readonly #up: Vec3;

  constructor(world: World, origin: Affine) {
    this.#world = world;
    this.#up = origin.axes[1];
  }

  /** Moves each body as its frame moves from `before` to `after`, with what is joined to it and perhaps stands on it. */
  make(before: Frames, after: Frames, withRiders: boolean): void {
    const metre = Math.sqrt(dot(this.#up, this.#up));
    const jumpers = new Map<Body, Affine>();
    for (const [body, to] of after) {
      const from = before.get(body) as Affine;
      if (differ(from, to, metre)) jumpers.set(body, product(to, inverse(from)));
    }
    if (jumpers.size === 0) return;

    const shifts = new Loads(this.#world, this.#up).shifts(jumpers, withRiders);
    const { Character } = this.#world.engine;
    const characters = this.#world.parts.filter((part) => part instanceof Character);
    const upright = new Map<Body, Character>(characters.map((character) => [character.body, character]));
    // Deformables go first, or the teleport of a body would take along once more those that are attached to it.
    for (const [body, shift] of shifts) {
      const deformable = deformableOf(body);
      if (deformable) shiftDeformable(deformable, shift);
    }
    for (const [body, shift] of shifts) {
      if (deformableOf(body)) continue;
      const character = upright.get(body);
      if (character) character.setPosition(...mapPoint(shift, [character.x, character.y, character.z]));
      else teleport(body, product(shift, frameOf(body)));
      body.setVelocity(...mapVector(shift, [body.vx, body.vy, body.vz]));
      body.setAngularVelocity(...mapVector(shift, [body.wx, body.wy, body.wz]));
    }
  }
}
