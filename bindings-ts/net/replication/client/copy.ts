// A client's body for one of the server's, with its character or vehicle. Unless it is predicted it is kinematic or
// static, so only the subscriber moves it.

import type { Body, Character, Motion, Vehicle, World } from '../../../api/index.js';
import { watchersOf } from '../../watchers.js';
import { clamp, newPose, type Pose, poseOf, raise, riseOf, rotate } from '../pose.js';
import type { Description } from '../wire/description.js';
import { MOST_POSITION } from '../wire/limits.js';
import { COMPRESSION_STEPS, SPIN_STEPS, STEER_STEPS } from '../wire/wheels.js';
import { Workshop } from '../workshop.js';
import type { Content, DeformableContent, OptionsContent, PartContent, ShapeContent } from './contents.js';
import { DeformableCopy } from './deformable-copy.js';

/** A description with its assets. */
export interface Outfit {
  readonly description: Description;
  readonly shape: ShapeContent;
  readonly options: OptionsContent;
  readonly part: PartContent | null;
  readonly deformable?: DeformableContent;
}

/** Null until all its assets have come. */
export function outfitFor(description: Description, contentOf: (id: number) => Content | undefined): Outfit | null {
  const [shape, options] = [contentOf(description.shape), contentOf(description.options)];
  if (shape?.kind !== 'shape' || options?.kind !== 'options') return null;
  const [mesh, described] = [shape.mesh, description.part?.mesh];
  if (mesh?.points !== described?.points || mesh?.elements !== described?.elements) return null;
  if (description.part === null) return { description, shape, options, part: null };
  const part = contentOf(description.part.options);
  if (mesh !== undefined) {
    const fits = part?.kind === 'deformable' && part.partKind === mesh.kind;
    return fits ? { description, shape, options, part: null, deformable: part } : null;
  }
  const fits = part !== undefined && 'wheels' in part && part.wheels === description.part.wheels;
  return fits ? { description, shape, options, part } : null;
}

function motionOf({ engine: { Motion } }: World, { shape, options }: Outfit): Motion {
  return shape.movable && options.options.motion !== Motion.Static ? Motion.Kinematic : Motion.Static;
}

const MOST_SPEED = 1e8;
const MOST_COMPRESSION = 1e9;

/** Far above anything. */
const OUT_OF_THE_WAY = 1e11;

export class Copy {
  readonly body: Body;
  readonly part: Character | Vehicle | null = null;
  readonly points: DeformableCopy | null = null;
  outfit: Outfit;
  /** Whether corrections and the client's own steps move it. */
  predicted = false;
  readonly #angles: number[];
  #moving = false;

  constructor(world: World, outfit: Outfit, pose: Pose) {
    const { shape, part } = outfit;
    const placement = { position: pose.slice(0, 3), rotation: pose.slice(3) };
    this.outfit = outfit;
    this.#angles = new Array(part?.wheels ?? 0).fill(0);
    if (outfit.deformable !== undefined) {
      this.points = new DeformableCopy(world, shape.shape);
      this.body = this.points.deformable.body;
      this.#place(pose);
      this.dress(outfit, true);
      return;
    }
    if (part === null) {
      const { tag } = outfit.description;
      this.body = world.body(shape.shape, {
        ...outfit.options.options,
        ...placement,
        tag,
        motion: motionOf(world, outfit),
      });
      return;
    }
    if (part.kind === 'character') {
      this.part = world.character({ ...part.options, radius: part.radius, height: part.height, enabled: false });
      this.body = this.part.body;
      this.show(pose, null);
    } else {
      // A vehicle can be made only on a dynamic body, which the real shape may not allow.
      this.body = world.body(Workshop.of(world.engine).ball, { ...placement, enabled: false });
      this.part = world.vehicle(this.body, part.options);
    }
    this.dress(outfit, true);
  }

  /** False too if the game has destroyed the body or its part. */
  get alive(): boolean {
    return !this.body.destroyed && !this.part?.destroyed;
  }

  /** Whether it can be changed into that, or a new copy must be made. */
  canWear({ description, shape, part, deformable }: Outfit): boolean {
    const own = this.outfit;
    if ((deformable ?? own.deformable) !== undefined && shape !== own.shape) return false;
    const radius = (content: PartContent | null): number => (content?.kind === 'character' ? content.radius : 0);
    const samePart = description.part?.id === own.description.part?.id && part?.wheels === own.part?.wheels;
    return this.alive && description.life === own.description.life && samePart && radius(part) === radius(own.part);
  }

