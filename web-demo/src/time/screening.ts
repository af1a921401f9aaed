import { Replay } from 'cairn-physics';
import * as THREE from 'three';
import { Portrait } from '../draw/portrait.ts';
import type { Stage } from '../draw/stage.ts';
import { survey, viewOf } from '../draw/survey.ts';
import { Captions } from '../page/captions.ts';
import type { Player } from './player.ts';

/** The file may be anyone's, and must not hang the page. */
export const LIMITS = { bytes: 2 ** 29, bodies: 100_000, subSteps: 256 };
/** Slow frames slow the replay, rather than pile up steps. */
const LONGEST_FRAME = 0.05;
const MAX_STEPS = 16;

/** Plays any recording, and draws it from the triangles of its shapes. */
export class Screening implements Player {
  readonly placed: Player['placed'];
  playing = true;
  readonly #bytes: Uint8Array;
  readonly #stage: Stage;
  readonly #replay: Replay;
  readonly #portrait: Portrait;
  readonly #captions = new Captions();
  readonly #onStep: () => void;
  /** The seconds by which the last step overshot the frame. */
  #ahead = 0;

  constructor(stage: Stage, bytes: Uint8Array, threads: number, onStep: () => void) {
    const replay = new Replay(bytes, { limits: LIMITS, threads, profile: true });
    this.#replay = replay;
    this.#bytes = bytes;
    this.#stage = stage;
    this.#onStep = onStep;

    const { frame, roofs } = survey(replay.world);
    // By id, since a seek may give a body a new object.
    const hidden = new Set(roofs.map(({ id }) => id));
    this.#portrait = new Portrait(replay.world);
    this.#portrait.plain = ({ id }) => ({ hidden: hidden.has(id), finish: 'sheet' });
    const offset = frame.getCenter(this.#portrait.origin).clone().negate();
    this.placed = [{ world: replay.world, offset }];
    stage.scene.add(this.#portrait.group);
    stage.floor.visible = false;
    stage.frame(viewOf(new THREE.Box3().copy(frame).translate(offset)));

    this.#captions.readout('Step', () => `${replay.tick} of ${replay.length}`);
    this.#captions.readout('Hashes', () => (replay.mismatch < 0 ? 'agree' : `differ from step ${replay.mismatch}`));
  }

  get place(): Player['place'] {
    return { tick: this.#replay.tick, end: this.#replay.length, seconds: this.#replay.time };
  }

  toggle(): void {
    if (this.#replay.tick === this.#replay.length) this.seek(0);
    this.playing = !this.playing;
  }

  step(): void {
    this.playing = false;
    if (this.#replay.step()) this.#onStep();
  }

  seek(tick: number): void {
    this.playing = false;
    this.#replay.seek(tick);
  }

  update(seconds: number): void {
    const replay = this.#replay;
    const due = replay.time - this.#ahead + Math.min(seconds, LONGEST_FRAME);
    for (let i = 0; i < MAX_STEPS && this.playing && replay.time < due; i++) {
      this.playing = replay.step();
      if (this.playing) this.#onStep();
    }
    this.#ahead = Math.max(0, replay.time - due);
    this.#stage.update();
    this.#portrait.sync(1);
  }

  refresh(): void {
    this.#captions.refresh();
  }

  recording(): Uint8Array {
    return this.#bytes;
  }

  destroy(): void {
    this.#captions.dispose();
    this.#portrait.dispose();
    this.#replay.destroy();
  }
}
