import type { Mesh } from 'three';
import type { Body, Particles } from '../../api/index.js';
import { Fault, isRecord } from '../../scene/faults.js';
import { renewWorldMatrix } from '../world-matrix.js';
import { type ParticleForm, withRoom } from './form.js';
import { GrainsForm } from './grains.js';
import { LiquidForm } from './liquid.js';
import type { DrawGrainsOptions } from './options.js';

function formOf({ kind, spacing }: Particles, options: DrawGrainsOptions): ParticleForm {
  if (!isRecord(options)) throw new Fault('options must be an object');
  const known = kind === 'grains' ? ['material', 'geometry'] : ['material'];
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new Fault(`${unknown} is not an option; it takes ${known.join(' and ')}`);
  const { material, geometry }: DrawGrainsOptions = options;
  if (material !== undefined && !material?.isMaterial) throw new Fault('material must be a Material');
  if (geometry !== undefined && !(geometry?.isBufferGeometry && geometry.hasAttribute('position'))) {
    throw new Fault('geometry must be a BufferGeometry with positions');
  }
  return kind === 'grains' ? new GrainsForm(spacing, geometry, material) : new LiquidForm(spacing, material);
}

/** Draws a liquid or grains. The mesh is kept among them, so that its floats are as exact anywhere in the world. */
export class ParticleWriter {
  readonly object: Mesh;
  readonly body: Body;
  /** Whether they may have moved since they were drawn. */
  moved = true;
  readonly #particles: Particles;
  readonly #spacing: number;
  readonly #form: ParticleForm;
  /** Where the mesh is, in whole spacings. */
  readonly #origin = new Float64Array(3);
  #points = new Float64Array(3);
  #count = 0;

  constructor(particles: Particles, options: DrawGrainsOptions) {
    this.#form = formOf(particles, options);
    this.#particles = particles;
    this.#spacing = particles.spacing;
    this.body = particles.body;
    this.object = this.#form.mesh;
    this.object.matrixAutoUpdate = false;
    this.write(1);
  }

  /** A call or a restore may have changed anything about them. */
  forget(): void {
    this.moved = true;
  }

  write(alpha: number): void {
    const { awake } = this.body;
    const { count } = this.#particles;
    if (awake || this.moved || count !== this.#count) {
      this.#points = withRoom(this.#points, 3 * count);
      // The last picture before they sleep must be of where they stopped.
      this.#particles.readPositions(this.#points, awake ? alpha : 1);
      this.#count = count;
      this.#draw();
      this.moved = awake;
    }
    this.#place();
  }

  /** Nothing is left to draw, until a restore brings them back. */
  letGo(): void {
    this.#count = 0;
    this.#draw();
    this.#form.dispose();
    this.forget();
  }

  #draw(): void {
    const points = this.#points;
    const scale = 1 / this.#spacing;
    for (let k = 0; k < 3 && this.#count > 0; k++) {
      let sum = 0;
      for (let i = k; i < 3 * this.#count; i += 3) sum += points[i] as number;
      const origin = Math.round((scale * sum) / this.#count);
      for (let i = k; i < 3 * this.#count; i += 3) points[i] = scale * (points[i] as number) - origin;
      this.#origin[k] = origin;
    }
    this.#form.draw(points, this.#count, this.#origin);
  }

  /** Its matrix undoes those of its parents. */
  #place(): void {
    const { parent, matrix, matrixWorld } = this.object;
    const { elements } = matrixWorld.identity();
    for (let k = 0; k < 3; k++) elements[12 + k] = this.#spacing * (this.#origin[k] as number);
    if (parent) matrix.copy(renewWorldMatrix(parent)).invert().multiply(matrixWorld);
    else matrix.copy(matrixWorld);
    this.object.matrixWorldNeedsUpdate = true;
  }
}
