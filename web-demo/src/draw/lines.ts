import * as THREE from 'three';

/** Line segments that are given afresh in each frame. */
export class Lines extends THREE.LineSegments<THREE.BufferGeometry, THREE.LineBasicMaterial> {
  readonly #color = new THREE.Color();
  #ends: number[] = [];
  #colors: number[] = [];

  constructor() {
    super(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ vertexColors: true, toneMapped: false }));
    this.frustumCulled = false;
  }

  segment(from: THREE.Vector3Like, to: THREE.Vector3Like, color: THREE.ColorRepresentation): void {
    const { r, g, b } = this.#color.set(color);
    this.#ends.push(from.x, from.y, from.z, to.x, to.y, to.z);
    this.#colors.push(r, g, b, r, g, b);
  }

  /** Shows the segments that were given since the last call. */
  flush(): void {
    this.visible = this.#ends.length > 0;
    if (!this.visible) return;
    this.geometry.dispose();
    this.geometry = new THREE.BufferGeometry()
      .setAttribute('position', new THREE.Float32BufferAttribute(this.#ends, 3))
      .setAttribute('color', new THREE.Float32BufferAttribute(this.#colors, 3));
    this.#ends = [];
    this.#colors = [];
  }
}
