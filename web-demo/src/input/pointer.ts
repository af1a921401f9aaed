import type * as THREE from 'three';
import type { Stage } from '../draw/stage.ts';
import type { Memory } from '../time/history.ts';
import { Hand, type Placed } from './hand.ts';

/** Pixels that a pointer may wander before its press counts as a drag. */
const TAP_SLACK = 8;

/** What a mouse or a finger does in the view: a drag takes a body, or else turns the camera, and a tap is the scene's. */
export class Pointer {
  onTap: ((ray: THREE.Ray) => void) | undefined;
  draggable = true;
  readonly #closing = new AbortController();
  readonly #stage: Stage;
  readonly #worlds: Placed[];
  readonly #onUse: () => void;
  #hand: Hand | undefined;
  #tap: PointerEvent | undefined;

  /** `onUse` is called before it changes a world. */
  constructor(stage: Stage, worlds: Placed[], onUse: () => void) {
    this.#stage = stage;
    this.#worlds = worlds;
    this.#onUse = onUse;
    const { signal } = this.#closing;
    // Caught on its way down, so that a press on a body never reaches the camera's controls.
    window.addEventListener('pointerdown', (event) => this.#press(event), { signal, capture: true });
    window.addEventListener('pointermove', (event) => this.#move(event), { signal });
    window.addEventListener('pointerup', (event) => this.#lift(event), { signal });
    for (const type of ['pointercancel', 'blur']) window.addEventListener(type, () => this.#letGo(), { signal });
  }

  /** Going back in time brings back the hold of that moment, which has long since been let go. */
  remember(): Memory {
    const hand = this.#hand;
    return () => hand?.release();
  }

  dispose(): void {
    this.#closing.abort();
    this.#letGo();
  }

  #ray({ clientX, clientY }: PointerEvent): THREE.Ray {
    return this.#stage.rayThrough(clientX, clientY);
  }

  #press(event: PointerEvent): void {
    if (event.target !== this.#stage.canvas) return;
    this.#tap = undefined;
    if (!event.isPrimary || event.button !== 0) return;
    this.#letGo();
    this.#tap = event;
    const ray = this.#ray(event);
    const aim = this.draggable && Hand.aim(this.#worlds, ray);
    if (!aim) return;
    event.stopPropagation();
    this.#onUse();
    this.#hand = new Hand(aim, ray.direction);
    this.#stage.canvas.style.cursor = 'grabbing';
  }

  #move(event: PointerEvent): void {
    if (!event.isPrimary) return;
    const tap = this.#tap;
    if (tap && Math.hypot(event.clientX - tap.clientX, event.clientY - tap.clientY) > TAP_SLACK) this.#tap = undefined;
    const { canvas } = this.#stage;
    if (this.#hand) this.#hand.follow(this.#ray(event));
    else if (event.target === canvas && event.buttons === 0) {
      canvas.style.cursor = this.draggable && Hand.aim(this.#worlds, this.#ray(event)) ? 'grab' : '';
    }
  }

  #lift(event: PointerEvent): void {
    if (!event.isPrimary) return;
    const tapped = this.#tap?.pointerId === event.pointerId;
    this.#letGo();
    if (!tapped || !this.onTap) return;
    this.#onUse();
    this.onTap(this.#ray(event));
  }

  #letGo(): void {
    this.#hand?.release();
    this.#hand = undefined;
    this.#tap = undefined;
    this.#stage.canvas.style.cursor = '';
  }
}
