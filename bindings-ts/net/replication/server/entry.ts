import type { Body, Character, Shape, Vehicle } from '../../../api/index.js';
import { watchersOf } from '../../watchers.js';
import { newPose, type Pose, poseOf, raise, riseOf } from '../pose.js';
import type { PartDescription } from '../wire/description.js';
import type { Steps } from '../wire/grid.js';
import { type Asset, deformableAsset, deformableBodyAsset, optionsAsset, partAsset } from './assets.js';
import type { Points } from './points.js';

/** A description whose assets have no numbers yet, which all links share. */
export interface Portrait {
  readonly cuts: number;
  /** The key of the entry's shape. Each link finds its own way to send that. */
  readonly shape: string;
  readonly options: Asset;
  readonly tag: number;
  readonly part: (Omit<PartDescription, 'options'> & { readonly options: Asset }) | null;
}

const radii = new WeakMap<Shape, number>();

/** Of a ball about the shape's origin that holds it. */
export function radiusOf(shape: Shape): number {
  let radius = radii.get(shape);
  if (radius === undefined) {
    const { min, max } = shape.bounds();
    radius = Math.hypot(...min.map((low, axis) => Math.max(-low, max[axis] as number)));
    radii.set(shape, radius);
  }
  return radius;
}

/** What a publisher knows of one body. */
export class Entry {
  readonly body: Body;
  readonly life: number;
  /** A character's is that of its feet. */
  readonly pose: Pose;
  readonly steps: Steps = [Infinity, Infinity, Infinity, 0, 0, 0];
  shape: Shape | null = null;
  radius = 0;
  turnBits = 0;
  fingerprint = 0;
  part: Character | Vehicle | null;
  wheels: readonly number[] | null = null;
  /** Null unless it is the body of a deformable. */
  readonly points: Points | null;
  cuts = 0;
  /** The number of the capture that last found it changed, and how far it had then gone in a tick, in steps. */
  changedAt = 0;
  pace = 0;
  /** As of the last capture that looked at it. */
  awake = false;
  /** The first tick at whose end it existed, or Infinity until the next step or packet tells which that is. */
  bornAt = Infinity;
  /** Its place among the moves of the last tick in which the history noted it. */
  noted = 0;
  #portrait: Portrait | null = null;

  constructor(body: Body, part: Character | Vehicle | null, points: Points | null, life: number) {
    this.points = points;
    this.body = body;
    this.life = life;
    this.part = part;
    this.pose = this.readPose(newPose());
  }

  /** What `pose` would be now. */
  readPose(out: Pose): Pose {
    return raise(poseOf(this.body, out), -riseOf(this.part));
  }

  /** It is made only when a link wants it, so a body that no client sees costs none. */
  get portrait(): Portrait {
    const { body, part, points, cuts } = this;
    this.#portrait ??= {
      cuts,
      shape: watchersOf(body.world).contentOf(this.shape as Shape),
      options: points ? deformableBodyAsset(body) : optionsAsset(body),
      tag: body.tag,
      part: points ? portrayDeformable(points) : part && portrayPart(part),
    };
    return this.#portrait;
  }

  /** Makes the portrait anew if it has one, and gives whether clients must hear of that. */
  redraw(): boolean {
    const old = this.#portrait;
    this.#portrait = null;
    if (old === null || !areAlike(old, this.portrait)) return true;
    this.#portrait = old;
    return false;
  }

  cut(): void {
    this.cuts++;
    this.#portrait &&= { ...this.#portrait, cuts: this.cuts };
  }
}

function portrayPart(part: Character | Vehicle): Portrait['part'] {
  const wheels = 'wheels' in part ? part.wheels.length : 0;
  return { id: part.id, options: partAsset(part), tag: part.tag, wheels, mesh: null };
}

function portrayDeformable({ deformable, counts }: Points): Portrait['part'] {
  return { id: deformable.id, options: deformableAsset(deformable), tag: deformable.tag, wheels: 0, mesh: counts };
}

function areAlike(a: Portrait, b: Portrait): boolean {
  const partsAlike = a.part?.id === b.part?.id && a.part?.tag === b.part?.tag;
  const assetsAlike = a.shape === b.shape && a.options.key === b.options.key;
  return a.tag === b.tag && partsAlike && assetsAlike && a.part?.options.key === b.part?.options.key;
}
