import * as THREE from 'three';
import { create, element, setText } from './dom.ts';

export type Text = string | number;

/** A scene's live figures, and the labels that stand in its view. */
export class Captions {
  readonly #readouts: [HTMLElement, () => Text][] = [];
  readonly #labels: [HTMLElement, THREE.Vector3Like, () => Text][] = [];

  readout(name: string, read: () => Text): void {
    const value = create('dd');
    element('readouts').append(create('div', {}, create('dt', {}, name), value));
    this.#readouts.push([value, read]);
  }

  label(read: () => Text, point: THREE.Vector3Like): void {
    const label = create('span');
    element('labels').append(label);
    this.#labels.push([label, point, read]);
  }

  refresh(): void {
    for (const [value, read] of this.#readouts) setText(value, String(read()));
    for (const [label, , read] of this.#labels) setText(label, String(read()));
  }

  place(camera: THREE.Camera): void {
    const seen = new THREE.Vector3();
    for (const [label, point] of this.#labels) {
      seen.copy(point).project(camera);
      label.hidden = Math.abs(seen.z) > 1 || label.textContent === '';
      label.style.left = `${50 + 50 * seen.x}%`;
      label.style.top = `${50 - 50 * seen.y}%`;
    }
  }

  dispose(): void {
    for (const id of ['readouts', 'labels']) element(id).replaceChildren();
  }
}
