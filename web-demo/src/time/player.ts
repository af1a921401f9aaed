import type { World } from 'cairn-physics';
import type * as THREE from 'three';

/** A world, and where its origin is drawn. */
export interface Placed {
  world: World;
  offset: THREE.Vector3;
  /** Of the whole picture, which a scene may turn. */
  turn?: THREE.Quaternion;
}

/** What the time bar works: a scene that is being simulated, or a recording. */
export interface Player {
  readonly placed: Placed[];
  readonly playing: boolean;
  /** `tick` is where the slider's handle stands, and `seconds` the time of what is shown. */
  readonly place: { tick: number; end: number; seconds: number };
  toggle(): void;
  step(): void;
  seek(tick: number): void;
  /** Lets a frame's time pass, and brings all that is drawn up to date. */
  update(seconds: number): void;
  /** Brings its text up to date. */
  refresh(): void;
  /** Its play as a file, which may take a while to make. */
  recording(signal: AbortSignal, onProgress: (fraction: number) => void): Promise<Blob>;
  destroy(): void;
}
