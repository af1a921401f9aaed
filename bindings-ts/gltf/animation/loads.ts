// Which dynamic bodies go along when animated ones jump.
import type { Body, World } from '../../api/index.js';
import { type Affine, dot, product, type Vec3 } from '../../scene/affine.js';
import { watchersOf } from '../../scene/hooks.js';
import { obstaclesOf } from './obstacles.js';
import { differ, frameOf } from './rig.js';

/** The rigid move that a jump gives each body. */
export type Shifts = ReadonlyMap<Body, Affine>;

/** The cosine of the steepest slope, 84°, that counts as holding a body up. */
const FOOTING = 0.1;

/** Dynamic bodies that joints and pins connect, which go or stay as one. */
interface Load {
  readonly bodies: ReadonlySet<Body>;
  readonly shift: Affine;
  /** What else they are joined to. Null is the world. */
  readonly anchors: readonly (Body | null)[];
  readonly supports: readonly Body[];
  readonly obstacles: readonly Body[];
}

function note<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  lists.get(key)?.push(value) ?? lists.set(key, [value]);
}

function joinedTo(body: Body): (Body | null)[] {
  const joints = body.constraints.filter(({ enabled, broken }) => enabled && !broken);
  return [...joints.map(({ a, b }) => (a === body ? b : a)), ...watchersOf(body.world).pinnedTo(body)];
}

/** The loads of one jump, found before anything has moved. */
export class Loads {
  readonly #world: World;
  /** The file's y axis, whose length is a metre. */
  readonly #up: Vec3;
  readonly #metre: number;
  /** Characters and vehicles stand on their ground without a contact. */
  readonly #walkers = new Map<Body, Body[]>();
  readonly #grounds = new Map<Body, Body[]>();

  constructor(world: World, up: Vec3) {
    this.#world = world;
    this.#up = up;
    this.#metre = Math.sqrt(dot(up, up));
    const { Character, Vehicle } = world.engine;
    const stand = (body: Body, ground: Body | null) => {
      if (!ground) return;
      note(this.#walkers, ground, body);
      note(this.#grounds, body, ground);
    };
    for (const part of world.parts) {
      if (part instanceof Character) stand(part.body, part.ground);
      if (part instanceof Vehicle) for (const wheel of part.wheels) stand(part.chassis, wheel.ground);
    }
  }

  /** The shifts of `jumpers`, and of what is joined to them or, `withRiders`, stands on them, unless it has to stay. */
  shifts(jumpers: Shifts, withRiders: boolean): Shifts {
    const shifts = new Map(jumpers);
    const pending: Load[] = [];
    for (const [body, shift] of shifts) {
      for (const other of [...joinedTo(body), ...(withRiders ? this.#touched(body, 'above') : [])]) {
        if (!this.#isDynamic(other) || shifts.has(other)) continue;
        const load = this.#load(other, shift);
        for (const each of load.bodies) shifts.set(each, shift);
        pending.push(load);
      }
    }

    // A load that stays holds back those that stand on it, and is in the way of others.
    const dependents = new Map<Body, Load[]>();
    for (const load of pending) {
      for (const body of new Set([...load.supports, ...load.obstacles])) note(dependents, body, load);
    }
    const going = new Set(pending);
    for (const load of pending) {
      if (!going.has(load) || !this.#stays(load, shifts)) continue;
      going.delete(load);
      for (const body of load.bodies) {
        shifts.delete(body);
        for (const dependent of dependents.get(body) ?? []) pending.push(dependent);
      }
    }
    return shifts;
  }

  #isDynamic(body: Body | null): body is Body {
    return body?.motion === this.#world.engine.Motion.Dynamic;
  }

  #load(first: Body, shift: Affine): Load {
    const bodies = new Set([first]);
    const anchors: (Body | null)[] = [];
    for (const body of bodies) {
      for (const other of joinedTo(body)) {
        if (this.#isDynamic(other)) bodies.add(other);
        else anchors.push(other);
      }
    }
    const supports = [...bodies].flatMap((body) => this.#touched(body, 'below'));
    // What only joints hold is dragged along whatever is in the way.
    const hangs = anchors.length > 0 && supports.every((support) => bodies.has(support));
    const obstacles = hangs ? [] : [...bodies].flatMap((body) => obstaclesOf(body, shift, this.#metre));
    return { bodies, shift, anchors, supports, obstacles };
  }

  #stays({ shift, anchors, supports, obstacles }: Load, shifts: Shifts): boolean {
    const keepsUp = (body: Body | null): boolean => {
      const own = body && shifts.get(body);
      if (!own) return false;
      return own === shift || !differ(product(own, frameOf(body)), product(shift, frameOf(body)), this.#metre);
    };
    if (!anchors.every(keepsUp)) return true;
    const propped = !supports.every(keepsUp);
    const blocked = obstacles.some((body) => !shifts.has(body));
    // A wagon that rolls on the ground still goes with what it is hitched to.
    return anchors.length > 0 ? propped && blocked : propped || blocked;
  }

  /** What stands on a body, or what it stands on. */
  #touched(body: Body, side: 'above' | 'below'): Body[] {
    const sign = side === 'above' ? 1 : -1;
    const touched = body
      .touching()
      .filter(({ sensor }) => !sensor)
      .filter(({ a, nx, ny, nz }) => (a === body ? sign : -sign) * dot([nx, ny, nz], this.#up) >= FOOTING * this.#metre)
      .map((contact) => contact.other(body));
    return [...touched, ...((side === 'above' ? this.#walkers : this.#grounds).get(body) ?? [])].filter(
      ({ destroyed }) => !destroyed,
    );
  }
}