  /** Changes what differs, or with `wholly` everything, and gives whether anything did. */
  dress(outfit: Outfit, wholly: boolean): boolean {
    const { body } = this;
    const part = this.part ?? this.points?.deformable ?? null;
    const old = this.outfit;
    const { tag, part: described } = outfit.description;
    const retagged = tag !== body.tag || (described?.tag ?? 0) !== (part?.tag ?? 0);
    const altered = (['shape', 'options', 'part', 'deformable'] as const).some((key) => outfit[key] !== old[key]);
    this.outfit = outfit;
    if (retagged) body.tag = tag;
    if (retagged && part !== null) part.tag = described?.tag ?? 0;
    // A correction brings all options, and a character's height, but no other shape.
    if (wholly || (outfit.shape !== old.shape && outfit.part?.kind !== 'character')) this.predicted = false;
    if (!this.predicted && (wholly || altered)) this.#alter();
    return retagged || altered;
  }

  /** `velocity` has six numbers, the linear and the angular. */
  show(pose: Pose, velocity: readonly number[] | null): void {
    const { body } = this;
    this.#place(pose);
    if (velocity === null && !this.#moving) return;
    this.#moving = velocity !== null;
    const speed = (i: number): number => clamp(velocity?.[i] ?? 0, -MOST_SPEED, MOST_SPEED);
    body.setVelocity(speed(0), speed(1), speed(2));
    if (this.points === null) body.setAngularVelocity(speed(3), speed(4), speed(5));
  }

  /** Also rolls them on for so many seconds. */
  showWheels(wheels: readonly number[], seconds: number): void {
    const vehicle = this.part as Vehicle;
    for (const [i, before] of wheels.length === 3 * this.#angles.length ? this.#angles.entries() : []) {
      const [spin = 0, steer = 0, compression = 0] = wheels.slice(3 * i, 3 * i + 3);
      const angle = (before + (spin / SPIN_STEPS) * seconds) % (2 * Math.PI);
      const height = (compression / COMPRESSION_STEPS) * (vehicle.wheels[i]?.radius ?? 0);
      const held = clamp(height, -MOST_COMPRESSION, MOST_COMPRESSION);
      this.#angles[i] = angle;
      watchersOf(vehicle.world).showWheel(vehicle, i, angle, spin / SPIN_STEPS, steer / STEER_STEPS, held);
    }
  }

  #place(pose: Pose): void {
    const { body, part } = this;
    let [x, y, z] = pose;
    if (part !== null && 'height' in part) {
      const up = rotate(pose, 1, 0, 1, 0);
      part.setUp(...up);
      const over = (feet: number, axis: 0 | 1 | 2): number =>
        clamp(feet + up[axis] * riseOf(part), -MOST_POSITION, MOST_POSITION);
      [x, y, z] = [over(x, 0), over(y, 1), over(z, 2)];
    }
    if (this.points !== null) body.setPosition(x, y, z);
    else body.setTransform(x, y, z, pose[3], pose[4], pose[5], pose[6]);
  }

  #alter(): void {
    const { body, outfit } = this;
    const { Motion } = body.world.engine;
    const { shape } = outfit.shape;
    const { options } = outfit.options;
    if (outfit.deformable !== undefined) {
      this.points?.dress(outfit.deformable.options, options);
      return;
    }
    if (outfit.part !== null) this.#alterPart(outfit.part);
    if (body.shape !== shape) {
      // Any shape suits a static body.
      body.setMotion(Motion.Static);
      body.setShape(shape);
    }
    body.set({ ...options, motion: motionOf(body.world, outfit), velocity: [0, 0, 0], angularVelocity: [0, 0, 0] });
  }

  #alterPart(content: PartContent): void {
    this.part?.setEnabled(content.enabled);
    if (content.kind === 'vehicle') {
      (this.part as Vehicle).set(content.options);
      return;
    }
    const part = this.part as Character;
    part.set(content.options);
    if (part.height === content.height) return;
    const feet = raise(poseOf(this.body, newPose()), -riseOf(part));
    // The server found room to stand up in. Here the character may still be drawn under the ledge.
    this.body.setPosition(0, OUT_OF_THE_WAY, 0);
    part.setHeight(content.height);
    this.#place(feet);
  }
}
