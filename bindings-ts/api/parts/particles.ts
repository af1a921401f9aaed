import { checkNumber, checkOutput } from '../arguments/check.js';
import { positionField, rotationField, tableOf, vectorField, writeOptions } from '../arguments/fields.js';
import { countTriples } from '../arguments/staging.js';
import type { Output, Quaternion, Vector } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import { doubles, floats, getF32, getF64, getU32, reserve, setU32, wasm, withBlock } from '../module/heap.js';
import {
  LIMITS,
  NEW_PARTICLES,
  PARTICLE_MEASURE,
  PARTICLES,
  PARTICLES_COMMAND,
  RESULT,
} from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import { type Shape, shapeHandle } from '../shapes/shape.js';
import { copyOut } from './deformable.js';
import { writePositions } from './deformable-fields.js';
import { Part } from './part.js';
import type { PartHandle } from './part-handle.js';
import { type Drain, type Emitter, makeFlow } from './particle-flows.js';
import type { DrainOptions, EmitterOptions, NewParticleOptions, ParticleMeasure } from './particle-options.js';

// A region's position, its rotation, and what a call needs besides.
const POSITION: Pointer = reserve('import', 48 + PARTICLE_MEASURE.size);
const ROTATION: Pointer = POSITION + 24;
const EXTRA: Pointer = POSITION + 48;

const ORIGIN: Vector = [0, 0, 0];
const UNTURNED: Quaternion = [0, 0, 0, 1];

const REASONS = { [RESULT.wrongShape]: 'shape must not be that of a rope, a cloth, a soft body, a liquid or grains' };

const writeVelocity = vectorField(NEW_PARTICLES.velocity, LIMITS.maxRate);
const NEW = tableOf<NewParticleOptions>()({ velocity: writeVelocity });

function writeNew(call: string, at: Pointer, options: NewParticleOptions): void {
  writeVelocity(at, ORIGIN, 'velocity');
  writeOptions(call, at, NEW, options);
}

/** Gives the shape's pointer. */
function stageRegion(call: string, shape: Shape | undefined, position: Vector, rotation: Quaternion): Pointer {
  positionField(0)(POSITION, position, `${call}: position`);
  rotationField(0)(ROTATION, rotation, `${call}: rotation`);
  return shape === undefined && call !== 'fill' ? 0 : shapeHandle(`${call}: shape`, shape).forReading();
}

/** What liquids and grains share: particles that come and go, and one body that stands for them all. */
export class Particles extends Part {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /**
   * The body that has their mass, friction and layer, and that sleeps and wakes for them. Moving or pushing it moves or
<<<<<<< HEAD
   * pushes every particle. Casts find it where they hit a grain. It is not at their centre: see `measure`.
=======
   * pushes every particle. Casts at grains name it. It is not at their centre: see `measure`.
>>>>>>> 8325ce5 (Refuse an add with no list, and test forged particles and lag-compensated rays at grains)
   */
  get body(): Body {
    return this.#handle.body(this.#handle.hostIds[0] as number);
  }

  /** How many particles there are. Steps change it, if there are emitters, drains or a lifetime. */
  get count(): number {
    return this.#handle.word(PARTICLES.count);
  }

  /** Each particle stands for a cube with this side. */
  get spacing(): number {
    return this.#handle.float(this.kind === 'grains' ? PARTICLES.grains : PARTICLES.liquid);
  }

  /** After the last step: how much denser a liquid was than it should be, or how far grains overlapped, as a mean share. */
  get compression(): number {
    return this.#handle.float(PARTICLES.compression);
  }

