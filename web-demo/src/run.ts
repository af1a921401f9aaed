import { Runner, World, type WorldOptions } from 'cairn-physics';
import * as THREE from 'three';
import { dispose } from './draw/dispose.ts';
import { Lines } from './draw/lines.ts';
import { Portrait } from './draw/portrait.ts';
import type { Stage, View } from './draw/stage.ts';
import { Controls } from './input/controls.ts';
import type { Placed } from './input/hand.ts';
import { Pointer } from './input/pointer.ts';
import { Captions } from './page/captions.ts';
import type { Setup } from './scene.ts';
import type { Memory } from './time/history.ts';

/** A frame that takes longer than this many seconds slows the scene, rather than pile up steps. */
const LONGEST_FRAME = 0.05;

/** One run of a scene, from its opening to the next reset: its worlds, and all that draws and works them. */
export class Run {
  readonly stage: Stage;
  readonly group = new THREE.Group();
  readonly lines = new Lines();
  readonly captions = new Captions();
  readonly controls: Controls;
  readonly pointer: Pointer;
  readonly world: World;
  readonly runner: Runner;
  readonly timeStep: number;
  readonly placed: Placed[] = [];
  readonly hooks = {
    beforeStep: [] as ((dt: number) => void)[],
    afterStep: [] as ((dt: number) => void)[],
    frame: [] as ((alpha: number, seconds: number) => void)[],
    remember: [] as (() => Memory)[],
  };
  view: View;
  /** Called before any input acts. */
  onUse: (() => void) | undefined;
  follow: ((alpha: number, seconds: number) => void) | undefined;
  readonly #options: WorldOptions;
  readonly #portraits = new Map<World, Portrait>();

  constructor(stage: Stage, { view, timeStep = 1 / 60, draggable = true }: Setup, options: WorldOptions) {
    this.view = view;
    this.stage = stage;
    this.timeStep = timeStep;
    this.#options = options;
    this.world = this.addWorld({});
    this.controls = new Controls(() => this.onUse?.());
    this.pointer = new Pointer(stage, this.placed, () => this.onUse?.());
    this.pointer.draggable = draggable;
    this.hooks.remember.push(() => this.pointer.remember());
    this.runner = new Runner(this.world, {
      timeStep,
      maxSteps: Math.ceil(LONGEST_FRAME / timeStep),
      beforeStep: (dt) => {
        for (const hook of this.hooks.beforeStep) hook(dt);
      },
      afterStep: (dt) => {
        for (const world of this.worlds.slice(1)) world.step(dt);
        for (const hook of this.hooks.afterStep) hook(dt);
        this.controls.settle();
      },
    });
    stage.floor.visible = false;
    stage.scene.add(this.group.add(this.lines));
  }

  get worlds(): World[] {
    return [...this.#portraits.keys()];
  }

  addWorld(options: WorldOptions): World {
    const world = new World({ ...this.#options, ...options });
    const portrait = new Portrait(world);
    this.#portraits.set(world, portrait);
    this.placed.push({ world, offset: portrait.group.position });
    this.group.add(portrait.group);
    return world;
  }

  portraitOf(world: World): Portrait {
    const portrait = this.#portraits.get(world);
    if (!portrait) throw new Error("The world is not one of the scene's: make it with demo.addWorld.");
    return portrait;
  }

  remember(): Memory {
    const memories = this.hooks.remember.map((save) => save());
    return () => {
      for (const recall of memories) recall();
    };
  }

  /** Brings all that is drawn up to date. */
  sync(seconds: number): void {
    const { alpha } = this.runner;
    this.follow?.(alpha, seconds);
    this.stage.update();
    for (const hook of this.hooks.frame) hook(alpha, seconds);
    for (const portrait of this.#portraits.values()) portrait.sync(alpha);
    this.lines.flush();
    this.captions.place(this.stage.camera);
  }

  destroy(): void {
    for (const part of [this.controls, this.pointer, this.captions]) part.dispose();
    dispose(this.group);
    for (const world of this.worlds) world.destroy();
  }
}
