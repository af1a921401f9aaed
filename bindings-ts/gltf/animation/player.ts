// Plays a level's animations, in the steps of its world.

import type { Body, World } from '../../api/index.js';
import { type Affine, rotationOf } from '../../scene/affine.js';
import { type Driver, driversOf } from '../../scene/hooks.js';
import type { Channel, Clip } from './clips.js';
import { Clock, type Conductor, type Passage, type Tick } from './clock.js';
import { Jumps, teleport } from './jumps.js';
import { type Frames, frameOf, type Rig } from './rig.js';
import { keyAt } from './sampling.js';

/** A player lasts as long as any body of its clocks, which a restore may bring back after the level was destroyed. */
const players = new WeakMap<Body, Player>();

function enlist(world: World, player: WeakRef<Player>): void {
  const drivers = driversOf(world);
  const drive: Driver = (dt) => {
    const living = player.deref();
    if (living) living.advance(dt);
    else drivers.delete(drive);
  };
  drivers.add(drive);
}

const targetsOf = ({ channels }: Clip): string[] => channels.map(({ node, path }) => `${node} ${path}`);
const steps = ({ interpolation }: Channel): boolean => interpolation === 'STEP';

/** Where a passage leaves off before any seam. */
const leaving = ({ seam, to }: Passage): number => seam?.[0] ?? to;

function passesKey({ channels }: Clip, { stepping }: Tick): boolean {
  return channels.some((each) => steps(each) && keyAt(each, stepping.from) !== keyAt(each, leaving(stepping)));
}

export class Player implements Conductor {
  readonly #world: World;
  readonly #rig: Rig;
  readonly #jumps: Jumps;
  readonly #clocks = new Map<Clip, Clock>();

  /** `bodies` has a disabled body for each clip. It starts every clip that shares no channel with one that has started. */
  constructor(world: World, rig: Rig, origin: Affine, bodies: ReadonlyMap<Clip, Body>) {
    this.#world = world;
    this.#rig = rig;
    this.#jumps = new Jumps(world, origin);
    const taken = new Set<string>();
    for (const [clip, body] of bodies) {
      this.#clocks.set(clip, new Clock(clip, body, this));
      players.set(body, this);
      const targets = targetsOf(clip);
      if (targets.some((target) => taken.has(target))) continue;
      for (const target of targets) taken.add(target);
      this.#start(clip);
    }
    this.catchUp();
    enlist(world, new WeakRef(this));
  }

  get clocks(): Clock[] {
    return [...this.#clocks.values()];
  }

  play(clip: Clip): void {
    const targets = new Set(targetsOf(clip));
    const rivals = this.#playing().filter(
      (other) => other !== clip && targetsOf(other).some((each) => targets.has(each)),
    );
    this.#start(clip);
    this.#stopAll(rivals);
    this.catchUp();
  }

  stop(clip: Clip): void {
    if (this.#clock(clip).playing) this.#stopAll([clip]);
  }

  catchUp(): void {
    const frames = this.#present();
    this.#jumps.make(new Map([...frames.keys()].map((body) => [body, frameOf(body)])), frames, false);
  }

  /** Sets the velocities that take the bodies to where they should be after a step of `dt`. */
  advance(dt: number): void {
    const clips = this.#playing();
    if (clips.length === 0) return;
    const ticks = new Map(clips.map((clip) => [clip, this.#clock(clip).advance(dt)]));
    const stopped = this.#stopped();
    type Moment = (passage: Passage) => number;
    const at = (stepping: Moment, smooth: Moment): Frames =>
      this.#rig.frames(
        clips,
        stopped,
        (clip, channel) => {
          const tick = ticks.get(clip);
          if (!tick) return this.#clock(clip).shown(steps(channel));
          return steps(channel) ? stepping(tick.stepping) : smooth(tick.smooth);
        },
        dt,
      );
    const start: Moment = ({ from }) => from;
    const end: Moment = ({ to }) => to;
    const goals = at(end, end);

    if ([...ticks].some(([clip, tick]) => passesKey(clip, tick))) {
      this.#jumps.make(at(start, start), at(leaving, start), true);
    }
    // The stairs of an escalator jump back at the end of their loop, and those who stand on them must not.
    if ([...ticks.values()].some(({ smooth, stepping }) => smooth.seam ?? stepping.seam)) {
      const side = (which: 0 | 1) => (passage: Passage) => passage.seam?.[which] ?? passage.from;
      this.#jumps.make(at(leaving, side(0)), at(end, side(1)), false);
    }
    for (const [body, goal] of goals) {
      if (body.enabled) body.moveTo(...goal.origin, ...rotationOf(goal.axes), dt);
      else teleport(body, goal);
    }
  }

  #clock(clip: Clip): Clock {
    return this.#clocks.get(clip) as Clock;
  }

  #playing(): Clip[] {
    return [...this.#clocks.keys()].filter((clip) => this.#clock(clip).playing);
  }

  /** In the order in which they stopped. */
  #stopped(): Clip[] {
    const rankOf = (clip: Clip) => this.#clock(clip).rank;
    return [...this.#clocks.keys()].filter(rankOf).sort((first, second) => rankOf(first) - rankOf(second));
  }

  #present(): Frames {
    const timing = (clip: Clip, channel: Channel) => this.#clock(clip).shown(steps(channel));
    return this.#rig.frames(this.#playing(), this.#stopped(), timing, 0);
  }

  #start(clip: Clip): void {
    this.#clock(clip).start();
    for (const body of this.#rig.overridden(clip)) body.setMotion(this.#world.engine.Motion.Kinematic);
  }

  #stopAll(clips: readonly Clip[]): void {
    const before = this.#present();
    const held = new Set(clips.flatMap((clip) => this.#rig.overridden(clip)));
    for (const clip of clips) this.#clock(clip).mark();
    for (const [i, clip] of [...this.#stopped(), ...clips].entries()) this.#clock(clip).rank = i + 1;
    const after = this.#present();
    for (const body of before.keys()) {
      if (after.has(body)) continue;
      body.set(
        held.has(body)
          ? { motion: this.#world.engine.Motion.Dynamic }
          : { velocity: [0, 0, 0], angularVelocity: [0, 0, 0] },
      );
    }
  }
}