  /**
   * Writes each particle's x, y and z, oldest first, blended from before the last step (`alpha` 0) to after it, and gives
   * `out`.
   */
  readPositions<Out extends Output>(out: Out, alpha = 1): Out {
    const length = 3 * this.count;
    checkOutput('readPositions: out', out, length);
    checkNumber('readPositions: alpha', alpha, 0, 1);
    // The closure that `withBlock` takes would be garbage in every frame.
    const block = reserve('readPositions', 8 * length + 8);
    try {
      succeed('readPositions', wasm.cn_particles_read_positions(this.#handle.world(), this.id, alpha, block));
      copyOut(doubles(block + 8 * length), block / 8, length, out);
    } finally {
      wasm.free(block);
    }
    return out;
  }

  /** Writes each particle's velocity, and gives `out`. */
  readVelocities<Out extends Output>(out: Out): Out {
    const length = 3 * this.count;
    checkOutput('readVelocities: out', out, length);
    withBlock('readVelocities', 4 * length + 4, (block) => {
      succeed('readVelocities', wasm.cn_particles_read_velocities(this.#handle.world(), this.id, block));
      copyOut(floats(block + 4 * length), block / 4, length, out);
    });
    return out;
  }

  /** Adds particles wherever a shape at this pose has room for them, and gives how many. A mesh must be closed. */
  fill(shape: Shape, position: Vector, rotation: Quaternion = UNTURNED, options: NewParticleOptions = {}): number {
    writeNew('fill', EXTRA, options);
    const region = stageRegion('fill', shape, position, rotation);
    const before = this.count;
    const result = wasm.cn_particles_fill(this.#handle.world(), this.id, region, POSITION, ROTATION, EXTRA);
    return this.#change('fill', result) - before;
  }

  /** Adds a particle at each flat x, y, z that has room for one, and gives how many. */
  add(positions: ArrayLike<number>, options: NewParticleOptions = {}): number {
    const count = countTriples('add: positions', positions, 0, LIMITS.maxParticles, 'particles');
    const size = NEW_PARTICLES.size + 24 * count;
    return withBlock('add', size, (block) => {
      writeNew('add', block, options);
      setU32(block + NEW_PARTICLES.count, count);
      writePositions(block + NEW_PARTICLES.size, 'add: each of positions ', positions, count);
      const before = this.count;
      const result = wasm.cn_part_command(this.#handle.world(), this.id, PARTICLES_COMMAND.add, block, size);
      return this.#change('add', result) - before;
    });
  }

  /** Removes the particles in a shape at this pose, or with no shape all of them, and gives how many. */
  remove(shape?: Shape, position: Vector = ORIGIN, rotation: Quaternion = UNTURNED): number {
    const region = stageRegion('remove', shape, position, rotation);
    const before = this.count;
    return (
      before -
      this.#change('remove', wasm.cn_particles_remove(this.#handle.world(), this.id, region, POSITION, ROTATION))
    );
  }

  /** How much is in a shape at this pose, or with no shape anywhere, and how it moves. */
  measure(shape?: Shape, position: Vector = ORIGIN, rotation: Quaternion = UNTURNED): ParticleMeasure {
    const region = stageRegion('measure', shape, position, rotation);
    succeed(
      'measure',
      wasm.cn_particles_measure(this.#handle.world(), this.id, region, POSITION, ROTATION, EXTRA),
      REASONS,
    );
    const center = EXTRA + PARTICLE_MEASURE.center;
    const velocity = EXTRA + PARTICLE_MEASURE.velocity;
    return {
      count: getU32(EXTRA + PARTICLE_MEASURE.count),
      volume: getF64(EXTRA + PARTICLE_MEASURE.volume),
      mass: getF64(EXTRA + PARTICLE_MEASURE.mass),
      center: [getF64(center), getF64(center + 8), getF64(center + 16)],
      velocity: [getF32(velocity), getF32(velocity + 4), getF32(velocity + 8)],
      pressure: getF32(EXTRA + PARTICLE_MEASURE.pressure),
    };
  }

  /** A spout that adds particles at the end of each step. */
  emitter(options: EmitterOptions): Emitter {
    return makeFlow('emitter', this.#handle, options) as Emitter;
  }

  /** A box that removes particles at the end of each step. */
  drain(options: DrainOptions): Drain {
    return makeFlow('drain', this.#handle, options) as Drain;
  }

  /** Follows a call that may have moved the data of parts, and gives the count. */
  #change(call: string, result: number): number {
    this.#handle.owner.followStates();
    succeed(call, result, REASONS);
    this.#handle.noteMove();
    this.#handle.noteEdit();
    return this.count;
  }
}
