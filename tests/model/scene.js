import { Subject } from './subject.js';

const THINGS = ['Character', 'Vehicle', 'Ragdoll'];
const DEFORMABLES = ['Rope', 'Cloth', 'SoftBody'];

/** A deformable's body is checked as any is, but is called on only through its part. */
const takesCalls = ({ facts }) => !facts?.shape?.deformable;

const classOfPart = ({ facts: { kind } }) => kind[0].toUpperCase() + kind.slice(1);

/** Every object that one run has made, destroyed ones included, by the name of its class. */
export class Scene {
  #pools = new Map();
  /** What the next call of an `onPreSolve` or a participant is to do. */
  interruptions = [];
  callsMade = 0;

  /** In a `wild` scene some numbers are at their limits. `tally` gathers how calls ended. */
  constructor(wild, tally) {
    this.wild = wild;
    this.tally = tally;
  }

  all(pool) {
    if (!this.#pools.has(pool)) this.#pools.set(pool, []);
    return this.#pools.get(pool);
  }

  live(pool) {
    return this.all(pool).filter((each) => !each.destroyed && takesCalls(each));
  }

  admit(pool, subject) {
    this.all(pool).push(subject);
    if (pool === 'Part') this.admit(classOfPart(subject), subject);
    if (THINGS.includes(pool)) this.admit('ThingPart', subject);
    if (DEFORMABLES.includes(pool)) this.admit('Deformable', subject);
    if (pool === 'Liquid' || pool === 'Grains') this.admit('Particles', subject);
    if (pool === 'Vehicle') for (const wheel of subject.real.wheels) this.add('VehicleWheel', wheel, subject);
    return subject;
  }

  add(pool, real, owner, facts) {
    return this.admit(pool, new Subject(real, owner, facts));
  }

  /** Mostly a live one, of `world` if that is given. */
  pick(roll, pool, world) {
    const usual = this.live(pool).filter((each) => world === undefined || each.world === world);
    return roll.pick(
      usual.length > 0 && roll.chance(roll.careless ? 0.6 : 0.95) ? usual : this.all(pool).filter(takesCalls),
    );
  }
}
