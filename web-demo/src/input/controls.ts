import * as THREE from 'three';
import { create, element } from '../page/dom.ts';

/** A key or an on-screen button. */
export interface Control {
  /** Whether it is down, or was pressed since the last step. */
  readonly held: boolean;
}

/** The arrow keys, W A S D and an on-screen stick, as one. */
export interface Stick {
  /** From -1 to 1, to the right. */
  readonly x: number;
  /** From -1 to 1, forward. */
  readonly y: number;
  /** The same along the ground as the camera sees it, no longer than 1. */
  readonly ground: { x: number; z: number };
}

const KEY_NAMES: Record<string, string> = { ArrowLeft: '←', ArrowRight: '→', ArrowUp: '↑', ArrowDown: '↓' };

/** One scene's keys, and the buttons and stick that stand in for them on a touch screen. */
export class Controls {
  readonly #closing = new AbortController();
  readonly #onUse: () => void;
  /** What each key in use does when it goes down. */
  readonly #bound = new Map<string, (() => void) | undefined>();
  readonly #down = new Set<string | HTMLElement>();
  /** A press that is shorter than a frame must still be seen by a step. */
  readonly #pressed = new Set<string | HTMLElement>();

  /** `onUse` is called before any of them acts. */
  constructor(onUse: () => void) {
    this.#onUse = onUse;
    const { signal } = this.#closing;
    window.addEventListener('keydown', (event) => this.#keyDown(event), { signal });
    window.addEventListener('keyup', ({ code }) => this.#down.delete(code), { signal });
    const view = element('view');
    const halves = new Map<number, string>();
    const touch = ({ pointerId, offsetX }: PointerEvent) => {
      const half = offsetX < view.clientWidth / 2 ? 'ViewLeft' : 'ViewRight';
      halves.set(pointerId, half);
      if (this.#bound.has(half)) this.#press(half);
    };
    view.addEventListener('pointerdown', touch, { signal });
    for (const type of ['pointerup', 'pointercancel'] as const) {
      window.addEventListener(type, ({ pointerId }) => this.#down.delete(halves.get(pointerId) ?? ''), { signal });
    }
    // A window without focus hears no release.
    window.addEventListener('blur', () => this.#down.clear(), { signal });
  }

  button(label: string, action: () => void, key?: string): void {
    if (key) this.#bound.set(key, action);
    this.#addButton(label, key).addEventListener('click', () => {
      this.#onUse();
      action();
    });
  }

  control(label: string, keys: string[]): Control {
    const button = this.#addButton(label, keys[0]);
    button.addEventListener('pointerdown', ({ pointerId }) => {
      button.setPointerCapture(pointerId);
      this.#press(button);
    });
    button.addEventListener('lostpointercapture', () => this.#down.delete(button));
    const held = this.#watch(button, ...keys);
    return {
      get held() {
        return held();
      },
    };
  }

  stick(camera: THREE.Camera): Stick {
    const tilt = this.#addPad();
    const axis = (more: string[], less: string[], part: 'x' | 'y') => {
      const [up, down] = [this.#watch(...more), this.#watch(...less)];
      return () => Number(up()) - Number(down()) || tilt[part];
    };
    const x = axis(['ArrowRight', 'KeyD'], ['ArrowLeft', 'KeyA'], 'x');
    const y = axis(['ArrowUp', 'KeyW'], ['ArrowDown', 'KeyS'], 'y');
    return {
      get x() {
        return x();
      },
      get y() {
        return y();
      },
      get ground() {
        const ahead = camera.getWorldDirection(new THREE.Vector3()).setY(0).normalize();
        return new THREE.Vector3(ahead.x * y() - ahead.z * x(), 0, ahead.z * y() + ahead.x * x()).clampLength(0, 1);
      },
    };
  }

  /** Call it once a step has read the controls. */
  settle(): void {
    this.#pressed.clear();
  }

  dispose(): void {
    this.#closing.abort();
    for (const id of ['pad', 'actions']) element(id).replaceChildren();
  }

  #watch(...sources: (string | HTMLElement)[]): () => boolean {
    for (const source of sources) if (typeof source === 'string') this.#bound.set(source, this.#bound.get(source));
    return () => sources.some((source) => this.#down.has(source) || this.#pressed.has(source));
  }

  #press(source: string | HTMLElement): void {
    this.#onUse();
    this.#down.add(source);
    this.#pressed.add(source);
  }

  #keyDown(event: KeyboardEvent): void {
    // Someone who has tabbed to a button or a list means the key for that.
    const elsewhere = event.target instanceof Element && event.target.closest('button, select, input, summary, dialog');
    if (!this.#bound.has(event.code) || event.altKey || event.metaKey || event.ctrlKey || elsewhere) return;
    event.preventDefault();
    if (event.repeat) return;
    this.#press(event.code);
    this.#bound.get(event.code)?.();
  }

  #addButton(label: string, key: string | undefined): HTMLButtonElement {
    const button = create('button', { type: 'button' }, label);
    if (key)
      button.append(create('kbd', { ariaHidden: 'true' }, KEY_NAMES[key] ?? key.replace(/^Key|^Digit|Left$/, '')));
    element('actions').append(button);
    return button;
  }

  #addPad(): THREE.Vector2 {
    const tilt = new THREE.Vector2();
    const knob = create('div', { className: 'knob' });
    const pad = create('div', { className: 'stick', title: 'Drag, or use the arrow keys or W A S D' }, knob);
    const lean = (x: number, y: number) => {
      tilt.set(x, y).clampLength(0, 1);
      knob.style.translate = `${60 * tilt.x}% ${-60 * tilt.y}%`;
    };
    const follow = ({ pointerId, clientX, clientY }: PointerEvent) => {
      if (!pad.hasPointerCapture(pointerId)) return;
      const { left, top, width } = pad.getBoundingClientRect();
      lean((3 * (clientX - left)) / width - 1.5, 1.5 - (3 * (clientY - top)) / width);
    };
    pad.addEventListener('pointerdown', (event) => {
      pad.setPointerCapture(event.pointerId);
      this.#onUse();
      follow(event);
    });
    pad.addEventListener('pointermove', follow);
    pad.addEventListener('lostpointercapture', () => lean(0, 0));
    element('pad').append(pad);
    return tilt;
  }
}
