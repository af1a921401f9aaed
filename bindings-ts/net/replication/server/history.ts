// Where bodies were in the last ticks. Only moves are noted, so what rests costs nothing.

import type { Hit, QueryFilter, World } from '../../../api/index.js';
import { areEqual, blend, clamp, multiplyTurns, newPose, type Pose, rotate, type Triple } from '../pose.js';
import type { Catalogue } from './catalogue.js';
import type { Entry } from './entry.js';

/** A pose, and 1 if a teleport ended it. */
const STRIDE = 8;

const NOW = newPose();

/** The bodies that moved in one tick, each once, with the pose that it first left. */
class Moves {
  tick = -1;
  readonly entries: Entry[] = [];
  numbers = new Float64Array(16 * STRIDE);

  has(entry: Entry): boolean {
    return this.entries[entry.noted] === entry;
  }

  add(entry: Entry, cut: boolean): void {
    const at = STRIDE * this.entries.length;
    if (at === this.numbers.length) {
      const larger = new Float64Array(2 * at);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    entry.noted = this.entries.push(entry) - 1;
    for (let i = 0; i < 7; i++) this.numbers[at + i] = entry.pose[i] as number;
    this.numbers[at + 7] = cut ? 1 : 0;
  }

  /** The last takes its place. */
  remove({ noted }: Entry): void {
    const last = this.entries.pop() as Entry;
    const end = this.entries.length;
    if (noted === end) return;
    this.entries[noted] = last;
    this.numbers.copyWithin(STRIDE * noted, STRIDE * end, STRIDE * (end + 1));
    last.noted = noted;
  }

  pose(index: number): Pose {
    return Array.from(this.numbers.subarray(STRIDE * index, STRIDE * index + 7)) as Pose;
  }
}

/** Whether a ray passes within `radius` of a pose's origin. */
function passesNear(pose: Pose, radius: number, [ox, oy, oz]: Triple, [dx, dy, dz]: Triple): boolean {
  const [x, y, z] = [pose[0] - ox, pose[1] - oy, pose[2] - oz];
  const along = clamp((x * dx + y * dy + z * dz) / (dx * dx + dy * dy + dz * dz) || 0, 0, 1);
  return Math.hypot(x - along * dx, y - along * dy, z - along * dz) <= 1.001 * radius;
}

export class History {
  readonly #world: World;
  readonly #reach: number;
  /** Twice the reach, so that all of that is left after a restore which goes back as far. */
  readonly #ring: Moves[];
  /** The earliest tick whose poses are known. After a restore to one before it, none are until the next advance. */
  #oldest: number | undefined;
  #present: Moves | undefined;

  constructor(world: World, ticks: number) {
    this.#world = world;
    this.#reach = ticks;
    this.#ring = Array.from({ length: 2 * ticks }, () => new Moves());
  }

