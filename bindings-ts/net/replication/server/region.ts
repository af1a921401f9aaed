// The ball in which a client is told of bodies.

import type { Triple } from '../pose.js';
import type { Catalogue } from './catalogue.js';
import type { Entry } from './entry.js';

// In radii. The ball is moved only when its centre is SLACK behind, so it is that much larger than was asked for. A body
// leaves farther out than it enters, or one at the edge would be made and destroyed again and again.
const SLACK = 0.05;
const ENTER = 1 + SLACK;
const LEAVE = 1.2;

const FARTHEST = 1e12;

export class Region {
  readonly radius: number;
  /** Null until it has been given, and then nothing is inside a ball of finite radius. */
  center: Triple | null = null;
  #surveyed: Triple | null = null;

  constructor(radius: number) {
    this.radius = radius;
  }

  /** From the centre to a body's origin, or 0 if there is no centre. */
  distanceTo({ pose }: Entry): number {
    const { center } = this;
    if (center === null) return 0;
    return Math.sqrt((pose[0] - center[0]) ** 2 + (pose[1] - center[1]) ** 2 + (pose[2] - center[2]) ** 2);
  }

  holds(entry: Entry, heldBefore: boolean): boolean {
    if (this.radius === Infinity) return true;
    if (this.#surveyed === null) return false;
    const [x, y, z] = this.#surveyed;
    const reach = this.radius * (heldBefore ? LEAVE : ENTER);
    const { pose, radius } = entry;
    if (radius < SLACK * this.radius) return Math.hypot(pose[0] - x, pose[1] - y, pose[2] - z) - radius <= reach;
    // A ball about the origin says little of a wall or a level.
    const { min, max } = entry.body.bounds();
    const gap = (at: number, axis: 0 | 1 | 2): number => Math.max(min[axis] - at, 0, at - max[axis]);
    return Math.hypot(gap(x, 0), gap(y, 1), gap(z, 2)) <= reach;
  }

  /** Moves the ball if its centre has gone far enough, and then gives the bodies that may have entered it. */
  survey({ world, entries, disabled }: Catalogue): Entry[] | null {
    const { center, radius } = this;
    const last = this.#surveyed;
    if (center === null || radius === Infinity) return null;
    if (last !== null && Math.hypot(...center.map((at, i) => at - (last[i] as number))) <= SLACK * radius) return null;
    this.#surveyed = [...center];
    const corner = (side: number): number[] =>
      center.map((at) => Math.min(Math.max(at + side * ENTER * radius, -FARTHEST), FARTHEST));
    const found = world.overlapBounds(corner(-1), corner(1), { sensors: true });
    return [...found.flatMap(({ id }) => entries.get(id) ?? []), ...disabled];
  }
}
