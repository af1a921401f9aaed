import { type Grab, Runner, World, type WorldOptions } from 'cairn-physics';
import * as THREE from 'three';
import { Demo } from './demo.ts';
import { dispose } from './draw/dispose.ts';
import type { Following } from './draw/follow.ts';
import { Lines } from './draw/lines.ts';
import { Portrait } from './draw/portrait.ts';
import type { Tint, View } from './draw/stage.ts';
import { Controls } from './input/controls.ts';
import { type Input, release, rewind } from './input/inputs.ts';
import type { Label, Readout } from './page/captions.ts';
import type { Setup } from './scene.ts';
import type { Memory } from './time/history.ts';
import type { Placed } from './time/player.ts';

/** A frame that takes longer than this many seconds slows the scene, rather than pile up steps. */
const LONGEST_FRAME = 0.05;

/** What the visitor has chosen for a run. */
export interface Choices {
  /** These come before the scene's own options. */
  world: WorldOptions;
  bodies?: number;
}

/** An input, linked to the one before. Moments in the past can share such a list, however it goes on. */
export interface Given {
  tick: number;
  input: Input;
  previous: Given | undefined;
}

/** One run of a scene, from its opening to the next reset. It needs no page: a `Presentation` puts it on one. */
export class Run {
  readonly setup: Setup;
  readonly choices: Choices;
  readonly group = new THREE.Group();
  readonly lines = new Lines();
  readonly readouts: Readout[] = [];
  readonly labels: Label[] = [];
  /** What the visitor should know of how it was built. */
  readonly notices: string[] = [];
  readonly controls = new Controls();
  readonly world: World;
  readonly runner: Runner;
  readonly timeStep: number;
  readonly draggable: boolean;
  readonly placed: Placed[] = [];
  readonly hooks = {
    beforeStep: [] as ((dt: number) => void)[],
    afterStep: [] as ((dt: number) => void)[],
    frame: [] as ((alpha: number, seconds: number) => void)[],
    afterRewind: [] as (() => void)[],
    remember: [] as (() => Memory)[],
  };
  view: View;
  hasFloor = false;
  /** Whether it has been rewound since the last step. */
  rewound = false;
  tint: Tint | undefined;
  following: Following | undefined;
  onTap: ((ray: THREE.Ray) => void) | undefined;
  /** The visitor's hold on a body. */
  grab: Grab | undefined;
  /** The latest of the inputs that led to the present. */
  given: Given | undefined;
  readonly #portraits = new Map<World, Portrait>();

  /** Builds a scene. `signal` cuts short what it is loading. */
  static async build(setup: Setup, choices: Choices, signal?: AbortSignal): Promise<Run> {
    const run = new Run(setup, choices);
    try {
      await setup.build(new Demo(run, signal));
      return run;
    } catch (error) {
      run.destroy();
      throw error;
    }
  }

  private constructor(setup: Setup, choices: Choices) {
    this.setup = setup;
    this.choices = choices;
    this.view = setup.view;
    this.timeStep = setup.timeStep ?? 1 / 60;
    this.draggable = setup.draggable ?? true;
    this.world = this.addWorld({});
    this.runner = new Runner(this.world, {
      timeStep: this.timeStep,
      maxSteps: Math.ceil(LONGEST_FRAME / this.timeStep),
      beforeStep: (dt) => {
        if (this.rewound) for (const hook of this.hooks.afterRewind) hook();
        this.rewound = false;
        for (const hook of this.hooks.beforeStep) hook(dt);
      },
      afterStep: (dt) => {
        for (const world of this.worlds.slice(1)) world.step(dt);
        for (const hook of this.hooks.afterStep) hook(dt);
      },
    });
    this.group.add(this.lines);
  }

  get worlds(): World[] {
    return [...this.#portraits.keys()];
  }

  addWorld(options: WorldOptions): World {
    const world = new World({ ...this.choices.world, ...this.setup.world, ...options });
    const portrait = new Portrait(world);
    this.#portraits.set(world, portrait);
    this.placed.push({ world, offset: portrait.group.position, turn: this.group.quaternion });
    this.group.add(portrait.group);
    return world;
  }

  portraitOf(world: World): Portrait {
    const portrait = this.#portraits.get(world);
    if (!portrait) throw new Error("The world is not one of the scene's: make it with demo.addWorld.");
    return portrait;
  }

  give(input: Input): void {
    input(this);
    this.given = { tick: this.world.tick, input, previous: this.given };
  }

  remember(): Memory {
    const memories = this.hooks.remember.map((save) => save());
    const { given, grab } = this;
    const { reading, settings } = this.controls;
    return () => {
      for (const recall of memories) recall();
      Object.assign(this, { given, grab });
      Object.assign(this.controls, { reading, settings });
      if (this.hooks.afterRewind.length > 0) this.give(rewind);
      // The hold of that moment has long since been let go.
      if (grab) this.give(release);
    };
  }

  /** Brings the objects of `group` up to date. */
  sync(seconds: number): void {
    const { alpha } = this.runner;
    for (const hook of this.hooks.frame) hook(alpha, seconds);
    for (const portrait of this.#portraits.values()) portrait.sync(alpha);
    this.lines.flush();
  }

  destroy(): void {
    dispose(this.group);
    for (const world of this.worlds) world.destroy();
  }
}