  /** Moves that are noted from now on count as having happened by the end of this tick. */
  advance(tick: number): void {
    this.#oldest = Math.max(this.#oldest ?? tick, tick - this.#ring.length);
    const moves = this.#ring[tick % this.#ring.length];
    if (moves === undefined) return;
    if (moves.tick !== tick) moves.entries.length = 0;
    // After a restore, a tick's moves are taken up again, and their entries may have been noted in later ones.
    if (moves !== this.#present) for (let i = 0; i < moves.entries.length; i++) (moves.entries[i] as Entry).noted = i;
    moves.tick = tick;
    this.#present = moves;
  }

  /** Takes back the moves after a tick, to which the world has been restored. */
  rewind(tick: number): void {
    if (this.#oldest !== undefined && tick < this.#oldest) this.#oldest = undefined;
    const undone = this.#ring.filter((moves) => moves.tick > tick).sort((a, b) => b.tick - a.tick);
    for (const moves of undone) {
      for (const [i, entry] of moves.entries.entries()) entry.pose.splice(0, 7, ...moves.pose(i));
      moves.tick = -1;
      moves.entries.length = 0;
    }
  }

  /** Call it before the entry's pose changes. */
  note(entry: Entry, cut: boolean): void {
    if (this.#present?.has(entry) === false) this.#present.add(entry, cut);
  }

  /** Earlier ticks will be written over, but the present one lasts for as long as the world takes no step. */
  forget(entry: Entry): void {
    if (this.#present?.has(entry)) this.#present.remove(entry);
  }

  /** Nothing is moved back. For each body that has moved, the ray is moved along with it instead. */
  rayCast(
    tick: number,
    origin: Triple,
    path: Triple,
    filter: QueryFilter | undefined,
    { entries, placedIds }: Catalogue,
  ): Hit | null {
    const present = this.#world.rayCastAll(...origin, ...path, filter);
    const now = this.#world.tick;
    const when = clamp(tick, Math.max(now - this.#reach, this.#oldest ?? now), now);
    if (when === now) return present[0] ?? null;
    const poses = this.#posesAt(when);
    for (const id of placedIds) {
      const entry = entries.get(id);
      if (entry && !poses.has(entry) && !areEqual(entry.pose, entry.readPose(NOW))) poses.set(entry, entry.pose);
    }
    const existed = (entry: Entry): boolean => entry.bornAt <= Math.ceil(when) && !entry.body.destroyed;
    const hits = present.filter(({ body }) => {
      // Grains have no entry, and are hit where they are now.
      const entry = entries.get(body.id);
      return entry === undefined || (!poses.has(entry) && existed(entry));
    });
    for (const [entry, then] of poses) {
      if (!existed(entry) || !passesNear(then, entry.radius, origin, path)) continue;
      const hit = this.#castAt(entry, then, origin, path, filter);
      if (hit !== null) hits.push(hit);
    }
    return hits.sort((a, b) => a.fraction - b.fraction || a.body.id - b.body.id)[0] ?? null;
  }

  /** The poses of the bodies that have moved since a time, which may lie between two ticks. */
  #posesAt(when: number): Map<Entry, Pose> {
    const poses = new Map<Entry, Pose>();
    const next = Math.floor(when) + 1;
    for (let tick = next + 1; tick <= this.#world.tick; tick++) {
      const moves = this.#movesOf(tick);
      for (const [i, entry] of moves.entries.entries()) if (!poses.has(entry)) poses.set(entry, moves.pose(i));
    }
    const moves = this.#movesOf(next);
    for (const [i, entry] of moves.entries.entries()) {
      const share = moves.numbers[STRIDE * i + 7] === 1 ? 0 : when - Math.floor(when);
      poses.set(entry, blend(moves.pose(i), poses.get(entry) ?? entry.pose, share, newPose()));
    }
    return poses;
  }

  #movesOf(tick: number): Moves {
    const moves = this.#ring[tick % this.#ring.length];
    return moves?.tick === tick ? moves : new Moves();
  }

  #castAt(entry: Entry, then: Pose, origin: Triple, path: Triple, filter: QueryFilter | undefined): Hit | null {
    const now = entry.readPose(NOW);
    const turn = multiplyTurns(now, then, -1, newPose());
    const [x, y, z] = rotate(turn, 1, origin[0] - then[0], origin[1] - then[1], origin[2] - then[2]);
    // A cast at the world, unlike one at the body, applies the filter to each child of a compound.
    const hits = this.#world.rayCastAll(now[0] + x, now[1] + y, now[2] + z, ...rotate(turn, 1, ...path), filter);
    const hit = hits.find(({ body }) => body === entry.body);
    if (hit === undefined) return null;
    const [nx, ny, nz] = rotate(turn, -1, hit.nx, hit.ny, hit.nz);
    const at = (axis: 0 | 1 | 2): number => origin[axis] + hit.fraction * path[axis];
    return { ...hit, x: at(0), y: at(1), z: at(2), nx, ny, nz };
  }
}
